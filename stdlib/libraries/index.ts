import type { Library } from "../../src/modules/types.js";
import exportNames from "./exports.txt?raw";

/** `exports.txt` has a line for each bundle: its name, then what it exports. A test keeps it true. */
function bundled(name: string, aliases: readonly string[] = []): Library {
  const line = exportNames.split("\n").find((each) => each.startsWith(`${name}:`)) ?? "";
  const source = new URL(`./libraries/${name}.js`, import.meta.url);
  return { name, aliases, source, exports: line.split(" ").slice(1) };
}

export const exceljsLibrary: Library = bundled("exceljs");
export const pdfkitLibrary: Library = bundled("pdfkit");
export const pdfLibLibrary: Library = bundled("pdf-lib", ["@cantoo/pdf-lib"]);
export const fontkitLibrary: Library = bundled("fontkit", ["@pdf-lib/fontkit", "@cantoo/fontkit"]);
export const docxLibrary: Library = bundled("docx");
export const pptxgenjsLibrary: Library = bundled("pptxgenjs");

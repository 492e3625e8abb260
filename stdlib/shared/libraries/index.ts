import type { Library } from "../../../src/modules/types.js";

/** The build fills this in from the packages themselves: each bundle's export names, separated by spaces. */
declare const LIBRARY_EXPORTS: Record<string, string> | undefined;

function bundled(name: string, aliases: readonly string[] = []): Library {
  const exports = typeof LIBRARY_EXPORTS === "undefined" ? undefined : LIBRARY_EXPORTS[name]?.split(" ");
  return { name, aliases, source: new URL(`./libraries/${name}.js`, import.meta.url), ...(exports && { exports }) };
}

export const exceljsLibrary: Library = bundled("exceljs");
export const pdfkitLibrary: Library = bundled("pdfkit");
export const pdfLibLibrary: Library = bundled("pdf-lib", ["@cantoo/pdf-lib"]);
export const docxLibrary: Library = bundled("docx");
export const pptxgenjsLibrary: Library = bundled("pptxgenjs");

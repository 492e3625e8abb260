import { runProgram, withFile } from "./program.js";

/** Each page's lines, by Poppler, with tabs between a table's cells. What lies off the page is left out. */
export async function readPdf(bytes: Uint8Array): Promise<string[][]> {
  const text = await withFile("answer.pdf", bytes, (path) => runProgram("pdftotext", ["-layout", path, "-"]));
  return text
    .split("\f")
    .slice(0, -1)
    .map((page) =>
      page
        .split("\n")
        .map((line) => line.trim().replace(/ {2,}/g, "\t"))
        .filter(Boolean),
    );
}

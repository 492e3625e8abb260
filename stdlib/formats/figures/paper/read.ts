import type { FileToRead } from "../../../../src/support/findings.js";
import { decodeText, looksBinary } from "../../../../src/support/text.js";
import { ooxmlKind } from "../../opc/kind.js";
import { Package } from "../../opc/package.js";
import { isPdf } from "../../pdf/read/kind.js";
import { openWorkbook } from "../../workbook/open.js";
import { chartsAmong, deckPages, pdfPages, wordPages } from "./documents.js";
import { pageAsText, textPages } from "./lines.js";
import type { Pages } from "./paper.js";
import { sheetPages } from "./sheets.js";

export function isSpreadsheet({ path, bytes }: FileToRead): boolean {
  return /\.(xls[xmb]?|ods|csv|tsv)$/i.test(path) || ooxmlKind(bytes) === "xlsx";
}

/** A file's text, whatever its encoding: digits are the same in all the usual ones. */
export function textIn({ path, bytes }: FileToRead): string {
  try {
    return decodeText(bytes, { path });
  } catch {
    return Buffer.from(bytes).toString("latin1");
  }
}

/** A file's prose, tables and charts. Undefined for a picture, or anything else with no text. */
export async function readPages(file: FileToRead, maxFileBytes: number): Promise<Pages | undefined> {
  const { path, bytes, text } = file;
  if (text !== undefined) return textPages(text);
  if (isPdf(bytes)) return pdfPages(file);
  if (ooxmlKind(bytes) === "docx") return wordPages(file);
  if (ooxmlKind(bytes) === "pptx") return deckPages(file);
  if (isSpreadsheet(file)) {
    const parts = ooxmlKind(bytes) === "xlsx" ? Package.open(bytes, path, maxFileBytes).parts : [];
    const charts = await chartsAmong(parts, "a chart");
    return { ...sheetPages(await openWorkbook(path, { bytes, maxFileBytes })), charts };
  }
  if (looksBinary(bytes)) return undefined;
  return textPages(/\.html?$/i.test(path) ? pageAsText(textIn(file)) : textIn(file));
}

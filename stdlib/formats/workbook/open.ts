import { asBuffer } from "../../../src/support/bytes.js";
import { decodeText } from "../../../src/support/text.js";
import { damaged } from "../damage.js";
import type { Source } from "../inputs.js";
import { hasOleStream, ooxmlKind } from "../opc/kind.js";
import { Package } from "../opc/package.js";
import { XlsxWorkbook } from "../xlsx/xlsx-workbook.js";
import { isZip } from "../zip/zip.js";
import type { readLegacy } from "./legacy.js";
import { readOds } from "./ods.js";
import type { Workbook } from "./workbook.js";

export interface OpenOptions {
  encoding?: string | undefined;
  delimiter?: string | undefined;
}

const OTHER_FORMATS = { docx: "a Word file", pptx: "a slide deck" };
const PDF_MAGIC = "%PDF-";
const PROBE_BYTES = 8192;

function notATable(path: string, what: string): Error {
  return new Error(
    `${path} is ${what}, not a table. env:spreadsheets reads xlsx, xlsm, xls, ods, CSV and TSV, and read also takes a table from a PDF or a Word file.`,
  );
}

async function openLegacy(...args: Parameters<typeof readLegacy>): Promise<Workbook> {
  return (await import("./legacy.js")).readLegacy(...args);
}

async function openPackage(path: string, { bytes, maxFileBytes }: Source): Promise<Workbook> {
  const file = Package.open(bytes, path, maxFileBytes);
  const kind = ooxmlKind(bytes);
  if (kind === "docx" || kind === "pptx") throw notATable(path, OTHER_FORMATS[kind]);
  if (kind === "ods") return readOds(file);
  if (!file.part("_rels/.rels")) throw notATable(path, "a zip archive");
  if (!file.main.name.endsWith(".bin")) return new XlsxWorkbook(file);
  // SheetJS checks neither sizes nor checksums.
  for (const part of file.parts) part.bytes();
  return openLegacy(path, "xlsb", bytes, file);
}

async function openText(path: string, bytes: Uint8Array, { encoding, delimiter }: OpenOptions): Promise<Workbook> {
  const head = asBuffer(bytes).toString("latin1", 0, PROBE_BYTES);
  if (head.startsWith(PDF_MAGIC)) throw notATable(path, "a PDF");
  if (head.startsWith("\xd0\xcf\x11\xe0")) throw notATable(path, "an old Office file, or a damaged workbook");
  const isWide = /^(\xff\xfe|\xfe\xff)/.test(head) || /^utf-?16/i.test(encoding ?? "");
  // Fixed-width exports pad a text with NULs, but have no other control characters, nor a NUL after every letter.
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is looked for
  if (head.includes("\0") && /[\x01-\x08]|\0[^\0]\0|^[^\n]*\0/.test(head) && !isWide)
    throw notATable(path, 'binary data (or text that needs encoding: "utf-16le")');
  if (bytes.length === 0 && !/\.(csv|tsv|txt)$/i.test(path)) throw damaged(path, "it is empty");
  const text = decodeText(bytes, { path, encoding });
  if (/^\s*<(\?xml|!doctype|html|table|head|body|meta|style|div)\b/i.test(text)) {
    if (/<(\w+:)?Workbook\b/.test(text)) return openLegacy(path, "xml", text);
    if (/<table\b/i.test(text)) return openLegacy(path, "html", text);
    throw notATable(path, "a web page or XML");
  }
  if (/^\s*(\[\s*[{[]|\{\s*")/.test(text)) throw notATable(path, "JSON (use JSON.parse)");
  return (await import("../csv/csv.js")).readCsv(path, text, delimiter);
}

/** By content: the name decides nothing. */
export function openWorkbook(path: string, source: Source, options: OpenOptions = {}): Promise<Workbook> {
  const { bytes } = source;
  if (isZip(bytes) || ooxmlKind(bytes) === "encrypted") return openPackage(path, source);
  if (hasOleStream(bytes, "Workbook") || hasOleStream(bytes, "Book")) return openLegacy(path, "xls", bytes);
  return openText(path, bytes, options);
}

/** For reading only: a workbook, or a PDF or Word file as one with a sheet for each table. */
export async function openTables(path: string, source: Source, options: OpenOptions = {}): Promise<Workbook> {
  const isPdf = asBuffer(source.bytes).toString("latin1", 0, PDF_MAGIC.length) === PDF_MAGIC;
  if (!isPdf && ooxmlKind(source.bytes) !== "docx") return openWorkbook(path, source, options);
  const { readPdfTables, readWordTables } = await import("./documents.js");
  return (isPdf ? readPdfTables : readWordTables)(path, source);
}

import { asBuffer } from "../../../src/support/bytes.js";
import { isZip, zipEntries } from "../zip/zip.js";

/** `encrypted` is any password-protected Office file: which kind it holds can't be seen. */
export type OoxmlKind = "xlsx" | "docx" | "pptx" | "ods" | "encrypted";

const FOLDERS: Readonly<Record<string, OoxmlKind>> = { "xl/": "xlsx", "word/": "docx", "ppt/": "pptx" };
const OLE_MAGIC = Buffer.from("d0cf11e0a1b11ae1", "hex");
const OLE_ENTRY_BYTES = 128;
const ODS_TYPE = "application/vnd.oasis.opendocument.spreadsheet";
/** A package names its main folder well within this many parts. */
const PEEKED_ENTRIES = 500;

/** Whether bytes are a compound file, the container of xls, doc, msg and encrypted packages, holding this stream. */
export function hasOleStream(bytes: Uint8Array, name: string): boolean {
  const file = asBuffer(bytes);
  if (!file.subarray(0, OLE_MAGIC.length).equals(OLE_MAGIC)) return false;
  const wanted = Buffer.from(`${name}\0`, "utf16le");
  for (let at = 0; at + OLE_ENTRY_BYTES <= file.length; at += OLE_ENTRY_BYTES) {
    if (file[at + 64] === wanted.length && file.subarray(at, at + wanted.length).equals(wanted)) return true;
  }
  return false;
}

/** What kind of Office file this is, from the names of its parts. It expands nothing and never throws. */
export function ooxmlKind(bytes: Uint8Array): OoxmlKind | null {
  if (!isZip(bytes)) return hasOleStream(bytes, "EncryptedPackage") ? "encrypted" : null;
  let kind: OoxmlKind | undefined;
  let isPackage = false;
  let seen = 0;
  try {
    for (const { name, stored } of zipEntries(bytes)) {
      if (name === "mimetype" && asBuffer(stored).toString("latin1", 0, ODS_TYPE.length) === ODS_TYPE) return "ods";
      kind ??= FOLDERS[name.slice(0, name.indexOf("/") + 1)];
      isPackage ||= /\.rels$|^\[Content_Types]\.xml$/i.test(name);
      if (kind && isPackage) return kind;
      if (++seen > PEEKED_ENTRIES) break;
    }
  } catch {
    // A damaged file is of no kind. Opening it gives the cause.
  }
  return null;
}

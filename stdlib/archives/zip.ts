import { configure, type FileEntry, Uint8ArrayReader, Uint8ArrayWriter, ZipReader, ZipWriter } from "@zip.js/zip.js";
import { shown } from "../../src/support/arguments.js";
import { asBuffer } from "../../src/support/bytes.js";
import { decodeText } from "../../src/support/text.js";
import { compress, expand, writeZip, type ZipEntry } from "../formats/zip/zip.js";
import { ArchiveError, type NewEntry, type StoredEntry } from "./entries.js";

const STORED = 0;
const DEFLATE = 8;
/** What Windows uses for large files. */
const DEFLATE64 = 9;
const LOCAL_HEADER_BYTES = 30;

configure({ useWebWorkers: false });

async function contentsOf(entry: FileEntry, zip: Buffer, path: string): Promise<Uint8Array> {
  const { compressionMethod: method, offset, filename: name } = entry;
  if (method === DEFLATE64) return entry.getData(new Uint8ArrayWriter(), { checkCrc32: true });
  if (method !== STORED && method !== DEFLATE) {
    throw new ArchiveError(
      `${shown(name)} in ${path} is compressed by method ${method}, which can't be read here. Ask for a standard zip.`,
    );
  }
  // zip.js sets up streams for each entry, which costs more than expanding a small file.
  const start = offset + LOCAL_HEADER_BYTES + zip.readUInt16LE(offset + 26) + zip.readUInt16LE(offset + 28);
  const stored = zip.subarray(start, start + entry.compressedSize);
  return expand({ name, method, stored, encrypted: false, crc: entry.crc32 ?? 0, size: entry.uncompressedSize });
}

export async function* readZip(bytes: Uint8Array, path: string, encoding?: string): AsyncGenerator<StoredEntry> {
  let total = 0;
  const entries = new ZipReader(new Uint8ArrayReader(bytes)).getEntriesGenerator({
    // Listing a bad name is harmless. Extraction refuses it.
    filenameValidation: "tolerant",
    onprogress(_done, all) {
      total = all;
    },
    decodeText(value, assumed, type) {
      if (!encoding || type !== "filename" || assumed === "utf-8") return undefined;
      try {
        return decodeText(value, { path: `a name in ${path}`, encoding });
      } catch (cause) {
        throw new ArchiveError((cause as Error).message, { cause });
      }
    },
  });
  for await (const entry of entries) {
    yield {
      name: entry.filename,
      bytes: entry.uncompressedSize,
      directory: entry.directory || entry.filename.endsWith("\\"),
      ...(entry.symlink && { link: true }),
      encrypted: entry.encrypted,
      total,
      legacyName: !encoding && !entry.filenameUTF8 && entry.rawFilename.some((byte) => byte > 0x7f),
      read: async () => (entry.directory ? new Uint8Array() : contentsOf(entry, asBuffer(bytes), path)),
    };
  }
}

/** Deflating makes a folder, a tiny file or a photo larger. */
function packed({ name, mtime, bytes }: NewEntry): ZipEntry {
  const contents = bytes ?? new Uint8Array();
  const entry = { ...compress(bytes ? name : `${name}/`, contents), modified: new Date(mtime) };
  return entry.stored.length < contents.length ? entry : { ...entry, method: STORED, stored: contents };
}

export async function packZip(entries: readonly NewEntry[], password?: string): Promise<Uint8Array> {
  if (!password) return writeZip(entries.map(packed));
  const writer = new ZipWriter(new Uint8ArrayWriter());
  for (const { name, mtime, bytes } of entries) {
    const options = { lastModDate: new Date(mtime), directory: !bytes, ...(bytes && { password }) };
    await writer.add(name, bytes && new Uint8ArrayReader(bytes), options);
  }
  return writer.close();
}

import {
  configure,
  type Entry,
  ERR_INVALID_PASSWORD,
  ERR_UNSUPPORTED_ENCRYPTION,
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipReader,
  ZipWriter,
} from "@zip.js/zip.js";
import { notEncrypted, UnlockError, unsupported, wrongPassword } from "./errors.js";

/** The same as the archives module takes. */
const MAX_ENTRIES = 20_000;
/** Entries pass through as streams, so this bounds time, not memory. */
const MAX_EXPANDED_MB = 1024;

configure({ useWebWorkers: false });

async function entriesOf(bytes: Uint8Array, path: string): Promise<Entry[]> {
  const entries: Entry[] = [];
  let expanded = 0;
  // Names are only copied here; whatever extracts them checks them.
  const reader = new ZipReader(new Uint8ArrayReader(bytes), { filenameValidation: "tolerant" });
  for await (const entry of reader.getEntriesGenerator()) {
    expanded += entry.uncompressedSize;
    if (entries.push(entry) > MAX_ENTRIES || expanded > MAX_EXPANDED_MB * 2 ** 20) {
      const limit = `${MAX_ENTRIES} entries or ${MAX_EXPANDED_MB} MB`;
      throw new UnlockError(`${path} is too large: it expands to more than ${limit}. Ask for it in smaller pieces.`);
    }
  }
  return entries;
}

/** An OpenDocument file is a zip whose parts are encrypted without the zip knowing. */
async function isLockedOpenDocument(entries: Entry[]): Promise<boolean> {
  const manifest = entries.find(({ filename }) => filename === "META-INF/manifest.xml");
  if (!manifest || manifest.directory || manifest.uncompressedSize > 2 ** 20) return false;
  return Buffer.from(await manifest.arrayBuffer()).includes("encryption-data");
}

async function copyDecrypted(entry: Entry, writer: ZipWriter<Uint8Array>, password: string): Promise<void> {
  const { filename, directory, lastModDate, comment, externalFileAttributes, versionMadeBy } = entry;
  const level = entry.compressionMethod === 0 ? 0 : 6;
  const options = { directory, lastModDate, comment, externalFileAttributes, versionMadeBy, level };
  if (entry.directory) return void (await writer.add(filename, undefined, options));
  const { readable, writable } = new TransformStream();
  const size = entry.uncompressedSize;
  await Promise.all([
    entry.getData(writable, { password, checkCrc32: true }),
    writer.add(filename, { readable, size } as { readable: ReadableStream }, options),
  ]);
}

/** The same entries in a zip with no password. */
export async function decryptZip(bytes: Uint8Array, path: string, password: string): Promise<Uint8Array> {
  const entries = await entriesOf(bytes, path);
  const first = entries.find((entry) => entry.encrypted);
  if (!first)
    throw (await isLockedOpenDocument(entries)) ? unsupported(path, "OpenDocument's encryption") : notEncrypted(path);
  if (password === "") throw wrongPassword(path);
  const writer = new ZipWriter(new Uint8ArrayWriter());
  for (const entry of entries) {
    await copyDecrypted(entry, writer, password).catch((error: Error) => {
      if (error.message === ERR_UNSUPPORTED_ENCRYPTION) throw unsupported(path, "PKWARE's strong encryption");
      if (error.message === ERR_INVALID_PASSWORD)
        throw wrongPassword(entry === first ? path : `${entry.filename} in ${path}`);
      // ZipCrypto lets one wrong password in 256 past its check, and then the data makes no sense.
      if (entry === first && entry.zipCrypto) throw wrongPassword(`${path}, or the file is damaged`);
      throw new Error(`its entry ${entry.filename} can't be read (${error.message})`);
    });
  }
  return writer.close();
}

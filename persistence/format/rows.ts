// Files and shelves are all tables of keyed rows. Commits and pages hold rows as Brotli-compressed JSON lines.
import { promisify } from "node:util";
import { pace } from "../../src/support/pace.js";
import type { Json } from "../../src/vfs/types.js";
import { hasCode, StoreError } from "../errors.js";
import { eachEntry } from "../pace.js";
import { type Blob, blobFrom, isCount, placeOfBlob, type Spelled, spelled } from "./blob.js";

export { type Blob, isBlob, isCount } from "./blob.js";

export function isListOf<T>(value: unknown, isItem: (item: unknown) => item is T): value is T[] {
  return Array.isArray(value) && value.every(isItem);
}

export function isString(value: unknown): value is string {
  return typeof value === "string";
}

export interface ListRow {
  readonly value: Json;
  readonly blobs: readonly Blob[];
}

/** `null` deletes a key. */
export type Rows = ReadonlyMap<string, ListRow | null>;

export interface Document<Header> {
  readonly header: Header;
  readonly tables: ReadonlyMap<string, Rows>;
}

/** A blob is spelled out at its first mention, and is its index among those after that. */
type Mention = number | Spelled;
/** A string starts the table of that name. A lone key is a deletion. */
type Line = string | [key: string, value?: Json, ...blobs: Mention[]];

/** Higher levels take many times as long, and gain little on rows that are mostly hashes. */
const BROTLI_QUALITY = 5;
/** Up to this, compressing in place is quicker than a trip to the thread pool. */
const INLINE_BYTES = 16 * 1024;
/** The default of 16 KB would cost a trip to the thread pool for every 150 rows. */
const OUTPUT_CHUNK_BYTES = 256 * 1024;
const NEWLINE = 10;
/** Parsing many lines at once is much quicker, and this many take a millisecond. */
const BATCH_BYTES = 64 * 1024;
/** A checkpoint of about two million files. A few hundred damaged bytes could otherwise expand until memory ran out. */
const MAX_TEXT_BYTES = 256 * 1024 * 1024;

export async function encodeDocument<Header>({ header, tables }: Document<Header>): Promise<Uint8Array> {
  const batches: Buffer[] = [];
  let batch = `${JSON.stringify(header)}\n`;
  const write = (line: Line): void => {
    batch += `${JSON.stringify(line)}\n`;
    if (batch.length < BATCH_BYTES) return;
    batches.push(Buffer.from(batch));
    batch = "";
  };
  const mentioned = new Map<string, number>();
  const mention = (blob: Blob): Mention => {
    // By place, because one content may be in two packs, and what is read back must name the packs that we think.
    const place = placeOfBlob(blob);
    const index = mentioned.get(place);
    if (index === undefined) mentioned.set(place, mentioned.size);
    return index ?? spelled(blob);
  };
  for (const [name, rows] of tables) {
    write(name);
    await eachEntry(rows, (key, row) => write(row ? [key, row.value, ...row.blobs.map(mention)] : [key]));
  }
  return compress(Buffer.concat([...batches, Buffer.from(batch)]));
}

/** Throws an `Error` that says what is wrong, unless the bytes are as `encodeDocument` writes them. */
export async function decodeDocument(bytes: Uint8Array): Promise<Document<unknown>> {
  const text = await decompress(bytes);
  if (text.at(-1) !== NEWLINE) throw new Error("its last line is cut short");
  const headerEnd = text.indexOf(NEWLINE);
  const header: unknown = JSON.parse(text.toString("utf8", 0, headerEnd));
  const tables = new Map<string, Rows>();
  const mentioned: Blob[] = [];
  const resolve = (mention: unknown): Blob => {
    if (!Array.isArray(mention)) return (isCount(mention) && mentioned[mention]) || refuse("a row has an unknown blob");
    const blob = blobFrom(mention) ?? refuse("a row has a malformed blob");
    mentioned.push(blob);
    return blob;
  };
  let rows: Map<string, ListRow | null> | undefined;
  const read = (line: unknown): void => {
    if (typeof line === "string") {
      rows = new Map();
      tables.set(line, rows);
    } else if (rows && Array.isArray(line) && typeof line[0] === "string") {
      const blobs = line.length === 3 ? [resolve(line[2])] : line.slice(2).map(resolve);
      rows.set(line[0], line.length === 1 ? null : { value: line[1], blobs });
    } else refuse("a line is not a table's name or one of its rows");
  };
  for (let start = headerEnd + 1; start < text.length; await pace()) {
    const end = text.indexOf(NEWLINE, Math.min(start + BATCH_BYTES, text.length - 1));
    (JSON.parse(`[${text.toString("utf8", start, end).replaceAll("\n", ",")}]`) as unknown[]).forEach(read);
    start = end + 1;
  }
  return { header, tables };
}

function refuse(how: string): never {
  throw new Error(how);
}

export function eachBlob(rows: Rows, visit: (blob: Blob, key: string) => void): Promise<void> {
  return eachEntry(rows, (key, row) => {
    if (row?.blobs.length === 1) visit(row.blobs[0] as Blob, key);
    else for (const blob of row?.blobs ?? []) visit(blob, key);
  });
}

async function compress(text: Buffer): Promise<Buffer> {
  if (text.length > MAX_TEXT_BYTES) {
    throw new StoreError(
      `a record, such as a checkpoint, is at most ${MAX_TEXT_BYTES / 2 ** 20} MB as text.`,
      "unsupported",
    );
  }
  const zlib = process.getBuiltinModule("node:zlib");
  const params = { [zlib.constants.BROTLI_PARAM_QUALITY]: BROTLI_QUALITY };
  if (text.length <= INLINE_BYTES) return zlib.brotliCompressSync(text, { params });
  return promisify(zlib.brotliCompress)(text, { params, chunkSize: OUTPUT_CHUNK_BYTES });
}

async function decompress(bytes: Uint8Array): Promise<Buffer> {
  const zlib = process.getBuiltinModule("node:zlib");
  try {
    if (bytes.length <= INLINE_BYTES) return zlib.brotliDecompressSync(bytes, { maxOutputLength: OUTPUT_CHUNK_BYTES });
  } catch (error) {
    if (!hasCode(error, "ERR_BUFFER_TOO_LARGE")) throw error;
  }
  return promisify(zlib.brotliDecompress)(bytes, { chunkSize: OUTPUT_CHUNK_BYTES, maxOutputLength: MAX_TEXT_BYTES });
}

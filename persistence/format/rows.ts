// Files and shelves are all tables of keyed rows. Commits and segments hold rows as Brotli-compressed JSON lines.
import { promisify } from "node:util";
import type { Json } from "../../src/vfs/types.js";
import { eachPaced } from "../pace.js";

/** Where some bytes are, and what they must hash to. */
export interface Blob {
  readonly hash: string;
  /** Empty for no bytes, which would otherwise keep a pack from being collected. */
  readonly pack: string;
  readonly offset: number;
  readonly size: number;
}

export interface Row {
  readonly value: Json;
  readonly blobs: readonly Blob[];
}

/** `null` deletes a key from the layers below. */
export type Rows = ReadonlyMap<string, Row | null>;

export interface Document<Header> {
  readonly header: Header;
  readonly tables: ReadonlyMap<string, Rows>;
}

/** A blob is spelled out at its first mention, and is its index among those after that. */
type Mention = number | [hash: string, pack: string, offset: number, size: number];
/** A string starts the table of that name. A lone key is a deletion. */
type Line = string | [key: string, value?: Json, ...blobs: Mention[]];

/** Higher levels take many times as long, and gain little on rows that are mostly hashes. */
const BROTLI_QUALITY = 5;
/** Up to this, compressing in place is quicker than a trip to the thread pool. */
const INLINE_BYTES = 16 * 1024;
/** The default of 16 KB would cost a trip to the thread pool for every 150 rows. */
const OUTPUT_CHUNK_BYTES = 256 * 1024;
const NEWLINE = 10;

export async function encodeDocument<Header>({ header, tables }: Document<Header>): Promise<Uint8Array> {
  const lines = [Buffer.from(`${JSON.stringify(header)}\n`)];
  const write = (line: Line): number => lines.push(Buffer.from(`${JSON.stringify(line)}\n`));
  const mentioned = new Map<string, number>();
  const mention = ({ hash, pack, offset, size }: Blob): Mention => {
    // By place, because one content may be in two packs, and what is read back must name the packs that we think.
    const place = `${pack}@${offset}`;
    const index = mentioned.get(place);
    if (index === undefined) mentioned.set(place, mentioned.size);
    return index ?? [hash, pack, offset, size];
  };
  for (const [name, rows] of tables) {
    write(name);
    await eachPaced(rows, ([key, row]) => write(row ? [key, row.value, ...row.blobs.map(mention)] : [key]));
  }
  return compress(Buffer.concat(lines));
}

/** The bytes have been checked against their hash, so they are what `encodeDocument` wrote. */
export async function decodeDocument<Header>(bytes: Uint8Array): Promise<Document<Header>> {
  const lines = linesOf(await decompress(bytes));
  const header: Header = JSON.parse(lines.next().value);
  const tables = new Map<string, Rows>();
  const mentioned: Blob[] = [];
  const resolve = (mention: Mention): Blob => {
    if (typeof mention === "number") return mentioned[mention] as Blob;
    const blob = { hash: mention[0], pack: mention[1], offset: mention[2], size: mention[3] };
    mentioned.push(blob);
    return blob;
  };
  let rows = new Map<string, Row | null>();
  await eachPaced(lines, (text) => {
    const line: Line = JSON.parse(text);
    if (typeof line === "string") {
      rows = new Map();
      tables.set(line, rows);
    } else {
      const [key, value, ...mentions] = line;
      rows.set(key, value === undefined ? null : { value, blobs: mentions.map(resolve) });
    }
  });
  return { header, tables };
}

/** Later layers win. Deletions are kept only if there are layers below these for them to act on. */
export async function flatten(layers: readonly Rows[], keepDeletions: boolean): Promise<Map<string, Row | null>> {
  const flat = new Map<string, Row | null>();
  for (const layer of layers) {
    await eachPaced(layer, ([key, row]) => (row || keepDeletions ? flat.set(key, row) : flat.delete(key)));
  }
  return flat;
}

export function eachBlob(rows: Rows, visit: (blob: Blob, key: string) => void): Promise<void> {
  return eachPaced(rows, ([key, row]) => {
    for (const blob of row?.blobs ?? []) visit(blob, key);
  });
}

function* linesOf(text: Buffer): Generator<string> {
  for (let start = 0, end = text.indexOf(NEWLINE); end !== -1; start = end + 1, end = text.indexOf(NEWLINE, start)) {
    yield text.toString("utf8", start, end);
  }
}

async function compress(text: Buffer): Promise<Buffer> {
  const zlib = process.getBuiltinModule("node:zlib");
  const params = { [zlib.constants.BROTLI_PARAM_QUALITY]: BROTLI_QUALITY };
  if (text.length <= INLINE_BYTES) return zlib.brotliCompressSync(text, { params });
  return promisify(zlib.brotliCompress)(text, { params, chunkSize: OUTPUT_CHUNK_BYTES });
}

async function decompress(bytes: Uint8Array): Promise<Buffer> {
  const zlib = process.getBuiltinModule("node:zlib");
  if (bytes.length <= INLINE_BYTES) return zlib.brotliDecompressSync(bytes);
  return promisify(zlib.brotliDecompress)(bytes, { chunkSize: OUTPUT_CHUNK_BYTES });
}

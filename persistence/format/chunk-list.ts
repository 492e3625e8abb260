import { pace } from "../../src/support/pace.js";
import { HashProgress } from "../../src/vfs/hash-progress.js";
import { eachEntry } from "../pace.js";
import { type Blob, blobFrom, isCount, lengthOf, lengthOfAll, packsOf, spelled } from "./blob.js";
import { deflated, inflated } from "./compression.js";

/** The list of a file of 100 GB. */
const MAX_TEXT_BYTES = 64 * 1024 * 1024;

/** A file as its chunks, with all that an append needs, so that an append fetches none of them. */
export interface ChunkList {
  readonly chunks: readonly Blob[];
  /** The file's first bytes, which have any byte-order mark. */
  readonly start: Uint8Array;
  /** Its last bytes, which say whether it ends a line. */
  readonly end: Uint8Array;
  /** Of the whole file. It is left out for a binary file, until something is appended to it. */
  readonly hashed: HashProgress | undefined;
  /** The line feeds in each chunk, so that a line is found without those before it. A binary file has none. */
  readonly lines: readonly number[] | undefined;
}

export function encodeChunkList({ chunks, start, end, hashed, lines }: ChunkList): Promise<Uint8Array> {
  const [first, last] = [start, end].map((bytes) => Buffer.from(bytes).toString("base64"));
  const stored = { start: first, end: last, state: hashed?.stateInHex, lines, chunks: chunks.map(spelled) };
  return deflated(Buffer.from(JSON.stringify(stored)));
}

/** Throws an `Error` that says what is wrong, unless the bytes list the file that `blob` names. */
export async function decodeChunkList(bytes: Uint8Array, blob: Blob): Promise<ChunkList> {
  const text = await inflated(bytes, MAX_TEXT_BYTES, bytes.length * 3);
  await pace();
  const stored = JSON.parse(new TextDecoder().decode(text));
  const packs = new Set(packsOf(blob));
  const chunks: Blob[] = [];
  await eachEntry(stored.chunks as unknown[][], (_index, items) => {
    const chunk = blobFrom(items);
    if (!chunk || chunk.list || !packs.has(chunk.pack)) throw new Error("it has a malformed chunk");
    chunks.push(chunk);
  });
  await pace();
  const length = lengthOfAll(chunks);
  if (length !== lengthOf(blob)) throw new Error(`its chunks hold ${length} bytes, not ${lengthOf(blob)}`);
  const [start, end] = [Buffer.from(stored.start, "base64"), Buffer.from(stored.end, "base64")];
  const hashed = stored.state === undefined ? undefined : HashProgress.resumed(length, stored.state, end);
  if (hashed && hashed.digest() !== blob.hash) throw new Error("it is the list of another file");
  const { lines } = stored;
  if (lines && (lines.length !== chunks.length || !lines.every(isCount))) throw new Error("it miscounts its lines");
  return { chunks, start, end, hashed, lines };
}

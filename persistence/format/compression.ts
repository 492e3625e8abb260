// Contents are compressed with Deflate, which expands three times as fast as Brotli does. Node 20 has no Zstandard.
import { promisify } from "node:util";

const zlib = (): typeof import("node:zlib") => process.getBuiltinModule("node:zlib");

/** Higher levels take several times as long, for a tenth less. */
const LEVEL = 1;
/** Below this, setting up costs more than the bytes saved. */
const LEAST_BYTES = 1024;
/** What shrinks less than this is kept as it is, and read without work. */
const WORTHWHILE_SHARE = 0.9;
/** Failing to compress is slow, so a sample is tried first. */
const SAMPLE_BYTES = 4096;
/** A sample has less to refer back to, so it may keep this much more of its size. */
const SAMPLE_LOSS = 0.2;
/** Up to this, working in place is quicker than a trip to the thread pool. */
const INLINE_BYTES = 32 * 1024;

/** Undefined unless it shrinks to `share` of its size. */
export async function compressedIfSmaller(
  bytes: Uint8Array,
  share: number = WORTHWHILE_SHARE,
): Promise<Uint8Array | undefined> {
  if (bytes.length < LEAST_BYTES) return undefined;
  const middle = Math.floor(bytes.length / 2);
  const sample = bytes.length > 2 * SAMPLE_BYTES && bytes.subarray(middle, middle + SAMPLE_BYTES);
  if (sample && (await deflated(sample)).length > sample.length * Math.min(WORTHWHILE_SHARE, share + SAMPLE_LOSS))
    return undefined;
  const compressed = await deflated(bytes);
  return compressed.length <= bytes.length * share ? compressed : undefined;
}

export async function deflated(bytes: Uint8Array): Promise<Uint8Array> {
  const options = { level: LEVEL, chunkSize: roomFor(bytes.length) };
  const { deflateRaw, deflateRawSync } = zlib();
  return bytes.length <= INLINE_BYTES ? deflateRawSync(bytes, options) : promisify(deflateRaw)(bytes, options);
}

/** Throws unless the bytes are sound, and expand to at most `most`. `likely` is about what they do expand to. */
export async function inflated(bytes: Uint8Array, most: number, likely: number = most): Promise<Uint8Array> {
  const options = { maxOutputLength: most, chunkSize: roomFor(likely) };
  const { inflateRaw, inflateRawSync } = zlib();
  const out = likely <= INLINE_BYTES ? inflateRawSync(bytes, options) : await promisify(inflateRaw)(bytes, options);
  return new Uint8Array(out.buffer, out.byteOffset, out.length);
}

/** With room to spare, zlib makes one buffer and one trip. */
function roomFor(size: number): number {
  return size + 64;
}

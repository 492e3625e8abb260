// Cuts bytes where their own content says, so that an edit moves only the cuts beside it. The rolling hash is "gear".

export const MIN_CHUNK_BYTES = 64 * 1024;
export const MAX_CHUNK_BYTES = 1024 * 1024;
/** One place in 2 ** 17 has these bits clear, so a chunk is 192 KB on average. The top bits depend on the most bytes. */
const CUT_BITS = -1 << 15;

/** Any numbers that look random would do. With others, files would share no chunks with those stored before. */
const GEAR = new Int32Array(256);
for (let at = 0, number = 0x2545f491; at < GEAR.length; at++) {
  number ^= number << 13;
  number ^= number >>> 17;
  number ^= number << 5;
  GEAR[at] = number;
}

export async function* cutIntoChunks(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let rest: Uint8Array = new Uint8Array();
  for await (const piece of pieces) {
    rest = endToEnd(rest, piece);
    for (let end = firstCut(rest); end > 0; end = firstCut(rest)) {
      yield rest.subarray(0, end);
      rest = rest.subarray(end);
    }
  }
  if (rest.length > 0) yield rest;
}

/** Always a plain Uint8Array, since the loop below is half as fast once it has met two kinds. */
function endToEnd(first: Uint8Array, second: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(first.length + second.length);
  bytes.set(first);
  bytes.set(second, first.length);
  return bytes;
}

/** 0 if more bytes are needed to tell. */
function firstCut(bytes: Uint8Array): number {
  const end = Math.min(bytes.length, MAX_CHUNK_BYTES);
  for (let at = MIN_CHUNK_BYTES, hash = 0; at < end; at++) {
    hash = ((hash << 1) + (GEAR[bytes[at] as number] as number)) | 0;
    if ((hash & CUT_BITS) === 0) return at + 1;
  }
  return end === MAX_CHUNK_BYTES ? end : 0;
}

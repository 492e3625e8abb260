import { sumBy } from "../support/lists.js";
import { eachPiece, PIECE_BYTES } from "../support/pace.js";
import { type ByteSource, Content, type LineMark } from "./content.js";

/** For bytes that `extended` made, the buffer that they are the start of. Nothing else has been put in the rest. */
const roomAfter = new WeakMap<Uint8Array, Uint8Array>();

const SPARE_SHARE = 0.25;
/** An append to more than this leaves it where it is, and keeps the new bytes beside it. */
const MOST_COPIED_BYTES = PIECE_BYTES;
/** Enough that one of them is stored, however appends and saves overlap. */
const STARTS_NOTED = 4;

/** Contents end to end. */
class Joined implements ByteSource {
  readonly parts: readonly Content[];

  constructor(parts: readonly Content[]) {
    this.parts = parts;
  }

  async *pieces(from: number, to: number, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
    let at = 0;
    for (const part of this.parts) {
      if (at + part.size > from && at < to) yield* part.pieces({ from: Math.max(0, from - at), to: to - at, signal });
      at += part.size;
    }
  }

  async lineMarks(signal?: AbortSignal): Promise<readonly LineMark[]> {
    return (await this.parts[0]?.lineMarks(signal)) ?? [];
  }
}

/** The contents that a content is made of: itself, unless appends made it. */
export function joinedParts(content: Content): readonly Content[] {
  return content.source instanceof Joined ? content.source.parts : [content];
}

/** A content with more bytes at its end. It costs what the new bytes do, whatever the size of the old. */
export async function appended(start: Content, more: Uint8Array | Content, signal?: AbortSignal): Promise<Content> {
  const parts = [...joinedParts(start)];
  const last = parts.at(-1) as Content;
  const isCopied = last.size <= MOST_COPIED_BYTES && (last.held || !last.isStreamed);
  if (more instanceof Content) parts.push(more);
  else if (isCopied) parts[parts.length - 1] = await extended(last, more, signal);
  else parts.push(Content.owning(more));
  const size = sumBy(parts, (part) => part.size);
  const content = parts.length > 1 ? Content.streamed(size, new Joined(parts)) : (parts[0] as Content);
  const hash = start.knownHash;
  content.appendedFrom = start.appendedFrom ?? start.size;
  content.starts = [...(hash ? [hash] : []), ...start.starts].slice(0, STARTS_NOTED);
  content.hashed = await start.hashedSoFar(signal);
  return content;
}

/** Appending in a loop takes linear time, since each one leaves spare room. */
async function extended(start: Content, more: Uint8Array, signal?: AbortSignal): Promise<Content> {
  const size = start.size + more.byteLength;
  const old = await start.bytes(signal);
  const room = roomAfter.get(old);
  roomAfter.delete(old);
  const buffer = room && room.byteLength >= size ? room : new Uint8Array(Math.ceil(size * (1 + SPARE_SHARE)));
  if (buffer !== room) buffer.set(old);
  await eachPiece(more, (piece, at) => buffer.set(piece, start.size + at));
  const bytes = buffer.subarray(0, size);
  roomAfter.set(bytes, buffer);
  return Content.owning(bytes);
}

/** Text as bytes that can join `file`: UTF-16 if its byte-order mark says so, else UTF-8. No mark is added. */
export function encodeLike(file: Uint8Array, text: string): Uint8Array {
  if (file[0] === 0xff && file[1] === 0xfe) return Buffer.from(text, "utf16le");
  if (file[0] === 0xfe && file[1] === 0xff) return Buffer.from(text, "utf16le").swap16();
  return new TextEncoder().encode(text);
}

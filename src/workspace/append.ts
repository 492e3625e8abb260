import { eachPiece } from "../support/pace.js";
import { Content } from "../vfs/content.js";

/** For a content that `appended` made, the buffer that it is the start of. Nothing else has been put in the rest. */
const roomAfter = new WeakMap<Content, Uint8Array>();

const SPARE_SHARE = 0.25;

/** A content with more bytes at its end. Appending in a loop takes linear time, since each one leaves spare room. */
export async function appended(start: Content, more: Uint8Array): Promise<Content> {
  const size = start.size + more.byteLength;
  const room = roomAfter.get(start);
  roomAfter.delete(start);
  const buffer = room && room.byteLength >= size ? room : new Uint8Array(Math.ceil(size * (1 + SPARE_SHARE)));
  if (buffer !== room) await eachPiece(await start.bytes(), (piece, at) => buffer.set(piece, at));
  await eachPiece(more, (piece, at) => buffer.set(piece, start.size + at));
  const content = Content.owning(buffer.subarray(0, size));
  content.appendedFrom = start.appendedFrom ?? start.size;
  roomAfter.set(content, buffer);
  return content;
}

/** Text as bytes that can join `file`: UTF-16 if its byte-order mark says so, else UTF-8. No mark is added. */
export function encodeLike(file: Uint8Array, text: string): Uint8Array {
  if (file[0] === 0xff && file[1] === 0xfe) return Buffer.from(text, "utf16le");
  if (file[0] === 0xfe && file[1] === 0xff) return Buffer.from(text, "utf16le").swap16();
  return new TextEncoder().encode(text);
}

import type { Part } from "./tokens.js";

/**
 * A message is an id and a value, and each part of the value is a frame: its length (4 bytes), the id (4), whether it
 * is bytes (1), whether it is the last (1), then the part itself.
 */
export const HEADER_BYTES = 10;
/** Up to this size a copy costs less than a second write. */
const JOIN_BELOW = 16 * 1024;

export interface Header {
  length: number;
  id: number;
  binary: boolean;
  last: boolean;
}

export function frameOf(id: number, part: Part, last: boolean): Uint8Array[] {
  const binary = typeof part !== "string";
  const length = binary ? part.length : Buffer.byteLength(part);
  const joined = !binary || length < JOIN_BELOW;
  const frame = Buffer.allocUnsafe(HEADER_BYTES + (joined ? length : 0));
  frame.writeUInt32LE(length, 0);
  frame.writeUInt32LE(id, 4);
  frame[8] = Number(binary);
  frame[9] = Number(last);
  if (!binary) frame.write(part, HEADER_BYTES);
  else if (joined) frame.set(part, HEADER_BYTES);
  else return [frame, part];
  return [frame];
}

export function headerAt(bytes: Buffer, at: number): Header {
  return {
    length: bytes.readUInt32LE(at),
    id: bytes.readUInt32LE(at + 4),
    binary: bytes[at + 8] === 1,
    last: bytes[at + 9] === 1,
  };
}

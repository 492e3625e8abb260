import type { WirePart } from "./tokens.js";

/**
 * A message is an id and a value, and each part of the value is a frame: its length (4 bytes), the id (4), whether it
 * is bytes (1), whether it is the last (1), then the part itself. A last part of empty text withdraws the message.
 */
export const HEADER_BYTES = 10;
/** Up to this size a copy costs less than a second write. */
const JOIN_BELOW = 16 * 1024;

export interface FrameHeader {
  length: number;
  id: number;
  binary: boolean;
  last: boolean;
}

interface Frame {
  /** Absent if it is bytes that are written by themselves, straight after. */
  part: WirePart | undefined;
  length: number;
  last: boolean;
}

/** What to write for a message. A small one is a single chunk, since each write can wake the reader. */
export function* chunksOf(id: number, parts: Iterator<WirePart>): Generator<Uint8Array, void> {
  let frames: Frame[] = [];
  let size = 0;
  for (let step = parts.next(); !step.done; ) {
    const part = step.value;
    step = parts.next();
    const length = typeof part === "string" ? Buffer.byteLength(part) : part.length;
    const apart = typeof part !== "string" && length >= JOIN_BELOW;
    frames.push({ part: apart ? undefined : part, length, last: step.done === true });
    size += HEADER_BYTES + (apart ? 0 : length);
    if (!step.done && !apart && size < JOIN_BELOW) continue;
    yield joined(id, frames, size);
    if (apart) yield part;
    frames = [];
    size = 0;
  }
}

function joined(id: number, frames: Frame[], size: number): Uint8Array {
  const chunk = Buffer.allocUnsafe(size);
  let at = 0;
  for (const { part, length, last } of frames) {
    chunk.writeUInt32LE(length, at);
    chunk.writeUInt32LE(id, at + 4);
    chunk[at + 8] = Number(typeof part !== "string");
    chunk[at + 9] = Number(last);
    at += HEADER_BYTES;
    if (typeof part === "string") chunk.write(part, at);
    else if (part) chunk.set(part, at);
    at += length;
  }
  return chunk;
}

export function headerAt(bytes: Buffer, at: number): FrameHeader {
  return {
    length: bytes.readUInt32LE(at),
    id: bytes.readUInt32LE(at + 4),
    binary: bytes[at + 8] === 1,
    last: bytes[at + 9] === 1,
  };
}

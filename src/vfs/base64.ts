import { asBuffer } from "../support/bytes.js";
import { pace, paced, type Steps } from "../support/pace.js";

/** A multiple of three, so that pieces join without padding. One takes about a millisecond. */
const ENCODED_AT_ONCE = 3 * 1024 * 1024;
/** Looking through this much takes a few milliseconds. */
const PIECE_CHARACTERS = 1024 * 1024;
const STRAY = /[^\w+/-]/;

export async function encodeBase64(bytes: Uint8Array): Promise<string> {
  const buffer = asBuffer(bytes);
  let text = "";
  for (let at = 0; at < buffer.length; at += ENCODED_AT_ONCE) {
    await pace();
    text += buffer.toString("base64", at, at + ENCODED_AT_ONCE);
  }
  return text;
}

/** Node's decoder skips what it doesn't know, which would make a damaged file without a word. */
function* decodeBase64(text: string, subject: string): Steps<Uint8Array> {
  const data = text.trimEnd();
  const end = data.length - (data.endsWith("==") ? 2 : data.endsWith("=") ? 1 : 0);
  const bytes = new Uint8Array(Math.floor((end * 3) / 4));
  const writer = Buffer.from(bytes.buffer);
  let size = 0;
  let left = "";
  for (let at = 0; at < end; at += PIECE_CHARACTERS) {
    if (at > 0) yield;
    const given = data.slice(at, Math.min(end, at + PIECE_CHARACTERS));
    const piece = left + (STRAY.test(given) ? withoutSpaces(given, subject) : given);
    const whole = piece.length - (piece.length % 4);
    size += writer.write(piece.slice(0, whole), size, "base64");
    left = piece.slice(whole);
  }
  if (left.length === 1) throw new TypeError(`${subject} is not base64: it ends part-way through a byte`);
  return bytes.subarray(0, size + writer.write(left, size, "base64"));
}

/** Refuses white space and missing padding too, since either may be all that shows of damage. */
export function* exactBase64(text: string, subject: string): Steps<Uint8Array> {
  const bytes = yield* decodeBase64(text, subject);
  if (text.length % 4 === 0 && bytes.length === Buffer.byteLength(text, "base64")) return bytes;
  throw new TypeError(`${subject} is not base64: it is cut short, or has gaps`);
}

export function fromBase64(text: string, subject: string): Promise<Uint8Array> {
  return paced(decodeBase64(text, subject));
}

function withoutSpaces(text: string, subject: string): string {
  const rest = text.replace(/\s+/g, "");
  const stray = STRAY.exec(rest)?.[0];
  if (stray !== undefined) throw new TypeError(`${subject} is not base64: it holds ${JSON.stringify(stray)}`);
  return rest;
}

import { pace } from "./pace.js";

/** A multiple of three, so that pieces join without padding. One takes about a millisecond. */
const PIECE_BYTES = 3 * 1024 * 1024;

export async function encodeBase64(bytes: Uint8Array): Promise<string> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  let text = "";
  for (let at = 0; at < buffer.length; at += PIECE_BYTES) {
    await pace();
    text += buffer.toString("base64", at, at + PIECE_BYTES);
  }
  return text;
}

/** `what` names the text in the error. */
export function decodeBase64(text: string, what: string): Uint8Array {
  const bytes = new Uint8Array(Buffer.byteLength(text, "base64"));
  // Node skips what isn't base64, so damage shows as a short count.
  const written = Buffer.from(bytes.buffer).write(text, "base64");
  if (text.length % 4 !== 0 || written !== bytes.length) throw new TypeError(`${what} is not base64`);
  return bytes;
}

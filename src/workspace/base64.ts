import { pace } from "../vfs/pace.js";

/** Looking through this much takes a few milliseconds. */
const PIECE_CHARACTERS = 1024 * 1024;

/** Node's decoder skips what it doesn't know, which would make a damaged file without a word. */
export async function fromBase64(text: string, subject: string): Promise<Uint8Array> {
  const data = text.trimEnd();
  const end = data.length - (data.endsWith("==") ? 2 : data.endsWith("=") ? 1 : 0);
  const pieces: Uint8Array[] = [];
  let left = "";
  for (let at = 0; at < end; at += PIECE_CHARACTERS) {
    if (at > 0) await pace();
    const piece = left + data.slice(at, Math.min(end, at + PIECE_CHARACTERS)).replace(/\s+/g, "");
    const stray = /[^\w+/-]/.exec(piece)?.[0];
    if (stray !== undefined) throw new Error(`${subject} is not base64: it holds ${JSON.stringify(stray)}`);
    const whole = piece.length - (piece.length % 4);
    pieces.push(Buffer.from(piece.slice(0, whole), "base64"));
    left = piece.slice(whole);
  }
  if (left.length === 1) throw new Error(`${subject} is not base64: it ends part-way through a byte`);
  return Buffer.concat([...pieces, Buffer.from(left, "base64")]);
}

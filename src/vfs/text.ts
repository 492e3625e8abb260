import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { PathError } from "./errors.js";
import { pace } from "./pace.js";

/** As far as git looks for a NUL. */
const BINARY_PROBE_BYTES = 8192;
/** Decoding this much takes a few milliseconds at most. */
const DECODE_PIECE_BYTES = 1024 * 1024;

/** Whether bytes are something other than text. UTF-16 has NULs, so its byte-order mark counts as text. */
export function looksBinary(bytes: Uint8Array): boolean {
  // A Buffer is searched fifty times faster than a Uint8Array.
  const start = Buffer.from(bytes.buffer, bytes.byteOffset, Math.min(bytes.length, BINARY_PROBE_BYTES));
  return start.includes(0) && getBOMEncoding(bytes) === null;
}

/**
 * Bytes as text: by their byte-order mark, else `encoding` (a WHATWG label), else UTF-8. It never guesses, so
 * bytes that don't fit throw and name the option. Node 20's own decoder is not used: it misreads windows-1252.
 *
 * @example decodeText(await fs.readBytes(path), { path, encoding: "windows-1252" })
 */
export function decodeText(bytes: Uint8Array, options: { path?: string; encoding?: string | undefined } = {}): string {
  const encoding = getBOMEncoding(bytes) ?? normalizeEncoding(options.encoding ?? "utf-8");
  const examples = `such as "windows-1252", "shift_jis" or "utf-16le"`;
  if (encoding === null) throw new RangeError(`unknown encoding "${options.encoding}": use a name ${examples}`);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    const message = `${options.path ?? "the data"} is not valid ${encoding} text. Give the encoding option, ${examples}.`;
    throw new PathError(message, "not_text", { cause });
  }
}

/** A file's text, refusing a binary file. `instead` says what the caller should use for one. */
export function decodeTextFile(
  bytes: Uint8Array,
  options: { path: string; encoding?: string | undefined; instead: string },
): string {
  if (!/^utf-?16/i.test(options.encoding ?? "") && looksBinary(bytes)) {
    throw new PathError(`${options.path} is a binary file, not text. ${options.instead}`, "not_text");
  }
  return decodeText(bytes, options);
}

/** Text to search in. Bytes that don't fit become U+FFFD, so the rest of such a file is still found. */
export async function searchableText(bytes: Uint8Array): Promise<string> {
  const encoding = getBOMEncoding(bytes);
  // Making a decoder costs more than decoding a small file.
  if (encoding === null && bytes.length <= DECODE_PIECE_BYTES) {
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();
  }
  const decoder = new TextDecoder(encoding ?? "utf-8");
  let text = "";
  let at = 0;
  for (; at + DECODE_PIECE_BYTES < bytes.length; at += DECODE_PIECE_BYTES) {
    text += decoder.decode(bytes.subarray(at, at + DECODE_PIECE_BYTES), { stream: true });
    await pace();
  }
  return text + decoder.decode(bytes.subarray(at));
}

/** What ends a text's lines. Some Mac programs still save a carriage return alone. */
export function newlineOf(text: string | Buffer): "\n" | "\r" {
  return text.includes("\n") || !text.includes("\r") ? "\n" : "\r";
}

/** `count` lines from line `first`, which counts from 1, without the last one's line ending. */
export function sliceLines(text: string, first: number, count: number): string {
  const newline = newlineOf(text);
  const skip = (from: number, lines: number): number => {
    let at = from;
    for (let left = lines; left > 0 && at <= text.length; left--) at = text.indexOf(newline, at) + 1 || text.length + 1;
    return at;
  };
  const start = skip(0, first - 1);
  return text.slice(start, Math.max(start, skip(start, count) - 1));
}

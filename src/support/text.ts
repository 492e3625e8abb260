import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { asBuffer } from "./bytes.js";
import { PathError } from "./errors.js";
import { atOnce, PIECE_BYTES, paced, type Steps } from "./pace.js";

/** As far as git looks for a NUL. */
const BINARY_PROBE_BYTES = 8192;

export interface TextOptions {
  path?: string;
  encoding?: string | undefined;
}

interface TextFileOptions extends TextOptions {
  path: string;
  /** What the caller should use for a binary file. */
  instead: string;
}

/** Is given each piece of a text in turn, and returns what to keep of it. */
type Keep = (piece: string) => string;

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
export function decodeText(bytes: Uint8Array, options: TextOptions = {}): string {
  return atOnce(strictly(bytes, options));
}

/** `decodeText`, letting the event loop turn. */
export function readText(bytes: Uint8Array, options: TextOptions, keep?: Keep): Promise<string> {
  return paced(strictly(bytes, options, keep));
}

/** The same text in another encoding, by default UTF-8, without its byte-order mark. */
export async function transcodeText(
  bytes: Uint8Array,
  options: TextOptions,
  encode: (text: string) => Uint8Array = (text) => Buffer.from(text),
): Promise<Buffer> {
  const pieces: Uint8Array[] = [];
  await readText(bytes, options, (piece) => {
    pieces.push(encode(piece));
    return "";
  });
  return Buffer.concat(pieces);
}

function* strictly(bytes: Uint8Array, options: TextOptions, keep?: Keep): Steps<string> {
  return yield* inPieces(bytes, strictDecoder(options, bytes), keep);
}

/** Is given a text's bytes a piece at a time, and last is called with none. */
type PieceDecoder = (bytes?: Uint8Array) => string;

/** Decodes by the byte-order mark of the text's `start`, else `encoding`, else UTF-8. Bytes that don't fit throw. */
export function strictDecoder(options: TextOptions, start?: Uint8Array): PieceDecoder {
  const encoding = (start && getBOMEncoding(start)) ?? normalizeEncoding(options.encoding ?? "utf-8");
  const examples = `such as "windows-1252", "shift_jis" or "utf-16le"`;
  if (encoding === null) throw new RangeError(`unknown encoding "${options.encoding}": use a name ${examples}`);
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  return (bytes) => {
    try {
      decoder ??= new TextDecoder(encoding, { fatal: true });
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch (cause) {
      const message = `${options.path ?? "the data"} is not valid ${encoding} text. Give the encoding option, ${examples}.`;
      throw new PathError(message, "not_text", { cause });
    }
  };
}

/** `decodeText` for bytes that are never whole in memory. */
export async function* decodePieces(pieces: AsyncIterable<Uint8Array>, options: TextOptions): AsyncIterable<string> {
  let decode: PieceDecoder | undefined;
  for await (const piece of pieces) {
    decode ??= strictDecoder(options, piece);
    yield decode(piece);
  }
  yield decode?.() ?? "";
}

export function assertTextFile(bytes: Uint8Array, options: TextFileOptions): void {
  if (!/^utf-?16/i.test(options.encoding ?? "") && looksBinary(bytes)) {
    throw new PathError(`${options.path} is a binary file, not text. ${options.instead}`, "not_text");
  }
}

/** A file's text, refusing a binary file. */
export function decodeTextFile(bytes: Uint8Array, options: TextFileOptions): string {
  assertTextFile(bytes, options);
  return decodeText(bytes, options);
}

/** `decodeTextFile`, letting the event loop turn. */
export function readTextFile(bytes: Uint8Array, options: TextFileOptions): Promise<string> {
  assertTextFile(bytes, options);
  return readText(bytes, options);
}

/** Text to search in. Bytes that don't fit become U+FFFD, so the rest of such a file is still found. */
export async function searchableText(bytes: Uint8Array): Promise<string> {
  const encoding = getBOMEncoding(bytes);
  // Making a decoder costs more than decoding a small file.
  if (encoding === null && bytes.length <= PIECE_BYTES) {
    return asBuffer(bytes).toString();
  }
  const decoder = new TextDecoder(encoding ?? "utf-8");
  return paced(inPieces(bytes, (piece) => decoder.decode(piece, { stream: piece !== undefined })));
}

function* inPieces(bytes: Uint8Array, decode: PieceDecoder, keep: Keep = String): Steps<string> {
  let text = "";
  let at = 0;
  for (; at + PIECE_BYTES < bytes.length; at += PIECE_BYTES) {
    text += keep(decode(bytes.subarray(at, at + PIECE_BYTES)));
    yield;
  }
  return text + keep(decode(bytes.subarray(at)) + decode());
}

/** What ends a text's lines. Some Mac programs still save a carriage return alone. */
export function newlineOf(text: string | Buffer): "\n" | "\r" {
  return text.includes("\n") || !text.includes("\r") ? "\n" : "\r";
}

/** A copy. A string that was sliced from another keeps all of that one in memory. */
export function detached(text: string): string {
  return text.length > PIECE_BYTES ? text : structuredClone(text);
}

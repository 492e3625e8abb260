import { asBuffer } from "../../../../support/bytes.js";
import { tree, treeSync } from "../host.js";
import { asBytes, encodingOf, isUtf8Label } from "../values.js";
import { stat } from "./directories.js";
import { asSystemError, attempt, systemError } from "./errors.js";
import { treePath } from "./paths.js";
import { pieceDecoder } from "./pieces.js";

type Options = string | { encoding?: string | null; flag?: string } | null;

/** Buffer's encodings that spell out bytes, whatever they hold. Any other name is a text encoding. */
const BYTE_ENCODINGS = /^(latin1|binary|ascii|hex|base64|base64url)$/i;

export function readBytes(path: string): Uint8Array {
  return attempt("open", path, () => treeSync("readBytes", path));
}

export function inEncoding(bytes: Uint8Array, path: string, options?: Options): Buffer | string {
  return decoderFor(path, options)(bytes, true);
}

/** For a file's bytes in turn. Each piece but the last must be a multiple of three bytes, for the sake of base64. */
export function decoderFor(path: string, options?: Options): (bytes: Uint8Array, isLast: boolean) => Buffer | string {
  const encoding = encodingOf(options);
  if (encoding === undefined || encoding === "buffer") return (bytes) => asBuffer(bytes);
  if (BYTE_ENCODINGS.test(encoding)) return (bytes) => asBuffer(bytes).toString(encoding as BufferEncoding);
  const label = encoding.replace(/^(utf16le|ucs-?2)$/i, "utf-16le");
  return pieceDecoder({ path, encoding: label, instead: "Leave out the encoding to get a Buffer." });
}

export function readFile(file: unknown, options?: Options): Buffer | string {
  const path = treePath(file);
  return inEncoding(readBytes(path), path, options);
}

/** Truly asynchronous, unlike the other calls: many files can then be fetched from a remote store at once. */
export async function readFileLater(file: unknown, options?: Options): Promise<Buffer | string> {
  const path = treePath(file);
  try {
    return inEncoding(await tree("readBytes", path), path, options);
  } catch (error) {
    throw asSystemError(error, "open", path);
  }
}

export function writeFile(file: unknown, data: unknown, options?: Options): void {
  const path = treePath(file);
  const flag = (typeof options === "object" && options?.flag) || "w";
  const encoding = encodingOf(options);
  const content = typeof data === "string" && isUtf8Label(encoding) ? data : asBytes(data, "the data", encoding);
  if (flag.includes("x") && treeSync("exists", path)) throw systemError("EEXIST", "open", path);
  if (flag.startsWith("r")) writeAt(path, 0, asBytes(content, "the data"));
  else attempt("open", path, () => treeSync(flag.includes("a") ? "appendFile" : "writeFile", path, content));
}

/** Writes over part of a file that exists, and keeps the rest. */
export function writeAt(path: string, start: number, bytes: Uint8Array): void {
  if (start === stat(path)?.size) appendFile(path, bytes);
  else {
    const before = readBytes(path);
    const after = new Uint8Array(Math.max(before.length, start + bytes.length));
    after.set(before);
    after.set(bytes, start);
    writeFile(path, after);
  }
}

export function appendFile(file: unknown, data: unknown, options?: Options): void {
  writeFile(file, data, { flag: "a", ...(typeof options === "string" ? { encoding: options } : options) });
}

export function truncate(file: unknown, length = 0): void {
  const path = treePath(file);
  const bytes = new Uint8Array(length);
  bytes.set(readBytes(path).subarray(0, length));
  writeFile(path, bytes);
}

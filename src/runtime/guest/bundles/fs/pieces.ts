// A file of any size, a piece at a time.
import { encodings, fileText } from "../decode.js";
import { service, treeSync } from "../host.js";
import { isUtf8Label } from "../values.js";
import { attempt } from "./errors.js";

/** Few calls to the host, and little of the run's memory. */
export const READ_BYTES = 3 * 1024 * 1024;

export function readRange(path: string, start: number, end: number): Uint8Array {
  return attempt("open", path, () => treeSync("readBytes", path, { start, end }));
}

/** Decodes a text that comes in pieces, by the same rules as `readFile`. */
export function pieceDecoder(options: Parameters<typeof fileText>[1]): (bytes: Uint8Array, isLast: boolean) => string {
  let decode: ((bytes?: Uint8Array) => string) | undefined;
  return (bytes, isLast) => {
    if (!decode && isLast) return fileText(bytes, options);
    if (!decode) {
      encodings().assertTextFile(bytes, options);
      const encoding = encodings().getBOMEncoding(bytes) ?? options.encoding;
      const strict = encodings().strictDecoder({ ...options, encoding });
      decode = isUtf8Label(encoding) ? nativeUtf8(strict) : strict;
    }
    return decode(bytes) + (isLast ? decode() : "");
  };
}

/** Several times as fast as `strict`, which is left to say what is wrong. */
function nativeUtf8(strict: (bytes?: Uint8Array) => string): (bytes?: Uint8Array) => string {
  let [rest, isFirst] = [new Uint8Array(), true];
  return (more) => {
    const bytes = new Uint8Array(rest.length + (more?.length ?? 0));
    bytes.set(rest);
    bytes.set(more ?? [], rest.length);
    // The last character waits for the next piece, which may have the rest of it.
    let end = more ? Math.max(0, bytes.length - 1) : bytes.length;
    while (more && end > 0 && end > bytes.length - 4 && ((bytes[end] as number) & 0xc0) === 0x80) end--;
    rest = bytes.slice(end);
    const whole = bytes.subarray(0, end);
    const text = service("strictUtf8", whole) ?? strict(whole) + strict();
    const isMarked = isFirst && text.charCodeAt(0) === 0xfeff;
    isFirst = false;
    return isMarked ? text.slice(1) : text;
  };
}

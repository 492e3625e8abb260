import { getBOMEncoding } from "@exodus/bytes/encoding.js";
import { pace } from "./pace.js";
import { decodeText, newlineOf } from "./text.js";

/** How many lines to pass between looks at the clock. */
const STRIDE = 4096;

/** Nothing is decoded until it is asked for. */
export interface LineWindow {
  /** The lines of the whole file. */
  total: number;
  /** Each without its ending. */
  lines(): Iterable<string>;
  /** As in the file, but for the last line's ending. */
  text(): string;
}

export function isMarkedUtf16(bytes: Uint8Array): boolean {
  return getBOMEncoding(bytes)?.startsWith("utf-16") ?? false;
}

/** Up to `count` of a text file's lines from `first`, which counts from 1, without decoding the rest. */
export async function lineWindow(
  file: Uint8Array,
  options: { path?: string; encoding?: string | undefined; first: number; count: number },
): Promise<LineWindow> {
  const { first, count } = options;
  // In UTF-16 alone, a newline's byte can be half of another character.
  const isWide = isMarkedUtf16(file) || /^utf-?16/i.test(options.encoding ?? "");
  const bytes = isWide
    ? Buffer.from(decodeText(file, options))
    : Buffer.from(file.buffer, file.byteOffset, file.byteLength);
  const decoding = isWide || getBOMEncoding(file) ? { ...options, encoding: undefined } : options;
  const decode = (from: number, to: number): string =>
    decodeText(bytes.subarray(from, to), decoding).replace(/\r$/, "");
  const newline = newlineOf(bytes).charCodeAt(0);
  const endOfLine = (from: number): number => (bytes.indexOf(newline, from) + 1 || bytes.length + 1) - 1;

  let [start, end, total] = [bytes.length, bytes.length, 0];
  for (let at = 0; at < bytes.length; at++) {
    if (++total === first) start = at;
    at = endOfLine(at);
    if (total === first + count - 1) end = at;
    if (total % STRIDE === 0) await pace();
  }
  return {
    total,
    *lines() {
      for (let [at, left] = [start, count]; left > 0 && at < bytes.length; left--) {
        const stop = endOfLine(at);
        yield decode(at, stop);
        at = stop + 1;
      }
    },
    text: () => decode(start, count > 0 ? end : start),
  };
}

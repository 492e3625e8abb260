import { getBOMEncoding } from "@exodus/bytes/encoding.js";
import { asBuffer } from "../support/bytes.js";
import { pace } from "../support/pace.js";
import { newlineOf, readText, type TextOptions, transcodeText } from "../support/text.js";

/** How many lines to pass between looks at the clock. */
const STRIDE = 4096;
const CARRIAGE_RETURN = 0x0d;

export interface LineStart {
  text: string;
  /** The characters of the line that come after `text`. */
  more: number;
  /** Set if it is known to end otherwise than with the file's newline alone. */
  ending?: "\r\n";
}

/** Nothing is decoded until it is asked for. */
export interface LineWindow {
  /** The lines of the whole file. */
  total: number;
  /** Up to `most` characters of each, without its ending. `skip` leaves out the start of the first. */
  lines(most: number, skip?: number): AsyncIterable<LineStart>;
  /** As in the file, but for the last line's ending. */
  text(): Promise<string>;
}

export function isMarkedUtf16(bytes: Uint8Array): boolean {
  return getBOMEncoding(bytes)?.startsWith("utf-16") ?? false;
}

/** Up to `count` of a text file's lines from `first`, which counts from 1, without decoding the rest. */
export async function lineWindow(
  file: Uint8Array,
  options: TextOptions & { first: number; count: number },
): Promise<LineWindow> {
  const { first, count } = options;
  // In UTF-16 alone, a newline's byte can be half of another character.
  const isWide = isMarkedUtf16(file) || /^utf-?16/i.test(options.encoding ?? "");
  const bytes = isWide ? await transcodeText(file, options) : asBuffer(file);
  const decoding = isWide || getBOMEncoding(file) ? { ...options, encoding: undefined } : options;
  const span = (from: number, to: number): Uint8Array =>
    bytes.subarray(from, bytes[to - 1] === CARRIAGE_RETURN ? to - 1 : to);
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
    async *lines(most, skip = 0) {
      for (let [at, left] = [start, count]; left > 0 && at < bytes.length; left--) {
        const stop = endOfLine(at);
        yield await lineStart(span(at, stop), decoding, at === start ? skip : 0, most);
        at = stop + 1;
      }
    },
    text: () => readText(span(start, count > 0 ? end : start), decoding),
  };
}

async function lineStart(line: Uint8Array, decoding: TextOptions, skip: number, most: number): Promise<LineStart> {
  let length = 0;
  const text = await readText(line, decoding, (piece) => {
    const from = skip - length;
    length += piece.length;
    return piece.slice(Math.max(0, from), Math.max(0, from + most));
  });
  return { text, more: Math.max(0, length - skip - most) };
}

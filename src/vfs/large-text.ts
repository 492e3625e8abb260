// The lines of a text file that is too large to hold, read a piece at a time.
import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { asBuffer } from "../support/bytes.js";
import { PIECE_BYTES } from "../support/pace.js";
import { newlineOf, strictDecoder, type TextOptions } from "../support/text.js";
import type { Content, LineMark } from "./content.js";
import { type LineStart, type LineWindow, lineWindow } from "./lines.js";

/** Up to this size, a file is read whole. */
const SMALL_TEXT_BYTES: number = 2 * PIECE_BYTES;
/** Enough of a file to tell its kind, its encoding and what ends its lines. */
const START_BYTES = 64 * 1024;
export const LINE_FEED = 0x0a;

/** A longer line is searched in parts, which overlap by the longest match that is sure to be found. */
const MAX_LINE_CHARACTERS = 32 * 1024 * 1024;
const OVERLAP_CHARACTERS = 4096;
/** `LineWindow.text` gives no more than this. */
const MAX_TEXT_CHARACTERS = 32 * 1024 * 1024;

interface Reading extends TextOptions {
  signal?: AbortSignal | undefined;
}

/** How a file's lines end, in bytes: one, or the two of UTF-16. */
type Ending = Buffer;

const counted = new WeakMap<Content, { ending: Ending; marks: readonly LineMark[] }>();

/** All of a small file, or the start of a large one. */
export function startOf(content: Content, signal?: AbortSignal): Promise<Uint8Array> {
  return content.size > SMALL_TEXT_BYTES ? content.slice(0, START_BYTES, signal) : content.bytes(signal);
}

export function countByte(byte: number, bytes: Uint8Array): number {
  const buffer = asBuffer(bytes);
  let count = 0;
  for (let at = 0; at < buffer.length; at++) if (buffer[at] === byte) count++;
  return count;
}

/** `lineWindow` for a file of any size. Of a large one in a store, it fetches little more than those lines. */
export async function windowOf(
  content: Content,
  options: Reading & { first: number; count: number },
): Promise<LineWindow> {
  const { first, count, signal } = options;
  const start = await startOf(content, signal);
  if (start.length === content.size) return lineWindow(start, options);
  const marked = getBOMEncoding(start);
  const encoding = marked ?? normalizeEncoding(options.encoding ?? "utf-8") ?? options.encoding;
  const newline = newlineOf(
    encoding?.startsWith("utf-16") ? new TextDecoder(encoding).decode(start) : Buffer.from(start),
  );
  const ending = Buffer.from(newline, encoding?.startsWith("utf-16") ? "utf16le" : "latin1");
  if (encoding === "utf-16be") ending.swap16();
  const marks = await allLineMarks(content, ending, signal);
  const endsLine = ending.equals(await content.slice(content.size - ending.length, content.size, signal));
  // A mark is in the middle of a line, so it must come before the end of the line before.
  const mark = marks.findLast(({ lines }) => lines < first - 1) ?? { offset: 0, lines: 0 };

  async function* lines(most: number, skip = 0): AsyncGenerator<LineStart> {
    let [number, line] = [mark.lines + 1, new Line(most, skip, { ...options, encoding })];
    if (count === 0) return;
    for await (const { bytes, isLast } of lineParts(content, mark.offset, ending, signal)) {
      if (number >= first) line.add(bytes);
      if (!isLast || number++ < first) continue;
      yield line.end();
      if (number >= first + count) return;
      line = new Line(most, 0, { ...options, encoding });
    }
    if (!endsLine && number >= first) yield line.end();
  }

  async function text(): Promise<string> {
    let [all, gap] = ["", ""];
    for await (const line of lines(MAX_TEXT_CHARACTERS)) {
      all += gap + line.text;
      gap = line.ending ?? newline;
      if (line.more > 0 || all.length > MAX_TEXT_CHARACTERS) {
        throw new RangeError(`those lines have over ${MAX_TEXT_CHARACTERS} characters. Ask for fewer.`);
      }
    }
    return all;
  }
  return { total: (marks.at(-1)?.lines ?? 0) + (endsLine ? 0 : 1), lines, text };
}

/** Keeps some of one line, as its bytes go by. */
class Line {
  private readonly decode: (bytes?: Uint8Array) => string;
  private readonly from: number;
  private readonly to: number;
  private text = "";
  private length = 0;
  private endsInReturn = false;

  constructor(most: number, skip: number, options: TextOptions) {
    this.decode = strictDecoder(options);
    [this.from, this.to] = [skip, skip + most];
  }

  add(bytes?: Uint8Array): void {
    const piece = this.decode(bytes);
    this.text += piece.slice(Math.max(0, this.from - this.length), Math.max(0, this.to - this.length));
    this.length += piece.length;
    if (piece !== "") this.endsInReturn = piece.endsWith("\r");
  }

  end(): LineStart {
    this.add();
    const length = this.length - Number(this.endsInReturn);
    const text = this.text.slice(0, Math.max(0, length - this.from));
    return { text, more: Math.max(0, length - this.to), ...(this.endsInReturn && { ending: "\r\n" }) };
  }
}

/** A file's lines from an offset on, without their endings. A line comes in parts where it crosses pieces. */
async function* lineParts(
  content: Content,
  from: number,
  ending: Ending,
  signal: AbortSignal | undefined,
): AsyncGenerator<{ bytes: Uint8Array; isLast: boolean }> {
  for await (const piece of alignedPieces(content, from, ending.length, signal)) {
    let at = 0;
    for (let end = nextEnding(piece, ending, at); end !== -1; end = nextEnding(piece, ending, at)) {
      yield { bytes: piece.subarray(at, end), isLast: true };
      at = end + ending.length;
    }
    yield { bytes: piece.subarray(at), isLast: false };
  }
}

/** Pieces that cut no unit of `width` bytes in two. */
async function* alignedPieces(
  content: Content,
  from: number,
  width: number,
  signal?: AbortSignal,
): AsyncGenerator<Buffer> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const piece of content.pieces({ from, signal })) {
    const bytes = rest.length > 0 ? Buffer.concat([rest, piece]) : asBuffer(piece);
    rest = bytes.subarray(bytes.length - (bytes.length % width));
    yield bytes.subarray(0, bytes.length - rest.length);
  }
  if (rest.length > 0) yield rest;
}

function nextEnding(bytes: Buffer, ending: Ending, from: number): number {
  if (ending.length === 1) return bytes.indexOf(ending[0] as number, from);
  let at = bytes.indexOf(ending, from);
  while (at % 2 === 1) at = bytes.indexOf(ending, at + 1);
  return at;
}

/** Up to the end of the file. What its store hasn't counted is gone through, once. */
async function allLineMarks(content: Content, ending: Ending, signal?: AbortSignal): Promise<readonly LineMark[]> {
  const known = counted.get(content);
  if (known?.ending.equals(ending)) return known.marks;
  const marks = ending.equals(Buffer.of(LINE_FEED)) ? [...(await content.lineMarks(signal))] : [];
  let { offset, lines } = marks.at(-1) ?? { offset: 0, lines: 0 };
  for await (const piece of alignedPieces(content, offset, ending.length, signal)) {
    if (ending.length === 1) lines += countByte(ending[0] as number, piece);
    else for (let at = nextEnding(piece, ending, 0); at !== -1; at = nextEnding(piece, ending, at + 2)) lines++;
    offset += piece.length;
    marks.push({ offset, lines });
  }
  counted.set(content, { ending, marks });
  return marks;
}

/** Some whole lines of a text, or a part of one very long line. */
export interface TextBlock {
  readonly text: string;
  readonly newline: string;
  /** The characters of its first line that came before it. */
  readonly column: number;
}

/** A file's text to search in, about a megabyte at a time. Bytes that don't fit become U+FFFD. */
export async function* textBlocks(
  content: Content,
  start: Uint8Array,
  signal?: AbortSignal,
): AsyncGenerator<TextBlock> {
  const encoding = getBOMEncoding(start) ?? "utf-8";
  const decoder = new TextDecoder(encoding);
  const newline = newlineOf(new TextDecoder(encoding).decode(start));
  let [rest, column] = ["", 0];
  for await (const piece of content.pieces({ signal })) {
    const text = decoder.decode(piece, { stream: true });
    const end = text.lastIndexOf(newline) + 1;
    if (end > 0) {
      yield { text: rest + text.slice(0, end), newline, column };
      [rest, column] = ["", 0];
    } else if (rest.length > MAX_LINE_CHARACTERS) {
      yield { text: rest, newline, column };
      [rest, column] = [rest.slice(-OVERLAP_CHARACTERS), column + rest.length - OVERLAP_CHARACTERS];
    }
    rest += text.slice(end);
  }
  yield { text: rest + decoder.decode(), newline, column };
}

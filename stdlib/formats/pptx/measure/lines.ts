import { LineBreaker } from "linebreak";
import { rulerFor } from "../../text/widths.js";
import type { Paragraph, Spacing } from "../read/text.js";

/** In points, from the top left of the room for text. */
export interface MeasuredLine {
  left: number;
  top: number;
  width: number;
  height: number;
  /** Of its largest type. */
  size: number;
  /** Its paragraph's index, and the offset in that paragraph at which it ends. */
  paragraph: number;
  end: number;
}

type Stretch = Pick<MeasuredLine, "width" | "size" | "end">;

interface Word extends Stretch {
  /** The width of the spaces after it. */
  gap: number;
  endsLine: boolean;
}

/** PowerPoint's single spacing, as a multiple of the type size. */
export const LEADING = 1.2;

/** Words, with one that is wider than `room` in pieces. */
function* wordsOf({ runs }: Paragraph, room: number): Generator<Word> {
  const breaker = new LineBreaker(runs.map(({ text }) => text).join(""));
  let next = breaker.nextBreak();
  let word: Word = { width: 0, gap: 0, size: 0, end: 0, endsLine: false };
  for (const run of runs) {
    const widthOf = rulerFor(run);
    for (const character of run.text) {
      const width = widthOf(character);
      const blank = character <= " ";
      if (!blank && width > 0 && word.width > 0 && word.width + width > room) {
        yield { ...word, endsLine: true };
        word = { ...word, width: 0, gap: 0 };
      }
      if (!blank) word.width += word.gap + width;
      word.gap = blank ? word.gap + width : 0;
      word.size = Math.max(word.size, run.size);
      word.end += character.length;
      if (next && word.end < next.position) continue;
      word.endsLine = character === "\n";
      yield word;
      word = { width: 0, gap: 0, size: 0, end: word.end, endsLine: false };
      next = breaker.nextBreak();
    }
  }
}

function* brokenLines(paragraph: Paragraph, width: number): Generator<Stretch> {
  let room = width - paragraph.firstMargin;
  let line: Stretch = { width: 0, size: 0, end: 0 };
  let last: Word | undefined;
  for (const word of wordsOf(paragraph, width - paragraph.margin)) {
    if (last && (last.endsLine || (line.width > 0 && line.width + last.gap + word.width > room))) {
      yield line;
      line = { width: 0, size: 0, end: 0 };
      last = undefined;
      room = width - paragraph.margin;
    }
    line = { width: line.width + (last?.gap ?? 0) + word.width, size: Math.max(line.size, word.size), end: word.end };
    last = word;
  }
  line.size ||= paragraph.runs[0].size;
  yield line;
  if (last?.endsLine) yield { ...line, width: 0 };
}

function lengthOf({ lines, points }: Spacing, size: number): number {
  return lines * size * LEADING + points;
}

/** Sets paragraphs in a column, lazily. Lines break at `limit`, which may differ from the column to allow for doubt. */
export function* setLines(paragraphs: readonly Paragraph[], width: number, limit = width): Generator<MeasuredLine> {
  let top = 0;
  for (const [index, paragraph] of paragraphs.entries()) {
    const { size } = paragraph.runs[0];
    if (index > 0) top += lengthOf(paragraph.before, size);
    let margin = paragraph.firstMargin;
    for (const stretch of brokenLines(paragraph, limit)) {
      const spare = width - margin - stretch.width;
      const left = margin + (paragraph.align === "ctr" ? spare / 2 : paragraph.align === "r" ? spare : 0);
      const height = lengthOf(paragraph.pitch, stretch.size);
      yield { width: stretch.width, size: stretch.size, end: stretch.end, left, top, height, paragraph: index };
      top += height;
      margin = paragraph.margin;
    }
    top += lengthOf(paragraph.after, size);
  }
}

export function linesHeight(lines: readonly MeasuredLine[]): number {
  const last = lines.at(-1);
  return last ? last.top + last.height : 0;
}

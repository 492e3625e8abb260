import { lineRulerFor } from "../text/widths.js";
import { INK } from "./palette.js";
import type { Point, TextShape } from "./shapes.js";

const LABEL_SIZE = 12;
export const LINE_HEIGHT = 15;
/** From the middle of a line of text down to its baseline, as a share of its size. */
const MIDDLE_TO_BASELINE = 0.35;

/** An SVG is shown in whatever font its reader has. */
const emsOf = lineRulerFor({ size: 1 });

/** A character with its accents. */
const LETTER = /\P{M}\p{M}*/gu;
/** What can't be split over lines: a word and its space or hyphen, or one character of a script without spaces. */
const UNBROKEN = /[\u2e80-\u9fff][、。，）ー]*|[^ \u2e80-\u9fff]+?(?:(?<=\p{L})[-/]|(?=[ \u2e80-\u9fff])|$) *| +/gu;

export function labelWidth(text: string, size = LABEL_SIZE): number {
  return emsOf(text) * size;
}

export function widest(texts: readonly string[], size = LABEL_SIZE): number {
  return texts.reduce((width, text) => Math.max(width, labelWidth(text, size)), 0);
}

/** The text, or as much of its start as fits with an ellipsis. */
export function clipToWidth(text: string, width: number, size = LABEL_SIZE): string {
  if (labelWidth(text, size) <= width + 0.01) return text;
  let room = width - labelWidth("…", size);
  const kept = (text.match(LETTER) ?? []).filter((letter) => {
    room -= labelWidth(letter, size);
    return room >= 0;
  });
  return `${kept.join("").trimEnd()}…`;
}

/** Breaks text into at most `most` lines. `whole` says whether nothing was cut. */
export function wrapped(
  text: string,
  width: number,
  most: number,
  size = LABEL_SIZE,
): { lines: string[]; whole: boolean } {
  const full: string[] = [];
  let line = "";
  for (const word of text.match(UNBROKEN) ?? []) {
    if (line && full.length < most - 1 && labelWidth((line + word).trimEnd(), size) > width + 0.01) {
      full.push(line.trimEnd());
      line = "";
    }
    line += word;
  }
  full.push(line.trimEnd());
  const lines = full.map((each) => clipToWidth(each, width, size));
  return { lines, whole: lines.every((each, index) => each === full[index]) };
}

/** A label whose vertical middle is at the point. */
export function labelAt(
  text: string,
  [x, y]: Point,
  anchor: TextShape["anchor"],
  style: Partial<TextShape> = {},
): TextShape {
  const drop = (style.size ?? LABEL_SIZE) * MIDDLE_TO_BASELINE;
  const turn = ((style.rotate ?? 0) * Math.PI) / 180;
  const baseline = { x: x - drop * Math.sin(turn), y: y + drop * Math.cos(turn) };
  return { kind: "text", text, ...baseline, size: LABEL_SIZE, fill: INK.label, anchor, ...style };
}

/** Lines of a label, centred vertically on the point. */
export function linesAt(lines: readonly string[], [x, y]: Point, anchor: TextShape["anchor"]): TextShape[] {
  return lines.map((line, index) => labelAt(line, [x, y + (index - (lines.length - 1) / 2) * LINE_HEIGHT], anchor));
}

import { shown } from "../../../../src/support/arguments.js";
import { textParagraph } from "../../drawing/write-text.js";
import type { XmlElement } from "../../xml/element.js";
import { linesHeight, type MeasuredLine, setLines } from "../measure/lines.js";
import type { Frame } from "../read/geometry.js";
import type { Slot } from "../read/layouts.js";
import { NO_SPACING, type Paragraph } from "../read/text.js";
import type { Drawn } from "./markup.js";

/** Something to show, which may need more than one slide. */
export interface Panel {
  kind: "text" | "table" | "chart" | "picture";
  /** Whether all of it can be shown in a frame. */
  fits(frame: Frame): boolean;
  /** Draws as much as the frame holds, and gives what is left. */
  draw(frame: Frame): { shapes: Drawn[]; rest?: Panel | undefined };
}

/** Widths are estimates, so only this share of a line is counted on. */
export const CERTAIN = 0.97;
/** More of one paragraph than a slide holds. */
const MEASURED_CHARACTERS = 12_000;

export function plainParagraph(text: string, font: string, size: number, bold = false): Paragraph {
  const runs: Paragraph["runs"] = [{ text: text.slice(0, MEASURED_CHARACTERS), size, bold, font }];
  return {
    text,
    runs,
    level: 0,
    align: "l",
    margin: 0,
    firstMargin: 0,
    pitch: { lines: 1, points: 0 },
    before: NO_SPACING,
    after: NO_SPACING,
  };
}

/** The lines that a box holds, and whether that is all of them. */
export function linesWithin(
  paragraphs: readonly Paragraph[],
  { width, height }: Pick<Frame, "width" | "height">,
): { lines: MeasuredLine[]; height: number; whole: boolean } {
  const lines: MeasuredLine[] = [];
  for (const line of setLines(paragraphs, width * CERTAIN)) {
    if (line.top + line.height > height) return { lines, height: linesHeight(lines), whole: false };
    lines.push(line);
  }
  return { lines, height: linesHeight(lines), whole: true };
}

/** The largest whole type size in a range that passes a test. */
export function largestSize(most: number, least: number, fits: (size: number) => boolean): number | undefined {
  for (let size = most; size >= least; size--) if (fits(size)) return size;
  return undefined;
}

/** A placeholder's first-level type size. */
export function sizeOfSlot({ body }: Slot): number {
  return body.paragraphs[0]?.runs[0].size ?? 0;
}

/** Text at a level of a placeholder, when its first level is set at `size`. */
export function slotParagraph(text: string, slot: Slot, level: number, size: number): Paragraph {
  const sample = slot.body.paragraphs[level] as Paragraph;
  const [run] = sample.runs;
  const measured = text.slice(0, MEASURED_CHARACTERS);
  const isCapitals = run.text === run.text.toUpperCase();
  const scaled = size === sizeOfSlot(slot) ? run.size : Math.round((run.size * size) / sizeOfSlot(slot));
  return { ...sample, text, runs: [{ ...run, text: isCapitals ? measured.toUpperCase() : measured, size: scaled }] };
}

/** The room for text in a placeholder that has this frame. It always holds a line, as its designer meant it to. */
export function slotRoom(slot: Slot, { width, height }: Frame): Pick<Frame, "width" | "height"> {
  const { left, top, right, bottom } = slot.body.insets;
  const line = linesHeight([...setLines(slot.body.paragraphs.slice(0, 1), Infinity)]);
  return {
    width: width - left - right,
    height: Math.max(height - top - bottom, height === slot.frame.height ? line : 0),
  };
}

/** A text that can't be continued. It states its size only if that had to shrink. `what` names it in the error. */
export function fittedParagraph(text: string, slot: Slot, least: number, what: string): XmlElement {
  const most = sizeOfSlot(slot);
  const fits = (size: number): boolean =>
    linesWithin([slotParagraph(text, slot, 0, size)], slotRoom(slot, slot.frame)).whole;
  const size = slot.body.irregular ? most : largestSize(most, Math.min(least, most), fits);
  if (size !== undefined) return textParagraph(text, { size: size === most ? undefined : size });
  throw new RangeError(
    `${what} is too long for its place, even in ${Math.min(least, most)} point type: ${shown(text)} has ${text.length} characters. ` +
      "Shorten it, and move the detail to a slide's body or notes.",
  );
}

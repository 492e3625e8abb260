import { shown } from "../../../../src/support/arguments.js";
import { heightOf, type Line, linesOf } from "../measure/lines.js";
import type { Frame } from "../read/geometry.js";
import { NO_SPACING, type Paragraph } from "../read/text.js";
import { FONT, type Slot } from "./design.js";
import type { Drawn } from "./markup.js";

/** Something to show, which may need more than one slide. */
export interface Panel {
  kind: "text" | "table" | "figure";
  /** Whether all of it can be shown in a frame. */
  fits(frame: Frame): boolean;
  /** Draws as much as the frame holds, and gives what is left. */
  draw(frame: Frame): { shapes: Drawn[]; rest?: Panel | undefined };
}

/** Widths are estimates, so only this share of a line is counted on. */
export const CERTAIN = 0.97;
/** More of one paragraph than a slide holds. */
const MEASURED_CHARACTERS = 12_000;

export function plainParagraph(text: string, size: number, bold = false): Paragraph {
  const runs: Paragraph["runs"] = [{ text: text.slice(0, MEASURED_CHARACTERS), size, bold, font: FONT }];
  return {
    text,
    runs,
    level: 0,
    bullet: false,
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
): { lines: Line[]; height: number; whole: boolean } {
  const lines: Line[] = [];
  for (const line of linesOf(paragraphs, width * CERTAIN)) {
    if (line.top + line.height > height) return { lines, height: heightOf(lines), whole: false };
    lines.push(line);
  }
  return { lines, height: heightOf(lines), whole: true };
}

/** The largest whole type size in a range that passes a test. */
export function largestSize(most: number, least: number, fits: (size: number) => boolean): number | undefined {
  for (let size = most; size >= least; size--) if (fits(size)) return size;
  return undefined;
}

/** The type size at which a text that can't be continued fits its slot. `what` names it in the error. */
export function sizeFor(text: string, slot: Omit<Slot, "colour" | "anchor">, what: string): number {
  const fits = (size: number): boolean => linesWithin([plainParagraph(text, size, slot.bold)], slot.frame).whole;
  const size = largestSize(slot.size, slot.least, fits);
  if (size !== undefined) return size;
  throw new RangeError(
    `${what} is too long for its place, even in ${slot.least} point type: ${shown(text)} has ${text.length} characters. ` +
      "Shorten it, and move the detail to a slide's body or notes.",
  );
}

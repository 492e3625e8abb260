import { sum } from "../../../../src/support/lists.js";
import { type Frame, frameArea } from "../read/geometry.js";
import { common, isOpaque, isRectangle, type Mark } from "./marks.js";

/** Points by which two things must cross, across and down. The ends of lines are the less certain. */
const TEXT_CROSSING = { width: 6, height: 2 };
/** Charts and tables have some blank margin of their own. */
const BOX_CROSSING = { width: 10, height: 10 };
/** Text with this share of itself on a picture or chart was put there. */
const INSIDE = 0.95;
/** A label on a chart has no more lines than this. */
const LABEL_LINES = 2;
/** Pictures often have clear margins, so text must have this share of itself on one. */
const ON_PICTURE = 0.15;
/** Of two boxes, one this many times smaller is a badge or a logo on the other. */
const BADGE_RATIO = 4;

function crosses(one: Frame, other: Frame, least: { width: number; height: number }): boolean {
  const { width, height } = common(one, other);
  return width > least.width && height > least.height;
}

export function isTableOrChart({ shape }: Mark): boolean {
  return shape.kind === "table" || shape.kind === "chart";
}

/** The share of a text's letters that lie in a frame. */
function shareIn({ ink }: Mark, frame: Frame): number {
  const crossing = ink.filter((line) => crosses(line, frame, TEXT_CROSSING));
  return sum(crossing.map((line) => frameArea(common(line, frame)))) / sum(ink.map(frameArea)) || 0;
}

/** Whether text in front of something runs into it, rather than labelling it. */
function strays(text: Mark, back: Mark): boolean {
  const share = shareIn(text, back.bounds);
  if (back.shape.kind === "picture") return share > ON_PICTURE && share < INSIDE;
  if (back.shape.kind === "chart") return share > 0 && (share < INSIDE || text.ink.length > LABEL_LINES);
  return back.shape.kind === "table" && share > 0;
}

function boxesCollide(back: Mark, front: Mark): boolean {
  if (!crosses(back.bounds, front.bounds, BOX_CROSSING)) return false;
  if (isTableOrChart(back) && isTableOrChart(front)) return true;
  const areas = [frameArea(back.bounds), frameArea(front.bounds)];
  if (Math.max(...areas) > BADGE_RATIO * Math.min(...areas)) return false;
  if (isTableOrChart(back)) return isOpaque(front.shape);
  if (frameArea(common(back.bounds, front.bounds)) > INSIDE * frameArea(front.bounds)) return false;
  if (isTableOrChart(front)) return back.shape.kind === "picture";
  return [back, front].every(({ shape, ink, boxed }) => boxed && ink.length > 0 && isRectangle(shape));
}

/** How the mark in front spoils the one behind, as the verb of a sentence, if it does. */
export function collision(back: Mark, front: Mark): "covers" | "overlaps" | undefined {
  if (isOpaque(front.shape) && shareIn(back, front.bounds) > 0) return "covers";
  const overlaps =
    back.ink.some((line) => front.ink.some((other) => crosses(line, other, TEXT_CROSSING))) ||
    (isTableOrChart(front) && shareIn(back, front.bounds) > 0) ||
    strays(front, back) ||
    boxesCollide(back, front);
  return overlaps ? "overlaps" : undefined;
}

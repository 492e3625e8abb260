import { sum } from "../../../../src/support/lists.js";
import { POINTS_PER_INCH } from "../../units.js";
import { linesHeight, type MeasuredLine, setLines } from "../measure/lines.js";
import { filledParagraphs } from "../read/content.js";
import { boundsOf, type Frame, swung } from "../read/geometry.js";
import type { Shape, SlideGrid } from "../read/shapes.js";
import type { TextBody } from "../read/text.js";

/** A shape as it is seen. */
export interface Mark {
  shape: Shape;
  /** How a message names it. */
  label: string;
  /** Upright, and for a table as tall as its text makes it. */
  bounds: Frame;
  /** Whether its box is drawn, and not only its text. */
  boxed: boolean;
  /** Where each line's letters are. */
  ink: Frame[];
  /** Its text as set, without blank lines at the end. */
  lines: MeasuredLine[];
}

/** Widths are estimates, so a line gets this much more room before it is held to wrap. */
const DOUBT = 1.03;
/** The part of the type size that letters fill, from the tops of capitals to the baseline. */
const LETTER_HEIGHT = 0.72;
const QUOTED_CHARACTERS = 40;

function setIn(body: TextBody, width: number): MeasuredLine[] {
  const room = width - body.insets.left - body.insets.right;
  return [...setLines(body.paragraphs, room, body.wraps && width > 0 ? room * DOUBT : Infinity)];
}

function tableHeight({ widths, rows }: SlideGrid): number {
  const heights = rows.map(({ height, cells }) =>
    cells.reduce((most, { body, merged, columnSpan, rowSpan }, column) => {
      if (merged || rowSpan > 1 || body.irregular) return most;
      const lines = setIn(body, sum(widths.slice(column, column + columnSpan)));
      return Math.max(most, linesHeight(lines) + body.insets.top + body.insets.bottom);
    }, height),
  );
  return sum(heights);
}

function inkOf(shape: Shape, lines: MeasuredLine[]): Frame[] {
  const { frame, rotation } = shape;
  const { insets, anchor } = shape.body;
  const spare = frame.height - insets.top - insets.bottom - linesHeight(lines);
  const top = frame.y + insets.top + (anchor === "ctr" ? spare / 2 : anchor === "b" ? spare : 0);
  return lines
    .filter(({ width }) => width > 0)
    .map((line) => {
      const height = line.size * LETTER_HEIGHT;
      const y = top + line.top + (line.height - height) / 2;
      const upright = { x: frame.x + insets.left + line.left, y, width: line.width, height };
      return boundsOf({ frame: swung(upright, shape), rotation });
    });
}

function quoted(text: string): string {
  const characters = Array.from(
    text
      .slice(0, 10 * QUOTED_CHARACTERS)
      .replace(/\s+/g, " ")
      .trim(),
  );
  return `"${characters.slice(0, QUOTED_CHARACTERS).join("")}${characters.length > QUOTED_CHARACTERS ? "…" : ""}"`;
}

export function markOf(shape: Shape): Mark {
  const { table, frame, kind, body } = shape;
  const [opening] = filledParagraphs(shape);
  const lines = opening && !body.irregular ? setIn(body, frame.width) : [];
  const grown = table ? { ...frame, width: sum(table.widths), height: tableHeight(table) } : frame;
  return {
    shape,
    label: opening ? `the text ${quoted(opening.text)}` : `the ${kind} ${quoted(shape.name)}`,
    bounds: boundsOf({ frame: grown, rotation: shape.rotation }),
    boxed: kind !== "shape" || shape.fill !== undefined || shape.outlined,
    ink: inkOf(shape, lines),
    lines: lines.slice(0, lines.findLastIndex(({ width }) => width > 0) + 1),
  };
}

/** Whether anything of a shape shows. An unfilled placeholder shows only in the editor. */
export function isDrawn(shape: Shape): boolean {
  if (shape.hidden) return false;
  if (shape.kind !== "shape" || filledParagraphs(shape).length > 0) return true;
  return shape.role === undefined && (shape.fill !== undefined || shape.outlined);
}

export function isRectangle({ element }: Shape): boolean {
  return /^(rect|roundRect)$/.test(element.child("p:spPr", "a:prstGeom")?.attributes.prst ?? "");
}

/** Whether a shape hides all that lies under its bounds. */
export function isOpaque(shape: Shape): boolean {
  if (shape.kind === "picture")
    return shape.element.descendants("a:alphaModFix").every(({ attributes }) => !attributes.amt);
  return isRectangle(shape) && shape.fill !== undefined && shape.fill.descendants("a:alpha").length === 0;
}

/** What two frames have in common. Its width or height is 0 if they don't meet. */
export function common(one: Frame, other: Frame): Frame {
  const [x, y] = [Math.max(one.x, other.x), Math.max(one.y, other.y)];
  const right = Math.min(one.x + one.width, other.x + other.width);
  const bottom = Math.min(one.y + one.height, other.y + other.height);
  return { x, y, width: Math.max(0, right - x), height: Math.max(0, bottom - y) };
}

/** A length as pptxgenjs takes it. */
export function inches(points: number): string {
  return `${Number((points / POINTS_PER_INCH).toFixed(2))} in`;
}

import { SHAPED } from "../../fonts/scripts.js";
import { type Span, wordsIn } from "../components.js";
import { CODE_PADDING, LOOKS, type Look } from "../theme.js";
import type { Strip } from "./flow.js";
import { indented, type LayoutSheet, leftIn, type Painter, type StructureTag } from "./sheet.js";
import type { TextLine } from "./typesetter.js";

/** Leaves room for the marks above and below the letters of a shaped script. */
const TALL_LEADING = 1.5;
/** Of a footnote's text from its number, in points. */
const NOTE_INDENT = 14;

/** Where the baseline lies below the top of a line, so that capitals sit in its middle. */
export function baselineOf({ size, leading }: Pick<Look, "size" | "leading">): number {
  return size * (leading / 2 + 0.36);
}

export function leadingFor(text: string, { leading }: Look): number {
  return SHAPED.test(text) ? Math.max(leading, TALL_LEADING) : leading;
}

export function isLeftwardIn({ type, report, isLeftward }: LayoutSheet, text: string): boolean {
  return type.directionOf(text) ?? isLeftward ?? report.isLeftward;
}

/** The lines of the footnotes that are first marked in these lines. */
export function notesIn(lines: readonly TextLine[], sheet: LayoutSheet): Strip[] {
  const spans = new Set(
    lines.flatMap(({ pieces }) => pieces.flatMap(({ span }) => (span.note?.mark === span ? span : []))),
  );
  return [...spans].flatMap(({ text, note }) => {
    const [paragraphs, tag] = [note?.paragraphs ?? [], { type: "Note", parent: sheet.parent }];
    const isLeftward = isLeftwardIn(sheet, wordsIn(paragraphs.flat()));
    const inner = { ...sheet, parent: tag, isLeftward, frame: indented(sheet.page, NOTE_INDENT, isLeftward) };
    const [number, look] = [sheet.type.line(text), LOOKS.footnote];
    const x = leftIn(sheet.page, number.width * look.size, isLeftward);
    const draw = (painter: Painter, top: number): void =>
      painter.text(number, {
        x,
        baseline: top + baselineOf(look),
        size: look.size,
        colour: sheet.report.colours.muted,
        tag: { type: "Lbl", parent: tag },
      });
    return ledBy(
      draw,
      paragraphs.flatMap((each) => paragraph(each, look, inner)),
    );
  });
}

/** A strip for each line. Neither the first nor the last is left alone on a page. */
export function paragraph(spans: readonly Span[], given: Look, sheet: LayoutSheet, kind = "P"): Strip[] {
  const { type, frame, report } = sheet;
  const text = wordsIn(spans);
  const look = { ...given, leading: leadingFor(text, given) };
  const { size, bold } = look;
  const lines = type.wrap(type.words(spans, { bold }), frame.width / size);
  const atRight = sheet.isLeftward ?? isLeftwardIn(sheet, text);
  const tag: StructureTag = { type: kind, parent: sheet.parent };
  return lines.map((line, index) => ({
    height: size * look.leading,
    before: index === 0 ? look.before : 0,
    after: index === lines.length - 1 ? look.after : 0,
    blank: line.pieces.length === 0,
    keepWithNext: lines.length > 1 && (index === 0 || index === lines.length - 2),
    notes: notesIn([line], { ...sheet, parent: tag }),
    draw: (painter, top) => {
      const x = leftIn(frame, line.width * size, atRight);
      painter.text(line, { x, baseline: top + baselineOf(look), size, colour: report.colours[look.colour], tag });
    },
  }));
}

export function keptWithNext(strips: readonly Strip[]): Strip[] {
  return strips.map((strip) => ({ ...strip, keepWithNext: true }));
}

/** The same strips, with `draw` called just before the first. */
export function ledBy(draw: Strip["draw"], strips: readonly Strip[]): Strip[] {
  const [first, ...rest] = strips;
  if (!first) return [];
  const drawBoth: Strip["draw"] = (painter, top) => {
    draw(painter, top);
    first.draw(painter, top);
  };
  return [{ ...first, blank: false, draw: drawBoth }, ...rest];
}

/** The same strips, with the last changed. */
export function endedWith(strips: readonly Strip[], change: Partial<Strip>): Strip[] {
  return strips.map((strip, at) => (at === strips.length - 1 ? { ...strip, ...change } : strip));
}

export function codeBlock(text: string, sheet: LayoutSheet): Strip[] {
  const { type, frame, report } = sheet;
  const { size, leading, after } = LOOKS.code;
  const words = type.words([{ text }], { code: true, isLeftward: false });
  const lines = type.wrap(words, (frame.width - 2 * CODE_PADDING) / size);
  const tag = { type: "Code", parent: { type: "P", parent: sheet.parent } };
  return lines.map((line, index) => {
    const [isFirst, isLast] = [index === 0, index === lines.length - 1];
    const above = isFirst ? CODE_PADDING : 0;
    const height = above + size * leading + (isLast ? CODE_PADDING : 0);
    const draw: Strip["draw"] = (painter, top) => {
      // It reaches under the next line's, or viewers show a seam.
      painter.box({ ...frame, top, height: height + (isLast ? 0 : 0.5) }, report.colours.band);
      const baseline = top + above + baselineOf(LOOKS.code);
      painter.text(line, { x: frame.left + CODE_PADDING, baseline, size, colour: report.colours.body, tag });
    };
    return {
      height,
      after: isLast ? after : 0,
      keepWithNext: !isLast && (isFirst || index === lines.length - 2),
      draw,
    };
  });
}

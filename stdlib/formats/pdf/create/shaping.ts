import type { Font, GlyphRun } from "fontkit";
import { type Face, openFace } from "../../fonts/faces.js";

/** Text with no accent to place and no fraction slash. Reading the tables for those takes longer than setting a page. */
const SIMPLE_TEXT = /^[\p{ASCII}\p{P}\p{Sc}]*$/u;
const SIMPLE_FEATURES = { mark: false, mkmk: false, frac: false, numr: false, dnom: false };

const fonts = new WeakMap<Face, Font>();

function copyOf(face: Face): Font {
  const { font } = openFace(face.bytes);
  const layout = font.layout.bind(font);
  const shape = (text: string, more = {}): GlyphRun =>
    layout(text, { calt: false, ...(SIMPLE_TEXT.test(text) && SIMPLE_FEATURES), ...more });
  const singles = new Map<string, GlyphRun>();
  const single = (character: string): GlyphRun => {
    const run = singles.get(character) ?? shape(character, { tnum: /\d/.test(character) });
    singles.set(character, run);
    return run;
  };
  font.layout = (text, features): GlyphRun => {
    if (!features) return shape(text);
    const runs = Array.from(text, single);
    const positions = runs.flatMap((run) => run.positions.map((position) => ({ ...position })));
    return {
      glyphs: runs.flatMap((run) => run.glyphs),
      positions,
      // pdfkit scales the positions in place before it reads this.
      get advanceWidth(): number {
        return positions.reduce((width, { xAdvance }) => width + xAdvance, 0);
      },
    } as GlyphRun;
  };
  return font;
}

/**
 * A face as pdfkit is to use it. It substitutes nothing by context (`->` and `3x4` stay as typed), and any feature
 * list asks for tabular digits.
 */
export function shapingFont(face: Face): Font {
  const font = fonts.get(face) ?? copyOf(face);
  fonts.set(face, font);
  return font;
}

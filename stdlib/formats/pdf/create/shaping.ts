import * as hb from "harfbuzzjs";
import { sumBy } from "../../../../src/support/lists.js";
import { defaultFace, type Face, fontRuns, MissingGlyphError } from "../../fonts/faces.js";
import type { FontStyle } from "../../fonts/files.js";
import { SHAPED } from "../../fonts/scripts.js";
import type { Lettering, Shaped, Shaper } from "../../report/layout/typesetter.js";
import type { OwnFaces } from "./own-faces.js";

/** The glyphs that stand for some characters and can't be parted, such as a letter and its marks. In the font's units. */
export interface Cluster {
  text: string;
  advance: number;
  glyphs: Array<{ id: number; x: number; y: number }>;
}

/** Its clusters run from left to right. */
export interface ShapedRun extends Shaped {
  face: Face;
  clusters: Cluster[];
  /** Emphasis that the face doesn't have, and that is to be imitated. */
  lacks: { bold: boolean; italic: boolean };
}

/** The least weight that is bold. */
const BOLD_WEIGHT = 600;

const fonts = new WeakMap<Face, hb.Font>();
const buffer = new hb.Buffer();

function fontOf(face: Face): hb.Font {
  const font = fonts.get(face) ?? new hb.Font(new hb.Face(new hb.Blob(face.bytes)));
  fonts.set(face, font);
  return font;
}

/** Outside the scripts that need it, nothing is substituted by context, so `->` and `3x4` stay as typed. */
function featuresFor(text: string, { tabular }: Lettering): hb.Feature[] {
  if (SHAPED.test(text)) return [];
  const digits = tabular ? [...text.matchAll(/\d+/g)] : [];
  return [
    new hb.Feature("calt", 0),
    ...digits.map(({ 0: { length }, index }) => new hb.Feature("tnum", 1, index, index + length)),
  ];
}

function shape(text: string, face: Face, lettering: Lettering): ShapedRun {
  const [before, after] = lettering.joins ?? ["", ""];
  buffer.reset();
  buffer.addText(before + text + after, before.length, text.length);
  buffer.setDirection(lettering.isLeftward ? hb.Direction.RTL : hb.Direction.LTR);
  buffer.guessSegmentProperties();
  hb.shape(fontOf(face), buffer, featuresFor(text, lettering));
  const positions = buffer.getGlyphPositions();
  const byStart = new Map<number, Cluster>();
  for (const [at, { codepoint: id, cluster: index }] of buffer.getGlyphInfos().entries()) {
    const [start, { xAdvance, xOffset, yOffset }] = [index - before.length, positions[at] as hb.GlyphPosition];
    if (id === 0) throw new MissingGlyphError(String.fromCodePoint(text.codePointAt(start) ?? 0), text);
    const cluster = byStart.get(start) ?? { text: "", advance: 0, glyphs: [] };
    cluster.glyphs.push({ id, x: cluster.advance + xOffset, y: yOffset });
    cluster.advance += xAdvance;
    byStart.set(start, cluster);
  }
  const ordered = [...byStart].sort(([one], [other]) => one - other);
  for (const [at, [start, cluster]] of ordered.entries()) {
    const characters = [...text.slice(start, ordered[at + 1]?.[0])];
    // Readers take a page's characters from left to right, and turn right-to-left stretches round.
    cluster.text = (lettering.isLeftward ? characters.reverse() : characters).join("");
  }
  const clusters = [...byStart.values()];
  const lacks = {
    bold: !!lettering.bold && face.font["OS/2"]?.usWeightClass < BOLD_WEIGHT,
    italic: !!lettering.italic && face.font.italicAngle === 0,
  };
  return {
    text,
    face,
    clusters,
    lacks,
    width: sumBy(clusters, ({ advance }) => advance) / face.font.unitsPerEm,
  };
}

/** Shapes text with HarfBuzz, each character in a font that has it. */
export function shaperWith(own: OwnFaces | undefined): Shaper {
  const known = new Map<string, ShapedRun[]>();
  return (text, lettering) => {
    const { bold, italic, code, tabular, isLeftward, joins } = lettering;
    const style: FontStyle = bold ? (italic ? "boldItalic" : "bold") : italic ? "italic" : "regular";
    const key = `${style} ${+!!code}${+!!tabular}${+!!isLeftward} ${joins} ${text}`;
    let runs = known.get(key);
    if (!runs) {
      const preferred = code ? defaultFace("code") : own?.[bold ? "bold" : "regular"];
      runs = fontRuns(text, style, preferred).map((run) => shape(run.text, run.face, lettering));
      known.set(key, runs);
    }
    return runs;
  };
}

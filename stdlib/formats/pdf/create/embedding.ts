// pdfkit embeds fonts, but can't be given shaped text. So this adds glyphs to its subset, and names their characters.
import type { Font } from "fontkit";
import type { Face } from "../../fonts/faces.js";
import type { Cluster } from "./shaping.js";

/** What is used of fontkit's subset. The last four are a TrueType one's, while it is encoded. */
interface Subset {
  glyphs: number[];
  includeGlyph(id: number): number;
  _addGlyph?(id: number): number;
  glyf: Uint8Array[];
  offset: number;
  loca: { offsets: number[] };
  hmtx: { metrics: Array<{ advance: number; bearing: number }> };
}

/** What is used of pdfkit's font. Its lists are by code. */
interface KitFont {
  id: string;
  ref(): unknown;
  subset: Subset;
  widths: number[];
  unicode: number[][];
}

/** A glyph of the subset and its place in a cluster, in the font's units. */
export interface Code {
  hex: string;
  x: number;
  y: number;
  advance: number;
}

/** A composite glyph's flags: its parts' places are two words of x and y, and more parts follow. */
const PART = { placed: 0x3, more: 0x20 } as const;
/** The word joiner, for a glyph that stands for no character of its own. */
const NO_TEXT = "\u2060";
/** Room, in the font's stated limits, for the largest cluster. */
const LIMITS = { maxComponentPoints: 4000, maxComponentContours: 200, maxComponentElements: 64, maxComponentDepth: 8 };

/**
 * One face in one PDF. In a TrueType font each cluster becomes a single glyph, made of the others. So a reader finds
 * its characters in their typed order, however they were moved, and a redaction takes all of it.
 */
export class EmbeddedFace {
  readonly kit: KitFont;
  private readonly font: Font;
  private readonly codes = new Map<string, Code[]>();
  private readonly seen = new WeakMap<Cluster, Code[]>();
  /** The nth stands in the subset as glyph -n - 1. */
  private readonly composites: Cluster[] = [];

  constructor(doc: PDFKit.PDFDocument, { font }: Face) {
    this.font = font;
    this.kit = (doc.font(font as unknown as Buffer) as unknown as { _font: KitFont })._font;
    const { subset } = this.kit;
    const addGlyph = subset._addGlyph?.bind(subset);
    if (addGlyph) subset._addGlyph = (id) => (id < 0 ? this.encode(this.composites[-id - 1] as Cluster) : addGlyph(id));
  }

  codesOf(cluster: Cluster): Code[] {
    let codes = this.seen.get(cluster);
    if (codes) return codes;
    const { text, glyphs, advance } = cluster;
    const [{ id = 0, x = 0, y = 0 } = {}] = glyphs;
    const isPlain = glyphs.length === 1 && x === 0 && y === 0;
    const key = isPlain ? `${id} ${text}` : JSON.stringify(cluster);
    codes = this.codes.get(key);
    if (!codes && !isPlain && this.kit.subset._addGlyph) {
      codes = [{ ...this.add(-this.composites.push(cluster), text, advance), x: 0, y: 0 }];
    }
    codes ??= glyphs.map((glyph, at) => ({
      ...glyph,
      ...this.add(glyph.id, at ? NO_TEXT : text, this.font.getGlyph(glyph.id).advanceWidth),
    }));
    this.codes.set(key, codes);
    this.seen.set(cluster, codes);
    return codes;
  }

  /** A glyph that stands for two different texts is in the subset twice. */
  private add(id: number, text: string, advance: number): { hex: string; advance: number } {
    const { subset, widths, unicode } = this.kit;
    const first = subset.includeGlyph(id);
    const code = unicode[first] ? subset.glyphs.push(id) - 1 : first;
    widths[code] = (advance * 1000) / this.font.unitsPerEm;
    unicode[code] = Array.from(text, (character) => character.codePointAt(0) ?? 0);
    return { hex: code.toString(16).padStart(4, "0"), advance };
  }

  private encode({ glyphs, advance }: Cluster): number {
    const { subset } = this.kit;
    const inked = glyphs
      .map((glyph) => ({ ...glyph, box: this.font.getGlyph(glyph.id).bbox }))
      .filter(({ box }) => box.maxX > box.minX);
    const bounds =
      inked.length === 0
        ? [0]
        : [
            Math.min(...inked.map(({ x, box }) => x + box.minX)),
            Math.min(...inked.map(({ y, box }) => y + box.minY)),
            Math.max(...inked.map(({ x, box }) => x + box.maxX)),
            Math.max(...inked.map(({ y, box }) => y + box.maxY)),
          ].map(Math.round);
    const parts = inked.flatMap(({ id, x, y }, at) => [
      PART.placed | (at < inked.length - 1 ? PART.more : 0),
      subset.includeGlyph(id),
      x,
      y,
    ]);
    // A composite has -1 outlines of its own.
    const bytes = Buffer.from(Uint16Array.from(inked.length > 0 ? [-1, ...bounds, ...parts] : []).buffer).swap16();
    const { maxp } = this.font as unknown as { maxp: Record<string, number> };
    for (const [limit, least] of Object.entries(LIMITS)) maxp[limit] = Math.max(maxp[limit] ?? 0, least);
    subset.loca.offsets.push(subset.offset);
    subset.hmtx.metrics.push({ advance: Math.max(advance, 0), bearing: bounds[0] ?? 0 });
    subset.offset += bytes.length;
    return subset.glyf.push(bytes) - 1;
  }
}

import { type PDFDict, type PDFDocument, PDFStream } from "@cantoo/pdf-lib";
import { readMatrix } from "../read/objects.js";
import { key, textAt, unpacked } from "../syntax/objects.js";
import { hexString } from "../syntax/operations.js";
import { probe } from "./probe.js";

/** How far a glyph moves the pen, in ems. */
export type Advance = readonly [across: number, up: number];

/** The size at which glyphs are measured. */
const EM = 1000;

/** The first and last byte that start a code of so many bytes. */
type CodeRange = readonly [first: number, last: number, bytes: number];

function codeRanges(font: PDFDict): CodeRange[] {
  if (textAt(font, "Subtype") !== "Type0") return [];
  const encoding = font.lookup(key("Encoding"));
  if (encoding instanceof PDFStream) {
    const spaces = Array.from(
      unpacked(encoding).matchAll(/begincodespacerange(.*?)endcodespacerange/gs),
      ([, ranges]) => ranges,
    ).join("");
    const ranges = Array.from(
      spaces.matchAll(/<(\w+)>\s*<(\w+)>/g),
      ([, low = "", high = ""]): CodeRange => [
        Number.parseInt(low.slice(0, 2), 16),
        Number.parseInt(high.slice(0, 2), 16),
        Math.ceil(low.length / 2),
      ],
    );
    if (ranges.length > 0) return ranges;
  }
  const name = textAt(font, "Encoding") ?? "";
  if (/RKSJ/.test(name))
    return [
      [0x81, 0x9f, 2],
      [0xe0, 0xfc, 2],
    ];
  return /EUC|B5|UHC|GBK|Johab/.test(name) ? [[0x81, 0xfe, 2]] : [[0, 0xff, 2]];
}

/** The widths of glyphs. Those that are asked for count as nothing until `measure` has been called. */
export class Advances {
  private readonly fonts = new Map<PDFDict, { ranges: CodeRange[]; known: Map<string, Advance | undefined> }>();

  /** The codes in a string, each with its glyph's advance. */
  of(font: PDFDict, bytes: string): Array<{ code: string; advance: Advance }> {
    const facts = this.fonts.get(font) ?? { ranges: codeRanges(font), known: new Map() };
    this.fonts.set(font, facts);
    const glyphs = [];
    for (let at = 0; at < bytes.length; ) {
      const lead = bytes.charCodeAt(at);
      const code = bytes.slice(
        at,
        at + (facts.ranges.find(([first, last]) => lead >= first && lead <= last)?.[2] ?? 1),
      );
      if (!facts.known.has(code)) facts.known.set(code, undefined);
      glyphs.push({ code, advance: facts.known.get(code) ?? [0, 0] });
      at += code.length;
    }
    return glyphs;
  }

  /** Draws each glyph twice over, and sees where the second one starts. */
  async measure(doc: PDFDocument): Promise<void> {
    const wanted = [...this.fonts.values()].flatMap(({ known }, font) =>
      [...known.keys()].map((code) => ({ known, font, code })),
    );
    if (wanted.length === 0) return;
    const content = wanted
      .map(({ font, code }) => `BT /R${font} ${EM} Tf ${hexString(code)} Tj ${hexString(code)} Tj ET`)
      .join("\n");
    await probe(doc, { sort: "Font", resources: [...this.fonts.keys()], content }, ({ engine }, objects) => {
      if (objects.length !== 2 * wanted.length) throw new Error("one of its fonts can't be read");
      for (const [at, { known, code }] of wanted.entries()) {
        const [, , , , x, y] = readMatrix(engine, (to) =>
          engine.c.FPDFPageObj_GetMatrix(objects[2 * at + 1]?.handle ?? 0, to),
        );
        known.set(code, [x / EM, y / EM]);
      }
    });
  }
}

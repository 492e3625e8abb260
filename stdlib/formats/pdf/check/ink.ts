import type { PdfPage } from "../read/document.js";
import { holdsCentre } from "../read/geometry.js";
import type { Glyph } from "../read/glyphs.js";
import { clipOf, colourOf, fontName, isUnpainted, type PageObject } from "../read/objects.js";

/** Text with less contrast than this against white, out of 255, is a watermark if it is also large. */
const FAINT = 130;
const WATERMARK_POINTS = 24;
const STANDARD_FONT = /^(?:Helvetica|Times|Courier)/;
const TRUETYPE_HEADER = /^(?:\0.\0\0|true|OTTO)/;
/** A CFF font's first dictionary comes just after its name, and has this operator if its glyphs go by number. */
const CFF = { header: "\x01\0", numbered: "\x0c\x1e", within: 400 };

function memoised<Value, Key = PageObject>(compute: (object: Key) => Value): (object: Key) => Value {
  const known = new Map<Key, Value>();
  return (object) => {
    if (!known.has(object)) known.set(object, compute(object));
    return known.get(object) as Value;
  };
}

/** What a reader sees of a page's glyphs. Each question is put to PDFium only for a glyph under suspicion. */
export class Ink {
  private readonly page: PdfPage;

  constructor(page: PdfPage) {
    this.page = page;
  }

  readonly clip = memoised((object) => clipOf(this.page.engine, object));

  private readonly colour = memoised((object) => colourOf(this.page.engine, object));

  /** From 0 to 255, with that of the forms around it. */
  private opacity(object: PageObject): number {
    return Math.min(this.colour(object)[3], object.parent ? this.opacity(object.parent) : 255);
  }

  private readonly fontKind = memoised((font: number) => {
    const { engine } = this.page;
    const { c } = engine;
    if (!c.FPDFFont_GetIsEmbedded(font)) return STANDARD_FONT.test(fontName(engine, font)) ? "standard" : "other";
    const program = engine.text(
      (buffer, length) => engine.read("HEAPU32", 1, (to) => c.FPDFFont_GetFontData(font, buffer, length, to))[0] ?? 0,
      "latin1",
    );
    const numberedCff = program.startsWith(CFF.header) && program.slice(0, CFF.within).includes(CFF.numbered);
    return TRUETYPE_HEADER.test(program) || numberedCff ? "numbered" : "other";
  });

  /** `standard` is one of PDF's own fonts, which have Western European letters only. */
  fontOf({ handle }: PageObject): "standard" | "numbered" | "other" {
    return this.fontKind(this.page.engine.c.FPDFTextObj_GetFont(handle));
  }

  isPainted({ object }: Glyph): boolean {
    return !isUnpainted(this.page.engine, object) && this.opacity(object) > 0;
  }

  shows(glyph: Glyph): boolean {
    return this.isPainted(glyph) && holdsCentre(this.clip(glyph.object), glyph.box);
  }

  isWatermark({ object, size, direction }: Glyph): boolean {
    const [red, green, blue] = this.colour(object);
    const contrast = ((255 - (0.299 * red + 0.587 * green + 0.114 * blue)) * this.opacity(object)) / 255;
    return direction % 90 !== 0 || (size >= WATERMARK_POINTS && contrast < FAINT);
  }
}

import { CJK, RIGHT_TO_LEFT } from "../fonts/scripts.js";
import type { PdfPage } from "./document.js";
import { type Box, transformed } from "./geometry.js";
import { type PageObject, readMatrix } from "./objects.js";

/** Where text lies, with the page turned so that it reads from left to right and `baseline` grows downward. */
export interface Placement {
  /** Degrees anticlockwise from the page's x axis. */
  direction: number;
  start: number;
  end: number;
  baseline: number;
  size: number;
}

export interface Glyph extends Placement {
  text: string;
  /** Around its ink, in the page's space. */
  box: Box;
  object: PageObject;
  /** Its place in PDFium's own order, and the white space before it there. */
  index: number;
  after: "glyph" | "space" | "gap" | "line";
}

/** What PDFium puts for a hyphen at the end of a line. */
const LINE_END_HYPHEN = 2;

function placed(box: Box, x: number, y: number, direction: number, size: number): Placement {
  const [cos, sin] = [Math.cos((direction * Math.PI) / 180), Math.sin((direction * Math.PI) / 180)];
  const { left, right } = transformed(box, [cos, -sin, sin, cos, 0, 0]);
  return {
    direction,
    start: Math.min(Math.max(left, x * cos + y * sin), right),
    end: right,
    baseline: x * sin - y * cos,
    size,
  };
}

/** Upright characters that run down the page are turned, so that each column reads as a line. */
function turnVerticalWriting(glyphs: Glyph[]): void {
  const below = (upper?: Glyph, lower?: Glyph): boolean => {
    if (!upper || !lower || upper.direction !== lower.direction) return false;
    const drop = (lower.baseline - upper.baseline) / upper.size;
    const reach = upper.object === lower.object ? Infinity : 1.15;
    const aligned = Math.abs(lower.end - upper.end) < 0.4 * upper.size;
    return aligned && drop > 0.4 && drop < reach && CJK.test(upper.text + lower.text);
  };
  const beside = (one: Glyph, other?: Glyph): boolean =>
    !!other &&
    Math.abs(other.baseline - one.baseline) < 0.3 * one.size &&
    Math.abs(other.end - one.end) < 1.2 * one.size;
  const vertical = glyphs.filter((glyph, at) => {
    const [before, next] = [glyphs[at - 1], glyphs[at + 1]];
    return (below(before, glyph) || below(glyph, next)) && !beside(glyph, before) && !beside(glyph, next);
  });
  for (const glyph of vertical) {
    const { direction, end, baseline, size } = glyph;
    Object.assign(glyph, {
      direction: (direction + 270) % 360,
      start: baseline - size,
      end: baseline,
      baseline: size - end,
    });
  }
}

/** A page's characters other than white space, in the order in which they are painted. */
export function pageGlyphs({ engine, handle }: PdfPage, objects: readonly PageObject[]): Glyph[] {
  const c = engine.bare;
  const byHandle = new Map(objects.map((object) => [object.handle, object]));
  const page = c.FPDFText_LoadPage(handle);
  const glyphs: Glyph[] = [];
  let after: Glyph["after"] = "line";
  let setting: { object: PageObject; direction: number; size: number } | undefined;
  for (let at = 0, count = c.FPDFText_CountChars(page); at < count; at++) {
    const code = c.FPDFText_GetUnicode(page, at);
    const hyphen = code === LINE_END_HYPHEN && c.FPDFText_IsHyphen(page, at) === 1;
    const text = hyphen ? "-" : String.fromCodePoint(code <= 0x10ffff ? code : 0xfffd);
    if (/\s/.test(text)) {
      if (c.FPDFText_IsGenerated(page, at) !== 1) after = "space";
      else if (after !== "space") after = text === " " ? "gap" : "line";
      continue;
    }
    const object = byHandle.get(c.FPDFText_GetTextObject(page, at));
    if (!object) continue;
    if (setting?.object !== object) {
      const [a, b, skew, d] = readMatrix(engine, (to) => c.FPDFText_GetMatrix(page, at, to));
      const size = c.FPDFText_GetFontSize(page, at);
      const direction = (Math.round((Math.atan2(b * size, a * size) * 180) / Math.PI) + 360) % 360;
      setting = { object, direction, size: Math.abs((size * (a * d - b * skew)) / Math.hypot(a, b)) || 1 };
    }
    const [left = 0, right = 0, bottom = 0, top = 0, x = 0, y = 0] = engine.read("HEAPF64", 6, (to) => {
      c.FPDFText_GetCharBox(page, at, to, to + 8, to + 16, to + 24);
      c.FPDFText_GetCharOrigin(page, at, to + 32, to + 40);
    });
    const [l = 0, t = 0, r = 0, b = 0] = engine.read("HEAPF32", 4, (to) => c.FPDFText_GetLooseCharBox(page, at, to));
    const { direction, start, end, baseline, size } = placed(
      { left: l, bottom: b, right: r, top: t },
      x,
      y,
      setting.direction,
      setting.size,
    );
    const box = { left, bottom, right, top };
    glyphs.push({ direction, start, end, baseline, size, text, box, object, index: glyphs.length, after });
    after = "glyph";
  }
  c.FPDFText_ClosePage(page);
  // PDFium sorts what it takes for one line by position, which reverses vertical writing but is needed for Arabic.
  if (!glyphs.some(({ text }) => RIGHT_TO_LEFT.test(text)))
    glyphs.sort((one, other) => one.object.order - other.object.order);
  turnVerticalWriting(glyphs);
  return glyphs;
}

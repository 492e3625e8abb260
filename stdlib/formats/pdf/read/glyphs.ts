import { CJK, RIGHT_TO_LEFT } from "../../fonts/scripts.js";
import { isSymbolFont, symbolSign } from "../../text/symbol-fonts.js";
import type { PdfPage } from "./document.js";
import type { Box } from "./geometry.js";
import { fontName, type PageObject, readMatrix } from "./objects.js";
import { type Pdfium, SCRATCH_BYTES } from "./pdfium.js";

/** Where text lies, with the page turned so that it reads from left to right and `baseline` grows downward. */
export interface GlyphPlacement {
  /** Degrees anticlockwise from the page's x axis. */
  direction: number;
  start: number;
  end: number;
  baseline: number;
  size: number;
}

export interface Glyph extends GlyphPlacement {
  text: string;
  /** Around its ink, in the page's space. */
  box: Box;
  object: PageObject;
  /** Its place in PDFium's own order, and the white space before it there. */
  index: number;
  after: "glyph" | "space" | "gap" | "line";
  /** It is the next that was typed, though in a line that runs both ways it may lie far from the one before. */
  continues?: boolean;
  bold: boolean;
  struck: boolean;
}

/** What PDFium puts for a hyphen at the end of a line. */
const LINE_END_HYPHEN = 2;

/** A box to tick is written one way, however it is drawn. */
const BOXES: Readonly<Record<string, string>> = { "☑": "☒", "⌧": "☒", "❏": "☐", "❐": "☐", "❑": "☐", "❒": "☐" };

/** LibreOffice draws Symbol and Wingdings in one font. Each of these codes is in common use in only one of the two. */
const STAND_IN = {
  font: "OpenSymbol",
  symbol: /[\uf0a3\uf0b0-\uf0bb]/,
  wingdings: /[\uf0a7\uf0a8\uf0d8\uf0fb-\uf0fe]/,
} as const;

/** What the characters of one text object share. */
interface Setting {
  object: PageObject;
  direction: number;
  size: number;
  cos: number;
  sin: number;
  font: string;
  bold: boolean;
  isSymbolic: boolean;
}

type FontFacts = Pick<Setting, "font" | "bold" | "isSymbolic">;

function factsOf(engine: Pdfium, handle: number): FontFacts {
  const font = fontName(engine, handle);
  return {
    font,
    bold: /bold|black|heavy|demi|-bd|cmbx/i.test(font),
    isSymbolic: isSymbolFont(font) || font === STAND_IN.font,
  };
}

/** A file may give a symbol font's sign, or only its code: as a letter, or in the private use area. */
function signOf(font: string, text: string): string {
  if (font === STAND_IN.font) {
    const meant = STAND_IN.symbol.test(text) ? "Symbol" : STAND_IN.wingdings.test(text) ? "Wingdings" : "";
    return symbolSign(meant, text.charCodeAt(0)) ?? BOXES[text] ?? text;
  }
  const isCode = /^symbol/i.test(font) ? /[A-Za-z\uf020-\uf0ff£³´¹»]/ : /[!-\xff\uf020-\uf0ff]/;
  return (isCode.test(text) && symbolSign(font, text.charCodeAt(0))) || text;
}

function settingOf(engine: Pdfium, page: number, at: number, object: PageObject, facts: FontFacts): Setting {
  const [a, b, skew, d] = readMatrix(engine, (to) => engine.bare.FPDFText_GetMatrix(page, at, to));
  const size = engine.bare.FPDFText_GetFontSize(page, at);
  const direction = (Math.round((Math.atan2(b * size, a * size) * 180) / Math.PI) + 360) % 360;
  const turn = (direction * Math.PI) / 180;
  const shown = Math.abs((size * (a * d - b * skew)) / Math.hypot(a, b)) || 1;
  return { object, direction, size: shown, cos: Math.cos(turn), sin: Math.sin(turn), ...facts };
}

/** It runs for every character of a file, so it reads PDFium's memory directly. The caller gives it its text. */
function glyphAt({ bare: c, runtime, scratch }: Pdfium, page: number, at: number, setting: Setting): Glyph {
  runtime.HEAPU8.fill(0, scratch, scratch + SCRATCH_BYTES);
  c.FPDFText_GetCharBox(page, at, scratch, scratch + 8, scratch + 16, scratch + 24);
  c.FPDFText_GetCharOrigin(page, at, scratch + 32, scratch + 40);
  c.FPDFText_GetLooseCharBox(page, at, scratch + 48);
  const tight = (index: number): number => runtime.HEAPF64[scratch / 8 + index] as number;
  const loose = (index: number): number => runtime.HEAPF32[scratch / 4 + 12 + index] as number;
  const { object, direction, size, cos, sin, bold } = setting;
  const first = Math.min(cos * loose(0), cos * loose(2)) + Math.min(sin * loose(3), sin * loose(1));
  const end = Math.max(cos * loose(0), cos * loose(2)) + Math.max(sin * loose(3), sin * loose(1));
  const start = Math.min(Math.max(first, tight(4) * cos + tight(5) * sin), end);
  const baseline = tight(4) * sin - tight(5) * cos;
  const box = { left: tight(0), bottom: tight(2), right: tight(1), top: tight(3) };
  return {
    direction,
    start,
    end,
    baseline,
    size,
    text: "",
    box,
    object,
    index: 0,
    after: "glyph",
    bold,
    struck: false,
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
  const fonts = new Map<number, FontFacts>();
  let after: Glyph["after"] = "line";
  let setting: Setting | undefined;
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
      const font = c.FPDFTextObj_GetFont(object.handle);
      if (!fonts.has(font)) fonts.set(font, factsOf(engine, font));
      setting = settingOf(engine, page, at, object, fonts.get(font) as FontFacts);
    }
    const glyph = glyphAt(engine, page, at, setting);
    glyph.text = setting.isSymbolic ? signOf(setting.font, text) : (BOXES[text] ?? text);
    glyph.index = glyphs.length;
    glyph.after = after;
    glyphs.push(glyph);
    after = "glyph";
  }
  c.FPDFText_ClosePage(page);
  // PDFium sorts what it takes for one line by position, which reverses vertical writing but is needed for Arabic.
  const characters = glyphs.map(({ text }) => text).join("");
  if (!RIGHT_TO_LEFT.test(characters)) glyphs.sort((one, other) => one.object.order - other.object.order);
  if (CJK.test(characters)) turnVerticalWriting(glyphs);
  return glyphs;
}

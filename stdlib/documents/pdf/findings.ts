import type { Finding } from "../../../src/modules/types.js";
import { shown } from "../../shared/arguments.js";
import type { PdfFile, PdfPage } from "../../shared/pdf/document.js";
import { type Box, holdsCentre } from "../../shared/pdf/geometry.js";
import { type Glyph, pageGlyphs } from "../../shared/pdf/glyphs.js";
import { pageBox, pageObjects } from "../../shared/pdf/objects.js";
import { type Phrase, phrasesOf } from "../../shared/pdf/phrases.js";
import { rasterise } from "../../shared/pdf/raster.js";
import { Ink } from "./ink.js";
import { firstOverlap } from "./overlaps.js";

type Fault = Omit<Finding, "where">;

/** After this many, the file needs making again whatever the rest holds. */
const MAX_FINDINGS = 50;
/** In points. Less than this is rounding. */
const OVERHANG = 1;
/** Clockwise, as a page's rotation counts. */
const EDGES = ["top", "right", "bottom", "left"] as const;
const PAGE_NUMBER = /^[-–\s]*(?:page\s*)?\d+(?:\s*(?:of|\/)\s*\d+)?[-–\s]*$/i;
/** What pdfkit's standard fonts show for characters that they lack: `!’` for →, `"e` for ≥, `Ø=` for an emoji. */
const MOJIBAKE = /(?<![\p{L}\p{P}])(?:![‘’“]|"[`deH](?=[\s\d$€£]|$))|Ø[<=>][Ü-ß]|%[²¼Ï¶](?!\p{L})/u;
/** Wide enough for a hairline to show. */
const GLANCE_PIXELS = 300;

/** A page under inspection. */
interface Subject {
  page: PdfPage;
  box: Box;
  glyphs: Glyph[];
  phrases: Phrase[];
  ink: Ink;
}

function quote({ phrases }: Subject, glyph: Glyph): string {
  return shown(phrases.find(({ glyphs }) => glyphs.includes(glyph))?.text ?? glyph.text);
}

function overhangs(inner: Box, outer: Box): number[] {
  return [inner.top - outer.top, inner.right - outer.right, outer.bottom - inner.bottom, outer.left - inner.left];
}

function textOffPage(subject: Subject): Fault | undefined {
  const { page, box, glyphs, ink } = subject;
  for (const glyph of glyphs) {
    const edge = overhangs(glyph.box, box).findIndex((length) => length > Math.max(OVERHANG, 0.15 * glyph.size));
    if (edge < 0 || !ink.isPainted(glyph) || ink.isWatermark(glyph)) continue;
    // Text cut off at a frame inside the page is meant to be, as when a browser prints one long page on several.
    if ((overhangs(ink.clip(glyph.object), box)[edge] as number) < -OVERHANG) continue;
    const side = EDGES[(edge + page.engine.c.FPDFPage_GetRotation(page.handle)) % EDGES.length];
    return {
      kind: "text-off-page",
      message: `${quote(subject, glyph)} runs off the ${side} of the page`,
      fix: "Wrap it to a width, make it smaller or start a new page. pdf.create from env:documents does all three.",
    };
  }
  return undefined;
}

function overlappingText(subject: Subject): Fault | undefined {
  const onPage = subject.glyphs.filter((glyph) => holdsCentre(subject.box, glyph.box));
  const pair = firstOverlap(onPage, subject.ink);
  if (!pair) return undefined;
  const [lower, upper] = pair.map((glyph) => quote(subject, glyph));
  return {
    kind: "overlapping-text",
    message: lower === upper ? `text is printed over other text, in ${lower}` : `${upper} is printed over ${lower}`,
    fix: "Move one, or give it more room: measure wrapped text before placing the next row. pdf.create does this.",
  };
}

function missingGlyphs({ phrases, ink }: Subject): Fault | undefined {
  const standard = ({ object }: Glyph): boolean => ink.fontOf(object) === "standard";
  // Code 0 is the box in a TrueType font, but a real glyph in others, such as TeX's tall bracket.
  const boxed = ({ text, object }: Glyph): boolean =>
    text === "\ufffd" || (text === "\0" && ink.fontOf(object) === "truetype");
  const lost = (glyph: Glyph): boolean =>
    (boxed(glyph) || (/\p{Cc}/u.test(glyph.text) && standard(glyph))) && ink.isPainted(glyph);
  const phrase = phrases.find(
    ({ text, glyphs }) =>
      (text.includes("\ufffd") && glyphs.some(lost)) || (MOJIBAKE.test(text) && glyphs.every(standard)),
  );
  return (
    phrase && {
      kind: "missing-glyphs",
      message: `the font lacks some characters of ${shown(phrase.text)}, which show as boxes or wrong letters`,
      fix: "Use a font that has them, or other characters. pdf.create from env:documents picks fonts itself.",
    }
  );
}

/** Whether a page is all one colour, apart from `lettering`: the share of it that its text may take. */
function isPlain(pdf: PdfFile, page: number, lettering: number): boolean {
  const { data } = rasterise(pdf, page, { maxWidth: GLANCE_PIXELS });
  const pixels = new Uint32Array(data.buffer, data.byteOffset, data.length / 4);
  const paper = pixels[pixels.length >> 1];
  return pixels.reduce((marked, pixel) => marked + (pixel === paper ? 0 : 1), 0) <= lettering * pixels.length;
}

function inspect(pdf: PdfFile, number: number): Fault[] {
  const { faults, text, lettering } = pdf.withPage(number, (page) => {
    const objects = pageObjects(page);
    const [box, glyphs] = [pageBox(page), pageGlyphs(page, objects)];
    const subject = { page, box, glyphs, phrases: phrasesOf(glyphs), ink: new Ink(page, objects) };
    const onPage = glyphs.filter((glyph) => holdsCentre(box, glyph.box));
    return {
      faults: [textOffPage, overlappingText, missingGlyphs].flatMap((find) => find(subject) ?? []),
      text: onPage.map((glyph) => glyph.text).join(""),
      lettering: onPage.reduce((total, { size }) => total + size * size, 0) / (page.width * page.height),
    };
  });
  if ((text !== "" && !PAGE_NUMBER.test(text)) || !isPlain(pdf, number, lettering)) return faults;
  const blank = {
    kind: "blank-page",
    message: text === "" ? "the page is blank" : "the page has nothing but a page number",
    fix: "Remove the page or break that adds it. In pdfkit, text below the bottom margin starts a page: set doc.page.margins.bottom = 0 before a footer.",
  };
  return [...faults, blank];
}

/** At most one finding of each kind for a page. */
export function findingsOf(pdf: PdfFile): Finding[] {
  const findings: Finding[] = [];
  for (let page = 1; page <= pdf.pageCount && findings.length < MAX_FINDINGS; page++) {
    findings.push(...inspect(pdf, page).map((fault) => ({ ...fault, where: `page ${page}` })));
  }
  return findings;
}

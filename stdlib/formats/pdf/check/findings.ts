import { shown } from "../../../../src/support/arguments.js";
import type { Finding } from "../../../../src/support/findings.js";
import { sumBy } from "../../../../src/support/lists.js";
import type { PageContent } from "../read/content.js";
import type { PdfFile } from "../read/document.js";
import { type Box, holdsCentre } from "../read/geometry.js";
import type { Glyph } from "../read/glyphs.js";
import { alike, PAPER } from "../read/objects.js";
import { rasterise } from "../read/raster.js";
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
/** One character under a shape is an accident of the layout. */
const LEAST_COVERED = 2;
/** Wide enough for a hairline to show. */
const GLANCE_PIXELS = 300;

/** A page under inspection. */
interface Subject extends PageContent {
  ink: Ink;
}

/** What can be told of a page without drawing it. */
export interface Inspection {
  faults: Fault[];
  /** Set if it has no text but a page number: the share of the page that this may take. */
  lettering?: number;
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
  // Code 0 is the box in a font of numbered glyphs, but a real glyph in others, such as TeX's tall bracket.
  const boxed = ({ text, object }: Glyph): boolean =>
    text === "\ufffd" || (text === "\0" && ink.fontOf(object) === "numbered");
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

/** The words are not quoted, since whoever drew the box meant them to go no further. */
function coveredText({ hidden }: Subject): Fault | undefined {
  const covered = [...hidden].flatMap(([{ text }, reason]) =>
    (reason.by === "over" || reason.by === "on") && /[\p{L}\p{N}]/u.test(text) ? [reason] : [],
  );
  if (covered.length < LEAST_COVERED) return undefined;
  const [{ shape } = {}] = covered;
  const cover = shape?.kind === "picture" ? "picture" : shape && alike(shape.colour, PAPER) ? "white box" : "box";
  return {
    kind: "covered-text",
    message: `${covered.length} characters are hidden by a ${cover}, but are still in the file for anyone to copy`,
    fix: "A box removes nothing. Take the words out of the original with pdf.redact from env:documents, or move the box.",
  };
}

/** Whether a page is all one colour, apart from `lettering`: the share of it that its text may take. */
function isPlain(pdf: PdfFile, page: number, lettering: number): boolean {
  const { data } = rasterise(pdf, page, { maxWidth: GLANCE_PIXELS });
  const pixels = new Uint32Array(data.buffer, data.byteOffset, data.length / 4);
  const paper = pixels[pixels.length >> 1];
  return pixels.reduce((marked, pixel) => marked + (pixel === paper ? 0 : 1), 0) <= lettering * pixels.length;
}

export function inspectPage(content: PageContent): Inspection {
  const { page, box, glyphs } = content;
  const subject = { ...content, ink: new Ink(page) };
  const faults = [textOffPage, overlappingText, missingGlyphs, coveredText].flatMap((find) => find(subject) ?? []);
  const onPage = glyphs.filter((glyph) => holdsCentre(box, glyph.box));
  if (onPage.length > 0 && !PAGE_NUMBER.test(onPage.map(({ text }) => text).join(""))) return { faults };
  return { faults, lettering: sumBy(onPage, ({ size }) => size * size) / (page.width * page.height) };
}

function blankPage(lettering: number): Fault {
  return {
    kind: "blank-page",
    message: lettering === 0 ? "the page is blank" : "the page has nothing but a page number",
    fix: "Remove the page or break that adds it. In pdfkit, text below the bottom margin starts a page: set doc.page.margins.bottom = 0 before a footer.",
  };
}

/** At most one finding of each kind for a page. */
export function findingsOf(pdf: PdfFile, inspections: readonly Inspection[]): Finding[] {
  const findings: Finding[] = [];
  for (const [index, { faults, lettering }] of inspections.entries()) {
    const blank = lettering !== undefined && isPlain(pdf, index + 1, lettering) ? [blankPage(lettering)] : [];
    findings.push(...[...faults, ...blank].map((fault) => ({ ...fault, where: `page ${index + 1}` })));
    if (findings.length >= MAX_FINDINGS) break;
  }
  return findings;
}

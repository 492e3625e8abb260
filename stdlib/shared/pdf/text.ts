import type { PdfFile, PdfPage } from "./document.js";
import { area, type Box, holdsCentre, intersection } from "./geometry.js";
import { type Glyph, pageGlyphs } from "./glyphs.js";
import { boundsOf, type PageObject, pageBox, pageObjects } from "./objects.js";
import { type Phrase, phrasesOf } from "./phrases.js";
import { inReadingOrder } from "./reading-order.js";
import { type Row, rowsOf, textOf } from "./rows.js";

export interface PageText {
  /** Lines, with tabs between a table's cells. */
  text: string;
  /** `scanned` is a page whose words, if it has any, are in a picture. */
  kind: "text" | "scanned" | "empty";
  /** The same text with its positions. */
  rows: Row[];
}

/** FreeText, Stamp and Widget: the annotations that show words on the page. */
const WORDED_ANNOTATIONS = [3, 13, 20];
/** A scan may carry a page number or a stamp as real text: this many characters, or any in its margins. */
const STAMP_CHARACTERS = 15;
const MARGIN_SHARE = 0.08;
const SCAN_COVER = 0.7;
/** With this many shapes and no text, a page's letters were turned into outlines. */
const OUTLINED_SHAPES = 100;

/** Makes annotations part of the page, in memory. Returns the place of their first object, or Infinity for none. */
function absorbAnnotations(page: PdfPage): number {
  const { c } = page.engine;
  const worded = Array.from({ length: c.FPDFPage_GetAnnotCount(page.handle) }).some((_, index) => {
    const annotation = c.FPDFPage_GetAnnot(page.handle, index);
    const subtype = c.FPDFAnnot_GetSubtype(annotation);
    c.FPDFPage_CloseAnnot(annotation);
    return WORDED_ANNOTATIONS.includes(subtype);
  });
  if (!worded) return Infinity;
  const count = pageObjects(page).length;
  c.FPDFPage_Flatten(page.handle, 0);
  return count;
}

function kindOf(page: PdfPage, box: Box, objects: PageObject[], glyphs: Glyph[]): PageText["kind"] {
  const [across, down] = [MARGIN_SHARE * (box.right - box.left), MARGIN_SHARE * (box.top - box.bottom)];
  const middle = { left: box.left + across, bottom: box.bottom + down, right: box.right - across, top: box.top - down };
  if (glyphs.filter((glyph) => holdsCentre(middle, glyph.box)).length > STAMP_CHARACTERS) return "text";
  const images = objects.filter(({ kind }) => kind === "image");
  if (glyphs.length === 0) return images.length > 0 || objects.length >= OUTLINED_SHAPES ? "scanned" : "empty";
  const covered = images.reduce((total, image) => total + area(intersection(boundsOf(page.engine, image), box)), 0);
  return covered >= SCAN_COVER * area(box) ? "scanned" : "text";
}

function read(page: PdfPage, firstNote: number): PageText {
  const [box, objects] = [pageBox(page), pageObjects(page)];
  const glyphs = pageGlyphs(page, objects);
  // A phrase that runs off the page is kept whole, since half a number reads as another number.
  const shown = (noted: boolean): Phrase[] =>
    phrasesOf(glyphs.filter(({ object }) => object.order >= firstNote === noted)).filter((phrase) =>
      phrase.glyphs.some((glyph) => holdsCentre(box, glyph.box)),
    );
  const rows = rowsOf(inReadingOrder(shown(false), shown(true)));
  return { text: textOf(rows), kind: kindOf(page, box, objects, glyphs), rows };
}

/** What a page says, in reading order, with the values in its form fields. Text wholly off the page is left out. */
export function pageText(pdf: PdfFile, page: number): PageText {
  const first = pdf.withPage(page, (open) => {
    const firstNote = absorbAnnotations(open);
    return firstNote === Infinity ? read(open, firstNote) : firstNote;
  });
  // PDFium shows what it absorbed only once the page is loaded again.
  return typeof first === "number" ? pdf.withPage(page, (open) => read(open, first)) : first;
}

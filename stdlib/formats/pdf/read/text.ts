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

/** What is drawn on a page. It can be put to PDFium only while that page is open. */
export interface PageContent {
  page: PdfPage;
  box: Box;
  objects: PageObject[];
  glyphs: Glyph[];
  phrases: Phrase[];
}

/** FreeText, Stamp and Widget: the annotations that show words on the page. */
const WORDED_ANNOTATIONS = [3, 13, 20];
/** A scan may carry a page number or a stamp as real text: this many characters, or any in its margins. */
const STAMP_CHARACTERS = 15;
const MARGIN_SHARE = 0.08;
const SCAN_COVER = 0.7;
/** With this many shapes and no text, a page's letters were turned into outlines. */
const OUTLINED_SHAPES = 100;

function contentOf(page: PdfPage): PageContent {
  const objects = pageObjects(page);
  const glyphs = pageGlyphs(page, objects);
  return { page, box: pageBox(page), objects, glyphs, phrases: phrasesOf(glyphs) };
}

function hasWordedAnnotations({ engine: { c }, handle }: PdfPage): boolean {
  return Array.from({ length: c.FPDFPage_GetAnnotCount(handle) }).some((_, index) => {
    const annotation = c.FPDFPage_GetAnnot(handle, index);
    const subtype = c.FPDFAnnot_GetSubtype(annotation);
    c.FPDFPage_CloseAnnot(annotation);
    return WORDED_ANNOTATIONS.includes(subtype);
  });
}

function kindOf({ page, box, objects, glyphs }: PageContent): PageText["kind"] {
  const [across, down] = [MARGIN_SHARE * (box.right - box.left), MARGIN_SHARE * (box.top - box.bottom)];
  const middle = { left: box.left + across, bottom: box.bottom + down, right: box.right - across, top: box.top - down };
  if (glyphs.filter((glyph) => holdsCentre(middle, glyph.box)).length > STAMP_CHARACTERS) return "text";
  const images = objects.filter(({ kind }) => kind === "image");
  if (glyphs.length === 0) return images.length > 0 || objects.length >= OUTLINED_SHAPES ? "scanned" : "empty";
  const covered = images.reduce((total, image) => total + area(intersection(boundsOf(page.engine, image), box)), 0);
  return covered >= SCAN_COVER * area(box) ? "scanned" : "text";
}

function read(content: PageContent, phrases: Phrase[], notes: Phrase[]): PageText {
  // A phrase that runs off the page is kept whole, since half a number reads as another number.
  const isShown = ({ glyphs }: Phrase): boolean => glyphs.some((glyph) => holdsCentre(content.box, glyph.box));
  const rows = rowsOf(inReadingOrder(phrases.filter(isShown), notes.filter(isShown)));
  return { text: textOf(rows), kind: kindOf(content), rows };
}

/**
 * What a page says, in reading order, with the values in its form fields. Text wholly off the page is left out.
 * `inspect` is shown the page without its annotations.
 */
export function pageText(pdf: PdfFile, page: number, inspect?: (content: PageContent) => void): PageText {
  const first = pdf.withPage(page, (open) => {
    const content = contentOf(open);
    inspect?.(content);
    if (!hasWordedAnnotations(open)) return read(content, content.phrases, []);
    // This makes them part of the page, in memory, where they show once it is loaded again.
    open.engine.c.FPDFPage_Flatten(open.handle, 0);
    return content.objects.length;
  });
  if (typeof first !== "number") return first;
  return pdf.withPage(page, (open) => {
    const content = contentOf(open);
    const part = (noted: boolean): Phrase[] =>
      phrasesOf(content.glyphs.filter(({ object }) => object.order >= first === noted));
    return read(content, part(false), part(true));
  });
}

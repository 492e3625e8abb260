import { type Annotation, pageAnnotations } from "./annotations.js";
import type { PdfFile, PdfPage } from "./document.js";
import { type Box, BoxIndex } from "./geometry.js";
import { type Glyph, pageGlyphs } from "./glyphs.js";
import { type Concealment, hiddenGlyphs } from "./hidden.js";
import { type PageObject, pageBox, pageObjects, withoutObjects } from "./objects.js";
import { type Phrase, phrasesOf } from "./phrases.js";
import { type PageShape, pageShapes } from "./shapes.js";
import { inTypedOrder } from "./typed-order.js";

/** What is drawn on a page. It can be put to PDFium only while that page is open. */
export interface PageContent {
  page: PdfPage;
  box: Box;
  objects: PageObject[];
  shapes: PageShape[];
  annotations: Annotation[];
  painted: Glyph[];
  /** Without those that are hidden. */
  glyphs: Glyph[];
  phrases: Phrase[];
  hidden: Map<Glyph, Concealment>;
}

/** PDFium drops a character that repeats one in the same place, so what was written over hidden text is read alone. */
function shownGlyphs(page: PdfPage, objects: PageObject[], all: Glyph[], hidden: PageContent["hidden"]): Glyph[] {
  if (hidden.size === 0) return all;
  const affected = new Set(Array.from(hidden.keys(), ({ object }) => object));
  const shown = all.filter((glyph) => !hidden.has(glyph));
  const under = new BoxIndex([...hidden.keys()]);
  if (!shown.some(({ box }) => under.meeting(box).length > 0) && [...hidden.values()].every(({ by }) => by === "blank"))
    return shown;
  const others = withoutObjects(page.engine, affected, () => inTypedOrder(pageGlyphs(page, objects)));
  const partly = shown.filter(({ object }) => affected.has(object));
  if (others.length + partly.length <= shown.length) return shown;
  return [...others, ...partly].sort((one, other) => one.object.order - other.object.order);
}

export function pageContentOf(pdf: PdfFile, page: PdfPage, annotations = pageAnnotations(pdf, page)): PageContent {
  const objects = pageObjects(page);
  const [box, all, shapes] = [pageBox(page), inTypedOrder(pageGlyphs(page, objects)), pageShapes(page, objects)];
  const hidden = hiddenGlyphs(pdf, { page, box, glyphs: all, shapes, annotations });
  const glyphs = shownGlyphs(page, objects, all, hidden);
  return { page, box, objects, shapes, annotations, painted: all, glyphs, phrases: phrasesOf(glyphs), hidden };
}

import type { PdfPage } from "./document.js";
import { type Box, compose, IDENTITY, intersection, type Matrix, transformed } from "./geometry.js";
import type { Pdfium } from "./pdfium.js";

const KINDS = [undefined, "text", "path", "image", "shading", "form"] as const;
const EVERYWHERE: Box = { left: -1e9, bottom: -1e9, right: 1e9, top: 1e9 };

/** Something that a page draws. */
export interface PageObject {
  handle: number;
  kind: (typeof KINDS)[number];
  /** Its place in the order of painting. */
  order: number;
  /** The form that holds it, and the matrix from that form's space to the page's. */
  parent: PageObject | undefined;
  matrix: Matrix;
}

export function readMatrix(engine: Pdfium, call: (address: number) => unknown): Matrix {
  return engine.read("HEAPF32", 6, call) as unknown as Matrix;
}

/** What is shown of the page. */
export function pageBox({ engine, handle }: PdfPage): Box {
  const [left = 0, top = 0, right = 0, bottom = 0] = engine.read("HEAPF32", 4, (to) =>
    engine.c.FPDF_GetPageBoundingBox(handle, to),
  );
  return { left, bottom, right, top };
}

/** Everything that a page draws, in order, with the contents of its forms. */
export function pageObjects({ engine, handle: page }: PdfPage): PageObject[] {
  const c = engine.bare;
  const objects: PageObject[] = [];
  const add = (handle: number, parent: PageObject | undefined, matrix: Matrix): void => {
    const object = { handle, kind: KINDS[c.FPDFPageObj_GetType(handle)], order: objects.length, parent, matrix };
    objects.push(object);
    if (object.kind !== "form") return;
    const own = readMatrix(engine, (to) => c.FPDFPageObj_GetMatrix(handle, to));
    const [inner, count] = [compose(own, matrix), c.FPDFFormObj_CountObjects(handle)];
    for (let index = 0; index < count; index++) add(c.FPDFFormObj_GetObject(handle, index), object, inner);
  };
  const count = c.FPDFPage_CountObjects(page);
  for (let index = 0; index < count; index++) add(c.FPDFPage_GetObject(page, index), undefined, IDENTITY);
  return objects;
}

export function boundsOf(engine: Pdfium, { handle, matrix }: PageObject): Box {
  const [left = 0, bottom = 0, right = 0, top = 0] = engine.read("HEAPF32", 4, (to) =>
    engine.c.FPDFPageObj_GetBounds(handle, to, to + 4, to + 8, to + 12),
  );
  return transformed({ left, bottom, right, top }, matrix);
}

/** The box outside which nothing of an object shows. */
export function clipOf(engine: Pdfium, { handle, matrix, parent }: PageObject): Box {
  const c = engine.bare;
  let box = parent ? clipOf(engine, parent) : EVERYWHERE;
  const clip = c.FPDFPageObj_GetClipPath(handle);
  for (let path = 0; clip && path < c.FPDFClipPath_CountPaths(clip); path++) {
    let [left, bottom, right, top] = [Infinity, Infinity, -Infinity, -Infinity];
    for (let index = 0; index < c.FPDFClipPath_CountPathSegments(clip, path); index++) {
      const segment = c.FPDFClipPath_GetPathSegment(clip, path, index);
      const [x = 0, y = 0] = engine.read("HEAPF32", 2, (to) => c.FPDFPathSegment_GetPoint(segment, to, to + 4));
      [left, bottom, right, top] = [Math.min(left, x), Math.min(bottom, y), Math.max(right, x), Math.max(top, y)];
    }
    if (left <= right) box = intersection(box, transformed({ left, bottom, right, top }, matrix));
  }
  return box;
}

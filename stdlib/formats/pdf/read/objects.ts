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

/** Stands behind a glyph that we made ourselves. */
export const NO_OBJECT: PageObject = { handle: 0, kind: undefined, order: -1, parent: undefined, matrix: IDENTITY };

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

/** From a page's own space to the page as it is shown, in points from its top left corner. */
export function shownMatrix(page: PdfPage): Matrix {
  const { left, bottom, right, top } = pageBox(page);
  const byQuarterTurns: Matrix[] = [
    [1, 0, 0, -1, -left, top],
    [0, 1, 1, 0, -bottom, -left],
    [-1, 0, 0, 1, right, -bottom],
    [0, -1, -1, 0, top, right],
  ];
  return byQuarterTurns[page.engine.c.FPDFPage_GetRotation(page.handle)] as Matrix;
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

export function objectBounds(engine: Pdfium, { handle, matrix }: PageObject): Box {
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

/** Red, green, blue and opacity, from 0 to 255. */
export type PaintColour = readonly [red: number, green: number, blue: number, alpha: number];

export const PAPER: PaintColour = [255, 255, 255, 255];
/** Colours closer than this in every channel look the same. */
const ALIKE = 8;

export function alike(one: PaintColour, other: PaintColour): boolean {
  return (
    Math.abs(one[0] - other[0]) < ALIKE && Math.abs(one[1] - other[1]) < ALIKE && Math.abs(one[2] - other[2]) < ALIKE
  );
}

export function colourOf(engine: Pdfium, { handle }: PageObject, of: "Fill" | "Stroke" = "Fill"): PaintColour {
  let known = false;
  const colour = engine.read("HEAPU32", 4, (to) => {
    known = Boolean(engine.bare[`FPDFPageObj_Get${of}Color`](handle, to, to + 4, to + 8, to + 12));
  });
  return known ? (colour as unknown as PaintColour) : [0, 0, 0, 255];
}

/** Render modes that paint nothing, as in the text layer over a scan. */
const UNPAINTED_MODES = [3, 7];

export function isUnpainted(engine: Pdfium, { handle }: PageObject): boolean {
  return UNPAINTED_MODES.includes(engine.bare.FPDFTextObj_GetTextRenderMode(handle));
}

/** Without the tag that marks a subset. */
export function fontName(engine: Pdfium, font: number): string {
  const name = engine.text((buffer, length) => engine.c.FPDFFont_GetBaseFontName(font, buffer, length), "latin1");
  return name.replace(/^[A-Z]{6}\+/, "");
}

/** Runs `use` as if the page lacked these objects. */
export function withoutObjects<Result>({ bare }: Pdfium, objects: Iterable<PageObject>, use: () => Result): Result {
  const handles = Array.from(objects, ({ handle }) => handle);
  for (const handle of handles) bare.FPDFPageObj_SetIsActive(handle, false);
  try {
    return use();
  } finally {
    for (const handle of handles) bare.FPDFPageObj_SetIsActive(handle, true);
  }
}

/** The name of the layer that an object is marked as part of, which may be empty. */
export function layerOf(engine: Pdfium, { handle, parent }: PageObject): string | undefined {
  const { c } = engine;
  type Call = (buffer: number, length: number, needed: number) => unknown;
  const text = (call: Call, encoding?: "latin1"): string =>
    engine.text((buffer, length) => engine.read("HEAPU32", 1, (to) => call(buffer, length, to))[0] ?? 0, encoding);
  for (let at = engine.bare.FPDFPageObj_CountMarks(handle) - 1; at >= 0; at--) {
    const mark = c.FPDFPageObj_GetMark(handle, at);
    if (text((...to) => c.FPDFPageObjMark_GetName(mark, ...to)) !== "OC") continue;
    const name = text((...to) => c.FPDFPageObjMark_GetParamBlobValue(mark, "Name", ...to), "latin1");
    return name.startsWith("\xfe\xff") ? new TextDecoder("utf-16be").decode(Buffer.from(name, "latin1")) : name;
  }
  return parent && layerOf(engine, parent);
}

import { sumBy } from "../../../../src/support/lists.js";
import type { PdfPage } from "./document.js";
import { type Box, compose, grown, intersection } from "./geometry.js";
import { clipOf, colourOf, objectBounds, type PageObject, type PaintColour, readMatrix } from "./objects.js";
import type { Pdfium } from "./pdfium.js";

/**
 * Something on a page other than text. A `rule` is a level or upright line, a `panel` a filled rectangle, a `drawing`
 * anything curved or slanted, and a `picture` an image or a gradient. An `outline` is the whole of a closed, stroked
 * figure, whose straight sides are also rules.
 */
export interface PageShape {
  kind: "rule" | "panel" | "drawing" | "outline" | "picture";
  box: Box;
  colour: PaintColour;
  filled: boolean;
  /** Its place in the order of painting. */
  order: number;
}

interface PathPoint {
  x: number;
  y: number;
  curved: boolean;
}

/** In points. A filled shape no thicker than this is a line. */
const RULE_WIDTH = 3.2;
/** In points, over a side's whole length. */
const SLANT = 0.8;
const SEGMENTS = { curve: 1, move: 2 } as const;
/** A curved path of more points than this is artwork, and only its bounds are taken. */
const ARTWORK_POINTS = 200;
const BLACK: PaintColour = [0, 0, 0, 255];

function boxAround(points: readonly PathPoint[]): Box {
  const box = { left: Infinity, bottom: Infinity, right: -Infinity, top: -Infinity };
  for (const { x, y } of points) {
    [box.left, box.right] = [Math.min(box.left, x), Math.max(box.right, x)];
    [box.bottom, box.top] = [Math.min(box.bottom, y), Math.max(box.top, y)];
  }
  return box;
}

/** A path's separate figures, in the page's space. Nothing for artwork. */
function figuresOf(engine: Pdfium, object: PageObject): PathPoint[][] | undefined {
  const { bare: c, scratch, runtime } = engine;
  const own = readMatrix(engine, (to) => c.FPDFPageObj_GetMatrix(object.handle, to));
  const [A, B, C, D, E, F] = compose(own, object.matrix);
  const figures: PathPoint[][] = [];
  for (let at = 0, count = c.FPDFPath_CountSegments(object.handle); at < count; at++) {
    const segment = c.FPDFPath_GetPathSegment(object.handle, at);
    const type = c.FPDFPathSegment_GetType(segment);
    if (type === SEGMENTS.curve && count > ARTWORK_POINTS) return undefined;
    c.FPDFPathSegment_GetPoint(segment, scratch, scratch + 4);
    const [x, y] = [runtime.HEAPF32[scratch / 4] as number, runtime.HEAPF32[scratch / 4 + 1] as number];
    const point = { x: A * x + C * y + E, y: B * x + D * y + F, curved: type === SEGMENTS.curve };
    if (type === SEGMENTS.move || figures.length === 0) figures.push([point]);
    else figures.at(-1)?.push(point);
  }
  return figures.filter((points) => points.length > 1);
}

const thickness = (box: Box): number => Math.min(box.right - box.left, box.top - box.bottom);
const length = (box: Box): number => Math.max(box.right - box.left, box.top - box.bottom);

function pathShapes(engine: Pdfium, object: PageObject): PageShape[] {
  const [fill, stroke] = engine.read("HEAPU32", 2, (to) => engine.bare.FPDFPath_GetDrawMode(object.handle, to, to + 4));
  const [inside, edge] = [fill ? colourOf(engine, object) : BLACK, stroke ? colourOf(engine, object, "Stroke") : BLACK];
  const shapes: PageShape[] = [];
  const add = (kind: PageShape["kind"], box: Box, filled: boolean): void => {
    shapes.push({ kind, box, filled, colour: filled ? inside : edge, order: object.order });
  };
  const figures = figuresOf(engine, object);
  if (!figures) add("drawing", objectBounds(engine, object), Boolean(fill));
  const [pen = 0] = engine.read("HEAPF32", 1, (to) => engine.bare.FPDFPageObj_GetStrokeWidth(object.handle, to));
  // A line drawn with a broad pen is a bar, and PDFium's bounds hold that pen at the page's scale.
  if (stroke && pen > RULE_WIDTH && figures?.length === 1 && figures[0]?.length === 2) {
    const box = objectBounds(engine, object);
    const isBar = thickness(boxAround(figures[0])) < SLANT && thickness(box) > 2 * RULE_WIDTH;
    if (isBar) return [{ kind: "panel", box, filled: true, colour: edge, order: object.order }];
  }
  for (const points of figures ?? []) {
    const box = boxAround(points);
    const sides = points
      .slice(1)
      .flatMap((point, at) => (point.curved ? [] : [boxAround([points[at] as PathPoint, point])]))
      .filter((side) => thickness(side) < SLANT);
    const straight = sumBy(sides, length);
    // Rounded corners leave most of a rectangle's sides straight.
    const isSquare = sides.length === points.length - 1 || straight > 1.4 * (length(box) + thickness(box));
    if (fill && thickness(box) <= RULE_WIDTH) add("rule", box, true);
    else if (!isSquare) add("drawing", box, Boolean(fill));
    else if (fill) add("panel", box, true);
    if (!stroke) continue;
    if (isSquare) for (const side of sides) add("rule", side, false);
    const isClosed = length(boxAround([points[0] as PathPoint, points.at(-1) as PathPoint])) < SLANT;
    if (isClosed && points.length > 4) add("outline", box, Boolean(fill));
  }
  return shapes;
}

function shapesOf(engine: Pdfium, object: PageObject): PageShape[] {
  if (object.kind === "path") return pathShapes(engine, object);
  if (object.kind !== "image" && object.kind !== "shading") return [];
  const box = objectBounds(engine, object);
  const kind = thickness(box) <= RULE_WIDTH ? "rule" : "picture";
  return [{ kind, box, colour: BLACK, filled: true, order: object.order }];
}

/** What a page draws other than text, in the order of painting, cut to its clipping. */
export function pageShapes({ engine }: PdfPage, objects: readonly PageObject[]): PageShape[] {
  return objects.flatMap((object) => {
    const shapes = shapesOf(engine, object);
    if (shapes.length === 0) return shapes;
    const clip = grown(clipOf(engine, object), SLANT);
    for (const shape of shapes) shape.box = intersection(shape.box, clip);
    return shapes.filter(({ box, colour }) => thickness(box) >= 0 && colour[3] > 0);
  });
}

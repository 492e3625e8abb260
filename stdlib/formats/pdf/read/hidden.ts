// Shapes and colours say which text may be unseen. Drawing the page with and without it then says which is.

import { groupBy } from "../../../../src/support/lists.js";
import type { Annotation } from "./annotations.js";
import type { PdfFile, PdfPage } from "./document.js";
import { type Box, BoxIndex, boxArea, grown, holdsCentre, intersection, meets, union } from "./geometry.js";
import type { Glyph } from "./glyphs.js";
import { alike, clipOf, colourOf, isUnpainted, layerOf, PAPER, type PageObject, withoutObjects } from "./objects.js";
import { Sketch } from "./raster.js";
import type { PageShape } from "./shapes.js";

/** Why a reader doesn't see a glyph: a box is `over` it, or it has the colour of the box that it is `on`. */
export type Concealment =
  { by: "over" | "on" | "blank" | "clip"; shape?: PageShape | undefined } | { by: "layer"; name: string };

interface Scene {
  page: PdfPage;
  box: Box;
  glyphs: readonly Glyph[];
  shapes: readonly PageShape[];
  annotations: readonly Annotation[];
}

/** A picture over this share of the page is a scan, and the text under it is what it says. */
export const SCAN_COVER = 0.7;
/** Each layer costs a drawing of the page, so any more than this are tried together. */
const MOST_LAYERS = 12;
const OPAQUE = 250;

function coversOf({ shapes, annotations }: Scene): BoxIndex<PageShape> {
  const laidOn = annotations
    .filter(({ kind }) => kind === "cover" || kind === "highlight" || kind === "words")
    .flatMap(({ boxes }) => boxes)
    .map((box): PageShape => ({ kind: "drawing", box, colour: [0, 0, 0, 255], filled: true, order: Infinity }));
  const solid = shapes.filter(({ kind, filled }) => filled && kind !== "rule" && kind !== "outline");
  return new BoxIndex([...solid, ...laidOn]);
}

function topmost(shapes: readonly PageShape[], { box }: Glyph): PageShape | undefined {
  let top: PageShape | undefined;
  for (const shape of shapes) if (holdsCentre(shape.box, box) && shape.order >= (top?.order ?? -1)) top = shape;
  return top;
}

/** The glyphs that may be unseen, and those that are without any doubt. */
function suspectsIn(scene: Scene): Record<"doubtful" | "certain", Map<Glyph, Concealment>> {
  const { engine } = scene.page;
  const [doubtful, certain] = [new Map<Glyph, Concealment>(), new Map<Glyph, Concealment>()];
  const covers = coversOf(scene);
  const isScan = ({ kind, box }: PageShape): boolean =>
    kind === "picture" && boxArea(intersection(box, scene.box)) >= SCAN_COVER * boxArea(scene.box);
  const hasPictures = scene.shapes.some(({ kind }) => kind === "picture" || kind === "drawing");
  for (const [object, glyphs] of groupBy(scene.glyphs, ({ object }) => object)) {
    const box = union(glyphs.map((glyph) => glyph.box));
    if (!meets(box, scene.box)) continue;
    const [near, colour] = [covers.meeting(box), colourOf(engine, object)];
    const isClipped = !meets(grown(clipOf(engine, object), 1), box);
    // Text that paints nothing is how a scan, or lettering in outlines, is made searchable.
    const isClear = colour[3] === 0 || isUnpainted(engine, object);
    if (near.length === 0 && !isClipped && !isClear && !alike(colour, PAPER)) continue;
    for (const glyph of glyphs) {
      const shape = topmost(near, glyph);
      const isOver = !!shape && shape.order > object.order;
      if (isClipped) certain.set(glyph, { by: "clip" });
      else if (isClear) {
        const isBlotted = shape?.kind === "panel" && shape.colour[3] >= OPAQUE && near.some(isScan);
        if (isBlotted && !near.some((each) => isScan(each) && each.order > shape.order)) {
          certain.set(glyph, { by: "over", shape });
        } else if (!hasPictures) certain.set(glyph, { by: "blank" });
      } else if (isOver && !isScan(shape)) doubtful.set(glyph, { by: "over", shape });
      else if (shape?.kind !== "picture" && alike(colour, shape?.colour ?? PAPER)) {
        doubtful.set(glyph, { by: alike(colour, PAPER) ? "blank" : "on", shape });
      }
    }
  }
  return { doubtful, certain };
}

/** Text by its layer's name. A form can belong to a layer with no mark that PDFium shows. */
function layersIn({ page: { engine }, glyphs }: Scene, pdf: PdfFile): Array<[name: string, glyphs: Glyph[]]> {
  const layers = new Map<string | PageObject, Glyph[]>();
  for (const [object, own] of pdf.mayHaveLayers ? groupBy(glyphs, ({ object }) => object) : []) {
    const layer = layerOf(engine, object) ?? object.parent;
    if (layer === undefined || isUnpainted(engine, object)) continue;
    const key = layers.size < MOST_LAYERS || layers.has(layer) ? layer : "";
    if (!layers.has(key)) layers.set(key, []);
    for (const glyph of own) layers.get(key)?.push(glyph);
  }
  return Array.from(layers, ([layer, own]) => [typeof layer === "string" ? layer : "", own]);
}

/** The glyphs on a page that a reader doesn't see. */
export function hiddenGlyphs(pdf: PdfFile, scene: Scene): Map<Glyph, Concealment> {
  const { page } = scene;
  const { doubtful, certain: hidden } = suspectsIn(scene);
  const unseen = (glyphs: readonly Glyph[]): Glyph[] => {
    const around = intersection(union(glyphs.map(({ box }) => box)), scene.box);
    if (boxArea(around) === 0) return [];
    const whole = new Sketch(page, around);
    const rest = withoutObjects(
      page.engine,
      groupBy(glyphs, ({ object }) => object).keys(),
      () => new Sketch(page, around),
    );
    return glyphs.filter(({ box }) => !whole.differs(rest, box));
  };
  for (const [name, glyphs] of layersIn(scene, pdf)) {
    if (unseen(glyphs).length === glyphs.length) for (const glyph of glyphs) hidden.set(glyph, { by: "layer", name });
  }
  for (const glyph of unseen([...doubtful.keys()].filter((each) => !hidden.has(each)))) {
    hidden.set(glyph, doubtful.get(glyph) as Concealment);
  }
  return hidden;
}

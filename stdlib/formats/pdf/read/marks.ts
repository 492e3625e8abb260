// What lines and boxes that are drawn near text say about it.
import { sumBy } from "../../../../src/support/lists.js";
import { tickBox } from "../../text/marks.js";
import type { Annotation } from "./annotations.js";
import { type Box, BoxIndex, grown, holdsCentre, readingMatrix, transformed } from "./geometry.js";
import type { Glyph } from "./glyphs.js";
import { alike, NO_OBJECT, PAPER } from "./objects.js";
import type { PageShape } from "./shapes.js";

/** In ems above the baseline. An underline is lower, and a bar over a letter is higher. */
const STRIKE = { lowest: 0.13, highest: 0.52 } as const;
/** In ems. A line that runs on further than this past the text is a chart's or a table's. */
const OVERRUN = 1;
/** The sides of a box to tick, in points, and how far its label may be. */
const TICK_BOX = { least: 6, most: 20, label: 40 } as const;
const TICK_SIGN = /^[xX×✓✔✕✖✗✘●■•◆★]$/;

function struckBy(rule: PageShape, near: BoxIndex<Glyph>): Glyph[] {
  const glyphs = near.meeting(rule.box).filter(({ direction, baseline, start, end, size }) => {
    const { left, right, bottom, top } = transformed(rule.box, readingMatrix(direction));
    const height = (baseline - (bottom + top) / 2) / size;
    const isAlong = top - bottom < 0.2 * size && left < (start + end) / 2 && right > (start + end) / 2;
    return isAlong && height > STRIKE.lowest && height < STRIKE.highest;
  });
  const [first] = glyphs;
  if (!first || !glyphs.some(({ text }) => /[\p{L}\p{N}]/u.test(text))) return [];
  const { left, right } = transformed(rule.box, readingMatrix(first.direction));
  const reach = OVERRUN * first.size;
  if (!glyphs.some(({ start }) => start < left + reach) || !glyphs.some(({ end }) => end > right - reach)) return [];
  if (sumBy(glyphs, ({ start, end }) => end - start) < 0.5 * (right - left)) return [];
  // Full stops and commas lie below the line.
  return near.meeting(grown(rule.box, STRIKE.highest * first.size)).filter((glyph) => {
    const middle = (glyph.start + glyph.end) / 2;
    const isLevel = glyph.direction === first.direction && Math.abs(glyph.baseline - first.baseline) < 0.4 * first.size;
    return isLevel && middle > left && middle < right;
  });
}

/** A box has its label's direction, and stands on its baseline if it is level with it. */
function tickGlyph(box: Box, ticked: boolean, label: Glyph | undefined): Glyph {
  const direction = label?.direction ?? 0;
  const { left, right, top } = transformed(box, readingMatrix(direction));
  const size = label?.size ?? right - left;
  const baseline = label && Math.abs(label.baseline - top) < size ? label.baseline : top;
  const place = { direction, start: left, end: right, baseline, size };
  const text = tickBox(ticked);
  return { ...place, text, box, object: NO_OBJECT, index: -1, after: "space", bold: false, struck: false };
}

function labelOf(box: Box, near: BoxIndex<Glyph>): Glyph | undefined {
  const distance = (glyph: Glyph): number => {
    const { left, right, bottom, top } = transformed(box, readingMatrix(glyph.direction));
    const middle = glyph.baseline - 0.3 * glyph.size;
    return middle > bottom && middle < top ? Math.max(glyph.start - right, left - glyph.end) : Infinity;
  };
  const beside = near.meeting(grown(box, TICK_BOX.label)).filter((glyph) => !holdsCentre(box, glyph.box));
  return beside.filter((glyph) => distance(glyph) < Infinity).sort((one, other) => distance(one) - distance(other))[0];
}

/** Boxes that are only drawn, as in a form that was printed or flattened, with any sign that is typed in them. */
function drawnTicks(shapes: readonly PageShape[], near: BoxIndex<Glyph>): Array<{ tick: Glyph; signs: Glyph[] }> {
  const isSmall = ({ left, right, bottom, top }: Box): boolean =>
    right - left >= TICK_BOX.least && right - left <= TICK_BOX.most && Math.abs(right - left - (top - bottom)) < 1.5;
  const boxes = shapes.filter(
    ({ kind, box, filled, colour }) => kind === "outline" && isSmall(box) && filled === alike(colour, PAPER),
  );
  const solids = shapes.filter(
    ({ kind, box, filled, colour }) => kind !== "picture" && filled && isSmall(box) && !alike(colour, PAPER),
  );
  if (boxes.length + solids.length === 0) return [];
  const others = new BoxIndex(shapes);
  // A browser fills a ticked box with colour, and draws its tick in white.
  const solid = solids.flatMap(({ box, order }) => {
    const isTick = (shape: PageShape): boolean =>
      shape.kind === "drawing" &&
      !shape.filled &&
      shape.order > order &&
      alike(shape.colour, PAPER) &&
      holdsCentre(box, shape.box);
    const label = others.meeting(box).some(isTick) ? labelOf(box, near) : undefined;
    return label ? [{ tick: tickGlyph(box, true, label), signs: [] }] : [];
  });
  const hollow = boxes.flatMap(({ box, order }) => {
    const label = labelOf(box, near);
    if (!label) return [];
    const around = others.meeting(grown(box, 1)).filter((shape) => shape.order !== order);
    const isWithin = (shape: PageShape): boolean =>
      holdsCentre(grown(box, -1), shape.box) && shape.box.right - shape.box.left < 1.6 * (box.right - box.left);
    const isTwin = (shape: PageShape): boolean =>
      Math.abs(shape.box.left - box.left) + Math.abs(shape.box.top - box.top) < 2;
    // A chart's marker has a line through it, a small cell has neighbours, and a legend's key has a colour.
    const isPart = (shape: PageShape): boolean =>
      isWithin(shape)
        ? isTwin(shape) &&
          (shape.kind === "outline" ? shape.order < order : shape.filled && !alike(shape.colour, PAPER))
        : shape.kind === "outline"
          ? isSmall(shape.box)
          : shape.kind === "drawing";
    const signs = near.meeting(box).filter((glyph) => holdsCentre(box, glyph.box));
    if (around.some(isPart) || !signs.every(({ text }) => TICK_SIGN.test(text))) return [];
    const isInk = (shape: PageShape): boolean =>
      isWithin(shape) && shape.kind !== "outline" && !alike(shape.colour, PAPER) && shape.order > order;
    return [{ tick: tickGlyph(box, signs.length > 0 || around.some(isInk), label), signs }];
  });
  return [...solid, ...hollow];
}

/**
 * Marks the glyphs that are struck through, and puts a glyph for each box to tick beside its label. `ticks` are the
 * boxes with no label. Shapes that were so read are dropped.
 */
export function readMarks(
  glyphs: readonly Glyph[],
  shapes: readonly PageShape[],
  annotations: readonly Annotation[],
): { glyphs: readonly Glyph[]; ticks: Glyph[]; shapes: readonly PageShape[] } {
  if (shapes.length + annotations.length === 0) return { glyphs, ticks: [], shapes };
  const near = new BoxIndex(glyphs);
  const strikes = new Set<PageShape>();
  for (const shape of shapes) {
    for (const glyph of shape.kind === "rule" ? struckBy(shape, near) : []) {
      glyph.struck = true;
      strikes.add(shape);
    }
  }
  const boxesOf = (kind: Annotation["kind"]): Array<Annotation & { box: Box }> =>
    annotations.flatMap((each) => (each.kind === kind ? each.boxes.map((box) => ({ ...each, box })) : []));
  for (const { box } of boxesOf("strike")) {
    for (const glyph of near.meeting(box)) glyph.struck ||= holdsCentre(box, glyph.box);
  }
  const fields = boxesOf("tick").map(({ box, ticked }) => tickGlyph(box, ticked, labelOf(box, near)));
  const isField = ({ box }: Glyph): boolean => fields.some((field) => holdsCentre(field.box, box));
  const drawn = drawnTicks(shapes, near).filter(({ tick }) => !isField(tick));
  const ticks = [...fields, ...drawn.map(({ tick }) => tick)];
  if (strikes.size + ticks.length === 0) return { glyphs, ticks, shapes };
  const signs = new Set(drawn.flatMap((each) => each.signs));
  const boxes = new BoxIndex(ticks);
  const isBox = ({ box }: PageShape): boolean =>
    Math.max(box.right - box.left, box.top - box.bottom) < 2 * TICK_BOX.most && boxes.meeting(box).length > 0;
  const kept = glyphs.filter((glyph) => !signs.has(glyph) && !(/[☐□○]/.test(glyph.text) && isField(glyph)));
  const words = new BoxIndex(kept);
  const labelled = new Map(ticks.map((tick) => [labelOf(tick.box, words), tick]));
  labelled.delete(undefined);
  const placed = new Set(labelled.values());
  return {
    glyphs: kept.flatMap((glyph) => {
      const tick = labelled.get(glyph);
      return tick ? [glyph, tick].sort((one, other) => one.start - other.start) : glyph;
    }),
    ticks: ticks.filter((tick) => !placed.has(tick)),
    shapes: shapes.filter((shape) => !strikes.has(shape) && !isBox(shape)),
  };
}

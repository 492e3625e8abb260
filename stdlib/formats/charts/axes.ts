import {
  AXIS_GAP,
  type CategoryAxis,
  sampledLabels,
  sideLabels,
  TIGHTEST_PITCH,
  turnedLabels,
  uprightLabels,
} from "./categories.js";
import { extent, type Scale, scaleFor } from "./numbers.js";
import { INK } from "./palette.js";
import { type ChartBox, type Drawing, type Point, rule } from "./shapes.js";
import type { ChartSpec } from "./spec.js";
import { clipToWidth, LINE_HEIGHT, labelAt, labelWidth, widest } from "./text.js";

/** Where data is drawn, whichever way the axes lie. */
export interface PlotArea {
  horizontal: boolean;
  /** The room that each category has along its axis. */
  band: number;
  /** The point for a value in a category, `shift` pixels from the category's middle. */
  at(index: number, value: number, shift?: number): Point;
}

/** Pixels between gridlines, roughly. */
const TICK_SPACING = { vertical: 55, horizontal: 90 };
/** The most of the chart that category labels may take. */
const LABEL_SHARE = 0.42;
const AXIS_TITLE_DEPTH = LINE_HEIGHT + 6;

/** Draws the titles of the left and bottom axes, and returns the room inside them. */
function drawAxisTitles(
  drawing: Drawing,
  box: ChartBox,
  left: string | undefined,
  bottom: string | undefined,
): ChartBox {
  const inner = {
    ...box,
    left: box.left + (left ? AXIS_TITLE_DEPTH : 0),
    bottom: box.bottom - (bottom ? AXIS_TITLE_DEPTH : 0),
  };
  if (left) {
    const point: Point = [box.left + LINE_HEIGHT / 2, (inner.top + inner.bottom) / 2];
    drawing.shapes.push(labelAt(clipToWidth(left, inner.bottom - inner.top), point, "middle", { rotate: -90 }));
  }
  if (bottom) {
    const point: Point = [(inner.left + inner.right) / 2, box.bottom - LINE_HEIGHT / 2];
    drawing.shapes.push(labelAt(clipToWidth(bottom, inner.right - inner.left), point, "middle"));
  }
  return inner;
}

function tickWidth(scale: Scale): number {
  return widest(scale.ticks.map(({ text }) => text));
}

function gridColour(value: number): string {
  return value === 0 ? INK.axis : INK.grid;
}

function drawLeftScale(drawing: Drawing, scale: Scale, plot: ChartBox): (value: number) => number {
  const yOf = (value: number): number => plot.bottom - scale.share(value) * (plot.bottom - plot.top);
  for (const { value, text } of scale.ticks) {
    const y = yOf(value);
    drawing.shapes.push(rule([plot.left, y], [plot.right, y], gridColour(value)));
    drawing.shapes.push(labelAt(text, [plot.left - AXIS_GAP, y], "end"));
  }
  return yOf;
}

function drawBottomScale(drawing: Drawing, scale: Scale, plot: ChartBox): (value: number) => number {
  const xOf = (value: number): number => plot.left + scale.share(value) * (plot.right - plot.left);
  const nth = Math.ceil(((tickWidth(scale) + AXIS_GAP) * (scale.ticks.length - 1)) / (plot.right - plot.left));
  for (const [index, { value, text }] of scale.ticks.entries()) {
    const x = xOf(value);
    drawing.shapes.push(rule([x, plot.top], [x, plot.bottom], gridColour(value)));
    if (index % nth === 0) drawing.shapes.push(labelAt(text, [x, plot.bottom + AXIS_GAP + 5], "middle"));
  }
  return xOf;
}

/** Lengths are only honest from zero; a line starts there too unless that would flatten it. */
function valueScale(spec: ChartSpec, values: ReadonlyArray<number | null>, intervals: number): Scale {
  const [low, high] = extent(values);
  const nearZero = low >= 0 ? low < high / 3 : high > low / 3;
  return scaleFor(values, intervals, { ...spec, fromZero: spec.type === "bar" || spec.type === "area" || nearZero });
}

/** However long the labels, a plot keeps some size. */
function atLeastVisible(box: ChartBox): ChartBox {
  return { ...box, left: Math.min(box.left, box.right - 20), top: Math.min(box.top, box.bottom - 20) };
}

function labelsUnder(spec: ChartSpec, box: ChartBox, left: number): CategoryAxis {
  const length = Math.max(20, box.right - left);
  const upright = uprightLabels(spec.labels, length);
  if (upright) return upright;
  const turned = turnedLabels(spec.labels, length, (box.bottom - box.top) * LABEL_SHARE, left - box.left);
  const sampled = sampledLabels(spec.labels, length, box);
  // Bars are often unrelated things, so each gets its label while there is room, and the model is told otherwise.
  if (sampled && spec.type !== "bar") return sampled;
  if (sampled && length / spec.labels.length < TIGHTEST_PITCH)
    return { ...sampled, note: "only some bars are labelled" };
  return (turned.note && uprightLabels(spec.labels, length, true)) || turned;
}

/** Values up the left, categories along the bottom. */
export function drawUprightAxes(
  drawing: Drawing,
  spec: ChartSpec,
  values: Array<number | null>,
  outer: ChartBox,
): PlotArea {
  const box = drawAxisTitles(drawing, outer, spec.valueTitle, spec.labelTitle);
  const scaleOver = (height: number): Scale => valueScale(spec, values, height / TICK_SPACING.vertical);
  const labelsBeside = (scale: Scale): CategoryAxis => labelsUnder(spec, box, box.left + tickWidth(scale) + AXIS_GAP);
  // Each depends on the room that the other leaves, so the first scale is a trial.
  const scale = scaleOver(box.bottom - box.top - labelsBeside(scaleOver(box.bottom - box.top)).depth);
  const labels = labelsBeside(scale);
  const plot = atLeastVisible({
    left: box.left + tickWidth(scale) + AXIS_GAP,
    top: box.top + LINE_HEIGHT,
    right: box.right,
    bottom: box.bottom - labels.depth,
  });
  const band = (plot.right - plot.left) / spec.labels.length;
  const centre = (index: number): number => plot.left + (index + 0.5) * band;
  const yOf = drawLeftScale(drawing, scale, plot);
  drawing.shapes.push(...labels.draw(plot, centre));
  if (labels.note) drawing.notes.push(labels.note);
  return { horizontal: false, band, at: (index, value, shift = 0) => [centre(index) + shift, yOf(value)] };
}

/** Categories down the left, values along the bottom. `margin` is kept free on the right, for the values' labels. */
export function drawSidewaysAxes(
  drawing: Drawing,
  spec: ChartSpec,
  values: Array<number | null>,
  outer: ChartBox,
  margin: number,
): PlotArea {
  const box = drawAxisTitles(drawing, outer, spec.labelTitle, spec.valueTitle);
  const bottom = box.bottom - AXIS_GAP - LINE_HEIGHT;
  const labels = sideLabels(spec.labels, Math.max(20, bottom - box.top), (box.right - box.left) * LABEL_SHARE);
  const scale = valueScale(spec, values, (box.right - box.left - labels.depth) / TICK_SPACING.horizontal);
  const overhang = tickWidth(scale) / 2;
  const left = box.left + Math.max(labels.depth, overhang);
  const spare = (1 - scale.share(extent(values)[1])) * (box.right - margin - left);
  const plot = atLeastVisible({ left, top: box.top, right: box.right - Math.max(overhang, margin - spare), bottom });
  const band = (plot.bottom - plot.top) / spec.labels.length;
  const centre = (index: number): number => plot.top + (index + 0.5) * band;
  const xOf = drawBottomScale(drawing, scale, plot);
  drawing.shapes.push(...labels.draw(plot, centre));
  if (labels.note) drawing.notes.push(labels.note);
  return { horizontal: true, band, at: (index, value, shift = 0) => [xOf(value), centre(index) + shift] };
}

/** Numbers both ways. */
export function drawScatterAxes(
  drawing: Drawing,
  spec: ChartSpec,
  values: Array<number | null>,
  outer: ChartBox,
): PlotArea {
  const box = drawAxisTitles(drawing, outer, spec.valueTitle, spec.labelTitle);
  const xs = spec.labels.map(Number);
  const up = valueScale(spec, values, (box.bottom - box.top) / TICK_SPACING.vertical);
  // Four digits may be a year.
  const grouped = xs.some((x) => Math.abs(x) >= 10_000);
  const across = scaleFor(xs, (box.right - box.left) / TICK_SPACING.horizontal, { grouped });
  const plot = atLeastVisible({
    left: box.left + Math.max(tickWidth(up) + AXIS_GAP, tickWidth(across) / 2),
    top: box.top + AXIS_GAP,
    right: box.right - labelWidth(across.ticks.at(-1)?.text ?? "") / 2,
    bottom: box.bottom - AXIS_GAP - LINE_HEIGHT,
  });
  const xOf = drawBottomScale(drawing, across, plot);
  const yOf = drawLeftScale(drawing, up, plot);
  return { horizontal: false, band: 0, at: (index, value) => [xOf(xs[index] as number), yOf(value)] };
}

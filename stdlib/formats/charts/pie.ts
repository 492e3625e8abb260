import { sumBy } from "../../../src/support/lists.js";
import { LEGEND, swatch } from "./heading.js";
import { valueText } from "./numbers.js";
import { colourAfter, INK, inkOn, PALETTE } from "./palette.js";
import { type ChartBox, circle, type Drawing, type Point, round } from "./shapes.js";
import type { ChartSpec } from "./spec.js";
import { LINE_HEIGHT, labelAt, labelWidth, linesAt, widest, wrapped } from "./text.js";

interface Slice {
  label: string;
  value: number;
  colour: string;
}

const MOST_SLICES = PALETTE.length + 2;
const OTHER_COLOUR = "#c3cad4";
const GAP = 24;
/** How far out a slice's share is written. */
const LABEL_RADIUS = 0.68;

/** The slices in the order given, with the smallest merged if there are more than `most`. */
function slicesOf(spec: ChartSpec, most: number): Slice[] {
  const all = spec.labels.flatMap((label, index) => {
    const value = spec.series[0]?.values[index] ?? null;
    return value === null ? [] : [{ label, value }];
  });
  const merged = new Set(all.length > most ? all.toSorted((a, b) => b.value - a.value).slice(most - 1) : []);
  const kept = all
    .filter((slice) => !merged.has(slice))
    .map((slice, at) => ({ ...slice, colour: colourAfter(spec.firstSlice, at) }));
  if (merged.size === 0) return kept;
  const value = sumBy([...merged], (slice) => slice.value);
  return [...kept, { label: `Other (${merged.size})`, value, colour: OTHER_COLOUR }];
}

function percent(share: number): string {
  if (share > 0 && share < 0.001) return "<0.1%";
  return `${Number((share * 100).toFixed(share < 0.1 || share > 0.99 ? 1 : 0))}%`;
}

function drawSlices(drawing: Drawing, slices: Slice[], [x, y]: Point, radius: number): void {
  const total = sumBy(slices, ({ value }) => value);
  const pointAt = (turn: number, reach = radius): Point => [
    round(x + reach * Math.sin(turn * 2 * Math.PI)),
    round(y - reach * Math.cos(turn * 2 * Math.PI)),
  ];
  const arcTo = (turn: number): string => `A${round(radius)} ${round(radius)} 0 0 1 ${pointAt(turn).join(" ")}`;
  let start = 0;
  for (const { value, colour } of slices.filter(({ value }) => value > 0)) {
    const share = value / total;
    const middle = start + share / 2;
    // In two halves, since one arc whose ends nearly meet has no certain centre.
    const wedge = `M${round(x)} ${round(y)}L${pointAt(start).join(" ")}${arcTo(middle)}${arcTo(start + share)}Z`;
    const d = share === 1 ? circle([x, y], radius) : wedge;
    drawing.shapes.push({ kind: "path", d, fill: colour, stroke: INK.paper, strokeWidth: share < 0.005 ? 0.3 : 1.5 });
    const text = percent(share);
    if (share * 2 * Math.PI * radius * LABEL_RADIUS > labelWidth(text) + 4 && radius > 40) {
      const point = pointAt(middle, share === 1 ? 0 : radius * LABEL_RADIUS);
      drawing.shapes.push(labelAt(text, point, "middle", { fill: inkOn(colour), bold: true }));
    }
    start += share;
  }
}

/** A pie, with a key beside it that gives each slice's label and value. */
export function drawPie(drawing: Drawing, spec: ChartSpec, box: ChartBox): void {
  const [width, height] = [box.right - box.left, box.bottom - box.top];
  const slices = slicesOf(spec, Math.max(2, Math.min(MOST_SLICES, Math.floor(height / LEGEND.rowHeight))));
  const values = slices.map(({ value }) => valueText(value, spec));
  const fixedWidth = LEGEND.indent + LEGEND.gap + widest(values);
  const lineCount = height / slices.length >= 2 * LINE_HEIGHT + 6 ? 2 : 1;
  const labels = slices.map(({ label }) => wrapped(label, Math.max(24, width * 0.55 - fixedWidth), lineCount));
  const keyWidth = fixedWidth + widest(labels.flatMap(({ lines }) => lines));
  const radius = Math.max(8, Math.min(height - 8, width - keyWidth - GAP) / 2);
  const left = box.left + Math.max(0, width - 2 * radius - GAP - keyWidth) / 2;
  const middle = (box.top + box.bottom) / 2;
  drawSlices(drawing, slices, [left + radius, middle], radius);

  const x = left + 2 * radius + GAP;
  const tallest = Math.max(...labels.map(({ lines }) => lines.length));
  const pitch = Math.min(height / slices.length, tallest * LINE_HEIGHT + 9);
  slices.forEach(({ colour }, index) => {
    const y = middle + (index - (slices.length - 1) / 2) * pitch;
    drawing.shapes.push(
      swatch([x, y], colour),
      ...linesAt(labels[index]?.lines ?? [], [x + LEGEND.indent, y], "start"),
    );
    drawing.shapes.push(labelAt(values[index] as string, [x + keyWidth, y], "end", { fill: INK.title }));
  });
  const last = slices.at(-1);
  if (last?.colour === OTHER_COLOUR) drawing.notes.push(`the smallest slices were merged into "${last.label}"`);
  if (!labels.every(({ whole }) => whole)) drawing.notes.push("long labels were cut");
}

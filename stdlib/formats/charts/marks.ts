import type { PlotArea } from "./axes.js";
import { seriesColour } from "./heading.js";
import { valueText } from "./numbers.js";
import { INK, inkOn } from "./palette.js";
import {
  type ChartShape,
  circle,
  type PathShape,
  type Point,
  polyline,
  rectanglePath,
  type TextShape,
} from "./shapes.js";
import type { ChartSpec } from "./spec.js";
import { labelAt, labelWidth } from "./text.js";

/** Where a value starts and ends on its axis; null for a gap. */
type Span = { from: number; to: number; value: number } | null;

export const VALUE_SIZE = 11;
/** The share of its category's room that a group of bars fills. */
const BAR_FILL = 0.72;
const THICKEST_BAR = 72;
/** Points further apart than this each get a dot. */
const DOT_SPACING = 14;
/** A rasteriser is slow on one path of very many outlines. */
const OUTLINES_PER_PATH = 200;

/** Each series' spans. Stacked bars grow away from zero on both sides; stacked areas keep a running total. */
export function spansOf({ type, labels, series, stacked }: ChartSpec): Span[][] {
  const above = new Float64Array(labels.length);
  const below = type === "bar" ? new Float64Array(labels.length) : above;
  return series.map(({ values }) =>
    values.map((value, index) => {
      if (value === null) return null;
      const totals = value < 0 ? below : above;
      const from = totals[index] as number;
      if (stacked) totals[index] = from + value;
      return { from, to: from + value, value };
    }),
  );
}

function filled(outlines: string[], style: Partial<PathShape>): PathShape[] {
  return Array.from({ length: Math.ceil(outlines.length / OUTLINES_PER_PATH) }, (_, at) => ({
    kind: "path",
    d: outlines.slice(at * OUTLINES_PER_PATH, (at + 1) * OUTLINES_PER_PATH).join(""),
    ...style,
  }));
}

interface Bar {
  start: Point;
  end: Point;
  value: number;
  colour: string;
}

/** A bar's value: inside a stacked one, otherwise past its end, or across the axis from a negative one. */
function valueLabel(spec: ChartSpec, plot: PlotArea, bar: Bar, pitch: number, brief: boolean): TextShape | undefined {
  const text = valueText(bar.value, spec, brief);
  const size = [labelWidth(text, VALUE_SIZE) + 2, VALUE_SIZE + 1] as const;
  const [across, along] = plot.horizontal ? [size[1], size[0]] : size;
  if (across > pitch) return undefined;
  const [[x1, y1], [x2, y2]] = [bar.start, bar.end];
  if (spec.stacked) {
    if (Math.hypot(x2 - x1, y2 - y1) < along + 2) return undefined;
    return labelAt(text, [(x1 + x2) / 2, (y1 + y2) / 2], "middle", { size: VALUE_SIZE, fill: inkOn(bar.colour) });
  }
  return plot.horizontal
    ? labelAt(text, [Math.max(x1, x2) + 5, y1], "start", { size: VALUE_SIZE })
    : labelAt(text, [x1, Math.min(y1, y2) - 8], "middle", { size: VALUE_SIZE });
}

/** The patch that keeps a gridline from running through a value. */
function groundOf({ text, x, y, size, anchor }: TextShape): string {
  const width = labelWidth(text, size);
  const left = anchor === "middle" ? x - width / 2 : x;
  return rectanglePath([left - 1, y - size + 1], [left + width + 1, y + 2]);
}

export function barMarks(spec: ChartSpec, spans: Span[][], plot: PlotArea): ChartShape[] {
  const abreast = spec.stacked ? 1 : spans.length;
  const pitch = Math.min((plot.band * (plot.band < 3 ? 1 : BAR_FILL)) / abreast, THICKEST_BAR);
  const half = (abreast > 1 && pitch > 8 ? pitch - 2 : pitch) / 2;
  const [dx, dy] = plot.horizontal ? [0, half] : [half, 0];
  const series = spans.map((row, number) => {
    const shift = spec.stacked ? 0 : (number - (abreast - 1) / 2) * pitch;
    const colour = seriesColour(spec, number);
    return row.flatMap((span, index): Bar[] =>
      span ? [{ start: plot.at(index, span.from, shift), end: plot.at(index, span.to, shift), ...span, colour }] : [],
    );
  });
  const outline = ({ start, end }: Bar): string =>
    rectanglePath([start[0] - dx, start[1] - dy], [end[0] + dx, end[1] + dy]);
  const bars = series.flatMap((row, number) => filled(row.map(outline), { fill: seriesColour(spec, number) }));
  const room = abreast === 1 && !spec.stacked ? plot.band : pitch;
  if (room < VALUE_SIZE) return bars;
  const attempts = [false, true].map((brief) => series.flat().map((bar) => valueLabel(spec, plot, bar, room, brief)));
  // Values over only some of the bars would seem to single those out; a thin part of a stack can go without.
  const labels = attempts.find((each) => !each.includes(undefined)) ?? (spec.stacked ? attempts[1] : undefined) ?? [];
  const written = labels.filter((label) => label !== undefined);
  return [...filled(spec.stacked ? [] : written.map(groundOf), { fill: INK.paper }), ...bars, ...written];
}

/** Of the points in each pixel's column, the first, highest, lowest and last: they draw the same line as all would. */
function thinned(points: Point[]): Point[] {
  const kept: Point[] = [];
  for (let start = 0, end = 0; start < points.length; start = end) {
    const first = points[start] as Point;
    let [top, bottom] = [first, first];
    for (let point = points[end]; point && point[0] - first[0] < 1; point = points[++end]) {
      if (point[1] < top[1]) top = point;
      if (point[1] > bottom[1]) bottom = point;
    }
    kept.push(...new Set([first, ...[top, bottom].sort((a, b) => a[0] - b[0]), points[end - 1] as Point]));
  }
  return kept;
}

/** The stretches of a series between its gaps, as points along the top and along the base. */
function stretches(row: Span[], plot: PlotArea): Array<{ top: Point[]; base: Point[] }> {
  const found: Array<{ top: Point[]; base: Point[] }> = [];
  row.forEach((span, index) => {
    if (!span) return;
    if (!row[index - 1]) found.push({ top: [], base: [] });
    found.at(-1)?.top.push(plot.at(index, span.to));
    found.at(-1)?.base.push(plot.at(index, span.from));
  });
  return found.map(({ top, base }) => ({ top: thinned(top), base: thinned(base) }));
}

/** Lines, over their areas for an area chart. A point between two gaps always gets a dot, or it would not show. */
export function lineMarks(spec: ChartSpec, spans: Span[][], plot: PlotArea): ChartShape[] {
  const dotted = spec.type === "line" && plot.band >= DOT_SPACING && spans.length <= 6;
  const opacity = spec.stacked ? 0.75 : spans.length > 1 ? 0.18 : 0.28;
  const layers = spans.map((row, number) => {
    const [parts, colour] = [stretches(row, plot), seriesColour(spec, number)];
    const areas = spec.type === "area" ? parts.map(({ top, base }) => `${polyline(top.concat(base.reverse()))}Z`) : [];
    const lines = parts.filter(({ top }) => top.length > 1).map(({ top }) => polyline(top));
    const dots = parts.flatMap(({ top }) => (dotted || top.length === 1 ? top.map((point) => circle(point, 3)) : []));
    return {
      under: filled(areas, { fill: colour, opacity }),
      over: [
        ...filled(lines, { stroke: colour, strokeWidth: plot.band < 2 ? 1.2 : 2 }),
        ...filled(dots, { fill: colour }),
      ],
    };
  });
  return [...layers.flatMap(({ under }) => under), ...layers.flatMap(({ over }) => over)];
}

export function scatterMarks(spec: ChartSpec, spans: Span[][], plot: PlotArea): ChartShape[] {
  const count = spec.labels.length * spans.length;
  const radius = count > 2000 ? 1.5 : count > 200 ? 2.5 : 4;
  return spans.flatMap((row, number) =>
    filled(
      row.flatMap((span, index) => (span ? [circle(plot.at(index, span.to), radius)] : [])),
      { fill: seriesColour(spec, number), opacity: 0.75 },
    ),
  );
}

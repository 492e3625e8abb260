import { drawScatterAxes, drawSidewaysAxes, drawUprightAxes } from "./axes.js";
import { LABEL_PITCH, uprightLabels } from "./categories.js";
import { drawLegend, drawTitle } from "./heading.js";
import { barMarks, lineMarks, scatterMarks, spansOf, VALUE_SIZE } from "./marks.js";
import { valueText } from "./numbers.js";
import { drawPie } from "./pie.js";
import type { ChartBox, ChartShape, Drawing } from "./shapes.js";
import type { ChartSpec } from "./spec.js";
import { widest } from "./text.js";

interface ChartSize {
  width?: number | undefined;
  /** Without it, the height suits the width, and grows with the number of horizontal bars. */
  height?: number | undefined;
  /** The most that it grows to. */
  maxHeight?: number | undefined;
}

const DEFAULT_WIDTH = 720;
const ASPECT = 0.6;
const PADDING = 16;
/** About what the title, legend and an axis take of either side. */
const SURROUND = 110;
/** Labels no wider than this are easily read slanted. */
const SHORT_LABEL = 75;

/** Whether bars lie sideways: as asked, or else when long labels won't fit under them and will beside them. */
export function liesSideways(spec: ChartSpec, width: number, height: number): boolean {
  if (spec.type !== "bar" || spec.horizontal !== undefined) return spec.horizontal === true;
  if (spec.labels.length * LABEL_PITCH > height - SURROUND) return false;
  return widest(spec.labels) > SHORT_LABEL && !uprightLabels(spec.labels, width - SURROUND);
}

function drawPlot(drawing: Drawing, spec: ChartSpec, box: ChartBox, sideways: boolean): ChartShape[] {
  const spans = spansOf(spec);
  const ends = spans.flatMap((row) => row.map((span) => span?.to ?? null));
  if (spec.type === "scatter") return scatterMarks(spec, spans, drawScatterAxes(drawing, spec, ends, box));
  if (spec.type !== "bar") return lineMarks(spec, spans, drawUprightAxes(drawing, spec, ends, box));
  if (!sideways) return barMarks(spec, spans, drawUprightAxes(drawing, spec, ends, box));
  const labelled = spec.stacked || ends.length * VALUE_SIZE > drawing.height ? [] : ends;
  const texts = labelled.map((value) => valueText(value ?? 0, spec));
  return barMarks(spec, spans, drawSidewaysAxes(drawing, spec, ends, box, widest(texts, VALUE_SIZE)));
}

/** Lays a chart out. Its text is 12 pixels, so 9 points on a page at 0.75 points to the pixel. */
export function drawChart(spec: ChartSpec, size: ChartSize = {}): Drawing {
  const { width = DEFAULT_WIDTH, maxHeight = 2 * width } = size;
  const sideways = liesSideways(spec, width, size.height ?? maxHeight);
  const rowHeight = spec.stacked ? 24 : 6 + 16 * spec.series.length;
  const wanted = Math.max(width * ASPECT, 160, sideways ? SURROUND + spec.labels.length * rowHeight : 0);
  const height = size.height ?? Math.round(Math.min(wanted, maxHeight));
  const drawing: Drawing = { width, height, shapes: [], notes: [] };
  const page = { left: PADDING, top: PADDING - 4, right: width - PADDING, bottom: height - PADDING + 4 };
  const box = drawTitle(drawing, spec.title, page);
  if (spec.type === "pie") drawPie(drawing, spec, box);
  const marks = spec.type === "pie" ? [] : drawPlot(drawing, spec, drawLegend(drawing, spec, box), sideways);
  return { ...drawing, shapes: drawing.shapes.concat(marks).filter((shape) => shape.kind === "path" || shape.text) };
}

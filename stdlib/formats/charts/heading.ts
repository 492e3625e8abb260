import { colourAt, INK } from "./palette.js";
import { type ChartBox, type Drawing, type PathShape, type Point, rectanglePath } from "./shapes.js";
import type { ChartSpec } from "./spec.js";
import { clipToWidth, labelAt, labelWidth, wrapped } from "./text.js";

const TITLE = { size: 16, lineHeight: 21, boldWidening: 1.05 };
export const LEGEND = { swatch: 10, indent: 16, gap: 16, rowHeight: 19 };
/** The most of a chart's height that its legend may take. */
const LEGEND_SHARE = 0.25;

export function seriesColour(spec: ChartSpec, index: number): string {
  return spec.series[index]?.color ?? colourAt(index);
}

export function swatch([x, y]: Point, fill: string): PathShape {
  return {
    kind: "path",
    d: rectanglePath([x, y - LEGEND.swatch / 2], [x + LEGEND.swatch, y + LEGEND.swatch / 2]),
    fill,
  };
}

/** Draws the title and returns the room under it. */
export function drawTitle(drawing: Drawing, title: string | undefined, box: ChartBox): ChartBox {
  if (!title) return box;
  const { lines, whole } = wrapped(title, (box.right - box.left) / TITLE.boldWidening, 2, TITLE.size);
  if (!whole) drawing.notes.push("the title was cut to fit two lines");
  const style = { size: TITLE.size, bold: true, fill: INK.title };
  lines.forEach((line, index) => {
    drawing.shapes.push(labelAt(line, [box.left, box.top + (index + 0.5) * TITLE.lineHeight], "start", style));
  });
  return { ...box, top: box.top + lines.length * TITLE.lineHeight + 6 };
}

/** Draws the series' names, if there are several to tell apart, and returns the room under them. */
export function drawLegend(drawing: Drawing, spec: ChartSpec, box: ChartBox): ChartBox {
  const { series } = spec;
  if (series.length === 1) return box;
  const rows = Math.max(1, Math.floor((drawing.height * LEGEND_SHARE) / LEGEND.rowHeight));
  let [x, row] = [box.left, 0];
  for (const [index, { name }] of series.entries()) {
    const text = clipToWidth(name || `Series ${index + 1}`, box.right - box.left - LEGEND.indent);
    const width = LEGEND.indent + labelWidth(text);
    const more = `+${series.length - index} more`;
    if (x > box.left && x + width > box.right && row < rows - 1) [x, row] = [box.left, row + 1];
    const y = box.top + (row + 0.5) * LEGEND.rowHeight;
    const reserved = row === rows - 1 && index < series.length - 1 ? LEGEND.gap + labelWidth(more) : 0;
    if (row === rows - 1 && x + width + reserved > box.right + 0.01) {
      drawing.shapes.push(labelAt(more, [x, y], "start"));
      drawing.notes.push(`the legend has room for ${index} of ${series.length} series`);
      break;
    }
    drawing.shapes.push(swatch([x, y], seriesColour(spec, index)), labelAt(text, [x + LEGEND.indent, y], "start"));
    x += width + LEGEND.gap;
  }
  return { ...box, top: box.top + (row + 1) * LEGEND.rowHeight + 4 };
}

import { liesSideways } from "../../charts/draw.js";
import { spansOf } from "../../charts/marks.js";
import { scaleFor } from "../../charts/numbers.js";
import { colourAfter, colourAt, inkOn } from "../../charts/palette.js";
import type { ChartSpec } from "../../charts/spec.js";
import type { Children } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { type Colour, solidFill, stroke, THEME_ACCENTS } from "../paint.js";
import type { TextLook } from "../write-text.js";
import { chartNode, flags, formatElement, leftwardStyle, textStyle, titleElement, valueFormat } from "./markup.js";

/** A chart as it is to be drawn. Lengths are in points. */
export interface Plot {
  spec: ChartSpec;
  width: number;
  height: number;
  text: TextLook & { size: number };
  /** Each series' name, labels and values. */
  data: XmlElement[][];
  /** Set if it shows a sheet's cells, whose values may change: their number formats. */
  cells: { labels: string | undefined; values: string | undefined } | undefined;
}

const AXIS_STEPS = 5;
/** The ems along the axis that a bar needs for its value to be written at it. */
const LABEL_ROOM = { upright: 4.75, sideways: 1.7 };
/** A line with more points than this has no dots. */
const MOST_DOTS = 24;
/** A slice smaller than this has no room for its share. */
const THIN_SLICE = 0.03;
/** Of areas that lie over each other. */
const SHEER = 0.55;

/** The colour of the nth series or slice. */
export function accentAt(index: number): Colour {
  return index < THEME_ACCENTS ? `accent${index + 1}` : (colourAt(index) as Colour);
}

/** What follows the position in a set of data labels. */
function showing(what: "showVal" | "showPercent"): Children {
  const none = { showLegendKey: 0, showVal: 0, showCatName: 0, showSerName: 0, showPercent: 0, showBubbleSize: 0 };
  return flags({ ...none, [what]: 1 });
}

/** The cells' own format serves, unless the spec gives units. */
function formatFor({ spec, cells }: Plot, values: number[], exactly = false): XmlElement {
  const isOwn = cells?.values && cells.values !== "General" && !spec.prefix && !spec.suffix;
  return formatElement(isOwn ? undefined : valueFormat(spec, values, exactly), cells?.values);
}

function pieLooks({ spec, text }: Plot): Children {
  const values = spec.series[0]?.values ?? [];
  const total = values.reduce<number>((sum, value) => sum + (value ?? 0), 0);
  const first = spec.firstSlice;
  const fillAt = (idx: number): Colour => (first ? (colourAfter(first, idx) as Colour) : accentAt(idx));
  const slices = values.map((_, idx) =>
    chartNode("dPt", flags({ idx, bubble3D: 0 }), chartNode("spPr", solidFill(fillAt(idx)), stroke("bg1", 1.5))),
  );
  const unlabelled = values.map(
    (value, idx) => (value ?? 0) / total < THIN_SLICE && chartNode("dLbl", flags({ idx, delete: 1 })),
  );
  const style = [formatElement("0%"), textStyle({ size: text.size + 1, bold: true, colour: "tx1" }, "none")];
  return [slices, chartNode("dLbls", unlabelled, style, flags({ dLblPos: "outEnd" }), showing("showPercent"))];
}

/** How a series looks. `format` is that of its values, if they are written. */
function seriesLooks(plot: Plot, index: number, format: XmlElement | false): Children {
  const { type, series, stacked, labels } = plot.spec;
  const own = series[index]?.color as Colour | undefined;
  const colour = own ?? accentAt(index);
  if (type === "pie") return pieLooks(plot);
  if (type === "area") return chartNode("spPr", solidFill(colour, series.length > 1 && !stacked ? SHEER : undefined));
  if (type === "bar") {
    const ink = stacked && inkOn(own ?? colourAt(index)) === "#ffffff" ? "bg1" : "tx1";
    const style = [textStyle({ ...plot.text, colour: ink }, "none"), flags({ dLblPos: stacked ? "ctr" : "outEnd" })];
    const written = format && chartNode("dLbls", format.clone(), style, showing("showVal"));
    return [chartNode("spPr", solidFill(colour)), flags({ invertIfNegative: 0 }), written];
  }
  const dot =
    type === "scatter" || labels.length <= MOST_DOTS
      ? [flags({ symbol: "circle", size: 7 }), chartNode("spPr", solidFill(colour), stroke(colour, 0.75))]
      : flags({ symbol: "none" });
  const line = chartNode("spPr", stroke(type === "scatter" ? undefined : colour, 2.25));
  return [line, chartNode("marker", dot), flags({ smooth: 0 })];
}

function axes(plot: Plot, sideways: boolean): Children {
  const { spec, text, cells } = plot;
  const { type, labelTitle, valueTitle } = spec;
  const head = (axId: number, axPos: string, scaling: Children): Children => [
    flags({ axId }),
    chartNode("scaling", scaling),
    flags({ delete: 0, axPos }),
  ];
  const ticks = (tickLblPos: string): Children => flags({ majorTickMark: "none", minorTickMark: "none", tickLblPos });
  const labels = chartNode(
    type === "scatter" ? "valAx" : "catAx",
    head(1, sideways ? "l" : "b", flags({ orientation: sideways ? "maxMin" : "minMax" })),
    [titleElement(labelTitle, text, sideways), formatElement(undefined, cells?.labels), ticks("low")],
    [
      chartNode("spPr", stroke("muted", 0.75)),
      leftwardStyle(spec.labels, text),
      flags({ crossAx: 2, crosses: "autoZero" }),
    ],
    flags(type === "scatter" ? { crossBetween: "midCat" } : { auto: 0, noMultiLvlLbl: 0 }),
  );
  const ends = spansOf(spec).flatMap((spans) => spans.map((span) => span?.to ?? null));
  const fromZero = type === "bar" || type === "area";
  const steps = scaleFor(ends, AXIS_STEPS, { fromZero }).ticks.map(({ value }) => Number(value.toPrecision(12)));
  const [first = 0, second = 1] = steps;
  // Left alone, Office starts the axis above zero when the values are close, and the bars then mislead. All else is
  // left to it where the values are a sheet's, and may change.
  const min = !cells || (fromZero && first === 0) ? first : undefined;
  const majorUnit = cells ? undefined : Number((second - first).toPrecision(1));
  const crossBetween = /bar|line/.test(type) ? "between" : "midCat";
  const values = chartNode(
    "valAx",
    head(2, sideways ? "b" : "l", flags({ orientation: "minMax", min })),
    [chartNode("majorGridlines", chartNode("spPr", stroke("rule", 0.75))), titleElement(valueTitle, text, !sideways)],
    [formatFor(plot, steps, true), ticks(sideways ? "nextTo" : "low"), chartNode("spPr", stroke())],
    flags({ crossAx: 1, crosses: sideways ? "max" : "autoZero", crossBetween, majorUnit }),
  );
  return [labels, values];
}

export function plotArea(plot: Plot): XmlElement {
  const { spec, width, height, text } = plot;
  const { type, stacked, labels, series } = spec;
  const sideways = liesSideways(spec, width, height);
  const ems = (sideways ? height : width) / text.size / (labels.length * (stacked ? 1 : series.length));
  const values = series.flatMap((each) => each.values.filter((value) => value !== null));
  const format = ems >= LABEL_ROOM[sideways ? "sideways" : "upright"] && formatFor(plot, values);
  const drawn = plot.data.map((data, idx) =>
    chartNode("ser", flags({ idx, order: idx }), data, seriesLooks(plot, idx, format)),
  );
  const [before = {}, after = {}] = {
    bar: [
      { barDir: sideways ? "bar" : "col", grouping: stacked ? "stacked" : "clustered" },
      { gapWidth: 60, overlap: stacked ? 100 : -5 },
    ],
    line: [{ grouping: "standard" }, { marker: 1 }],
    area: [{ grouping: stacked ? "stacked" : "standard" }],
    scatter: [{ scatterStyle: "lineMarker" }],
    pie: [{}, { firstSliceAng: 0 }],
  }[type] as Array<Record<string, string | number>>;
  const hasAxes = type !== "pie";
  const content = [flags({ ...before, varyColors: +!hasAxes }), drawn, flags(after)];
  const chart = chartNode(`${type}Chart`, content, hasAxes && [flags({ axId: 1 }), flags({ axId: 2 })]);
  return chartNode("plotArea", chartNode("layout"), chart, hasAxes && axes(plot, sideways));
}

import { liesSideways } from "../../charts/draw.js";
import { spansOf } from "../../charts/marks.js";
import { extent, scaleFor } from "../../charts/numbers.js";
import { colourAt, inkOn } from "../../charts/palette.js";
import type { ChartSpec } from "../../charts/spec.js";
import { escapeXml } from "../../xml/escape.js";
import type { Frame } from "../read/geometry.js";
import { dataWorkbook, seriesData } from "./chart-data.js";
import type { Panel } from "./fitting.js";
import {
  DRAWING_NAMESPACES,
  type Drawn,
  emu,
  fill,
  graphic,
  type Look,
  label,
  OOXML,
  paragraph,
  runStyle,
} from "./markup.js";

const NAMESPACE = `xmlns:c="${OOXML}/drawingml/2006/chart"`;
const TEXT: Look = { size: 13, bold: false, colour: "muted" };
const TITLE: Look = { size: 16, bold: true, colour: "tx2" };
const UNWRAPPED = ' wrap="none"';
const AXIS_STEPS = 5;
const THEME_ACCENTS = 6;
/** The points along the axis that a bar needs for its value to be written at it. */
const LABEL_ROOM = { upright: 62, sideways: 22 };
/** A line with more points than this has no dots. */
const MOST_DOTS = 24;
/** A slice smaller than this has no room for its share. */
const THIN_SLICE = 0.03;
const MAX_DECIMALS = 8;

/** Elements that each hold one value, in the order given, which the schema fixes. */
function flags(values: Record<string, string | number>): string {
  return Object.entries(values).reduce((all, [name, value]) => `${all}<c:${name} val="${value}"/>`, "");
}

function paint(index: number, own?: string): string {
  if (!own && index < THEME_ACCENTS) return fill(`accent${index + 1}`);
  return fill((own ?? colourAt(index)) as `#${string}`);
}

function line(colour: string, width: number): string {
  return `<a:ln w="${emu(width)}">${colour}<a:round/></a:ln>`;
}

function textStyle(look: Look, wrap = ""): string {
  return `<c:txPr><a:bodyPr${wrap}/><a:lstStyle/><a:p><a:pPr>${runStyle("defRPr", look)}</a:pPr></a:p></c:txPr>`;
}

function title(text: string | undefined, look: Look, upright = false): string {
  if (!text) return "";
  const settings = upright ? '<a:bodyPr rot="-5400000" vert="horz"/>' : "<a:bodyPr/>";
  return `<c:title><c:tx><c:rich>${settings}<a:lstStyle/>${paragraph(text, look)}</c:rich></c:tx>${flags({ overlay: 0 })}</c:title>`;
}

function numberFormat(code: string): string {
  return `<c:numFmt formatCode="${escapeXml(code)}" sourceLinked="0"/>`;
}

/** A format with the spec's units, and the fewest decimals that show these values: exactly, or to three figures. */
function valueFormat({ prefix = "", suffix = "" }: ChartSpec, values: number[], exactly = false): string {
  const [smallest, largest] = extent(values.filter(Boolean).map(Math.abs));
  const [unit, scaling] =
    smallest >= 1e9 ? [1e9, ',,,"B"'] : largest >= 1e6 && smallest >= 1e5 ? [1e6, ',,"M"'] : [1, ""];
  const enough = (decimals: number): boolean =>
    values.every((value) => {
      const scaled = (Math.abs(value) / unit) * 10 ** decimals;
      return (
        Math.abs(scaled - Math.round(scaled)) < 1e-6 ||
        (!exactly && scaled >= 10 && (largest / unit) * 10 ** decimals >= 100)
      );
    });
  let decimals = 0;
  while (decimals < MAX_DECIMALS && !enough(decimals)) decimals++;
  const literal = (text: string): string => text && `"${text.replaceAll('"', '"\\""')}"`;
  const [before, after] = [literal(prefix), literal(suffix)];
  const amount = `${before}#,##0${decimals ? "." : ""}${"0".repeat(decimals)}${scaling}${after}`;
  return numberFormat(`${amount};-${amount};${before}0${after}`);
}

/** What follows the position in a set of data labels. */
function showing(what: "showVal" | "showPercent"): string {
  return flags({
    showLegendKey: 0,
    showVal: 0,
    showCatName: 0,
    showSerName: 0,
    showPercent: 0,
    showBubbleSize: 0,
    [what]: 1,
  });
}

function valuesOf({ series }: ChartSpec): number[] {
  return series.flatMap(({ values }) => values.filter((value) => value !== null));
}

function pieLooks({ series }: ChartSpec): string {
  const values = series[0]?.values ?? [];
  const total = values.reduce<number>((sum, value) => sum + (value ?? 0), 0);
  const slices = values.map(
    (_, at) =>
      `<c:dPt>${flags({ idx: at, bubble3D: 0 })}<c:spPr>${paint(at)}${line(fill("bg1"), 1.5)}</c:spPr></c:dPt>`,
  );
  const unlabelled = values.map((value, at) =>
    (value ?? 0) / total < THIN_SLICE ? `<c:dLbl>${flags({ idx: at, delete: 1 })}</c:dLbl>` : "",
  );
  const style = numberFormat("0%") + textStyle({ size: 14, bold: true, colour: "tx1" }, UNWRAPPED);
  return `${slices.join("")}<c:dLbls>${unlabelled.join("")}${style}${flags({ dLblPos: "outEnd" })}${showing("showPercent")}</c:dLbls>`;
}

/** What comes between a series' name and its data. `format` is that of its values, if they are written. */
function seriesLooks(spec: ChartSpec, index: number, format: string): string {
  const own = spec.series[index]?.color;
  const colour = paint(index, own);
  if (spec.type === "pie") return pieLooks(spec);
  if (spec.type === "area") {
    // Areas that are not stacked lie over each other.
    const sheer = spec.series.length > 1 && !spec.stacked;
    return `<c:spPr>${sheer ? colour.replace(/<(a:\w+Clr)([^>]*)\/>/, '<$1$2><a:alpha val="55000"/></$1>') : colour}</c:spPr>`;
  }
  if (spec.type === "bar") {
    const ink = spec.stacked && inkOn(own ?? colourAt(index)) === "#ffffff" ? "bg1" : "tx1";
    const place = flags({ dLblPos: spec.stacked ? "ctr" : "outEnd" });
    const labels =
      format &&
      `<c:dLbls>${format}${textStyle({ ...TEXT, colour: ink }, UNWRAPPED)}${place}${showing("showVal")}</c:dLbls>`;
    return `<c:spPr>${colour}</c:spPr>${flags({ invertIfNegative: 0 })}${labels}`;
  }
  const dotted = spec.type === "scatter" || spec.labels.length <= MOST_DOTS;
  const dot = dotted
    ? `${flags({ symbol: "circle", size: 7 })}<c:spPr>${colour}${line(colour, 0.75)}</c:spPr>`
    : flags({ symbol: "none" });
  return `<c:spPr>${line(spec.type === "scatter" ? "<a:noFill/>" : colour, 2.25)}</c:spPr><c:marker>${dot}</c:marker>`;
}

function axes(spec: ChartSpec, sideways: boolean): string {
  const { type, labelTitle, valueTitle } = spec;
  const ends = spansOf(spec).flatMap((spans) => spans.map((span) => span?.to ?? null));
  const fromZero = type === "bar" || type === "area";
  const head = (id: number, position: string, scaling: string): string =>
    `${flags({ axId: id })}<c:scaling>${scaling}</c:scaling>${flags({ delete: 0, axPos: position })}`;
  const ticks = (tickLblPos: string): string => flags({ majorTickMark: "none", minorTickMark: "none", tickLblPos });
  const base = `${title(labelTitle, TEXT, sideways)}${numberFormat("General")}${ticks("low")}<c:spPr>${line(fill("muted"), 0.75)}</c:spPr>`;
  const labels =
    head(1, sideways ? "l" : "b", flags({ orientation: sideways ? "maxMin" : "minMax" })) +
    base +
    flags({ crossAx: 2, crosses: "autoZero" });
  // Left alone, PowerPoint starts the axis above zero when the values are close, and the bars then mislead.
  const steps = scaleFor(ends, AXIS_STEPS, { fromZero }).ticks.map(({ value }) => Number(value.toPrecision(12)));
  const [min = 0, second = 1] = steps;
  const majorUnit = Number((second - min).toPrecision(1));
  const grid = `<c:majorGridlines><c:spPr>${line(fill("rule"), 0.75)}</c:spPr></c:majorGridlines>`;
  const crossing = {
    crossAx: 1,
    crosses: sideways ? "max" : "autoZero",
    crossBetween: /bar|line/.test(type) ? "between" : "midCat",
  };
  const first =
    type === "scatter"
      ? `<c:valAx>${labels}${flags({ crossBetween: "midCat" })}</c:valAx>`
      : `<c:catAx>${labels}${flags({ auto: 0, noMultiLvlLbl: 1 })}</c:catAx>`;
  return `${first}<c:valAx>${head(2, sideways ? "b" : "l", flags({ orientation: "minMax", min }))}${grid}${title(valueTitle, TEXT, !sideways)}
${valueFormat(spec, steps, true)}${ticks(sideways ? "nextTo" : "low")}<c:spPr><a:ln><a:noFill/></a:ln></c:spPr>${flags({ ...crossing, majorUnit })}</c:valAx>`;
}

function plot(spec: ChartSpec, { width, height }: Frame): string {
  const { type, stacked, labels, series } = spec;
  const sideways = liesSideways(spec, width, height);
  const bars = labels.length * (stacked ? 1 : series.length);
  const roomy = sideways ? height / bars >= LABEL_ROOM.sideways : width / bars >= LABEL_ROOM.upright;
  const format = roomy ? valueFormat(spec, valuesOf(spec)) : "";
  const straight = type === "line" || type === "scatter" ? flags({ smooth: 0 }) : "";
  const drawn = seriesData(spec).map(
    ({ name, data }, at) =>
      `<c:ser>${flags({ idx: at, order: at })}${name}${seriesLooks(spec, at, format)}${data}${straight}</c:ser>`,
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
  const content = flags({ ...before, varyColors: +(type === "pie") }) + drawn.join("") + flags(after);
  if (type === "pie") return `<c:pieChart>${content}</c:pieChart>`;
  return `<c:${type}Chart>${content}${flags({ axId: 1 })}${flags({ axId: 2 })}</c:${type}Chart>${axes(spec, sideways)}`;
}

/** The chart's part. Its one relationship is to its workbook. */
function chartPart(spec: ChartSpec, frame: Frame): string {
  const keyed = spec.type === "pie" || spec.series.length > 1;
  const legend = keyed
    ? `<c:legend>${flags({ legendPos: spec.type === "pie" ? "r" : "t", overlay: 0 })}</c:legend>`
    : "";
  const heading = title(spec.title, TITLE) + flags({ autoTitleDeleted: +!spec.title });
  return `<c:chartSpace ${NAMESPACE} ${DRAWING_NAMESPACES}>${flags({ roundedCorners: 0 })}
<c:chart>${heading}<c:plotArea><c:layout/>${plot(spec, frame)}</c:plotArea>${legend}${flags({ plotVisOnly: 1, dispBlanksAs: "gap" })}</c:chart>
<c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>${textStyle(TEXT)}<c:externalData r:id="rId1">${flags({ autoUpdate: 0 })}</c:externalData></c:chartSpace>`;
}

/** A native chart, whose data can be edited in PowerPoint. */
export function chartPanel(spec: ChartSpec): Panel {
  const description = `${spec.type} chart: ${spec.title || spec.series.map(({ name }) => name).join(", ")}`;
  return {
    kind: "figure",
    fits: () => true,
    draw(frame) {
      const chart: Drawn = (id, link) => {
        const part = link({ type: "chart", xml: chartPart(spec, frame), workbook: dataWorkbook(spec) });
        return graphic(label(id, "chart", description), frame, "chart", `<c:chart ${NAMESPACE} r:id="${part}"/>`);
      };
      return { shapes: [chart] };
    },
  };
}

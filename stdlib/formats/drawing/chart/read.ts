import type { Part } from "../../opc/package.js";
import { dateFromSerial, dateKindOf, textOf } from "../../workbook/values.js";
import type { XmlElement } from "../../xml/element.js";
import { isTrue } from "../../xml/values.js";
import { oneLine, paragraphTexts } from "../read-text.js";

type Maybe = XmlElement | undefined;

/** What a chart keeps of one range of its workbook, by index. */
type Points = Map<number, { value: string; format: string }>;

export interface SeriesPoint {
  /** Its category, outermost group first, or its x value. Empty if the chart has none. */
  label: string[];
  value: number | null;
  /** The value as text: a percentage is one, and a bubble has its size. */
  shown: string;
}

export interface ChartContent {
  /** Such as `bar`, `scatter` or `waterfall`. A combination is like `bar+line`. */
  type: string;
  /** The chart's own, then its axes'. */
  titles: string[];
  series: Array<{ name: string; points: SeriesPoint[] }>;
}

/** Between the levels of a grouped label. */
const LEVEL_MARK = " / ";
/** Excel's precision. Digits beyond it are noise. */
const DIGITS = 15;

function pointsIn(holder: XmlElement, axisFormat = ""): Points {
  const stated = holder.child("c:formatCode")?.text ?? holder.attributes.formatCode;
  const isText = /^c:(str|lvl)/.test(holder.name) || holder.parent?.name === "cx:strDim";
  const usual = isText ? "@" : stated && stated !== "General" ? stated : axisFormat;
  return new Map(
    holder.all("c:pt", "cx:pt").map((point) => {
      const value = (point.child("c:v") ?? point).text;
      return [Number(point.attributes.idx), { value, format: point.attributes.formatCode ?? usual }];
    }),
  );
}

/** The levels of a range, innermost first. All but grouped labels have one. */
function levelsOf(source: Maybe, axisFormat?: string): Points[] {
  // What an extension holds is filtered out of the chart.
  const shown = [source, ...(source?.children ?? [])].flatMap((each) => each?.children ?? []);
  const holders = shown.flatMap((each) => (each.name === "c:multiLvlStrCache" ? each.all("c:lvl") : each));
  return holders
    .filter(({ name }) => /:((str|num)(Cache|Lit)|lvl)$/.test(name))
    .map((each) => pointsIn(each, axisFormat));
}

function numberIn(text = ""): number | null {
  return text.trim() === "" || !Number.isFinite(Number(text)) ? null : Number(Number(text).toPrecision(DIGITS));
}

function shownAs({ value, format }: { value: string; format: string }, date1904: boolean): string {
  const number = format === "@" ? null : numberIn(value);
  if (number === null) return oneLine([value]);
  const kind = dateKindOf(format);
  if (kind) return textOf(dateFromSerial(number, kind, date1904));
  return format.replace(/"[^"]*"|\\./g, "").includes("%") ? `${numberIn(`${number * 100}`)}%` : `${number}`;
}

function seriesPoints(labels: Points[], values: Points[], sizes: Points[], date1904: boolean): SeriesPoint[] {
  const indexes = new Set([...labels, ...values].flatMap((points) => [...points.keys()]));
  const groups: string[] = [];
  return [...indexes]
    .sort((one, other) => one - other)
    .map((index) => {
      const text = (points: Points | undefined): string =>
        shownAs(points?.get(index) ?? { value: "", format: "" }, date1904);
      // A group's name is stored only with its first member, and a new group ends those inside it.
      let isNew = false;
      for (const [depth, points] of labels.toReversed().entries()) {
        isNew ||= depth === labels.length - 1 || (text(points) !== "" && text(points) !== groups[depth]);
        if (isNew) groups[depth] = text(points);
      }
      const size = text(sizes[0]);
      const shown = text(values[0]) + (size && ` (size ${size})`);
      return { label: Array.from(groups, (name = "") => name), value: numberIn(values[0]?.get(index)?.value), shown };
    });
}

/** A title or a series' name, whether it is typed or comes from cells. */
function nameIn(text: Maybe): string {
  const cells = levelsOf(text)[0];
  const stated = cells ? Array.from(cells.values(), (point) => shownAs(point, false)) : [];
  return oneLine([
    ...paragraphTexts(text),
    ...stated,
    text?.child("c:v")?.text ?? text?.child("cx:txData", "cx:v")?.text ?? "",
  ]);
}

/** A classic chart's `c:ser` elements, in the order in which they are shown. */
export function seriesElements(root: XmlElement): XmlElement[] {
  const order = (each: XmlElement): number => Number(each.child("c:order")?.attributes.val) || 0;
  const plots = root.child("c:chart", "c:plotArea")?.children ?? [];
  return plots.flatMap((plot) => plot.all("c:ser")).sort((one, other) => order(one) - order(other));
}

/** Whether a chart counts its dates from 1904. */
export function isFrom1904(root: XmlElement): boolean {
  const flag = root.child("c:date1904");
  return flag !== undefined && isTrue(flag.attributes.val ?? "1");
}

function classicSeries(root: XmlElement): ChartContent["series"] {
  const dateAxis = root.descendants("c:dateAx")[0]?.child("c:numFmt")?.attributes.formatCode;
  return seriesElements(root).map((each) => {
    const [labels, values] = [each.all("c:cat", "c:xVal")[0], each.all("c:val", "c:yVal")[0]];
    const sizes = levelsOf(each.child("c:bubbleSize"));
    const points = seriesPoints(levelsOf(labels, dateAxis), levelsOf(values), sizes, isFrom1904(root));
    return { name: nameIn(each.child("c:tx")), points };
  });
}

/** Those of a waterfall, funnel, treemap, sunburst, histogram, box plot or map. */
function extendedSeries(root: XmlElement): ChartContent["series"] {
  const data = new Map(root.descendants("cx:data").map((each) => [each.attributes.id, each.children]));
  return root.descendants("cx:series").flatMap((each) => {
    const dimensions = data.get(each.child("cx:dataId")?.attributes.val ?? "none");
    if (!dimensions || isTrue(each.attributes.hidden)) return [];
    const of = (types: RegExp): Points[] =>
      levelsOf(dimensions.find(({ attributes }) => types.test(attributes.type ?? "")));
    const points = seriesPoints(of(/^(cat|x)$/), of(/^(val|y|size|colorVal|colorStr)$/), [], false);
    return { name: nameIn(each.child("cx:tx")), points };
  });
}

/** The data of a chart's part, classic or extended, from the values that it keeps. */
export function readChart({ xml: root }: Part): ChartContent {
  const isClassic = root.name === "c:chartSpace";
  const types = isClassic
    ? seriesElements(root).map(({ parent }) => parent?.name.replace(/^c:|(3D)?Chart$/g, ""))
    : root.descendants("cx:series").map(({ attributes }) => attributes.layoutId);
  return {
    type: [...new Set(types)].join("+"),
    titles: root.descendants("c:title", "cx:title").flatMap((title) => nameIn(title.all("c:tx", "cx:tx")[0]) || []),
    series: isClassic ? classicSeries(root) : extendedSeries(root),
  };
}

/** A chart's titles, a line for each series, such as `Sales: Q1 = 3; Q2 = 5`, then any words typed on it. */
export function chartLines(chart: Part): string[] {
  const { titles, series } = readChart(chart);
  const lines = series.map(({ name, points }) => {
    const pairs = points.flatMap(({ label, shown }) =>
      shown ? [label.filter(Boolean).join(LEVEL_MARK), shown].filter(Boolean).join(" = ") : [],
    );
    return [name, pairs.join("; ")].filter(Boolean).join(": ");
  });
  // A label with a field in it only repeats the data.
  const labels = chart.xml.descendants("c:dLbl").filter((label) => label.descendants("a:fld").length === 0);
  const typed = [...labels.map((label) => label.child("c:tx")), chart.related("chartUserShapes")?.xml];
  return [...titles, ...lines, ...typed.flatMap(paragraphTexts).map((text) => text.trim())].filter(Boolean);
}

import { DateValue, dateKindOf } from "../../workbook/values.js";
import type { XmlElement } from "../../xml/element.js";
import { solidFill } from "../paint.js";
import { oneLine } from "../read-text.js";
import { suitAxes } from "./axes.js";
import { DATE_FORMAT, type DataSheet, rangeElement } from "./data.js";
import { titleElement } from "./markup.js";
import { labelRange, type NewData, type NewLabel } from "./new-data.js";
import { accentAt } from "./plot.js";
import { type ChartContent, isFrom1904, seriesElements } from "./read.js";

function formatIn(range: XmlElement | undefined): string | undefined {
  return range?.descendants("c:formatCode")[0]?.text;
}

function indexIn(holder: XmlElement): number {
  return Number(holder.child("c:idx")?.attributes.val);
}

/** A copy of a series or a point, with the theme's next colour. */
function another(model: XmlElement, idx: number): XmlElement {
  const copy = model.clone().removeAll("c:extLst", "c:dPt", "c:trendline", "c:errBars", "c:explosion");
  copy.child("c:idx")?.set({ val: idx });
  copy.child("c:dLbls")?.removeAll("c:dLbl");
  const isLine = /line|scatter|radar/.test(model.parent?.name ?? "");
  const looks = [copy.child("c:spPr"), copy.child("c:marker", "c:spPr")];
  for (const holder of isLine ? looks.flatMap((each) => [each, each?.child("a:ln")]) : looks) {
    for (const fill of holder?.all("a:solidFill", "a:gradFill") ?? []) fill.replaceWith(solidFill(accentAt(idx)));
  }
  return copy;
}

/** The element for each new series: the one that had its name, or else the next that is free, or else a new one. */
function matchSeries(root: XmlElement, old: ChartContent["series"], { series }: NewData): XmlElement[] {
  const elements = seriesElements(root);
  const free = new Set(elements);
  const take = (found: XmlElement | undefined): XmlElement | undefined =>
    found && free.delete(found) ? found : undefined;
  const named = series.map(({ name }) => take(elements.find((each, at) => free.has(each) && old[at]?.name === name)));
  let idx = Math.max(...elements.map(indexIn));
  const matched: XmlElement[] = [];
  for (const found of named) {
    const model = matched.at(-1) ?? (elements[0] as XmlElement);
    const chosen = found ?? take([...free][0]) ?? another(model, ++idx);
    if (!chosen.parent) model.after(chosen);
    matched.push(chosen);
  }
  for (const unused of free) unused.remove();
  if (free.size > 0) root.child("c:chart", "c:legend")?.removeAll("c:legendEntry");
  // Some programs go by the order in the file.
  for (const [val, each] of matched.entries()) {
    each.child("c:order")?.set({ val });
    const last = each.parent?.all("c:ser").at(-1);
    if (last !== each) last?.after(each);
  }
  return matched;
}

/** What was set for single points, or came from other cells, belonged to the old data. */
function clearPoints(series: XmlElement, count: number, oldCount: number, warn: (text: string) => void): void {
  const points = series.all("c:dPt");
  const last = points.at(-1);
  if (last && /pie|doughnut/i.test(series.parent?.name ?? "") && points.length >= oldCount) {
    for (let idx = oldCount; idx < count; idx++) series.add(another(last, idx));
  }
  for (const each of series.descendants("c:dPt", "c:dLbl")) if (indexIn(each) >= count) each.remove();
  const typed = series
    .descendants("c:dLbl")
    .filter(
      (label) =>
        label.child("c:tx") && !label.descendants("a:fld").some(({ attributes }) => attributes.type !== "CELLRANGE"),
    );
  const fromCells = [
    ...series.all("c:errBars").filter((bars) => bars.descendants("c:f", "c:numLit").length > 0),
    ...series.descendants("c15:datalabelsRange").flatMap(({ parent }) => parent ?? []),
  ];
  for (const each of [...typed, ...fromCells]) each.remove();
  for (const flag of series.descendants("c15:showDataLabelsRange")) flag.set({ val: 0 });
  if (typed.length + fromCells.length > 0)
    warn("its typed labels or error bars were for the old values, and are removed.");
}

/** Gives new data to a bar, line, pie, area, scatter, bubble or radar chart, or a combination of them. */
export function setClassic(
  root: XmlElement,
  old: ChartContent,
  data: NewData,
  labels: NewLabel[],
  sheet: DataSheet,
  warn: (text: string) => void,
): void {
  if (old.type === "pie" && data.series.length > Math.max(1, old.series.length)) {
    throw new RangeError(
      `a pie shows one series, and ${data.series.length} were given. Give one, or add a slide with a bar chart.`,
    );
  }
  const isScatter = /scatter|bubble/.test(old.type);
  const [across, up] = isScatter ? ["c:xVal", "c:yVal"] : ["c:cat", "c:val"];
  const before = seriesElements(root);
  const stated = formatIn(before[0]?.child(across));
  const dateFormat = dateKindOf(stated ?? "")
    ? stated
    : root.descendants("c:dateAx").length > 0
      ? DATE_FORMAT
      : undefined;
  const given = isScatter
    ? labels.map((label) => (`${label}`.trim() && Number.isFinite(Number(label)) ? Number(label) : label))
    : labels;
  const range = labelRange(given, dateFormat, dateFormat ? undefined : stated);
  const shared = data.series.every(({ x }) => x) ? range : sheet.add("", range).range;
  for (const [index, series] of matchSeries(root, old.series, data).entries()) {
    const was = old.series[before.indexOf(series)];
    const {
      name = was?.name ?? `Series ${index + 1}`,
      values,
      x,
      sizes,
    } = data.series[index] as NewData["series"][number];
    if (x && !isScatter)
      throw new RangeError(
        `series[${index}] has x, which is for a scatter or bubble chart. This is a ${old.type} chart: give labels.`,
      );
    if (!sizes === (old.type === "bubble"))
      throw new RangeError(
        `series[${index}]: a bubble chart needs sizes, and no other takes them. This is a ${old.type} chart.`,
      );
    series.put(
      rangeElement(across, x ? sheet.add("", { columns: [x], format: stated }).range : shared, isFrom1904(root)),
    );
    const added = sheet.add(name, { columns: [values], format: formatIn(series.child(up)) });
    series.put(rangeElement("c:tx", added.name));
    series.put(rangeElement(up, added.range));
    if (sizes) series.put(rangeElement("c:bubbleSize", sheet.add("Size", { columns: [sizes] }).range));
    clearPoints(series, values.length, was?.points.length ?? 0, warn);
  }
  // Series and labels that were filtered out of sight are kept in extensions.
  for (const each of root.descendants()) if (/^c15:(filtered|categoryFilter)/.test(each.name)) each.parent?.remove();
  root.removeAll("c:pivotSource");
  for (const title of root.descendants("c:title")) {
    const typed =
      title.child("c:tx", "c:strRef") && titleElement(oneLine(title.descendants("c:v").map(({ text }) => text)), {});
    if (typed) title.child("c:tx")?.replaceWith(...typed.all("c:tx"));
  }
  const kind = range.columns.length > 1 ? "groups" : range.columns[0]?.[0] instanceof DateValue ? "dates" : "plain";
  suitAxes(root.ensure("c:chart", "c:plotArea"), kind);
}

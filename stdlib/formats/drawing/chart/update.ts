import type { Part } from "../../opc/package.js";
import { DateValue, dateKindOf } from "../../workbook/values.js";
import { element, xml } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { rewriteText } from "../edit-text.js";
import { solidFill } from "../paint.js";
import { oneLine } from "../read-text.js";
import { suitAxes } from "./axes.js";
import { type ChartRange, DATE_FORMAT, DataSheet, isNumeric, pointElements, rangeElement } from "./data.js";
import { flags, titleElement } from "./markup.js";
import { labelRange, type NewData, type NewLabel, requireLengths } from "./new-data.js";
import { seriesColour } from "./plot.js";
import { type ChartContent, isFrom1904, readChart, seriesElements } from "./read.js";

function formatIn(range: XmlElement | undefined): string | undefined {
  return range?.descendants("c:formatCode")[0]?.text ?? range?.descendants("cx:lvl")[0]?.attributes.formatCode;
}

function indexIn(holder: XmlElement): number {
  return Number(holder.child("c:idx")?.attributes.val ?? holder.attributes.idx);
}

/** A copy of a series or a point, with the theme's next colour. */
function another(model: XmlElement, idx: number): XmlElement {
  const copy = model.clone().removeAll("c:extLst", "c:dPt", "c:trendline", "c:errBars", "c:explosion");
  copy.child("c:idx")?.set({ val: idx });
  copy.child("c:dLbls")?.removeAll("c:dLbl");
  const isLine = /line|scatter|radar/.test(model.parent?.name ?? "");
  const looks = [copy.child("c:spPr"), copy.child("c:marker", "c:spPr")];
  for (const holder of isLine ? looks.flatMap((each) => [each, each?.child("a:ln")]) : looks) {
    for (const fill of holder?.all("a:solidFill", "a:gradFill") ?? []) fill.replaceWith(solidFill(seriesColour(idx)));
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

function setClassic(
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

function dimension(name: string, type: string | undefined, range: ChartRange): XmlElement {
  const formatCode = name === "cx:numDim" && isNumeric(range) ? (range.format ?? "General") : undefined;
  const levels = range.columns.map((values) => {
    // Unlike a classic chart, it names the group of every point.
    let group: (typeof values)[number] = null;
    const named = values === range.columns.at(-1) ? values : values.map((value) => (group = value ?? group));
    return element("cx:lvl", { ptCount: values.length, formatCode }, pointElements("cx", named));
  });
  return element(name, { type }, [element("cx:f", {}, range.formula), levels.reverse()]);
}

function setExtended(root: XmlElement, old: ChartContent, data: NewData, labels: NewLabel[], sheet: DataSheet): void {
  const all = root.descendants("cx:series").filter((each) => each.child("cx:dataId"));
  const shown = all.filter(({ attributes }) => !/^(1|true)$/.test(attributes.hidden ?? ""));
  if (shown.length !== data.series.length) {
    throw new RangeError(
      `this ${old.type} chart has ${shown.length} series, and ${data.series.length} were given. Give it as many.`,
    );
  }
  const shared = sheet.add(
    "",
    labelRange(
      labels.map((label) => [label].flat().map(String)),
      undefined,
    ),
  ).range;
  const sets = root.descendants("cx:data");
  const made = shown.map((series, index) => {
    const { name = old.series[index]?.name ?? "", values } = data.series[index] as NewData["series"][number];
    const set = sets.find(({ attributes }) => attributes.id === series.child("cx:dataId")?.attributes.val);
    const numbers = set?.child("cx:numDim");
    const added = sheet.add(name, { columns: [values], format: formatIn(numbers) });
    series
      .removeAll("cx:tx")
      .children[0]?.before(
        xml`<cx:tx><cx:txData><cx:f>${added.name.formula}</cx:f><cx:v>${name}</cx:v></cx:txData></cx:tx>`,
      );
    series.child("cx:dataId")?.set({ val: index });
    // A waterfall's last bar is still its total.
    const oldLast = (old.series[index]?.points.length ?? 0) - 1;
    for (const total of series.descendants("cx:subtotals").flatMap((each) => each.all("cx:idx"))) {
      if (Number(total.attributes.val) === oldLast) total.set({ val: values.length - 1 });
      else if (Number(total.attributes.val) >= values.length - 1) total.remove();
    }
    for (const each of series.descendants("cx:dataPt", "cx:dataLabel", "cx:dataLabelHidden"))
      if (indexIn(each) >= values.length) each.remove();
    const hasLabels = shared.columns.flat().some((label) => label !== null);
    return element("cx:data", { id: index }, [
      hasLabels && dimension("cx:strDim", "cat", shared),
      dimension("cx:numDim", numbers?.attributes.type ?? "val", added.range),
    ]);
  });
  for (const series of all) if (!shown.includes(series)) series.remove();
  sets[0]?.before(...made);
  for (const set of sets) set.remove();
  for (const scaling of root.descendants("cx:valScaling"))
    scaling.set({ min: undefined, max: undefined, majorUnit: undefined, minorUnit: undefined });
  for (const title of root.descendants("cx:title")) for (const formula of title.descendants("cx:f")) formula.remove();
}

function setTitle(root: XmlElement, text: string): void {
  const chart = root.all("c:chart", "cx:chart")[0] as XmlElement;
  const title = chart.all("c:title", "cx:title")[0];
  const typed = title?.all("c:tx", "cx:tx").find((each) => each.all("c:rich", "cx:rich").length > 0);
  if (chart.name === "c:chart") chart.put(flags({ autoTitleDeleted: +!text })[0] as XmlElement);
  if (text === "") title?.remove();
  else if (typed) rewriteText(typed, [{ text }]);
  else if (chart.name === "c:chart") {
    const made = titleElement(text, {}) as XmlElement;
    if (title) title.setChildren([...made.all("c:tx"), ...title.children.filter(({ name }) => name !== "c:tx")]);
    else chart.add(made);
  } else {
    title?.remove();
    chart.children[0]?.before(
      xml`<cx:title pos="t" align="ctr" overlay="0"><cx:tx><cx:txData><cx:v>${text}</cx:v></cx:txData></cx:tx></cx:title>`,
    );
  }
}

/** Gives a chart other data, and a new workbook that holds just that. It keeps its kind and its looks. */
export function setChartData(chart: Part, data: NewData, warn: (text: string) => void): void {
  const [root, old, sheet] = [chart.xml, readChart(chart), new DataSheet()];
  const [first] = old.series;
  if (!first)
    throw new RangeError("the chart has no series whose looks new ones could take. Add a slide with a new chart.");
  const labels = data.labels ?? first.points.map(({ label }) => (label.length > 1 ? label : (label[0] ?? "")));
  requireLengths(data, labels);
  const isClassic = root.name === "c:chartSpace";
  if (isClassic) setClassic(root, old, data, labels, sheet, warn);
  else setExtended(root, old, data, labels, sheet);
  if (data.title !== undefined) setTitle(root, data.title);
  for (const source of root.descendants("c:externalData", "cx:externalData")) {
    const link = chart.relationship(source.attributes["r:id"]);
    if (link?.external) warn(`its data was linked to ${link.target}, and is now in a workbook inside the deck.`);
    if (link) chart.unlink(link.id);
    source.remove();
  }
  const id = { "r:id": sheet.embedIn(chart) };
  if (isClassic) root.add(element("c:externalData", id, flags({ autoUpdate: 0 })));
  else root.descendants("cx:data")[0]?.before(element("cx:externalData", id));
}

// What a chart's axes and number formats need when its data is replaced.

import { extent } from "../../charts/numbers.js";
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { valueFormat } from "./markup.js";

/** An axis with a fixed step is left to choose its own if it would have fewer or more steps than these. */
const STEPS = { least: 2, most: 12 };
/** A format of `valueFormat`'s, whose decimals and millions were chosen for the values of the time. */
const FITTED_FORMAT = /^(?:"([^"]*)")?#,##0(?:\.0+)?(?:,,,?"[MB]")?(?:"([^"]*)")?;-.*;(?:"\1")?0(?:"\2")?$/;

function axesOf(plot: XmlElement): XmlElement[] {
  const axes = plot.parent?.children.filter(({ name }) => name.endsWith("Ax")) ?? [];
  return plot
    .all("c:axId")
    .flatMap(({ attributes }) => axes.filter((axis) => axis.child("c:axId")?.attributes.val === attributes.val));
}

function numbersIn(series: XmlElement, ...names: string[]): Map<string | undefined, number> {
  const points = series.all(...names).flatMap((range) => range.descendants("c:pt"));
  return new Map(points.map((point) => [point.attributes.idx, Number(point.child("c:v")?.text)]));
}

/** How far a plot's marks reach along an axis. */
function reachOf(plot: XmlElement, names: string[]): number[] {
  const all = plot.all("c:ser").map((series) => numbersIn(series, ...names));
  const grouping = plot.child("c:grouping")?.attributes.val;
  if (grouping !== "stacked") return grouping === "percentStacked" ? [] : all.flatMap((values) => [...values.values()]);
  const sums = new Map<string, number>();
  for (const [idx, value] of all.flatMap((values) => [...values]))
    sums.set(`${idx} ${value < 0}`, (sums.get(`${idx} ${value < 0}`) ?? 0) + value);
  return [...sums.values()];
}

/** Frees the ends and the step of an axis where they would cut off or flatten the values. */
function loosen(axis: XmlElement, values: number[]): void {
  if (values.length === 0) return;
  const [low, high] = extent(values);
  const scaling = axis.ensure("c:scaling");
  const stated = (holder: XmlElement, name: string): number => Number(holder.child(name)?.attributes.val);
  const [min, max] = [stated(scaling, "c:min"), stated(scaling, "c:max")];
  if (low < min) scaling.removeAll("c:min");
  if (high > max || (high > 0 && high * STEPS.most < max)) scaling.removeAll("c:max");
  const span = (stated(scaling, "c:max") || high) - (stated(scaling, "c:min") || Math.min(low, 0));
  const steps = span / stated(axis, "c:majorUnit");
  if (steps < STEPS.least || steps > STEPS.most) axis.removeAll("c:majorUnit", "c:minorUnit");
}

function refitFormats(holders: XmlElement[], values: number[]): void {
  for (const format of holders.flatMap((holder) => holder.descendants("c:numFmt"))) {
    const [whole, prefix, suffix] = FITTED_FORMAT.exec(format.attributes.formatCode ?? "") ?? [];
    if (whole && values.length > 0) format.set({ formatCode: valueFormat({ prefix, suffix }, values) });
  }
}

/** An axis of dates would show other labels as days of 1900. */
function asCategories(axis: XmlElement): void {
  axis.name = "c:catAx";
  axis.removeAll("c:baseTimeUnit", "c:majorUnit", "c:majorTimeUnit", "c:minorUnit", "c:minorTimeUnit");
  axis.child("c:numFmt")?.replaceWith(element("c:numFmt", { formatCode: "General", sourceLinked: 1 }));
}

/** Suits a chart's axes to the data that it now has, and removes plots and axes that have none. */
export function suitAxes(area: XmlElement, labels: "dates" | "groups" | "plain"): void {
  for (const plot of area.children.filter(({ name }) => name.endsWith("Chart")))
    if (!plot.child("c:ser")) plot.remove();
  const plots = area.children.filter(({ name }) => name.endsWith("Chart"));
  for (const axis of area.children.filter(({ name }) => name.endsWith("Ax"))) {
    const users = plots.filter((plot) => axesOf(plot).includes(axis));
    if (users.length === 0) axis.remove();
    if (axis.name === "c:dateAx") {
      axis.child("c:scaling")?.removeAll("c:min", "c:max");
      if (labels !== "dates") asCategories(axis);
    }
    if (labels === "groups") axis.child("c:noMultiLvlLbl")?.set({ val: 0 });
    if (axis.name !== "c:valAx") continue;
    const isAcross = users.some((plot) => /scatter|bubble/.test(plot.name) && axesOf(plot)[0] === axis);
    const values = users.flatMap((plot) => reachOf(plot, isAcross ? ["c:xVal"] : ["c:val", "c:yVal"]));
    loosen(axis, values);
    const step =
      Number(axis.child("c:majorUnit")?.attributes.val) ||
      10 ** Math.floor(Math.log10(extent(values.map(Math.abs))[1] / 3 || 1));
    refitFormats([axis], values.length > 0 ? [step] : []);
  }
  const series = plots.flatMap((plot) => plot.all("c:ser"));
  refitFormats(
    series,
    series.flatMap((each) => [...numbersIn(each, "c:val", "c:yVal").values()]),
  );
}

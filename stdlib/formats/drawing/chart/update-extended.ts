import { element, xml } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { isTrue } from "../../xml/values.js";
import { type ChartRange, type DataSheet, isNumeric, pointElements } from "./data.js";
import { labelRange, type NewData, type NewLabel } from "./new-data.js";
import type { ChartContent } from "./read.js";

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

/** Gives new data to one of the newer kinds of chart, such as a waterfall, funnel or treemap. */
export function setExtended(
  root: XmlElement,
  old: ChartContent,
  data: NewData,
  labels: NewLabel[],
  sheet: DataSheet,
): void {
  const all = root.descendants("cx:series").filter((each) => each.child("cx:dataId"));
  const shown = all.filter(({ attributes }) => !isTrue(attributes.hidden));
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
    const added = sheet.add(name, { columns: [values], format: numbers?.child("cx:lvl")?.attributes.formatCode });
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
      if (Number(each.attributes.idx) >= values.length) each.remove();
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

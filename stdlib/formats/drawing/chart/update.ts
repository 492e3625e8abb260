import type { Part } from "../../opc/package.js";
import { element, xml } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { rewriteText } from "../edit-text.js";
import { DataSheet } from "./data.js";
import { flags, titleElement } from "./markup.js";
import { type NewData, requireLengths } from "./new-data.js";
import { readChart } from "./read.js";
import { setClassic } from "./update-classic.js";
import { setExtended } from "./update-extended.js";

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

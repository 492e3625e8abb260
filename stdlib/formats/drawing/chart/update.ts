import { shown } from "../../../../src/support/arguments.js";
import { messageOf } from "../../../../src/support/errors.js";
import { ooxmlKind } from "../../opc/kind.js";
import type { Part } from "../../opc/package.js";
import { element, xml } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { rewriteText } from "../edit-text.js";
import { DataSheet } from "./data.js";
import type { ChartWorkbook } from "./keep-workbook.js";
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

const WAY_OUT = "keepWorkbook: false gives it a new workbook with only its data.";

function unkept(cause: unknown): never {
  throw new Error(`the chart's workbook can't be updated: ${messageOf(cause)} ${WAY_OUT}`, { cause });
}

/** The chart's embedded workbook, if it holds more than the chart shows. */
async function workbookToKeep(chart: Part, warn: (text: string) => void): Promise<ChartWorkbook | undefined> {
  const part = chart.related("package") ?? chart.related("oleObject");
  if (!part) return undefined;
  if (ooxmlKind(part.bytes()) !== "xlsx" || /\.xlsb$/i.test(part.name)) {
    warn("its workbook was not an .xlsx, and is replaced by one that has only the new data.");
    return undefined;
  }
  const { ChartWorkbook } = await import("./keep-workbook.js");
  const book = new ChartWorkbook(part, chart.xml);
  const { otherSheets } = book;
  if (otherSheets.length === 0) return undefined;
  warn(`its workbook has other cells, on ${shown(otherSheets)}, which are kept and may hold old figures. ${WAY_OUT}`);
  return book;
}

/** Gives a chart other data, in its workbook too. It keeps its kind and its looks. */
export async function setChartData(chart: Part, data: NewData, warn: (text: string) => void): Promise<void> {
  const [root, old, sheet] = [chart.xml, readChart(chart), new DataSheet()];
  const [first] = old.series;
  if (!first)
    throw new RangeError("the chart has no series whose looks new ones could take. Add a slide with a new chart.");
  const labels = data.labels ?? first.points.map(({ label }) => (label.length > 1 ? label : (label[0] ?? "")));
  requireLengths(data, labels);
  const book = data.keepWorkbook ? await workbookToKeep(chart, warn).catch(unkept) : undefined;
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
  const kept = await book?.withData(root, sheet, warn).catch(unkept);
  const id = { "r:id": kept ? chart.link("package", kept).id : sheet.embedIn(chart) };
  if (isClassic) root.add(element("c:externalData", id, flags({ autoUpdate: 0 })));
  else root.descendants("cx:data")[0]?.before(element("cx:externalData", id));
}

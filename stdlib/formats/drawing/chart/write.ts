import type { ChartSpec } from "../../charts/spec.js";
import type { Part } from "../../opc/package.js";
import { element, xml } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { namespaceUri } from "../../xml/namespaces.js";
import { solidFill, stateColours, stroke } from "../paint.js";
import { type ChartRange, DataSheet, rangeElement } from "./data.js";
import { chartNode, flags, leftwardStyle, textStyle, titleElement } from "./markup.js";
import { plotArea } from "./plot.js";

/** Where a chart's data is in its workbook. */
export interface ChartCells {
  labels: ChartRange;
  /** For each series of the spec. With no `name`, the spec's is written into the chart. */
  series: Array<{ name?: ChartRange | undefined; values: ChartRange }>;
  date1904?: boolean;
}

/** In points: on a slide, and on a page or sheet. */
const TYPE_SIZE = { far: 13, near: 10 };

function embedded({ type, labels, labelTitle = "", series }: ChartSpec, sheet: DataSheet): ChartCells {
  return {
    labels: sheet.add(labelTitle, { columns: [type === "scatter" ? labels.map(Number) : labels] }).range,
    series: series.map(({ name, values }, index) => {
      const added = sheet.add(name || `Series ${index + 1}`, { columns: [values] });
      return { name: added.name, values: added.range };
    }),
  };
}

/**
 * Adds a native chart to a slide, a document or a sheet's drawing, and gives the `a:graphic` that shows it there. Its
 * size is in points. With `cells` it follows them, and without it has a workbook of its own.
 */
export function addChart(
  owner: Part,
  spec: ChartSpec,
  { width, height, cells }: { width: number; height: number; cells?: ChartCells },
): XmlElement {
  const { format, main } = owner.file;
  const sheet = new DataSheet();
  const { labels, series, date1904 = false } = cells ?? embedded(spec, sheet);
  const [across, up] = spec.type === "scatter" ? ["c:xVal", "c:yVal"] : ["c:cat", "c:val"];
  const data = series.map(({ name, values }, index) => [
    rangeElement("c:tx", name ?? { columns: [[spec.series[index]?.name || `Series ${index + 1}`]] }),
    rangeElement(across, labels, date1904),
    rangeElement(up, values, date1904),
  ]);
  const text = { size: TYPE_SIZE[format === "pptx" ? "far" : "near"], bold: false, colour: "muted" } as const;
  const formats = cells && { labels: labels.format, values: series[0]?.values.format };
  const isPie = spec.type === "pie";
  const keys = isPie ? spec.labels : spec.series.map(({ name }) => name);
  const chart = chartNode(
    "chart",
    titleElement(spec.title, { size: text.size + 3, bold: true, colour: "tx1" }),
    plotArea({ spec, width, height, text, data, cells: formats }),
    (isPie || series.length > 1) &&
      chartNode("legend", flags({ legendPos: isPie ? "r" : "t", overlay: 0 }), leftwardStyle(keys, text)),
    flags({ autoTitleDeleted: +!spec.title, plotVisOnly: 1, dispBlanksAs: "gap" }),
  );
  // On a sheet it lies over the cells' lines.
  const ground = format === "xlsx" ? [solidFill("bg1"), stroke("rule", 0.75)] : [element("a:noFill"), stroke()];
  const settings = flags({ date1904: +date1904, roundedCorners: 0 });
  const root = chartNode("chartSpace", settings, chart, chartNode("spPr", ground), textStyle(text));
  if (!main.related("theme")) stateColours(root);
  const { id, part } = owner.add("chart", root);
  if (!cells) root.add(element("c:externalData", { "r:id": sheet.embedIn(part) }, flags({ autoUpdate: 0 })));
  const uri = namespaceUri("c") as string;
  return xml`<a:graphic><a:graphicData uri="${uri}"><c:chart r:id="${id}"/></a:graphicData></a:graphic>`;
}

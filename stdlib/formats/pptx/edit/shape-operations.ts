import { shown } from "../../../../src/support/arguments.js";
import { chartDescription } from "../../charts/description.js";
import { readChart } from "../../drawing/chart/read.js";
import { setChartData } from "../../drawing/chart/update.js";
import { graphicPart } from "../../drawing/graphic.js";
import type { Part } from "../../opc/package.js";
import type { XmlElement } from "../../xml/element.js";
import type { SlidePicture } from "../create/picture-panel.js";
import { textItemsOf } from "../create/text-panel.js";
import type { Deck } from "../read/deck.js";
import { graphicDataOf, type Shape } from "../read/shapes.js";
import { findShape } from "./find-shape.js";
import type { SlideOperation } from "./schema.js";
import { dropFallback, setPicture, setText } from "./shapes.js";
import { TableEdit } from "./tables.js";
import { dropAnimations, removeShape, unlinking } from "./traces.js";

type ShapeOperation = Extract<SlideOperation, { op: keyof typeof OPERATIONS }>;

/** What each acts on, and how its result is worded. */
const OPERATIONS = {
  setText: ["text", "set the text of"],
  setPicture: ["picture", "set the picture of"],
  chartData: ["chart", "set the data of"],
  removeShape: ["shape", "removed"],
  setCell: ["table", "set a cell of"],
  setTable: ["table", "set every cell of"],
  insertRows: ["table", "added rows to"],
  deleteRows: ["table", "deleted rows of"],
} as const;

function chartIn(shape: Shape): Part {
  const chart = graphicPart(shape.part, graphicDataOf(shape.element));
  if (!chart)
    throw new RangeError(
      `the chart ${shown(shape.name)} is missing from the file. Remove it, and add a slide with a new one.`,
    );
  return chart;
}

/** Brings what the slide says about a chart up to date with its new data. */
function followChart(shape: Shape): void {
  dropFallback(shape);
  const { type, titles, series } = readChart(chartIn(shape));
  const isLost = ({ attributes: { seriesIdx, categoryIdx } }: XmlElement): boolean =>
    Number(seriesIdx) >= series.length || Number(categoryIdx) >= (series[0]?.points.length ?? 0);
  dropAnimations(
    shape.part,
    (target) => target.attributes.spid === shape.ids[0] && target.descendants("a:chart").some(isLost),
  );
  // What it told those who can't see it was about the old data.
  const label = shape.element.children[0]?.child("p:cNvPr");
  if (label?.attributes.descr) label.set({ descr: chartDescription({ type, title: titles[0], series }) });
}

/** Applies an operation on one shape of a slide, and says what it did. */
export async function editShape(
  deck: Deck,
  slide: Part,
  operation: ShapeOperation,
  pictures: ReadonlyMap<string | undefined, SlidePicture>,
  warn: (text: string) => void,
): Promise<string> {
  const [wanted, did] = OPERATIONS[operation.op];
  const shape = findShape(deck, slide, operation.shape, wanted);
  if (operation.op === "chartData") await setChartData(chartIn(shape), operation, warn);
  unlinking(slide, () => {
    switch (operation.op) {
      case "setText": {
        const { text } = operation;
        return setText(
          deck,
          shape,
          Array.isArray(text) ? textItemsOf({ bullets: text }) : text.split("\n").map((line) => ({ text: line })),
        );
      }
      case "setPicture":
        return setPicture(shape, pictures.get(operation.image) as SlidePicture, operation.fit);
      case "chartData":
        return followChart(shape);
      case "removeShape":
        return removeShape(slide, shape.element);
      case "setCell":
        return new TableEdit(shape).setCell(operation.row, operation.column, operation.text);
      case "setTable":
        return new TableEdit(shape).setAll(operation.rows);
      case "insertRows":
        return new TableEdit(shape).insertRows(operation.at, operation.rows);
      case "deleteRows":
        return new TableEdit(shape).deleteRows(operation.at, operation.count);
    }
  });
  return `${did} ${shown(shape.name)}`;
}

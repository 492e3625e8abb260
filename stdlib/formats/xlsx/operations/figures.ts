import * as z from "zod/mini";
import { between, checkArguments, pathArgument, shown } from "../../../../src/support/arguments.js";
import { chartDescription } from "../../charts/description.js";
import { chartSchema } from "../../charts/spec.js";
import type { ChartRange } from "../../drawing/chart/data.js";
import { addChart } from "../../drawing/chart/write.js";
import { emu } from "../../drawing/paint.js";
import { sheetOption } from "../../table/options.js";
import { cornerOf, fixedReference, positionsIn, sizeOf } from "../../workbook/address.js";
import { DateValue, textOf } from "../../workbook/values.js";
import { xml } from "../../xml/build.js";
import { shownValueIn, styleAt } from "../edit/cell-values.js";
import { type ChartedArea, chartValues } from "../edit/chart-caches.js";
import { type DrawingExtent, drawingItems, drawingOf, extentOf, freeShapeId, place } from "../edit/drawings.js";
import type { WorkbookEditor } from "../edit/workbook-editor.js";
import {
  cellsName,
  colorField,
  flag,
  locate,
  sheetIndex,
  target,
  textField,
  type WorkbookOperation,
  withinUse,
  workbookOperation,
} from "./operation.js";

/** In points: about nine columns by twenty rows. */
const USUAL_CHART: DrawingExtent = { width: 480, height: 288 };
/** A picture with no size is made no larger than this. */
const LARGEST_PICTURE: DrawingExtent = { width: 600, height: 450 };
const CHART_EXAMPLE =
  '{ op: "chart", sheet: "Sum", at: "D2", type: "bar", labels: "Data!A2:A9", series: [{ name: "Sales", values: "Data!B2:B9" }] }';
const side = z.optional(between(8, 3000));

/** One row or column of cells, for a chart on the sheet `own`. */
function lineOfCells(book: WorkbookEditor, own: string, at: string): ChartedArea {
  const { sheet, ...whole } = locate(book, { sheet: own, at });
  const area = withinUse({ sheet, ...whole });
  if (area.top < area.bottom && area.left < area.right)
    throw new RangeError(`${shown(at)} must be one row or one column. Give a series for each.`);
  return { sheet, area };
}

function chartRange(book: WorkbookEditor, cells: ChartedArea, areNumbers: boolean): ChartRange {
  const format = areNumbers ? book.styles.formatOf(styleAt(cells.sheet, cornerOf(cells.area))) : undefined;
  return {
    formula: fixedReference(book.nameOf(cells.sheet), cells.area),
    columns: [chartValues(book, cells, areNumbers)],
    format,
  };
}

const chart = workbookOperation(
  CHART_EXAMPLE,
  {
    ...target,
    type: z.enum(["bar", "line", "area", "pie", "scatter"]),
    labels: z.string(),
    series: z
      .array(z.strictObject({ name: textField, values: z.string(), color: z.optional(colorField) }))
      .check(z.minLength(1)),
    title: textField,
    labelTitle: textField,
    valueTitle: textField,
    prefix: textField,
    suffix: textField,
    stacked: flag,
    horizontal: flag,
    width: z.optional(between(120, 3000)),
    height: z.optional(between(120, 3000)),
  },
  async ({ book, calculator }, given) => {
    await calculator.update();
    const { sheet, area } = locate(book, given);
    const own = book.nameOf(sheet);
    const labelCells = lineOfCells(book, own, given.labels);
    const shownLabels = Array.from(positionsIn(labelCells.area), (position) =>
      shownValueIn(book, labelCells.sheet.cell(position)),
    );
    const areDates = shownLabels.every((value) => value instanceof DateValue);
    const labels = chartRange(book, labelCells, areDates || given.type === "scatter");
    const series = given.series.map(({ name, values, color }, index) => {
      const cells = lineOfCells(book, own, values);
      if (sizeOf(cells.area) !== shownLabels.length) {
        throw new RangeError(
          `series[${index}].values has ${sizeOf(cells.area)} cells, and labels has ${shownLabels.length}. Give both without their heading.`,
        );
      }
      const range = chartRange(book, cells, true);
      if (range.columns.flat().every((value) => value === null))
        throw new RangeError(`${cellsName(book, cells)} holds no numbers to draw.`);
      const heading =
        name !== undefined && /!\$?[A-Z]+\$?\d+$/.test(name)
          ? chartRange(book, lineOfCells(book, own, name), false)
          : undefined;
      return {
        cells: { name: heading, values: range },
        spec: { name: heading ? textOf(heading.columns[0]?.[0]) : name, values: range.columns[0], color },
      };
    });
    const { type, title, labelTitle, valueTitle, prefix, suffix, stacked, horizontal } = given;
    const texts = type === "scatter" ? labels.columns[0] : chartValues(book, labelCells, false);
    const drawn = {
      type,
      title,
      labelTitle,
      valueTitle,
      prefix,
      suffix,
      stacked,
      horizontal,
      labels: texts,
      series: series.map(({ spec }) => spec),
    };
    const { chart: spec } = checkArguments(CHART_EXAMPLE, [drawn], { chart: chartSchema });
    const room = sizeOf(area) > 1 ? extentOf(sheet, withinUse({ sheet, area })) : USUAL_CHART;
    const extent = { width: given.width ?? room.width, height: given.height ?? room.height };
    const drawing = drawingOf(sheet);
    const graphic = addChart(drawing, spec, {
      ...extent,
      cells: { labels, series: series.map(({ cells }) => cells), date1904: book.date1904 },
    });
    const id = freeShapeId(drawing);
    const frame = xml`<xdr:graphicFrame macro="">
      <xdr:nvGraphicFramePr><xdr:cNvPr id="${id}" name="Chart ${id - 1}" descr="${chartDescription(spec)}"/><xdr:cNvGraphicFramePr/></xdr:nvGraphicFramePr>
      <xdr:xfrm><a:off x="0" y="0"/><a:ext cx="0" cy="0"/></xdr:xfrm>${graphic}
    </xdr:graphicFrame>`;
    place(book, sheet, cornerOf(area), extent, frame);
    return `put a ${type} chart at ${book.placeOf(sheet, cornerOf(area))}`;
  },
);

const picture = workbookOperation(
  '{ op: "picture", sheet: "Cover", at: "A1", path: "/inbox/logo.png", width: 120 }',
  { ...target, path: pathArgument, width: side, height: side, alt: textField },
  async ({ book, inputs }, { path, width, height, alt, ...given }) => {
    const { sheet, area } = locate(book, given);
    const { pictureOf } = await import("../../report/figures.js");
    const box = sizeOf(area) > 1 ? extentOf(sheet, withinUse({ sheet, area })) : undefined;
    const size = { width: width ?? box?.width, height: height ?? box?.height };
    const room =
      (size.width ?? size.height)
        ? { width: Number.POSITIVE_INFINITY, height: Number.POSITIVE_INFINITY }
        : LARGEST_PICTURE;
    const made = await pictureOf({ image: path, ...size }, inputs, room, book.warnings);
    const drawing = drawingOf(sheet);
    const [id, image] = [freeShapeId(drawing), drawing.addImage(made.bytes, made.type === "jpg" ? "jpeg" : "png")];
    const item = xml`<xdr:pic>
      <xdr:nvPicPr><xdr:cNvPr id="${id}" name="Picture ${id - 1}" descr="${alt ?? ""}"/><xdr:cNvPicPr><a:picLocks noChangeAspect="1"/></xdr:cNvPicPr></xdr:nvPicPr>
      <xdr:blipFill><a:blip r:embed="${image.id}"/><a:stretch><a:fillRect/></a:stretch></xdr:blipFill>
      <xdr:spPr>
        <a:xfrm><a:off x="0" y="0"/><a:ext cx="${emu(made.width)}" cy="${emu(made.height)}"/></a:xfrm>
        <a:prstGeom prst="rect"><a:avLst/></a:prstGeom>
      </xdr:spPr>
    </xdr:pic>`;
    place(book, sheet, cornerOf(area), made, item);
    return `put ${path} at ${book.placeOf(sheet, cornerOf(area))}`;
  },
);

function removal(op: string, kind: string, names: string[]): WorkbookOperation {
  return workbookOperation(
    `{ op: "${op}", sheet: "Sum", number: 1 }`,
    { sheet: sheetOption, number: z._default(z.int().check(z.minimum(1)), 1) },
    ({ book }, { sheet, number }) => {
      const index = sheetIndex(book, sheet);
      const drawing = book.sheet(index).part.related("drawing");
      const items = drawingItems(drawing, ...names);
      const { item, anchor } = items[number - 1] ?? {};
      if (!item)
        throw new RangeError(`${shown(book.names[index])} has ${items.length} ${kind}(s), so no number ${number}.`);
      const shape = item.ancestor("xdr:graphicFrame") ?? item;
      (shape.ancestor("xdr:grpSp") ? shape : (anchor?.ancestor("mc:AlternateContent") ?? anchor))?.remove();
      drawing?.unlinkUnused("chart", "chartEx", "image", "hyperlink");
      return `deleted ${kind} ${number} of ${book.names[index]}`;
    },
  );
}

export const FIGURE_OPERATIONS = {
  chart,
  deleteChart: removal("deleteChart", "chart", ["c:chart", "cx:chart"]),
  picture,
  deletePicture: removal("deletePicture", "picture", ["xdr:pic"]),
};

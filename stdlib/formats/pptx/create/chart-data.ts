import type { ChartSpec } from "../../charts/spec.js";
import { escapeXml } from "../../xml/escape.js";
import { OOXML, RELATIONSHIPS } from "./markup.js";
import { PackageWriter } from "./parts.js";

type Value = string | number | null;

/** The letters of a column from 0. A chart has far fewer than 26 × 27 of them. */
function columnName(index: number): string {
  return (index < 26 ? "" : columnName(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}

/** A chart's data as a sheet's columns, each under its name: the labels, then the series. */
function columnsOf({ type, labels, labelTitle = "", series }: ChartSpec): Value[][] {
  const named = series.map(({ name, values }, index) => [name || `Series ${index + 1}`, ...values]);
  return [[labelTitle, ...(type === "scatter" ? labels.map(Number) : labels)], ...named];
}

function reference(kind: "str" | "num", column: number, firstRow: number, values: Value[]): string {
  const cell = (row: number): string => `$${columnName(column)}$${row}`;
  const range = values.length > 1 ? `${cell(firstRow)}:${cell(firstRow + values.length - 1)}` : cell(firstRow);
  const points = values.map((value, at) =>
    value === null ? "" : `<c:pt idx="${at}"><c:v>${escapeXml(String(value))}</c:v></c:pt>`,
  );
  const format = kind === "num" ? "<c:formatCode>General</c:formatCode>" : "";
  return `<c:${kind}Ref><c:f>Sheet1!${range}</c:f><c:${kind}Cache>${format}<c:ptCount val="${values.length}"/>${points.join("")}</c:${kind}Cache></c:${kind}Ref>`;
}

/** Each series' name and data, as references to the workbook with their values beside them. */
export function seriesData(spec: ChartSpec): Array<{ name: string; data: string }> {
  const [[, ...labels] = [], ...series] = columnsOf(spec);
  const [x, y, kind] = spec.type === "scatter" ? (["xVal", "yVal", "num"] as const) : (["cat", "val", "str"] as const);
  const across = `<c:${x}>${reference(kind, 0, 2, labels)}</c:${x}>`;
  return series.map(([name = "", ...values], index) => ({
    name: `<c:tx>${reference("str", index + 1, 1, [name])}</c:tx>`,
    data: `${across}<c:${y}>${reference("num", index + 1, 2, values)}</c:${y}>`,
  }));
}

/** The workbook that "Edit Data" opens. */
export function dataWorkbook(spec: ChartSpec): Uint8Array {
  const columns = columnsOf(spec);
  const cell = (value: Value, address: string): string => {
    if (typeof value !== "string") return value === null ? "" : `<c r="${address}"><v>${value}</v></c>`;
    return `<c r="${address}" t="inlineStr"><is><t>${escapeXml(value)}</t></is></c>`;
  };
  const rows = Array.from({ length: spec.labels.length + 1 }, (_, row) => {
    const cells = columns.map((values, at) => cell(values[row] ?? null, `${columnName(at)}${row + 1}`));
    return `<row r="${row + 1}">${cells.join("")}</row>`;
  });
  const [book, sheet] = ["xl/workbook.xml", "xl/worksheets/sheet1.xml"];
  const namespace = `xmlns="${OOXML}/spreadsheetml/2006/main"`;
  const writer = new PackageWriter();
  writer.link("", "officeDocument", book);
  const sheets = `<sheets><sheet name="Sheet1" sheetId="1" r:id="${writer.link(book, "worksheet", sheet)}"/></sheets>`;
  writer.addXml(
    book,
    "officedocument.spreadsheetml.sheet.main",
    `<workbook ${namespace} xmlns:r="${RELATIONSHIPS}">${sheets}</workbook>`,
  );
  writer.addXml(
    sheet,
    "officedocument.spreadsheetml.worksheet",
    `<worksheet ${namespace}><sheetData>${rows.join("")}</sheetData></worksheet>`,
  );
  return writer.finish();
}

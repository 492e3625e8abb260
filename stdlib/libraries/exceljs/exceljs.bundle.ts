import { readFile } from "node:fs/promises";
import { OpenedWorkbook } from "./opened.js";

interface XlsxFormat {
  workbook: object;
  readFile(path: string, options?: object): Promise<unknown>;
  load(data: unknown, options?: { base64?: boolean }): Promise<unknown>;
  write(...args: unknown[]): Promise<unknown>;
}

const format: XlsxFormat = require("exceljs/lib/xlsx/xlsx.js").prototype;
const { load, write } = format;

/** What each loaded workbook's file had that exceljs can't hold, until the script has been told. */
const losses = new WeakMap<object, { path: string; dropped: string[] }>();

async function open(xlsx: XlsxFormat, bytes: Uint8Array, path: string, options?: object): Promise<unknown> {
  const opened = new OpenedWorkbook(bytes, path);
  const workbook = await load.call(xlsx, opened, { ...options, base64: false });
  losses.set(xlsx.workbook, { path, dropped: [...opened.dropped] });
  return workbook;
}

format.readFile = async function (path, options): Promise<unknown> {
  return open(this, await readFile(path), String(path), options);
};

format.load = async function (data, options): Promise<unknown> {
  const given = options?.base64 ? Buffer.from(String(data), "base64") : await data;
  if (given instanceof Uint8Array) return open(this, given, "the workbook", options);
  if (given instanceof ArrayBuffer) return open(this, new Uint8Array(given), "the workbook", options);
  throw new TypeError(`xlsx.load takes a file's bytes, got ${typeof given}. For a path, use xlsx.readFile(path).`);
};

format.write = function (...args): Promise<unknown> {
  const { path, dropped = [] } = losses.get(this.workbook) ?? {};
  losses.delete(this.workbook);
  if (dropped.length > 0) {
    console.warn(
      `exceljs: ${path} had ${dropped.join(", ")}, which exceljs can't keep: the saved file has lost them. ` +
        'To change cells and keep everything else, use update(path, { "Sheet1!C5": value }) from env:spreadsheets.',
    );
  }
  return write.apply(this, args);
};

const ExcelJS = require("exceljs/lib/exceljs.nodejs.js");

// A formula's value would leave out a result of 0, false or "". Its class can be reached only through a cell.
const sample = new ExcelJS.Workbook().addWorksheet("sample").getCell("A1");
sample.value = { formula: "0" };
const formulaValue = Object.getPrototypeOf(sample._value);
const { _copyModel: copy } = formulaValue;
formulaValue._copyModel = (model: { result?: unknown }): object =>
  model.result === undefined ? copy(model) : { ...copy(model), result: model.result };

export default ExcelJS;

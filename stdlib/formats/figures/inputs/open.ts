import type { CondensedTable, FileToRead } from "../../../../src/support/findings.js";
import { looksBinary } from "../../../../src/support/text.js";
import { analyseTable } from "../../table/analyse.js";
import { openWorkbook } from "../../workbook/open.js";
import type { Value } from "../../workbook/values.js";
import { emptySheet, type Sheet, sheetsOf, type Workbook, workbookOf } from "../../workbook/workbook.js";
import { decimalMarkOf, type Figure, figuresInProse } from "../figure.js";
import { isSpreadsheet, readPages, textIn } from "../paper/read.js";
import { condensedDataset, type Dataset, datasetOf } from "./dataset.js";
import { lastAnalysis } from "./last-analysis.js";
import { asPercents, joinedNumbers, type Numbers, numbersIn, PERCENT_NAME, percentColumns } from "./numbers.js";

/** What a file offers a deliverable. */
export interface InputEvidence {
  path: string;
  datasets: Dataset[];
  /** Every number in it. This takes long, and is only needed when a figure was typed. */
  numbers(): Numbers;
  /** The figures of its prose. */
  quoted: Figure[];
  /** Some or all of it is a picture, or a format that isn't read here. */
  isOpaque: boolean;
}

/** A sheet with more is a form, whose blocks are no records to add up. */
const TABLES_A_SHEET = 6;
/** Text that is one number under either decimal mark, as most of a CSV is. It need not be read as prose. */
const PLAIN_NUMBER = /^\d{1,15}(\.\d\d?)?$/;

function datasetsIn(book: Workbook, file?: FileToRead): Dataset[] {
  const about = { isText: book.untyped !== undefined, delimiter: book.untyped?.delimiter };
  return sheetsOf(book).flatMap((sheet) => {
    if (sheet.rows.length < 2) return [];
    const name = book.names.length > 1 ? `${book.path} (${sheet.name})` : book.path;
    const main = (file && lastAnalysis.of(file.bytes, sheet)) ?? analyseTable(book, sheet);
    if (file && book.names.length === 1) lastAnalysis.keep({ bytes: file.bytes, book, sheet, analysis: main });
    const others = main.all.slice(0, TABLES_A_SHEET).flatMap((layout, at) => (layout === main.layout ? [] : at + 1));
    return [main, ...others.map((table) => analyseTable(book, sheet, { table }))].map((each) =>
      datasetOf(name, each, about),
    );
  });
}

function sheetOf(name: string, rows: Value[][]): Sheet {
  return { ...emptySheet(name), rows };
}

/** The lists of records in JSON, or in a line of JSON for each. */
function jsonSheets({ path }: FileToRead, text: string): Sheet[] {
  const parsed: unknown = JSON.parse(
    /\.json$/i.test(path)
      ? text
      : `[${text
          .trim()
          .split(/\s*\n\s*/)
          .join(",")}]`,
  );
  const lists: Array<[string, unknown]> = Array.isArray(parsed) ? [["", parsed]] : Object.entries(Object(parsed));
  return lists.flatMap(([name, list]) => {
    if (!Array.isArray(list) || list.some((record) => record?.constructor !== Object)) return [];
    const keys = [...new Set(list.flatMap(Object.keys))];
    const cell = (value: unknown): Value =>
      typeof value === "object" && value ? JSON.stringify(value) : (value as Value);
    return sheetOf(name, [keys, ...list.map((record) => keys.map((key) => cell(record[key] ?? null)))]);
  });
}

async function spreadsheetEvidence(file: FileToRead, maxFileBytes: number): Promise<InputEvidence> {
  const { path, bytes } = file;
  const open = (encoding?: string): Promise<Workbook> => openWorkbook(path, { bytes, maxFileBytes }, { encoding });
  const book = lastAnalysis.bookOf(bytes) ?? (await open().catch(() => open("windows-1252")));
  const datasets = datasetsIn({ ...book, path, sheet: (at) => book.sheet(at) }, file);
  const numbers = (): Numbers => {
    const cells = [...new Set(sheetsOf(book).flatMap(({ rows }) => rows.flat()))];
    const values = cells.map((cell) => (typeof cell === "string" && PLAIN_NUMBER.test(cell) ? Number(cell) : cell));
    const plain = values.filter((value) => typeof value === "number");
    const text = values.filter((value) => typeof value === "string").join("\n");
    return joinedNumbers([{ plain, percents: asPercents(plain) }, numbersIn(text), percentColumns(datasets)]);
  };
  return { path, datasets, numbers, quoted: [], isOpaque: false };
}

async function evidenceOrThrow(file: FileToRead, maxFileBytes: number): Promise<InputEvidence | undefined> {
  const { path, bytes } = file;
  if (isSpreadsheet(file)) return spreadsheetEvidence(file, maxFileBytes);
  if (/\.(json|jsonl|ndjson)$/i.test(path)) {
    const text = textIn(file);
    const datasets = datasetsIn(workbookOf(path, "csv", jsonSheets(file, text)));
    return { path, datasets, numbers: () => numbersIn(text), quoted: [], isOpaque: false };
  }
  const pages = await readPages(file, maxFileBytes);
  if (!pages) return undefined;
  const sheets = pages.tables.map(({ where, rows }) => sheetOf(where, rows as string[][]));
  const datasets = datasetsIn({ ...workbookOf(path, "csv", sheets), untyped: {} });
  // An export may have any name.
  const isExport =
    /\.(txt|dat|psv|tab)$/i.test(path) && !looksBinary(bytes) && /^.*[,;|\t].*\n.*[,;|\t]/.test(textIn(file));
  if (isExport) datasets.push(...(await spreadsheetEvidence(file, maxFileBytes)).datasets);
  const prose = pages.prose.map(({ text }) => text).join("\n");
  const plotted = pages.charts.flatMap(({ series }) =>
    series.flatMap(({ values }) => values.filter((value) => value !== null)),
  );
  const numbers = (): Numbers =>
    joinedNumbers([
      numbersIn([prose, ...pages.tables.flatMap(({ rows }) => rows.flat())].join("\n")),
      { plain: plotted, percents: plotted },
      percentColumns(datasets),
    ]);
  const quoted = isExport ? [] : figuresInProse(prose, decimalMarkOf([prose]));
  return { path, datasets, numbers, quoted, isOpaque: pages.hasScans === true };
}

function condensedEvidence(path: string, table: CondensedTable): InputEvidence {
  const numbers = (): Numbers =>
    joinedNumbers(
      table.columns.map(({ name, cells = [] }) => ({
        plain: cells,
        percents: [...asPercents(cells), ...(PERCENT_NAME.test(name) ? cells : [])],
        areCents: numbersIn(name).areCents === true,
        areScaled: numbersIn(name).areScaled === true,
      })),
    );
  return { path, datasets: [condensedDataset(path, table)], numbers, quoted: [], isOpaque: false };
}

/** An input that can't be read is no fault of the deliverable's, so it counts as opaque. */
export async function evidenceIn(file: FileToRead, maxFileBytes: number): Promise<InputEvidence> {
  const { path, isTooLarge, condensed } = file;
  if (condensed) return condensedEvidence(path, condensed);
  const evidence = isTooLarge ? undefined : await evidenceOrThrow(file, maxFileBytes).catch(() => undefined);
  return (
    evidence ?? {
      path: isTooLarge ? `${path} (too large to check)` : path,
      datasets: [],
      numbers: () => numbersIn(""),
      quoted: [],
      isOpaque: true,
    }
  );
}

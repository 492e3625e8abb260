import { checkArguments, optionsOf, pathArgument } from "../../src/support/arguments.js";
import { decodeText, newlineOf } from "../../src/support/text.js";
import { type Outcome, written } from "../calls/engine-call.js";
import { csvText } from "../formats/csv/csv-text.js";
import { analyseTable } from "../formats/table/analyse.js";
import type { TableLayout } from "../formats/table/layout.js";
import { columnName } from "../formats/workbook/address.js";
import { checkColumns, draftOf, inOrder, keysOf, setFormats } from "../formats/workbook/draft.js";
import { entryAt } from "../formats/workbook/entries.js";
import { openWorkbook } from "../formats/workbook/open.js";
import { findSheet, type Workbook } from "../formats/workbook/workbook.js";
import { addDrafts } from "../formats/xlsx/edit/add-drafts.js";
import { appendRows } from "../formats/xlsx/edit/append-rows.js";
import { enterCells } from "../formats/xlsx/edit/grow-tables.js";
import type { CellWrite } from "../formats/xlsx/edit/write-cells.js";
import { applyOperations } from "../formats/xlsx/operations/apply.js";
import { createEntries } from "../formats/xlsx/operations/cells.js";
import type { WorkbookJob } from "../formats/xlsx/operations/operation.js";
import type { WorkbookCall } from "./call.js";
import { jobFor, saved } from "./editing.js";
import { rowsArgument, writeOptions } from "./options.js";
import { type SaveOptions, writeRows } from "./writing.js";

/** The new rows in the order of the table's columns, and those columns' number formats. An empty sheet gets a header. */
function fitted(
  { area, columns }: TableLayout,
  rows: unknown[],
  options: SaveOptions,
): { lines: unknown[][]; formats: unknown[] } {
  const keys = keysOf(rows);
  const names = new Map(columns.map(({ index, name }) => [index, name]));
  const own = Array.from(
    { length: area.right - area.left + 1 },
    (_, at) => names.get(area.left + at) ?? columnName(area.left + at),
  );
  const headers = columns.length > 0 ? own : (options.headers ?? keys ?? []);
  if (columns.length > 0) checkColumns("the rows have", keys ?? [], headers);
  checkColumns("formats has", Object.keys(options.formats ?? {}), headers);
  const head = columns.length === 0 && headers.length > 0 && !options.noHeader ? [headers] : [];
  const lines = rows.map((row) => (keys ? inOrder(row, headers) : Array.from(row as unknown[])));
  return { lines: [...head, ...lines], formats: inOrder(options.formats ?? {}, headers) };
}

function appendText(book: Workbook, bytes: Uint8Array, rows: unknown[], options: SaveOptions): Outcome<string> {
  const [{ path }, sheet] = [book, book.sheet(0)];
  const { layout, conventions } = analyseTable(book, sheet, {});
  const { left } = layout.area;
  const entries = fitted(layout, rows, options).lines.map((inputs, down) =>
    inputs.map((input, at) => entryAt(sheet.name, { row: sheet.rows.length + down, column: left + at }, input)),
  );
  if (entries.flat().some(({ formula }) => formula)) throw new TypeError(`${path} is text, so it can't hold formulas.`);
  if (options.operations?.length) throw new TypeError(`${path} is text, so it takes no operations.`);
  const old = decodeText(bytes, { path });
  const newline = old.includes("\r\n") ? "\r\n" : newlineOf(old);
  const delimiter = book.untyped?.delimiter ?? ",";
  // Where the figures can be read both ways, as `1,234` can, semicolons tell of a decimal comma.
  const mark = conventions.decimal.file ?? (delimiter === ";" && /\d,\d/.test(old) ? "comma" : "point");
  const decimal = mark === "comma" ? "," : ".";
  const values = entries.map((cells) => [...new Array(left), ...cells.map(({ value }) => value)]);
  const added = (old === "" || /[\r\n]$/.test(old) ? "" : newline) + csvText(values, { delimiter, newline, decimal });
  const isUtf8 = bytes[0] !== 0xff && bytes[0] !== 0xfe;
  return written(path, isUtf8 ? Buffer.concat([bytes, Buffer.from(added)]) : Buffer.from(`\ufeff${old}${added}`));
}

function appendRecords({ book }: WorkbookJob, opened: Workbook, rows: unknown[], options: SaveOptions): void {
  const index = findSheet(opened, options.sheet);
  const sheet = book.sheet(index);
  const { layout, whole, rowsOfKind } = analyseTable(opened, opened.sheet(index), {});
  const { lines, formats } = fitted(layout, rows, options);
  const entryFor = createEntries(book, sheet);
  const writesAt = (top: number): CellWrite[] =>
    lines.flatMap((inputs, down) =>
      inputs.flatMap((input, at): CellWrite[] => {
        const position = { row: top + down, column: layout.area.left + at };
        const entry = entryFor(position, input);
        return entry.value === null
          ? []
          : [[position, { ...entry, format: entry.format ?? (formats[at] as string | null) ?? undefined }]];
      }),
    );
  if (layout.columns.length === 0) {
    enterCells(book, sheet, writesAt(0));
    return;
  }
  const foot = new Set([...rowsOfKind.totals, ...rowsOfKind.notes]);
  const last = whole.rows.findLastIndex((_, at) => !foot.has(at));
  const area = {
    ...layout.area,
    top: whole.rows[0] ?? layout.headerRow + 1,
    bottom: whole.rows[last] ?? layout.headerRow,
  };
  if (lines.length > 0)
    appendRows(book, sheet, { area, hasFoot: last < whole.rows.length - 1 }, lines.length, writesAt);
  const typed = rowsOfKind.totals.map((at) => whole.rows[at] as number).filter((row) => row > area.bottom);
  const isCalculated = (row: number): boolean =>
    [...opened.sheet(index).formulas.values()].some((formula) => formula.row === row);
  for (const row of typed.filter((each) => !isCalculated(each))) {
    book.warnings.add(
      `the total in row ${row + 1 + lines.length} is typed, not a formula, so it doesn't count the new rows. Set it.`,
    );
  }
}

export async function append(call: WorkbookCall): Promise<Outcome<string>> {
  const { path, rows, options } = checkArguments(
    'append("/out/log.xlsx", [{ Region: "North", Total: 12 }])',
    call.args,
    {
      path: pathArgument,
      rows: rowsArgument,
      options: optionsOf(writeOptions),
    },
  );
  if (call.bytes.length === 0) return writeRows(path, rows, options, call);
  const opened = await openWorkbook(path, call, options);
  if (opened.untyped?.delimiter) return appendText(opened, call.bytes, rows, options);
  const job = jobFor(opened, call);
  const { sheet } = options;
  if (sheet !== undefined && !opened.names.some((name) => name.trim().toLowerCase() === sheet.trim().toLowerCase())) {
    const drafts = [draftOf(sheet, rows, options)];
    setFormats(drafts, options.formats);
    await addDrafts(job.book, job.calculator, drafts);
  } else appendRecords(job, opened, rows, options);
  await applyOperations(job, options.operations ?? []);
  return saved(job, path);
}

import type { RowKind, TableFinding, TableFindingKind } from "../../spreadsheets/api.js";
import { asSeen } from "../workbook/seen.js";
import type { Value } from "../workbook/values.js";
import type { Sheet, Workbook } from "../workbook/workbook.js";
import { chooseTable, type TableChoice } from "./choose.js";
import { type Column, readColumn } from "./columns.js";
import { type Conventions, conventionsOf, type DateOrder } from "./conventions.js";
import { createCurrencyReader, currenciesListed, otherCurrencies } from "./currencies.js";
import type { TableLayout } from "./layout.js";
import { footRows, linesOfText } from "./notes.js";
import { duplicateRows, repeatedHeaders, unitsRow } from "./rows.js";
import { sheetFindings } from "./sheet-findings.js";
import { type Survey, surveyColumn } from "./survey.js";
import { rowValues, type Table, tableOf } from "./table.js";
import { findTotals } from "./totals.js";
import { exampleOf, isMendable, wordedFinding } from "./wording.js";

export interface TableOptions extends TableChoice {
  decimal?: "." | "," | undefined;
  dateOrder?: DateOrder | undefined;
  raw?: boolean | undefined;
  /** True unless `raw` is. */
  clean?: boolean | undefined;
  keep?: ReadonlyArray<RowKind | "hiddenColumns"> | undefined;
  drop?: readonly RowKind[] | undefined;
}

export interface TableAnalysis {
  /** Where the table is, and where all the sheet's tables are. */
  layout: TableLayout;
  all: TableLayout[];
  /** Its records: typed, cleaned and without the rows that are set aside, as the options ask. */
  table: Table;
  /** Every row under the header, and by their indexes in it, those of each kind. */
  whole: Table;
  rowsOfKind: Record<RowKind, number[]>;
  /** The rows of `whole` that `table` lacks, in order. */
  setAside: Array<[index: number, kind: RowKind]>;
  /** The columns of `whole` that the sheet has: each one's kind and conventions, and its cells before and after cleaning. */
  columns: Column[];
  conventions: Conventions;
  findings: TableFinding[];
  changes: TableFinding[];
}

/** In order of precedence, for a row of two kinds. */
const ROW_FINDINGS: Readonly<Record<RowKind, TableFindingKind>> = {
  totals: "totals-rows",
  notes: "trailing-notes",
  headers: "repeated-headers",
  duplicates: "duplicate-rows",
  hidden: "hidden-rows",
};
const NOT_RECORDS: readonly RowKind[] = ["totals", "notes", "headers"];
/** Notes often say how the figures must be counted, so they are quoted at length. */
const [NOTES_QUOTED, NOTE_LENGTH] = [5, 300];

/** Gives the cells their types, and sorts out the rows that aren't records. */
function interpret(
  book: Workbook,
  sheet: Sheet,
  layout: TableLayout,
  table: Table,
  options: TableOptions,
): Pick<TableAnalysis, "columns" | "conventions" | "rowsOfKind"> & {
  doubtful: number[];
  stale: number[];
  notData: Set<number>;
} {
  const headers = [...new Set([...unitsRow(table), ...repeatedHeaders(table, layout.header)])].sort((a, b) => a - b);
  const lines = linesOfText(sheet, table, new Set(headers));
  const notData = new Set([...headers, ...lines]);
  const surveys = table.columns.map((values, at) =>
    surveyColumn(table.headers[at] as string, values, notData, at === 0 && table.columns.length > 1),
  );
  const conventions = conventionsOf(book, table.columns, surveys, options);
  const columns = table.columns.map((values, at) =>
    readColumn({ header: table.headers[at] as string, values, found: surveys[at] as Survey }, conventions),
  );
  const cleaned = { ...table, columns: columns.map((column) => column.clean) };
  const { sure: totals, doubtful, stale } = findTotals(sheet, cleaned, surveys, notData);
  for (const index of totals) notData.add(index);
  const notes = [...lines, ...footRows(cleaned, surveys, notData, totals)].sort((a, b) => a - b);
  for (const index of notes) notData.add(index);
  const duplicates = duplicateRows(cleaned.columns, notData);
  const hidden = sheet.hiddenRows.size ? table.rows.flatMap((row, at) => (sheet.hiddenRows.has(row) ? [at] : [])) : [];
  const rowsOfKind = { totals, notes, headers, duplicates, hidden };
  return {
    columns,
    conventions,
    rowsOfKind,
    notData,
    stale,
    doubtful: doubtful.filter((index) => !notData.has(index)),
  };
}

/**
 * Flags amounts in several currencies. Where only the cells' formats tell them apart, it gives a column of them, since
 * the numbers alone would pass for one currency.
 */
function findCurrencies(sheet: Sheet, table: Table, columns: Column[], notData: Set<number>): Array<[string, Value[]]> {
  const shownAt = createCurrencyReader(sheet);
  const hasAmounts = columns.some(({ kind }) => kind === "number");
  return columns.flatMap(({ kind, clean, faults }, at): Array<[string, Value[]]> => {
    const header = table.headers[at] as string;
    const shown =
      kind === "number" && shownAt
        ? table.rows.map((row, index) => (clean[index] === null ? undefined : shownAt(row, Number(table.indexes[at]))))
        : undefined;
    const listed = kind === "text" && hasAmounts ? currenciesListed(header, clean) : undefined;
    const others = otherCurrencies(shown ?? listed ?? [], notData);
    if (others.length === 0) return [];
    faults.set("mixed-currencies", others);
    return shown ? [[`${header} currency`, shown.map((each) => each ?? null)]] : [];
  });
}

/** Finds a table on a sheet, gives its records, and lists what was changed and what would still make a total wrong. */
export function analyseTable(book: Workbook, stored: Sheet, options: TableOptions = {}): TableAnalysis {
  const { raw = false, clean = !raw, keep = [], drop = [] } = options;
  const sheet = asSeen(stored, !raw);
  const { layout, all } = chooseTable(book, sheet, options);
  const hiddenColumns = layout.columns.filter(({ hidden }) => hidden);
  const showsAll = keep.includes("hiddenColumns") || hiddenColumns.length === layout.columns.length;
  const table = tableOf(
    book.path,
    sheet,
    layout,
    layout.columns.filter(({ hidden }) => showsAll || !hidden),
  );
  const { columns, conventions, rowsOfKind, doubtful, stale, notData } = interpret(book, sheet, layout, table, options);
  const added = raw
    ? []
    : findCurrencies(sheet, table, columns, notData).filter(([name]) => !table.headers.includes(name));

  const findings = sheetFindings(book, sheet, layout, all, options.headerRow === undefined);
  const changes: TableFinding[] = [];
  const report = (kind: TableFindingKind, indexes: number[], mended: boolean, at?: number): void => {
    const [first] = indexes;
    if (first === undefined) return;
    const quoted = (index: number): string => exampleOf(rowValues(table, index), NOTE_LENGTH);
    const example =
      kind === "trailing-notes"
        ? indexes.slice(-NOTES_QUOTED).map(quoted).join("\n")
        : exampleOf(at === undefined ? rowValues(table, first) : [table.columns[at]?.[first]]);
    const column = at === undefined ? {} : { column: table.headers[at] as string };
    const row = Number(table.rows[kind === "trailing-notes" ? Number(indexes.slice(-NOTES_QUOTED)[0]) : first]) + 1;
    (mended ? changes : findings).push(wordedFinding({ kind, ...column, count: indexes.length, row, example }, mended));
  };
  if (hiddenColumns.length > 0) {
    const example = exampleOf(
      hiddenColumns.map(({ name }) => name),
      NOTE_LENGTH,
    );
    const facts = { kind: "hidden-columns", count: hiddenColumns.length, row: layout.area.top + 1, example } as const;
    findings.push(wordedFinding(facts, !showsAll));
  }
  const aside = new Map<number, RowKind>();
  for (const [kind, finding] of Object.entries(ROW_FINDINGS) as Array<[RowKind, TableFindingKind]>) {
    const goes = drop.includes(kind) || (NOT_RECORDS.includes(kind) && !keep.includes(kind));
    report(finding, rowsOfKind[kind], goes);
    for (const index of goes ? rowsOfKind[kind] : []) if (!aside.has(index)) aside.set(index, kind);
  }
  report("possible-totals", doubtful, false);
  report("stale-totals", stale, false);
  columns.forEach(({ faults }, at) => {
    for (const [kind, indexes] of raw ? [] : faults) {
      const inData = indexes.filter((index) => !notData.has(index) && !aside.has(index));
      if (kind !== "extra-spaces" || clean) report(kind, inData, clean && isMendable(kind), at);
    }
  });

  const reading = raw ? "spelt" : clean ? "clean" : "plain";
  const whole = {
    ...table,
    headers: [...table.headers, ...added.map(([name]) => name)],
    columns: [...columns.map((each) => each[reading]), ...added.map(([, values]) => values)],
  };
  const without = <Item>(items: Item[]): Item[] =>
    aside.size === 0 ? items : items.filter((_, index) => !aside.has(index));
  const kept = { ...whole, rows: without(whole.rows), columns: whole.columns.map(without) };
  const setAside = [...aside].sort(([a], [b]) => a - b);
  return { layout, all, table: kept, whole, rowsOfKind, setAside, columns, conventions, findings, changes };
}

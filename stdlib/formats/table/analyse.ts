import type { RowKind, TableFinding, TableFindingKind } from "../../spreadsheets/api.js";
import { isBlank, textOf, type Value } from "../workbook/values.js";
import { lacksValue, type Sheet, type Workbook } from "../workbook/workbook.js";
import { type Conventions, DATE_ORDERS, type DateOrder, DECIMAL_MARKS, datesByShape, readColumn } from "./columns.js";
import { findHeader } from "./header.js";
import { shortened } from "./profile.js";
import { duplicateRows, repeatedHeaders, totalsRows, trailingNotes, unitsRow } from "./rows.js";
import { evidenceOf, type Survey, settle, survey } from "./survey.js";
import { cellsOf, type Table, tableUnder } from "./table.js";
import { isMendable, worded } from "./wording.js";

export interface TableOptions {
  /** From 1, or 0 for none. */
  headerRow?: number | undefined;
  decimal?: "." | "," | undefined;
  dateOrder?: DateOrder | undefined;
  raw?: boolean | undefined;
  clean?: boolean | undefined;
  drop?: readonly RowKind[] | undefined;
  /** Also look for duplicates and variant spellings, as `clean` does. */
  thorough?: boolean;
}

export interface Analysis {
  /** Typed, cleaned and with rows dropped, as the options ask. */
  table: Table;
  findings: TableFinding[];
  changes: TableFinding[];
  /** Each column's data, cleaned, without totals and notes. */
  data(): Value[][];
}

const ROW_FINDINGS: Readonly<Record<RowKind, TableFindingKind>> = {
  totals: "totals-rows",
  duplicates: "duplicate-rows",
  notes: "trailing-notes",
  headers: "repeated-headers",
  hidden: "hidden-rows",
};
/** Notes often say how the figures must be counted, so they are quoted at length. */
const [NOTES_QUOTED, NOTE_LENGTH] = [5, 300];

function conventionsOf({ untyped }: Workbook, surveys: Survey[], options: TableOptions): Conventions {
  const numeric = surveys.filter(({ kind }) => kind === "number");
  const marks = numeric.flatMap(({ numbers }) => [...evidenceOf(numbers, DECIMAL_MARKS)]);
  // Where decimals take a comma, fields are not separated by one.
  const byDelimiter = untyped?.delimiter === "," ? (["point"] as const) : [];
  const byShape = datesByShape(surveys.flatMap(({ kind, dates }) => (kind === "date" ? dates : [])));
  const orders = new Map(Array.from(byShape, ([shape, dates]) => [shape, evidenceOf(dates, DATE_ORDERS)]));
  const orderOf = (shape: string): DateOrder | undefined =>
    settle(
      orders.get(shape) ?? [],
      // No country puts the month first with dots.
      shape === "n.n.y" ? (["dmy"] as const) : [],
    );
  const given = options.decimal && (options.decimal === "." ? "point" : "comma");
  return {
    untyped: untyped !== undefined,
    decimal: { given, file: settle(marks, byDelimiter) },
    dateOrder: { given: options.dateOrder, file: orderOf },
  };
}

function exampleOf(values: ReadonlyArray<Value | undefined>, length?: number): string {
  const filled = values.filter((value) => !isBlank(value));
  return shortened(filled.map(textOf).join(", "), length);
}

/** What is wrong with the sheet around the table. */
function sheetFindings(book: Workbook, sheet: Sheet, table: Table, looksLikeData: boolean): TableFinding[] {
  const about = (kind: TableFindingKind, rows: number[], example?: string): TableFinding[] => {
    const [row] = rows;
    if (row === undefined) return [];
    return [worded({ kind, count: rows.length, row: row + 1, example: example ?? exampleOf(sheet.rows[row] ?? []) })];
  };
  const fields = sheet.rows[table.headerRow]?.length ?? Number.POSITIVE_INFINITY;
  const overflows = (row: number): boolean =>
    Number(sheet.rows[row]?.length) > fields && exampleOf(sheet.rows[row]?.slice(fields) ?? []) !== "";
  const unknown = [...sheet.formulas.values()].filter((formula) => lacksValue(sheet, formula));
  return [
    ...about("hidden-sheet", sheet.hidden ? table.rows : []),
    ...about("no-header", looksLikeData ? [table.headerRow] : []),
    ...about("extra-cells", book.untyped ? table.rows.filter(overflows) : []),
    ...about(
      "formulas-without-values",
      unknown.map(({ row }) => row),
      `=${unknown[0]?.text}`,
    ),
  ];
}

/** Finds the table on a sheet, gives its cells their types, and lists what would make a total wrong. */
export function analyse(book: Workbook, sheet: Sheet, options: TableOptions): Analysis {
  const { clean = false, drop = [], thorough = clean || drop.includes("duplicates") } = options;
  const header =
    options.headerRow === undefined ? findHeader(sheet) : { index: options.headerRow - 1, looksLikeData: false };
  const table = tableUnder(book.path, sheet, header.index);
  const findings = sheetFindings(book, sheet, table, header.looksLikeData);
  const changes: TableFinding[] = [];
  const report = (kind: TableFindingKind, indexes: number[], mended: boolean, at?: number): void => {
    const [first] = indexes;
    if (first === undefined) return;
    const quoted = (index: number): string => exampleOf(cellsOf(table, index), NOTE_LENGTH);
    const example =
      kind === "trailing-notes"
        ? indexes.slice(0, NOTES_QUOTED).map(quoted).join("\n")
        : exampleOf(at === undefined ? cellsOf(table, first) : [table.columns[at]?.[first]]);
    const column = at === undefined ? {} : { column: table.headers[at] as string };
    const facts = { kind, ...column, count: indexes.length, row: Number(table.rows[first]) + 1, example };
    (mended ? changes : findings).push(worded(facts, mended));
  };

  const headers = [...new Set([...unitsRow(table), ...repeatedHeaders(table, sheet.rows[header.index] ?? [])])];
  const notes = trailingNotes(table);
  const notData = new Set([...headers, ...notes]);
  const surveys = table.columns.map((values, at) => survey(table.headers[at] as string, values, notData));
  const conventions = conventionsOf(book, surveys, options);
  const columns = table.columns.map((values, at) =>
    readColumn({ header: table.headers[at] as string, values, found: surveys[at] as Survey }, conventions, thorough),
  );
  const cleaned = columns.map((column) => column.clean);
  const numeric = surveys.map(({ kind }) => kind === "number");
  const totals = totalsRows(cleaned, numeric, notData);
  for (const index of totals) notData.add(index);
  const duplicates = thorough ? duplicateRows(cleaned, notData) : [];
  const hidden = sheet.hiddenRows.size ? table.rows.flatMap((row, at) => (sheet.hiddenRows.has(row) ? [at] : [])) : [];

  const rowsOfKind: Record<RowKind, number[]> = { totals, duplicates, notes, headers, hidden };
  for (const [kind, indexes] of Object.entries(rowsOfKind) as Array<[RowKind, number[]]>) {
    report(ROW_FINDINGS[kind], indexes, drop.includes(kind));
  }
  const dropped = new Set(drop.flatMap((kind) => rowsOfKind[kind]));
  columns.forEach(({ faults }, at) => {
    for (const [kind, indexes] of options.raw ? [] : faults) {
      const inData = indexes.filter((index) => !notData.has(index) && !dropped.has(index));
      if (kind !== "extra-spaces" || clean) report(kind, inData, clean && isMendable(kind), at);
    }
  });

  const without = <Item>(items: readonly Item[], indexes: Set<number>): Item[] =>
    indexes.size === 0 ? (items as Item[]) : items.filter((_, index) => !indexes.has(index));
  const reading = options.raw ? "spelt" : clean ? "clean" : "plain";
  const kept = { rows: without(table.rows, dropped), columns: columns.map((each) => without(each[reading], dropped)) };
  return { table: { ...table, ...kept }, findings, changes, data: () => cleaned.map((each) => without(each, notData)) };
}

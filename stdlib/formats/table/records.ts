import { shown } from "../../../src/support/arguments.js";
import type { TableFinding, TableFindingKind } from "../../spreadsheets/api.js";
import { lastAnalysis } from "../figures/inputs/last-analysis.js";
import type { OpenOptions } from "../workbook/open.js";
import { type CachedSource, openSheets } from "../workbook/open-sheets.js";
import { findSheet, type Sheet, type Workbook } from "../workbook/workbook.js";
import { analyseTable, type TableAnalysis, type TableOptions } from "./analyse.js";
import { chooseSheet } from "./choose.js";

export type RecordOptions = TableOptions & OpenOptions & { sheet?: string | number | undefined };

const WARNINGS_SHOWN = 6;
/** The changes that a script's author is told of without asking, since they decide what is counted. */
const TOLD: readonly TableFindingKind[] = ["totals-rows", "trailing-notes"];

/** The options that choose among what an analysis has, and change nothing in it. */
const LEAVE_THE_READING = ["sheet", "drop", "clean", "offset", "limit", "formulas"];

export function warningsOf(path: string, findings: readonly TableFinding[]): string[] {
  const more = findings.length - WARNINGS_SHOWN;
  const lines = findings.slice(0, WARNINGS_SHOWN).map(({ message }) => `${path}: ${message}`);
  return more > 0 ? [...lines, `${path}: and ${more} more. describe(path) lists them.`] : lines;
}

export function isAmbiguity({ kind }: TableFinding): boolean {
  return kind === "ambiguous-dates" || kind === "ambiguous-numbers";
}

/** Says which sheet was taken, where the caller left that to us and may have expected another. */
function choiceWarnings(book: Workbook, { name }: Sheet, { sheet, table }: RecordOptions): string[] {
  const { path, names, format } = book;
  if (sheet !== undefined || table !== undefined || names.length === 1) return [];
  if (format === "pdf" || format === "docx") {
    return [
      `${path} has ${names.length} tables, and ${name} was read. describe(path) lists them, and { table } takes a number.`,
    ];
  }
  const first = names[findSheet(book, undefined)];
  if (first === name) return [];
  return [
    `${path}: the sheet ${shown(first)} is only a cover, so ${shown(name)} was read. To read another, give { sheet }.`,
  ];
}

/** The table of a file, for every call that gives or copies its records. A value that could be read two ways is an error. */
export async function openTable(
  path: string,
  source: CachedSource,
  options: RecordOptions,
): Promise<{ book: Workbook; sheet: Sheet; analysis: TableAnalysis; warnings: string[] }> {
  if (options.raw && options.clean) throw new TypeError("give raw or clean, not both.");
  if (options.range !== undefined && options.table !== undefined) throw new TypeError("give range or table, not both.");
  const both = options.drop?.find((kind) => options.keep?.includes(kind));
  if (both) throw new TypeError(`${shown(both)} is in both keep and drop. Give it in one.`);
  const { book, sheets } = await openSheets(path, source, options, (opened) => [
    chooseSheet(opened, options.sheet, options),
  ]);
  const sheet = sheets[0] as Sheet;
  const analysis = analyseTable(book, sheet, options);
  const { findings, changes } = analysis;
  const isUsual = Object.entries(options).every(([name, value]) => !value || LEAVE_THE_READING.includes(name));
  const isKept =
    isUsual &&
    options.headerRow === undefined &&
    analysis.whole.rows.length * analysis.columns.length <= source.cacheCells;
  lastAnalysis.keep(isKept ? { bytes: source.bytes, book, sheet, analysis } : undefined);
  const unclear = options.clean === false ? [] : findings.filter(isAmbiguity);
  if (unclear.length > 0) {
    throw new RangeError(
      `${warningsOf(path, unclear).join("\n")} To leave such values as text, give { clean: false }.`,
    );
  }
  const told = [...changes.filter(({ kind }) => TOLD.includes(kind)), ...findings];
  return { book, sheet, analysis, warnings: [...choiceWarnings(book, sheet, options), ...warningsOf(path, told)] };
}

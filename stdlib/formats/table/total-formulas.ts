import { columnOf } from "../workbook/address.js";
import { DateValue } from "../workbook/values.js";
import type { Formula, Sheet } from "../workbook/workbook.js";
import type { Table } from "./table.js";

/** What the formulas of a row make of other rows of their own columns. */
export interface RowFormulas {
  /** How many of its cells add those up, average them or count them. */
  summaries: number;
  /** The rows from which others are worked out in some other way, such as `=B9*0.2` or `=B5-B9`. */
  sources: number[];
}

const SUMMARY =
  /^[+-]?(?:(?:ROUND\w*|IFERROR|ABS)\()*(?:_xlfn\.)?(SUM|SUBTOTAL|AGGREGATE|AVERAGE|MEDIAN|MIN|MAX|COUNT|STDEV)[\w.]*\(/i;
const ADDITION = /^\+?\(?[A-Z]{1,3}\d+(?:\+[A-Z]{1,3}\d+)+\)?$/i;
const ARITHMETIC = /^(?:ROUND\()?(?:[A-Z]{1,3}\d+|[-+*/().,%\d])+$/i;
const REFERENCE = /\b([A-Z]{1,3})(\d+)(?::([A-Z]{1,3})(\d+))?\b(?!\()/gi;
/** If more of a column's rows than this look like summaries, it is a running total or a counter. */
const MAX_SHARE = 0.7;

/** The first row of each reference to other rows of the formula's own column. */
function rowsUsed(text: string, { row, column }: Formula): { own: number[]; others: number } {
  const own: number[] = [];
  let others = 0;
  for (const [, left = "", top, right = left, bottom = top] of text.matchAll(REFERENCE)) {
    const isOwn = columnOf(left) === column && columnOf(right) === column;
    if (isOwn && (Number(bottom) <= row || Number(top) > row + 1)) own.push(Number(top) - 1);
    else others++;
  }
  return { own, others };
}

/** By the row's index in the table. */
export function formulasByRow(sheet: Sheet, table: Table): Map<number, RowFormulas> {
  const found = new Map<number, RowFormulas>();
  if (sheet.formulas.size === 0) return found;
  const positions = new Map(table.rows.map((row, index) => [row, index]));
  const columns = new Map(table.indexes.map((column, at) => [column, { at, summaries: [] as number[] }]));
  const entry = (index: number): RowFormulas =>
    found.get(index) ?? (found.set(index, { summaries: 0, sources: [] }).get(index) as RowFormulas);
  for (const formula of sheet.formulas.values()) {
    const [index, column] = [positions.get(formula.row), columns.get(formula.column)];
    if (index === undefined || !column || formula.text.includes("!")) continue;
    const value = table.columns[column.at]?.[index];
    if (typeof value === "string" || (value instanceof DateValue && value.hasDay)) continue;
    const text = formula.text.replace(/[$\s]|"[^"]*"/g, "");
    const isSummary = SUMMARY.test(text) && !/\)\+1$/.test(text);
    if (!isSummary && !ARITHMETIC.test(text)) continue;
    const { own, others } = rowsUsed(text, formula);
    const name = `[${table.headers[column.at]}]`.replace(/\s/g, "");
    const usesOwn = own.length > 0 || (text.includes(name) && !/@|#ThisRow/i.test(text));
    if (isSummary ? usesOwn : ADDITION.test(text) && others === 0) column.summaries.push(index);
    else if (own.length > 0) entry(index).sources.push(...own.map((row) => positions.get(row) ?? -1));
  }
  for (const { summaries } of columns.values()) {
    if (summaries.length <= table.rows.length * MAX_SHARE) for (const index of summaries) entry(index).summaries++;
  }
  return found;
}

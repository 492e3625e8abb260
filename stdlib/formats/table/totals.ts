import type { Sheet } from "../workbook/workbook.js";
import { type RowSigns, SignReader } from "./row-signs.js";
import { statementResults } from "./statement.js";
import type { Survey } from "./survey.js";
import type { Table } from "./table.js";
import { formulasByRow } from "./total-formulas.js";
import { runTotalPass } from "./total-pass.js";
import { judgeLabelSeries } from "./total-series.js";
import type { TotalSearch } from "./total-walk.js";

/** By their indexes in the table. */
export interface Totals {
  sure: number[];
  /** Rows that could be totals or records, and are kept. */
  doubtful: number[];
  /** Those of `sure` that aren't the sum of their records, as others of their kind are. */
  stale: number[];
}

/** Rows that are alike in some way are all totals, if most of them have been shown to be. "" is like nothing. */
function adoptLikes(
  sure: Map<number, RowSigns>,
  others: Map<number, RowSigns>,
  likeness: (signs: RowSigns) => string,
): void {
  const votes = new Map<string, number>();
  for (const [index, signs] of new Map([...others, ...sure])) {
    votes.set(likeness(signs), (votes.get(likeness(signs)) ?? 0) + (sure.has(index) ? 1 : -1));
  }
  votes.delete("");
  for (const [index, signs] of others) if (Number(votes.get(likeness(signs))) > 0) sure.set(index, signs);
}

/**
 * The rows that sum up others: totals, subtotals, averages and the like. A formula over its own column shows one, and so
 * does arithmetic, with what the row lacks or a pattern that repeats. Words alone never do: a customer may be called
 * Total. `table` has its cleaned values.
 */
export function findTotals(
  sheet: Sheet,
  table: Table,
  surveys: readonly Survey[],
  skipped: ReadonlySet<number>,
): Totals {
  if (table.rows.length - skipped.size < 2) return { sure: [], doubtful: [], stale: [] };
  const search: TotalSearch = {
    table,
    skipped,
    signs: new SignReader(sheet, table, surveys, skipped.size),
    formulas: formulasByRow(sheet, table),
    sure: new Map(),
    doubtful: new Map(),
    headingLike: new Map(),
    labelled: new Map(),
    leftOut: new Set(),
    stale: new Set(),
  };
  const { sure, doubtful, headingLike } = search;
  runTotalPass(search, 1);
  const found = sure.size;
  judgeLabelSeries(search);
  // A total that was taken for a record, or the reverse, hides the totals that it is part of.
  if (sure.size > found || [...search.leftOut].some((index) => !sure.has(index))) runTotalPass(search, 1);
  runTotalPass(search, -1);
  for (const index of statementResults(table, skipped, search.signs)) {
    if (!sure.has(index)) sure.set(index, search.signs.read(index, undefined));
  }
  adoptLikes(sure, doubtful, ({ name }) => name);
  adoptLikes(sure, headingLike, ({ isBold, blanks }) => (isBold ? blanks : ""));
  const sorted = (indexes: Iterable<number>): number[] => [...indexes].sort((a, b) => a - b);
  return {
    sure: sorted(sure.keys()),
    doubtful: sorted(doubtful.keys()).filter((index) => !sure.has(index)),
    stale: sorted(search.stale),
  };
}

import { callFunction } from "../core/call.js";
import type { CellReader } from "../core/cell-reader.js";
import type { Evaluation } from "../core/evaluation.js";
import { failWith, isError, type Operand, orFail, type Scalar, VALUE, ValueArray } from "../core/operands.js";
import { rangesOf } from "../core/operators.js";
import {
  arrayOperand,
  define,
  type Functions,
  here,
  integer,
  many,
  number,
  operand,
  optional,
} from "../core/parameters.js";
import { eachValue } from "../core/samples.js";
import * as summaries from "./summaries.js";

/** `SUBTOTAL` and `AGGREGATE` by number, from 1. Two count, and so are not here. */
const BY_NUMBER: ReadonlyArray<summaries.Statistic | undefined> = [
  summaries.mean,
  undefined,
  undefined,
  summaries.largest,
  summaries.smallest,
  summaries.product,
  summaries.sampleDeviation,
  summaries.wholeDeviation,
  summaries.addUp,
  summaries.sampleVariance,
  summaries.wholeVariance,
  summaries.median,
  (numbers) => summaries.modes(numbers)[0] as number,
];
const PICKS_BY_NUMBER = [
  summaries.nthLargest,
  summaries.nthSmallest,
  summaries.percentile,
  summaries.quartile,
  summaries.innerPercentile,
  summaries.innerQuartile,
];
const [COUNT, COUNTA, LAST_SUBTOTAL, FIRST_PICK] = [2, 3, 11, 14];

interface PassedOver {
  /** Rows that a filter hides always are. */
  hiddenRows: boolean;
  subtotals: boolean;
  errors: boolean;
}

const subtotalCells = new WeakMap<CellReader, Array<Map<number, Set<number>>>>();

/** The rows of each column that hold a subtotal. */
function subtotalsOn(scope: Evaluation, sheet: number): Map<number, Set<number>> {
  const sheets = subtotalCells.get(scope.reader) ?? [];
  if (sheets[sheet]) return sheets[sheet];
  const columns = new Map<number, Set<number>>();
  for (const { row, column, text } of scope.reader.sheet(sheet).formulas.values()) {
    if (/\b(SUBTOTAL|AGGREGATE)\(/i.test(text))
      columns.set(column, (columns.get(column) ?? new Set<number>()).add(row));
  }
  sheets[sheet] = columns;
  subtotalCells.set(scope.reader, sheets);
  return columns;
}

/** The values that count, empty cells apart. */
function visibleValues(scope: Evaluation, all: readonly Operand[], passed: PassedOver): Scalar[] {
  const found: Scalar[] = [];
  const take = (value: Scalar, times = 1): void => {
    if (value === null || (passed.errors && isError(value))) return;
    for (let left = times; left > 0; left--) found.push(value);
  };
  for (const given of all) {
    const ranges = rangesOf(given);
    if (!ranges) eachValue(scope, [given], take);
    for (const range of ranges ?? []) {
      const { hiddenRows, isFiltered } = scope.reader.sheet(range.sheet);
      const subtotals = passed.subtotals ? subtotalsOn(scope, range.sheet) : undefined;
      const values = scope.reader.matrix(scope.reader.used(range));
      scope.spend(values.heldSize);
      for (let row = 0; row < values.held; row++) {
        if ((passed.hiddenRows || isFiltered) && hiddenRows.has(range.top + row)) continue;
        for (let column = 0; column < values.columns; column++) {
          if (!subtotals?.get(range.left + column)?.has(range.top + row)) take(values.at(row, column));
        }
      }
    }
  }
  return found;
}

function numbersAmong(values: readonly Scalar[]): number[] {
  return values.filter((value): value is number => typeof orFail(value) === "number");
}

function byNumber(which: number, values: readonly Scalar[]): Scalar {
  if (which === COUNT) return values.filter((value) => typeof value === "number").length;
  return which === COUNTA ? values.length : (BY_NUMBER[which - 1]?.(numbersAmong(values)) ?? VALUE);
}

const rankedNumbers = new WeakMap<ValueArray, Float64Array>();

function aggregate(scope: Evaluation, which: number, options: number, all: readonly Operand[]): Operand {
  if (options < 0 || options > 7) return VALUE;
  const passed = { hiddenRows: options % 2 === 1, errors: options % 4 >= 2, subtotals: options < 4 };
  if (which < FIRST_PICK) return all.every(rangesOf) ? byNumber(which, visibleValues(scope, all, passed)) : VALUE;
  const pick = PICKS_BY_NUMBER[which - FIRST_PICK];
  const [values = null, rank = null] = all;
  if (!pick || all.length !== 2) return VALUE;
  const isKept = values instanceof ValueArray && passed.errors;
  const sorted =
    (isKept && rankedNumbers.get(values)) || summaries.rising(numbersAmong(visibleValues(scope, [values], passed)));
  if (isKept) rankedNumbers.set(values, sorted);
  return callFunction(
    define([number], (at) => pick(sorted, at)),
    [number],
    [rank],
    scope,
  );
}

export const SUBTOTALS: Functions = {
  SUBTOTAL: define([here, integer, many({ ...operand, takes: "reference" })], (scope, code, all) => {
    const which = code > 100 ? code - 100 : code;
    for (const given of all) if (!rangesOf(given)) failWith(isError(given) ? given : VALUE);
    if (which > LAST_SUBTOTAL) return VALUE;
    return byNumber(which, visibleValues(scope, all, { hiddenRows: code > 100, subtotals: true, errors: false }));
  }),
  AGGREGATE: define([here, integer, optional(integer, 0), many(arrayOperand)], aggregate),
};

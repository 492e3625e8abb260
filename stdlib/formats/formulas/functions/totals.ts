import { finalSum, toNumber } from "../core/coerce.js";
import type { Evaluation } from "../core/evaluation.js";
import {
  CellRange,
  isError,
  isScalar,
  type Operand,
  RangeUnion,
  type Scalar,
  VALUE,
  type ValueArray,
} from "../core/operands.js";
import {
  arrayOperand,
  define,
  type FunctionDefinition,
  type Functions,
  here,
  many,
  matrix,
  operand,
} from "../core/parameters.js";
import { matricesOf, numbersOf, pairedNumbers } from "../core/samples.js";
import * as summaries from "./summaries.js";

/** What the common totals need to know of the first `length` values of an array. */
class Tally {
  length = 0;
  numbers = 0;
  /** Text, even if empty, logical values and errors. */
  others = 0;
  /** The last number is kept apart, since the last addition is special. */
  sum = 0;
  last = 0;
  least = Number.POSITIVE_INFINITY;
  most = Number.NEGATIVE_INFINITY;
  error: Scalar = null;

  add(value: Scalar, times: number): void {
    if (typeof value !== "number") {
      if (value !== null) this.others += times;
      if (isError(value)) this.error ??= value;
      return;
    }
    this.numbers += times;
    this.sum += this.last;
    this.last = value * times;
    if (value < this.least) this.least = value;
    if (value > this.most) this.most = value;
  }

  include(other: Tally): void {
    this.others += other.others;
    this.error ??= other.error;
    if (other.numbers === 0) return;
    this.numbers += other.numbers;
    this.sum = this.sum + this.last + other.sum;
    this.last = other.last;
    this.least = Math.min(this.least, other.least);
    this.most = Math.max(this.most, other.most);
  }
}

/** Fewer values are added again sooner than their tally is found. */
const MIN_KEPT = 32;
const tallies = new WeakMap<readonly Scalar[], Tally>();

/** A running total, `SUM(A$1:A9)`, carries on from the row before. */
function tallyOfHeld(scope: Evaluation, { cells, heldSize }: ValueArray): Tally {
  const known = heldSize < MIN_KEPT ? undefined : tallies.get(cells);
  const tally = known && known.length <= heldSize ? known : new Tally();
  scope.spend((heldSize - tally.length) >> 2);
  for (; tally.length < heldSize; tally.length++) tally.add(cells[tally.length] as Scalar, 1);
  if (heldSize >= MIN_KEPT) tallies.set(cells, tally);
  return tally;
}

function tallyOf(scope: Evaluation, all: readonly Operand[]): Tally {
  const tally = new Tally();
  for (const given of all) {
    if (isScalar(given)) tally.add(toNumber(given, scope), 1);
    else {
      for (const values of matricesOf(scope, given)) {
        tally.include(tallyOfHeld(scope, values));
        if (values.held < values.rows) for (const value of values.rest) tally.add(value, values.rows - values.held);
      }
    }
  }
  return tally;
}

function tallied(calculate: (tally: Tally) => Scalar): FunctionDefinition {
  return define([here, many(operand)], (scope, all) => {
    const tally = tallyOf(scope, all);
    return tally.error ?? calculate(tally);
  });
}

export function summarised(summary: summaries.Statistic, countsAll = false): FunctionDefinition {
  return define([here, many(operand)], (scope, all) => summary(numbersOf(scope, all, countsAll)));
}

function sumOfProducts(scope: Evaluation, all: readonly ValueArray[]): Scalar {
  const [{ rows, columns }] = all as [ValueArray];
  if (all.some((each) => each.rows !== rows || each.columns !== columns)) return VALUE;
  const held = Math.max(...all.map((each) => each.held));
  scope.spend((held * columns * all.length) >> 2);
  let total = 0;
  for (let at = 0; at < Math.min(held + 1, rows) * columns; at++) {
    let product = at < held * columns ? 1 : rows - held;
    for (const values of all) {
      const value = values.item(at);
      if (typeof value === "number") product *= value;
      else if (isError(value)) return value;
      else product = 0;
    }
    total += product;
  }
  return total;
}

function ofPairs(term: (x: number, y: number) => number): FunctionDefinition {
  return define([here, matrix, matrix], (scope, a, b) => {
    const [xs, ys] = pairedNumbers(scope, a, b);
    return summaries.addUp(xs.map((x, at) => term(x, ys[at] as number)));
  });
}

export const TOTALS: Functions = {
  SUM: tallied(({ sum, last }) => finalSum(sum, last)),
  AVERAGE: tallied(({ sum, last, numbers }) => summaries.quotient(finalSum(sum, last), numbers)),
  MAX: tallied(({ most, numbers }) => (numbers > 0 ? most : 0)),
  MIN: tallied(({ least, numbers }) => (numbers > 0 ? least : 0)),
  COUNT: define([here, many(operand)], (scope, all) => tallyOf(scope, all).numbers),
  COUNTA: define([here, many(operand)], (scope, all) =>
    all.reduce((count: number, given) => {
      // An array has no empty places, even where it came from empty cells.
      if (!(given instanceof CellRange || given instanceof RangeUnion)) return count + scope.matrix(given).size;
      const { numbers, others } = tallyOf(scope, [given]);
      return count + numbers + others;
    }, 0),
  ),
  PRODUCT: summarised(summaries.product),
  SUMSQ: summarised((numbers) => summaries.addUp(numbers.map((each) => each * each))),
  SUMPRODUCT: define([here, many(matrix)], sumOfProducts),
  SUMX2MY2: ofPairs((x, y) => x * x - y * y),
  SUMX2PY2: ofPairs((x, y) => x * x + y * y),
  SUMXMY2: ofPairs((x, y) => (x - y) ** 2),
  PERCENTOF: define([here, arrayOperand, arrayOperand], (scope, part, whole) =>
    summaries.quotient(summaries.addUp(numbersOf(scope, [part])), summaries.addUp(numbersOf(scope, [whole]))),
  ),
};

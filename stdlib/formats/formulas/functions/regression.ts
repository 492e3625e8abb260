import type { Evaluation } from "../core/evaluation.js";
import { checkArraySize, refuse } from "../core/limits.js";
import {
  DIV0,
  failWith,
  NA,
  NUM,
  type Operand,
  orFail,
  REF,
  type Scalar,
  VALUE,
  ValueArray,
} from "../core/operands.js";
import {
  define,
  type FunctionDefinition,
  type Functions,
  here,
  integer,
  logical,
  matrix,
  number,
  optional,
  refined,
  where,
} from "../core/parameters.js";
import { pairedNumbers } from "../core/samples.js";
import { addUp, deviations, mean, quotient } from "./summaries.js";

/** Rows of numbers. */
type Numbers = number[][];

/** A column that adds less than this share of its own spread to those before it is taken to repeat them. */
const COLLINEAR = 1e-20;

const numbers = refined(matrix, (values, scope): Numbers => {
  const all = scope
    .list(values)
    .map((value) => (typeof orFail(value) === "number" ? (value as number) : failWith(VALUE)));
  return Array.from({ length: values.rows }, (_, row) => all.slice(row * values.columns, (row + 1) * values.columns));
});
const square = refined(numbers, (rows) => (rows.length === rows[0]?.length ? rows : VALUE));

const widthOf = (rows: Numbers): number => rows[0]?.length ?? 0;
const flipped = (rows: Numbers): Numbers =>
  (rows[0] ?? []).map((_, column) => rows.map((row) => row[column] as number));
const dot = (a: readonly number[], b: readonly number[]): number =>
  a.reduce((total, each, at) => total + each * (b[at] as number), 0);
const matrixOf = (rows: ReadonlyArray<readonly Scalar[]>): ValueArray =>
  new ValueArray(
    rows.length,
    rows[0]?.length ?? 0,
    rows.flat().map((each) => (typeof each === "number" && !Number.isFinite(each) ? NUM : each)),
  );

/** Gauss-Jordan elimination. There is no inverse if the determinant is 0. */
function inverted(scope: Evaluation, given: Numbers): { determinant: number; inverse: Numbers } {
  const size = given.length;
  scope.spend(size ** 3);
  const rows = given.map((row, at) => [...row, ...row.map((_, column) => Number(column === at))]);
  const entry = (row: number, column: number): number => rows[row]?.[column] as number;
  let determinant = 1;
  for (let at = 0; at < size; at++) {
    let best = at;
    for (let row = at + 1; row < size; row++) if (Math.abs(entry(row, at)) > Math.abs(entry(best, at))) best = row;
    const pivot = entry(best, at);
    if (pivot === 0) return { determinant: 0, inverse: [] };
    determinant *= best === at ? pivot : -pivot;
    const scaled = (rows[best] as number[]).map((each) => each / pivot);
    rows[best] = rows[at] as number[];
    rows[at] = scaled;
    for (const [index, row] of rows.entries()) {
      const factor = row[at] as number;
      if (index !== at) rows[index] = row.map((each, column) => each - factor * (scaled[column] as number));
    }
  }
  return { determinant, inverse: rows.map((row) => row.slice(size)) };
}

interface Moments {
  count: number;
  meanX: number;
  meanY: number;
  /** Sums of products of distances from the means. */
  xx: number;
  yy: number;
  xy: number;
}

function momentsOf(scope: Evaluation, a: ValueArray, b: ValueArray): Moments {
  const [ys, xs] = pairedNumbers(scope, a, b);
  const [meanX, meanY] = [mean(xs), mean(ys)];
  const xy = addUp(xs.map((x, at) => (x - meanX) * ((ys[at] as number) - meanY)));
  return { count: xs.length, meanX, meanY, xx: deviations(xs), yy: deviations(ys), xy };
}

const ofMoments = (calculate: (moments: Moments) => Scalar): FunctionDefinition =>
  define([here, matrix, matrix], (scope, ys, xs) => calculate(momentsOf(scope, ys, xs)));
const correlation = ofMoments(({ xx, yy, xy }) => quotient(xy, Math.sqrt(xx * yy)));
const forecast = ({ meanX, meanY, xx, xy }: Moments, x: number): number => meanY + quotient(xy, xx) * (x - meanX);

/** Each variable's values, from an array laid out like the known results. */
function variablesOf(ys: Numbers, xs: Numbers | undefined): Numbers {
  if (!xs) return [ys.flat().map((_, at) => at + 1)];
  if (xs.length === ys.length && widthOf(xs) === widthOf(ys)) return [xs.flat()];
  if (widthOf(ys) === 1 && xs.length === ys.length) return flipped(xs);
  return ys.length === 1 && widthOf(xs) === widthOf(ys) ? xs : failWith(REF);
}

interface Fit {
  slopes: number[];
  intercept: number;
  /** The five rows of `LINEST`. */
  table: Scalar[][];
}

/** Least squares by Gram-Schmidt, which stays accurate where the normal equations would not. */
function fit(scope: Evaluation, ys: readonly number[], variables: Numbers, hasIntercept: boolean): Fit {
  scope.spend(ys.length * variables.length ** 2);
  const centre = (values: readonly number[]): number => (hasIntercept ? mean(values) : 0);
  const [means, meanY] = [variables.map(centre), centre(ys)];
  const axes: Numbers = [];
  /** Takes from the values what the axes so far explain, and gives how much of each that was. */
  const reduce = (values: number[]): number[] =>
    axes.map((axis) => {
      const share = dot(axis, values);
      for (const [at, each] of axis.entries()) values[at] = (values[at] as number) - share * each;
      return share;
    });
  const triangle = variables.map((given, at) => {
    const values = given.map((each) => each - (means[at] as number));
    const spread = dot(values, values);
    const shares = reduce(values);
    const length = Math.sqrt(dot(values, values));
    if (length ** 2 <= COLLINEAR * spread)
      refuse("one of its variables is constant or repeats the others, and Excel's choice of which to drop is its own");
    axes.push(values.map((each) => each / length));
    return variables.map((_, row) => (row === at ? length : (shares[row] ?? 0)));
  });
  const residuals = ys.map((each) => each - meanY);
  const shares = reduce(residuals);
  const { inverse } = inverted(scope, flipped(triangle));
  const slopes = inverse.map((row) => dot(row, shares));
  const intercept = meanY - dot(slopes, means);
  const [explained, left] = [dot(shares, shares), dot(residuals, residuals)];
  const freedom = ys.length - variables.length - Number(hasIntercept);
  const variance = freedom > 0 ? left / freedom : 0;
  const leverage = flipped(inverse).map((each) => dot(each, means));
  const interceptError = hasIntercept ? Math.sqrt(variance * (1 / ys.length + dot(leverage, leverage))) : NA;
  const padded = (...row: Scalar[]): Scalar[] => [...row, ...slopes.slice(1).map(() => NA)];
  const table = [
    [...slopes.toReversed(), intercept],
    [...inverse.map((row) => Math.sqrt(variance * dot(row, row))).reverse(), interceptError],
    padded(explained + left === 0 ? 1 : explained / (explained + left), Math.sqrt(variance)),
    padded(explained / variables.length / variance, freedom),
    padded(explained, left),
  ];
  return { slopes, intercept, table };
}

const logarithms = (ys: Numbers): number[] => ys.flat().map((each) => (each > 0 ? Math.log(each) : failWith(NUM)));

function estimating(isExponential: boolean): FunctionDefinition {
  return define(
    [here, numbers, optional(numbers), optional(logical, true), optional(logical, false)],
    (scope, ys, xs, hasIntercept, hasStatistics) => {
      const [first = [], ...others] = fit(
        scope,
        isExponential ? logarithms(ys) : ys.flat(),
        variablesOf(ys, xs),
        hasIntercept,
      ).table;
      return matrixOf([
        isExponential ? first.map((each) => Math.exp(each as number)) : first,
        ...(hasStatistics ? others : []),
      ]);
    },
  );
}

function predicting(isExponential: boolean): FunctionDefinition {
  return define(
    [here, numbers, optional(numbers), optional(numbers), optional(logical, true)],
    (scope, ys, xs, given, hasIntercept): Operand => {
      const variables = variablesOf(ys, xs);
      const { slopes, intercept } = fit(scope, isExponential ? logarithms(ys) : ys.flat(), variables, hasIntercept);
      const predict = (point: number[]): number => {
        const value = point.length === slopes.length ? intercept + dot(slopes, point) : failWith(REF);
        return isExponential ? Math.exp(value) : value;
      };
      const at = given ?? xs ?? ys.map((row, down) => row.map((_, across) => down * row.length + across + 1));
      if (variables.length === 1) return matrixOf(at.map((row) => row.map((x) => predict([x]))));
      return matrixOf(widthOf(ys) === 1 ? at.map((point) => [predict(point)]) : [flipped(at).map(predict)]);
    },
  );
}

export const REGRESSION: Functions = {
  MMULT: define([here, numbers, numbers], (scope, a, b) => {
    if (widthOf(a) !== b.length) return VALUE;
    checkArraySize(a.length * widthOf(b));
    scope.spend((a.length * b.length * widthOf(b)) / 4);
    const columns = flipped(b);
    return matrixOf(a.map((row) => columns.map((column) => dot(row, column))));
  }),
  MDETERM: define([here, square], (scope, rows) => inverted(scope, rows).determinant),
  MINVERSE: define([here, square], (scope, rows) => {
    const { inverse } = inverted(scope, rows);
    return inverse.length === 0 ? NUM : matrixOf(inverse);
  }),
  MUNIT: define([here, where(integer, (size) => size >= 1, VALUE)], (scope, size) =>
    scope.make(size, size, (row, column) => Number(row === column)),
  ),

  CORREL: correlation,
  PEARSON: correlation,
  RSQ: ofMoments(({ xx, yy, xy }) => quotient(xy * xy, xx * yy)),
  "COVARIANCE.P": ofMoments(({ xy, count }) => xy / count),
  "COVARIANCE.S": ofMoments(({ xy, count }) => quotient(xy, count - 1)),
  SLOPE: ofMoments(({ xx, xy }) => quotient(xy, xx)),
  INTERCEPT: ofMoments((moments) => forecast(moments, 0)),
  STEYX: ofMoments(({ xx, yy, xy, count }) =>
    count < 3 ? DIV0 : Math.sqrt(Math.max(yy - quotient(xy * xy, xx), 0) / (count - 2)),
  ),
  "FORECAST.LINEAR": define([here, number, matrix, matrix], (scope, x, ys, xs) =>
    forecast(momentsOf(scope, ys, xs), x),
  ),
  LINEST: estimating(false),
  LOGEST: estimating(true),
  TREND: predicting(false),
  GROWTH: predicting(true),
};

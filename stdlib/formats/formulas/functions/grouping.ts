// Microsoft doesn't specify how subtotals, made-up headers and empty keys are laid out, so those forms are refused.
import { order, toLogical } from "../core/coerce.js";
import type { Evaluation } from "../core/evaluation.js";
import { refuse } from "../core/limits.js";
import {
  CALC,
  failWith,
  isError,
  Lambda,
  type Operand,
  orFail,
  type Scalar,
  VALUE,
  type ValueArray,
} from "../core/operands.js";
import { anyMatrix, arrayOperand, define, type Functions, here, integer, optional } from "../core/parameters.js";
import { indexes } from "./lines.js";
import { scalarIdentity } from "./sorting.js";

/** The values of the argument that says whether the arrays start with headers. */
const [NO_HEADERS, HIDDEN_HEADERS, SHOWN_HEADERS] = [0, 1, 3];

interface Group {
  key: Scalar[];
  rows: number[];
}

const unsupported = (what: string): never => refuse(`the calculator can't group ${what}`);
const rowOf = (array: ValueArray, row: number): Scalar[] => indexes(array.columns).map((at) => array.at(row, at));

function hasHeaders(values: ValueArray, given: number | undefined): boolean {
  if (given === undefined) return typeof values.at(0, 0) === "string" && typeof values.at(1, 0) === "number";
  if (given === NO_HEADERS || given === HIDDEN_HEADERS || given === SHOWN_HEADERS) return given !== NO_HEADERS;
  return given === 2 ? unsupported("under made-up headers") : failWith(VALUE);
}

/** The rows that are records, and pass the filter. */
function recordsOf(scope: Evaluation, arrays: readonly ValueArray[], isHeaded: boolean, filter?: ValueArray): number[] {
  const { rows } = arrays[0] as ValueArray;
  if ([...arrays, ...(filter ? [filter] : [])].some((array) => array.rows !== rows)) failWith(VALUE);
  scope.spend(rows);
  const records = indexes(rows).filter(
    (row) => row >= Number(isHeaded) && (!filter || orFail(toLogical(filter.at(row, 0)))),
  );
  return records.length > 0 ? records : failWith(CALC);
}

/** In the rising order of their keys. */
function groupsOf(scope: Evaluation, keys: ValueArray, rows: readonly number[]): Group[] {
  const groups = new Map<string, Group>();
  scope.spend(rows.length * keys.columns);
  for (const row of rows) {
    const key = rowOf(keys, row);
    if (key.some((value) => value === null || isError(value))) unsupported("by empty cells or errors. Filter them out");
    const identity = key.map(scalarIdentity).join();
    if (!groups.has(identity)) groups.set(identity, { key, rows: [] });
    groups.get(identity)?.rows.push(row);
  }
  const compare = (a: Group, b: Group): number =>
    a.key.reduce<number>((side, value, at) => side || order(value, b.key[at] ?? null), 0);
  return [...groups.values()].sort(compare);
}

/** Gives a function's value for each column of some rows. One of two arguments also gets those of `whole`. */
function summariser(
  scope: Evaluation,
  values: ValueArray,
  given: Operand,
): (rows: readonly number[], whole: readonly number[]) => Scalar[] {
  const summary = given instanceof Lambda ? given : unsupported("but with one function, such as SUM");
  return (rows, whole) =>
    indexes(values.columns).map((column) => {
      const pick = (some: readonly number[]): ValueArray =>
        scope.make(some.length, 1, (at) => values.at(some[at] as number, column));
      return scope.first(summary.call(summary.needsSeveral ? [pick(rows), pick(whole)] : [pick(rows)]));
    });
}

/** By a place in each line, from 1, and falling if it is negative. */
function sortedBy<Line>(lines: Line[], place: number, valuesOf: (line: Line) => Scalar[]): Line[] {
  const keyed = lines.map((line) => ({ line, key: valuesOf(line)[Math.abs(place) - 1] ?? failWith(VALUE) }));
  return keyed.sort((a, b) => order(a.key, b.key) * Math.sign(place)).map(({ line }) => line);
}

/** The total comes last at a depth of 1, first at -1, and not at all at 0. */
function withTotal<Line>(lines: Line[], total: Line, depth: number): Line[] {
  if (Math.abs(depth) > 1) unsupported("with subtotals");
  return depth === 0 ? lines : depth > 0 ? [...lines, total] : [total, ...lines];
}

function arrayOf(scope: Evaluation, lines: readonly Scalar[][]): ValueArray {
  return scope.make(lines.length, lines[0]?.length ?? 0, (row, column) => lines[row]?.[column] ?? null);
}

const choice = optional(integer);
const sortOrder = optional(anyMatrix);

function placeIn(given: ValueArray | undefined): number {
  const place = given ? given.at(0, 0) : 1;
  return given && given.size > 1
    ? unsupported("in the order of several columns")
    : typeof place === "number"
      ? place
      : failWith(VALUE);
}

export const GROUPING: Functions = {
  GROUPBY: define(
    [here, anyMatrix, anyMatrix, arrayOperand, choice, choice, sortOrder, optional(anyMatrix), choice],
    (scope, keys, values, summary, headers, depth, sorting, filter, isFlat) => {
      const [isHeaded, place] = [hasHeaders(values, headers), placeIn(sorting)];
      if (keys.columns > 1 && (depth === undefined || (isHeaded && headers === undefined)))
        unsupported("by several columns unless field_headers and total_depth are given");
      if (keys.columns > 1 && Math.abs(place) > 1 && !isFlat) unsupported("in an order within each group");
      const records = recordsOf(scope, [keys, values], isHeaded, filter);
      const summarise = summariser(scope, values, summary);
      const lines = groupsOf(scope, keys, records).map(({ key, rows }) => [...key, ...summarise(rows, records)]);
      const total = [...indexes(keys.columns).map((at) => (at === 0 ? "Total" : "")), ...summarise(records, records)];
      return arrayOf(scope, [
        ...(headers === SHOWN_HEADERS ? [[...rowOf(keys, 0), ...rowOf(values, 0)]] : []),
        ...withTotal(
          sortedBy(lines, place, (line) => line),
          total,
          depth ?? 1,
        ),
      ]);
    },
  ),
  PIVOTBY: define(
    [
      here,
      anyMatrix,
      anyMatrix,
      anyMatrix,
      arrayOperand,
      choice,
      choice,
      sortOrder,
      choice,
      sortOrder,
      optional(anyMatrix),
      choice,
    ],
    (scope, down, across, values, summary, headers, rowDepth, rowOrder, columnDepth, columnOrder, filter) => {
      const arrays = [down, across, values];
      if (arrays.some((array) => array.columns > 1 || array.rows === 1) || headers === SHOWN_HEADERS)
        unsupported("both ways, but for one column each of rows, columns and values, with no headers shown");
      if (summary instanceof Lambda && summary.needsSeveral) unsupported("both ways with a function of two arguments");
      const records = recordsOf(scope, arrays, hasHeaders(values, headers), filter);
      const summarise = summariser(scope, values, summary);
      const side = (keys: ValueArray, sorting: ValueArray | undefined, depth = 1): Group[] => {
        const valuesOf = ({ key, rows }: Group): Scalar[] => [...key, ...summarise(rows, records)];
        const groups = sortedBy(groupsOf(scope, keys, records), placeIn(sorting), valuesOf);
        return withTotal(groups, { key: ["Total"], rows: records }, depth);
      };
      const columns = side(across, columnOrder, columnDepth).map(({ key, rows }) => ({ key, rows: new Set(rows) }));
      const lines = side(down, rowOrder, rowDepth).map(({ key, rows }) => {
        scope.spend(rows.length * columns.length);
        const cells = columns.map((column) => rows.filter((row) => column.rows.has(row)));
        return [...key, ...cells.flatMap((own) => (own.length > 0 ? summarise(own, records) : ""))];
      });
      return arrayOf(scope, [["", ...columns.flatMap(({ key }) => key)], ...lines]);
    },
  ),
};

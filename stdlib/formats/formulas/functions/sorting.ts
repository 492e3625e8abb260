import { order, toLogical } from "../core/coerce.js";
import type { Evaluation } from "../core/evaluation.js";
import {
  CALC,
  failWith,
  isError,
  type Operand,
  orFail,
  type Scalar,
  VALUE,
  type ValueArray,
} from "../core/operands.js";
import {
  anyMatrix,
  arrayOperand,
  define,
  type Functions,
  here,
  logical,
  many,
  matrix,
  number,
  optional,
} from "../core/parameters.js";
import { numbersOf } from "../core/samples.js";
import { indexes, Lines } from "./lines.js";

function filter(scope: Evaluation, values: ValueArray, include: ValueArray, otherwise: Operand): Operand {
  const byRows = include.columns === 1 && include.rows === values.rows;
  if (!byRows && !(include.rows === 1 && include.columns === values.columns)) return VALUE;
  const lines = new Lines(values, !byRows);
  const end = byRows ? Math.min(lines.count, include.held + 1) : lines.count;
  const passes = (at: number): boolean => orFail(toLogical(include.item(at)));
  const last = passes(end - 1) ? Math.max(end, lines.distinct) : end;
  scope.spend(last);
  const kept = indexes(last).filter(passes);
  return kept.length === 0 ? otherwise : lines.pick(scope, kept, kept.at(-1) === last - 1 ? lines.count - last : 0);
}

interface SortKey {
  of(line: number): Scalar;
  direction: number;
}

/** Empty cells come last in either direction. */
function sorted(scope: Evaluation, lines: Lines, keys: readonly SortKey[]): Operand {
  if (keys.some(({ direction }) => Math.abs(direction) !== 1)) return VALUE;
  scope.spend(lines.count * Math.ceil(Math.log2(lines.count)));
  const compare = (a: number, b: number): number => {
    for (const { of, direction } of keys) {
      const [x, y] = [of(a), of(b)];
      const side = x === y ? 0 : order(x, y) * (x === null || y === null ? 1 : direction);
      if (side !== 0) return side;
    }
    return 0;
  };
  return lines.pick(scope, indexes(lines.count).sort(compare));
}

function sort(scope: Evaluation, values: ValueArray, by: Operand, directions: Operand, byColumns: boolean): Operand {
  const lines = new Lines(values, byColumns);
  const ways = numbersOf(scope, [directions]);
  const keys = numbersOf(scope, [by]).map((place, at) => ({
    of:
      place >= 1 && place < lines.length + 1
        ? (line: number): Scalar => lines.at(line, Math.trunc(place) - 1)
        : failWith(VALUE),
    direction: ways[ways.length === 1 ? 0 : at] ?? 0,
  }));
  return sorted(scope, lines, keys);
}

function sortBy(scope: Evaluation, values: ValueArray, given: ReadonlyArray<Operand | undefined>): Operand {
  const arrays = given.filter((_, at) => at % 2 === 0).map((each) => scope.matrix(each ?? null));
  const byRows = arrays.every((by) => by.columns === 1 && by.rows === values.rows);
  if (!byRows && !arrays.every((by) => by.rows === 1 && by.columns === values.columns)) return VALUE;
  const keys = arrays.map((by, at) => ({
    of: (line: number): Scalar => by.item(line),
    direction: orFail(number.read(scope.first(given[2 * at + 1] ?? 1), scope)),
  }));
  return sorted(scope, new Lines(values, !byRows), keys);
}

/** Equal for values that `UNIQUE` takes to be the same. */
export function scalarIdentity(value: Scalar): string {
  return typeof value === "string" ? JSON.stringify(value.toLowerCase()) : isError(value) ? value.text : String(value);
}

function unique(scope: Evaluation, values: ValueArray, byColumns: boolean, onlyOnce: boolean): Operand {
  const lines = new Lines(values, byColumns);
  const seen = new Map<string, { line: number; times: number }>();
  const places = indexes(lines.length);
  scope.spend(lines.distinct * lines.length);
  for (let line = 0; line < Math.min(lines.count, lines.distinct + 1); line++) {
    const key = places.map((place) => scalarIdentity(lines.at(line, place))).join();
    const known = seen.get(key);
    if (known) known.times++;
    else seen.set(key, { line, times: 1 });
  }
  return lines.pick(
    scope,
    [...seen.values()].filter(({ times }) => !onlyOnce || times === 1).map(({ line }) => line),
  );
}

export const SORTING: Functions = {
  FILTER: define([here, anyMatrix, matrix, optional(arrayOperand, CALC)], filter),
  SORT: define([here, anyMatrix, optional(arrayOperand, 1), optional(arrayOperand, 1), optional(logical, false)], sort),
  SORTBY: define([here, anyMatrix, many(optional(arrayOperand))], sortBy),
  UNIQUE: define([here, anyMatrix, optional(logical, false), optional(logical, false)], unique),
};

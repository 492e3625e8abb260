import { MAX_ROWS } from "../../workbook/address.js";
import { order, toLogical } from "../core/coerce.js";
import type { Evaluation } from "../core/evaluation.js";
import { checkArraySize } from "../core/limits.js";
import {
  CALC,
  fail,
  isError,
  NA,
  NUM,
  type Operand,
  orFail,
  type Rectangle,
  type Scalar,
  VALUE,
  ValueArray,
} from "../core/operands.js";
import { rangesOf } from "../core/operators.js";
import {
  anyMatrix,
  arrayOperand,
  arrayRectangle,
  define,
  type FunctionDefinition,
  type Functions,
  here,
  integer,
  logical,
  many,
  matrix,
  number,
  optional,
  refined,
  scalarOrError,
  where,
} from "../core/parameters.js";
import { numbersOf } from "../core/samples.js";

function indexes(length: number): number[] {
  checkArraySize(length);
  return Array.from({ length }, (_, at) => at);
}

/** An array seen as a list of rows, or of columns. */
class Lines {
  readonly count: number;
  readonly length: number;
  private readonly values: ValueArray;
  private readonly areColumns: boolean;

  constructor(values: ValueArray, areColumns: boolean) {
    this.values = values;
    this.areColumns = areColumns;
    this.count = areColumns ? values.columns : values.rows;
    this.length = areColumns ? values.rows : values.columns;
  }

  /** How many may differ. Any after the last of these is the same as it. */
  get distinct(): number {
    return this.areColumns ? this.count : Math.min(this.count, this.values.held + 1);
  }

  at(line: number, place: number): Scalar {
    return this.areColumns ? this.values.at(place, line) : this.values.at(line, place);
  }

  /** These lines, and then the last of them `more` times. */
  pick(scope: Evaluation, lines: readonly number[], more = 0): Operand {
    if (lines.length === 0) return CALC;
    const lineAt = (at: number): number => lines[at] ?? (lines.at(-1) as number);
    if (this.areColumns)
      return scope.make(this.length, lines.length, (row, at) => this.at(lineAt(at), row), this.values.held);
    return scope.make(lines.length + more, this.length, (at, column) => this.at(lineAt(at), column), lines.length);
  }
}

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
        : fail(VALUE),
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
function identityOf(value: Scalar): string {
  return typeof value === "string" ? JSON.stringify(value.toLowerCase()) : isError(value) ? value.text : String(value);
}

function unique(scope: Evaluation, values: ValueArray, byColumns: boolean, onlyOnce: boolean): Operand {
  const lines = new Lines(values, byColumns);
  const seen = new Map<string, { line: number; times: number }>();
  const places = indexes(lines.length);
  scope.spend(lines.distinct * lines.length);
  for (let line = 0; line < Math.min(lines.count, lines.distinct + 1); line++) {
    const key = places.map((place) => identityOf(lines.at(line, place))).join();
    const known = seen.get(key);
    if (known) known.times++;
    else seen.set(key, { line, times: 1 });
  }
  return lines.pick(
    scope,
    [...seen.values()].filter(({ times }) => !onlyOnce || times === 1).map(({ line }) => line),
  );
}

function choosing(areColumns: boolean): FunctionDefinition {
  return define([here, anyMatrix, many(arrayOperand)], (scope, values, all) => {
    const lines = new Lines(values, areColumns);
    const wanted = numbersOf(scope, all).map(Math.trunc);
    if (wanted.some((at) => at === 0 || Math.abs(at) > lines.count)) return VALUE;
    return lines.pick(
      scope,
      wanted.map((at) => (at > 0 ? at - 1 : lines.count + at)),
    );
  });
}

function stacking(isAcross: boolean): FunctionDefinition {
  return define([here, many(arrayOperand)], (scope, given) => {
    const all = given
      .flatMap((each): readonly Operand[] => rangesOf(each) ?? [each])
      .map((each) => new Lines(scope.matrix(each), isAcross));
    const length = Math.max(...all.map((lines) => lines.length));
    checkArraySize(all.reduce((count, lines) => count + lines.count, 0) * length);
    const owners = all.flatMap((lines) => indexes(lines.count).map((line) => ({ lines, line })));
    const valueAt = (at: number, place: number): Scalar => {
      const { lines, line } = owners[at] as (typeof owners)[number];
      return place < lines.length ? lines.at(line, place) : NA;
    };
    return isAcross
      ? scope.make(length, owners.length, (row, column) => valueAt(column, row))
      : scope.make(owners.length, length, valueAt);
  });
}

/** `span` gives the start and the size that a count leaves of a length. */
function cutting(span: (length: number, count: number) => [start: number, size: number]): FunctionDefinition {
  return define(
    [here, arrayRectangle, optional(integer), optional(integer)],
    (scope, whole: Rectangle, down, across) => {
      const [row, rows] = down === undefined ? [0, whole.rows] : span(whole.rows, down);
      const [column, columns] = across === undefined ? [0, whole.columns] : span(whole.columns, across);
      return rows > 0 && columns > 0 ? scope.part(whole, row, column, rows, columns) : CALC;
    },
  );
}

function flattening(toColumn: boolean): FunctionDefinition {
  const ignored = optional(
    where(integer, (code) => code >= 0 && code <= 3, VALUE),
    0,
  );
  return define([here, arrayOperand, ignored, optional(logical, false)], (scope, given, ignore, byColumns) => {
    const kept = (rangesOf(given) ?? [given]).flatMap((each) => {
      const whole = scope.matrix(each);
      const values =
        ignore % 2 === 1 && whole.rest.length === 0 ? new ValueArray(whole.held, whole.columns, whole.cells) : whole;
      const all = scope.list(byColumns ? transposed(scope, values) : values);
      return all.filter((value) => !(ignore % 2 === 1 && value === null) && !(ignore >= 2 && isError(value)));
    });
    return kept.length === 0 ? CALC : new ValueArray(toColumn ? kept.length : 1, toColumn ? 1 : kept.length, kept);
  });
}

function wrapping(intoRows: boolean): FunctionDefinition {
  return define(
    [here, anyMatrix, where(integer, (count) => count >= 1), optional(scalarOrError, NA)],
    (scope, line, length, padding) => {
      if (line.rows > 1 && line.columns > 1) return VALUE;
      const count = Math.ceil(line.size / length);
      const valueAt = (at: number, place: number): Scalar =>
        at * length + place < line.size ? line.item(at * length + place) : padding;
      return intoRows
        ? scope.make(count, length, valueAt)
        : scope.make(length, count, (row, column) => valueAt(column, row));
    },
  );
}

function transposed(scope: Evaluation, values: ValueArray): ValueArray {
  return scope.make(values.columns, values.rows, (row, column) => values.at(column, row));
}

const extent = optional(
  refined(integer, (count) => (count < 0 || count > MAX_ROWS ? VALUE : count === 0 ? CALC : count)),
  1,
);

export const ARRAYS: Functions = {
  TRANSPOSE: define([here, anyMatrix], transposed),
  FILTER: define([here, anyMatrix, matrix, optional(arrayOperand, CALC)], filter),
  SORT: define([here, anyMatrix, optional(arrayOperand, 1), optional(arrayOperand, 1), optional(logical, false)], sort),
  SORTBY: define([here, anyMatrix, many(optional(arrayOperand))], sortBy),
  UNIQUE: define([here, anyMatrix, optional(logical, false), optional(logical, false)], unique),
  SEQUENCE: define(
    [here, extent, extent, optional(number, 1), optional(number, 1)],
    (scope, rows, columns, start, step) =>
      scope.make(rows, columns, (row, column) => start + (row * columns + column) * step),
  ),
  RANDARRAY: define(
    [here, extent, extent, optional(number, 0), optional(number, 1), optional(logical, false)],
    (scope, rows, columns, low, high, isWhole) => {
      scope.usesRow = true;
      if (low > high || (isWhole && !(Number.isInteger(low) && Number.isInteger(high)))) return VALUE;
      return scope.make(
        rows,
        columns,
        () => low + (isWhole ? Math.floor(Math.random() * (high - low + 1)) : Math.random() * (high - low)),
      );
    },
  ),
  CHOOSEROWS: choosing(false),
  CHOOSECOLS: choosing(true),
  VSTACK: stacking(false),
  HSTACK: stacking(true),
  TAKE: cutting((length, count) => [count < 0 ? Math.max(length + count, 0) : 0, Math.min(Math.abs(count), length)]),
  DROP: cutting((length, count) => [Math.max(count, 0), length - Math.abs(count)]),
  EXPAND: define(
    [here, anyMatrix, optional(integer), optional(integer), optional(scalarOrError, NA)],
    (scope, values, down, across, padding) => {
      const [rows, columns] = [down ?? values.rows, across ?? values.columns];
      if (rows < values.rows || columns < values.columns) return VALUE;
      return rows > MAX_ROWS
        ? NUM
        : scope.make(rows, columns, (row, column) =>
            row < values.rows && column < values.columns ? values.at(row, column) : padding,
          );
    },
  ),
  TOCOL: flattening(true),
  TOROW: flattening(false),
  WRAPROWS: wrapping(true),
  WRAPCOLS: wrapping(false),
};

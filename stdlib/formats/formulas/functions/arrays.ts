import { MAX_ROWS } from "../../workbook/address.js";
import type { Evaluation } from "../core/evaluation.js";
import { checkArraySize } from "../core/limits.js";
import {
  CALC,
  isError,
  NA,
  NUM,
  type Operand,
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
  number,
  optional,
  refined,
  scalarOrError,
  where,
} from "../core/parameters.js";
import { numbersOf } from "../core/samples.js";
import { indexes, Lines } from "./lines.js";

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

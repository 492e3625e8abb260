import { toLogical } from "../core/coerce.js";
import type { Evaluation } from "../core/evaluation.js";
import {
  CALC,
  CellRange,
  DIV0,
  failWith,
  isError,
  isScalar,
  Lambda,
  NA,
  NAME,
  NULL,
  NUM,
  type Operand,
  REF,
  type Rectangle,
  type Scalar,
  SPILL,
  VALUE,
  ValueArray,
} from "../core/operands.js";
import { rangesOf } from "../core/operators.js";
import {
  arrayOperand,
  arrayRectangle,
  define,
  type FunctionDefinition,
  type Functions,
  here,
  integer,
  lambda,
  logical,
  many,
  operand,
  optional,
  scalarOrError,
  strictNumber,
  where,
} from "../core/parameters.js";
import { eachValue } from "../core/samples.js";

/** Text is passed over, unless it is given directly. */
function ofTruths(decide: (trues: number, falses: number) => boolean): FunctionDefinition {
  return define([here, many(operand)], (scope, all) => {
    let [trues, falses] = [0, 0];
    eachValue(scope, all, (value, times, isDirect) => {
      if (isError(value)) failWith(value);
      const truth = isDirect || (value !== null && typeof value !== "string") ? toLogical(value) : undefined;
      if (truth === true) trues += times;
      else if (truth === false) falses += times;
    });
    return trues + falses === 0 ? VALUE : decide(trues, falses);
  });
}

const is = (test: (value: Scalar) => Scalar): FunctionDefinition => define([scalarOrError], test);

/** `N` and `T` take a range's first cell, but map over an array. */
function filtered(keep: (value: Scalar) => Scalar): FunctionDefinition {
  return define([here, { ...operand, takes: "reference" }], (scope, given) => keep(scope.first(given)));
}

const ERROR_NUMBERS = new Map([NULL, DIV0, VALUE, REF, NAME, NUM, NA].map((error, at) => [error, at + 1]))
  .set(SPILL, 9)
  .set(CALC, 14);

function typeOf(scope: Evaluation, given: Operand): number {
  if (given instanceof Lambda) return 128;
  const value = scope.values(given);
  if (value instanceof ValueArray) return 64;
  return isError(value) ? 16 : typeof value === "string" ? 2 : typeof value === "boolean" ? 4 : 1;
}

/** An array can't hold arrays. */
function one(scope: Evaluation, result: Operand): Scalar {
  const values = scope.values(result);
  return isScalar(values) ? values : values.size === 1 ? values.at(0, 0) : CALC;
}

/** A range's cell stays a reference. */
function itemOf(whole: Rectangle, row: number, column: number): Operand {
  if (row >= whole.rows || column >= whole.columns) return NA;
  return whole instanceof CellRange ? whole.part(row, column) : whole.at(row, column);
}

function map(scope: Evaluation, all: Operand[]): Operand {
  const [last = null] = all.splice(-1);
  if (!(last instanceof Lambda) || all.length === 0) return VALUE;
  const arrays = all.map((each) => (each instanceof CellRange ? each : scope.matrix(each)));
  const [rows, columns] = [
    Math.max(...arrays.map((each) => each.rows)),
    Math.max(...arrays.map((each) => each.columns)),
  ];
  return scope.make(rows, columns, (row, column) =>
    one(scope, last.call(arrays.map((each) => itemOf(each, row, column)))),
  );
}

const dimension = where(integer, (count) => count >= 1, VALUE);

export const LOGIC: Functions = {
  TRUE: define([], () => true),
  FALSE: define([], () => false),
  NOT: define([logical], (holds) => !holds),
  AND: ofTruths((_, falses) => falses === 0),
  OR: ofTruths((trues) => trues > 0),
  XOR: ofTruths((trues) => trues % 2 === 1),

  NA: define([], () => NA),
  ISBLANK: is((value) => value === null),
  ISNUMBER: is((value) => typeof value === "number"),
  ISTEXT: is((value) => typeof value === "string"),
  ISNONTEXT: is((value) => typeof value !== "string"),
  ISLOGICAL: is((value) => typeof value === "boolean"),
  ISERROR: is(isError),
  ISERR: is((value) => isError(value) && value !== NA),
  ISNA: is((value) => value === NA),
  "ERROR.TYPE": is((value) => (isError(value) && ERROR_NUMBERS.get(value)) || NA),
  ISEVEN: define([strictNumber], (value) => Math.trunc(value) % 2 === 0),
  ISODD: define([strictNumber], (value) => Math.trunc(value) % 2 !== 0),
  ISREF: define([operand], (given) => rangesOf(given) !== undefined),
  TYPE: define([here, operand], typeOf),
  N: filtered((value) => (isError(value) ? value : typeof value === "string" ? 0 : Number(value))),
  T: filtered((value) => (isError(value) || typeof value === "string" ? value : "")),

  MAP: define([here, many(arrayOperand)], map),
  MAKEARRAY: define([here, dimension, dimension, lambda], (scope, rows, columns, { call }) =>
    scope.make(rows, columns, (row, column) => one(scope, call([row + 1, column + 1]))),
  ),
  BYROW: define([here, arrayRectangle, lambda], (scope, whole, { call }) =>
    scope.make(whole.rows, 1, (row) => one(scope, call([scope.part(whole, row, 0, 1, whole.columns)]))),
  ),
  BYCOL: define([here, arrayRectangle, lambda], (scope, whole, { call }) =>
    scope.make(1, whole.columns, (_, column) => one(scope, call([scope.part(whole, 0, column, whole.rows, 1)]))),
  ),
  REDUCE: define([here, optional(arrayOperand), arrayRectangle, lambda], (scope, initial, whole, { call }) => {
    let result = initial;
    for (let at = 0; at < whole.size; at++) {
      const item = itemOf(whole, Math.floor(at / whole.columns), at % whole.columns);
      result = result === undefined ? item : call([result, item]);
      scope.spend(1);
    }
    return result ?? null;
  }),
  SCAN: define([here, optional(arrayOperand), arrayRectangle, lambda], (scope, initial, whole, { call }) => {
    let result = initial;
    return scope.make(whole.rows, whole.columns, (row, column) => {
      const item = itemOf(whole, row, column);
      result = result === undefined ? item : call([result, item]);
      return one(scope, result);
    });
  }),
};

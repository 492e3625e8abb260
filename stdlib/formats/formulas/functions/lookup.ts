import type { Evaluation } from "../core/evaluation.js";
import {
  isError,
  NA,
  type Operand,
  orFail,
  RangeUnion,
  REF,
  type Rectangle,
  type Scalar,
  VALUE,
  type ValueArray,
} from "../core/operands.js";
import {
  arrayOperand,
  arrayRectangle,
  define,
  type FunctionDefinition,
  type Functions,
  here,
  integer,
  logical,
  number,
  optional,
  rectangle,
  scalar,
  scalarOrError,
  trailing,
  where,
} from "../core/parameters.js";
import { findByHalves, findEqual, findNearest, findSorted, findWhere } from "../core/search.js";
import { patternOf } from "./patterns.js";

/** The older lookups: exact with wildcards (0), or in rising (1) or falling (-1) order. An empty cell matches nothing. */
function find(scope: Evaluation, line: ValueArray, wanted: Scalar, order: number): number {
  if (wanted === null) return order === 0 ? -1 : findSorted(line, 0, order > 0 ? 1 : -1);
  return order === 0 ? findEqual(scope, line, wanted, true) : findSorted(line, wanted, order > 0 ? 1 : -1);
}

function lineOf(scope: Evaluation, whole: Rectangle, isColumn: boolean, at: number): Rectangle {
  return isColumn ? scope.part(whole, 0, at, whole.rows, 1) : scope.part(whole, at, 0, 1, whole.columns);
}

function tableLookup(isVertical: boolean): FunctionDefinition {
  return define(
    [here, scalar, rectangle, integer, trailing(logical, true)],
    (scope, wanted, table, index, isSorted) => {
      const at = find(scope, scope.matrix(lineOf(scope, table, isVertical, 0)), wanted, Number(isSorted));
      if (at === -1) return NA;
      if (index < 1) return VALUE;
      if (index > (isVertical ? table.columns : table.rows)) return REF;
      return scope.first(isVertical ? scope.part(table, at, index - 1) : scope.part(table, index - 1, at));
    },
  );
}

function lookup(scope: Evaluation, wanted: Scalar, table: Rectangle, results: Rectangle | undefined): Operand {
  const isVertical = table.rows >= table.columns;
  const at = find(scope, scope.matrix(lineOf(scope, table, isVertical, 0)), wanted, 1);
  if (at === -1) return NA;
  if (!results)
    return scope.first(isVertical ? scope.part(table, at, table.columns - 1) : scope.part(table, table.rows - 1, at));
  if (results.rows > 1 && results.columns > 1) return NA;
  // A range that is too short is read on past its end.
  if (at >= results.size && !("sheet" in results)) return NA;
  return scope.first(results.rows > 1 ? scope.part(results, at, 0) : scope.part(results, 0, at));
}

const [WILDCARDS, PATTERN] = [2, 3];
const matchMode = optional(
  where(integer, (mode) => mode >= -1 && mode <= PATTERN, VALUE),
  0,
);
const searchMode = optional(
  where(integer, (mode) => [1, 2].includes(Math.abs(mode)), VALUE),
  1,
);

/** The search of `XLOOKUP` and `XMATCH`. */
function findByMode(
  scope: Evaluation,
  within: Rectangle,
  wanted: Scalar,
  match: number,
  search: number,
): number | typeof VALUE {
  const isBinary = Math.abs(search) === 2;
  if ((within.rows > 1 && within.columns > 1) || (isBinary && match >= WILDCARDS)) return VALUE;
  const line = scope.matrix(within);
  if (isBinary) return findByHalves(line, wanted, match, Math.sign(search));
  if (match === PATTERN) {
    const pattern = patternOf(String(wanted), false);
    return findWhere(
      scope,
      line,
      (value) => value !== null && !isError(value) && pattern.matcher(String(value)).find(),
      search < 0,
    );
  }
  if (Math.abs(match) === 1) return findNearest(scope, line, wanted, match, search < 0);
  return findEqual(scope, line, wanted, match === WILDCARDS, search < 0);
}

function index(scope: Evaluation, given: Operand, first: number, second: number | undefined, area: number): Operand {
  const part = given instanceof RangeUnion ? given.parts[area - 1] : area === 1 ? given : undefined;
  if (part === undefined) return area < 1 ? VALUE : REF;
  const whole = orFail(rectangle.read(part, scope));
  const [row, column] = second === undefined && whole.rows === 1 ? [0, first] : [first, second ?? 0];
  if (row < 0 || column < 0) return VALUE;
  if (row > whole.rows || column > whole.columns) return REF;
  // One number picks a row of an array, but isn't enough for a range with rows and columns.
  if (second === undefined && row > 0 && "sheet" in whole && whole.columns > 1) return REF;
  const found = scope.part(
    whole,
    Math.max(row - 1, 0),
    Math.max(column - 1, 0),
    row ? 1 : whole.rows,
    column ? 1 : whole.columns,
  );
  return "sheet" in found || found.size > 1 ? found : found.at(0, 0);
}

export const LOOKUP: Functions = {
  VLOOKUP: tableLookup(true),
  HLOOKUP: tableLookup(false),
  LOOKUP: define([here, scalar, arrayRectangle, optional(arrayRectangle)], lookup),
  MATCH: define([here, scalar, rectangle, trailing(number, 1)], (scope, wanted, within, order) => {
    const at = within.rows > 1 && within.columns > 1 ? -1 : find(scope, scope.matrix(within), wanted, order);
    return at === -1 ? NA : at + 1;
  }),
  XMATCH: define([here, scalar, arrayRectangle, matchMode, searchMode], (scope, wanted, within, match, search) => {
    const at = orFail(findByMode(scope, within, wanted, match, search));
    return at === -1 ? NA : at + 1;
  }),
  XLOOKUP: define(
    [here, scalarOrError, arrayRectangle, arrayRectangle, optional(arrayOperand, NA), matchMode, searchMode],
    (scope, wanted, within, results, otherwise, match, search) => {
      const isVertical = within.columns === 1 && (within.rows > 1 || results.rows === 1);
      if (isError(wanted)) return wanted;
      if (isVertical ? within.rows !== results.rows : within.columns !== results.columns) return VALUE;
      const at = orFail(findByMode(scope, within, wanted, match, search));
      return at === -1 ? otherwise : lineOf(scope, results, !isVertical, at);
    },
  ),
  INDEX: define(
    [here, arrayOperand, integer, trailing<number | undefined>(integer, undefined), optional(integer, 1)],
    index,
  ),
};

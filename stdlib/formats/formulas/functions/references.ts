import { addressOf, columnName, keyOf, MAX_COLUMNS, MAX_ROWS, quoteSheet } from "../../workbook/address.js";
import type { Formula } from "../../workbook/workbook.js";
import type { Evaluation } from "../core/evaluation.js";
import { refuse } from "../core/limits.js";
import { CellRange, isError, NA, type Operand, REF, type Rectangle, referenceTo, VALUE } from "../core/operands.js";
import { rangesOf } from "../core/operators.js";
import {
  arrayOperand,
  arrayRectangle,
  define,
  type FunctionDefinition,
  type Functions,
  here,
  integer,
  logical,
  operand,
  optional,
  reference,
  refined,
  scalarOrError,
  text,
  trailing,
  where,
} from "../core/parameters.js";

function offset(from: CellRange, down: number, across: number, rows = from.rows, columns = from.columns): Operand {
  // A negative size reaches up or to the left.
  const found = from.part(
    down + Math.min(rows + 1, 0),
    across + Math.min(columns + 1, 0),
    Math.abs(rows),
    Math.abs(columns),
  );
  const isOnGrid = found.top >= 0 && found.left >= 0 && found.bottom < MAX_ROWS && found.right < MAX_COLUMNS;
  return isOnGrid && found.size > 0 ? found : REF;
}

function address(row: number, column: number, kind: number, isA1: boolean, sheet: string | undefined): Operand {
  const [fixedRow, fixedColumn] = [kind <= 2, kind % 2 === 1];
  const isOnGrid = (index: number, size: number, isFixed: boolean): boolean =>
    Math.abs(index) <= size && (index >= 1 || !(isA1 || isFixed));
  if (kind < 1 || kind > 4 || !isOnGrid(row, MAX_ROWS, fixedRow) || !isOnGrid(column, MAX_COLUMNS, fixedColumn))
    return VALUE;
  const numbered = (index: number, isFixed: boolean): string =>
    isFixed ? `${index}` : index === 0 ? "" : `[${index}]`;
  const cell = isA1
    ? `${fixedColumn ? "$" : ""}${columnName(column - 1)}${fixedRow ? "$" : ""}${row}`
    : `R${numbered(row, fixedRow)}C${numbered(column, fixedColumn)}`;
  return sheet === undefined ? cell : `${sheet && quoteSheet(sheet)}!${cell}`;
}

function ownCells({ sheet, row, column, fixedArea }: Evaluation): CellRange {
  return new CellRange(sheet, row, column, fixedArea?.bottom, fixedArea?.right);
}

function formulaAt(scope: Evaluation, { sheet, top, left }: CellRange): Formula | undefined {
  return scope.reader.sheet(sheet).formulas.get(keyOf({ row: top, column: left }));
}

function ofEachCell(calculate: (formula: Formula | undefined) => string | boolean | typeof NA): FunctionDefinition {
  return define([here, reference], (scope, range) => {
    const values = scope.make(range.rows, range.columns, (row, column) =>
      calculate(formulaAt(scope, range.part(row, column))),
    );
    return values.size === 1 ? values.at(0, 0) : values;
  });
}

/** Without its empty rows and columns: at the start (1), at the end (2) or both (3). */
function trimmed(scope: Evaluation, whole: Rectangle, byRows: number, byColumns: number): Operand {
  const values = scope.matrix(whole instanceof CellRange ? scope.reader.used(whole) : whole);
  let [top, left, bottom, right] = [whole.rows, whole.columns, -1, -1];
  for (let at = 0; at < values.heldSize; at++) {
    if (values.item(at) === null) continue;
    const [row, column] = [Math.floor(at / values.columns), at % values.columns];
    [top, left, bottom, right] = [Math.min(top, row), Math.min(left, column), row, Math.max(right, column)];
  }
  if (bottom === -1) return REF;
  const [row, column] = [byRows % 2 ? top : 0, byColumns % 2 ? left : 0];
  return scope.part(
    whole,
    row,
    column,
    (byRows >= 2 ? bottom + 1 : whole.rows) - row,
    (byColumns >= 2 ? right + 1 : whole.columns) - column,
  );
}

function cellInfo(scope: Evaluation, kind: string, range: CellRange | undefined): Operand {
  if (!range) return refuse("CELL without a reference depends on which cell was last changed in Excel");
  const name = kind.toLowerCase();
  if (name === "row" || name === "col") return (name === "row" ? range.top : range.left) + 1;
  if (name === "contents") return scope.first(range);
  if (name === "type") return scope.first(range) === null ? "b" : typeof scope.first(range) === "string" ? "l" : "v";
  if (name === "address" && range.sheet === scope.sheet)
    return addressOf({ row: range.top, column: range.left }).replace(/\D+|\d+/g, "$$$&");
  return refuse(`CELL("${name}") depends on the file's place or look in Excel`);
}

const trimMode = optional(
  where(integer, (mode) => mode >= 0 && mode <= 3, VALUE),
  3,
);
const trimming = (mode: number): FunctionDefinition =>
  define([here, arrayRectangle], (scope, whole) => trimmed(scope, whole, mode, mode));
const size = refined(arrayOperand, (given, scope) => arrayRectangle.read(given, scope));

export const REFERENCES: Functions = {
  ROW: define([here, optional(reference)], (scope, range) => {
    const { top, rows } = range ?? ownCells(scope);
    return rows === 1 ? top + 1 : scope.make(rows, 1, (row) => top + row + 1);
  }),
  COLUMN: define([here, optional(reference)], (scope, range) => {
    const { left, columns } = range ?? ownCells(scope);
    return columns === 1 ? left + 1 : scope.make(1, columns, (_, column) => left + column + 1);
  }),
  ROWS: define([size], ({ rows }) => rows),
  COLUMNS: define([size], ({ columns }) => columns),
  AREAS: define([operand], (given) => rangesOf(given)?.length ?? (isError(given) ? given : VALUE)),
  OFFSET: {
    ...define([reference, integer, integer, optional(integer), optional(integer)], offset),
    givesReference: true,
  },
  INDIRECT: {
    ...define([here, text, trailing(logical, true)], (scope, spelt, isA1) => scope.resolve(spelt.trim(), isA1, scope)),
    givesReference: true,
  },
  ADDRESS: define([integer, integer, optional(integer, 1), optional(logical, true), optional(text)], address),
  SINGLE: define([here, arrayOperand], (scope, given) =>
    given instanceof CellRange ? scope.intersect(given) : scope.first(given),
  ),
  ANCHORARRAY: define([here, reference], (scope, cell) => {
    const first = scope.first(cell);
    const formula = formulaAt(scope, cell);
    if (!formula) return REF;
    return formula.area ? referenceTo(cell.sheet, formula.area) : isError(first) ? first : cell;
  }),
  TRIMRANGE: define([here, arrayRectangle, trimMode, trimMode], trimmed),
  _TRO_LEADING: trimming(1),
  _TRO_TRAILING: trimming(2),
  _TRO_ALL: trimming(3),
  HYPERLINK: define([scalarOrError, optional(scalarOrError)], (link, label) =>
    isError(link) || label === undefined ? link : label,
  ),
  ISFORMULA: ofEachCell((formula) => formula !== undefined),
  FORMULATEXT: ofEachCell((formula) => {
    const shown = `=${formula?.text.replace(/("[^"]*")|_xl(?:fn|ws|pm|eta)\./g, "$1")}`;
    return formula ? (formula.area && !formula.spills ? `{${shown}}` : shown) : NA;
  }),
  CELL: define([here, text, optional(reference)], cellInfo),
  SHEET: define([here, optional(operand)], (scope, given) => {
    if (typeof given === "string")
      return scope.reader.book.names.findIndex((name) => name.toLowerCase() === given.toLowerCase()) + 1 || NA;
    const sheet = given === undefined ? scope.sheet : rangesOf(given)?.[0]?.sheet;
    return sheet === undefined ? NA : sheet + 1;
  }),
  SHEETS: define([here, optional(operand)], (scope, given) =>
    given === undefined
      ? scope.reader.book.names.length
      : new Set(rangesOf(given)?.map(({ sheet }) => sheet)).size || NA,
  ),
};

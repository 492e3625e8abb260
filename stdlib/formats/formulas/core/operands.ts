import type { Area } from "../../workbook/address.js";
import { ErrorValue } from "../../workbook/values.js";

/** What a cell holds, to a formula. A date is a number, and null is an empty cell. */
export type Scalar = number | string | boolean | null | ErrorValue;

/** What an expression gives. */
export type Operand = Scalar | ValueArray | CellRange | RangeUnion | RangeArray | Lambda;

const errors = new Map<string, ErrorValue>();

/** There is one object for each error, so `===` compares them. */
export function errorOf(text: string): ErrorValue {
  if (!errors.has(text)) errors.set(text, new ErrorValue(text));
  return errors.get(text) as ErrorValue;
}

export const NULL = errorOf("#NULL!");
export const DIV0 = errorOf("#DIV/0!");
export const VALUE = errorOf("#VALUE!");
export const REF = errorOf("#REF!");
export const NAME = errorOf("#NAME?");
export const NUM = errorOf("#NUM!");
export const NA = errorOf("#N/A");
export const SPILL = errorOf("#SPILL!");
export const CALC = errorOf("#CALC!");

export function isError(operand: unknown): operand is ErrorValue {
  return operand instanceof ErrorValue;
}

export function isScalar(operand: Operand): operand is Scalar {
  return typeof operand !== "object" || operand === null || operand instanceof ErrorValue;
}

/** Makes the function that is running give this error. It is slower than returning one. */
export function failWith(error: ErrorValue): never {
  throw error;
}

export function orFail<Kind>(value: Kind | ErrorValue): Kind {
  return value instanceof ErrorValue ? failWith(value) : value;
}

/**
 * An array of values, row by row. Only the first `held` rows are stored, and each row under them is `rest`, so a whole
 * column costs no more than its used part. `cells` may be shared with a taller matrix, and is never changed through this.
 */
export class ValueArray {
  readonly rows: number;
  readonly columns: number;
  readonly cells: readonly Scalar[];
  readonly held: number;
  readonly rest: readonly Scalar[];

  constructor(rows: number, columns: number, cells: readonly Scalar[], held = rows, rest: readonly Scalar[] = []) {
    this.rows = rows;
    this.columns = columns;
    this.cells = cells;
    this.held = held;
    this.rest = rest;
  }

  get size(): number {
    return this.rows * this.columns;
  }

  /** How many values are stored. */
  get heldSize(): number {
    return this.held * this.columns;
  }

  at(row: number, column: number): Scalar {
    return (row < this.held ? this.cells[row * this.columns + column] : this.rest[column]) ?? null;
  }

  /** By its place in reading order. */
  item(index: number): Scalar {
    return (index < this.held * this.columns ? this.cells[index] : this.rest[index % this.columns]) ?? null;
  }

  /** Visits the stored values once each, then each value of `rest` with the number of rows that have it. */
  each(visit: (value: Scalar, times: number) => void): void {
    const { cells, heldSize } = this;
    for (let at = 0; at < heldSize; at++) visit(cells[at] as Scalar, 1);
    if (this.held === this.rows) return;
    for (let column = 0; column < this.columns; column++) visit(this.rest[column] ?? null, this.rows - this.held);
  }
}

/** A rectangle of cells. Its values are read only when they are needed. */
export class CellRange implements Area {
  readonly sheet: number;
  readonly top: number;
  readonly left: number;
  readonly bottom: number;
  readonly right: number;

  constructor(sheet: number, top: number, left: number, bottom = top, right = left) {
    this.sheet = sheet;
    this.top = top;
    this.left = left;
    this.bottom = bottom;
    this.right = right;
  }

  get rows(): number {
    return this.bottom - this.top + 1;
  }

  get columns(): number {
    return this.right - this.left + 1;
  }

  get size(): number {
    return this.rows * this.columns;
  }

  /** The rectangle of this size that starts so far from its corner. */
  part(row: number, column: number, rows = 1, columns = 1): CellRange {
    const top = this.top + row;
    const left = this.left + column;
    return new CellRange(this.sheet, top, left, top + rows - 1, left + columns - 1);
  }
}

export function referenceTo(sheet: number, { top, left, bottom, right }: Area): CellRange {
  return new CellRange(sheet, top, left, bottom, right);
}

/** Several rectangles as one: `(A1:A3,C1:C3)` or `Jan:Dec!A1`. */
export class RangeUnion {
  readonly parts: readonly CellRange[];

  constructor(parts: readonly CellRange[]) {
    this.parts = parts;
  }
}

/** What `OFFSET` and `INDIRECT` give for an array of arguments. A function that takes a reference maps over it. */
export class RangeArray {
  readonly rows: number;
  readonly columns: number;
  readonly items: ReadonlyArray<CellRange | Scalar>;

  constructor(rows: number, columns: number, items: ReadonlyArray<CellRange | Scalar>) {
    this.rows = rows;
    this.columns = columns;
    this.items = items;
  }
}

export class Lambda {
  /** An argument that is left out is undefined. */
  readonly call: (values: ReadonlyArray<Operand | undefined>) => Operand;
  /** Whether it can't do with one argument. */
  readonly needsSeveral: boolean;

  constructor(call: Lambda["call"], needsSeveral: boolean) {
    this.call = call;
    this.needsSeveral = needsSeveral;
  }
}

/** A range or an array, where it matters that a range isn't read whole. */
export type Rectangle = CellRange | ValueArray;

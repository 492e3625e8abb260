import type { Area } from "../../workbook/address.js";
import type { CellReader } from "./cell-reader.js";
import { checkArraySize, MAX_STEPS, refuse } from "./limits.js";
import {
  CALC,
  CellRange,
  isScalar,
  Lambda,
  type Operand,
  RangeArray,
  type Rectangle,
  type Scalar,
  VALUE,
  ValueArray,
} from "./operands.js";

/** A name given by `LET` or `LAMBDA`, and those around it. */
export interface Local {
  name: string;
  /** Undefined for an argument that was left out. */
  value: Operand | undefined;
  outer: Local | undefined;
}

/** A compiled expression. */
export type Expression = (scope: Evaluation) => Operand;

/** The evaluation of one cell's formula. */
export class Evaluation {
  readonly reader: CellReader;
  readonly date1904: boolean;
  readonly sheet: number;
  /** The cells of an array formula whose size is fixed. */
  fixedArea: Area | undefined;
  locals: Local | undefined;
  depth = 0;
  /** Whether a value so far would differ in another row or column. What would not is shared with those cells. */
  usesRow = false;
  usesColumn = false;
  /** Whether several values were cut down to one, which in an array formula they would not have been. */
  wasCut = false;
  /** Whether it read a date in text that an Excel in another country would read differently. */
  usesRegion = false;
  /** Gives the reference that text spells, for `INDIRECT`. */
  readonly resolve: (text: string, isA1: boolean, scope: Evaluation) => Operand;
  private readonly ownRow: number;
  private readonly ownColumn: number;
  private steps = 0;

  constructor(reader: CellReader, sheet: number, row: number, column: number, resolve: Evaluation["resolve"]) {
    this.reader = reader;
    this.date1904 = reader.date1904;
    this.sheet = sheet;
    this.ownRow = row;
    this.ownColumn = column;
    this.resolve = resolve;
  }

  get row(): number {
    this.usesRow = true;
    return this.ownRow;
  }

  get column(): number {
    this.usesColumn = true;
    return this.ownColumn;
  }

  isDayFirst(): boolean {
    this.usesRegion = this.usesRow = true;
    return this.reader.isDayFirst();
  }

  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > MAX_STEPS) refuse(`it takes over ${MAX_STEPS.toLocaleString("en")} steps`);
  }

  /** Every value of an operand. */
  matrix(operand: Operand): ValueArray {
    const values = this.values(operand);
    return values instanceof ValueArray ? values : new ValueArray(1, 1, [values]);
  }

  /** The values of an operand, as an array only if it is one or has several cells. */
  values(operand: Operand): Scalar | ValueArray {
    if (isScalar(operand) || operand instanceof ValueArray) return operand;
    if (operand instanceof CellRange) return operand.size === 1 ? this.first(operand) : this.reader.matrix(operand);
    if (!(operand instanceof RangeArray)) return operand instanceof Lambda ? CALC : VALUE;
    const cells = operand.items.map((item) => this.first(item));
    return new ValueArray(operand.rows, operand.columns, cells);
  }

  /** The top left value. */
  first(operand: Operand): Scalar {
    if (isScalar(operand)) return operand;
    if (operand instanceof CellRange) return this.reader.value(operand.sheet, operand.top, operand.left);
    return this.matrix(operand).at(0, 0);
  }

  /** Implicit intersection: a range's cell in the formula's own row or column. */
  intersect(range: CellRange): CellRange | typeof VALUE {
    if (range.top === range.bottom && range.left === range.right) return range;
    this.wasCut = true;
    const row = range.top === range.bottom ? range.top : this.row;
    const column = range.left === range.right ? range.left : this.column;
    const isInside = row >= range.top && row <= range.bottom && column >= range.left && column <= range.right;
    return isInside ? new CellRange(range.sheet, row, column) : VALUE;
  }

  /** A new array. */
  make(rows: number, columns: number, valueAt: (row: number, column: number) => Scalar, held = rows): ValueArray {
    checkArraySize(held * columns);
    this.spend(held * columns);
    const cells: Scalar[] = [];
    for (let row = 0; row < Math.min(held + 1, rows); row++) {
      for (let column = 0; column < columns; column++) {
        const value = valueAt(row, column);
        if (typeof value === "string") this.spend(value.length >> 1);
        cells.push(value);
      }
    }
    return new ValueArray(rows, columns, cells, held, cells.splice(held * columns));
  }

  /** A part of a range is still a range. */
  part(whole: Rectangle, row: number, column: number, rows = 1, columns = 1): Rectangle {
    if (whole instanceof CellRange) return whole.part(row, column, rows, columns);
    if (rows === whole.rows && columns === whole.columns) return whole;
    const held = Math.max(Math.min(rows, whole.held - row), 1);
    return this.make(rows, columns, (down, across) => whole.at(row + down, column + across), held);
  }

  /** Every value in reading order, the unused rows included. */
  list(matrix: ValueArray): Scalar[] {
    checkArraySize(matrix.size);
    this.spend(matrix.size);
    const values = matrix.cells.slice(0, matrix.heldSize);
    for (let at = values.length; at < matrix.size; at++) values.push(matrix.item(at));
    return values;
  }
}

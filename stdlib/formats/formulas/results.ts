import { getFormatInfo, isValidFormat, round } from "numfmt";
import {
  type Area,
  areaAt,
  contains,
  keyOf,
  MAX_COLUMNS,
  MAX_ROWS,
  overlaps,
  type Position,
  positionsIn,
  sizeOf,
} from "../workbook/address.js";
import type { Value } from "../workbook/values.js";
import { type Sheet, setValue, valueAt, type Workbook } from "../workbook/workbook.js";
import type { SheetCell } from "./compile/locators.js";
import { scalarOfCell } from "./core/cell-reader.js";
import { sameNumber } from "./core/coerce.js";
import { refuse } from "./core/limits.js";
import { stretched } from "./core/mapping.js";
import { CALC, type Scalar, SPILL, VALUE, ValueArray } from "./core/operands.js";
import { type FormulaTask, roomForArrays, type SheetArea } from "./tasks.js";

export interface Alteration extends SheetCell {
  before: Value | undefined;
}

/** A file holds the two newer errors as `#VALUE!`, which every program can read. */
function asStored(value: Scalar): Scalar {
  return value === CALC || value === SPILL ? VALUE : value;
}

function asShown({ styles, appearances }: Sheet, { row, column }: Position, value: number): number {
  const pattern = appearances[styles[row]?.[column] ?? 0]?.format ?? "General";
  const { type, maxDecimals, scale } = getFormatInfo(isValidFormat(pattern) ? pattern : "General");
  const hasPlaces = ["number", "grouped", "currency", "percent"].includes(type);
  return hasPlaces ? round(value, maxDecimals + Math.round(Math.log10(scale))) : value;
}

/** Puts formulas' results into their cells, and notes each cell that changes. */
export class ResultWriter {
  /** Cells that a spill has newly covered, which other formulas may have read while they were empty. */
  grown: SheetArea[] = [];
  private readonly book: Workbook;
  readonly altered: Alteration[] = [];
  /** For each sheet and column, by row. */
  private readonly isAltered: boolean[][][] = [];
  private room: number;

  constructor(book: Workbook) {
    this.book = book;
    this.room = roomForArrays(book);
  }

  /** Marks a cell to be written, though its value may be the same. */
  touch(sheet: number, { row, column }: Position): void {
    this.isAltered[sheet] ??= [];
    const columns = this.isAltered[sheet];
    columns[column] ??= [];
    if (columns[column][row]) return;
    columns[column][row] = true;
    this.altered.push({ sheet, row, column, before: this.book.sheet(sheet).rows[row]?.[column] });
  }

  write(task: FormulaTask, result: Scalar | ValueArray): void {
    const { sheet, formula } = task;
    const values = formula.area && formula.spills && !this.spill(task, result) ? SPILL : result;
    task.result = stretched(values, 0, 0) ?? 0;
    if (!formula.area) this.put(sheet, formula, task.result);
    else
      for (const cell of positionsIn(task))
        this.put(sheet, cell, stretched(values, cell.row - task.top, cell.column - task.left) ?? 0);
  }

  clear(task: FormulaTask): void {
    for (const cell of positionsIn(task)) this.put(task.sheet, cell, undefined);
  }

  /** Gives each altered cell the form that readers and writers expect. */
  finish(): SheetCell[] {
    const { altered } = this;
    for (const cell of altered) {
      const sheet = this.book.sheet(cell.sheet);
      const value = valueAt(sheet, cell);
      if (typeof value === "number") setValue(sheet, cell, this.book.shownAs?.(cell.sheet, cell, value) ?? value);
      else if (value) setValue(sheet, cell, asStored(value as Scalar));
    }
    return altered;
  }

  /** Whether a cell's value differs from the one that it had. */
  differs(before: Value | undefined, now: Value | undefined): boolean {
    if (before === undefined || now === undefined) return before !== now;
    const date1904 = this.book.date1904 ?? false;
    const [a, b] = [scalarOfCell(before, date1904), scalarOfCell(now, date1904)];
    return typeof a === "number" && typeof b === "number" ? !sameNumber(a, b) : a !== b;
  }

  /** A number that agrees with the stored one in all of Excel's digits leaves it as it is. */
  private put(index: number, cell: Position, given: Scalar | undefined): void {
    const sheet = this.book.sheet(index);
    const value = this.book.roundsAsShown && typeof given === "number" ? asShown(sheet, cell, given) : given;
    if (!this.differs(valueAt(sheet, cell), value)) return;
    this.touch(index, cell);
    setValue(sheet, cell, value);
  }

  /** Fits a formula's area to its values. False if something is in the way. */
  private spill(task: FormulaTask, result: Scalar | ValueArray): boolean {
    const { sheet, formula, top, left } = task;
    const old = formula.area as Area;
    const { rows, columns } = result instanceof ValueArray ? result : { rows: 1, columns: 1 };
    const wanted = { top, left, bottom: top + rows - 1, right: left + columns - 1 };
    if (wanted.bottom === old.bottom && wanted.right === old.right) return true;
    const isOnGrid = wanted.bottom < MAX_ROWS && wanted.right < MAX_COLUMNS;
    if (isOnGrid && sizeOf(wanted) - sizeOf(old) > this.room)
      refuse("the workbook's array formulas would fill too many cells");
    const fits = isOnGrid && this.isFree(sheet, wanted, old);
    if (!fits && task.isTyped)
      refuse("its several values would cover cells that are not empty, a table, or the sheet's edge");
    const area = fits ? wanted : areaAt(formula);
    for (const cell of positionsIn(old)) if (!contains(area, cell)) this.put(sheet, cell, undefined);
    this.room -= sizeOf(area) - sizeOf(old);
    formula.area = area;
    this.touch(sheet, formula);
    if (area.bottom > old.bottom || area.right > old.right) this.grown.push({ sheet, ...area });
    return fits;
  }

  private isFree(index: number, wanted: Area, own: Area): boolean {
    if (sizeOf(wanted) === 1) return true;
    const sheet = this.book.sheet(index);
    if (sheet.merges.some((merge) => overlaps(merge, wanted))) return false;
    if (this.book.tables?.().some((table) => table.sheet === index && overlaps(table.area, wanted))) return false;
    for (const cell of positionsIn(wanted)) {
      if (!contains(own, cell) && ((valueAt(sheet, cell) ?? null) !== null || sheet.formulas.has(keyOf(cell))))
        return false;
    }
    return true;
  }
}

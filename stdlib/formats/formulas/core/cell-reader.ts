import { DateValue, serialOf, type Value } from "../../workbook/values.js";
import type { Sheet, Workbook } from "../../workbook/workbook.js";
import { checkArraySize, MAX_ARRAY_VALUES, MAX_RANGE_VALUES } from "./limits.js";
import { CellRange, errorOf, type Scalar, ValueArray } from "./operands.js";
import { languageOf, putsDayFirst } from "./region.js";

/** A smaller range is read again sooner than it is found. */
const MIN_KEPT_VALUES = 16;
/** What one kept entry costs beside its values, in values. */
const ENTRY_COST = 24;

export function scalarOfCell(value: Value | undefined, date1904: boolean): Scalar {
  if (typeof value !== "object") return value ?? null;
  if (value === null) return null;
  return value instanceof DateValue ? serialOf(value, date1904) : errorOf(value.text);
}

/** Gives formulas the values of cells, each calculated first if it has to be, and keeps what is worth keeping. */
export class CellReader {
  readonly book: Workbook;
  readonly date1904: boolean;
  readonly language: string | undefined;
  /** Ranges that start in the same row and span the same columns share their values, and so their indexes. */
  private readonly strips = new Map<string, Scalar[]>();
  private readonly memos = new Set<Map<unknown, unknown>>();
  private kept = 0;
  private dayFirst: boolean | undefined;
  private readonly sheets: Sheet[] = [];
  private widths: number[] = [];
  private readonly settle: (sheet: number, top: number, left: number, bottom: number, right: number) => void;

  /** `settle` calculates the stale formulas of a rectangle. */
  constructor(book: Workbook, settle: CellReader["settle"]) {
    this.book = book;
    this.date1904 = book.date1904 ?? false;
    this.language = languageOf(book);
    this.settle = settle;
  }

  sheet(index: number): Sheet {
    this.sheets[index] ??= this.book.sheet(index);
    return this.sheets[index];
  }

  isDayFirst(): boolean {
    this.dayFirst ??= putsDayFirst(this.book);
    return this.dayFirst;
  }

  value(sheet: number, row: number, column: number): Scalar {
    this.settle(sheet, row, column, row, column);
    return scalarOfCell(this.sheet(sheet).rows[row]?.[column], this.date1904);
  }

  matrix({ sheet, top, left, bottom, right, rows, columns }: CellRange): ValueArray {
    this.settle(sheet, top, left, bottom, right);
    const stored = this.sheet(sheet).rows;
    const held = Math.max(Math.min(rows, stored.length - top), 1);
    checkArraySize(held * columns, MAX_RANGE_VALUES);
    const key = held * columns >= MIN_KEPT_VALUES ? `${sheet} ${top} ${left} ${right}` : undefined;
    const cells = (key && this.strips.get(key)) || [];
    const had = cells.length;
    for (let row = top + had / columns; row < top + held; row++) {
      const values = stored[row];
      for (let column = left; column <= right; column++) cells.push(scalarOfCell(values?.[column], this.date1904));
    }
    if (key && cells.length > had) {
      this.makeRoom(cells.length - had);
      this.strips.set(key, cells);
    }
    return new ValueArray(rows, columns, cells, held);
  }

  /** Without the columns past the sheet's last, for functions to which empty cells mean nothing. */
  used(range: CellRange): CellRange {
    const { sheet, top, left, bottom, right } = range;
    if (range.columns < MIN_KEPT_VALUES) return range;
    if (this.widths[sheet] === undefined) {
      const { rows, formulas } = this.sheet(sheet);
      let width = rows.reduce((most, values) => Math.max(most, values?.length ?? 0), 0);
      for (const { column, area } of formulas.values()) width = Math.max(width, (area?.right ?? column) + 1);
      this.widths[sheet] = width;
    }
    return new CellRange(sheet, top, left, bottom, Math.max(left, Math.min(right, this.widths[sheet] - 1)));
  }

  /** Keeps a result of so many values in `memo`, until cells change or the room is needed. */
  keep<Key, Result>(memo: Map<Key, Result>, key: Key, result: Result, values: number): void {
    this.makeRoom(values);
    this.memos.add(memo.set(key, result));
  }

  /** For when cells that were read have changed. */
  forget(): void {
    this.widths = [];
    this.drop();
  }

  private drop(): void {
    for (const memo of this.memos) memo.clear();
    this.memos.clear();
    this.strips.clear();
    this.kept = 0;
  }

  private makeRoom(values: number): void {
    if (this.kept + values > 2 * MAX_ARRAY_VALUES) this.drop();
    this.kept += values + ENTRY_COST;
  }
}

import { type Area, sizeOf } from "../workbook/address.js";
import type { Value } from "../workbook/values.js";
import { type Formula, sheetsOf, valueAt, type Workbook } from "../workbook/workbook.js";
import type { CompiledFormula, Compiler } from "./compile/compiler.js";
import type { SheetCell } from "./compile/locators.js";
import type { Uncalculable } from "./core/limits.js";
import type { Scalar } from "./core/operands.js";

/** Three whole columns, and most of the default memory. */
const MAX_ARRAY_CELLS = 3_200_000;

export interface SheetArea extends Area {
  sheet: number;
}

/** A formula in a calculation. Its area is the cells that it fills. */
export class FormulaTask implements SheetCell, SheetArea {
  readonly sheet: number;
  readonly formula: Formula;
  /** What its first cell held before. */
  readonly stored: Value | undefined;
  compiled: CompiledFormula;
  /** An `active` one is being evaluated, or waits for one that is. A `kept` one failed, and has its stored value. */
  state: "done" | "stale" | "active" | "kept" | "absent" = "done";
  /** It is as a person or a script typed it, so it spills if it needs to. */
  isTyped = false;
  /** Its stored value is known to be out of date, so can't be kept. */
  isOutdated = false;
  isCircular = false;
  /** Its first value, once it has been evaluated. */
  result: Scalar | undefined;
  failure: Uncalculable | undefined;

  constructor(sheet: number, formula: Formula, stored: Value | undefined, compiled: CompiledFormula) {
    this.sheet = sheet;
    this.formula = formula;
    this.stored = stored;
    this.compiled = compiled;
  }

  get row(): number {
    return this.formula.row;
  }

  get column(): number {
    return this.formula.column;
  }

  get top(): number {
    return this.formula.row;
  }

  get left(): number {
    return this.formula.column;
  }

  get bottom(): number {
    return Math.max(this.formula.area?.bottom ?? 0, this.formula.row);
  }

  get right(): number {
    return Math.max(this.formula.area?.right ?? 0, this.formula.column);
  }
}

/** How many more cells array formulas may fill. */
export function roomForArrays(book: Workbook): number {
  let room = MAX_ARRAY_CELLS;
  for (const { formulas } of sheetsOf(book)) for (const { area } of formulas.values()) room -= area ? sizeOf(area) : 0;
  if (room >= 0) return room;
  const limit = MAX_ARRAY_CELLS.toLocaleString("en");
  throw new RangeError(
    `${book.path} is too large: its array formulas fill more than ${limit} cells. Ask for a copy with their values.`,
  );
}

/** `adopt` is given each formula that has no value, before it is compiled, and says whether it was typed. */
export function tasksOf(
  book: Workbook,
  compiler: Compiler,
  adopt: (sheet: number, formula: Formula) => boolean,
): FormulaTask[] {
  const tasks: FormulaTask[] = [];
  for (const [index, sheet] of sheetsOf(book).entries()) {
    for (const formula of sheet.formulas.values()) {
      const stored = valueAt(sheet, formula);
      const isTyped = stored === undefined && adopt(index, formula);
      const compiled = compiler.formula(index, formula, formula.area !== undefined);
      const task = new FormulaTask(index, formula, stored, compiled);
      task.isTyped = isTyped;
      tasks.push(task);
    }
  }
  return tasks;
}

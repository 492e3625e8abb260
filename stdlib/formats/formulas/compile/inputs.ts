import { MAX_COLUMNS, MAX_ROWS } from "../../workbook/address.js";
import { CellRange, RangeUnion, REF } from "../core/operands.js";
import { rangeAround, rangesOf } from "../core/operators.js";
import type { Locator, SheetCell } from "./locators.js";

// A formula's inputs are the cells that it may read. These are the two ways in which it reads cells that it doesn't name.

function rangesAt(inputs: readonly Locator[], at: SheetCell): CellRange[] {
  return inputs.flatMap((locate) => rangesOf(locate(at)) ?? []);
}

/** `A1:INDEX(C:C,5)` may reach any cell between its two ends. */
export function betweenEnds(inputs: readonly Locator[]): Locator {
  return (at) => {
    const ranges = rangesAt(inputs, at);
    const sheets = [...new Set(ranges.map(({ sheet }) => sheet))];
    return new RangeUnion(sheets.map((index) => rangeAround(ranges.filter(({ sheet }) => sheet === index))));
  };
}

/** `SUMIF` adds a range as large as the one that it tests, whatever size it is given. */
export function stretchedTo(tested: readonly Locator[], added: readonly Locator[], isOneRange: boolean): Locator {
  return (at) => {
    const shapes = rangesAt(tested, at);
    if (shapes.length === 0) return REF;
    const rows = Math.max(...shapes.map((range) => range.rows));
    const columns = Math.max(...shapes.map((range) => range.columns));
    const grown = rangesAt(added, at).map(({ sheet, top, left, bottom, right }) => {
      const [row, column] = isOneRange ? [top, left] : [bottom, right];
      return new CellRange(
        sheet,
        top,
        left,
        Math.min(row + rows, MAX_ROWS) - 1,
        Math.min(column + columns, MAX_COLUMNS) - 1,
      );
    });
    return new RangeUnion(grown);
  };
}

import { calculate } from "../../../stdlib/formats/formulas/calculate.js";
import { keyOf, parseArea } from "../../../stdlib/formats/workbook/address.js";
import { ErrorValue, toCell } from "../../../stdlib/formats/workbook/values.js";
import { emptySheet, setValue, valueAt, workbookOf } from "../../../stdlib/formats/workbook/workbook.js";

export function positionAt(address) {
  const { top, left } = parseArea(address);
  return { row: top, column: left };
}

/** Text that starts with `=` is a formula, and with `#` an error. */
export function put(sheet, position, input) {
  const isFormula = typeof input === "string" && input.startsWith("=");
  if (isFormula) sheet.formulas.set(keyOf(position), { ...position, text: input.slice(1) });
  else sheet.formulas.delete(keyOf(position));
  setValue(sheet, position, isFormula ? undefined : /^#/.test(input) ? new ErrorValue(input) : (input ?? undefined));
}

/** A workbook in memory, from each sheet's rows. */
export function bookOf(sheets, settings = {}) {
  const made = Object.entries(sheets).map(([name, rows]: [string, any[][]]) => {
    const sheet = emptySheet(name);
    for (const [row, inputs] of rows.entries()) {
      for (const [column, input] of inputs.entries()) put(sheet, { row, column }, input);
    }
    return sheet;
  });
  return { ...workbookOf("/a.xlsx", "xlsx", made), ...settings };
}

export function shownAt(book, address, sheet = 0) {
  const value = valueAt(book.sheet(sheet), positionAt(address));
  return value === undefined ? undefined : toCell(value);
}

/** Columns A to F of the sheet that most tests use. */
export const DATA = [
  [10, "north", 45306, 1.5, "apple pie", true],
  [20, "South", 45337, -2.25, "Banana", false],
  [35.5, "north", 45366, 0, "007", "#N/A"],
  [20, "East", 45657.75, 8, null, ""],
  [50, null, 45351, 4.125, "a*b", 3],
  [65, "NORTH", 43890, 7, "cherry", "5"],
];

/** What a formula typed beside `DATA` gives: one value, or the rows that it spills. */
export async function resultOf(formula, settings = {}) {
  const book = bookOf({ Data: DATA, Jan: [[1]], Feb: [[2]], "Mar 1": [[4]] }, settings);
  const [sheet, at] = [book.sheet(0), positionAt("J20")];
  put(sheet, at, `=${formula}`);
  const { failed } = await calculate(book, []);
  if (failed.length > 0) return { failed: failed[0].reason };
  const { area } = sheet.formulas.get(keyOf(at));
  if (!area || (area.bottom === at.row && area.right === at.column)) return shownAt(book, "J20");
  return sheet.rows.slice(area.top, area.bottom + 1).map((row) => row.slice(area.left, area.right + 1).map(toCell));
}

import * as z from "zod/mini";
import { shown } from "../../../../src/support/arguments.js";
import { sameName } from "../../formulas/move-references.js";
import { formulaFault } from "../../formulas/parse.js";
import { spellerFor } from "../../formulas/spelling.js";
import { sheetOption } from "../../table/options.js";
import { fixedReference, type Position, parseArea } from "../../workbook/address.js";
import { tablesIn } from "../edit/table-editor.js";
import type { WorkbookEditor } from "../edit/workbook-editor.js";
import { flag, locate, placeField, textField, type WorkbookJob, workbookOperation } from "./operation.js";

/** Excel's limit. */
const MAX_NAME = 255;

/** Throws unless Excel allows this as the name of a range or a table. */
export function checkName(name: string): void {
  const isCell = /^([A-Z]{1,3}\d+)$/i.test(name)
    ? parseArea(name) !== undefined
    : /^((R\d*)?(C\d*)?|TRUE|FALSE)$/i.test(name);
  if (/^[\p{L}_][\p{L}\p{N}_.]*$/u.test(name) && !isCell && name.length <= MAX_NAME) return;
  const mended = `${isCell || !/^[\p{L}_]/u.test(name) ? "_" : ""}${name.replace(/[^\p{L}\p{N}_.]/gu, "_")}`.slice(
    0,
    MAX_NAME,
  );
  throw new RangeError(
    `Excel refuses the name ${shown(name)}: a name is one word, and not like a cell's address. Use ${shown(mended)}.`,
  );
}

/** A typed formula that is no cell's, checked and spelt as the file must hold it. */
export function storedFormula(
  { calculator }: WorkbookJob,
  typed: string,
  sheet = 0,
  at: Position = { row: 0, column: 0 },
): string {
  const fault = formulaFault(typed);
  if (fault) throw new TypeError(`Excel refuses the formula ${shown(typed)}: ${fault}.`);
  return spellerFor(calculator.view())(typed.trim().replace(/^=/, ""), sheet, at).text;
}

/** The sheet whose own name this is, if no name of the whole workbook is spelt so. */
function scopeOf(book: WorkbookEditor, name: string): number | undefined {
  const scopes = book.definedNames
    .filter(({ attributes }) => sameName(attributes.name, name))
    .map(({ attributes }) => attributes.localSheetId);
  return scopes.length === 1 && scopes[0] !== undefined ? Number(scopes[0]) : undefined;
}

export const name = workbookOperation(
  '{ op: "name", name: "TaxRate", sheet: "Inputs", at: "B2" }',
  { name: z.string(), sheet: sheetOption, at: z.optional(placeField), formula: textField, remove: flag },
  (job, { name, sheet, at, formula, remove }) => {
    const { book } = job;
    if ([at, formula, remove || undefined].filter((each) => each !== undefined).length !== 1)
      throw new TypeError("give one of at, formula and remove.");
    book.staleNames.add(name);
    if (remove) {
      if (book.define(name, undefined, scopeOf(book, name))) return `removed the name ${name}`;
      throw new RangeError(`there is no name ${shown(name)}. describe(path) lists them.`);
    }
    checkName(name);
    if (tablesIn(book).some((table) => sameName(table.name, name)))
      throw new RangeError(`a table is already called ${shown(name)}. Choose another name.`);
    const cells = at === undefined ? undefined : locate(book, { sheet, at });
    const text = cells ? fixedReference(book.nameOf(cells.sheet), cells.area) : storedFormula(job, formula ?? "");
    book.define(name, text, scopeOf(book, name));
    return `${name} now means ${text}`;
  },
);

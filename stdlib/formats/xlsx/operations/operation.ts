import * as z from "zod/mini";
import { checkArguments, shown } from "../../../../src/support/arguments.js";
import { areaOf, referencesIn, sameName, tablePartsOf } from "../../formulas/move-references.js";
import type { Inputs } from "../../inputs.js";
import { sheetOption } from "../../table/options.js";
import {
  type Area,
  areaText,
  columnName,
  MAX_COLUMNS,
  MAX_ROWS,
  parseArea,
  quoteSheet,
  sizeOf,
  unquoteSheet,
} from "../../workbook/address.js";
import { emptySheet, findSheet, workbookOf } from "../../workbook/workbook.js";
import type { Calculator } from "../edit/calculating.js";
import type { ChartedArea } from "../edit/chart-caches.js";
import { tablesIn } from "../edit/table-editor.js";
import type { WorkbookEditor } from "../edit/workbook-editor.js";

/** One call's work on a workbook. */
export interface WorkbookJob {
  book: WorkbookEditor;
  calculator: Calculator;
  /** The pictures that operations name. */
  inputs: Inputs;
}

export interface WorkbookOperation {
  /** Checks what was given, which messages call `label`. What it gives does the work, and says what it did. */
  prepare(label: string, given: unknown): (job: WorkbookJob) => string | Promise<string>;
}

/** An operation from an example of it, its fields and its work. */
export function workbookOperation<Shape extends z.core.$ZodShape>(
  example: string,
  shape: Shape,
  run: (job: WorkbookJob, given: z.output<z.ZodMiniObject<Shape>>) => string | Promise<string>,
): WorkbookOperation {
  const schema = z.strictObject({ op: z.string(), ...shape });
  return {
    prepare(label, given) {
      const checked = checkArguments(example, [given], { [label]: schema })[label] as z.output<z.ZodMiniObject<Shape>>;
      return (job) => run(job, checked);
    },
  };
}

export const flag = z.optional(z.boolean());
export const textField = z.optional(z.string());
export const placeField = z.union([z.string(), z.int()]);
/** Where an operation works. */
export const target = { sheet: sheetOption, at: placeField };
export const colorField = z.string().check(z.regex(/^#[0-9a-f]{6}$/i, 'a colour such as "#2B6CB0"'));

/** The most cells that one operation writes or formats: a slip such as A:XFD would take hours. */
const MAX_CELLS = 5_000_000;

export interface OperationTarget {
  sheet?: string | number | undefined;
  at: string | number;
}

/** The index of a sheet given by name or by number from 1. A workbook of one sheet needs neither. */
export function sheetIndex({ names, file }: WorkbookEditor, wanted: string | number | undefined): number {
  if (wanted !== undefined)
    return findSheet(
      workbookOf(
        file.path,
        "xlsx",
        names.map((name) => emptySheet(name)),
      ),
      wanted,
    );
  if (names.length === 1) return 0;
  throw new RangeError(`say which sheet, as in sheet: ${shown(names[0])}. The sheets: ${names.map(shown).join(", ")}.`);
}

/** The cells of a name, of a table, or of a table's column. */
function namedCells(book: WorkbookEditor, text: string): ChartedArea | undefined {
  const [reference] = referencesIn(text);
  const parts = reference && tablePartsOf(reference);
  const table = parts && tablesIn(book).find(({ name }) => sameName(name, parts.table));
  if (table) {
    const picked = parts.columns.map((wanted) => table.columnNames.findIndex((name) => sameName(name, wanted)));
    if (picked.includes(-1))
      throw new RangeError(
        `${shown(text)} is not among the table's columns: ${table.columnNames.map(shown).join(", ")}.`,
      );
    const { area, body, sheet } = table;
    return {
      sheet,
      area:
        picked.length === 0
          ? area
          : { ...body, left: body.left + Math.min(...picked), right: body.left + Math.max(...picked) },
    };
  }
  const formula = book.definedNames.find(({ attributes }) => sameName(attributes.name, text))?.text ?? "";
  const [only] = referencesIn(formula);
  const area = only && only.prefix + only.body === formula && areaOf(only);
  return area ? { sheet: book.sheet(sheetIndex(book, only.sheets[0])), area } : undefined;
}

/** The cells that `at` means: `B2`, `B2:D9`, `C`, `5`, any of those after `Sheet!`, a name, or a table. */
export function locate(book: WorkbookEditor, { sheet, at }: OperationTarget): ChartedArea {
  const text = `${at}`.trim().replace(/^=/, "");
  const split = text.lastIndexOf("!");
  const area = parseArea(text.slice(split + 1).trim());
  const named = split === -1 && (!area || /^[a-z]+$/i.test(text)) ? namedCells(book, text) : undefined;
  if (named) return named;
  if (!area)
    throw new RangeError(`${shown(at)} names no cells. Write it like "B2", "B2:D9", "C" or 5, or name a table.`);
  return { sheet: book.sheet(sheetIndex(book, split === -1 ? sheet : unquoteSheet(text.slice(0, split)))), area };
}

export function isWholeRows({ left, right }: Area): boolean {
  return right - left + 1 === MAX_COLUMNS;
}

export function isWholeColumns({ top, bottom }: Area): boolean {
  return bottom - top + 1 === MAX_ROWS;
}

/** Whole rows or columns, cut down to the part of the sheet that is in use. */
export function withinUse({ sheet, area }: ChartedArea): Area {
  const bottom = isWholeColumns(area) ? Math.max(sheet.height - 1, 0) : area.bottom;
  let { right } = area;
  if (isWholeRows(area)) {
    right = 0;
    for (let row = area.top; row <= Math.min(bottom, sheet.height); row++)
      right = Math.max(right, (sheet.row(row)?.cells.length ?? 0) - 1);
  }
  const used = { ...area, bottom, right };
  if (sizeOf(used) > MAX_CELLS)
    throw new RangeError(
      `${areaText(used)} is over ${MAX_CELLS.toLocaleString("en")} cells. Give only those that are needed.`,
    );
  return used;
}

/** `Data!B2:D9`, `Data!C:C` or `Data!5:7`, for a message. */
export function cellsName(book: WorkbookEditor, { sheet, area }: ChartedArea): string {
  const { top, left, bottom, right } = area;
  const lines = isWholeRows(area)
    ? `${top + 1}:${bottom + 1}`
    : isWholeColumns(area) && `${columnName(left)}:${columnName(right)}`;
  return `${quoteSheet(book.nameOf(sheet))}!${lines || areaText(area)}`;
}

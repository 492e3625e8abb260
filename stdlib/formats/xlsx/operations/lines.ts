import * as z from "zod/mini";
import { didYouMean, shown } from "../../../../src/support/arguments.js";
import { type Axis, COLUMNS, crossing, positionOn, ROWS, spanOf, withSpan } from "../../formulas/move-areas.js";
import { type Area, areaAt, encloses, overlaps, parseArea, sizeOf, WHOLE_SHEET } from "../../workbook/address.js";
import { textOf } from "../../workbook/values.js";
import { hasContent, valueIn } from "../edit/cell-values.js";
import type { ChartedArea } from "../edit/chart-caches.js";
import { insertLines } from "../edit/insert-lines.js";
import { changeLines } from "../edit/move-lines.js";
import type { SheetEditor } from "../edit/sheet-editor.js";
import { sortLines } from "../edit/sort.js";
import { sumsUp } from "../edit/stretch.js";
import { tablesOn } from "../edit/table-editor.js";
import type { WorkbookEditor } from "../edit/workbook-editor.js";
import { gridField, gridWrites } from "./cells.js";
import {
  cellsName,
  flag,
  locate,
  type OperationTarget,
  placeField,
  target,
  type WorkbookOperation,
  withinUse,
  workbookOperation,
} from "./operation.js";

const countField = z.optional(z.int().check(z.minimum(1)));

/** The rows or columns that `at` and `count` mean. A cell stands for its own, and is where values start. */
function linesAt(
  book: WorkbookEditor,
  axis: Axis,
  given: OperationTarget & { count?: number | undefined },
): ChartedArea & { at: number; count: number } {
  const byNumber = axis === COLUMNS && typeof given.at === "number" && given.at > 0;
  const { sheet, area } = byNumber
    ? {
        ...locate(book, { ...given, at: "A" }),
        area: withSpan(WHOLE_SHEET, axis, [Number(given.at) - 1, Number(given.at) - 1]),
      }
    : locate(book, given);
  const [first, last] = spanOf(area, axis);
  if (last - first + 1 === axis.size)
    throw new RangeError(
      `${shown(given.at)} names no ${axis.name}. Write it like ${axis === ROWS ? '5 or "5:7"' : '"C" or "C:E"'}.`,
    );
  if (given.count !== undefined && last > first && given.count !== last - first + 1)
    throw new RangeError(`${shown(given.at)} is not ${given.count} ${axis.name}s. Give a range or a count.`);
  return { sheet, area, at: first, count: given.count ?? last - first + 1 };
}

function linesName(book: WorkbookEditor, sheet: SheetEditor, axis: Axis, at: number, count: number): string {
  return `${axis.name}${count > 1 ? "s" : ""} ${cellsName(book, { sheet, area: withSpan(WHOLE_SHEET, axis, [at, at + count - 1]) })}`;
}

function insertion(axis: Axis, example: string): WorkbookOperation {
  const values = axis === ROWS ? "rows" : "columns";
  return workbookOperation(
    example,
    {
      ...target,
      count: countField,
      extend: flag,
      ...({ [values]: gridField } as Record<typeof values, typeof gridField>),
    },
    ({ book }, given) => {
      const lines = given[values] ?? [];
      const { sheet, area, at, count } = linesAt(book, axis, given);
      if (given.count !== undefined && lines.length > given.count)
        throw new RangeError(`count is ${given.count}, but there are ${lines.length} ${values}. Leave count out.`);
      const total = Math.max(count, lines.length);
      const writes = gridWrites(book, sheet, axis, { row: area.top, column: area.left }, lines);
      insertLines(book, sheet, { axis, at, count: total, writes, extend: given.extend });
      return `inserted ${linesName(book, sheet, axis, at, total)}`;
    },
  );
}

function deletion(axis: Axis, example: string): WorkbookOperation {
  return workbookOperation(example, { ...target, count: countField }, ({ book }, given) => {
    const { sheet, at, count } = linesAt(book, axis, given);
    changeLines(book, sheet, { kind: "delete", axis, at, count });
    return `deleted ${linesName(book, sheet, axis, at, count)}`;
  });
}

function movement(axis: Axis, example: string): WorkbookOperation {
  return workbookOperation(example, { ...target, count: countField, before: placeField }, ({ book }, given) => {
    const { sheet, at, count } = linesAt(book, axis, given);
    const destination = linesAt(book, axis, { sheet: book.nameOf(sheet), at: given.before });
    const to = destination.at;
    if (destination.sheet !== sheet) throw new RangeError(`${axis.name}s can move only within their sheet.`);
    if (to >= at && to <= at + count) return `left ${linesName(book, sheet, axis, at, count)} in place`;
    changeLines(book, sheet, { kind: "move", axis, at, count, to });
    return `moved ${linesName(book, sheet, axis, at, count)} to ${linesName(book, sheet, axis, to > at ? to - count : to, count)}`;
  });
}

/** The line of an area that a key means, by its heading or its address, and whether the area's first line is that heading. */
export function keyLine(
  book: WorkbookEditor,
  { sheet, area }: ChartedArea,
  axis: Axis,
  key: string | number,
): { line: number; isHeaded: boolean } {
  const across = crossing(axis);
  const [first, last] = spanOf(area, across);
  const headings = (line: number): string[] =>
    Array.from({ length: line < 0 ? 0 : last - first + 1 }, (_, at) =>
      textOf(valueIn(book, sheet.cell(positionOn(axis, line, first + at)))).trim(),
    );
  const [own, above] = [headings(area[axis.first]), headings(area[axis.first] - 1)];
  for (const names of typeof key === "string" ? [own, above] : []) {
    const at = names.findIndex((name) => name.toLowerCase() === `${key}`.trim().toLowerCase());
    // A lone letter is more likely an address than a heading, unless no such line is in the area.
    const address = parseArea(`${key}`)?.[across.first] ?? -1;
    if (at !== -1 && !(`${key}`.length === 1 && address >= first && address <= last))
      return { line: first + at, isHeaded: names === own };
  }
  const [line, end] = spanOf(parseArea(`${key}`) ?? WHOLE_SHEET, across);
  if (line === end && line >= first && line <= last) return { line, isHeaded: false };
  throw new RangeError(
    `${shown(key)} is no ${across.name} of ${cellsName(book, { sheet, area })}.${didYouMean(`${key}`, [...own, ...above])} Give its heading or its ${across === ROWS ? "number" : "letter"}.`,
  );
}

/** The lines of an area that are records: without a table's header and totals, a heading, or a sum at the end. */
function recordsIn(book: WorkbookEditor, { sheet, area }: ChartedArea, axis: Axis, header: boolean | undefined): Area {
  const table = axis === ROWS ? tablesOn(sheet).find((each) => overlaps(each.area, area)) : undefined;
  if (table && encloses(table.area, area))
    return { ...area, top: Math.max(area.top, table.body.top), bottom: Math.min(area.bottom, table.body.bottom) };
  let [first, last] = spanOf(area, axis);
  const cellsOn = (line: number): ReturnType<SheetEditor["cellsIn"]> =>
    sheet.cellsIn(withSpan(area, axis, [line, line]));
  const types = (line: number): string[] =>
    [...cellsOn(line)].filter(([, cell]) => hasContent(cell)).map(([, cell]) => typeof valueIn(book, cell));
  const looksHeaded =
    !types(first).includes("number") &&
    types(first + 1).includes("number") &&
    types(first).length >= types(first + 1).length;
  if (header ?? looksHeaded) first++;
  const isTotal = (line: number): boolean =>
    [...cellsOn(line)].some(([position, cell]) => sumsUp(cell.formula?.text, axis, areaAt(position)));
  while (last > first && (types(last).length === 0 || (isTotal(last) && !isTotal(first + 1)))) last--;
  return withSpan(area, axis, [first, Math.max(first, last)]);
}

function sorting(axis: Axis, example: string): WorkbookOperation {
  const key = z.union([placeField, z.strictObject({ by: placeField, descending: flag })]);
  const shape = {
    ...target,
    by: z.union([placeField, z.array(key).check(z.minLength(1))]),
    descending: flag,
    header: flag,
  };
  return workbookOperation(example, shape, async ({ book, calculator }, given) => {
    await calculator.update();
    const { sheet, ...whole } = locate(book, given);
    if (sizeOf(whole.area) === 1)
      throw new RangeError(
        `${shown(given.at)} is one cell. Give all that is to be sorted, like "A1:D9", or a table's name.`,
      );
    const cells = { sheet, area: withinUse({ sheet, ...whole }) };
    const keys = [given.by].flat().map((each) => {
      const { by, descending = given.descending ?? false } = typeof each === "object" ? each : { by: each };
      return { ...keyLine(book, cells, axis, by), descending };
    });
    const area = recordsIn(book, cells, axis, given.header ?? (keys.some(({ isHeaded }) => isHeaded) || undefined));
    const across = crossing(axis);
    const isLeftBehind = [area[across.first] - 1, area[across.last] + 1].some(
      (line) =>
        line >= 0 &&
        [...sheet.cellsIn(withSpan(area, across, [line, line]))].filter(([, cell]) => hasContent(cell)).length > 1,
    );
    sortLines(book, sheet, axis, area, keys);
    const name = cellsName(book, { sheet, area });
    if (isLeftBehind)
      book.warnings.add(
        `the cells beside ${name} were not sorted with it. If they belong to its ${axis.name}s, sort a wider range.`,
      );
    return `sorted ${name}`;
  });
}

export const LINE_OPERATIONS = {
  insertRows: insertion(ROWS, '{ op: "insertRows", sheet: "Costs", at: 11, rows: [["Rent", 950]] }'),
  insertColumns: insertion(COLUMNS, '{ op: "insertColumns", sheet: "Costs", at: "C", count: 1 }'),
  deleteRows: deletion(ROWS, '{ op: "deleteRows", sheet: "Costs", at: 11, count: 2 }'),
  deleteColumns: deletion(COLUMNS, '{ op: "deleteColumns", sheet: "Costs", at: "C" }'),
  moveRows: movement(ROWS, '{ op: "moveRows", sheet: "Costs", at: 9, before: 2 }'),
  moveColumns: movement(COLUMNS, '{ op: "moveColumns", sheet: "Costs", at: "E", before: "B" }'),
  sortRows: sorting(ROWS, '{ op: "sortRows", sheet: "Costs", at: "A1:D9", by: "Amount", descending: true }'),
  sortColumns: sorting(COLUMNS, '{ op: "sortColumns", sheet: "Costs", at: "B1:M9", by: 1 }'),
};

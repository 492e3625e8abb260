import {
  type Area,
  addressOf,
  areaAt,
  areaText,
  contains,
  cornerOf,
  keyOf,
  overlaps,
  type Position,
  spanning,
} from "../../workbook/address.js";
import { dateFormatFor, type Entry, inheritedFormat } from "../../workbook/entries.js";
import { DateValue, dateKindOf, offsetInFormat, textOf } from "../../workbook/values.js";
import { cellWith, emptyCell, hasContent, release, shownValueIn, styleAt } from "./cell-values.js";
import { arraysOn, spellOutShared } from "./formula-sites.js";
import type { SheetEditor } from "./sheet-editor.js";
import { mergesOn, pivotsOn } from "./sheet-ranges.js";
import type { StoredCell } from "./stored-row.js";
import { type TableEditor, tablesOn } from "./table-editor.js";
import type { WorkbookEditor } from "./workbook-editor.js";

/** What to put in a cell: what a script gave, or a copy of another. */
export type CellWrite = readonly [Position, Entry | StoredCell];

export function isEntry(content: Entry | StoredCell): content is Entry {
  return !("style" in content);
}

export function isFilled(content: Entry | StoredCell): boolean {
  return isEntry(content) ? content.formula !== undefined || (content.value ?? null) !== null : hasContent(content);
}

export function areaWritten(writes: readonly CellWrite[]): Area {
  return writes.map(([position]) => areaAt(position)).reduce(spanning);
}

/** Some cells can't change alone without hiding the value or making Excel repair the file. Gives the arrays that go. */
function checkPlaces(book: WorkbookEditor, sheet: SheetEditor, writes: readonly CellWrite[]): Area[] {
  const bounds = areaWritten(writes);
  const near = <Item extends { area: Area }>(items: Item[]): Item[] =>
    items.filter(({ area }) => overlaps(area, bounds));
  const [merges, arrays, pivots] = [
    near(mergesOn(sheet).map((area) => ({ area }))),
    near(arraysOn(sheet)),
    near(pivotsOn(sheet)),
  ];
  const keys = new Set(arrays.length > 0 ? writes.map(([position]) => keyOf(position)) : []);
  const [replaced, kept] = [true, false].map((is) =>
    arrays.filter(({ area }) => keys.has(keyOf(cornerOf(area))) === is),
  );
  for (const [position, content] of writes) {
    const refuse = (why: string): never => {
      throw new RangeError(`${book.placeOf(sheet, position)} can't be changed: it ${why}.`);
    };
    const covers = ({ area }: { area: Area }): boolean => contains(area, position);
    const merge = isFilled(content) ? merges.find(covers)?.area : undefined;
    if (merge && keyOf(cornerOf(merge)) !== keyOf(position))
      refuse(`is hidden in the merged cells ${areaText(merge)}. Write to ${addressOf(cornerOf(merge))}`);
    const array = kept?.find(covers);
    if (array) refuse(`is filled by the array formula in ${addressOf(cornerOf(array.area))}. Change that cell first`);
    const pivot = pivots.find(covers);
    if (pivot) refuse(`is filled by the pivot table ${pivot.name}. Change the cells that it sums up`);
  }
  return replaced?.map(({ area }) => area) ?? [];
}

/** Whether a format shows all of a date or time, as what it is. */
function suits(format: string, date: DateValue): boolean {
  const kind = dateKindOf(format);
  if (!kind || offsetInFormat(format) !== date.offset) return false;
  return date.hasDay || kind === "duration" || (kind === "time" && date.serial < 1);
}

/** The format that an entry brings to a cell that has none for it. */
function neededFormat(
  book: WorkbookEditor,
  sheet: SheetEditor,
  { value, formula }: Entry,
  base: number,
): string | undefined {
  if (value instanceof DateValue) return suits(book.styles.formatOf(base), value) ? undefined : dateFormatFor(value);
  if (formula === undefined || book.styles.formatOf(base) !== "General") return undefined;
  return inheritedFormat(formula, (position) => book.styles.formatOf(styleAt(sheet, position)));
}

function cellFor(book: WorkbookEditor, sheet: SheetEditor, position: Position, entry: Entry): StoredCell {
  const [{ value, formula }, base] = [entry, styleAt(sheet, position)];
  const wanted = entry.format ?? neededFormat(book, sheet, entry, base);
  const style = wanted === undefined ? base : book.styles.withFormat(base, wanted);
  return cellWith(
    book,
    style,
    value,
    formula === undefined ? undefined : { text: formula.replace(/^\s*=/, ""), attributes: {} },
  );
}

/** A table keeps a copy of its header's names and of its totals row. */
function followInTable(book: WorkbookEditor, table: TableEditor, writes: readonly CellWrite[]): void {
  const { area, body, sheet, columns } = table;
  const names = new Map<number, string>();
  for (const [position] of writes) {
    if (!contains(area, position) || contains(body, position)) continue;
    const [cell, at] = [sheet.cell(position), position.column - area.left];
    const text = textOf(shownValueIn(book, cell));
    if (position.row < body.top) {
      if (cell?.formula)
        throw new RangeError(
          `${book.placeOf(sheet, position)} names a column of the table ${table.name}, so it can't hold a formula.`,
        );
      names.set(at, text);
      continue;
    }
    const column = columns[at]?.removeAll("x:totalsRowFormula");
    column?.set({
      totalsRowFunction: cell?.formula && "custom",
      totalsRowLabel: (!cell?.formula && text) || undefined,
    });
    if (column && cell?.formula) column.ensure("x:totalsRowFormula").text = cell.formula.text;
  }
  if (names.size > 0) table.renameColumns(book, names);
}

/** Writes cells, which keep their styles unless they are copies. No table grows: `enterCells` does that too. */
export function writeCells(book: WorkbookEditor, sheet: SheetEditor, writes: readonly CellWrite[]): void {
  if (writes.length === 0) return;
  for (const area of checkPlaces(book, sheet, writes)) {
    for (const [position, cell] of sheet.cellsIn(area)) {
      release(book, cell);
      sheet.put(position, emptyCell(cell.style));
    }
    book.mark(sheet, area);
  }
  for (const [position, content] of writes) {
    const old = sheet.cell(position);
    if (!old && !isFilled(content) && isEntry(content) && !content.format) continue;
    if (old?.formula?.attributes.t === "shared" && old.formula.text) spellOutShared(sheet);
    release(book, old);
    sheet.put(position, isEntry(content) ? cellFor(book, sheet, position, content) : content);
    book.mark(sheet, areaAt(position), hasContent(old) ? "written" : "added");
  }
  for (const table of tablesOn(sheet)) followInTable(book, table, writes);
}

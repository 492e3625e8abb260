import { COLUMNS, type LineChange, movedArea, movedLine, ROWS, spanOf } from "../../formulas/move-areas.js";
import { sameName } from "../../formulas/move-references.js";
import { type Area, areaText, overlaps } from "../../workbook/address.js";
import type { XmlElement } from "../../xml/element.js";
import { followRanges } from "./follow-sheet.js";
import type { TableEditor } from "./table-editor.js";
import type { WorkbookEditor } from "./workbook-editor.js";

function refuseRowChange(table: TableEditor, change: LineChange, lines: Area): void {
  const { area, body, name } = table;
  const refuse = (why: string): never => {
    throw new RangeError(`the table ${name} (${areaText(area)}) ${why}.`);
  };
  if (change.kind === "delete") {
    if (table.hasHeader && movedLine(area.top, change) === undefined)
      refuse("would lose its header row. Delete all its rows, or leave that one");
    if (!movedArea(body, change)) refuse("needs one row under its header. Clear that row, and delete the others");
  } else if (
    change.kind === "move" &&
    overlaps(lines, area) &&
    !(lines.top <= area.top && area.bottom <= lines.bottom)
  ) {
    if (lines.top < body.top || lines.bottom > body.bottom)
      refuse("can't be parted from its header or totals row. Move all of it, or only rows between them");
    const leaves = change.to < area.top + Number(table.hasHeader) || change.to > body.bottom + 1;
    if (leaves && lines.top === body.top && lines.bottom === body.bottom)
      refuse("would be left with no rows. Move its header too");
  }
}

/** Formulas lose the columns that leave a table. A run of columns keeps those that stay. */
function dropColumns(book: WorkbookEditor, table: TableEditor, kept: ReadonlyArray<XmlElement | undefined>): void {
  const { columns, columnNames } = table;
  const stays = columns.map((column) => kept.includes(column));
  if (stays.every(Boolean)) return;
  table.redirect(book, table.name, (picked) => {
    const indexes = picked.map((name) => columnNames.findIndex((each) => sameName(each, name)));
    if (indexes.every((index) => stays[index] !== false)) return picked;
    const left = columnNames.filter((_, at) => stays[at] && at >= Math.min(...indexes) && at <= Math.max(...indexes));
    return left.length === 0 ? undefined : [...new Set([left[0], left.at(-1)] as string[])];
  });
}

/**
 * Has formulas follow what a table is about to lose, or refuses the change. `lines` are those that it deletes or
 * moves. Gives what to do once the cells have moved.
 */
export function followInTable(book: WorkbookEditor, table: TableEditor, change: LineChange, lines: Area): () => void {
  const { area, part } = table;
  const moved = movedArea(area, change);
  if (!moved) {
    table.requireFree(book);
    table.redirect(book, undefined, () => undefined);
    table.remove();
    book.effects.push(`the table ${table.name} went with them`);
    return () => {};
  }
  if (change.axis === ROWS) {
    if (!(change.kind === "move" && change.within)) refuseRowChange(table, change, lines);
    const losesTotals = table.hasTotals && movedLine(area.bottom, change) === undefined;
    return () => {
      followRanges(part.xml, change);
      if (losesTotals) part.xml.set({ totalsRowCount: undefined });
      table.resize(moved);
    };
  }
  const [left, right] = spanOf(moved, COLUMNS);
  const columns: Array<XmlElement | undefined> = new Array(right - left + 1).fill(undefined);
  table.columns.forEach((column, at) => {
    const place = (movedLine(area.left + at, change) ?? -1) - left;
    if (place >= 0 && place < columns.length) columns[place] = column;
  });
  const isSame = columns.length === table.columns.length && table.columns.every((column, at) => columns[at] === column);
  if (change.kind === "move" && columns.length !== table.columns.length) {
    throw new RangeError(
      `columns can't move into or out of the table ${table.name} (${areaText(area)}). Move them within it.`,
    );
  }
  if (!isSame) table.requireFree(book);
  dropColumns(book, table, columns);
  return () => {
    followRanges(part.xml, change);
    table.resize(moved);
    if (!isSame) table.setColumns(book, columns);
  };
}

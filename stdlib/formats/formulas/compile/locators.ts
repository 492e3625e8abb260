import { parseA1Ref, parseR1C1Ref, parseStructRef, type RangeA1 } from "@borgar/fx/xlsx";
import { contains, MAX_COLUMNS, MAX_ROWS, type Position } from "../../workbook/address.js";
import type { ErrorValue } from "../../workbook/values.js";
import type { NamedTable, Workbook } from "../../workbook/workbook.js";
import { refuse } from "../core/limits.js";
import { CellRange, RangeUnion, REF, VALUE } from "../core/operands.js";

export interface SheetCell extends Position {
  sheet: number;
}

/** Gives the cells that a reference means in a formula at some place. */
export type Locator = (at: SheetCell) => CellRange | RangeUnion | ErrorValue;

/** What the text of a reference turns out to be. */
export type Referent =
  | { kind: "cells"; locate: Locator; isOneCell: boolean }
  | { kind: "name"; name: string; sheet: number | undefined }
  | { kind: "missing"; what: string };

const missing = (what: string): Referent => ({ kind: "missing", what });

/** One edge of a range. A relative one moves with the formula, and comes round at the end of the grid. */
function edge(index: number, isFixed: boolean, axis: "row" | "column", origin: Position): (at: SheetCell) => number {
  const offset = index - origin[axis];
  if (isFixed) return () => index;
  return axis === "row" ? (at) => (at.row + offset) & (MAX_ROWS - 1) : (at) => (at.column + offset) & (MAX_COLUMNS - 1);
}

function rangeReferent(range: RangeA1, sheets: readonly number[], origin: Position): Referent {
  if (range.trim) refuse("a file can't hold a range with a dot beside its colon. Use TRIMRANGE");
  const [allRows, allColumns] = [range.top === null, range.left === null];
  const top = edge(range.top ?? 0, allRows || !!range.$top, "row", origin);
  const left = edge(range.left ?? 0, allColumns || !!range.$left, "column", origin);
  const bottom = edge(range.bottom ?? MAX_ROWS - 1, allRows || !!range.$bottom, "row", origin);
  const right = edge(range.right ?? MAX_COLUMNS - 1, allColumns || !!range.$right, "column", origin);
  const isOneRow = !allRows && range.top === range.bottom && range.$top === range.$bottom;
  const isOneCell = isOneRow && !allColumns && range.left === range.right && range.$left === range.$right;
  const on = (sheet: number, at: SheetCell): CellRange => {
    if (isOneCell) return new CellRange(sheet, top(at), left(at));
    const [a, b, c, d] = [top(at), bottom(at), left(at), right(at)];
    return new CellRange(sheet, Math.min(a, b), Math.min(c, d), Math.max(a, b), Math.max(c, d));
  };
  const [only] = sheets;
  const locate: Locator =
    sheets.length > 1 ? (at) => new RangeUnion(sheets.map((sheet) => on(sheet, at))) : (at) => on(only ?? at.sheet, at);
  return { kind: "cells", locate, isOneCell };
}

function tableReferent(table: NamedTable, sections: readonly string[], columns: readonly string[]): Referent {
  const { sheet, area, headerRows, totalsRows } = table;
  const spelt = (name: string): string => name.toLowerCase().replace(/\s+/g, " ").trim();
  const places = columns.map((name) => {
    const exact = table.columns.indexOf(name);
    return exact === -1 ? table.columns.findIndex((each) => spelt(each) === spelt(name)) : exact;
  });
  if (places.includes(-1)) return missing(`column ${columns[places.indexOf(-1)]} in the table ${table.name}`);
  const left = area.left + (places.length > 0 ? Math.min(...places) : 0);
  const right = places.length > 0 ? area.left + Math.max(...places) : area.right;
  const [first, last] = [area.top + headerRows, area.bottom - totalsRows];
  if (sections.includes("this row")) {
    const locate: Locator = ({ row }) =>
      row >= first && row <= last ? new CellRange(sheet, row, left, row, right) : VALUE;
    return { kind: "cells", locate, isOneCell: left === right };
  }
  const has = (section: string): boolean => sections.includes("all") || sections.includes(section);
  const hasData = has("data") || sections.length === 0;
  const top = has("headers") ? area.top : hasData ? first : last + 1;
  const bottom = has("totals") ? area.bottom : hasData ? last : first - 1;
  const range = top <= bottom ? new CellRange(sheet, top, left, bottom, right) : REF;
  return { kind: "cells", locate: () => range, isOneCell: top === bottom && left === right };
}

/** Finds what references mean in one workbook. */
export class Referents {
  private readonly book: Workbook;
  private readonly sheets: Map<string, number>;

  constructor(book: Workbook) {
    this.book = book;
    this.sheets = new Map(book.names.map((name, index) => [name.toLowerCase(), index]));
  }

  /** `text` is in a formula at `origin`. Undefined if it is no reference at all. */
  find(text: string, origin: SheetCell): Referent | undefined {
    if (/^'[^!]*[\\/]\[/.test(text)) refuse("it refers to another file");
    const plain = text.endsWith("]") ? undefined : parseA1Ref(text);
    if (!plain) return this.inTable(text, origin);
    const sheets = this.sheetsOf(plain);
    if (!Array.isArray(sheets)) return sheets;
    if ("range" in plain) return rangeReferent(plain.range, sheets, origin);
    const table = this.table(plain.name);
    return table ? tableReferent(table, [], []) : { kind: "name", name: plain.name, sheet: sheets[0] };
  }

  /** The same for `R2C[-1]`. */
  findNumbered(text: string, origin: SheetCell): Referent | undefined {
    const found = parseR1C1Ref(text);
    if (!found || !("range" in found)) return found || text.includes("[") ? this.find(text, origin) : undefined;
    const sheets = this.sheetsOf(found);
    const { r0 = null, c0 = null, r1 = null, c1 = null, $r0, $c0, $r1, $c1 } = found.range;
    const range = { top: r0, left: c0, bottom: r1, right: c1, $top: $r0, $left: $c0, $bottom: $r1, $right: $c1 };
    return Array.isArray(sheets) ? rangeReferent(range, sheets, { row: 0, column: 0 }) : sheets;
  }

  private table(name: string): NamedTable | undefined {
    return this.book.tables?.().find((table) => table.name.toLowerCase() === name.toLowerCase());
  }

  private inTable(text: string, origin: SheetCell): Referent | undefined {
    const found = parseStructRef(text);
    if (!found) return /^'.*'!\w+\[/s.test(text) ? refuse("it refers to another file") : undefined;
    this.sheetsOf(found);
    const table = found.table
      ? this.table(found.table)
      : this.book.tables?.().find(({ sheet, area }) => sheet === origin.sheet && contains(area, origin));
    if (!table) return missing(found.table ? `table ${found.table}` : "table around it");
    return tableReferent(table, found.sections ?? [], found.columns ?? []);
  }

  /** None where the reference names no sheet. `[0]` is the workbook itself. */
  private sheetsOf({ workbookName, sheetName }: { workbookName?: string; sheetName?: string }): number[] | Referent {
    if (
      (workbookName && workbookName !== "0") ||
      /\.xl\w\w?$/i.test(this.sheets.has(sheetName?.toLowerCase() ?? "") ? "" : (sheetName ?? ""))
    ) {
      refuse("it refers to another file");
    }
    if (!sheetName) return [];
    const names = this.sheets.has(sheetName.toLowerCase()) ? [sheetName] : sheetName.split(":");
    const ends = names.map((name) => this.sheets.get(name.toLowerCase()) ?? -1);
    if (ends.includes(-1)) return missing(`sheet ${names[ends.indexOf(-1)]}`);
    return [...this.book.names.keys()].slice(Math.min(...ends), Math.max(...ends) + 1);
  }
}

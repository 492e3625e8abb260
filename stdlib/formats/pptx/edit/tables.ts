import { didYouMean, shown } from "../../../../src/support/arguments.js";
import { sumBy } from "../../../../src/support/lists.js";
import { rewriteText } from "../../drawing/edit-text.js";
import { isTotalLabel } from "../../table/labels.js";
import { numberText } from "../../text/number-text.js";
import type { XmlElement } from "../../xml/element.js";
import { isTrue } from "../../xml/values.js";
import { cellTexts } from "../read/content.js";
import type { Shape, SlideGrid } from "../read/shapes.js";

export type CellValue = string | number;

const GROUPED = /^-?\d{1,3}(,\d{3})+(\.\d+)?$/;

function cellsOf(row: XmlElement | undefined): XmlElement[] {
  return row?.all("a:tc") ?? [];
}

function isCovered({ attributes }: XmlElement): boolean {
  return isTrue(attributes.hMerge) || isTrue(attributes.vMerge);
}

/** A row or column has an id for merging two people's copies, which its copy can't share. */
function copyOf(model: XmlElement): XmlElement {
  const copy = model.clone().removeAll("a:extLst");
  for (const cell of [copy, ...cellsOf(copy)]) cell.set({ id: undefined });
  return copy;
}

function sumOf(elements: XmlElement[], attribute: string): number {
  return sumBy(elements, ({ attributes }) => Number(attributes[attribute]) || 0);
}

/** One change to a table on a slide. Rows and columns count from 1, and the header is row 1. */
export class TableEdit {
  private readonly frame: XmlElement;
  private readonly table: XmlElement;
  /** As it was before the change. */
  private texts: string[][];

  constructor({ element, table }: Shape) {
    this.frame = element;
    this.table = element.descendants("a:tbl")[0] as XmlElement;
    this.texts = cellTexts(table as SlideGrid);
  }

  private get rows(): XmlElement[] {
    return this.table.all("a:tr");
  }

  /** A row is a number or the text of its first cell, and a column a number or its header. */
  setCell(row: number | string, column: number | string, value: CellValue): void {
    const [down, across] = [this.rowIndex(row), this.indexOf("column", column, this.texts[0] ?? [])];
    this.write(down, across, value, true);
  }

  /** With no place given, they go last, but above a total. */
  insertRows(at: number | string | undefined, values: readonly CellValue[][]): void {
    const index =
      at === undefined ? this.bodyEnd() : at === this.rows.length + 1 ? this.rows.length : this.rowIndex(at);
    this.addRows(index, values.length);
    for (const [offset, row] of values.entries()) this.writeRow(index + offset, row);
  }

  deleteRows(at: number | string, count: number): void {
    const index = this.rowIndex(at);
    if (index + count > this.rows.length || count === this.rows.length) {
      const cure = count === this.rows.length ? "Use removeShape to remove the table." : "Give a smaller count.";
      throw new RangeError(
        `the table has ${this.rows.length} rows, so ${count} from row ${index + 1} can't be deleted. ${cure}`,
      );
    }
    this.dropRows(index, count);
  }

  /** Gives every cell new text. Rows come and go above a total, and columns at the right. */
  setAll(values: readonly CellValue[][]): void {
    this.setColumnCount(values.reduce((most, row) => Math.max(most, row.length), 1));
    const endsInTotal = (rows: readonly CellValue[][]): boolean =>
      rows.length > 2 && isTotalLabel(`${rows.at(-1)?.[0]}`);
    if (values.length === 1 ? this.texts.length > 2 : endsInTotal(this.texts) && !endsInTotal(values)) {
      this.dropRows(this.rows.length - 1, 1);
      this.texts = this.texts.slice(0, -1);
      this.table.child("a:tblPr")?.set({ lastRow: undefined });
    }
    const more = values.length - this.rows.length;
    if (more > 0) this.addRows(this.bodyEnd(), more);
    else this.dropRows(Math.max(this.bodyEnd() + more, 1), -more);
    for (const [index, row] of values.entries()) this.writeRow(index, row);
  }

  private rowIndex(row: number | string): number {
    return this.indexOf(
      "row",
      row,
      this.texts.map(([first = ""]) => first),
    );
  }

  private indexOf(what: "row" | "column", given: number | string, names: string[]): number {
    const found = names.flatMap((name, index) =>
      (typeof given === "number" ? index + 1 === given : name.toLowerCase() === given.trim().toLowerCase())
        ? index
        : [],
    );
    if (found.length === 1) return found[0] as number;
    if (found.length > 1)
      throw new RangeError(
        `${what}s ${found.map((index) => index + 1).join(" and ")} are all ${shown(given)}. Give a number.`,
      );
    const hint = typeof given === "string" ? didYouMean(given, names) : "";
    throw new RangeError(
      `the table has no ${what} ${shown(given)}.${hint} Its ${what}s are 1 to ${names.length}: ${shown(names)}.`,
    );
  }

  private bodyEnd(): number {
    const hasTotal =
      isTrue(this.table.child("a:tblPr")?.attributes.lastRow) || isTotalLabel(this.texts.at(-1)?.[0] ?? "");
    return this.texts.length - +(hasTotal && this.texts.length > 2);
  }

  private write(row: number, column: number, value: CellValue, isAimed = false): void {
    const cell = cellsOf(this.rows[row])[column];
    if (!cell || isCovered(cell)) {
      if (value === "" && !isAimed) return;
      const cure = "Put the text in the top left cell of the merge, and give this one null.";
      throw new RangeError(
        `row ${row + 1}, column ${column + 1} lies under a merged cell, so ${shown(value)} would not show. ${cure}`,
      );
    }
    const isGrouped = typeof value === "number" && this.texts.some((texts) => GROUPED.test(texts[column] ?? ""));
    const text = isGrouped ? value.toLocaleString("en-US", { maximumSignificantDigits: 15 }) : numberText(value);
    rewriteText(
      cell,
      text.split("\n").map((line) => ({ text: line })),
    );
  }

  private writeRow(index: number, values: readonly CellValue[]): void {
    const { length } = cellsOf(this.rows[index]);
    if (values.length > length)
      throw new RangeError(
        `the table has ${length} columns, and a row was given ${values.length}: ${shown(values)}. Use setTable to add columns.`,
      );
    for (let column = 0; column < length; column++) this.write(index, column, values[column] ?? "");
  }

  /** Changes the height of each merged cell that has rows both above `index` and at it. Gives their columns. */
  private stretchMerges(index: number, by: number): Set<number> {
    const columns = new Set<number>();
    for (const [row, each] of this.rows.slice(0, index).entries()) {
      for (const [column, cell] of cellsOf(each).entries()) {
        const span = Number(cell.attributes.rowSpan ?? 1);
        if (row + span <= index) continue;
        cell.set({ rowSpan: span + by > 1 ? span + by : undefined });
        const width = Number(cell.attributes.gridSpan ?? 1);
        for (let offset = 0; offset < width; offset++) columns.add(column + offset);
      }
    }
    return columns;
  }

  private addRows(index: number, count: number): void {
    const { rows } = this;
    const body = rows.slice(+(rows.length > 1), this.bodyEnd());
    const above = rows[index - 1] as XmlElement;
    const nearest = body.includes(above) ? body.indexOf(above) : index <= 1 ? 0 : body.length - 1;
    // Where rows are banded by hand, new ones take turns.
    const ground = (row: XmlElement | undefined): string =>
      JSON.stringify(cellsOf(row)[0]?.child("a:tcPr", "a:solidFill")?.children[0]?.attributes);
    const isBanded =
      nearest > 0 && body.length > 2 && ground(body[0]) !== ground(body[1]) && ground(body[0]) === ground(body[2]);
    const covered = this.stretchMerges(index, count);
    const made = Array.from({ length: count }, (_, offset) => {
      const row = copyOf(body[isBanded && offset % 2 === 0 ? nearest - 1 : nearest] as XmlElement);
      for (const [column, cell] of cellsOf(row).entries()) {
        const merged = covered.has(column) ? cellsOf(rows[index])[column]?.attributes : undefined;
        cell.set({ rowSpan: undefined, vMerge: merged && 1, gridSpan: merged?.gridSpan, hMerge: merged?.hMerge });
        rewriteText(cell, []);
      }
      return row;
    });
    if (rows[index]) rows[index].before(...made);
    else above.after(...made);
    this.resize(sumOf(made, "h"));
  }

  private dropRows(index: number, count: number): void {
    for (const row of this.rows.slice(index, index + count)) {
      const next = cellsOf(this.rows[index + 1]);
      // A merged cell that starts in this row starts in the next instead.
      for (const [column, cell] of cellsOf(row).entries()) {
        const span = Number(cell.attributes.rowSpan ?? 1) - 1;
        if (span > 0) next[column]?.replaceWith(cell.clone().set({ rowSpan: span > 1 ? span : undefined }));
      }
      this.stretchMerges(index, -1);
      row.remove();
      this.resize(-sumOf([row], "h"));
    }
  }

  private setColumnCount(count: number): void {
    const grid = this.table.ensure("a:tblGrid");
    const [width, old] = [sumOf(grid.all("a:gridCol"), "w"), grid.all("a:gridCol").length];
    if (count === old) return;
    if (
      this.rows.some((row) =>
        cellsOf(row)
          .slice(Math.min(count, old - 1))
          .some(({ attributes }) => isTrue(attributes.hMerge)),
      )
    ) {
      throw new RangeError(
        `the table has ${old} columns, with cells merged across the last ones, so it can't take ${count}. Give each row ${old} cells, with null for those under a merge.`,
      );
    }
    for (const members of [grid.all("a:gridCol"), ...this.rows.map(cellsOf)]) {
      const last = members.at(-1);
      last?.after(...Array.from({ length: Math.max(0, count - old) }, () => copyOf(last)));
      for (const surplus of members.slice(count)) surplus.remove();
    }
    const scale = width / sumOf(grid.all("a:gridCol"), "w") || 1;
    for (const column of grid.all("a:gridCol")) column.set({ w: Math.round(Number(column.attributes.w) * scale) });
  }

  private resize(by: number): void {
    const size = this.frame.child("p:xfrm", "a:ext");
    size?.set({ cy: Math.max(0, (Number(size.attributes.cy) || 0) + by) });
  }
}

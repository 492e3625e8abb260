import { LOST, mapReferences, sameName, tablePartsOf, withTableParts } from "../../formulas/move-references.js";
import type { Part } from "../../opc/package.js";
import { type Area, areaText, contains, parseArea } from "../../workbook/address.js";
import { element } from "../../xml/build.js";
import type { XmlElement } from "../../xml/element.js";
import { decodeString, spellString } from "../strings.js";
import { cellWith, release, styleAt } from "./cell-values.js";
import { type FormulaSite, mentioning, reportLoss, rewriteFormulas } from "./formula-sites.js";
import type { SheetEditor } from "./sheet-editor.js";
import type { WorkbookEditor } from "./workbook-editor.js";

/** Excel's limit. */
const MAX_COLUMN_NAME = 255;

/** A table in Excel's sense: a named range with named columns, which formulas call `Sales[Amount]`. */
export class TableEditor {
  readonly sheet: SheetEditor;
  readonly part: Part;

  constructor(sheet: SheetEditor, part: Part) {
    this.sheet = sheet;
    this.part = part;
  }

  get name(): string {
    return this.part.xml.attributes.displayName ?? "";
  }

  get area(): Area {
    return parseArea(this.part.xml.attributes.ref ?? "") ?? { top: 0, left: 0, bottom: 0, right: 0 };
  }

  get hasHeader(): boolean {
    return this.part.xml.attributes.headerRowCount !== "0";
  }

  get hasTotals(): boolean {
    return Number(this.part.xml.attributes.totalsRowCount) > 0;
  }

  /** Its cells between the header and the totals. */
  get body(): Area {
    const { area } = this;
    return { ...area, top: area.top + Number(this.hasHeader), bottom: area.bottom - Number(this.hasTotals) };
  }

  get columns(): XmlElement[] {
    return this.part.xml.child("x:tableColumns")?.all("x:tableColumn") ?? [];
  }

  get columnNames(): string[] {
    return this.columns.map(({ attributes }) => decodeString(attributes.name ?? ""));
  }

  resize(area: Area): void {
    this.part.xml.set({ ref: areaText(area) });
    this.part.xml.child("x:autoFilter")?.set({ ref: areaText({ ...area, bottom: this.body.bottom }) });
  }

  /** Lists its columns anew, from the left of its area. A hole is a new column, which gets a name. */
  setColumns(book: WorkbookEditor, columns: ReadonlyArray<XmlElement | undefined>): void {
    let id = Math.max(0, ...this.columns.map(({ attributes }) => Number(attributes.id) || 0));
    const names = this.columnNames;
    const listed = Array.from(columns, (column, at) => {
      if (column) return column;
      const name = freeName("Column", names, 1);
      names.push(name);
      this.writeHeader(book, at, name);
      return element("x:tableColumn", { id: ++id, name });
    });
    this.part.xml.ensure("x:tableColumns").setChildren(listed).set({ count: listed.length });
  }

  /** Names its columns, by their index, and has formulas follow. Names are made distinct, as Excel requires. */
  renameColumns(book: WorkbookEditor, wanted: ReadonlyMap<number, string>): void {
    const [before, after] = [this.columnNames, this.columnNames.map((name, at) => (wanted.has(at) ? "" : name))];
    for (const [at, text] of wanted) {
      const name = text.trim() === "" ? freeName("Column", after, 1) : freeName(text.slice(0, MAX_COLUMN_NAME), after);
      after[at] = name;
      this.columns[at]?.set({ name: spellString(name).replaceAll("\n", "_x000a_") });
      this.writeHeader(book, at, name);
      if (name !== text)
        book.effects.push(`the table ${this.name} calls that column "${name}", since each needs its own name`);
    }
    if (after.every((name, at) => name === before[at])) return;
    this.redirect(book, this.name, (columns) =>
      columns.map((name) => after[before.findIndex((old) => sameName(old, name))] ?? name),
    );
  }

  /** Rewrites what refers to it. With no name it is gone, and so are columns for which `rename` gives nothing. */
  redirect(book: WorkbookEditor, name: string | undefined, rename: (columns: string[]) => string[] | undefined): void {
    const [old, area] = [this.name, this.area];
    const isInside = ({ sheet, position, holder }: FormulaSite): boolean =>
      position ? sheet === this.sheet && contains(area, position) : holder?.ancestor("x:table") === this.part.xml;
    const mentions = mentioning(old);
    const rewrite = (formula: string, site: FormulaSite): string =>
      mapReferences(formula, (reference) => {
        const parts = tablePartsOf(reference);
        if (!parts || !(parts.table ? sameName(parts.table, old) : isInside(site))) return undefined;
        const columns = name === undefined ? undefined : rename(parts.columns);
        if (columns) return withTableParts(reference, parts.table && (name as string), columns);
        reportLoss(book, site);
        return LOST;
      });
    rewriteFormulas(
      book,
      rewrite,
      (formula, sheet) => mentions(formula) || (sheet === this.sheet && formula.includes("[")),
    );
  }

  /** Removes the table, and leaves its cells and whatever refers to it. */
  remove(): void {
    const { root, part } = this.sheet;
    const list = root.child("x:tableParts");
    for (const entry of list?.all("x:tablePart") ?? []) {
      if (part.relationship(entry.attributes["r:id"])?.part === this.part) entry.remove();
    }
    if (list?.children.length === 0) list.remove();
    else list?.set({ count: list.children.length });
    for (const { id, part: to } of part.relationships) if (to === this.part) part.unlink(id);
  }

  /** Throws if something in the workbook needs the table's columns as they are. */
  requireFree(book: WorkbookEditor): void {
    const { id, tableType } = this.part.xml.attributes;
    const slicers = book.file.main
      .allRelated("slicerCache")
      .flatMap(({ xml }) => xml.descendants("x15:tableSlicerCache"));
    const tie =
      tableType === "queryTable"
        ? "is filled by a query"
        : slicers.some(({ attributes }) => attributes.tableId === id) && "has a slicer";
    if (tie)
      throw new RangeError(
        `the table ${this.name} ${tie}, which can't follow this change. Leave its columns as they are.`,
      );
  }

  private writeHeader(book: WorkbookEditor, at: number, name: string): void {
    if (!this.hasHeader) return;
    const position = { row: this.area.top, column: this.area.left + at };
    release(book, this.sheet.cell(position));
    this.sheet.put(position, cellWith(book, styleAt(this.sheet, position), name));
  }
}

/** The name itself, or with the first number from `from` that makes it differ from those taken. */
export function freeName(name: string, taken: readonly string[], from?: number): string {
  const lower = new Set(taken.map((each) => each.toLowerCase()));
  let number = from;
  while (lower.has(`${name}${number ?? ""}`.toLowerCase())) number = (number ?? 1) + 1;
  return `${name}${number ?? ""}`;
}

export function tablesOn(sheet: SheetEditor): TableEditor[] {
  return sheet.part.allRelated("table").map((part) => new TableEditor(sheet, part));
}

export function tablesIn(book: WorkbookEditor): TableEditor[] {
  return [...book.tabs.keys()].flatMap((index) =>
    book.partOf(index)?.related("table") ? tablesOn(book.sheet(index)) : [],
  );
}

export function freeTableId(book: WorkbookEditor): number {
  return Math.max(0, ...tablesIn(book).map(({ part }) => Number(part.xml.attributes.id) || 0)) + 1;
}

import { calculate, type SheetCell } from "../formulas/calculate.js";
import { calculationWarnings } from "../formulas/report.js";
import { OfficePackage, relationshipsPart } from "../opc/office-package.js";
import {
  type Area,
  addressOf,
  areaText,
  contains,
  keyOf,
  type Position,
  placeOf,
  positionsIn,
} from "../workbook/address.js";
import { dateFormatFor, type Entry } from "../workbook/entries.js";
import { type Formula, setValue, sheetsOf, valueAt } from "../workbook/workbook.js";
import { applyEdits, child, parseXml } from "../xml/tree.js";
import { cellXml } from "./cell-xml.js";
import { withCells, withWidth } from "./edit-sheet.js";
import { insertAt, setAttributes } from "./markup.js";
import { CONTENT_TYPES, PackageEdit } from "./package-edit.js";
import { columnSpanAt } from "./read-sheet.js";
import type { XlsxWorkbook } from "./xlsx-workbook.js";

/** What `calcPr` must follow in a workbook's part. */
const BEFORE_CALCULATION = ["sheets", "functionGroups", "externalReferences", "definedNames"];

function calculatedOnOpening(xml: string): string {
  const root = parseXml(xml);
  const settings = child(root, "calcPr");
  const after = root.children.findLast(({ name }) => BEFORE_CALCULATION.includes(name))?.end ?? root.innerEnd;
  const added = insertAt(after, `<${root.prefix}calcPr fullCalcOnLoad="1"/>`);
  return applyEdits(xml, [settings ? setAttributes(xml, settings, { fullCalcOnLoad: 1 }) : added]);
}

/** Changes to a workbook's cells. Saving calculates what they reach, and leaves the rest of the file as it was. */
export class Revision {
  readonly edit: PackageEdit;
  private readonly book: XlsxWorkbook;
  private readonly arrays = new Map<number, Formula[]>();
  private readonly changed: SheetCell[] = [];
  private readonly replaced: Array<Formula & SheetCell> = [];

  constructor(book: XlsxWorkbook) {
    this.book = book;
    this.edit = new PackageEdit(new OfficePackage(book.file.toBytes(), book.path));
  }

  /** The cell keeps its style. A new one takes `styleOf`'s if given, else its column's. */
  set(index: number, position: Position, entry: Entry, styleOf?: Position): void {
    const sheet = this.book.sheet(index);
    const { row, column } = position;
    this.refuseIfFixed(index, position, entry);
    const old = sheet.formulas.get(keyOf(position));
    if (old) this.replaced.push({ ...old, sheet: index });
    for (const cell of old?.area ? positionsIn(old.area) : [position]) {
      setValue(sheet, cell, undefined);
      this.changed.push({ sheet: index, ...cell });
    }
    setValue(sheet, position, entry.value);
    if (entry.formula === undefined) sheet.formulas.delete(keyOf(position));
    else sheet.formulas.set(keyOf(position), { row, column, text: entry.formula });
    const borrowed = styleOf ? sheet.styles[styleOf.row]?.[styleOf.column] : undefined;
    const base = sheet.styles[row]?.[column] ?? borrowed ?? columnSpanAt(sheet, column)?.style ?? 0;
    const { styles } = this.book;
    const format = entry.format ?? (styles.at(base).dateKind ? undefined : dateFormatFor(entry.value));
    sheet.styles[row] ??= [];
    sheet.styles[row][column] = format === undefined ? base : styles.withFormat(base, format);
  }

  setWidth(index: number, column: number, width: number): void {
    this.edit.change(this.partOf(index), (xml) => withWidth(xml, column, width));
  }

  /** Makes the tables and the filter that end at one row reach down to another. */
  extendRanges(index: number, from: number, to: number): void {
    const ending = this.book
      .tables()
      .filter(({ sheet, area, totalsRows }) => sheet === index && area.bottom === from && !totalsRows);
    const range = new RegExp(
      `(<(?:\\w+:)?(?:table|autoFilter)\\s[^>]*?\\bref=["'][A-Z]+\\d+:[A-Z]+)${from + 1}\\b`,
      "g",
    );
    for (const part of [this.partOf(index), ...ending.map((table) => table.part.name)]) {
      this.edit.change(part, (xml) => xml.replace(range, (_, start) => start + (to + 1)));
    }
    for (const { area } of ending) area.bottom = to;
  }

  async save(path: string, everything = false): Promise<{ bytes: Uint8Array; warnings: string[] }> {
    const { book, edit } = this;
    const calculation = await calculate(book, everything ? "all" : this.changed);
    const cells = [...this.changed, ...calculation.altered];
    for (const index of new Set(cells.map(({ sheet }) => sheet))) {
      this.writeCells(
        index,
        cells.filter(({ sheet }) => sheet === index),
      );
    }
    if (book.styles.changed) edit.saveStyles(book.styles, book.partOf("styles"));
    if (this.replaced.length > 0) this.dropCalculationChain();
    const hasSummaries = book.partOf("pivotCacheDefinition") || sheetsOf(book).some((sheet) => sheet.hasDataTables);
    if (calculation.failed.length + calculation.unchecked.length > 0)
      edit.change(book.file.main.name, calculatedOnOpening);
    const notRefreshed = `${path}: its pivot or what-if tables show the old figures until they are refreshed in Excel. Say so.`;
    const warnings = [...calculationWarnings(path, calculation), ...(hasSummaries ? [notRefreshed] : [])];
    return { bytes: edit.save(), warnings };
  }

  private partOf(index: number): string {
    const part = this.book.parts[index]?.name;
    if (part === undefined) throw new RangeError(`the sheet "${this.book.names[index]}" is a chart, and has no cells.`);
    return part;
  }

  /** Some cells can't change alone without hiding the value or making Excel repair the file. */
  private refuseIfFixed(index: number, position: Position, { value, formula }: Entry): void {
    const sheet = this.book.sheet(index);
    if (!this.arrays.has(index))
      this.arrays.set(
        index,
        [...sheet.formulas.values()].filter(({ area }) => area),
      );
    const covers = (area: Area | undefined): area is Area =>
      area !== undefined && contains(area, position) && (area.top !== position.row || area.left !== position.column);
    const first = (area: Area): string => addressOf({ row: area.top, column: area.left });
    const refuse = (why: string): never => {
      throw new RangeError(`${placeOf(sheet.name, position)} can't be changed: it ${why}.`);
    };
    const merge = value === null && !formula ? undefined : sheet.merges.find(covers);
    if (merge) refuse(`is hidden in the merged cells ${areaText(merge)}. Write to ${first(merge)}`);
    const array = this.arrays
      .get(index)
      ?.find((each) => covers(each.area) && sheet.formulas.get(keyOf(each)) === each)?.area;
    if (array) refuse(`is filled by the array formula in ${first(array)}. Change that cell first`);
    const table = this.book
      .tables()
      .find((each) => each.sheet === index && each.headerRows > 0 && contains(each.area, position));
    if (table?.area.top === position.row && value !== valueAt(sheet, position)) {
      refuse(`names a column of the table ${table.name}, which formulas refer to. Leave it, or write a new workbook`);
    }
  }

  private writeCells(index: number, cells: readonly Position[]): void {
    const { book } = this;
    const sheet = book.sheet(index);
    const keys = cells.map(keyOf);
    // A group's formula is stored in one of its cells, so if any is written, each must spell it out.
    const touched = [
      ...keys.map((key) => sheet.formulas.get(key)),
      ...this.replaced.filter((old) => old.sheet === index),
    ];
    const groups = new Set(touched.map((formula) => formula?.group));
    for (const [key, { group }] of sheet.formulas) if (group !== undefined && groups.has(group)) keys.push(key);
    const markup = (position: Position): string => {
      const style = sheet.styles[position.row]?.[position.column] ?? 0;
      const content = { value: valueAt(sheet, position), formula: sheet.formulas.get(keyOf(position)), style };
      return cellXml(position, content, book.date1904);
    };
    this.edit.change(this.partOf(index), (xml) => withCells(xml, keys, markup));
  }

  /** It lists the cells that have formulas. Excel rebuilds a missing one, but calls a wrong one damage. */
  private dropCalculationChain(): void {
    const chain = this.book.partOf("calcChain");
    if (chain === undefined) return;
    this.edit.set(chain, null);
    for (const part of [CONTENT_TYPES, relationshipsPart(this.book.file.main.name)]) {
      this.edit.change(part, (xml) => {
        const mentions = parseXml(xml).children.filter(({ start, end }) => xml.slice(start, end).includes("calcChain"));
        return applyEdits(
          xml,
          mentions.map(({ start, end }) => ({ start, end, text: "" })),
        );
      });
    }
  }
}

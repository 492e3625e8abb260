import { type Axis, positionOn, ROWS, spanOf } from "../../formulas/move-areas.js";
import { mapReferences, referencesIn } from "../../formulas/move-references.js";
import { copierOf } from "../../formulas/tokens.js";
import {
  type Area,
  areaAt,
  areaText,
  contains,
  cornerOf,
  encloses,
  overlaps,
  type Position,
} from "../../workbook/address.js";
import type { Value } from "../../workbook/values.js";
import { valueIn } from "./cell-values.js";
import { moveNotes } from "./follow-drawings.js";
import { areaOnSheet } from "./follow-formulas.js";
import { arraysOn, type FormulaSite, mentioning, siteName, spellOutShared, visitFormulas } from "./formula-sites.js";
import type { SheetEditor } from "./sheet-editor.js";
import { mergesOn, pivotsOn, refOf } from "./sheet-ranges.js";
import type { StoredCell } from "./stored-row.js";
import type { WorkbookEditor } from "./workbook-editor.js";

export interface SortKey {
  /** The column that rows are sorted by, or the row that columns are. */
  line: number;
  descending: boolean;
}

const collator = new Intl.Collator("en", { sensitivity: "accent" });
const RANKS = ["number", "string", "boolean", "object"];

/** As in Excel: numbers, text, logical values and errors, with blanks last in either direction. */
function compare(a: Value, b: Value, descending: boolean): number {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  const byRank = RANKS.indexOf(typeof a) - RANKS.indexOf(typeof b);
  const order = byRank || (typeof a === "string" ? collator.compare(a, b as string) : Number(a) - Number(b) || 0);
  return descending ? -order : order;
}

function refuseBlocks(sheet: SheetEditor, axis: Axis, area: Area): void {
  const blocks: Array<[string, Area[]]> = [
    ["merged cells", mergesOn(sheet)],
    ["array formula", arraysOn(sheet).map((array) => array.area)],
    ["pivot table", pivotsOn(sheet).map((pivot) => pivot.area)],
  ];
  for (const [what, areas] of blocks) {
    const torn = areas.find(
      (each) => overlaps(each, area) && (each[axis.last] > each[axis.first] || !encloses(area, each)),
    );
    if (torn)
      throw new RangeError(`${areaText(area)} can't be sorted, since it would tear the ${what} in ${areaText(torn)}.`);
  }
}

/** Names the formulas outside an area that point at some of its lines, and so will mean other records. */
function reportPointers(
  book: WorkbookEditor,
  sheet: SheetEditor,
  axis: Axis,
  area: Area,
  places: Map<number, number>,
): void {
  if ([...places].every(([from, to]) => from === to)) return;
  const [name, [first, last]] = [book.nameOf(sheet), spanOf(area, axis)];
  const mentions = mentioning(name);
  const changes = (used: Area | undefined): boolean => {
    if (!used || !overlaps(used, area)) return false;
    const [from, to] = spanOf(used, axis);
    return from === to ? places.get(from) !== from : from > first || to < last;
  };
  const found: string[] = [];
  const visit = (formula: string, site: FormulaSite): void => {
    if (!site.position || (site.sheet === sheet && contains(area, site.position))) return;
    if (referencesIn(formula).some((each) => changes(areaOnSheet(each, site, sheet, name))))
      found.push(siteName(book, site));
  };
  visitFormulas(book, visit, (formula, own) => own === sheet || mentions(formula));
  if (found.length > 0)
    book.warnings.add(
      `check ${found.length} formula(s), such as ${found[0]}: as in Excel, one that points into sorted cells keeps its address, and so may now mean another record.`,
    );
}

/**
 * Sorts the rows or columns of an area, with their looks, notes and links. As in Excel, a formula in it goes on
 * meaning its own line, and one outside it goes on meaning the same place.
 */
export function sortLines(
  book: WorkbookEditor,
  sheet: SheetEditor,
  axis: Axis,
  area: Area,
  keys: readonly SortKey[],
): void {
  spellOutShared(sheet);
  refuseBlocks(sheet, axis, area);
  const [first, last] = spanOf(area, axis);
  const lines = Array.from({ length: last - first + 1 }, (_, at) => ({
    from: first + at,
    values: keys.map(({ line }) => valueIn(book, sheet.cell(positionOn(axis, first + at, line)))),
  }));
  lines.sort((a, b) =>
    keys.reduce((order, key, at) => order || compare(a.values[at] ?? null, b.values[at] ?? null, key.descending), 0),
  );
  const places = new Map(lines.map(({ from }, at) => [from, first + at]));
  reportPointers(book, sheet, axis, area, places);
  const placeOf = (position: Position): Position =>
    contains(area, position) ? { ...position, [axis.name]: places.get(position[axis.name]) } : position;
  const name = book.nameOf(sheet);
  const moved = (cell: StoredCell, from: Position, to: Position): StoredCell => {
    if (!cell.formula) return cell;
    const text = mapReferences(cell.formula.text, (reference) => {
      const used = areaOnSheet(reference, { sheet, kind: "cell" }, sheet, name);
      const isNear = used && used[axis.last] >= first - 1 && used[axis.first] <= last;
      return isNear
        ? copierOf(reference.prefix + reference.body)(to.row - from.row, to.column - from.column)
        : undefined;
    });
    const { attributes } = cell.formula;
    return { ...cell, formula: { text, attributes: { ...attributes, ref: attributes.ref && areaText(areaAt(to)) } } };
  };
  const cells = [...sheet.cellsIn(area)];
  const heights = lines.map(({ from }) => (axis === ROWS ? sheet.row(from)?.attributes : undefined));
  for (const [position] of cells) sheet.put(position, undefined);
  const placed = cells.map(([from, cell]) => [placeOf(from), moved(cell, from, placeOf(from))] as const);
  for (const [position, cell] of placed.sort(([a], [b]) => a.row - b.row)) sheet.put(position, cell);
  for (const [at, { ht, customHeight, hidden } = {}] of axis === ROWS ? heights.entries() : []) {
    const own = sheet.row(first + at)?.attributes ?? {};
    if (own.ht === ht && own.hidden === hidden) continue;
    sheet.changeRow(first + at, (content) =>
      Object.assign(content, { attributes: { ...own, ht, customHeight, hidden } }),
    );
  }
  for (const holder of sheet.root.descendants("x:hyperlink", "x:mergeCell")) {
    const old = refOf(holder);
    if (!old || !encloses(area, old) || old[axis.last] > old[axis.first]) continue;
    const line = placeOf(cornerOf(old))[axis.name];
    holder.set({ ref: areaText({ ...old, [axis.first]: line, [axis.last]: line }) });
  }
  moveNotes(sheet, placeOf);
  book.mark(sheet, area);
  book.dropCalculationChain();
}

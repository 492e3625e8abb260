import { type LineChange, movedArea } from "../../formulas/move-areas.js";
import { areaOf, referencesIn, sameName } from "../../formulas/move-references.js";
import { type Area, areaText, overlaps } from "../../workbook/address.js";
import type { XmlElement } from "../../xml/element.js";
import { isTrue } from "../../xml/values.js";
import { decodeString } from "../strings.js";
import { valueIn } from "./cell-values.js";
import type { SheetEditor } from "./sheet-editor.js";
import { refOf } from "./sheet-ranges.js";
import { tablesIn } from "./table-editor.js";
import type { WorkbookEditor } from "./workbook-editor.js";

/** The elements that name a sheet and a range in separate attributes: the sources of pivot tables and consolidations. */
export function rangeSources(book: WorkbookEditor): XmlElement[] {
  const caches = book.file.main.allRelated("pivotCacheDefinition").map(({ xml }) => xml.child("x:cacheSource"));
  const roots = [...caches, ...book.sheets.map(({ root }) => root.child("x:dataConsolidate"))];
  const sources = roots.flatMap((root) => root?.descendants("x:worksheetSource", "x:rangeSet", "x:dataRef") ?? []);
  return sources.filter(({ attributes }) => !attributes["r:id"]);
}

/** The cells that a pivot table sums up, where they can be told without calculating. */
export function sourceCells(book: WorkbookEditor, source: XmlElement): { sheet: string; area: Area } | undefined {
  const { name, sheet = "" } = source.attributes;
  const area = refOf(source);
  if (area) return { sheet, area };
  const table = tablesIn(book).find((each) => sameName(each.name, name));
  if (table) return { sheet: book.nameOf(table.sheet), area: table.area };
  const formula = book.definedNames.find(({ attributes }) => sameName(attributes.name, name))?.text ?? "";
  const [only] = formula.includes("(") ? [] : referencesIn(formula);
  const named = only && areaOf(only);
  return named && { sheet: only.sheets[0] ?? "", area: named };
}

export function followInSources(book: WorkbookEditor, sheet: SheetEditor, change: LineChange): void {
  for (const source of rangeSources(book)) {
    const cells = sourceCells(book, source);
    if (!cells || !sameName(cells.sheet, book.nameOf(sheet))) continue;
    const moved = movedArea(cells.area, change);
    if (!moved || !movedArea({ ...cells.area, bottom: cells.area.top }, change)) {
      throw new RangeError(
        `a pivot table sums up ${areaText(cells.area)}, and can't do without its header row. Leave that row.`,
      );
    }
    if (source.attributes.ref) source.set({ ref: areaText(moved) });
  }
}

/** The names of the pivot tables that use a cache. */
function usersOf(book: WorkbookEditor, cache: XmlElement | undefined): string[] {
  return book.sheets.flatMap((sheet) =>
    sheet.part
      .allRelated("pivotTable")
      .filter((pivot) => pivot.related("pivotCacheDefinition")?.xml === cache)
      .map(({ xml }) => `${xml.attributes.name} on ${book.nameOf(sheet)}`),
  );
}

/** A cache holds a longer text only as far as this. */
const ITEM_CHARACTERS = 255;

/** Takes out a cache's hidden copy of its source's old rows. Excel makes a new one when it refreshes. */
function forgetOldRows(book: WorkbookEditor, cache: XmlElement): void {
  const part = book.file.main.allRelated("pivotCacheDefinition").find(({ xml }) => xml === cache);
  part?.unlink(cache.attributes["r:id"] ?? "");
  // Without the limit, Excel would go on listing names that the source no longer has.
  cache.set({ "r:id": undefined, recordCount: undefined, saveData: 0, missingItemsLimit: 0 });
  const spelling = (text: unknown): string => String(text).slice(0, ITEM_CHARACTERS).toLowerCase();
  const items = cache.descendants("x:sharedItems").flatMap((list) => list.all("x:s"));
  const gone = new Set(items.map(({ attributes }) => spelling(decodeString(attributes.v ?? ""))));
  // A calculated item, and the name of one of several ranges, are the pivot table's own and in no cell.
  for (const { attributes } of items) if (isTrue(attributes.f)) gone.delete(spelling(decodeString(attributes.v ?? "")));
  for (const { attributes } of cache.descendants("x:pageItem"))
    gone.delete(spelling(decodeString(attributes.name ?? "")));
  for (const source of cache.descendants("x:worksheetSource", "x:rangeSet")) {
    const cells = source.attributes["r:id"] ? undefined : sourceCells(book, source);
    const sheet = book.sheets.find((each) => sameName(book.nameOf(each), cells?.sheet));
    if (!cells || !sheet) return;
    const { area } = cells;
    for (let row = area.top; gone.size > 0 && row <= Math.min(area.bottom, sheet.height - 1); row++) {
      for (let column = area.left; column <= area.right; column++) {
        gone.delete(spelling(valueIn(book, sheet.cell({ row, column })) ?? ""));
      }
    }
  }
  // Pivot tables name items by their place, so one that is gone must keep it.
  for (const [at, item] of items.entries()) {
    if (gone.has(spelling(decodeString(item.attributes.v ?? "")))) item.set({ v: `(removed ${at + 1})` });
  }
}

/** Only a spreadsheet program can fill a pivot table, so one whose source changed is refreshed when it is opened. */
export function refreshPivots(book: WorkbookEditor): void {
  if (!book.file.main.related("pivotCacheDefinition")) return;
  for (const source of rangeSources(book)) {
    const [cache, cells] = [source.ancestor("x:pivotCacheDefinition"), sourceCells(book, source)];
    const sheet = book.sheets.find((each) => sameName(book.nameOf(each), cells?.sheet));
    const isReached = book.changed.some(
      (change) => !cells || (change.sheet === sheet && overlaps(change.area, cells.area)),
    );
    if (!cache || !isReached) continue;
    cache.set({ refreshOnLoad: 1 });
    forgetOldRows(book, cache);
    const names = usersOf(book, cache).join(", ");
    if (names)
      book.warnings.add(
        `the pivot table ${names} will refresh when it is opened in Excel. Until then it shows the old figures: say so.`,
      );
  }
}

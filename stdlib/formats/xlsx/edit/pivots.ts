import { type LineChange, movedArea } from "../../formulas/move-areas.js";
import { areaOf, referencesIn, sameName } from "../../formulas/move-references.js";
import { type Area, areaText, overlaps } from "../../workbook/address.js";
import type { XmlElement } from "../../xml/element.js";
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
    const names = usersOf(book, cache).join(", ");
    if (names)
      book.warnings.add(
        `the pivot table ${names} will refresh when it is opened in Excel. Until then it shows the old figures: say so.`,
      );
  }
}

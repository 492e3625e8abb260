// Ranges that end just where lines were added: they are stretched over them, or reported.

import { firstFew } from "../../../../src/support/wording.js";
import { type Axis, COLUMNS, ROWS, spanOf, withSpan } from "../../formulas/move-areas.js";
import {
  areaOf,
  type CellReference,
  mapReferences,
  pointedAt,
  referencesIn,
  sameName,
} from "../../formulas/move-references.js";
import { type Area, areaAt, areaText, contains, overlaps, spanning } from "../../workbook/address.js";
import { valueIn } from "./cell-values.js";
import { areaOnSheet } from "./follow-formulas.js";
import {
  FILTER_NAME,
  type FormulaSite,
  mentioning,
  rewriteFormulas,
  siteName,
  visitFormulas,
} from "./formula-sites.js";
import { rangeSources } from "./pivots.js";
import type { SheetEditor } from "./sheet-editor.js";
import { refOf } from "./sheet-ranges.js";
import type { WorkbookEditor } from "./workbook-editor.js";

const SUMS_UP = /\b(SUM|SUBTOTAL|AGGREGATE|AVERAGE|COUNT|MAX|MIN|MEDIAN)\w*\(/i;
/** A reference to all that a cell spills, as it is typed and as it is stored. */
const SPILLS = /\d#|ANCHORARRAY\(/i;
/** The added areas that are looked at on one sheet. More than this is a rewrite, not an addition. */
const MAX_ADDED = 200;
const EXAMPLES = 5;

/** Whether a range runs along an axis and stops just short of the added cells. */
function stopsShort(area: Area, axis: Axis, added: Area): boolean {
  const [first, last] = spanOf(area, axis);
  const touches = last + 1 === added[axis.first] || first - 1 === added[axis.last];
  return touches && last > first && overlaps(withSpan(area, axis, spanOf(added, axis)), added);
}

/** A running total or a moving average belongs to its own line, and is not meant to reach the next. */
function isLocal(site: FormulaSite, { body }: CellReference, sheet: SheetEditor, axis: Axis, area: Area): boolean {
  if ((axis === ROWS ? /\$\d+:.*\$\d+$/ : /^\$.*:\$/).test(body) || site.sheet !== sheet) return false;
  const line = site.position?.[axis.name];
  return site.kind === "rule" || site.kind === "table" || line === area[axis.last] || line === area[axis.first];
}

/** Stretches over added cells the ranges that stop just short of them and pass a test. Gives what it stretched. */
export function stretchRanges(
  book: WorkbookEditor,
  sheet: SheetEditor,
  axis: Axis,
  added: Area,
  test: (area: Area) => boolean,
): string[] {
  const name = book.nameOf(sheet);
  const [mentions, stretched] = [mentioning(name), new Set<string>()];
  const grow = (area: Area | undefined): Area | undefined =>
    area && stopsShort(area, axis, added) && test(area)
      ? withSpan(area, axis, spanOf(spanning(area, added), axis))
      : undefined;
  const rewrite = (formula: string, site: FormulaSite): string =>
    mapReferences(formula, (reference) => {
      const area = areaOnSheet(reference, site, sheet, name);
      const grown = grow(area);
      if (
        !area ||
        !grown ||
        isLocal(site, reference, sheet, axis, area) ||
        (site.sheet === sheet && site.position && contains(grown, site.position))
      )
        return undefined;
      if (site.holder?.attributes.name !== FILTER_NAME) stretched.add(siteName(book, site));
      return pointedAt(reference, grown);
    });
  rewriteFormulas(book, rewrite, (formula, own) => formula.includes(":") && (own === sheet || mentions(formula)));
  const sources = rangeSources(book).filter(({ attributes }) => sameName(attributes.sheet, name));
  for (const holder of [...sources, ...sheet.root.all("x:autoFilter")]) {
    const grown = grow(refOf(holder));
    if (grown) holder.set({ ref: areaText(grown) });
  }
  book.mark(sheet, added);
  return [...stretched];
}

export function fewPlaces(items: readonly string[]): string {
  return firstFew(items, EXAMPLES);
}

/** Whether a formula in one of these cells is a total of the lines before or after them. */
export function sumsUp(formula: string | undefined, axis: Axis, cells: Area): boolean {
  const runsAlong = (reference: CellReference): boolean => {
    const area = reference.sheets.length === 0 ? areaOf(reference) : undefined;
    if (!area) return reference.kind === "table" && !/#This Row|@/i.test(reference.body);
    const isApart = area[axis.last] < cells[axis.first] || area[axis.first] > cells[axis.last];
    const isSeveral = area[axis.last] > area[axis.first] || SPILLS.test(formula ?? "");
    return isApart && overlaps(withSpan(area, axis, spanOf(cells, axis)), cells) && isSeveral;
  };
  return formula !== undefined && SUMS_UP.test(formula) && referencesIn(formula).some(runsAlong);
}

function holdsFigures(book: WorkbookEditor, sheet: SheetEditor, axis: Axis, cells: Area): boolean {
  for (const [position, cell] of sheet.cellsIn(cells)) {
    if (typeof valueIn(book, cell) === "number" && !sumsUp(cell.formula?.text, axis, areaAt(position))) return true;
  }
  return false;
}

/** Warns of the sums, charts and names that stop just short of figures that were added, or of a line left for them. */
export function reportShortRanges(book: WorkbookEditor): void {
  const additions = book.changed.filter(({ how }) => how === "added" || how === "inserted");
  for (const sheet of book.sheets.filter((each) => additions.some((change) => change.sheet === each))) {
    const name = book.nameOf(sheet);
    const [mentions, found] = [mentioning(name), new Set<string>()];
    const own = additions.filter((change) => change.sheet === sheet).slice(0, MAX_ADDED);
    const missesAny = (area: Area, site: FormulaSite, reference: CellReference): boolean =>
      (area.top === area.bottom ? [COLUMNS] : [ROWS]).some((axis) =>
        own.some(({ area: added, how }) => {
          if (!stopsShort(area, axis, added) || isLocal(site, reference, sheet, axis, area)) return false;
          const cells = withSpan(area, axis, spanOf(added, axis));
          if (site.sheet === sheet && site.position && contains(cells, site.position)) return false;
          const isAboveTotal = site.sheet === sheet && site.position?.[axis.name] === added[axis.last] + 1;
          return (how === "inserted" && isAboveTotal) || holdsFigures(book, sheet, axis, cells);
        }),
      );
    const look = (formula: string, site: FormulaSite): void => {
      const matters =
        site.kind === "cell" ||
        site.kind === "chart" ||
        (site.kind === "name" && site.holder?.attributes.name !== FILTER_NAME);
      for (const reference of matters ? referencesIn(formula) : []) {
        const area = areaOnSheet(reference, site, sheet, name);
        if (area && missesAny(area, site, reference)) found.add(`${siteName(book, site)} (${areaText(area)})`);
      }
    };
    visitFormulas(book, look, (formula, on) => formula.includes(":") && (on === sheet || mentions(formula)));
    if (found.size === 0) continue;
    const cure = "If they should count, insert them with extend: true, or set the formula again";
    book.warnings.add(
      `new cells on ${name} lie just outside the range that is used by ${fewPlaces([...found])}. ${cure}.`,
    );
  }
}

import { changesContents, type LineChange, movedArea, movedCells, movedPosition } from "../../formulas/move-areas.js";
import {
  areaOf,
  type CellReference,
  mapReferences,
  pointedAt,
  referencesIn,
  sameName,
} from "../../formulas/move-references.js";
import { copierOf } from "../../formulas/tokens.js";
import { type Area, cornerOf, type Position, sameArea, spanning } from "../../workbook/address.js";
import type { XmlElement } from "../../xml/element.js";
import { losesCount } from "./counted-lookups.js";
import { type FormulaSite, markStale, mentioning, reportLoss, rewriteFormulas, siteName } from "./formula-sites.js";
import type { SheetEditor } from "./sheet-editor.js";
import { FORMAT_RULES, INPUT_RULES, ruleAreas } from "./sheet-ranges.js";
import { tablesOn } from "./table-editor.js";
import type { WorkbookEditor } from "./workbook-editor.js";

/** Functions whose value depends on where cells are, and not only on what they hold. */
const KNOWS_PLACES = /\b(ROW|COLUMN|ADDRESS|CELL|OFFSET|INDIRECT|FORMULATEXT)\(/i;
/** An address that is written as text. */
const TYPED_ADDRESS = /\bINDIRECT\([^)]*"[^"]*\b[A-Z]{1,3}\$?\d/i;

/** The cells that a reference means, if they are on this sheet alone. */
export function areaOnSheet(
  reference: CellReference,
  site: FormulaSite,
  sheet: SheetEditor,
  name: string,
): Area | undefined {
  const { sheets } = reference;
  const isOurs = sheets.length === 0 ? site.sheet === sheet : sheets.length === 1 && sameName(sheets[0], name);
  return isOurs ? areaOf(reference) : undefined;
}

/** In a name, a row or column with no `$` is counted from wherever the name is used, so it stays. */
function isRelativeName({ kind, holder }: FormulaSite, { body }: CellReference, { axis }: LineChange): boolean {
  if (kind !== "name" || holder?.attributes.name?.startsWith("_xlnm.")) return false;
  return !(axis.name === "row" ? /\$\d/ : /\$[A-Z]/i).test(body);
}

/** A rule or a table's column keeps one formula for many cells, as it reads in the first of them. */
function anchorsOf(
  { holder }: FormulaSite,
  sheet: SheetEditor,
  change: LineChange,
): { cells: Area[]; next: Position } | undefined {
  if (holder?.name === "x:calculatedColumnFormula") {
    const table = tablesOn(sheet).find(({ part }) => part.xml === holder.ancestor("x:table"));
    const column = table ? table.area.left + table.columns.indexOf(holder.parent as XmlElement) : 0;
    const moved = table && movedArea({ ...table.area, left: column, right: column }, change);
    const next = moved && { row: moved.top + Number(table.hasHeader), column: moved.left };
    return next && { cells: [{ ...table.body, left: column, right: column }], next };
  }
  const rule = holder?.ancestor(...FORMAT_RULES, ...INPUT_RULES);
  const cells = rule ? ruleAreas(rule) : [];
  const moved = cells.flatMap((area) => movedCells(area, change));
  return moved.length > 0 ? { cells, next: cornerOf(moved.reduce(spanning)) } : undefined;
}

/** Whether a site goes with the deleted lines, so that nothing need be said of it. */
function isDeleted({ sheet: own, position, holder }: FormulaSite, sheet: SheetEditor, change: LineChange): boolean {
  if (own !== sheet) return false;
  if (position) return !movedPosition(position, change);
  const rule = holder?.ancestor(...FORMAT_RULES, ...INPUT_RULES, "x14:sparkline");
  return rule !== undefined && ruleAreas(rule).every((area) => !movedArea(area, change));
}

/** Points every formula in the workbook at the places where a sheet's cells are about to be. */
export function followInFormulas(book: WorkbookEditor, sheet: SheetEditor, change: LineChange): void {
  const [name, names, index] = [book.nameOf(sheet), book.names, book.indexOf(sheet)];
  const mentions = mentioning(name);
  const [unfollowed, miscounted] = [new Set<string>(), new Set<string>()];
  const spansSheet = ({ sheets }: CellReference): boolean => {
    const ends = sheets.map((end) => names.findIndex((each) => sameName(each, end)));
    return ends.length === 2 && Math.min(...ends) <= index && index <= Math.max(...ends);
  };
  const moved = (formula: string, site: FormulaSite): { text: string; isBroken: boolean } => {
    let isBroken = false;
    const text = mapReferences(formula, (reference) => {
      const spanned = reference.sheets.length === 2 && spansSheet(reference);
      const area = spanned ? areaOf(reference) : areaOnSheet(reference, site, sheet, name);
      if (!area) return undefined;
      const isRelative = isRelativeName(site, reference, change);
      if (isRelative || spanned || changesContents(change, area)) markStale(book, site);
      if (isRelative) return undefined;
      const after = movedArea(area, change);
      if (after && sameArea(after, area)) return undefined;
      if (spanned) unfollowed.add(siteName(book, site));
      isBroken ||= !after && !spanned;
      return spanned ? undefined : pointedAt(reference, after);
    });
    return { text, isBroken };
  };
  /** Moves the formula as it reads in a cell that keeps its references, and gives it for the new first cell. */
  const movedAnchored = (formula: string, site: FormulaSite): ReturnType<typeof moved> => {
    const anchors = site.sheet === sheet && !site.position ? anchorsOf(site, sheet, change) : undefined;
    if (!anchors) return moved(formula, site);
    const { cells, next } = anchors;
    const first = cornerOf(cells.reduce(spanning));
    const past = { ...first, [change.axis.name]: Math.max(first[change.axis.name], change.at + change.count) };
    const tries = [first, past, ...cells.map(({ bottom, right }) => ({ row: bottom, column: right }))].flatMap(
      (cell) => {
        const after = movedPosition(cell, change);
        if (!after) return [];
        const { text, isBroken } = moved(copierOf(formula)(cell.row - first.row, cell.column - first.column), site);
        return { text: copierOf(text)(next.row - after.row, next.column - after.column), isBroken };
      },
    );
    return tries.find(({ isBroken }) => !isBroken) ?? tries[0] ?? moved(formula, site);
  };
  const rewrite = (formula: string, site: FormulaSite): string => {
    if (isDeleted(site, sheet, change)) return formula;
    const { text, isBroken } = movedAnchored(formula, site);
    if (losesCount(formula, change, (reference) => areaOnSheet(reference, site, sheet, name)))
      miscounted.add(siteName(book, site));
    if (isBroken) reportLoss(book, site);
    else if (KNOWS_PLACES.test(formula)) {
      markStale(book, site);
      if (TYPED_ADDRESS.test(formula) && (site.sheet === sheet || mentions(formula)))
        unfollowed.add(siteName(book, site));
    }
    return text;
  };
  const hasSpan = (formula: string): boolean => /:[^!(),]*!/.test(formula) && referencesIn(formula).some(spansSheet);
  rewriteFormulas(
    book,
    rewrite,
    (formula, own) => own === sheet || mentions(formula) || hasSpan(formula) || /\bINDIRECT\(/i.test(formula),
  );
  const warn = (sites: ReadonlySet<string>, why: string): void => {
    const [example] = sites;
    if (example)
      book.warnings.add(`check ${sites.size} formula(s), such as the one that was in ${example}: as in Excel, ${why}.`);
  };
  warn(unfollowed, "an address in INDIRECT's text, or across several sheets, doesn't follow its cells");
  warn(miscounted, `the number typed in a lookup doesn't follow, and now means another ${change.axis.name}`);
}

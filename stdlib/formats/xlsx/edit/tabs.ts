// Changes to a workbook's list of sheets.

import {
  type CellReference,
  LOST,
  mapReferences,
  prefixFor,
  referencesIn,
  sameName,
  tablePartsOf,
  withTableParts,
} from "../../formulas/move-references.js";
import { copyPart } from "../../opc/copy-part.js";
import type { Part } from "../../opc/package.js";
import { WHOLE_SHEET } from "../../workbook/address.js";
import { spellString } from "../strings.js";
import { release } from "./cell-values.js";
import {
  markStale,
  mentioning,
  type Rewrite,
  reportLoss,
  rewriteFormulas,
  rewriteSheet,
  siteName,
} from "./formula-sites.js";
import { rangeSources, sourceCells } from "./pivots.js";
import { freeName, freeTableId, tablesIn, tablesOn } from "./table-editor.js";
import type { WorkbookEditor } from "./workbook-editor.js";

const SPANS_SHEETS = /:[^!(),]*!/;

function isVisible({ tabs }: WorkbookEditor, index: number): boolean {
  return (tabs[index]?.attributes.state ?? "visible") === "visible";
}

/** A sum across `Jan:Dec` may now have other sheets between its ends. */
function markSpans(book: WorkbookEditor): void {
  const spans = (formula: string): boolean =>
    SPANS_SHEETS.test(formula) && referencesIn(formula).some(({ sheets }) => sheets.length === 2);
  const mark: Rewrite = (formula, site) => {
    if (spans(formula)) markStale(book, site);
    return formula;
  };
  rewriteFormulas(book, mark, spans);
}

/** Puts the sheets in an order, given by their present indexes. What counts sheets by their place follows. */
function reorder(book: WorkbookEditor, order: readonly number[]): void {
  const { tabs, root } = book;
  for (const defined of book.definedNames.filter(({ attributes }) => attributes.localSheetId !== undefined)) {
    const [scope, place] = [
      Number(defined.attributes.localSheetId),
      order.indexOf(Number(defined.attributes.localSheetId)),
    ];
    if (place === -1) book.define(defined.attributes.name ?? "", undefined, scope);
  }
  for (const defined of book.definedNames) {
    const { localSheetId } = defined.attributes;
    if (localSheetId !== undefined) defined.set({ localSheetId: order.indexOf(Number(localSheetId)) });
  }
  root.ensure("x:sheets").setChildren(order.flatMap((index) => tabs[index] ?? []));
  for (const view of root.child("x:bookViews")?.children ?? []) {
    const place = order.indexOf(Number(view.attributes.activeTab ?? 0));
    const active =
      place !== -1 && isVisible(book, place) ? place : order.findIndex((_, index) => isVisible(book, index));
    view.set({ activeTab: active || undefined, firstSheet: undefined });
  }
  book.forgetTitles();
}

function requireOtherVisible(book: WorkbookEditor, index: number): void {
  if (!book.tabs.some((_, other) => other !== index && isVisible(book, other)))
    throw new RangeError("a workbook needs one visible sheet. Add or show another first.");
}

/** Two selected tabs are a group, in which whatever is typed goes to both. */
function deselect(book: WorkbookEditor, index: number): void {
  const root = book.hasCells(index) ? book.sheet(index).root : book.partOf(index)?.xml;
  for (const view of root?.child("x:sheetViews")?.children ?? []) view.set({ tabSelected: undefined });
}

function refuseTies(part: Part | undefined, verb: string): void {
  const isQueried =
    verb === "copied" && [part, ...(part?.allRelated("table") ?? [])].some((each) => each?.related("queryTable"));
  const tie = part?.related("slicer") || part?.related("timeline") ? "a slicer" : isQueried && "a query";
  if (tie) throw new RangeError(`that sheet has ${tie}, so only Excel can have it ${verb}.`);
}

function withSheet(reference: CellReference, old: string, name: string): string | undefined {
  const { sheets, body } = reference;
  return sheets.some((each) => sameName(each, old))
    ? prefixFor(sheets.map((each) => (sameName(each, old) ? name : each))) + body
    : undefined;
}

export function renameSheet(book: WorkbookEditor, index: number, name: string): void {
  book.checkSheetName(name, index);
  const old = book.names[index] as string;
  const mentions = mentioning(old);
  for (const source of rangeSources(book)) if (sameName(source.attributes.sheet, old)) source.set({ sheet: name });
  book.tabs[index]?.set({ name: spellString(name) });
  const typed = new Set<string>();
  const rewrite: Rewrite = (formula, site) => {
    const text = mentions(formula) ? mapReferences(formula, (reference) => withSheet(reference, old, name)) : formula;
    if (!/\b(INDIRECT|CELL|HYPERLINK)\(/i.test(text)) return text;
    markStale(book, site);
    if (text.match(/"[^"]*"/g)?.some(mentions)) typed.add(siteName(book, site));
    return text;
  };
  rewriteFormulas(book, rewrite, (formula) => mentions(formula) || /\bINDIRECT\(/i.test(formula));
  book.forgetTitles();
  const [example] = typed;
  if (example)
    book.warnings.add(
      `${typed.size} formula(s), such as ${example}, have "${old}" in quotes, and text doesn't follow a sheet's name. Set them again.`,
    );
}

export function moveSheet(book: WorkbookEditor, index: number, to: number): void {
  const order = [...book.tabs.keys()].filter((each) => each !== index);
  reorder(book, order.toSpliced(to, 0, index));
  markSpans(book);
}

export function hideSheet(book: WorkbookEditor, index: number, isHidden: boolean): void {
  if (isHidden) requireOtherVisible(book, index);
  book.tabs[index]?.set({ state: isHidden ? "hidden" : undefined });
  if (isHidden) deselect(book, index);
  reorder(book, [...book.tabs.keys()]);
}

/** Drops the caches that only this sheet's pivot tables use, and refuses if others sum up its cells. */
function releasePivots(book: WorkbookEditor, index: number): void {
  const { main } = book.file;
  const cachesOn = (sheet: number): Part[] =>
    book
      .partOf(sheet)
      ?.allRelated("pivotTable")
      .flatMap((pivot) => pivot.allRelated("pivotCacheDefinition")) ?? [];
  const [own, others] = [cachesOn(index), [...book.tabs.keys()].filter((each) => each !== index).flatMap(cachesOn)];
  if (own.length > 0 && main.related("slicerCache"))
    throw new RangeError("that sheet's pivot table may have a slicer, so only Excel can have it deleted.");
  for (const source of rangeSources(book)) {
    const isUsed = others.some(({ xml }) => xml === source.ancestor("x:pivotCacheDefinition"));
    if (isUsed && sameName(sourceCells(book, source)?.sheet, book.names[index])) {
      throw new RangeError(
        "a pivot table on another sheet sums up that one. Delete the pivot table's sheet first, or hide this one.",
      );
    }
  }
  const list = book.root.child("x:pivotCaches");
  for (const entry of list?.all("x:pivotCache") ?? []) {
    const link = main.relationship(entry.attributes["r:id"]);
    if (!link?.part || !own.includes(link.part) || others.includes(link.part)) continue;
    main.unlink(link.id);
    entry.remove();
  }
  if (list?.children.length === 0) list.remove();
}

export function deleteSheet(book: WorkbookEditor, index: number): void {
  requireOtherVisible(book, index);
  refuseTies(book.partOf(index), "deleted");
  releasePivots(book, index);
  const { names } = book;
  const [name, id] = [names[index] as string, book.tabs[index]?.attributes["r:id"] ?? ""];
  const sheet = book.hasCells(index) ? book.sheet(index) : undefined;
  const tables = sheet ? tablesOn(sheet) : [];
  for (const table of tables) table.requireFree(book);
  for (const [, cell] of sheet?.cellsIn(WHOLE_SHEET) ?? []) release(book, cell);
  markSpans(book);
  reorder(
    book,
    [...names.keys()].filter((each) => each !== index),
  );
  book.file.main.unlink(id);
  book.dropCalculationChain();
  for (const table of tables) table.redirect(book, undefined, () => undefined);
  const rewrite: Rewrite = (formula, site) =>
    mapReferences(formula, (reference) => {
      if (!reference.sheets.some((each) => sameName(each, name))) return undefined;
      const other = names.findIndex((each, at) => at !== index && reference.sheets.some((end) => sameName(end, each)));
      if (other === -1) {
        reportLoss(book, site);
        return LOST;
      }
      // A run of sheets loses its end, and the next one in takes its place.
      const next = names[index + Math.sign(other - index)] as string;
      return next === names[other] ? prefixFor([next]) + reference.body : withSheet(reference, name, next);
    });
  rewriteFormulas(book, rewrite, mentioning(name));
}

/** Adds a copy of a sheet after the others. Its charts, tables and names are its own. Gives its index. */
export function copySheet(book: WorkbookEditor, index: number, name: string): number {
  const [{ main }, part, old] = [book.file, book.partOf(index), book.names[index] as string];
  const link = main.relationship(book.tabs[index]?.attributes["r:id"]);
  if (!part || !link) throw new RangeError("that sheet can't be copied.");
  refuseTies(part, "copied");
  book.flush();
  const taken = [
    ...tablesIn(book).map((table) => table.name),
    ...book.definedNames.map(({ attributes }) => attributes.name ?? ""),
  ];
  let tableId = freeTableId(book);
  const copy = copyPart(part, (each) => (/^(image|pivotCacheDefinition)$/.test(each.type) ? each.part : undefined));
  const at = book.addTab(name, main.link(link.uri, copy).id);
  deselect(book, at);
  // A thread's id must be unique. Its words stay, in the note that stands in for it.
  for (const { id, type } of copy.relationships) if (type === "threadedComment") copy.unlink(id);
  const sheet = book.hasCells(at) ? book.sheet(at) : undefined;
  sheet?.root.child("x:sheetPr")?.set({ codeName: undefined });
  const renamed = (sheet ? tablesOn(sheet) : []).map((table) => {
    const [before, after] = [table.name, freeName(`${table.name}_`, taken, 2)];
    taken.push(after);
    table.part.xml.set({ id: tableId++, name: after, displayName: after, "xr:uid": undefined });
    return { before, after };
  });
  const rewrite = (formula: string): string =>
    mapReferences(formula, (reference) => {
      const parts = tablePartsOf(reference);
      const table = parts && renamed.find(({ before }) => sameName(before, parts.table));
      if (table) return withTableParts(reference, table.after, parts.columns);
      return reference.sheets.length === 1 ? withSheet(reference, old, name) : undefined;
    });
  const clues = [old, ...renamed.map(({ before }) => before)].map(mentioning);
  rewriteSheet(book, at, rewrite, (formula) => clues.some((mentions) => mentions(formula)));
  const isLocal = (scope: string | undefined): number => Number(scope !== undefined);
  for (const { attributes, text } of book.definedNames.sort(
    (a, b) => isLocal(a.attributes.localSheetId) - isLocal(b.attributes.localSheetId),
  )) {
    const isOwn =
      attributes.localSheetId === undefined ? rewrite(text) !== text : Number(attributes.localSheetId) === index;
    if (isOwn) book.define(attributes.name ?? "", rewrite(text), at)?.set({ hidden: attributes.hidden });
  }
  book.dropCalculationChain();
  return at;
}

import {
  COLUMNS,
  changesContents,
  type LineChange,
  movedArea,
  movedCells,
  movedLine,
  ROWS,
  withSpan,
} from "../../formulas/move-areas.js";
import {
  type Area,
  areaText,
  encloses,
  overlaps,
  parseArea,
  sameArea,
  sizeOf,
  WHOLE_SHEET,
} from "../../workbook/address.js";
import { emptyCell, hasContent, release } from "./cell-values.js";
import { followChartPoints } from "./chart-caches.js";
import { moveColumnSettings } from "./columns.js";
import { followInDrawings } from "./follow-drawings.js";
import { followInFormulas } from "./follow-formulas.js";
import { followOnSheet } from "./follow-sheet.js";
import { followInTable } from "./follow-tables.js";
import { arraysOn, spellOutShared } from "./formula-sites.js";
import { followInSources } from "./pivots.js";
import type { SheetEditor } from "./sheet-editor.js";
import { mergesOn, pivotsOn, refOf } from "./sheet-ranges.js";
import type { StoredCell } from "./stored-row.js";
import { tablesOn } from "./table-editor.js";
import type { ChangedCells, WorkbookEditor } from "./workbook-editor.js";

/** The cells that a change deletes or moves, or that new lines will take. */
export function changedLines(change: LineChange): Area {
  const within = (change.kind === "move" && change.within) || WHOLE_SHEET;
  return withSpan(within, change.axis, [change.at, change.at + change.count - 1]);
}

function cuts(change: LineChange, area: Area): boolean {
  const moved = movedArea(area, change);
  const lines = changedLines(change);
  if (change.kind === "move" && overlaps(lines, area) && !encloses(lines, area)) return true;
  return moved !== undefined && sizeOf(moved) !== sizeOf(area) && area[change.axis.last] < change.axis.size - 1;
}

/** Throws for what Excel too refuses. */
function refuseCuts(sheet: SheetEditor, change: LineChange): void {
  const { axis, kind } = change;
  const refuse = (what: string, area: Area, cure: string): never => {
    throw new RangeError(`that would cut through ${what} in ${areaText(area)}. ${cure}.`);
  };
  for (const { area, isFixed } of arraysOn(sheet)) {
    const isCut = (isFixed || kind === "move") && cuts(change, area);
    if (isCut)
      refuse("the array formula", area, `Choose a ${axis.name} outside it, or clear it first and set it again after`);
  }
  for (const { name, area } of pivotsOn(sheet)) {
    if (cuts(change, area) || !movedArea(area, change))
      refuse(`the pivot table ${name}`, area, `Choose a ${axis.name} outside it`);
  }
  const lines = changedLines(change);
  const torn =
    kind === "move" &&
    mergesOn(sheet).find(
      (area) => overlaps(lines, area) && !encloses(lines, area) && !sameArea(movedArea(area, change) ?? lines, area),
    );
  if (torn) refuse("the merged cells", torn, "Unmerge them first, or move all of them");
}

function refuseOverflow(sheet: SheetEditor, { axis, at, count }: LineChange): void {
  const edge = withSpan(WHOLE_SHEET, axis, [Math.max(at, axis.size - count), axis.size - 1]);
  const stated = refOf(sheet.root.child("x:dimension"));
  // Looking at the last columns would take every row apart.
  if (axis === COLUMNS && stated && stated.right < edge.left) return;
  for (const [, cell] of sheet.cellsIn(edge)) {
    if (hasContent(cell))
      throw new RangeError(`that would push cells off the sheet, which has ${axis.size} ${axis.name}s.`);
  }
}

/** An array formula names the cells that it fills, and a what-if table its inputs too. */
function followArrays(book: WorkbookEditor, sheet: SheetEditor, change: LineChange): void {
  for (const [position, cell, formula] of [...sheet.formulaCells("ref=")]) {
    const area = parseArea(formula.attributes.ref ?? "");
    if (!area) continue;
    if (!movedArea({ ...area, bottom: area.top, right: area.left }, change)) {
      // What a deleted formula spilled goes with it.
      for (const [place, { style }] of sheet.cellsIn(area)) sheet.put(place, emptyCell(style));
      book.mark(sheet, area);
      continue;
    }
    const attributes = { ...formula.attributes };
    for (const name of ["ref", "r1", "r2"]) {
      const old = parseArea(attributes[name] ?? "");
      const moved = old && movedArea(old, change);
      if (old && !moved)
        throw new RangeError(
          `the what-if table in ${areaText(area)} needs the cell ${attributes[name]}. Leave that one.`,
        );
      if (moved) attributes[name] = areaText(moved);
    }
    if (cuts(change, area)) book.mark(sheet, { ...area, bottom: area.top, right: area.left }, "stale");
    sheet.put(position, { ...cell, formula: { ...formula, attributes } });
  }
}

function moveCells(sheet: SheetEditor, change: LineChange): void {
  if (change.kind === "move" && change.within) {
    const reach = withSpan(change.within, change.axis, [
      Math.min(change.at, change.to),
      Math.max(change.at + change.count, change.to) - 1,
    ]);
    const cells = [...sheet.cellsIn(reach)];
    for (const [position] of cells) sheet.put(position, undefined);
    for (const [position, cell] of cells)
      sheet.put({ ...position, [change.axis.name]: movedLine(position[change.axis.name], change) }, cell);
  } else if (change.axis === ROWS) sheet.renumberRows((row) => movedLine(row, change));
  else {
    const places: Array<number | undefined> = [];
    const from = Math.min(change.at, change.kind === "move" ? change.to : change.at);
    for (let row = 0; row < sheet.height; row++) {
      if ((sheet.row(row)?.cells.length ?? 0) <= from) continue;
      sheet.changeRow(row, (content) => {
        const moved: Array<StoredCell | undefined> = [];
        content.cells.forEach((cell, column) => {
          places[column] ??= movedLine(column, change) ?? -1;
          if (places[column] !== -1) moved[places[column]] = cell;
        });
        content.cells = moved;
      });
    }
    moveColumnSettings(sheet, change);
  }
}

/** Every range that shrank or was reordered has one of these cells, by which charts and pivot tables know it. */
function seamOf(change: LineChange): Area {
  const { axis, at, count } = change;
  const [first, last] = change.kind === "move" ? [Math.min(at, change.to), Math.max(at + count, change.to)] : [at, at];
  return withSpan(changedLines(change), axis, [Math.max(first - 1, 0), last]);
}

/** Inserts, deletes or moves rows or columns. Everything in the workbook that points at a cell follows it. */
export function changeLines(book: WorkbookEditor, sheet: SheetEditor, change: LineChange): void {
  const { axis, at, count, kind } = change;
  if (at + count > axis.size) throw new RangeError(`a sheet has only ${axis.size} ${axis.name}s.`);
  spellOutShared(sheet);
  if (kind === "insert") refuseOverflow(sheet, change);
  refuseCuts(sheet, change);
  followInSources(book, sheet, change);
  for (const { name, area } of tablesOn(sheet)) if (changesContents(change, area)) book.staleNames.add(name);
  const afterwards = tablesOn(sheet).map((table) => followInTable(book, table, change, changedLines(change)));
  followChartPoints(book, sheet, change);
  followInFormulas(book, sheet, change);
  if (kind === "delete") for (const [, cell] of sheet.cellsIn(changedLines(change))) release(book, cell);
  followArrays(book, sheet, change);
  followOnSheet(sheet, change);
  followInDrawings(sheet, change);
  moveCells(sheet, change);
  for (const finish of afterwards) finish();
  const follow = <Cells extends ChangedCells>(each: Cells): Cells[] =>
    each.sheet === sheet ? movedCells(each.area, change).map((area) => ({ ...each, area })) : [each];
  [book.changed, book.restyled] = [book.changed.flatMap(follow), book.restyled.flatMap(follow)];
  book.troubled = book.troubled.flatMap(follow);
  if (kind === "insert") book.mark(sheet, changedLines(change), "inserted");
  else book.changed.push({ sheet, area: seamOf(change), isCalculated: true });
  book.dropCalculationChain();
}

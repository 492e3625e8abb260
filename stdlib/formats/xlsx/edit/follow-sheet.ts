import {
  COLUMNS,
  type LineChange,
  movedArea,
  movedCells,
  movedLine,
  movedSpan,
  ROWS,
} from "../../formulas/move-areas.js";
import { areaText, parseArea, sameArea, sizeOf } from "../../workbook/address.js";
import type { XmlElement } from "../../xml/element.js";
import { freeze, frozenOn } from "./panes.js";
import type { SheetEditor } from "./sheet-editor.js";
import { refOf, removeListed, ruleAreas, setRuleAreas } from "./sheet-ranges.js";

/** The attribute that holds each of these elements' one range. An element whose range is deleted goes. */
const RANGES: Readonly<Record<string, string>> = {
  "x:mergeCell": "ref",
  "x:hyperlink": "ref",
  "x:autoFilter": "ref",
  "x:sortState": "ref",
  "x:sortCondition": "ref",
  "x14:sortCondition": "ref",
  "x:cellWatch": "r",
  "x:inputCells": "r",
  "x:location": "ref",
};

function followFrozen(sheet: SheetEditor, change: LineChange): void {
  const frozen = frozenOn(sheet);
  const key = change.axis === ROWS ? "rows" : "columns";
  if (!frozen || change.kind === "move" || change.at >= frozen[key]) return;
  frozen[key] = (movedSpan([0, frozen[key] - 1], change)?.[1] ?? -1) + 1;
  freeze(sheet, frozen.rows, frozen.columns);
}

/** A filter counts its columns from its own first. */
function followFilterColumns(filter: XmlElement, change: LineChange): void {
  const area = refOf(filter);
  const left = area && movedArea(area, change)?.left;
  if (!area || left === undefined) return;
  for (const column of filter.all("x:filterColumn")) {
    const moved = movedLine(area.left + Number(column.attributes.colId), change);
    if (moved === undefined || moved < left || moved > (movedArea(area, change)?.right ?? 0)) column.remove();
    else column.set({ colId: moved - left });
  }
}

function followBreaks({ root }: SheetEditor, change: LineChange): void {
  const list = root.child(change.axis === ROWS ? "x:rowBreaks" : "x:colBreaks");
  for (const each of change.kind === "move" ? [] : (list?.all("x:brk") ?? [])) {
    const id = movedLine(Number(each.attributes.id), change);
    if (id) each.set({ id });
    else removeListed(each);
  }
  if (list?.attributes.manualBreakCount)
    list.set({ manualBreakCount: list.children.filter(({ attributes }) => attributes.man).length });
}

/** Moves the ranges that a sheet's, a table's or a pivot table's XML holds. */
export function followRanges(root: XmlElement, change: LineChange): void {
  for (const each of root.descendants()) {
    if (each.name !== "x:selection" && (each.attributes.sqref || each.child("xm:sqref"))) {
      setRuleAreas(
        each,
        ruleAreas(each).flatMap((area) => movedCells(area, change)),
      );
    }
    const attribute = RANGES[each.name];
    const area = attribute && parseArea(each.attributes[attribute] ?? "");
    if (!area) continue;
    if (each.name === "x:autoFilter" && change.axis === COLUMNS) followFilterColumns(each, change);
    const moved = movedArea(area, change);
    const lostHeader = each.name === "x:autoFilter" && !movedArea({ ...area, bottom: area.top }, change);
    if (!moved || lostHeader || (each.name === "x:mergeCell" && sizeOf(moved) === 1)) removeListed(each);
    else if (!sameArea(moved, area)) each.set({ [attribute]: areaText(moved) });
  }
}

/** Moves what a sheet keeps about its cells: merges, rules, links, filters, page breaks and frozen panes. */
export function followOnSheet(sheet: SheetEditor, change: LineChange): void {
  const { root, part } = sheet;
  followRanges(root, change);
  for (const pivot of part.allRelated("pivotTable")) followRanges(pivot.xml, change);
  const dimension = root.child("x:dimension");
  const extent = refOf(dimension);
  const pieces = extent ? movedCells(extent, change) : [];
  const [first, last] = [pieces[0], pieces.at(-1)];
  dimension?.set({ ref: first && last ? areaText({ ...first, bottom: last.bottom, right: last.right }) : "A1" });
  followFrozen(sheet, change);
  followBreaks(sheet, change);
  dropUnusedLinks(sheet);
}

/** A link's address is kept in a relationship, which must go with it. */
export function dropUnusedLinks({ root, part }: SheetEditor): void {
  const used = new Set(root.child("x:hyperlinks")?.children.map(({ attributes }) => attributes["r:id"]));
  for (const { id, type } of part.relationships) if (type === "hyperlink" && !used.has(id)) part.unlink(id);
}

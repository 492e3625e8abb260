// New rows and columns take after those beside them.

import { type Axis, crossing, type LineSpan, positionOn, ROWS, spanOf, withSpan } from "../../formulas/move-areas.js";
import { copierOf } from "../../formulas/tokens.js";
import {
  type Area,
  areaAt,
  areaText,
  encloses,
  overlaps,
  type Position,
  spanning,
  WHOLE_SHEET,
} from "../../workbook/address.js";
import { emptyCell, hasContent } from "./cell-values.js";
import { changeColumns, columnSettings } from "./columns.js";
import { spellOutShared } from "./formula-sites.js";
import type { SheetEditor } from "./sheet-editor.js";
import { FORMAT_RULES, INPUT_RULES, resizeRule, ruleAreas } from "./sheet-ranges.js";
import type { StoredCell } from "./stored-row.js";
import { tablesOn } from "./table-editor.js";
import type { WorkbookEditor } from "./workbook-editor.js";

/** Enough cells to tell whether two lines look alike. */
const COMPARED_CELLS = 200;

function lineOf(axis: Axis, line: number, within: Area = WHOLE_SHEET): Area {
  return withSpan(within, axis, [line, line]);
}

/** The styles of a line's filled cells, and which of them hold text. */
function signature(sheet: SheetEditor, axis: Axis, line: number): string {
  const sample = withSpan(WHOLE_SHEET, crossing(axis), [0, COMPARED_CELLS]);
  const cells = line < 0 ? [] : [...sheet.cellsIn(lineOf(axis, line, sample))].filter(([, cell]) => hasContent(cell));
  const isText = ({ attributes }: StoredCell): boolean => /^(s|inlineStr)$/.test(attributes.t ?? "");
  return cells
    .map(([position, cell]) => `${position[crossing(axis).name]}:${cell.style}${isText(cell) ? "t" : ""}`)
    .join();
}

/**
 * The line that new ones at `at` should look like, before they are inserted. That is the one before, as in Excel,
 * unless it is a heading and the lines after it are the ones that are alike.
 */
export function modelFor(sheet: SheetEditor, axis: Axis, at: number, hasValues: boolean): number | undefined {
  if (at === 0) return hasValues ? 0 : undefined;
  if (axis === ROWS && tablesOn(sheet).some(({ area, hasHeader }) => hasHeader && area.top === at - 1)) return at;
  const [farBefore, before, after, farAfter] = [-2, -1, 0, 1].map((offset) => signature(sheet, axis, at + offset)) as [
    string,
    string,
    string,
    string,
  ];
  if (!after || before === after || (before && before === farBefore)) return at - 1;
  const isAllText = (line: string): boolean => !/\d(,|$)/.test(line);
  if (!before) return hasValues ? at : at - 1;
  return after === farAfter || (isAllText(before) && !isAllText(after) && isAllText(farBefore)) ? at : at - 1;
}

/** Stretches the rules that cover a line over the new lines that touch it. Blank ones only continue a run of rows. */
function spreadRules(sheet: SheetEditor, axis: Axis, model: Area, added: Area, isBlank: boolean): void {
  const continues = (area: Area): boolean =>
    !isBlank || (axis === ROWS && area.top < model.top && model.top < added.top);
  for (const rule of sheet.root.descendants(...FORMAT_RULES, ...INPUT_RULES)) {
    const grown = (area: Area): Area =>
      overlaps(area, model) && continues(area) && encloses(withSpan(model, axis, spanOf(area, axis)), area)
        ? withSpan(area, axis, spanOf(spanning(area, added), axis))
        : area;
    resizeRule(rule, ruleAreas(rule).map(grown));
  }
}

/** Gives empty new cells the styles, rules and size of a line that touches them. */
export function copyLook(sheet: SheetEditor, axis: Axis, line: number, added: Area, isBlank = false): void {
  const model = lineOf(axis, line, added);
  const [first, last] = spanOf(added, axis);
  const styles = [...sheet.cellsIn(model)].map(
    ([position, { style }]) => [position[crossing(axis).name], style] as const,
  );
  const copy = (to: number, across: number, style: number): void => {
    const position = positionOn(axis, to, across);
    const own = sheet.cell(position);
    if (!hasContent(own) && (style || own)) sheet.put(position, emptyCell(style));
  };
  if (axis === ROWS) {
    const { hidden: _, collapsed: __, ...attributes } = sheet.row(line)?.attributes ?? {};
    const isWhole = encloses(added, lineOf(axis, first));
    for (let row = first; row <= last && sheet.row(line); row++) {
      if (isWhole || !sheet.row(row)) sheet.changeRow(row, (content) => Object.assign(content, { attributes }));
      for (const [across, style] of styles) copy(row, across, style);
    }
  } else {
    const settings = columnSettings(sheet, line);
    const isWhole = encloses(added, lineOf(axis, first));
    const shown = {
      ...settings,
      hidden: undefined,
      collapsed: undefined,
      ...(!Number(settings?.width) && { width: 9 }),
    };
    if (settings && isWhole) changeColumns(sheet, [first, last], () => shown);
    for (const [across, style] of styles)
      for (let column = first; column <= last; column++) copy(column, across, style);
  }
  spreadRules(sheet, axis, model, added, isBlank);
}

/** Copies a cell, with its formula as it reads in the new place. Its value stands until it is calculated. */
export function copyOf(cell: StoredCell, from: Position): (to: Position) => StoredCell {
  const { formula } = cell;
  const copy = formula && copierOf(formula.text);
  return (to) => {
    if (!formula || !copy) return cell;
    const attributes = { ...formula.attributes, ref: formula.attributes.ref && areaText(areaAt(to)) };
    return { ...cell, formula: { text: copy(to.row - from.row, to.column - from.column), attributes } };
  };
}

/**
 * Continues into empty new cells each formula that the two nearest lines have in common, as a running column of
 * products has. Gives how many it continued.
 */
export function continueFormulas(
  book: WorkbookEditor,
  sheet: SheetEditor,
  axis: Axis,
  line: number,
  added: Area,
): number {
  spellOutShared(sheet);
  const [first, last]: LineSpan = spanOf(added, axis);
  const others = line < first ? [line - 1, last + 1] : [line + 1, first - 1];
  let continued = 0;
  for (const [from, cell] of [...sheet.cellsIn(lineOf(axis, line, added))]) {
    if (!cell.formula) continue;
    const [copy, across] = [copyOf(cell, from), from[crossing(axis).name]];
    const agrees = (other: number): boolean => {
      const position = positionOn(axis, other, across);
      return other >= 0 && sheet.cell(position)?.formula?.text === copy(position).formula?.text;
    };
    if (!others.some(agrees)) continue;
    let isContinued = false;
    for (let to = first; to <= last; to++) {
      const position = positionOn(axis, to, across);
      if (hasContent(sheet.cell(position))) continue;
      sheet.put(position, copy(position));
      book.mark(sheet, areaAt(position), "added");
      isContinued = true;
    }
    continued += Number(isContinued);
  }
  return continued;
}

import * as z from "zod/mini";
import { shown } from "../../../../src/support/arguments.js";
import { type Axis, positionOn, ROWS } from "../../formulas/move-areas.js";
import { copierOf } from "../../formulas/tokens.js";
import {
  type Area,
  contains,
  cornerOf,
  encloses,
  overlaps,
  type Position,
  positionsIn,
  sizeOf,
} from "../../workbook/address.js";
import { type Entry, entryAt, textFormulaWarning } from "../../workbook/entries.js";
import { emptyCell, styleAt } from "../edit/cell-values.js";
import { moveNotes } from "../edit/follow-drawings.js";
import { dropUnusedLinks } from "../edit/follow-sheet.js";
import { spellOutShared } from "../edit/formula-sites.js";
import { enterCells } from "../edit/grow-tables.js";
import { copyOf } from "../edit/neighbours.js";
import type { SheetEditor } from "../edit/sheet-editor.js";
import { FORMAT_RULES, INPUT_RULES, refOf, removeListed, removeRules } from "../edit/sheet-ranges.js";
import type { WorkbookEditor } from "../edit/workbook-editor.js";
import { areaWritten, type CellWrite, writeCells } from "../edit/write-cells.js";
import { cellsName, locate, target, textField, withinUse, workbookOperation } from "./operation.js";

export const gridField = z.optional(z.array(z.array(z.unknown())));

/** Checks what a script gave for a cell. */
export function createEntries(book: WorkbookEditor, sheet: SheetEditor): (position: Position, input: unknown) => Entry {
  const name = book.nameOf(sheet);
  let isWarned = false;
  return (position, input) => {
    const entry = entryAt(name, position, input);
    const warning = isWarned ? undefined : textFormulaWarning(entry);
    if (warning) book.warnings.add(warning);
    isWarned ||= warning !== undefined;
    return entry;
  };
}

/** The writes for a script's rows or columns, from a corner. A cell that is left undefined is left alone. */
export function gridWrites(
  book: WorkbookEditor,
  sheet: SheetEditor,
  axis: Axis,
  corner: Position,
  lines: readonly unknown[][],
): CellWrite[] {
  const entryFor = createEntries(book, sheet);
  return lines.flatMap((inputs, line) =>
    inputs.flatMap((input, across): CellWrite[] => {
      const { row, column } = positionOn(axis, line, across);
      const position = { row: corner.row + row, column: corner.column + column };
      return input === undefined ? [] : [[position, entryFor(position, input)]];
    }),
  );
}

/** One value in every cell. A formula is given as it reads in the first. */
function repeated(book: WorkbookEditor, sheet: SheetEditor, area: Area, input: unknown): CellWrite[] {
  const entry = createEntries(book, sheet)(cornerOf(area), input);
  const copy = entry.formula === undefined ? undefined : copierOf(entry.formula);
  return Array.from(positionsIn(area), (position) => [
    position,
    copy ? { ...entry, formula: copy(position.row - area.top, position.column - area.left) } : entry,
  ]);
}

export const set = workbookOperation(
  '{ op: "set", sheet: "Costs", at: "B2", value: 950 }',
  { ...target, value: z.optional(z.unknown()), formula: textField, rows: gridField },
  ({ book }, given) => {
    const { value, formula, rows } = given;
    if ([value, formula, rows].filter((each) => each !== undefined).length !== 1) {
      throw new TypeError("give one of value, formula and rows. To empty a cell, give value: null.");
    }
    const { sheet, area } = locate(book, given);
    const writes = rows
      ? gridWrites(book, sheet, ROWS, cornerOf(area), rows)
      : repeated(book, sheet, withinUse({ sheet, area }), formula === undefined ? value : { formula });
    if (writes.length === 0) return "set no cells";
    const bounds = areaWritten(writes);
    if (sizeOf(area) > 1 && !encloses(area, bounds)) {
      throw new RangeError(
        `the rows fill ${cellsName(book, { sheet, area: bounds })}, which is more than ${shown(given.at)}. Give only the first cell.`,
      );
    }
    enterCells(book, sheet, writes);
    return `set ${cellsName(book, { sheet, area: bounds })}`;
  },
);

export const fill = workbookOperation(
  '{ op: "fill", sheet: "Costs", at: "D2:D9", formula: "B2*C2" }',
  { ...target, formula: textField, direction: z.optional(z.enum(["down", "across"])) },
  ({ book }, given) => {
    const { sheet, ...whole } = locate(book, given);
    const area = withinUse({ sheet, ...whole });
    const isDown = given.direction ? given.direction === "down" : area.bottom > area.top;
    if (given.formula !== undefined) enterCells(book, sheet, repeated(book, sheet, area, { formula: given.formula }));
    else {
      spellOutShared(sheet);
      const [first, rest] = isDown
        ? [{ bottom: area.top }, { top: area.top + 1 }]
        : [{ right: area.left }, { left: area.left + 1 }];
      const copies = Array.from(positionsIn({ ...area, ...first }), (from) =>
        copyOf(sheet.cell(from) ?? emptyCell(styleAt(sheet, from)), from),
      );
      const copyTo = (to: Position): CellWrite => [
        to,
        (copies[isDown ? to.column - area.left : to.row - area.top] as (typeof copies)[number])(to),
      ];
      enterCells(book, sheet, Array.from(positionsIn({ ...area, ...rest }), copyTo));
    }
    return `filled ${cellsName(book, { sheet, area })}`;
  },
);

export const clear = workbookOperation(
  '{ op: "clear", sheet: "Costs", at: "B2:D9" }',
  { ...target, what: z._default(z.enum(["contents", "formats", "all"]), "contents") },
  ({ book }, { what, ...given }) => {
    const { sheet, area } = locate(book, given);
    const positions = Array.from(sheet.cellsIn(area), ([position]) => position);
    const removeWithin = (name: string): void => {
      for (const holder of sheet.root.descendants(name))
        if (overlaps(area, refOf(holder) ?? area)) removeListed(holder);
    };
    if (what !== "formats") {
      writeCells(
        book,
        sheet,
        positions.map((position) => [position, { value: null }]),
      );
      removeWithin("x:hyperlink");
      dropUnusedLinks(sheet);
    }
    if (what !== "contents") {
      for (const [position, cell] of sheet.cellsIn(area)) sheet.put(position, { ...cell, style: 0 });
      removeWithin("x:mergeCell");
      removeRules(sheet, FORMAT_RULES, area);
    }
    if (what === "all") {
      removeRules(sheet, INPUT_RULES, area);
      moveNotes(sheet, (position) => (contains(area, position) ? undefined : position));
    }
    return `cleared ${cellsName(book, { sheet, area })}`;
  },
);

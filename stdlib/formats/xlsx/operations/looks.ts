import * as z from "zod/mini";
import { between, wholeBetween } from "../../../../src/support/arguments.js";
import { sheetOption } from "../../table/options.js";
import {
  type Area,
  addressOf,
  areaText,
  cornerOf,
  encloses,
  overlaps,
  type Position,
  positionsIn,
  sizeOf,
} from "../../workbook/address.js";
import { element } from "../../xml/build.js";
import { isTrue } from "../../xml/values.js";
import { emptyCell, hasContent, styleAt } from "../edit/cell-values.js";
import type { ChartedArea } from "../edit/chart-caches.js";
import { changeColumns } from "../edit/columns.js";
import { fitColumns, MAX_COLUMN_WIDTH, setWidth } from "../edit/fit-columns.js";
import { arraysOn } from "../edit/formula-sites.js";
import { freeze } from "../edit/panes.js";
import type { SheetEditor } from "../edit/sheet-editor.js";
import { addListed, refOf, removeListed } from "../edit/sheet-ranges.js";
import type { WrittenCell } from "../edit/stored-row.js";
import { type CellLook, SIDES } from "../edit/style-sheet.js";
import { tablesOn } from "../edit/table-editor.js";
import type { WorkbookEditor } from "../edit/workbook-editor.js";
import {
  cellsName,
  colorField,
  flag,
  isWholeColumns,
  isWholeRows,
  locate,
  sheetIndex,
  target,
  withinUse,
  workbookOperation,
} from "./operation.js";

/** Excel's limits, in points. */
const [MAX_FONT_SIZE, MAX_ROW_HEIGHT] = [409, 409];

/** What a conditional format can change too. */
export const overlayFields = {
  format: z.optional(z.string().check(z.minLength(1), z.maxLength(255))),
  bold: flag,
  italic: flag,
  underline: flag,
  strike: flag,
  color: z.optional(z.nullable(colorField)),
  fill: z.optional(z.nullable(colorField)),
};

const lineStyle = z.enum(["thin", "medium", "thick", "double", "dashed", "dotted", "none"]);
const borderField = z.strictObject({
  style: z._default(lineStyle, "thin"),
  color: z.optional(colorField),
  sides: z._default(z.enum(["all", "outline", ...SIDES]), "all"),
});

/** The sides of one cell that a border of an area has. */
function bordersAt(
  { style, color, sides }: z.output<typeof borderField>,
  area: Area,
  { row, column }: Position,
): CellLook["borders"] {
  const drawn = SIDES.filter((side) => {
    const isEdge = area[side] === (side === "top" || side === "bottom" ? row : column);
    return sides === "all" || (isEdge && (sides === "outline" || sides === side));
  });
  return Object.fromEntries(drawn.map((side) => [side, style === "none" ? null : { style, color }]));
}

function changeRows(sheet: SheetEditor, { top, bottom }: Area, change: (old: WrittenCell) => WrittenCell): void {
  for (let row = top; row <= bottom; row++) {
    sheet.changeRow(row, (content) =>
      Object.assign(content, { attributes: { ...content.attributes, ...change(content.attributes) } }),
    );
  }
}

function restyle(
  book: WorkbookEditor,
  cells: ChartedArea,
  look: CellLook,
  border: z.output<typeof borderField> | undefined,
): void {
  const [{ sheet, area }, { styles }] = [cells, book];
  const used = withinUse(cells);
  // Without a border, which ends with the cells in use, whole lines keep the look for cells that the file lacks.
  const isOpen = !border && (isWholeColumns(area) || isWholeRows(area));
  for (const position of positionsIn(used)) {
    const cell = sheet.cell(position);
    if (isOpen && !cell && isWholeColumns(area) && !isTrue(sheet.row(position.row)?.attributes.customFormat)) continue;
    const own = border ? { ...look, borders: bordersAt(border, used, position) } : look;
    sheet.put(position, { ...(cell ?? emptyCell(0)), style: styles.restyled(styleAt(sheet, position), own) });
  }
  if (isOpen && isWholeColumns(area))
    changeColumns(sheet, [area.left, area.right], ({ style }) => ({
      style: styles.restyled(Number(style ?? 0), look),
    }));
  else if (isOpen)
    changeRows(sheet, area, ({ s }) => ({ s: `${styles.restyled(Number(s ?? 0), look)}`, customFormat: "1" }));
  if (look.format || look.size || look.bold) book.restyled.push({ sheet, area: used });
}

export function hideRows(book: WorkbookEditor, sheet: SheetEditor, rows: Area, hidden: boolean): void {
  changeRows(sheet, rows, () => ({ hidden: hidden ? "1" : undefined }));
  // A subtotal passes over hidden rows.
  book.mark(sheet, rows);
}

const format = workbookOperation(
  '{ op: "format", sheet: "Costs", at: "A1:D1", bold: true, fill: "#DDE6F3" }',
  {
    ...target,
    ...overlayFields,
    size: z.optional(between(1, MAX_FONT_SIZE)),
    font: z.optional(z.string().check(z.minLength(1), z.maxLength(31))),
    border: z.optional(z.union([lineStyle, borderField])),
    align: z.optional(z.enum(["left", "center", "right", "justify", "general"])),
    valign: z.optional(z.enum(["top", "middle", "bottom"])),
    wrap: flag,
    indent: z.optional(wholeBetween(0, 250)),
    rotate: z.optional(wholeBetween(-90, 90)),
    width: z.optional(z.union([z.number().check(z.gt(0), z.maximum(MAX_COLUMN_WIDTH)), z.literal("fit")])),
    height: z.optional(z.union([z.number().check(z.gt(0), z.maximum(MAX_ROW_HEIGHT)), z.literal("fit")])),
    hidden: flag,
  },
  ({ book }, { sheet: wanted, at, border, width, height, hidden, ...fields }) => {
    const cells = locate(book, { sheet: wanted, at });
    const { sheet, area } = cells;
    const look = Object.fromEntries(
      Object.entries(fields).filter(([key, value]) => key !== "op" && value !== undefined),
    );
    const hasLook = Object.keys(look).length > 0 || border !== undefined;
    if (!hasLook && (width ?? height ?? hidden) === undefined)
      throw new TypeError("say what to change, such as bold: true.");
    if (hasLook) restyle(book, cells, look, typeof border === "string" ? { style: border, sides: "all" } : border);
    if (width === "fit") fitColumns(book, sheet, area);
    else if (width) setWidth(sheet, area, width);
    if (height)
      changeRows(sheet, withinUse(cells), () =>
        height === "fit" ? { ht: undefined, customHeight: undefined } : { ht: `${height}`, customHeight: "1" },
      );
    if (hidden !== undefined) {
      if (isWholeColumns(area))
        changeColumns(sheet, [area.left, area.right], ({ width }) => ({
          hidden: hidden ? 1 : undefined,
          width: Number(width) ? width : 9,
        }));
      else if (isWholeRows(area)) hideRows(book, sheet, area, hidden);
      else throw new RangeError('only whole rows or columns can be hidden. Write at like "5:7" or "C".');
    }
    return `formatted ${cellsName(book, cells)}`;
  },
);

const merge = workbookOperation(
  '{ op: "merge", sheet: "Costs", at: "A1:D1" }',
  { ...target, remove: flag },
  ({ book }, given) => {
    const cells = locate(book, given);
    const [{ sheet }, area] = [cells, given.remove ? cells.area : withinUse(cells)];
    const touched = sheet.root.descendants("x:mergeCell").filter((each) => overlaps(area, refOf(each) ?? area));
    if (given.remove) {
      touched.forEach(removeListed);
      return `unmerged ${touched.length} range(s) in ${cellsName(book, cells)}`;
    }
    if (sizeOf(area) === 1) throw new RangeError('give a range to merge, such as "A1:D1".');
    const crossed = touched.map(refOf).find((each) => each && !encloses(area, each));
    if (crossed)
      throw new RangeError(
        `${areaText(area)} crosses the merged cells ${areaText(crossed)}. Unmerge those first, with remove: true.`,
      );
    if ([...tablesOn(sheet), ...arraysOn(sheet)].some((each) => overlaps(each.area, area)))
      throw new RangeError("the cells of a table or an array formula can't be merged.");
    for (const [position, cell] of sheet.cellsIn(area)) {
      if (!hasContent(cell) || (position.row === area.top && position.column === area.left)) continue;
      throw new RangeError(
        `merging would hide what ${addressOf(position)} holds, since only ${addressOf(cornerOf(area))} shows. Clear it first.`,
      );
    }
    touched.forEach(removeListed);
    addListed(sheet.root, "x:mergeCells", element("x:mergeCell", { ref: areaText(area) }));
    return `merged ${cellsName(book, { sheet, area })}`;
  },
);

/** More would fill any window. */
const frozen = z._default(wholeBetween(0, 1000), 0);

export const LOOK_OPERATIONS = {
  format,
  merge,
  freeze: workbookOperation(
    '{ op: "freeze", sheet: "Costs", rows: 1, columns: 0 }',
    { sheet: sheetOption, rows: frozen, columns: frozen },
    ({ book }, { sheet, rows, columns }) => {
      const index = sheetIndex(book, sheet);
      freeze(book.sheet(index), rows, columns);
      return `froze ${rows} row(s) and ${columns} column(s) of ${book.names[index]}`;
    },
  ),
};

import * as z from "zod/mini";
import { shown } from "../../../../src/support/arguments.js";
import { ROWS } from "../../formulas/move-areas.js";
import { sameName } from "../../formulas/move-references.js";
import {
  type Area,
  areaAt,
  areaText,
  fixedReference,
  overlaps,
  positionsIn,
  sameArea,
  sizeOf,
} from "../../workbook/address.js";
import { checkColumns } from "../../workbook/draft.js";
import { textOf } from "../../workbook/values.js";
import { element, xml } from "../../xml/build.js";
import { displayed } from "../display.js";
import { shownValueIn, styleAt, valueIn } from "../edit/cell-values.js";
import type { ChartedArea } from "../edit/chart-caches.js";
import { arraysOn, FILTER_NAME, spellOutShared } from "../edit/formula-sites.js";
import { isFree } from "../edit/grow-tables.js";
import { changeLines } from "../edit/move-lines.js";
import { rangeSources } from "../edit/pivots.js";
import { addListed, mergesOn, pivotsOn, refOf } from "../edit/sheet-ranges.js";
import { sumsUp } from "../edit/stretch.js";
import { freeName, freeTableId, TableEditor, tablesIn, tablesOn } from "../edit/table-editor.js";
import { dissolveTable, learnFormulas } from "../edit/table-formulas.js";
import type { WorkbookEditor } from "../edit/workbook-editor.js";
import { type CellWrite, writeCells } from "../edit/write-cells.js";
import { keyLine } from "./lines.js";
import { hideRows } from "./looks.js";
import { checkName } from "./names.js";
import { cellsName, flag, locate, target, textField, withinUse, workbookOperation } from "./operation.js";

/** The numbers by which SUBTOTAL knows them, when it passes over hidden rows. */
const TOTALS = { sum: 109, average: 101, count: 103, max: 104, min: 105 } as const;
const USUAL_STYLE = "TableStyleMedium2";
const styleField = z
  .string()
  .check(
    z.regex(
      /^TableStyle(Light([1-9]|1\d|2[01])|Medium([1-9]|1\d|2[0-8])|Dark([1-9]|1[01]))$/,
      `one of Excel's own, such as "${USUAL_STYLE}"`,
    ),
  );

function endsInTotals({ sheet, area }: ChartedArea): boolean {
  const last = [...sheet.cellsIn({ ...area, top: area.bottom })];
  return (
    area.bottom > area.top + 1 && last.some(([position, cell]) => sumsUp(cell.formula?.text, ROWS, areaAt(position)))
  );
}

function dropSheetFilter(book: WorkbookEditor, { sheet }: ChartedArea): void {
  const filter = sheet.root.child("x:autoFilter");
  const area = refOf(filter);
  if (area && filter?.child("x:filterColumn")) hideRows(book, sheet, { ...area, top: area.top + 1 }, false);
  filter?.remove();
  sheet.root.child("x:sheetPr")?.set({ filterMode: undefined });
  book.define(FILTER_NAME, undefined, book.indexOf(sheet));
}

function addTable(book: WorkbookEditor, cells: ChartedArea, name: string): TableEditor {
  const { sheet, area } = cells;
  if (area.top === area.bottom) throw new RangeError("a table needs its header row and at least one more.");
  const blocks = [...mergesOn(sheet), ...[...pivotsOn(sheet), ...arraysOn(sheet)].map((each) => each.area)];
  const block = blocks.find((each) => sizeOf(each) > 1 && overlaps(each, area));
  if (block)
    throw new RangeError(
      `a table can't hold merged cells, an array formula or a pivot table, as in ${areaText(block)}.`,
    );
  const filtered = refOf(sheet.root.child("x:autoFilter"));
  if (filtered && overlaps(filtered, area)) dropSheetFilter(book, cells);
  spellOutShared(sheet);
  const headers = Array.from(positionsIn({ ...area, bottom: area.top }), (position) => {
    const [cell, value] = [sheet.cell(position), shownValueIn(book, sheet.cell(position))];
    return typeof value === "object" && value && "serial" in value
      ? displayed(value, book.styles.formatOf(cell?.style ?? 0))
      : textOf(value);
  });
  const columns = headers.map((_, at) => element("x:tableColumn", { id: at + 1, name: "" }));
  const root = xml`<x:table id="${freeTableId(book)}" name="${name}" displayName="${name}">
    <x:autoFilter/><x:tableColumns count="${columns.length}">${columns}</x:tableColumns>
    <x:tableStyleInfo name="${USUAL_STYLE}" showRowStripes="1"/>
  </x:table>`;
  const { id, part } = sheet.part.add("table", root);
  addListed(sheet.root, "x:tableParts", element("x:tablePart", { "r:id": id }));
  const table = new TableEditor(sheet, part);
  root.set({ ref: areaText(area), totalsRowCount: endsInTotals(cells) ? 1 : undefined });
  table.resize(area);
  table.renameColumns(book, new Map(headers.entries()));
  if (table.hasTotals) writeCells(book, sheet, [...sheet.cellsIn({ ...area, top: area.bottom })]);
  learnFormulas(table);
  return table;
}

function setTotals(book: WorkbookEditor, table: TableEditor, totals: Record<string, keyof typeof TOTALS>): void {
  const { sheet, area, columnNames, hasTotals } = table;
  checkColumns("totals has", Object.keys(totals), columnNames);
  const row = area.bottom + Number(!hasTotals);
  if (!hasTotals) {
    if (!isFree(sheet, { ...area, top: row, bottom: row }))
      changeLines(book, sheet, { kind: "insert", axis: ROWS, at: row, count: 1 });
    table.part.xml.set({ totalsRowCount: 1, totalsRowShown: undefined });
    table.resize({ ...area, bottom: row });
  }
  const writes = columnNames.flatMap((name, at): CellWrite[] => {
    const [position, kind] = [{ row, column: area.left + at }, Object.hasOwn(totals, name) ? totals[name] : undefined];
    if (!kind) return at === 0 && !hasTotals ? [[position, { value: "Total" }]] : [];
    const format = kind === "count" ? undefined : book.styles.formatOf(styleAt(sheet, { ...position, row: row - 1 }));
    return [
      [
        position,
        {
          value: undefined,
          format,
          formula: `SUBTOTAL(${TOTALS[kind]},${table.name}[${name.replace(/[[\]#']/g, "'$&")}])`,
        },
      ],
    ];
  });
  writeCells(book, sheet, writes);
  for (const [name, totalsRowFunction] of Object.entries(totals)) {
    table.columns[columnNames.indexOf(name)]?.removeAll("x:totalsRowFormula").set({ totalsRowFunction });
  }
}

export const table = workbookOperation(
  '{ op: "table", sheet: "Costs", at: "A1:D9", name: "Costs", totals: { Amount: "sum" } }',
  {
    ...target,
    name: textField,
    style: z.optional(styleField),
    totals: z.optional(z.record(z.string(), z.enum(["sum", "average", "count", "max", "min"]))),
    remove: flag,
  },
  ({ book }, { name, style, totals, remove, ...given }) => {
    const { sheet, ...whole } = locate(book, given);
    const area = withinUse({ sheet, ...whole });
    const old = tablesOn(sheet).find((each) => overlaps(each.area, area));
    if (old && !sameArea(old.area, area))
      throw new RangeError(
        `the table ${old.name} is in ${areaText(old.area)}. To change it, give at: ${shown(old.name)}. It grows when you write just under or beside it.`,
      );
    if (remove) {
      if (!old) throw new RangeError(`there is no table in ${cellsName(book, { sheet, area })}.`);
      dissolveTable(book, old);
      return `made the table ${old.name} plain cells`;
    }
    const taken = [
      ...tablesIn(book).map((each) => each.name),
      ...book.definedNames.map(({ attributes }) => attributes.name ?? ""),
    ];
    if (name !== undefined) checkName(name);
    if (!sameName(name, old?.name) && taken.some((each) => sameName(each, name)))
      throw new RangeError(`a table or a name is already called ${shown(name)}. Choose another.`);
    const made = old ?? addTable(book, { sheet, area }, name ?? freeName("Table", taken, 1));
    if (old && name) {
      for (const source of rangeSources(book)) if (sameName(source.attributes.name, old.name)) source.set({ name });
      old.redirect(book, name, (columns) => columns);
      old.part.xml.set({ name, displayName: name });
    }
    if (style) made.part.xml.ensure("x:tableStyleInfo").set({ name: style });
    if (totals) setTotals(book, made, totals);
    book.staleNames.add(made.name);
    return `${old ? "changed" : "made"} the table ${made.name} in ${cellsName(book, made)}`;
  },
);

export const filter = workbookOperation(
  '{ op: "filter", sheet: "Sales", at: "A1:D90", where: { Region: ["North"] } }',
  {
    ...target,
    where: z._default(
      z.record(z.string(), z.array(z.union([z.string(), z.number(), z.null()])).check(z.minLength(1))),
      {},
    ),
    remove: flag,
  },
  async ({ book, calculator }, { where, remove, ...given }) => {
    await calculator.update();
    const { sheet, ...whole } = locate(book, given);
    const used = withinUse({ sheet, ...whole });
    const own = tablesOn(sheet).find((each) => overlaps(each.area, used));
    const bottom = used.top === used.bottom ? sheet.height - 1 : used.bottom;
    const area: Area = own
      ? { ...own.area, bottom: own.body.bottom }
      : { ...used, bottom: bottom - Number(endsInTotals({ sheet, area: { ...used, bottom } })) };
    const cells = { sheet, area };
    if (own?.part.xml.child("x:autoFilter", "x:filterColumn")) hideRows(book, sheet, own.body, false);
    if (own) own.part.xml.removeAll("x:autoFilter");
    else dropSheetFilter(book, cells);
    if (remove) return `removed the filter of ${cellsName(book, cells)}`;
    const root = (own?.part.xml ?? sheet.root).add(element("x:autoFilter", { ref: areaText(area) }));
    if (!own)
      book.define(FILTER_NAME, fixedReference(book.nameOf(sheet), area), book.indexOf(sheet))?.set({ hidden: 1 });
    const hidden = new Set<number>();
    const tests = Object.entries(where).map(([key, values]) => ({
      column: keyLine(book, cells, ROWS, key).line,
      values,
    }));
    for (const { column, values } of tests.sort((a, b) => a.column - b.column)) {
      const wanted = new Set(values.map((value) => `${value ?? ""}`.toLowerCase()));
      // Excel keeps the values as the cells show them.
      const kept = new Set<string>();
      for (let row = area.top + 1; row <= area.bottom; row++) {
        const cell = sheet.cell({ row, column });
        const [value, format] = [valueIn(book, cell), book.styles.formatOf(cell?.style ?? 0)];
        const text = typeof value === "number" && format !== "General" ? displayed(value, format) : textOf(value);
        if ([text, textOf(shownValueIn(book, cell))].some((each) => wanted.has(each.toLowerCase()))) kept.add(text);
        else hidden.add(row);
      }
      if (kept.size === 0)
        throw new RangeError(
          `no row of ${cellsName(book, cells)} has ${values.map(shown).join(" or ")} in that column.`,
        );
      const listed = [...kept].filter(Boolean).map((val) => element("x:filter", { val }));
      root.add(
        element(
          "x:filterColumn",
          { colId: column - area.left },
          element("x:filters", { blank: kept.has("") ? 1 : undefined }, listed),
        ),
      );
    }
    for (const row of hidden) hideRows(book, sheet, { ...area, top: row, bottom: row }, true);
    if (hidden.size > 0 && !own) sheet.root.ensure("x:sheetPr").set({ filterMode: 1 });
    return `put a filter on ${cellsName(book, cells)}${hidden.size > 0 ? `, which hides ${hidden.size} row(s)` : ""}`;
  },
);

import * as z from "zod/mini";
import { shown } from "../../../../src/support/arguments.js";
import { sheetOption } from "../../table/options.js";
import { draftOf, setFormats } from "../../workbook/draft.js";
import { addDrafts } from "../edit/add-drafts.js";
import { refreshCharts } from "../edit/chart-caches.js";
import { copySheet, deleteSheet, hideSheet, moveSheet, renameSheet } from "../edit/tabs.js";
import type { WorkbookEditor } from "../edit/workbook-editor.js";
import { flag, sheetIndex, workbookOperation } from "./operation.js";

const place = z.int().check(z.minimum(1));

/** `to` counts from 1. */
function putAt(book: WorkbookEditor, index: number, to: number | undefined): void {
  if (to === undefined) return;
  if (to > book.tabs.length) throw new RangeError(`to is ${to}, but there are ${book.tabs.length} sheets.`);
  moveSheet(book, index, to - 1);
}

export const SHEET_OPERATIONS = {
  addSheet: workbookOperation(
    '{ op: "addSheet", name: "Summary", rows: [{ Region: "North", Total: 12 }] }',
    {
      name: z.string(),
      to: z.optional(place),
      rows: z._default(z.array(z.unknown()), []),
      headers: z.optional(z.array(z.string())),
      noHeader: flag,
      formats: z.optional(z.record(z.string(), z.string())),
    },
    async ({ book, calculator }, { name, to, rows, ...options }) => {
      const drafts = [draftOf(name, rows, options)];
      setFormats(drafts, options.formats);
      await addDrafts(book, calculator, drafts);
      putAt(book, book.tabs.length - 1, to);
      return `added the sheet ${shown(name)}`;
    },
  ),
  copySheet: workbookOperation(
    '{ op: "copySheet", sheet: "March", name: "April" }',
    { sheet: sheetOption, name: z.string(), to: z.optional(place) },
    async ({ book, calculator }, { sheet, name, to }) => {
      // The copy takes the values that its original has.
      await calculator.update();
      refreshCharts(book);
      const index = sheetIndex(book, sheet);
      const old = book.names[index];
      putAt(book, copySheet(book, index, name), to ?? index + 2);
      return `copied the sheet ${shown(old)} as ${shown(name)}`;
    },
  ),
  renameSheet: workbookOperation(
    '{ op: "renameSheet", sheet: "Costs", name: "Q3 costs" }',
    { sheet: sheetOption, name: z.string() },
    ({ book }, { sheet, name }) => {
      const index = sheetIndex(book, sheet);
      const old = book.names[index];
      renameSheet(book, index, name);
      return `renamed the sheet ${shown(old)} to ${shown(name)}`;
    },
  ),
  moveSheet: workbookOperation(
    '{ op: "moveSheet", sheet: "Summary", to: 1 }',
    { sheet: sheetOption, to: place },
    ({ book }, { sheet, to }) => {
      putAt(book, sheetIndex(book, sheet), to);
      return `made ${shown(book.names[to - 1])} sheet ${to}`;
    },
  ),
  hideSheet: workbookOperation(
    '{ op: "hideSheet", sheet: "Lookups" }',
    { sheet: sheetOption, hidden: z._default(z.boolean(), true) },
    ({ book }, { sheet, hidden }) => {
      const index = sheetIndex(book, sheet);
      hideSheet(book, index, hidden);
      return `${hidden ? "hid" : "showed"} the sheet ${shown(book.names[index])}`;
    },
  ),
  deleteSheet: workbookOperation(
    '{ op: "deleteSheet", sheet: "Old" }',
    { sheet: sheetOption },
    ({ book }, { sheet }) => {
      const index = sheetIndex(book, sheet);
      const name = book.names[index];
      deleteSheet(book, index);
      return `deleted the sheet ${shown(name)}`;
    },
  ),
};

import { Package } from "../opc/package.js";
import { savePackage } from "../opc/save.js";
import type { SheetDraft } from "../workbook/draft.js";
import { xml } from "../xml/build.js";
import { addSheet, fillSheet } from "./edit/new-sheet.js";
import { bareStyles } from "./edit/style-sheet.js";
import { WorkbookEditor } from "./edit/workbook-editor.js";

/** A workbook with no sheets yet. Creating one is editing this. */
export function blankWorkbook(path: string): WorkbookEditor {
  const root = xml`<x:workbook><x:workbookPr/><x:bookViews><x:workbookView/></x:bookViews><x:sheets/></x:workbook>`;
  const file = Package.create("xlsx", path, root);
  file.main.add("styles", bareStyles());
  return new WorkbookEditor(file);
}

/** A workbook of one sheet that has no formulas, such as a chart's own. */
export function createWorkbook(path: string, draft: SheetDraft): Uint8Array {
  const book = blankWorkbook(path);
  fillSheet(book, addSheet(book, draft.name), draft);
  book.flush();
  return savePackage(book.file);
}

import { WHOLE_SHEET } from "../../workbook/address.js";
import type { SheetDraft } from "../../workbook/draft.js";
import type { Calculator } from "./calculating.js";
import { addSheet, fillSheet } from "./new-sheet.js";
import type { WorkbookEditor } from "./workbook-editor.js";

/** Adds sheets after the others. Their formulas are calculated first, so that the columns are laid out to fit. */
export async function addDrafts(
  book: WorkbookEditor,
  calculator: Calculator,
  drafts: readonly SheetDraft[],
): Promise<void> {
  const hasFormulas = drafts.some(({ formulas }) => formulas.size > 0);
  if (hasFormulas) await calculator.update();
  const added = drafts.map((draft) => ({ draft, sheet: addSheet(book, draft.name) }));
  if (hasFormulas) {
    const view = calculator.view();
    const indexes = added.map(({ sheet, draft: { rows, formulas } }) => {
      Object.assign(view.sheet(book.indexOf(sheet)), { rows, formulas });
      return book.indexOf(sheet);
    });
    await calculator.run(
      view,
      indexes.map((sheet) => ({ ...WHOLE_SHEET, sheet })),
      indexes,
    );
  }
  for (const { sheet, draft } of added) {
    fillSheet(book, sheet, draft);
    if (draft.warning) book.warnings.add(draft.warning);
  }
}

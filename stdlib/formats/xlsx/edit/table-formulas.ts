import { parseStructRef } from "@borgar/fx/xlsx";
import { LOST, mapReferences, sameName, tablePartsOf } from "../../formulas/move-references.js";
import { copierOf } from "../../formulas/tokens.js";
import { type Area, areaText, contains, fixedReference, quoteSheet } from "../../workbook/address.js";
import { mentioning, type Rewrite, rewriteFormulas } from "./formula-sites.js";
import { rangeSources } from "./pivots.js";
import type { TableEditor } from "./table-editor.js";
import type { WorkbookEditor } from "./workbook-editor.js";

/** A column of a new table that has one formula all the way down goes on filling itself. */
export function learnFormulas({ sheet, body, columns }: TableEditor): void {
  columns.forEach((definition, at) => {
    const formulaAt = (row: number): string | undefined => sheet.cell({ row, column: body.left + at })?.formula?.text;
    const first = formulaAt(body.top);
    const copy = first && copierOf(first);
    if (!copy) return;
    for (let row = body.top + 1; row <= body.bottom; row++) if (formulaAt(row) !== copy(row - body.top, 0)) return;
    definition.ensure("x:calculatedColumnFormula").text = first;
  });
}

/** Removes a table and leaves its cells. What referred to it by name now does so by address. */
export function dissolveTable(book: WorkbookEditor, table: TableEditor): void {
  table.requireFree(book);
  const { sheet, area, body, name, columnNames } = table;
  const [sheetName, mentions] = [book.nameOf(sheet), mentioning(name)];
  const rewrite: Rewrite = (formula, site) =>
    mapReferences(formula, (reference) => {
      const parts = tablePartsOf(reference);
      const isInside = site.sheet === sheet && site.position && contains(area, site.position);
      if (!parts || !(parts.table ? sameName(parts.table, name) : isInside)) return undefined;
      const sections: string[] = parseStructRef(reference.body)?.sections ?? [];
      const has = (...wanted: string[]): boolean => wanted.some((each) => sections.includes(each));
      const picked = parts.columns.map((column) => area.left + columnNames.findIndex((each) => sameName(each, column)));
      const across = picked.length > 0 ? { left: Math.min(...picked), right: Math.max(...picked) } : area;
      if (has("this row")) {
        const row = site.position?.row;
        const cells =
          row === undefined ? undefined : areaText({ ...across, top: row, bottom: row }).replace(/[A-Z]+/g, "$$$&");
        return cells ? `${site.sheet === sheet ? "" : `${quoteSheet(sheetName)}!`}${cells}` : LOST;
      }
      const hasBody = sections.length === 0 || has("data", "all");
      const top = has("all", "headers") ? area.top : hasBody ? body.top : area.bottom;
      const bottom = has("all", "totals") ? area.bottom : hasBody ? body.bottom : area.top;
      return fixedReference(sheetName, { ...across, top, bottom } satisfies Area);
    });
  for (const source of rangeSources(book)) {
    if (sameName(source.attributes.name, name))
      source.set({ name: undefined, sheet: sheetName, ref: areaText({ ...area, bottom: body.bottom }) });
  }
  table.remove();
  rewriteFormulas(book, rewrite, (formula) => formula.includes("[") || mentions(formula));
}

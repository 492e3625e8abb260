import { readCsv } from "../../../../stdlib/formats/csv/csv.js";
import { analyseTable } from "../../../../stdlib/formats/table/analyse.js";
import { chooseSheet } from "../../../../stdlib/formats/table/choose.js";
import { rowValues } from "../../../../stdlib/formats/table/table.js";
import { openTables } from "../../../../stdlib/formats/workbook/open.js";
import { toCell } from "../../../../stdlib/formats/workbook/values.js";

function tableIn(book, options) {
  const sheet = book.sheet(chooseSheet(book, options.sheet, options));
  const { table, whole, setAside, findings, changes, all, layout } = analyseTable(book, sheet, options);
  return {
    sheet: sheet.name,
    headers: table.headers,
    rows: table.rows.map((_, index) => rowValues(table, index).map(toCell)),
    /** The sheet's numbers of the rows. */
    aside: setAside.map(([index]) => whole.rows[index] + 1),
    findings: findings.map(({ kind }) => kind),
    changes: changes.map(({ kind }) => kind),
    tables: all.length,
    captions: layout.captions,
    ...sheet.attachments?.(),
  };
}

/** A table typed in one line: `/` ends a row, and `;` a cell. */
export function typed(text: string, options = {}) {
  return tableIn(readCsv("/a.csv", text.replace(/ \/ ?/g, "\n"), ";"), options);
}

export async function opened(bytes, options = {}) {
  return tableIn(await openTables("/a", { bytes: await bytes, maxFileBytes: 1e8 }), options);
}

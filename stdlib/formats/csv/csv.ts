import { emptySheet, type Workbook, workbookOf } from "../workbook/workbook.js";
import { NO_DELIMITER } from "./dialect.js";
import { splitCsv } from "./split.js";

/** Exports write `="007"` to make Excel keep the zeros. */
export function withoutTextFormula(field: string): string {
  return field[0] === "=" ? field.replace(/^="([^"]*)"$/, "$1") : field;
}

export function readCsv(path: string, source: string, given: string | undefined): Workbook {
  const sheet = emptySheet("Sheet1");
  const text = source.includes("\r") ? source.replace(/\r\n?/g, "\n") : source;
  const isWrapped = text.includes('="');
  const delimiter = splitCsv(text, path, given, (cells) =>
    sheet.rows.push(isWrapped ? cells.map(withoutTextFormula) : cells),
  );
  const untyped = { delimiter: delimiter === NO_DELIMITER ? ";" : delimiter };
  return { ...workbookOf(path, delimiter === "\t" ? "tsv" : "csv", [sheet]), untyped };
}

import { emptySheet, type Workbook, workbookOf } from "../workbook/workbook.js";
import { NO_DELIMITER } from "./dialect.js";
import { splitCsv } from "./split.js";

/** For each column. This many cover a few years of dates. */
const TEXTS_SHARED = 2000;

/** Exports write `="007"` to make Excel keep the zeros. */
export function withoutTextFormula(field: string): string {
  return field[0] === "=" ? field.replace(/^="([^"]*)"$/, "$1") : field;
}

/** Gives a row in which a text that its column has had before is that same string, so that it is held only once. */
function createSharer(): (cells: string[]) => string[] {
  const columns: Array<Map<string, string>> = [];
  const shared = (cell: string, at: number): string => {
    columns[at] ??= new Map();
    const known = columns[at].get(cell);
    if (known !== undefined) return known;
    const text = withoutTextFormula(cell);
    if (columns[at].size < TEXTS_SHARED) columns[at].set(cell, text);
    return text;
  };
  return (cells) => cells.map(shared);
}

export function readCsv(path: string, source: string, given: string | undefined): Workbook {
  const sheet = emptySheet("Sheet1");
  const text = source.includes("\r") ? source.replace(/\r\n?/g, "\n") : source;
  const share = createSharer();
  const delimiter = splitCsv(text, path, given, (cells) => sheet.rows.push(share(cells)));
  const untyped = { delimiter: delimiter === NO_DELIMITER ? ";" : delimiter };
  return { ...workbookOf(path, delimiter === "\t" ? "tsv" : "csv", [sheet]), untyped };
}

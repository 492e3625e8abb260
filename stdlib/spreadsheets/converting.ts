import { checkArguments, optionsOf, pathArgument } from "../../src/support/arguments.js";
import { type Outcome, written } from "../calls/engine-call.js";
import { csvText } from "../formats/csv/csv-text.js";
import { sourceOptions, tableOptions } from "../formats/table/options.js";
import { openTable, type RecordOptions } from "../formats/table/records.js";
import { rowValues } from "../formats/table/table.js";
import { checkColumns, draftFrom } from "../formats/workbook/draft.js";
import type { Value } from "../formats/workbook/values.js";
import type { WorkbookCall } from "./call.js";
import { readOptions, writeOptions } from "./options.js";
import { saveDrafts } from "./writing.js";

/** The records that `read` gives, to be written in another format. A table with no header gets none. */
async function tableIn(
  path: string,
  call: WorkbookCall,
  options: RecordOptions,
): Promise<{ headers: string[]; rows: Value[][]; hasHeader: boolean; warnings: string[] }> {
  const { analysis, warnings } = await openTable(path, call, options);
  const { table, layout } = analysis;
  const leftOut = `${path}: row ${table.headerRow + 1} was taken as the header, and the text above it left out. Give { headerRow: 0 } to keep every row.`;
  const hasTitle = layout.header.above.length > 0 && table.headerRow >= 0 && options.headerRow === undefined;
  const rows = table.rows.map((_, index) => rowValues(table, index));
  return {
    headers: table.headers,
    rows,
    hasHeader: table.headerRow >= 0,
    warnings: [...(hasTitle ? [leftOut] : []), ...warnings],
  };
}

export async function toCsv(call: WorkbookCall): Promise<Outcome<string>> {
  const { input, output, options } = checkArguments('toCsv("/inbox/q3.xlsx", "/tmp/q3.csv", { sheet: 1 })', call.args, {
    input: pathArgument,
    output: pathArgument,
    options: optionsOf(readOptions),
  });
  const { delimiter = /\.tsv$/i.test(output) ? "\t" : ",", offset, limit = Number.POSITIVE_INFINITY } = options;
  const { headers, rows, hasHeader, warnings } = await tableIn(input, call, { ...options, delimiter: undefined });
  const text = csvText([...(hasHeader ? [headers] : []), ...rows.slice(offset, offset + limit)], { delimiter });
  return written(output, Buffer.from(text), warnings);
}

export async function fromCsv(call: WorkbookCall): Promise<Outcome<string>> {
  const { input, output, options } = checkArguments('fromCsv("/inbox/sales.csv", "/out/sales.xlsx")', call.args, {
    input: pathArgument,
    output: pathArgument,
    options: optionsOf({ ...writeOptions, ...sourceOptions, ...tableOptions }),
  });
  const { sheet = "Sheet1", noHeader } = options;
  const table = await tableIn(input, call, { ...options, sheet: undefined });
  const names = options.headers ?? table.headers;
  const picks = table.hasHeader && names.every((name) => table.headers.includes(name));
  if (!picks && names.length !== table.headers.length) checkColumns("headers has", names, table.headers);
  const order = picks ? names.map((name) => table.headers.indexOf(name)) : [...names.keys()];
  const hasHeader = !noHeader && (table.hasHeader || options.headers !== undefined);
  const isInOrder = order.length === table.headers.length && order.every((at, index) => at === index);
  const records = isInOrder ? table.rows : table.rows.map((cells) => order.map((at) => cells[at]));
  const rows = [...(hasHeader ? [names] : []), ...records];
  const draft = { ...draftFrom(sheet, rows, hasHeader), headers: names };
  const outcome = await saveDrafts(output, [draft], { ...options, delimiter: undefined }, call);
  return { ...outcome, warnings: [...table.warnings, ...(outcome.warnings ?? [])] };
}

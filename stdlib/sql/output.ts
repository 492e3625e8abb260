// Writes a result to the job's output file, without passing it through the script.
import { statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { formatBytes } from "../../src/support/sizes.js";
import { guarded } from "../formats/csv/csv-text.js";
import { MAX_ROWS } from "../formats/workbook/address.js";
import { draftOf } from "../formats/workbook/draft.js";
import type { SqlValue } from "./api.js";
import { type Database, quotedName, quotedText } from "./database.js";
import { OUTPUT_FILE, type SqlJob } from "./job.js";
import { start } from "./params.js";
import { readResult } from "./results.js";

export interface WrittenResult {
  columns: string[];
  totalRows: number;
  warnings: string[];
}

const SIZE_CHECK_MS = 50;
/** A workbook is built in memory. */
const MAX_WORKBOOK_CELLS = 5_000_000;

async function writeWorkbook(
  database: Database,
  job: SqlJob,
  select: string,
  restorers: Map<string, (text: string) => SqlValue>,
): Promise<WrittenResult> {
  const path = String(job.output);
  const result = await start(database, select, job.params);
  const columns = result.columnNames();
  const most = Math.min(MAX_ROWS - 1, Math.floor(MAX_WORKBOOK_CELLS / columns.length));
  const rows: unknown[][] = [];
  const warnings = await readResult(result, restorers, (batch) => {
    const cellAt = (value: unknown): unknown => (typeof value === "object" && value ? JSON.stringify(value) : value);
    for (const index of batch[0]?.keys() ?? []) rows.push(batch.map((values) => cellAt(values[index])));
    if (rows.length <= most) return;
    throw new RangeError(
      `${path} can take ${most.toLocaleString("en")} rows of this width, and the result has more. Name it .csv or .parquet.`,
    );
  });
  const { createWorkbook } = await import("../formats/xlsx/create.js");
  await writeFile(`${job.folder}/${OUTPUT_FILE}`, createWorkbook(path, draftOf("Sheet1", rows, { headers: columns })));
  return { columns, totalRows: rows.length, warnings };
}

/** Stops the query as soon as its file is over the limit, which would otherwise be met only with a full disk. */
async function withinLimit<Result>(database: Database, job: SqlJob, work: () => Promise<Result>): Promise<Result> {
  const { maxFileBytes } = job.limits;
  let isOver = false;
  const timer = setInterval(() => {
    isOver ||= Number(statSync(`${job.folder}/${OUTPUT_FILE}`, { throwIfNoEntry: false })?.size) > maxFileBytes;
    if (isOver) database.connection.interrupt();
  }, SIZE_CHECK_MS);
  try {
    return await work();
  } catch (error) {
    if (!isOver) throw error;
    throw new RangeError(
      `${job.output} would be over the limit of ${formatBytes(maxFileBytes)} for a file (limits.maxFileBytes). Select less, or write Parquet, which is smaller.`,
    );
  } finally {
    clearInterval(timer);
  }
}

async function copyOut(database: Database, job: SqlJob, select: string): Promise<WrittenResult> {
  const isParquet = /\.parquet$/i.test(String(job.output));
  const described = (await (await start(database, `describe ${select}`, job.params)).getRows()) as Array<
    [string, string]
  >;
  const columns = described.map(([name]) => name);
  const guard = database.register((texts) => texts.map((text) => text && guarded(text)));
  const list = described.map(([, type], at) => {
    const [value, name] = [`#${at + 1}`, columns[at] as string];
    // Parquet has no integer as wide as a sum's, and DuckDB would round it to a double.
    if (isParquet) return `${value}${type === "HUGEINT" ? "::decimal(38, 0)" : ""} as ${quotedName(name)}`;
    const text = `${value}::varchar`;
    // Cents are kept, and other zeros at the end are only the type's.
    if (/^DECIMAL\(\d+, ?([3-9]|\d\d)\)$/.test(type))
      return `regexp_replace(${text}, '(\\.\\d\\d\\d*?)0+$', '\\1') as ${quotedName(guarded(name))}`;
    const safe = `case when regexp_matches(${text}, '^[\\s\\pZ\\x{feff}]*[-=+@]') then ${guard(text)} else ${text} end`;
    return `${/^(VARCHAR|JSON|ENUM|VARIANT|UNION|BLOB)/.test(type) ? safe : value} as ${quotedName(guarded(name))}`;
  });
  const format = isParquet
    ? "parquet"
    : `csv, header, delimiter ${/\.tsv$/i.test(String(job.output)) ? "'\t'" : "','"}`;
  const target = quotedText(`${job.folder}/${OUTPUT_FILE}`);
  const copy = `copy (select ${list} from (${select})) to ${target} (format ${format}, use_tmp_file false)`;
  const [[count] = []] = await withinLimit(database, job, async () =>
    (await start(database, copy, job.params)).getRows(),
  );
  return { columns, totalRows: Number(count), warnings: [] };
}

export function writeOutput(
  database: Database,
  job: SqlJob,
  select: string,
  restorers: Map<string, (text: string) => SqlValue>,
): Promise<WrittenResult> {
  return /\.xlsx$/i.test(String(job.output))
    ? writeWorkbook(database, job, select, restorers)
    : copyOut(database, job, select);
}

import type { CondensedTable, Sought } from "../../src/support/findings.js";
import { sumBy } from "../../src/support/lists.js";
import type { Outcome } from "../calls/engine-call.js";
import { clipSample } from "../formats/table/profile.js";
import type { TableSummary } from "./api.js";
import { expandedFiles } from "./compressed.js";
import { condensedTable } from "./condense.js";
import { Database, quotedName } from "./database.js";
import { explained, WRAPPER } from "./errors.js";
import type { SqlCall, SqlJob } from "./job.js";
import { writeOutput } from "./output.js";
import { start } from "./params.js";
import { plan } from "./plan.js";
import { createRestorers, NO_COLUMN } from "./relation.js";
import { readResult } from "./results.js";
import { allColumns, openQueryTables, type QueryTable, warningsAbout, withTables } from "./tables.js";

/** What a script's heap holds with room to spare. */
const [MAX_CELLS, MAX_RESULT_BYTES] = [5_000_000, 64 * 1024 * 1024];
const SAMPLE_ROWS = 3;

async function perform<Result>(
  job: SqlJob,
  work: (database: Database, tables: QueryTable[]) => Promise<Outcome<Result>>,
): Promise<Outcome<Result>> {
  job.files = await expandedFiles(job);
  const database = await Database.open(job);
  let tables: QueryTable[] = [];
  try {
    tables = await openQueryTables(database, job);
    const { result, warnings = [] } = await withTables(database, job, tables, () => work(database, tables));
    return { result, warnings: [...warningsAbout(tables), ...warnings] };
  } catch (error) {
    throw explained(error as Error, job, tables);
  } finally {
    database.close();
  }
}

/** As JSON for each column, for the script to parse, so that the host's thread never does. */
async function encodedRows(
  database: Database,
  job: SqlJob,
  select: string,
  tables: QueryTable[],
): Promise<Outcome<unknown>> {
  const result = await start(database, select, job.params);
  const columns = result.columnNames();
  const pieces = columns.map((): string[] => []);
  let [cells, size] = [0, 0];
  const warnings = await readResult(result, createRestorers(allColumns(tables)), (batch) => {
    for (const [at, values] of batch.entries()) {
      const piece = JSON.stringify(values).slice(1, -1);
      pieces[at]?.push(piece);
      cells += values.length;
      size += piece.length;
    }
    if (cells <= MAX_CELLS && size <= MAX_RESULT_BYTES) return;
    throw new RangeError(
      'the result is over 5 million values or 64 MB, which is too much for a script. Group it, add a LIMIT, or write it to a file with { output: "/out/result.csv" }.',
    );
  });
  const rows = columns.map((name, at) => [name, Buffer.from(`[${pieces[at]?.join(",")}]`)]);
  return { result: { $json: Buffer.from(JSON.stringify({ columns })), $columns: { rows } }, warnings };
}

/** The query without the stand-in column of an empty table, or nothing if it has no other. */
async function selectFor(database: Database, job: SqlJob, tables: QueryTable[]): Promise<string | undefined> {
  const select = `${WRAPPER}${job.sql}\n)`;
  if (tables.every((table) => allColumns([table]).length > 0)) return select;
  const described = await (await start(database, `describe ${select}`, job.params)).getRows();
  if (described.every(([name]) => String(name).startsWith(NO_COLUMN))) return undefined;
  return `select columns(lambda name: not starts_with(name, '${NO_COLUMN}')) from (${select})`;
}

function query(job: SqlJob): Promise<Outcome<unknown>> {
  return perform(job, async (database, tables) => {
    const select = await selectFor(database, job, tables);
    if (select === undefined) {
      if (job.output === undefined) return { result: { columns: [], rows: [] } };
      throw new RangeError(
        `there is nothing to write to ${job.output}: the query's tables are empty, and have no columns.`,
      );
    }
    if (job.output === undefined) return encodedRows(database, job, select, tables);
    const { columns, totalRows, warnings } = await writeOutput(
      database,
      job,
      select,
      createRestorers(allColumns(tables)),
    );
    return { result: { columns, output: job.output, totalRows }, warnings };
  });
}

async function condense(job: SqlJob): Promise<Outcome<CondensedTable>> {
  const { result } = await perform(job, async (database, [table]) => ({
    result: await condensedTable(database, table as QueryTable, job.sought as Sought),
  }));
  return { result };
}

async function describe(job: SqlJob): Promise<Outcome<TableSummary>> {
  const { result, warnings = [] } = await perform(job, async (database, tables) => {
    const [{ name, parts }] = tables as [QueryTable];
    const [[rows] = []] = await database.rows(`select count(*) from ${quotedName(name)}`);
    const first = await start(database, `from ${quotedName(name)} limit ${SAMPLE_ROWS}`);
    const columns = first.columnNames().map((column, at) => ({ name: column, type: String(first.columnType(at)) }));
    const sample: TableSummary["sample"] = [];
    await readResult(first, createRestorers(allColumns(tables)), (batch) => {
      for (const index of batch[0]?.keys() ?? []) {
        sample.push(
          Object.fromEntries(columns.map((column, at) => [column.name, clipSample(batch[at]?.[index] ?? null)])),
        );
      }
    });
    const format = [...new Set(parts.map(({ relation }) => relation.format))].join(", ");
    const bytes = sumBy(job.files.flat(), ({ size }) => size);
    return {
      result: {
        path: name,
        format,
        bytes,
        rows: Number(rows),
        columns: columns.filter((each) => each.name !== NO_COLUMN),
        sample,
      },
    };
  });
  return { result: { ...result, ...(warnings.length > 0 && { notes: warnings }) } };
}

/** A call is planned and then done in one process, which the host has meanwhile filled a folder for. */
export function sqlStep(...[step, given, args]: ["plan", SqlCall, unknown[]] | [SqlCall, SqlJob]): Promise<unknown> {
  if (step !== "plan") return { query, describe, condense }[step](given);
  Database.prepare();
  return plan(given, args);
}

import { shown } from "../../src/support/arguments.js";
import { formatBytes } from "../../src/support/sizes.js";
import type { SqlJob } from "./job.js";
import { mixedWarnings, NO_COLUMN } from "./relation.js";
import { allColumns, type QueryTable } from "./tables.js";

/** What a query is put in, so that it can only read. It is on a line of its own, before the query's first. */
export const WRAPPER = "select * from (\n";
const NAMES_SHOWN = 40;
const WARNINGS_SHOWN = 3;

function listed(names: string[]): string {
  const distinct = [...new Set(names)];
  return (
    distinct
      .slice(0, NAMES_SHOWN)
      .map((name) => JSON.stringify(name))
      .join(", ") + (distinct.length > NAMES_SHOWN ? ", …" : "")
  );
}

/** A query that fails gives no warnings, yet one about a column may be the reason. */
function columnWarnings(tables: QueryTable[]): string[] {
  return tables
    .flatMap(({ parts }) => parts)
    .flatMap(({ path, relation }) => {
      const columns = relation.columns();
      const own = relation.warnings().filter((each) => columns.some(({ name }) => each.includes(`: ${shown(name)} `)));
      return [...mixedWarnings(path, columns), ...own];
    })
    .slice(0, WARNINGS_SHOWN);
}

function adviceOn(message: string, tables: QueryTable[]): string[] {
  if (/^Binder Error: .*(not found in FROM clause|does not have a column|does not exist on)/.test(message)) {
    const lists = tables.map(
      (table) =>
        `The columns of ${table.name}: ${listed(allColumns([table]).map(({ name }) => name)) || "none, since it is empty"}.`,
    );
    const ofJson = tables.filter(({ parts }) => parts.some(({ relation }) => relation.format === "json"));
    return [...lists, ...columnWarnings(ofJson)];
  }
  if (/^Catalog Error: Table with name/.test(message)) {
    return ["A table is a path in single quotes, such as '/inbox/a.csv', or a name in { tables }."];
  }
  if (/template type .* 'contains/.test(message)) return ["Give the list its column's type, as in $days::date[]."];
  if (/sum\(INTERVAL\)/.test(message)) return ["For hours, use sum(epoch(column)) / 3600."];
  return /VARCHAR|Could not convert string/.test(message) ? columnWarnings(tables) : [];
}

/** DuckDB's error in the tree's terms, without its advice on settings that a script can't change. */
export function explained(error: Error, job: SqlJob, tables: QueryTable[]): Error {
  if (/^Out of Memory Error/.test(error.message)) {
    const limit =
      /temp_directory/.test(error.message) && /offload/.test(error.message)
        ? `more than ${formatBytes(job.limits.spillBytes)} of scratch space (spillBytes)`
        : "more memory than it may have (execution.memoryMb)";
    return new RangeError(
      `the query needs ${limit}. Filter or group earlier, select fewer columns, or check the conditions of its joins.`,
    );
  }
  if (/^Permission Error/.test(error.message)) {
    return new TypeError(
      "SQL can open only files of the tree, each named by a quoted path right after FROM or JOIN, or in { tables }.",
    );
  }
  const paths = new Map(job.files.flat().map(({ file, path }) => [file, path]));
  let { message } = error;
  for (const [file, path] of [...paths].reverse()) message = message.replaceAll(file, () => path);
  message = message
    .replace(/\n\tCandidate functions:[\s\S]*?(?=\n\nLINE|$)/, "")
    .replace(new RegExp(`\\nCandidate bindings: "${NO_COLUMN}"`), "")
    .replace(/\n\nLINE 1: [\s\S]*/, "")
    .replace(/\n\nLINE (\d+): (.*)\n( *)/, (_, line, text, indent) => `\nLINE ${line - 1}: ${text}\n${indent}`)
    .replace(
      /\n(Did you mean "(pg_|sqlite_|duckdb_|workbench_|information_schema).*|Please try installing[\s\S]*|Try .*(auto_detect|ignore_errors)[\s\S]*)/,
      "",
    )
    .replaceAll(job.folder, "");
  error.message = [message.trimEnd(), ...adviceOn(message, tables)].join("\n");
  return error;
}

// Chooses how each file is read. Its content decides, and not its name.
import { readFile } from "node:fs/promises";
import { formatBytes } from "../../src/support/sizes.js";
import { openTable, type RecordOptions } from "../formats/table/records.js";
import { type Database, MEMORY_BYTES, quotedText } from "./database.js";
import type { FileCopy, SqlJob } from "./job.js";
import { openJson } from "./json.js";
import { LargeCsv } from "./large/large-csv.js";
import type { Scanning } from "./large/scanning.js";
import { asUtf8, bytesAt } from "./large/text-file.js";
import { emptyRelation, loadValues, type Relation } from "./relation.js";

const PROBE_BYTES = 4096;
/** Loading a CSV file takes up to 32 times its size in memory. */
export const MOST_HELD_BYTES = MEMORY_BYTES / 32;

/** A file that DuckDB reads by itself. */
async function native(database: Database, format: string, from: string): Promise<Relation> {
  const described = await database.rows<[string]>(`describe from ${from}`);
  const columns = described.map(([name]) => ({ name }));
  return { format, columns: () => columns, select: () => `select * from ${from}`, warnings: () => [] };
}

async function openWhole(database: Database, job: SqlJob, source: FileCopy, options: RecordOptions): Promise<Relation> {
  const { path, file, size } = source;
  const { maxWholeFileBytes } = job.limits;
  if (size > maxWholeFileBytes) {
    throw new RangeError(
      `${path} is ${formatBytes(size)}, and only CSV, Parquet and JSON may be over ${formatBytes(maxWholeFileBytes)}. Ask for it as CSV.`,
    );
  }
  const bytes = await readFile(file);
  const { book, analysis, warnings } = await openTable(
    path,
    { bytes, maxFileBytes: maxWholeFileBytes, cacheCells: 0 },
    options,
  );
  if (analysis.table.headers.length === 0) return emptyRelation(path, book.format);
  return loadValues(database, analysis.table, { format: book.format, warnings });
}

function refuseOptions(path: string, format: string, options: RecordOptions): void {
  const given = Object.entries(options).find(([, value]) => value !== undefined);
  if (given) throw new TypeError(`${path} is ${format}, which has its own types, so it takes no { ${given[0]} }.`);
}

/** With `scanning`, a CSV file is read by DuckDB as the query runs, and not loaded first. */
export async function openFile(
  database: Database,
  job: SqlJob,
  source: FileCopy,
  options: RecordOptions,
  scanning: Scanning | undefined,
): Promise<Relation> {
  const { path, file } = source;
  const start = (await bytesAt(file, 0, PROBE_BYTES)).toString("latin1");
  if (/\.parquet$/i.test(path) || start.startsWith("PAR1\x15")) {
    refuseOptions(path, "Parquet", options);
    return native(database, "parquet", `read_parquet(${quotedText(file)}, hive_partitioning = false)`);
  }
  if (/\.(json|jsonl|ndjson)$/i.test(path) || /^(\xef\xbb\xbf)?\s*(\[\s*[{[]|\{\s*")/.test(start)) {
    const { encoding, table, ...rest } = options;
    refuseOptions(path, "JSON", rest);
    return openJson(database, await asUtf8(source, encoding), table);
  }
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a zip's signature has them
  const isDocument = /^(PK\x03\x04|\xd0\xcf\x11\xe0|%PDF-|\s*<)/.test(start);
  if (!scanning || isDocument) return openWhole(database, job, source, options);
  // What a scan can't do, such as choosing among tables, is still open to a file that `read` could take.
  return LargeCsv.open(database, source, options, scanning).catch((error: unknown) => {
    if (source.size > Math.min(job.limits.maxWholeFileBytes, MOST_HELD_BYTES)) throw error;
    return openWhole(database, job, source, options);
  });
}

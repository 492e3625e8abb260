// Chooses how each file is read. Its content decides, and not its name.
import { readFile } from "node:fs/promises";
import { DuckDBTypeId } from "@duckdb/node-api";
import { formatBytes } from "../../src/support/sizes.js";
import { openTable, type RecordOptions } from "../formats/table/records.js";
import { castTo, MAX_PLACES } from "./column-type.js";
import { type Database, quotedName, quotedText } from "./database.js";
import type { FileCopy, SqlJob } from "./job.js";
import { LargeCsv } from "./large/large-csv.js";
import type { Scanning } from "./large/scanning.js";
import { asUtf8, bytesAt } from "./large/text-file.js";
import { loadValues, type Relation } from "./relation.js";

const PROBE_BYTES = 4096;
/** One object may be a whole file. */
const MAX_JSON_OBJECT_BYTES = 64 * 1024 * 1024;

/** A file that DuckDB reads by itself. */
async function native(database: Database, format: string, from: string): Promise<Relation> {
  const described = await database.rows<[string]>(`describe from ${from}`);
  const columns = described.map(([name]) => ({ name }));
  return { format, columns: () => columns, select: () => `select * from ${from}`, warnings: () => [] };
}

/** JSON's numbers load as binary fractions, so the columns that are amounts are made exact again. */
async function openJson(database: Database, { file, size }: FileCopy): Promise<Relation> {
  const largest = Math.min(size, MAX_JSON_OBJECT_BYTES);
  const from = `read_json(${quotedText(file)}, sample_size = -1, maximum_object_size = ${largest}, dateformat = 'iso', timestampformat = '%Y-%m-%dT%H:%M:%S.%gZ', hive_partitioning = false)`;
  const empty = await database.connection.run(`from ${from} limit 0`);
  const columns = empty.columnNames().map((name) => ({ name }));
  const doubles = columns
    .filter((_, at) => empty.columnTypeId(at) === DuckDBTypeId.DOUBLE)
    .map(({ name }) => quotedName(name));
  const placesIn = (name: string): string =>
    `max(if(abs(${name}) < 1e15 and ${name}::varchar not like '%e%', length(split_part(${name}::varchar, '.', 2)), if(${name} is null, 1, 99)))`;
  const [places = []] = doubles.length > 0 ? await database.rows(`select ${doubles.map(placesIn)} from ${from}`) : [];
  const exact = doubles.flatMap((name, at) => {
    const detail = Number(places[at]);
    return detail > MAX_PLACES ? [] : `${castTo({ family: "number", detail }, `${name}::varchar`)} as ${name}`;
  });
  const select = `select * ${exact.length > 0 ? `replace (${exact})` : ""} from ${from}`;
  return { format: "json", columns: () => columns, select: () => select, warnings: () => [] };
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
  if (analysis.table.headers.length === 0)
    return { format: book.format, columns: () => [], select: () => "", warnings: () => [] };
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
    const { encoding, ...rest } = options;
    refuseOptions(path, "JSON", rest);
    return openJson(database, await asUtf8(source, encoding));
  }
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a zip's signature has them
  const isDocument = /^(PK\x03\x04|\xd0\xcf\x11\xe0|%PDF-|\s*<)/.test(start);
  if (scanning && !isDocument) return LargeCsv.open(database, source, options, scanning);
  return openWhole(database, job, source, options);
}

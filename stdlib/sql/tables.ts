import { shown } from "../../src/support/arguments.js";
import { sumBy } from "../../src/support/lists.js";
import { type Database, quotedName, quotedText } from "./database.js";
import { withWideDecimals } from "./decimals.js";
import { MOST_HELD_BYTES, openFile } from "./files.js";
import type { FileCopy, SqlJob } from "./job.js";
import { emptyRelation, mixedWarnings, type Relation, type RelationColumn } from "./relation.js";
import { openRecords } from "./script-records.js";

/** What a query calls a table, and the files or records behind it. */
export interface QueryTable {
  name: string;
  parts: Array<{ path: string; relation: Relation }>;
}

/** A smaller file is quicker to load than to sample. */
const MIN_SCANNED_BYTES = 256 * 1024;
/** Loading so much takes a second or two, and scanning it a tenth of that. */
const MAX_LOADED_BYTES = 8 * 1024 * 1024;
/** Each attempt learns something that a sample didn't show, of which a column has only a few kinds. */
const MAX_ATTEMPTS = 200;
const WARNINGS_SHOWN = 12;

/** The smallest files are loaded, up to a total. The others are scanned. */
function scannedFiles({ files, limits }: SqlJob): Set<FileCopy> {
  const most = Math.min(limits.maxWholeFileBytes, MAX_LOADED_BYTES, MOST_HELD_BYTES);
  let total = 0;
  const bySize = [...new Set(files.flat())].sort((a, b) => a.size - b.size);
  return new Set(
    bySize.filter(({ size }) => {
      total += size;
      return total > most && size >= Math.min(MIN_SCANNED_BYTES, most);
    }),
  );
}

export async function openQueryTables(database: Database, job: SqlJob): Promise<QueryTable[]> {
  const scanned = scannedFiles(job);
  const tables: QueryTable[] = [];
  for (const [at, { name, path, options }] of job.sources.entries()) {
    const parts: QueryTable["parts"] = [];
    let format = "";
    const size = sumBy(job.files[at] ?? [], (file) => file.size);
    const fitsWhole = size <= Math.min(job.limits.maxWholeFileBytes, MOST_HELD_BYTES);
    const scanning = { isPreview: job.isPreview, toCount: new Set<string>(), hasOddRows: false, fitsWhole };
    for (const file of job.files[at] ?? []) {
      const relation = await openFile(database, job, file, options, scanned.has(file) ? scanning : undefined);
      ({ format } = relation);
      if (relation.columns().length > 0) parts.push({ path: file.path, relation });
    }
    if (parts.length === 0) parts.push({ path, relation: emptyRelation(path, format) });
    tables.push({ name, parts });
  }
  for (const records of job.records) {
    const part = { path: `tables.${records.name}`, relation: await openRecords(database, records) };
    tables.push({ name: records.name, parts: [part] });
  }
  const twin = tables.find(
    ({ name }, at) => tables.findIndex((each) => each.name.toLowerCase() === name.toLowerCase()) < at,
  );
  if (twin) {
    throw new TypeError(
      `SQL can't tell ${shown(twin.name)} from a table that differs only by case. Give it another name in { tables }.`,
    );
  }
  return tables;
}

export function allColumns(tables: QueryTable[]): RelationColumn[] {
  return tables.flatMap(({ parts }) => parts.flatMap(({ relation }) => relation.columns()));
}

function selectsOf(table: QueryTable, job: SqlJob): string[] {
  const isOfFiles = job.sources.some(({ name }) => name === table.name);
  const addsPath = job.namesFilename && isOfFiles && !allColumns([table]).some(({ name }) => /^filename$/i.test(name));
  return table.parts.map(({ path, relation }) =>
    addsPath ? `select *, ${quotedText(path)} as filename from (${relation.select()})` : relation.select(),
  );
}

async function createViews(database: Database, job: SqlJob, tables: QueryTable[]): Promise<void> {
  const own = tables.flatMap((table) => selectsOf(table, job));
  // Only a Parquet file's own decimals can be so wide that stacking them would round them.
  const stacksParquet = tables.some(
    ({ parts }) => parts.length > 1 && parts.some(({ relation }) => relation.format === "parquet"),
  );
  const inOneScale = job.mixesColumns || stacksParquet;
  const selects = inOneScale || job.multiplies ? await withWideDecimals(database, own, inOneScale) : own;
  for (const { name, parts } of tables) {
    const stacked = selects.splice(0, parts.length).join(" union all by name ");
    await database.connection.run(`create or replace view ${quotedName(name)} as ${stacked}`);
  }
}

/** Does some work on the tables, and again for as long as it meets something in a large file that changes them. */
export async function withTables<Result>(
  database: Database,
  job: SqlJob,
  tables: QueryTable[],
  work: () => Promise<Result>,
): Promise<Result> {
  const relations = tables.flatMap(({ parts }) => parts.map(({ relation }) => relation));
  for (let attempt = 0; attempt < MAX_ATTEMPTS * relations.length + 1; attempt++) {
    await createViews(database, job, tables);
    const [outcome] = await Promise.allSettled([work()]);
    const failure = outcome.status === "rejected" ? (outcome.reason as Error) : undefined;
    let hasLearnt = false;
    for (const relation of relations) hasLearnt = (await relation.learn?.(failure)) || hasLearnt;
    if (hasLearnt) continue;
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value;
  }
  throw new RangeError(
    "the types of the columns could not be settled. Give { raw: true } in { tables }, and cast them.",
  );
}

/** A column that only some files of a glob have is usually one that was renamed. */
function unevenWarnings(table: QueryTable): string[] {
  const names = new Set(allColumns([table]).map(({ name }) => name));
  return table.parts.flatMap(({ path, relation }) => {
    const own = new Set(relation.columns().map(({ name }) => name.toLowerCase()));
    const lacking = [...names].filter((name) => !own.has(name.toLowerCase()));
    return lacking.length > 0
      ? `${path} lacks ${shown(lacking)}, which other files of ${table.name} have, so its rows have null there.`
      : [];
  });
}

export function warningsAbout(tables: QueryTable[]): string[] {
  const all = tables.flatMap((table) => [
    ...unevenWarnings(table),
    ...table.parts.flatMap(({ path, relation }) => [
      ...mixedWarnings(path, relation.columns()),
      ...relation.warnings(),
    ]),
  ]);
  const more = all.length - WARNINGS_SHOWN;
  return more > 0 ? [...all.slice(0, WARNINGS_SHOWN), `And ${more} more such warnings.`] : all;
}

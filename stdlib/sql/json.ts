import { shown } from "../../src/support/arguments.js";
import { castTo, MAX_PLACES } from "./column-type.js";
import { type Database, quotedName, quotedText } from "./database.js";
import type { FileCopy } from "./job.js";
import type { Relation, RelationColumn } from "./relation.js";

/** One object may be a whole file. */
const MAX_OBJECT_BYTES = 64 * 1024 * 1024;
const UTC_TIME = "'\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?Z'";

/** By DuckDB's type: what to ask of the whole column, and the better SQL for it, if the answer allows one. */
const MENDS: Record<string, { ask(name: string): string; mend(name: string, answer: unknown): string | undefined }> = {
  // Amounts load as binary fractions.
  DOUBLE: {
    ask: (name) =>
      `max(case when abs(${name}) >= 1e15 or ${name}::varchar like '%e%' then 99 else length(split_part(${name}::varchar, '.', 2)) end)`,
    mend: (name, places) =>
      Number(places) > MAX_PLACES
        ? undefined
        : castTo({ family: "number", detail: Number(places) }, `${name}::varchar`),
  },
  // Left to itself it would find these, but would also guess whether a day or a month comes first.
  VARCHAR: {
    ask: (name) =>
      `bool_and(regexp_full_match(${name}, ${UTC_TIME}) and try_cast(${name} as timestamp) is not null) filter (${name} is not null)`,
    mend: (name, areTimes) => (areTimes ? `${name}::timestamp` : undefined),
  },
  // A column of several kinds has its texts in quotes.
  JSON: { ask: () => "null", mend: (name) => `${name} ->> '$'` },
};

/** JSON, or a line of it for each record. `list` is the key that holds the records, if they aren't at the top. */
export async function openJson(
  database: Database,
  { path, file, size }: FileCopy,
  list: string | number | undefined,
): Promise<Relation> {
  const options = `sample_size = -1, maximum_object_size = ${Math.min(size, MAX_OBJECT_BYTES)}, dateformat = 'iso', timestampformat = 'iso', hive_partitioning = false`;
  const whole = `read_json(${quotedText(file)}, ${options})`;
  const from =
    list === undefined ? whole : `(select unnest(${quotedName(String(list))}, max_depth := 2) from ${whole})`;
  const found = await database.rows<[string, string]>(`describe from ${from}`);
  const mendable = found.flatMap(([name, type]) => (MENDS[type] ? { name: quotedName(name), ...MENDS[type] } : []));
  const questions = mendable.map(({ name, ask }) => ask(name));
  const [answers = []] = await database.rows(`select ${[...questions, "count(*)"]} from ${from}`);
  const mended = mendable.flatMap(({ name, mend }, at) => {
    const value = mend(name, answers[at]);
    return value ? `${value} as ${name}` : [];
  });
  const select = `select * ${mended.length > 0 ? `replace (${mended})` : ""} from ${from}`;
  const columns = found.map(
    ([name, type]): RelationColumn => ({
      name,
      ...(type === "JSON" && { type: { family: "mixed", detail: 0 }, values: [] }),
    }),
  );
  const isOneObject = list === undefined && Number(answers.at(-1)) === 1;
  const warnings = found
    .filter(([, type]) => isOneObject && /^STRUCT\(.*\)\[\]$/s.test(type))
    .map(
      ([name]) =>
        `${path}: ${shown(name)} is a list of records, and the file is one row. For a row of each, query t with { tables: { t: { path, table: ${shown(name)} } } }.`,
    );
  return { format: "json", columns: () => columns, select: () => select, warnings: () => warnings };
}

// Reduces a table of any size, in one scan, to the totals from which a deliverable's figures could have come.
import type { CondensedColumn, CondensedTable, Sought } from "../../src/support/findings.js";
import { MAX_MEASURES, productsAmong } from "../formats/figures/inputs/products.js";
import { namesIdentifiers } from "../formats/table/numbers.js";
import { type Database, quotedName, quotedText } from "./database.js";
import { allColumns, type QueryTable } from "./tables.js";

const MAX_GROUPS = 200_000;
/** A name has no more words and marks than this. */
const NAME_PARTS = 8;
const MAX_TEXT_PARTS = 50_000;
const NUMERIC = /^(U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?|FLOAT|DOUBLE|DECIMAL\([\d, ]+\))$/;
/** The group of all the texts that aren't named. */
const UNNAMED = "\x1f";

/** What to select for a column, and how to read that back. */
interface Selected {
  sql: string[];
  key?: string;
  read(results: unknown[][]): CondensedColumn;
}

/** Every run of a few words, any of which may be a name in the table. */
function phrasesIn({ text, strings }: Sought): string[] {
  const parts = [...text.matchAll(/[\p{L}\d]+|\S/gu)];
  if (parts.length > MAX_TEXT_PARTS) throw new RangeError("the deliverable has too many words");
  const phrases = parts.flatMap(({ index }, at) =>
    parts.slice(at, at + NAME_PARTS).map((last) => text.slice(index, last.index + last[0].length)),
  );
  return [...new Set([...phrases, ...strings.map((each) => each.trim().toLowerCase())])];
}

/** The same for all values between two limits. */
const bandOf = (value: string, limits: string[]): string =>
  ["0::int", ...limits.map((limit) => `(${value} > ${limit})::int + (${value} >= ${limit})::int`)].join(" + ");

function byName(name: string, phrases: string): Selected {
  const text = `lower(${quotedName(name)}::varchar)`;
  const key = `case when ${text} in (from ${phrases}) then ${text} else ${quotedText(UNNAMED)} end`;
  return { key, sql: [key], read: ([values]) => ({ name, kind: "text", values: values as string[] }) };
}

function byMonth(name: string, { strings }: Sought): Selected {
  const day = `${quotedName(name)}::date`;
  const days = new Set(strings.flatMap((each) => /^\d{4}-\d\d-\d\d/.exec(each) ?? []));
  const limits = Array.from(days, (each) => `coalesce(try_cast('${each}' as date), date '0001-01-01')`);
  return {
    key: `date_trunc('month', ${day}), ${bandOf(day, limits)}`,
    sql: [`min(${day})::varchar`],
    read: ([values]) => ({ name, kind: "date", values: values as string[] }),
  };
}

function summed(name: string, value: string, numbers: number[], limits: number[]): Selected {
  const isSought = `abs(${value}) in (select unnest([${numbers}]::double[]))`;
  return {
    ...(limits.length > 0 && { key: bandOf(value, limits.map(String)) }),
    sql: [
      ...[`fsum(${value})`, `count(${value})::double`, `min(${value})`, `max(${value})`],
      `string_agg(distinct ${value}) filter (${isSought})`,
    ],
    read: ([values, filled, least = [], most = [], found = []]) => ({
      ...{ name, kind: "number", values: values as number[], filled: filled as number[], least: least as number[] },
      cells: [...least, ...most, ...found.flatMap((list) => (list as string | null)?.split(",") ?? [])].map(Number),
    }),
  };
}

export async function condensedTable(database: Database, table: QueryTable, sought: Sought): Promise<CondensedTable> {
  const from = quotedName(table.name);
  const mixed = new Set(
    allColumns([table]).flatMap(({ name, values = [] }) => (values.some(Number.isFinite) ? name : [])),
  );
  const described = await database.rows<[string, string]>(`describe from ${from}`);
  const isNumber = ([name, type]: [string, string]): boolean =>
    (NUMERIC.test(type) || mixed.has(name)) && !namesIdentifiers(name);
  const measures = described.flatMap((column) => (isNumber(column) ? column[0] : [])).slice(0, MAX_MEASURES);
  const amountOf = (name: string): string => `try_cast(${quotedName(name)} as double)`;
  const [numbers = [], limits = []] = [sought.numbers, sought.limits].map((each) => each.filter(Number.isFinite));
  const all = phrasesIn(sought);
  const phrases = await database.load(1, all.length, (row) => all[row] ?? null);
  const selected = [
    ...described.flatMap(([name, type]) => {
      if (/^(DATE|TIMESTAMP[^[]*)$/.test(type)) return byMonth(name, sought);
      return /^(VARCHAR|BOOLEAN)$/.test(type) && !mixed.has(name) ? byName(name, phrases) : [];
    }),
    ...measures.map((name) => summed(name, amountOf(name), numbers, sought.code.includes(name) ? limits : [])),
    ...productsAmong(measures).map((pair) => summed(pair.join(" × "), pair.map(amountOf).join(" * "), numbers, [])),
  ];
  const keys = selected.flatMap(({ key }) => key ?? []);
  const reader = await database.connection.runAndReadAll(
    `select ${["count(*)::double", ...selected.flatMap(({ sql }) => sql)]} from ${from} group by ${keys.join() || "()"} limit ${MAX_GROUPS + 1}`,
  );
  if (reader.currentRowCount > MAX_GROUPS) throw new RangeError("the deliverable names too many groups");
  const [counts = [], ...results] = reader.getColumns();
  return { counts: counts as number[], columns: selected.map(({ sql, read }) => read(results.splice(0, sql.length))) };
}

import { shown } from "../../src/support/arguments.js";
import { inOrder } from "../formats/workbook/draft.js";
import { dateFromIso, timeFromText, type Value } from "../formats/workbook/values.js";
import { type Database, quotedName, quotedText } from "./database.js";
import type { SqlJob } from "./job.js";
import { loadValues, type Relation } from "./relation.js";

const ISO_DATE = /^\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d{3})?Z)?$/;

const isNested = (input: unknown): boolean => typeof input === "object" && input !== null && !(input instanceof Date);

/** Text is a date only if all of its column is, spelt as ISO or as `read` spells a time. */
function asDates(values: Value[]): Value[] | undefined {
  const dates: Value[] = [];
  for (const value of values) {
    const text = String(value);
    const date = ISO_DATE.test(text) ? dateFromIso(text) : timeFromText(text);
    // JavaScript would take 30 February for a day in March.
    if (value !== null && !date?.text.startsWith(text.slice(0, 10))) return undefined;
    dates.push(date ?? null);
  }
  return dates;
}

function plainValue(input: unknown, place: () => string): Value {
  if (input === undefined || input === null) return null;
  if (typeof input === "string" || typeof input === "boolean" || Number.isFinite(input)) return input as Value;
  if (typeof input === "bigint") return Number.isSafeInteger(Number(input)) ? Number(input) : String(input);
  if (input instanceof Date && !Number.isNaN(input.getTime())) return input.toISOString();
  throw new TypeError(`${place()} is ${String(input)}. Mend the calculation behind it, or give null.`);
}

function headersOf({ name, rows, columns }: SqlJob["records"][number]): string[] {
  const headers = new Set<string>(Array.isArray(columns) ? columns.map(String) : []);
  for (const [index, row] of rows.entries()) {
    if (!isNested(row) || Array.isArray(row)) {
      throw new TypeError(`tables.${name}[${index}] is ${shown(row)}. Rows must be records, such as { id: 1 }.`);
    }
    for (const key of Object.keys(row as object)) headers.add(key);
  }
  if (headers.size > 0) return [...headers];
  throw new TypeError(`tables.${name} is empty, so its columns are unknown. Give { columns: ["id"], rows }.`);
}

/** An array of a script's. Its values are taken as they are, and arrays and objects become lists and structs. */
export async function openRecords(database: Database, records: SqlJob["records"][number]): Promise<Relation> {
  const headers = headersOf(records);
  const rows = records.rows.map((row) => inOrder(row, headers));
  const nested = headers.filter((_, at) => rows.some((cells) => isNested(cells[at])));
  const columns = headers.map((header, at): Value[] => {
    if (nested.includes(header)) return rows.map((cells) => JSON.stringify(cells[at] ?? null));
    const values = rows.map((cells, index) =>
      plainValue(cells[at], () => `tables.${records.name}[${index}].${header}`),
    );
    return asDates(values) ?? values;
  });
  const flat = await loadValues(database, { headers, columns }, { format: "records", warnings: [] });
  if (nested.length === 0) return flat;
  const names = nested.map(quotedName);
  const [structures = []] = await database.rows<string[]>(
    `select ${names.map((name) => `json_group_structure(${name}::json)`)} from (${flat.select()})`,
  );
  const parsed = names.map((name, at) => `from_json(${name}, ${quotedText(String(structures[at]))}) as ${name}`);
  return { ...flat, select: () => `select * replace (${parsed}) from (${flat.select()})` };
}

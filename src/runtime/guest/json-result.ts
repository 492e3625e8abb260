import { JSON_RESULT } from "../wire/tokens.js";
import { port } from "./port.js";

/** A column's cells are numbers or a JSON array. With `picks`, each row has the cell at that index. */
type Columns = Array<[key: string, cells: Uint8Array | Float64Array, picks?: Uint16Array]>;

function parse(json: Uint8Array): unknown {
  return JSON.parse(port("service", "decode", [json, "utf8"]) as string);
}

function recordsOf(columns: Columns): object[] {
  const keys = columns.map(([key]) => key);
  const values = columns.map(([, cells]) => (cells instanceof Float64Array ? cells : (parse(cells) as unknown[])));
  const picks = columns.map(([, , indexes]) => indexes);
  // Copying a template keeps a key called `__proto__` an ordinary one.
  const template = Object.fromEntries(keys.map((key) => [key, null]));
  const { length } = picks[0] ?? values[0] ?? [];
  const records: object[] = [];
  for (let index = 0; index < length; index++) {
    const record: Record<string, unknown> = { ...template };
    for (let at = 0; at < keys.length; at++) record[keys[at] as string] = values[at]?.[picks[at]?.[index] ?? index];
    records.push(record);
  }
  return records;
}

/**
 * An adapter's result as the script gets it. Beside `$json`, `$columns` adds fields that are lists of records. They come
 * as a column for each key, which is a third of the bytes and quicker both to write and to read.
 */
export function parsedResult(result: unknown): unknown {
  const { [JSON_RESULT]: json, $columns: tables = {} } = Object(result);
  if (!(json instanceof Uint8Array)) return result;
  const value = parse(json) as Record<string, unknown>;
  for (const [field, columns] of Object.entries<Columns>(tables)) value[field] = recordsOf(columns);
  return value;
}

import { JSON_RESULT } from "../wire/tokens.js";
import { port } from "./port.js";

type Columns = Array<[key: string, values: Uint8Array]>;

function parse(json: Uint8Array): unknown {
  return JSON.parse(port("service", "decode", [json, "utf8"]) as string);
}

function recordsOf(columns: Columns): object[] {
  const keys = columns.map(([key]) => key);
  const values = columns.map(([, json]) => parse(json) as unknown[]);
  // Copying a template keeps a key called `__proto__` an ordinary one.
  const template = Object.fromEntries(keys.map((key) => [key, null]));
  return (values[0] ?? []).map((_, index) => {
    const record: Record<string, unknown> = { ...template };
    for (let at = 0; at < keys.length; at++) record[keys[at] as string] = values[at]?.[index];
    return record;
  });
}

/**
 * An adapter's result as the script gets it. Beside `$json`, `$columns` adds fields that are lists of records. They come
 * as a JSON array for each key, which is a third of the bytes and quicker both to write and to read.
 */
export function parsedResult(result: unknown): unknown {
  const { [JSON_RESULT]: json, $columns: tables = {} } = Object(result);
  if (!(json instanceof Uint8Array)) return result;
  const value = parse(json) as Record<string, unknown>;
  for (const [field, columns] of Object.entries<Columns>(tables)) value[field] = recordsOf(columns);
  return value;
}

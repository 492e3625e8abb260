import {
  BIGINT,
  BOOLEAN,
  DECIMAL,
  DOUBLE,
  type DuckDBType,
  type DuckDBValue,
  decimalValue,
  HUGEINT,
  LIST,
  listValue,
  SQLNULL,
  TIMESTAMP,
  timestampValue,
  VARCHAR,
} from "@duckdb/node-api";
import { didYouMean, shown } from "../../src/support/arguments.js";
import { MAX_PLACES, placesOf, WHOLE_DIGITS } from "./column-type.js";
import type { Database } from "./database.js";
import type { SqlJob } from "./job.js";

/** The type for some values, and each as that type. A rate such as 0.19 is a decimal, so that amounts stay exact. */
function typed(name: string, values: unknown[]): [DuckDBType, DuckDBValue[]] {
  const filled = values.filter((value) => value !== null);
  const [first] = filled;
  if (filled.some((value) => typeof value !== typeof first)) {
    throw new TypeError(`the list for $${name} must have one kind of value, got ${shown(values)}.`);
  }
  const as = <Given>(type: DuckDBType, convert: (value: Given) => DuckDBValue): [DuckDBType, DuckDBValue[]] => [
    type,
    values.map((value) => (value === null ? null : convert(value as Given))),
  ];
  if (first === undefined) return as(SQLNULL, () => null);
  if (first instanceof Date) return as(TIMESTAMP, (date: Date) => timestampValue(BigInt(date.getTime()) * 1000n));
  if (typeof first === "string") return as(VARCHAR, String);
  if (typeof first === "boolean") return as(BOOLEAN, Boolean);
  if (typeof first === "bigint") return as<bigint>(HUGEINT, BigInt);
  const places = (filled as number[]).reduce((most, number) => Math.max(most, placesOf(number)), 0);
  if (places === 0) return as<number>(BIGINT, BigInt);
  if (places > MAX_PLACES) return as(DOUBLE, Number);
  return as(DECIMAL(WHOLE_DIGITS + places, places), (number: number) => {
    const [whole, fraction = ""] = String(number).split(".");
    return decimalValue(BigInt(whole + fraction.padEnd(places, "0")), WHOLE_DIGITS + places, places);
  });
}

/** Starts a statement that has the query in it, with the query's parameters bound. */
export async function start(
  { connection }: Database,
  sql: string,
  params: SqlJob["params"] = {},
): ReturnType<Database["connection"]["stream"]> {
  const given = new Map(
    Array.isArray(params) ? params.map((value, at) => [String(at + 1), value]) : Object.entries(params),
  );
  const statements = await connection.extractStatements(sql);
  // A PIVOT is several statements, of which the first find its columns.
  for (let index = 0; index < statements.count - 1; index++) await (await statements.prepare(index)).run();
  const prepared = await statements.prepare(statements.count - 1);
  try {
    for (let index = 1; index <= prepared.parameterCount; index++) {
      const name = prepared.parameterName(index);
      if (!given.has(name)) {
        throw new TypeError(`the query has $${name}, which { params } lacks.${didYouMean(name, [...given.keys()])}`);
      }
      const value = given.get(name);
      const [type, values] = typed(name, [value].flat());
      if (Array.isArray(value)) prepared.bindValue(index, listValue(values), LIST(type));
      else prepared.bindValue(index, values[0] ?? null, type);
    }
    return await prepared.stream();
  } finally {
    prepared.destroySync();
  }
}

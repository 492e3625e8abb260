// A result's values, as scripts get them.
import {
  DuckDBDateValue,
  DuckDBDecimalValue,
  DuckDBIntervalValue,
  type DuckDBResult,
  DuckDBTypeId,
  type DuckDBValueConverter,
  JsonDuckDBValueConverter,
} from "@duckdb/node-api";
import { shown } from "../../src/support/arguments.js";
import { timeOf } from "../formats/workbook/values.js";
import type { SqlValue } from "./api.js";

const DAY_MICROS = 86_400_000_000;
const MOMENT = /^(\d{4}-\d\d-\d\d)(?: (\d\d:\d\d:\d\d)(?:\.(\d+))?)?(?:\+00)?$/;
const MOMENTS = new Set([
  DuckDBTypeId.TIMESTAMP,
  DuckDBTypeId.TIMESTAMP_S,
  DuckDBTypeId.TIMESTAMP_MS,
  DuckDBTypeId.TIMESTAMP_NS,
]);

function isoText(text: string): string {
  const [, day, time = "00:00:00", fraction = ""] = MOMENT.exec(text) ?? [];
  return day === undefined ? text : `${day}T${time}.${fraction.padEnd(3, "0")}Z`;
}

/** `inexact` is told of each number that has to be text. */
function createConverter(inexact: (text: string) => void): DuckDBValueConverter<SqlValue> {
  return (value, type, converter) => {
    if (value === null || typeof value === "boolean" || typeof value === "string") return value;
    if (typeof value === "bigint" || value instanceof DuckDBDecimalValue) {
      const text = typeof value === "bigint" ? String(value) : String(value).replace(/\.0*$|(\.\d*[1-9])0+$/, "$1");
      const number = Number(text);
      const isExact = text.includes(".") ? text.length <= 16 || String(number) === text : Number.isSafeInteger(number);
      if (!isExact) inexact(text);
      return isExact ? number : text;
    }
    if (value instanceof DuckDBDateValue || MOMENTS.has(type.typeId)) return isoText(String(value));
    if (type.typeId === DuckDBTypeId.TIMESTAMP_TZ)
      return new Date(Number((value as { micros: bigint }).micros / 1000n)).toJSON();
    if (value instanceof DuckDBIntervalValue) {
      const isClock = value.months === 0 && value.micros % 1_000_000n === 0n;
      return isClock ? timeOf(value.days + Number(value.micros) / DAY_MICROS).text : String(value);
    }
    return JsonDuckDBValueConverter(value, type, converter);
  };
}

/** Reads a result to its end, and calls `take` with each batch of it, by column. Gives warnings. */
export async function readResult(
  result: DuckDBResult,
  restorers: Map<string, (text: string) => SqlValue>,
  take: (columns: SqlValue[][]) => void,
): Promise<string[]> {
  const warnings = new Map<string, string>();
  const readers = result.columnNames().map((name, at) => {
    const converter = createConverter((text) => {
      if (warnings.has(name)) return;
      warnings.set(
        name,
        `${shown(name)} has ${text}, with more digits than a number holds, so it is text. For a number, round it or cast it to double.`,
      );
    });
    return { converter, restore: result.columnTypeId(at) === DuckDBTypeId.VARCHAR ? restorers.get(name) : undefined };
  });
  try {
    for (let chunk = await result.fetchChunk(); chunk?.rowCount; chunk = await result.fetchChunk()) {
      const batch = chunk;
      take(
        readers.map(({ converter, restore }, at) => {
          const values = batch.convertColumnValues(at, converter);
          return restore ? values.map((text) => (text === null ? null : restore(text as string))) : values;
        }),
      );
    }
  } finally {
    result.closeSync();
  }
  return [...warnings.values()];
}

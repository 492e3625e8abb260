import { shown } from "../../src/support/arguments.js";
import type { Value } from "../formats/workbook/values.js";
import type { SqlValue } from "./api.js";
import { type ColumnType, castableText, castTo, columnTypeOf } from "./column-type.js";
import { type Database, quotedName } from "./database.js";

export interface RelationColumn {
  name: string;
  /** Unset where DuckDB read the type from the file. */
  type?: ColumnType;
  /** For a mixed column: its values, or a sample of them. */
  values?: readonly Value[];
}

/** One file, or one array of a script's, as SQL sees it. */
export interface Relation {
  format: string;
  columns(): RelationColumn[];
  select(): string;
  warnings(): string[];
  /** After an attempt at the query, failed or not: whether it met something that changes `select`. */
  learn?(failure: Error | undefined): Promise<boolean>;
}

/** SQL has no table without a column, so an empty one has this, which is left out of results. */
export const NO_COLUMN = "workbench_no_column";

export function emptyRelation(path: string, format: string): Relation {
  return {
    format,
    columns: () => [],
    select: () => `select null as ${NO_COLUMN} where false`,
    warnings: () => [`${path} has no rows and no columns: the file, or the sheet that was chosen, is empty.`],
  };
}

/** Values in memory, by column. */
export async function loadValues(
  database: Database,
  { headers, columns }: { headers: string[]; columns: Value[][] },
  about: { format: string; warnings: string[] },
): Promise<Relation> {
  const table = await database.load(headers.length, Number(columns[0]?.length), (row, at) =>
    castableText(columns[at]?.[row]),
  );
  const typed = columns.map((values, at) => {
    const type = columnTypeOf(values);
    return { name: headers[at] as string, type, ...(type.family === "mixed" && { values }) };
  });
  const list = typed.map(
    ({ name, type }, at) => `${type.family === "empty" ? "null" : castTo(type, `c${at}`)} as ${quotedName(name)}`,
  );
  return {
    format: about.format,
    columns: () => typed,
    select: () => `select ${list.join(", ")} from ${table}`,
    warnings: () => about.warnings,
  };
}

/** Says how to use a column that has text among its numbers. */
export function mixedWarnings(path: string, columns: RelationColumn[]): string[] {
  return columns.flatMap(({ name, values = [] }) => {
    if (!values.some((value) => typeof value === "number")) return [];
    const stray = castableText(values.find((value) => value !== null && typeof value !== "number"));
    return `${path}: ${shown(name)} has ${shown(stray)} among its numbers, so SQL takes it as text, also in order by and max. try_cast(${quotedName(name)} as decimal(38, 6)) gives the numbers, and null for the rest.`;
  });
}

/** By a column's name, what turns the texts of a mixed column back into the numbers and booleans that they were. */
export function createRestorers(all: RelationColumn[]): Map<string, (text: string) => SqlValue> {
  const restorers = new Map<string, (text: string) => SqlValue>();
  for (const name of new Set(all.flatMap((column) => (column.values ? column.name : [])))) {
    const namesakes = all.filter((column) => column.name === name);
    if (namesakes.some(({ type }) => !type || type.family === "text")) continue;
    const values = namesakes.flatMap((column) => column.values ?? []);
    const texts = new Set(values.filter((value) => typeof value === "string"));
    restorers.set(name, (text) => {
      if (texts.has(text)) return text;
      if (text === "true" || text === "false") return text === "true";
      return /^-?\d/.test(text) && String(Number(text)) === text ? Number(text) : text;
    });
  }
  return restorers;
}

// Makes a table's rows ready to add up.
import type { Cell, Records } from "env:spreadsheets";
import { wordsOf } from "./names.js";
import { type Options, Question } from "./options.js";

export type Row = Record<string, Cell>;

const DURATION =
  /\b(hours?|hrs|duration|(time|hours) (spent|worked)|stunden|dauer|arbeitszeit|heures|duree|horas|duracion|ore|durata|uren|tunnit|timmar)\b/;

/** By the headers, since an object puts a key such as "2026" first. */
export const filledIn = (row: Row, headers: string[]): Cell[] => headers.flatMap((name) => row[name] ?? []);
export const cellsOf = (row: Row, headers: string[]): string => filledIn(row, headers).join(", ");

/** To the cent. */
export const isNear = (one: number, other: number): boolean => Math.abs(one - other) <= 0.011 + Math.abs(other) * 1e-6;
export const isYear = (value: unknown): boolean =>
  Number.isInteger(value) && Number(value) >= 1990 && Number(value) <= 2040;

export function sum(rows: Row[], column: string): number {
  return rows.reduce((total, row) => total + (typeof row[column] === "number" ? row[column] : 0), 0);
}

/** People often write a group's name on its first row only. No name then comes twice. */
export function withGroupsFilled(rows: Row[], by: string, { blanks }: Options): Row[] {
  const names = rows.map((row) => row[by] ?? null).filter((cell) => cell !== null);
  const empty = rows.length - names.length;
  const isOutline = rows[0]?.[by] != null && empty >= rows.length / 4 && new Set(names).size === names.length;
  if (!isOutline || blanks === "keep") return rows;
  if (blanks !== "fill")
    throw new Question(`${by} is blank in ${empty} of ${rows.length} rows. Does a blank mean the same as above?`, [
      { label: "Yes, the same as above", options: { blanks: "fill" } },
      { label: "No, they have none", options: { blanks: "keep" } },
    ]);
  let above: Cell = null;
  return rows.map((row) => {
    above = row[by] ?? above;
    return { ...row, [by]: above };
  });
}

/** The columns of times that are spans, as "7:30" under Hours is, and not times of day. */
export function durationsIn({ headers, rows }: Records): string[] {
  return headers.filter(
    (name) => DURATION.test(wordsOf(name).join(" ")) && rows.some((row) => hoursIn(row[name]) !== row[name]),
  );
}

export function inHours(rows: Row[], columns: string[]): Row[] {
  if (columns.length === 0) return rows;
  return rows.map((row) => ({ ...row, ...Object.fromEntries(columns.map((name) => [name, hoursIn(row[name])])) }));
}

function hoursIn(cell: Cell = null): Cell {
  const [, minus, hours, minutes, seconds] = /^(-?)(\d+):(\d\d):(\d\d)/.exec(String(cell)) ?? [];
  return hours ? (minus ? -1 : 1) * (Number(hours) + Number(minutes) / 60 + Number(seconds) / 3600) : cell;
}

export const runName = (columns: string[]): string => `${columns[0]} to ${columns.at(-1)}`;

/** For an amount such as "Jan to Mar", adds a column of each row's total across those. */
export function withRun<Some extends Records>(table: Some, amount: string | undefined): Some {
  const { headers, rows } = table;
  if (!amount || headers.includes(amount)) return table;
  const run = headers
    .flatMap((first, from) => (amount.startsWith(first) ? headers.map((_, to) => headers.slice(from, to + 1)) : []))
    .find((columns) => columns.length > 1 && runName(columns) === amount);
  if (!run) return table;
  const across = (row: Row): number => run.reduce((total, name) => total + sum([row], name), 0);
  return { ...table, headers: [...headers, amount], rows: rows.map((row) => ({ ...row, [amount]: across(row) })) };
}

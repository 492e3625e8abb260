// Makes a table's rows ready to add up, and asks about those that only the person can explain.
import type { Cell, Records } from "env:spreadsheets";
import { wordsOf } from "./names.js";
import { type Options, Question } from "./options.js";

export type Row = Record<string, Cell>;

/** More rows than this under a total are a section of their own. */
const MOST_FOOT_ROWS = 5;
const DURATION =
  /\b(hours?|hrs|duration|(time|hours) (spent|worked)|stunden|dauer|arbeitszeit|heures|duree|horas|duracion|ore|durata|uren|tunnit|timmar)\b/;

export const cellsOf = (row: Row): string =>
  Object.values(row)
    .filter((cell) => cell !== null)
    .join(", ");

export function sum(rows: Row[], column: string): number {
  return rows.reduce((total, row) => total + (typeof row[column] === "number" ? row[column] : 0), 0);
}

/** `read` keeps a row that it can't tell from a total. */
export function doubtfulIn(records: Records): Row[] {
  return [...new Set([...likeTotals(records), ...underTheTotal(records)])];
}

function likeTotals({ rows, findings }: Records): Row[] {
  const finding = findings.find(({ kind, count }) => kind === "possible-totals" && count === 1);
  if (!finding) return [];
  const firstOf = (row: Row): string => String(Object.values(row).find((cell) => cell !== null));
  const alike = rows.filter((row) => `${finding.example},`.startsWith(`${firstOf(row)},`));
  return alike.length === 1 ? alike : [];
}

/** What follows the last total may be a late entry, or the highest figure, or the tax on it all. */
function underTheTotal({ rows, setAside }: Records): Row[] {
  const totals = setAside.filter(({ kind }) => kind === "totals");
  const starts = [0, ...totals.map(({ at }) => at)];
  const addsUp = (cells: Row, some: Row[]): boolean =>
    Object.entries(cells).some(
      ([name, cell]) => typeof cell === "number" && cell !== 0 && Math.abs(sum(some, name) - cell) < 0.011,
    );
  const last = totals
    .filter(({ at }) => rows.length - at <= MOST_FOOT_ROWS)
    .findLast(({ at, cells }) =>
      [0, starts.findLast((start) => start < at)].some((start) => addsUp(cells, rows.slice(start, at))),
    );
  return last ? rows.slice(last.at) : [];
}

export function withoutDoubtful(file: string, rows: Row[], some: Row[], { doubtful }: Options): Row[] {
  if (some.length === 0 || doubtful === "count") return rows;
  if (doubtful === "drop") return rows.filter((row) => !some.includes(row));
  const them = some.length > 1 ? "them" : "it";
  const quoted = some.map((row) => `“${cellsOf(row).slice(0, 60)}”`).join(" and ");
  throw new Question(`In ${file}, ${quoted} may be worked out from other rows, as a total is. Shall I count ${them}?`, [
    { label: `No, leave ${them} out`, options: { doubtful: "drop" } },
    { label: `Yes, count ${them}`, options: { doubtful: "count" } },
  ]);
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

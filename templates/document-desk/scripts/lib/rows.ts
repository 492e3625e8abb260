// Makes a table's rows ready to add up, and asks about those that only the person can explain.
import type { Cell, Records } from "env:spreadsheets";
import { wordsOf } from "./names.js";
import { type Options, Question } from "./options.js";

export type Row = Record<string, Cell>;

/** More rows than this under a total are a section of their own. */
const MOST_FOOT_ROWS = 5;
const DURATION =
  /\b(hours?|hrs|duration|(time|hours) (spent|worked)|stunden|dauer|arbeitszeit|heures|duree|horas|duracion|ore|durata|uren|tunnit|timmar)\b/;

/** By the headers, since an object puts a key such as "2026" first. */
const filledIn = (row: Row, headers: string[]): Cell[] => headers.flatMap((name) => row[name] ?? []);
export const cellsOf = (row: Row, headers: string[]): string => filledIn(row, headers).join(", ");

/** To the cent. */
export const isNear = (one: number, other: number): boolean => Math.abs(one - other) <= 0.011 + Math.abs(other) * 1e-6;
export const isYear = (value: unknown): boolean =>
  Number.isInteger(value) && Number(value) >= 1990 && Number(value) <= 2040;

export function sum(rows: Row[], column: string): number {
  return rows.reduce((total, row) => total + (typeof row[column] === "number" ? row[column] : 0), 0);
}

/** `read` keeps a row that it can't tell from a total. */
export function doubtfulIn(records: Records): Row[] {
  return [...new Set([...likeTotals(records), ...underTheTotal(records)])];
}

function likeTotals({ rows, headers, findings }: Records): Row[] {
  const finding = findings.find(({ kind }) => kind === "possible-totals");
  if (!finding) return [];
  if (finding.count > 1) return sumsOfRuns(rows);
  const firstOf = (row: Row): string => String(filledIn(row, headers)[0]);
  const alike = rows.filter((row) => `${finding.example},`.startsWith(`${firstOf(row)},`));
  return alike.length === 1 ? alike : [];
}

/** Rows that add up those since the last such row, and one that then takes the last two from each other. */
function sumsOfRuns(rows: Row[]): Row[] {
  const found: Row[] = [];
  let run: Row[] = [];
  let sums: Record<string, number> = {};
  for (const row of rows) {
    const figures = Object.keys(row).filter((name) => typeof row[name] === "number" && row[name] !== 0);
    const isSum = (name: string): boolean => run.length > 1 && isNear(sums[name] ?? 0, sum([row], name));
    const isBalance = (name: string): boolean =>
      run.length === 0 &&
      found.length > 1 &&
      isNear(sum(found.slice(-2, -1), name) - sum(found.slice(-1), name), sum([row], name));
    if (figures.length > 0 && (figures.every(isSum) || figures.every(isBalance))) {
      found.push(row);
      [run, sums] = [[], {}];
      continue;
    }
    run.push(row);
    for (const name of figures) sums[name] = (sums[name] ?? 0) + sum([row], name);
  }
  return found;
}

/** What follows the last total may be a late entry, or the highest figure, or the tax on it all. */
function underTheTotal({ rows, setAside }: Records): Row[] {
  const totals = setAside.filter(({ kind }) => kind === "totals");
  const starts = [0, ...totals.map(({ at }) => at)];
  const addsUp = (cells: Row, some: Row[]): boolean =>
    Object.entries(cells).some(
      ([name, cell]) => typeof cell === "number" && cell !== 0 && isNear(sum(some, name), cell),
    );
  const last = totals
    .filter(({ at }) => rows.length - at <= MOST_FOOT_ROWS)
    .findLast(({ at, cells }) =>
      [0, starts.findLast((start) => start < at)].some((start) => addsUp(cells, rows.slice(start, at))),
    );
  return last ? rows.slice(last.at) : [];
}

export function withoutDoubtful(file: string, records: Records, some: Row[], { doubtful }: Options): Records {
  if (some.length === 0 || doubtful === "count") return records;
  if (doubtful === "drop") return asTotals(records, some);
  const them = some.length > 1 ? "them" : "it";
  const quoted = some
    .slice(0, MOST_FOOT_ROWS)
    .map((row) => `“${cellsOf(row, records.headers).slice(0, 60)}”`)
    .join(" and ");
  throw new Question(`In ${file}, ${quoted} may be worked out from other rows, as a total is. Shall I count ${them}?`, [
    { label: `No, leave ${them} out`, options: { doubtful: "drop" } },
    { label: `Yes, count ${them}`, options: { doubtful: "count" } },
  ]);
}

function asTotals(records: Records, some: Row[]): Records {
  const indexes = some.map((row) => records.rows.indexOf(row));
  const added = some.map((cells, at) => ({ kind: "totals" as const, row: 0, at: Number(indexes[at]), cells }));
  const setAside = [...records.setAside, ...added]
    .sort((a, b) => a.at - b.at)
    .map((each) => ({ ...each, at: each.at - indexes.filter((index) => index < each.at).length }));
  return { ...records, setAside, rows: records.rows.filter((row) => !some.includes(row)) };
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

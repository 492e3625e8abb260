// The brief's figures, and its page.
import type { Block } from "env:documents";
import type { Cell } from "env:spreadsheets";
import { dateColumnOf, labelOf } from "./choose.js";
import { type Row, sum } from "./rows.js";
import type { Table } from "./table.js";

type Group = { name: string; rows: Row[]; total: number };
type Show = (value: number) => string;

const MOST_GROUPS = 8;
const MOST_PERIODS = 12;

export const counted = (count: number): string => `${count.toLocaleString("en-US")} ${count === 1 ? "row" : "rows"}`;

/** Without a column, each row counts as one. */
const sizeOf = (rows: Row[], column: string): number => (column ? sum(rows, column) : rows.length);

/** With as many decimals as the column's figures were written with, or two if they were calculated. */
function formatFor(rows: Row[], column: string): Show {
  const fits = (digits: number): boolean =>
    rows.every(
      (row) => typeof row[column] !== "number" || Math.abs(Number(row[column].toFixed(digits)) - row[column]) < 1e-9,
    );
  const digits = [0, 2, 3, 4].find(fits) ?? 2;
  const format = new Intl.NumberFormat("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  return (value) => format.format(value);
}

export const totalOf = (rows: Row[], column: string): string => formatFor(rows, column)(sum(rows, column));

/** Of the rows that have a figure. */
export function averageOf(rows: Row[], column: string): string {
  const count = rows.filter((row) => typeof row[column] === "number").length;
  const digits = { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  return count > 0 ? (sum(rows, column) / count).toLocaleString("en-US", digits) : "";
}

/** A chart and a table of the amount by group, under a line on the leaders. */
export function breakdown(table: Table, by: string, amount: string, hasAverages: boolean): Block[] {
  const { rows } = table;
  const show = formatFor(rows, amount);
  const all = groupsOf(table, by, amount);
  const isInOrder = !table.headers.includes(by) && all.length <= MOST_PERIODS;
  const groups = isInOrder ? all.toSorted((a, b) => a.name.localeCompare(b.name)) : largestOf(all);
  const total = sizeOf(rows, amount);
  const hasShares = total > 0 && groups.every((group) => group.total >= 0);
  const line = (group: Group): Cell[] => [
    ...[group.name, group.rows.length],
    ...(amount ? [show(group.total)] : []),
    ...(hasAverages ? [averageOf(group.rows, amount)] : []),
    ...(hasShares ? [`${((100 * group.total) / total).toFixed(1)}%`] : []),
  ];
  const headers = [
    labelOf(by),
    "Rows",
    ...(amount ? [labelOf(amount)] : []),
    ...(hasAverages ? ["Average"] : []),
    ...(hasShares ? ["Share"] : []),
  ];
  const series = [{ name: labelOf(amount || "Rows"), values: groups.map((group) => group.total) }];
  const chart: Block = { chart: { type: "bar", labels: groups.map(({ name }) => name), series }, height: 170 };
  const [first, second] = all;
  return [
    { heading: `${labelOf(amount || "Rows")} by ${labelOf(by)}` },
    ...(first && second && first.total > second.total
      ? [
          {
            text: `${first.name} leads with ${show(first.total)}, and ${second.name} follows with ${show(second.total)}.`,
          },
        ]
      : []),
    ...(new Set(series[0]?.values).size > 1 ? [chart] : []),
    { table: { headers, rows: groups.map(line), total: line({ name: "Total", rows, total }) } },
  ];
}

/** Largest first. */
function groupsOf(table: Table, by: string, amount: string): Group[] {
  const date = table.headers.includes(by) ? undefined : dateColumnOf(table);
  const nameOf = (row: Row): string => {
    const value = row[date ?? by];
    if (date) return periodOf(String(value), by);
    if (typeof value === "number") return `${labelOf(by)} ${value}`;
    return String(value ?? "")
      .replace(/T00:00:00\.000Z$|(?<=:\d\d)\.000Z$/, "")
      .replace(/\s+/g, " ");
  };
  const members = Map.groupBy(table.rows, (row) => nameOf(row) || "(blank)");
  const groups = Array.from(members, ([name, some]) => ({
    name: name.slice(0, 60),
    rows: some,
    total: sizeOf(some, amount),
  }));
  return groups.sort((a, b) => b.total - a.total);
}

function periodOf(date: string, period: string): string {
  const [, year = "", month] = /^(\d{4})-(\d\d)/.exec(date) ?? [];
  if (!year || period === "year") return year;
  return period === "month" ? `${year}-${month}` : `${year} Q${Math.ceil(Number(month) / 3)}`;
}

/** If there are many, the smallest are put together. */
function largestOf(groups: Group[]): Group[] {
  if (groups.length <= MOST_GROUPS) return groups;
  const rest = groups.slice(MOST_GROUPS - 1);
  const total = rest.reduce((all, group) => all + group.total, 0);
  return [
    ...groups.slice(0, MOST_GROUPS - 1),
    { name: `${rest.length} others`, rows: rest.flatMap(({ rows }) => rows), total },
  ];
}

export function titleOf(file: string): string {
  const words = file
    .replace(/\.\w+$/, "")
    .replace(/[-_]+/g, " ")
    .replace(/\bq([1-4])\b/gi, "Q$1");
  return `${words.charAt(0).toUpperCase()}${words.slice(1)}: a brief`;
}

/** From the first date to the last. */
export function spanOf(table: Table): string | undefined {
  const column = dateColumnOf(table);
  const days = table.rows.flatMap((row) => (column && /^\d{4}-\d\d-\d\d/.exec(String(row[column]))?.[0]) || []).sort();
  const format = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeZone: "UTC" });
  return column && [...new Set([days[0], days.at(-1)])].map((day) => format.format(new Date(String(day)))).join(" to ");
}

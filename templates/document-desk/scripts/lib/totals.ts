// Finds the rows that may be totals, and asks about them, since only the person can tell.
import type { Records } from "env:spreadsheets";
import { type Options, Question } from "./options.js";
import { cellsOf, filledIn, isNear, type Row, sum } from "./rows.js";

/** More rows than this under a total are a section of their own. */
const MOST_FOOT_ROWS = 5;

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

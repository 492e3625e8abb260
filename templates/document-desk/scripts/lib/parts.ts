// Money in and money out don't add up, unless one of them has a minus sign.
import type { Records } from "env:spreadsheets";
import { wordsOf } from "./names.js";
import { type Options, Question } from "./options.js";
import { isNear, type Row, sum } from "./rows.js";

type Parts = Map<string, Row[]>;

const IN = /\b(cr|credits?|income|revenues?|receipts?|deposits?|haben|einnahmen?|recettes?|ingresos?)\b/;
const OUT = /\b(dr|debits?|expenses?|expenditure|costs?|withdrawals?|soll|ausgaben?|depenses?|gastos?)\b/;
/** A statement has few totals, and every pair of them is tried. */
const MOST_TOTALS = 20;

function namesBothSides(parts: Parts): boolean {
  const names = [...parts.keys()].map((name) => wordsOf(name).join(" "));
  return names.some((name) => IN.test(name) && !OUT.test(name)) && names.some((name) => OUT.test(name));
}

/** The runs of rows that each end in a total, if they are named as income and costs or one is taken from another. */
function sectionsOf({ rows, setAside, headers }: Records): Parts | undefined {
  const totals = setAside.filter(({ kind }) => kind === "totals");
  if (totals.length > MOST_TOTALS) return undefined;
  const parts: Parts = new Map();
  const balances: Row[] = [];
  for (const [index, { at, cells }] of totals.entries()) {
    const some = rows.slice(totals[index - 1]?.at ?? 0, at);
    const name = String(Object.values(cells).find((cell) => typeof cell === "string") ?? "Section");
    if (some.length === 0) balances.push(cells);
    else parts.set(parts.has(name) ? `${name} ${parts.size + 1}` : name, some);
  }
  const isDifference = (cells: Row, column: string): boolean => {
    const [first = 0, ...rest] = Array.from(parts.values(), (some) => sum(some, column));
    const isLeft = (_: number, at: number): boolean =>
      isNear(sum([cells], column), first - rest.slice(0, at + 1).reduce((all, each) => all + each));
    return first > 0 && rest.every((each) => each > 0) && rest.some(isLeft);
  };
  const hasBalance = balances.some((cells) => headers.some((column) => isDifference(cells, column)));
  return hasBalance || namesBothSides(parts) ? parts : undefined;
}

/** By a column that says only "DR" or "CR", or the like. */
function sidesOf({ rows, headers }: Records): Parts | undefined {
  return headers
    .filter((name) => new Set(rows.map((row) => row[name] ?? "").filter(Boolean)).size === 2)
    .map((name) => Map.groupBy(rows, (row) => String(row[name] ?? "(blank)")))
    .find(namesBothSides);
}

/** The rows to add up: all of them, or the part that the person picks. */
export function rowsInOnePart(records: Records, { part }: Options): Row[] {
  const parts = part === "" ? undefined : (sectionsOf(records) ?? sidesOf(records));
  const isSigned = (column: string): boolean => {
    const signs = Array.from(parts?.values() ?? [], (some) => Math.sign(sum(some, column)));
    return signs.includes(1) && signs.includes(-1);
  };
  if (!parts || records.headers.some(isSigned)) return records.rows;
  const rows = parts.get(part ?? "");
  if (rows) return rows;
  throw new Question("The table seems to have both money in and money out. Which rows shall I add up?", [
    ...Array.from(parts.keys(), (each) => ({ label: `Only ${each}`, options: { part: each } })),
    { label: "All of them", options: { part: "" } },
  ]);
}

import { parseClock } from "../../formats/table/dates.js";
import { namesIdentifiers, parseNumber } from "../../formats/table/numbers.js";
import type { Sample } from "./sample.js";

/** A column of the table, as the file's first records show it. */
export interface SeenColumn {
  /** In the file's rows. */
  index: number;
  sql: string;
  heading: string;
  texts: Set<string>;
  /** It has numbers or durations that could be added up. */
  isAmount: boolean;
  isDuration: boolean;
  isFilled: boolean;
  /** Records have something here, if not always. */
  isUsual: boolean;
  /** None of its cells begins with a letter. */
  isFigures: boolean;
  decimal: "point" | "comma";
}

/** As in `read`: the share of records that must fill a column for a blank in it to count. */
const USUALLY = { described: 0.4, amount: 0.9 };
export const DAY_SECONDS = 86_400;

export function seenColumns({ analysis, rows, firstRows }: Sample): SeenColumn[] {
  const records = analysis.table.rows.filter((row) => row < firstRows).map((row) => rows[row] as string[]);
  return analysis.columns.map(({ kind, decimal = "point" }, at) => {
    const index = Number(analysis.table.indexes[at]);
    const texts = new Set(records.map((cells) => cells[index] ?? ""));
    const isAmount = /number|time/.test(kind) && !namesIdentifiers(String(analysis.table.headers[at]));
    const share = records.filter((cells) => cells[index]).length / records.length;
    return {
      ...{ index, sql: `c${index}`, texts, isAmount, decimal },
      heading: rows[analysis.layout.headerRow]?.[index] ?? "",
      isDuration: kind === "time",
      isFilled: !texts.has(""),
      isUsual: share >= USUALLY[isAmount ? "amount" : "described"],
      isFigures: [...texts].every((text) => text < ":"),
    };
  });
}

/** A duration is in seconds, and what is no amount is 0. */
export function amountIn(text: string, { decimal, isDuration }: SeenColumn): number {
  if (isDuration) return Math.round((parseClock(text.trim()) ?? 0) * DAY_SECONDS);
  const plain = decimal === "point" ? Number(text) : Number.NaN;
  if (Number.isFinite(plain)) return plain;
  const number = parseNumber(text.trim());
  return number?.[decimal] ?? number?.point ?? number?.comma ?? 0;
}

// The tests, in SQL, for the rows of a large file that may not be records.
import { sum } from "../../../src/support/lists.js";
import { TOTAL_PATTERN } from "../../formats/table/labels.js";
import { namesIdentifiers, parseNumber } from "../../formats/table/numbers.js";
import type { Value } from "../../formats/workbook/values.js";
import { quotedText } from "../database.js";
import type { Sample } from "./sample.js";
import { SumFinder } from "./sum-finder.js";

/** A column of the table, as the file's first records show it. */
export interface SeenColumn {
  /** In the file's rows. */
  index: number;
  sql: string;
  heading: string;
  texts: Set<string>;
  isAmount: boolean;
  isFilled: boolean;
  /** None of its cells begins with a letter. */
  isFigures: boolean;
  /** Each record has a number of its own here. */
  isSerial: boolean;
  decimal: "point" | "comma";
}

/** A total under the records is among the last so many rows. */
export const LAST_ROWS = 4;
/** Each is read in every query. */
const MAX_WATCHED = 3;

export function seenColumns({ analysis, rows, firstRows }: Sample): SeenColumn[] {
  const records = analysis.table.rows.filter((row) => row < firstRows).map((row) => rows[row] as string[]);
  return analysis.columns.map(({ kind, decimal = "point" }, at) => {
    const index = Number(analysis.table.indexes[at]);
    const texts = new Set(records.map((cells) => cells[index] ?? ""));
    const isAmount = kind === "number" && !namesIdentifiers(String(analysis.table.headers[at]));
    const heading = rows[analysis.layout.headerRow]?.[index] ?? "";
    const isFigures = [...texts].every((text) => text < ":");
    const isFilled = !texts.has("");
    const isSerial =
      !isAmount && isFilled && texts.size === records.length && [...texts].every((text) => /^\d+$/.test(text));
    return { index, sql: `c${index}`, heading, texts, isAmount, isFilled, isFigures, isSerial, decimal };
  });
}

/** A name such as "Total Fitness" is no label if records have it. */
function hasLabel({ sql, texts }: SeenColumn): string {
  const pattern = new RegExp(TOTAL_PATTERN, "iu");
  const names = [...texts].filter((text) => pattern.test(text)).map(quotedText);
  const test = `regexp_matches(${sql}, ${quotedText(TOTAL_PATTERN)}, 'i')`;
  return names.length > 0 ? `(${test} and not list_contains([${names}], ${sql}))` : test;
}

/** `quick` is for every row of every query. `close` picks, of the rows that it finds, those worth judging. */
export function testsFor(all: SeenColumn[]): { quick: string; close: string; witnesses: SeenColumn[] } {
  const describing = all.filter(({ isAmount }) => !isAmount).sort((a, b) => b.texts.size - a.texts.size);
  const filled = [...describing, ...all.filter(({ isAmount }) => isAmount)].filter(({ isFilled }) => isFilled);
  // A total keeps only what its group shares, so it lacks what varies most.
  const witnesses = filled.slice(0, 2);
  const words = describing.filter(({ isFigures }) => !isFigures);
  const isBlank = `coalesce(${all.map(({ sql }) => sql)}) is null`;
  const misfits = (witnesses.length > 0 ? witnesses : all).flatMap(({ sql, heading, isFigures }) => {
    if (isFigures && witnesses.length > 0 && heading >= ":") return `${sql} >= ':'`;
    return heading ? `${sql} = ${quotedText(heading)}` : [];
  });
  const hasFigureWitness = witnesses.some(({ isFigures, isAmount }) => isFigures && !isAmount);
  const quick = [
    ...(witnesses.length > 0 ? witnesses.map(({ sql }) => `${sql} is null`) : [isBlank]),
    ...misfits,
    ...(hasFigureWitness ? [] : words.slice(0, 3).map(hasLabel)),
  ];
  const usual = filled.some(({ isAmount }) => !isAmount) ? filled.filter(({ isAmount }) => !isAmount) : filled;
  const lacksHalf =
    usual.length > 0
      ? `2 * (${usual.map(({ sql }) => `(${sql} is null)::int`).join(" + ")}) >= ${usual.length}`
      : isBlank;
  return { quick: quick.join(" or "), close: [lacksHalf, ...misfits, ...words.map(hasLabel)].join(" or "), witnesses };
}

/** The SQL for a cell's amount, or null if it has a unit or is no number. */
export function plainAmount({ sql, decimal }: SeenColumn): string {
  const plain = decimal === "comma" ? `replace(replace(${sql}, '.', ''), ',', '.')` : `replace(${sql}, ',', '')`;
  return `try_cast(${plain} as double)`;
}

export const amountIn = (text: string, { decimal }: SeenColumn): number =>
  Number(parseNumber(text.trim())?.[decimal] ?? 0);

/** Whether a total could look just like a record. Among numbered records, it lacks its number. */
export const canHideTotals = (all: SeenColumn[]): boolean =>
  all.some(({ isAmount }) => isAmount) && !all.some(({ isSerial }) => isSerial);

/**
 * The signs of totals that look like records. Those of short groups show in the first rows (`areSeen`). That of a longer
 * group is at least the sum of those rows, which `tests` look for.
 */
export function hiddenTotals(
  all: SeenColumn[],
  { rows, top, firstRows }: Sample,
): { areSeen: boolean; tests: string[] } {
  if (!canHideTotals(all)) return { areSeen: false, tests: [] };
  const amounts = all.filter(({ isAmount }) => isAmount);
  const first = rows.slice(top, firstRows);
  const figures = first.map((cells) => amounts.map((column) => amountIn(cells[column.index] ?? "", column)));
  const finder = new SumFinder(amounts.length);
  for (const row of figures) finder.add(row, false);
  let areSeen = finder.places.size > 0;
  const tests = amounts.flatMap((column, at) => {
    const values = figures.map((row) => row[at] as number);
    const sizes = values.map(Math.abs);
    const size = sum(sizes);
    // It may be a total on top.
    areSeen ||= sizes.slice(0, LAST_ROWS).some((each) => each > size / LAST_ROWS);
    if (size === 0) return [];
    // Amounts that cancel out have a small sum, which records would often pass.
    const least = Math.max(0.9 * Math.abs(sum(values)), size / 10);
    const digitsOf = (amount: number): number => String(Math.trunc(amount)).length;
    const dress = first.reduce(
      (fewest, cells, row) =>
        sizes[row]
          ? Math.min(fewest, String(cells[column.index]).trim().length - digitsOf(Number(sizes[row])))
          : fewest,
      Number.POSITIVE_INFINITY,
    );
    const bare = plainAmount({ ...column, sql: `regexp_replace(${column.sql}, '[^0-9.,]', '', 'g')` });
    // A text's length is much quicker to find than its amount.
    return `case when strlen(${column.sql}) >= ${digitsOf(least) + dress} then abs(coalesce(${plainAmount(column)}, ${bare})) >= ${least} end`;
  });
  return { areSeen, tests: tests.slice(-MAX_WATCHED) };
}

/** Whether the sample has a row that only the whole file's sums can judge: a doubtful one, or a last that dwarfs the rest. */
export function mayHaveTotals({ analysis: { findings, table } }: Sample): boolean {
  const endsLarge = (values: Value[]): boolean => {
    const sizes = values.map((value) => (typeof value === "number" ? Math.abs(value) : 0));
    const others = sum(sizes.slice(0, -LAST_ROWS));
    return sizes.slice(-LAST_ROWS).some((size) => size > others);
  };
  return findings.some(({ kind }) => kind === "possible-totals") || table.columns.some(endsLarge);
}

// The tests, in SQL, for the rows of a large file that may not be records.
import { TOTAL_PATTERN } from "../../formats/table/labels.js";
import { namesIdentifiers } from "../../formats/table/numbers.js";
import type { Value } from "../../formats/workbook/values.js";
import { quotedText } from "../database.js";
import type { Sample } from "./sample.js";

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
  decimal: "point" | "comma";
}

/** A total under the records is among the last so many rows. */
export const LAST_ROWS = 4;

export function seenColumns({ analysis, rows, firstRows }: Sample): SeenColumn[] {
  const records = analysis.table.rows.filter((row) => row < firstRows).map((row) => rows[row] as string[]);
  return analysis.columns.map(({ kind, decimal = "point" }, at) => {
    const index = Number(analysis.table.indexes[at]);
    const texts = new Set(records.map((cells) => cells[index] ?? ""));
    const isAmount = kind === "number" && !namesIdentifiers(String(analysis.table.headers[at]));
    const heading = rows[analysis.layout.headerRow]?.[index] ?? "";
    const isFigures = [...texts].every((text) => text < ":");
    return { index, sql: `c${index}`, heading, texts, isAmount, isFilled: !texts.has(""), isFigures, decimal };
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

/** Whether the sample has a row that only the whole file's sums can judge: a doubtful one, or a last that dwarfs the rest. */
export function mayHaveTotals({ analysis: { findings, table } }: Sample): boolean {
  const endsLarge = (values: Value[]): boolean => {
    const sizes = values.map((value) => (typeof value === "number" ? Math.abs(value) : 0));
    const others = sizes.slice(0, -LAST_ROWS).reduce((sum, size) => sum + size, 0);
    return sizes.slice(-LAST_ROWS).some((size) => size > others);
  };
  return findings.some(({ kind }) => kind === "possible-totals") || table.columns.some(endsLarge);
}

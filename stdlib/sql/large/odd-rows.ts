// The tests, in SQL, for whether a large file has rows that may not be records. They are made on every row of every
// query, so they are few and cheap, and only say that the file has to be judged.
import { sum } from "../../../src/support/lists.js";
import { TOTAL_PATTERN } from "../../formats/table/labels.js";
import { MAX_FOOT_ROWS } from "../../formats/table/total-chains.js";
import { quotedText } from "../database.js";
import type { Sample } from "./sample.js";
import { amountIn, type SeenColumn } from "./seen-columns.js";
import { SumFinder } from "./sum-finder.js";

export interface OddRowTests {
  /** True of a row that lacks what records have, or whose amount could be the total of a long group. */
  quick: string;
  /** The columns that are tested for being filled. */
  witnesses: SeenColumn[];
  /** The sample has a row that only the whole file can judge. */
  areSeen: boolean;
  /**
   * Where the amounts cancel out, a total is no larger than a record, and no test of one row can find it. This is then a
   * query that gives a row if one may be there.
   */
  probe: ((from: string) => string) | undefined;
}

/** A total on top is among the first so many rows. */
const TOP_ROWS = 4;
const MAX_WATCHED = 3;
/** Amounts cancel out if their sum is less than this share of their sizes. */
const CANCELLING = 0.5;

/** A name such as "Total Fitness" is no label if records have it. */
function hasLabel({ sql, texts }: SeenColumn): string {
  const pattern = new RegExp(TOTAL_PATTERN, "iu");
  const names = [...texts].filter((text) => pattern.test(text)).map(quotedText);
  const test = `regexp_matches(${sql}, ${quotedText(TOTAL_PATTERN)}, 'i')`;
  return names.length > 0 ? `(${test} and not list_contains([${names}], ${sql}))` : test;
}

function lackingTests(all: SeenColumn[]): { tests: string[]; witnesses: SeenColumn[] } {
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
  const tests = [
    ...(witnesses.length > 0 ? witnesses.map(({ sql }) => `${sql} is null`) : [isBlank]),
    ...misfits,
    ...(hasFigureWitness ? [] : words.slice(0, 3).map(hasLabel)),
  ];
  return { tests, witnesses };
}

/** The total of a group that is longer than the first rows is over half their sum. `texts` are the column's in them. */
function isOutsize({ sql, decimal, isDuration }: SeenColumn, texts: string[], values: number[]): string {
  const least = Math.abs(sum(values)) / 2 / (isDuration ? 3600 : 1);
  const bare = isDuration
    ? `split_part(${sql}, ':', 1)`
    : `regexp_replace(${sql}, '[^0-9${decimal === "comma" ? "," : "."}]', '', 'g')`;
  const lengthOf = (amount: number): number => String(Math.trunc(Math.abs(amount))).length;
  const dress = Math.min(
    ...texts.flatMap((text, row) => (values[row] && !isDuration ? text.trim().length - lengthOf(values[row]) : [])),
    isDuration ? ":00".length : Number.POSITIVE_INFINITY,
  );
  // A text's length is much quicker to find than its amount.
  return `case when strlen(${sql}) >= ${lengthOf(least) + dress} then abs(try_cast(replace(${bare}, ',', '.') as double)) >= ${least} end`;
}

/** The first total is the sum of all the rows above it, or is on top and the sum of those that follow. */
function probeFor(from: string, amounts: Array<{ column: SeenColumn; values: number[] }>): string {
  const parts = amounts.map(({ column: { sql, decimal }, values }, at) => {
    const bare = decimal === "comma" ? `replace(replace(${sql}, '.', ''), ',', '.')` : `replace(${sql}, ',', '')`;
    const amount = `try_cast(${bare} as double)`;
    const onTop = values.slice(0, TOP_ROWS).map((value, row) => sum(values.slice(0, row + 1)) + value);
    const sums = [`2 * a${at}`, ...onTop].map((each) => `abs(s${at} - (${each})) < 0.005`);
    return {
      // An amount with a unit or in brackets is left to the pass that can read it.
      list: `${amount} as a${at}, ${sql} is not null as f${at}`,
      sum: `sum(coalesce(a${at}, 0)) over (rows unbounded preceding) as s${at}`,
      test: `(f${at} and (a${at} is null or ${sums.join(" or ")}))`,
    };
  });
  const summed = `select *, ${parts.map((part) => part.sum)} from (select ${parts.map(({ list }) => list)} from ${from})`;
  return `select 1 from (${summed}) where ${parts.map(({ test }) => test).join(" or ")} limit 1`;
}

/** Whether the first rows have totals that look like records. Those of short groups would be all through them. */
function showTotals(figures: number[][]): boolean {
  const finder = new SumFinder(figures.length);
  const marks = { isOdd: false, isDoubtful: false, isLacking: false, isLabelled: () => false };
  const count = figures[0]?.length ?? 0;
  for (let row = 0; row < count; row++) {
    const found = finder.add(
      Float64Array.from(figures, (values) => Number(values[row])),
      marks,
    );
    if (found && (!found.isWeak || row > count / 10)) return true;
  }
  return false;
}

/** Whether one of `some` is larger than all the others could make a record. */
function dwarfs(some: number[], all: number[]): boolean {
  const size = sum(all.map(Math.abs));
  return some.some((each) => Math.abs(each) > size / TOP_ROWS);
}

/** The sample's verdict on a total holds only at its end, and for a row that the quick tests would stop at. */
function hasUnsureRows({ analysis, rows }: Sample, witnesses: SeenColumn[]): boolean {
  const isSure = ([index, kind]: [number, string]): boolean => {
    const row = Number(analysis.whole.rows[index]);
    const cells = rows[row] as string[];
    const isStopped = witnesses.some(({ index: at, heading, isFigures }) =>
      cells[at] ? cells[at] === heading || (isFigures && heading >= ":" && cells[at] >= ":") : true,
    );
    return isStopped && (kind !== "totals" || row >= rows.length - MAX_FOOT_ROWS);
  };
  const hasDoubts = analysis.findings.some(({ kind }) => kind === "possible-totals" || kind === "stale-totals");
  return hasDoubts || !analysis.setAside.every(isSure);
}

export function oddRowTests(all: SeenColumn[], sample: Sample): OddRowTests {
  const { tests, witnesses } = lackingTests(all);
  const { rows, firstRows, analysis } = sample;
  const first = analysis.table.rows.filter((row) => row < firstRows).length;
  const amounts = all
    .filter(({ isAmount }) => isAmount)
    .map((column) => {
      const texts = analysis.table.rows.map((row) => rows[row]?.[column.index] ?? "");
      const values = texts.map((text) => amountIn(text, column));
      return { column, texts: texts.slice(0, first), values: values.slice(0, first), sampled: values };
    })
    .filter(({ values }) => values.some(Boolean));
  const cancel = (values: number[]): boolean => Math.abs(sum(values)) < CANCELLING * sum(values.map(Math.abs));
  const growing = amounts.filter(({ values, sampled }) => !cancel(values) && !cancel(sampled));
  const outsize = growing.slice(-MAX_WATCHED).map(({ column, texts, values }) => isOutsize(column, texts, values));
  // A total may be given only for the amounts that cancel out.
  const unfilled = growing.length < amounts.length ? growing.filter(({ column }) => column.isFilled).slice(-1) : [];
  return {
    witnesses,
    quick: [...tests, ...outsize, ...unfilled.map(({ column }) => `${column.sql} is null`)].join(" or "),
    areSeen:
      hasUnsureRows(sample, witnesses) ||
      showTotals(amounts.map(({ values }) => values)) ||
      amounts.some(({ values }) => dwarfs(values.slice(0, TOP_ROWS), values)),
    probe: growing.length < amounts.length / 2 ? (from) => probeFor(from, amounts) : undefined,
  };
}

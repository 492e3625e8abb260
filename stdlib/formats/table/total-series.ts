import { labelOf, labelPattern } from "./labels.js";
import { isAfterGap } from "./table.js";
import { type Agreement, Tally } from "./tally.js";
import { isAboutSum } from "./total-verdicts.js";
import type { TotalSearch } from "./total-walk.js";

/** Rows whose labels follow one pattern, such as "January total" and "February total". */
interface Series {
  rows: Set<number>;
  /** The pattern has room for any name, so "Total Fitness" fits it as well as "Total North". */
  isOpen: boolean;
}

/** A row of a series, held against the records before it. */
interface Entry {
  index: number;
  /** How many rows had been added up when it was met. */
  count: number;
  sum: Agreement | undefined;
  isAbout: boolean;
}

/** Each series costs a reading of the table. */
const MAX_SERIES = 8;
/** How many of the latest starts of a section are tried for each row. */
const STARTS_BACK = 4;

/** The series of the labels that have been met, with the rows that no reading stopped at. */
function seriesIn({ table, labelled, skipped }: TotalSearch): Series[] {
  return table.columns.flatMap((values) => {
    const names = new Set([...labelled].flatMap(([index, name]) => (values[index] === name ? [name] : [])));
    const words = new Set([...names].flatMap((name) => name.match(/\p{L}+/gu) ?? []).filter(labelOf));
    if (words.size === 0) return [];
    const hasWord = new RegExp([...words].join("|"), "i");
    const patterns = new Map<string, string | undefined>();
    const found = new Map<string, Series>();
    values.forEach((value, index) => {
      if (typeof value !== "string" || !hasWord.test(value) || skipped.has(index)) return;
      if (!patterns.has(value)) patterns.set(value, labelPattern(value));
      const pattern = patterns.get(value);
      if (pattern === undefined) return;
      const series = found.get(pattern) ?? { rows: new Set<number>(), isOpen: pattern.includes("*") };
      found.set(pattern, series);
      series.rows.add(index);
    });
    return [...found.values()].filter(({ rows }) => rows.size > 1);
  });
}

/** The rows that follow a record, less those that a later one adds up, and how many rows were added up in all. */
function entriesOf({ table, signs, skipped, sure }: TotalSearch, { rows }: Series): [Entry[], number] {
  const tally = new Tally(signs.amounts, table.rows.length);
  const entries: Entry[] = [];
  const starts = [0];
  const mark = (): unknown => starts.at(-1) === tally.count || starts.push(tally.count);
  /** Where the run begins after the last total. */
  let section = 0;
  for (let index = 0; index < table.rows.length; index++) {
    let isTotal = sure.has(index);
    if (rows.has(index) && tally.count > section) {
      const sum = [...starts.slice(-STARTS_BACK).reverse(), section, 0]
        .map((start) => tally.asSum(index, start, isTotal))
        .find((each) => each && each.hits.length >= each.misses);
      while (sum && entries.length > 0 && !entries.at(-1)?.sum && Number(entries.at(-1)?.count) >= sum.start)
        entries.pop();
      const isAbout = isAboutSum(signs.amounts, tally, index, starts.findLast((start) => start < tally.count) ?? 0);
      // One that is no sum is added up for now, as the next row may show that it is a record.
      isTotal ||= sum !== undefined;
      entries.push({ index, count: tally.count, sum, isAbout });
    }
    if (index > 0 && isAfterGap(table, index)) mark();
    if (!isTotal && !skipped.has(index)) tally.add(index);
    if (isTotal) section = tally.count;
    if (isTotal || rows.has(index) || skipped.has(index)) mark();
  }
  return [entries, tally.count];
}

function judgeSeries(search: TotalSearch, series: Series): void {
  const { sure, doubtful, stale, signs } = search;
  const [entries, count] = entriesOf(search, series);
  const right = entries.filter(({ sum }) => sum);
  const digits = right.reduce((all, { sum }) => all + (sum?.cancels ? 0 : Number(sum?.digits)), 0);
  const hasSure = right.some(({ index, sum }) => sure.has(index) && Number(sum?.terms) > 1);
  if (right.length * 2 < entries.length || !(hasSure || digits >= 1)) return;
  const isProven = hasSure || (digits > 2 && (right.length > 1 || !series.isOpen));
  entries.forEach(({ index, count: before, sum, isAbout }, at) => {
    const after = before + Number(!sure.has(index));
    const endsSection = after === count || entries[at + 1]?.sum?.start === after;
    const isStale = !sum && isProven && endsSection && (isAbout || !series.isOpen);
    if (isStale) stale.add(index);
    if (!sure.has(index)) (isStale || (sum && isProven) ? sure : doubtful).set(index, signs.read(index, undefined));
  });
}

/**
 * Where at least half of the rows that are labelled alike add up the records before them, the others are subtotals that
 * are out of date. One that the next subtotal adds up is a record, whatever it is called.
 */
export function judgeLabelSeries(search: TotalSearch): void {
  for (const series of seriesIn(search).slice(0, MAX_SERIES)) judgeSeries(search, series);
}

import { DateValue, type Value } from "../workbook/values.js";

/** How well a row's figures agree with a run of the records before it. */
export interface Agreement {
  /** How many records came before the run, and how many amounts it has, zeros aside. */
  start: number;
  terms: number;
  /** The columns that agree, and how many that hold a figure don't. */
  hits: number[];
  misses: number;
  /** The run's sum in each column that agrees. */
  sums: number[];
  /** The significant digits that agree. Each makes chance ten times less likely. */
  digits: number;
  /** The amounts largely cancel out. Their sum then stays the size of one of them, and often equals one by chance. */
  cancels: boolean;
}

/** More digits than this in one figure are usually those of a division, and add nothing. */
const MAX_DIGITS = 6;
const DAY_MINUTES = 1440;
/** How many of a long run's amounts show how many it has, and whether they cancel out. */
const MAX_TERMS_READ = 200;
/** An amount of the other sign matters if it is this share of the sum. */
const CANCELLING = 0.25;
/** What floating point loses over a long sum. */
const NOISE = 1e-9;
/** Rounding never excuses more than this share of a figure. */
const MAX_ROUNDING = 0.02;

/** A column's numbers, or its durations in days. NaN for anything else. */
export function amountsIn(values: readonly Value[]): Float64Array {
  const amounts = new Float64Array(values.length);
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (typeof value === "number") amounts[index] = value;
    else amounts[index] = value instanceof DateValue && !value.hasDay ? value.serial : Number.NaN;
  }
  return amounts;
}

/** Small counts agree so often that they are worth half a digit. */
export function digitsOf(amount: number): number {
  if (Number.isInteger(amount) && Math.abs(amount) < 10) return 0.5;
  const [digits = ""] = Number(Math.abs(amount).toPrecision(MAX_DIGITS)).toExponential().split("e");
  const count = digits.replace(".", "").length;
  // A duration is in days, where 8:00 has endless digits and proves no more than 480 does.
  const minutes = Math.round(amount * DAY_MINUTES);
  const isEndless = Number(amount.toPrecision(12)) !== Number(amount.toPrecision(14));
  return isEndless && isSameAmount(amount * DAY_MINUTES, minutes) ? Math.min(count, digitsOf(minutes)) : count;
}

/** The size of a figure's last digit: 0.01 for 2.75. */
function stepOf(amount: number): number {
  return 10 ** -(String(amount).split(".")[1]?.length ?? 0);
}

function ceilingOf(amounts: Float64Array): number {
  let most = 0;
  for (let index = 0; index < amounts.length; index++) {
    const amount = amounts[index] as number;
    if (amount < 0) return Number.POSITIVE_INFINITY;
    if (amount > most) most = amount;
  }
  return most * (1 + MAX_ROUNDING);
}

export function isSameAmount(amount: number, other: number): boolean {
  return Math.abs(amount - other) <= Math.abs(amount) * NOISE;
}

/** The running sums of the records met so far, so that any run of them is added up in one step. */
export class Tally {
  count = 0;
  private readonly columns: Float64Array[];
  private readonly sums: Float64Array[];
  private readonly records: Int32Array;
  /** How many records `sums` has taken in. */
  private added = 0;
  /** A sum past its column's ceiling can never again be near an amount. `outgrown` starts a run in which all are. */
  private readonly ceilings: number[];
  private outgrown = -1;

  constructor(columns: Float64Array[], rows: number) {
    this.columns = columns;
    this.sums = columns.map(() => new Float64Array(rows + 1));
    this.ceilings = columns.map(ceilingOf);
    this.records = new Int32Array(rows);
  }

  add(index: number): void {
    this.records[this.count++] = index;
  }

  /** Where the run starts of the latest records that pass a test. */
  startOfLatest(passes: (record: number) => boolean): number {
    let start = this.count;
    while (start > 0 && passes(this.records[start - 1] as number)) start--;
    return start;
  }

  /** A quick test: whether any figure of the row is near the sum since `start`, or that of all. */
  isNear(index: number, start: number): boolean {
    if (start === this.outgrown) return false;
    let hasOutgrown = true;
    for (let at = 0; at < this.columns.length; at++) {
      const amount = (this.columns[at] as Float64Array)[index] as number;
      const since = this.sum(at, start);
      const room = Math.abs(amount) * MAX_ROUNDING;
      if (Math.abs(amount - since) < room || Math.abs(amount - this.sum(at, 0)) < room) return true;
      hasOutgrown &&= since >= (this.ceilings[at] as number);
    }
    if (hasOutgrown) this.outgrown = start;
    return false;
  }

  sum(at: number, start: number): number {
    if (this.added < this.count) this.catchUp();
    const sums = this.sums[at] as Float64Array;
    return (sums[this.count] as number) - (sums[start] as number);
  }

  private catchUp(): void {
    const { columns, records, added, count } = this;
    for (let at = 0; at < columns.length; at++) {
      const amounts = columns[at] as Float64Array;
      const sums = this.sums[at] as Float64Array;
      for (let next = added; next < count; next++)
        sums[next + 1] = (sums[next] as number) + (amounts[records[next] as number] || 0);
    }
    this.added = count;
  }

  /** `rounded` lets each term be off by half its last digit, as in a printed table. `times` is how often each was met. */
  asSum(index: number, start: number, rounded: boolean, times = 1): Agreement | undefined {
    const slack = Math.sqrt(this.count - start);
    return this.agreement(index, start, (amount, at) => {
      const sum = this.sum(at, start) / times;
      const off = Math.abs(amount - sum);
      if (off > Math.abs(amount) * MAX_ROUNDING) return false;
      return (
        isSameAmount(amount, sum) || off <= (rounded ? stepOf(amount) * slack : Math.min(stepOf(amount) / 2, 0.005))
      );
    });
  }

  /** As their mean or, with `any`, also their least, greatest, median or count. */
  asStatistic(index: number, start: number, any: boolean): Agreement | undefined {
    return this.agreement(index, start, (amount, at) => {
      const amounts = this.run(at, start);
      const { length } = amounts;
      const room = Math.min(stepOf(amount) / 2, Math.abs(amount) * MAX_ROUNDING) + Math.abs(amount) * NOISE;
      if (Math.abs(amount - this.sum(at, start) / length) <= room) return true;
      if (!any) return false;
      amounts.sort();
      const median = (Number(amounts[length >> 1]) + Number(amounts[(length - 1) >> 1])) / 2;
      return [amounts[0], amounts.at(-1), median, length].some((each) => isSameAmount(amount, Number(each)));
    });
  }

  /** A run's amounts in one column, or its last `most`. */
  private run(at: number, start: number, most = this.count): Float64Array {
    const records = this.records.subarray(Math.max(start, this.count - most), this.count);
    return Float64Array.from(records, (record) => Number(this.columns[at]?.[record])).filter(
      (each) => !Number.isNaN(each),
    );
  }

  private agreement(
    index: number,
    start: number,
    fits: (amount: number, at: number) => boolean,
  ): Agreement | undefined {
    let found: Agreement | undefined;
    let misses = 0;
    /** Columns in proportion, such as amounts and their shares, prove no more than the plainest of them. */
    let digits: Map<string, number> | undefined;
    for (let at = 0; at < this.columns.length && start < this.count; at++) {
      const amount = Number(this.columns[at]?.[index]);
      if (Number.isNaN(amount) || (amount === 0 && Math.abs(this.sum(at, start)) < NOISE)) continue;
      if (amount === 0 || !fits(amount, at)) misses++;
      else {
        const run = this.run(at, start, MAX_TERMS_READ).filter((each) => each !== 0);
        const [terms, sum] = [run.length, this.sum(at, start)];
        found ??= { start, terms, hits: [], sums: [], misses, digits: 0, cancels: false };
        found.hits.push(at);
        found.cancels ||= run.some((each) => each / sum <= -CANCELLING || each / sum > 1 + NOISE);
        found.sums.push(sum);
        found.terms = Math.max(found.terms, terms);
        const share = (Number(run[0]) / amount).toPrecision(3);
        digits ??= new Map();
        if (terms > 1) digits.set(share, Math.min(digits.get(share) ?? MAX_DIGITS, digitsOf(amount)));
      }
    }
    return found && { ...found, misses, digits: [...(digits?.values() ?? [])].reduce((sum, each) => sum + each, 0) };
  }
}

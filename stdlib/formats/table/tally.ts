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
/** How many of a long run's amounts show whether they cancel out. */
const MAX_TERMS_READ = 200;
/** An amount of the other sign matters if it is this share of the sum. */
const CANCELLING = 0.25;
/** What floating point loses over a long sum. */
const NOISE = 1e-9;
/** Rounding never excuses more than this share of a figure. */
const MAX_ROUNDING = 0.02;

/** A number, or a duration in days. NaN for anything else. */
export function amountOf(value: Value | undefined): number {
  if (typeof value === "number") return value;
  return value instanceof DateValue && !value.hasDay ? value.serial : Number.NaN;
}

/** Small counts agree so often that they are worth half a digit. */
function digitsOf(amount: number): number {
  if (Number.isInteger(amount) && Math.abs(amount) < 10) return 0.5;
  const [digits = ""] = Number(Math.abs(amount).toPrecision(MAX_DIGITS)).toExponential().split("e");
  return digits.replace(".", "").length;
}

/** The size of a figure's last digit: 0.01 for 2.75. */
function stepOf(amount: number): number {
  return 10 ** -(String(amount).split(".")[1]?.length ?? 0);
}

export function isSame(amount: number, other: number): boolean {
  return Math.abs(amount - other) <= Math.abs(amount) * NOISE;
}

/** The running sums of the records met so far, so that any run of them is added up in one step. */
export class Tally {
  count = 0;
  private readonly columns: Value[][];
  private readonly sums: Float64Array[];
  /** Like `sums`, but counting the amounts that aren't zero. */
  private readonly terms: Int32Array[];
  private readonly records: Int32Array;

  constructor(columns: Value[][], rows: number) {
    this.columns = columns;
    this.sums = columns.map(() => new Float64Array(rows + 1));
    this.terms = columns.map(() => new Int32Array(rows + 1));
    this.records = new Int32Array(rows);
  }

  add(index: number): void {
    const { columns, count } = this;
    for (let at = 0; at < columns.length; at++) {
      const sums = this.sums[at] as Float64Array;
      const terms = this.terms[at] as Int32Array;
      const amount = amountOf((columns[at] as Value[])[index]) || 0;
      sums[count + 1] = (sums[count] as number) + amount;
      terms[count + 1] = (terms[count] as number) + (amount === 0 ? 0 : 1);
    }
    this.records[this.count++] = index;
  }

  /** A quick test: whether any figure of the row is near the sum since `start`, or that of all. */
  isNear(index: number, start: number): boolean {
    for (let at = 0; at < this.columns.length; at++) {
      const amount = amountOf((this.columns[at] as Value[])[index]);
      const all = (this.sums[at] as Float64Array)[this.count] as number;
      const room = Math.abs(amount) * MAX_ROUNDING;
      const since = all - ((this.sums[at] as Float64Array)[start] as number);
      if (Math.abs(amount - all) < room || Math.abs(amount - since) < room) return true;
    }
    return false;
  }

  sum(at: number, start: number): number {
    const sums = this.sums[at] as Float64Array;
    return (sums[this.count] as number) - (sums[start] as number);
  }

  /** `rounded` lets each term be off by half its last digit, as in a printed table. `times` is how often each was met. */
  asSum(index: number, start: number, rounded: boolean, times = 1): Agreement | undefined {
    const slack = Math.sqrt(this.count - start);
    return this.agreement(index, start, (amount, at) => {
      const sum = this.sum(at, start) / times;
      const off = Math.abs(amount - sum);
      if (off > Math.abs(amount) * MAX_ROUNDING) return false;
      return isSame(amount, sum) || off <= (rounded ? stepOf(amount) * slack : Math.min(stepOf(amount) / 2, 0.005));
    });
  }

  /** As their mean or, with `any`, also their least, greatest, median or count. */
  asStatistic(index: number, start: number, any: boolean): Agreement | undefined {
    return this.agreement(index, start, (amount, at) => {
      const values = this.columns[at] as Value[];
      const run = Float64Array.from(this.records.subarray(start, this.count), (record) => amountOf(values[record]));
      const amounts = run.filter((each) => !Number.isNaN(each));
      const { length } = amounts;
      const room = Math.min(stepOf(amount) / 2, Math.abs(amount) * MAX_ROUNDING) + Math.abs(amount) * NOISE;
      if (Math.abs(amount - this.sum(at, start) / length) <= room) return true;
      if (!any) return false;
      amounts.sort();
      const median = (Number(amounts[length >> 1]) + Number(amounts[(length - 1) >> 1])) / 2;
      return [amounts[0], amounts.at(-1), median, length].some((each) => isSame(amount, Number(each)));
    });
  }

  private cancels(at: number, start: number): boolean {
    const values = this.columns[at] as Value[];
    const run = this.records.subarray(Math.max(start, this.count - MAX_TERMS_READ), this.count);
    const sum = this.sum(at, start);
    return (
      run.some((record) => amountOf(values[record]) / sum <= -CANCELLING) ||
      run.some((record) => amountOf(values[record]) / sum > 1 + NOISE)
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
      const amount = amountOf(this.columns[at]?.[index]);
      const terms = Number(this.terms[at]?.[this.count]) - Number(this.terms[at]?.[start]);
      if (Number.isNaN(amount) || (amount === 0 && Math.abs(this.sum(at, start)) < NOISE)) continue;
      if (amount === 0 || !fits(amount, at)) misses++;
      else {
        found ??= { start, terms, hits: [], sums: [], misses, digits: 0, cancels: false };
        found.hits.push(at);
        found.cancels ||= this.cancels(at, start);
        found.sums.push(this.sum(at, start));
        found.terms = Math.max(found.terms, terms);
        const share = (amountOf(this.columns[at]?.[Number(this.records[start])]) / amount).toPrecision(3);
        digits ??= new Map();
        if (terms > 1) digits.set(share, Math.min(digits.get(share) ?? MAX_DIGITS, digitsOf(amount)));
      }
    }
    return found && { ...found, misses, digits: [...(digits?.values() ?? [])].reduce((sum, each) => sum + each, 0) };
  }
}

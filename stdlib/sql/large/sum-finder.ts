// Finds the rows of a large file that arithmetic may show to be totals. It proposes them, and `read`'s analysis judges.
import { digitsOf, isSameAmount } from "../../formats/table/tally.js";

/** A place where a run of records may begin. */
interface RunStart {
  place: number;
  /** Each column's sum up to there. */
  sums: Float64Array;
  /** The amounts of the row above the run, which may be its total. */
  head: Float64Array;
  /** It follows what is most likely a total, or the header. The others are many, and must not push it out. */
  isFirm: boolean;
}

/** What is known of a row besides its amounts. */
export interface RowMarks {
  /** Something else marks it out, so it may end a group. */
  isOdd: boolean;
  /** That may be only its name, or chance. */
  isDoubtful: boolean;
  isLacking: boolean;
  /** Asked only of a row that is near a sum. */
  isLabelled(): boolean;
}

/** A row and a run of others that may belong together. Rows are counted from 1, and a run begins after `start`. */
export interface Proposal {
  start: number;
  /** The row at `start` is the total, and not the row that was just added. */
  isOnTop: boolean;
  /** So few digits agree that it may well be chance. */
  isWeak: boolean;
}

/** As in `read`: how far a total may reach back where nothing marks the start of its run. */
export const REACH = 200;
/** Of the firm ones, and of the others. */
const STARTS_KEPT = 16;
/** The totals of wider groups, and a heading, may come between a subtotal and the next record. */
const LEVELS = 3;
/** What a difference of two long sums loses. */
const HALF_CENT = 0.005;
const MAX_ROUNDING = 0.02;
const STRONG_DIGITS = 4;
/** Small counts add up by chance all the time. After so many, only a run of runs that each end in their sum goes on. */
const MAX_WEAK = 5000;

/** Is given each row's amounts in turn. Every row is added, so one that agrees by chance hides no later total. */
export class SumFinder {
  place = 0;
  private readonly width: number;
  private readonly sums: Float64Array;
  /** The sums up to each of the latest rows. */
  private readonly recent: Float64Array[];
  private readonly starts: RunStart[];
  /** The last row that lacked something. It may be a total that is out, and so end a group. */
  private readonly lacking: Pick<RunStart, "place" | "sums">;
  private lastBreak = 0;
  private lastFirmBreak = 0;
  private wasLacking = false;
  private weak = 0;

  constructor(width: number) {
    this.width = width;
    this.sums = new Float64Array(width);
    this.recent = Array.from({ length: 2 * REACH }, () => new Float64Array(width));
    this.lacking = { place: 0, sums: new Float64Array(width) };
    this.starts = [{ place: 0, sums: new Float64Array(width), head: new Float64Array(width), isFirm: true }];
  }

  /** For one of the latest rows, or the start of a run that has just been proposed. */
  sumsTo(place: number): Float64Array {
    if (place === this.lacking.place) return this.lacking.sums;
    return this.recent[place % this.recent.length] as Float64Array;
  }

  /** Notes an empty row. */
  addGap(): void {
    if (this.lastBreak === this.place) return;
    if (this.place - this.lastBreak > LEVELS) this.addStart(new Float64Array(this.width));
    this.lastBreak = this.place;
  }

  add(amounts: Float64Array, marks: RowMarks): Proposal | undefined {
    if (this.wasLacking) {
      this.lacking.place = this.place;
      this.lacking.sums.set(this.sums);
    }
    this.wasLacking = marks.isLacking;
    const below = this.width > 0 ? this.below(amounts, marks) : undefined;
    const { sums, starts } = this;
    const own = this.recent[++this.place % this.recent.length] as Float64Array;
    for (let at = 0; at < sums.length; at++) own[at] = sums[at] = (sums[at] as number) + (amounts[at] as number);
    let found = below;
    for (let at = starts.length - 1; at > 0 && !found; at--) {
      const start = starts[at] as RunStart;
      if (this.leadOf(start.head, start.sums, 0) > 0) found = this.proposal(start.head, start, true, false);
    }
    if (found || marks.isOdd) this.lastBreak = this.place;
    if ((found && !found.isWeak) || (marks.isOdd && !marks.isDoubtful)) this.lastFirmBreak = this.place;
    if (this.place - this.lastBreak <= LEVELS) this.addStart(amounts.slice());
    return found;
  }

  private addStart(head: Float64Array): void {
    const { starts, place, sums } = this;
    const isFirm = place - this.lastFirmBreak <= LEVELS;
    starts.push({ place, sums: sums.slice(), head, isFirm });
    const isAlike = (start: RunStart, at: number): boolean => at > 0 && start.isFirm === isFirm;
    if (starts.filter(isAlike).length > STARTS_KEPT) starts.splice(starts.findIndex(isAlike), 1);
  }

  private below(amounts: Float64Array, { isOdd, isLacking, isLabelled }: RowMarks): Proposal | undefined {
    const { starts, place, width } = this;
    for (let at = starts.length - 1; at >= 0; at--) {
      const start = starts[at] as RunStart;
      // Printed terms may each be rounded.
      if (start.place === place || this.leadOf(amounts, start.sums, Math.sqrt(place - start.place)) === -width)
        continue;
      const isMarked = isLacking || isLabelled();
      const lead = this.leadOf(amounts, start.sums, 0);
      const found = (isMarked ? lead >= 0 || isLabelled() : lead > 0) && this.proposal(amounts, start, false, isMarked);
      if (found) return { ...found, isWeak: found.isWeak || lead <= 0 };
    }
    const { lacking } = this;
    if ((isLacking || isOdd) && place - lacking.place > REACH && this.leadOf(amounts, lacking.sums, 0) > -width)
      return { start: lacking.place, isOnTop: false, isWeak: false };
    if (!isLacking || !amounts.some(Boolean)) return undefined;
    for (let start = place - 2; start >= Math.max(0, place - REACH); start--) {
      if (this.leadOf(amounts, this.sumsTo(start), 0) < 0) continue;
      return isOdd || amounts.reduce(digitsIn, 0) >= STRONG_DIGITS
        ? { start, isOnTop: false, isWeak: false }
        : undefined;
    }
    return undefined;
  }

  private proposal(amounts: Float64Array, start: RunStart, isOnTop: boolean, isMarked: boolean): Proposal | undefined {
    const isWeak = this.place - start.place < 2 || amounts.reduce(digitsIn, 0) < STRONG_DIGITS;
    const goesOn = start.place === this.lastBreak + Number(isOnTop);
    return !isWeak || isMarked || goesOn || ++this.weak <= MAX_WEAK
      ? { start: start.place, isOnTop, isWeak }
      : undefined;
  }

  /** How many more of a row's figures are the sums since `before` than are not. It is `-width` if none is. */
  private leadOf(amounts: Float64Array, before: Float64Array, slack: number): number {
    const { sums, width } = this;
    let hits = 0;
    let misses = 0;
    for (let at = 0; at < width; at++) {
      const amount = amounts[at] as number;
      if (amount === 0) continue;
      const sum = (sums[at] as number) - (before[at] as number);
      const off = Math.abs(amount - sum);
      const isNear = off <= Math.abs(amount) * MAX_ROUNDING;
      if (isNear && (off <= HALF_CENT + slack * (amount % 1 ? 0.1 : 1) || isSameAmount(amount, sum))) hits++;
      else misses++;
    }
    return hits === 0 ? -width : hits - misses;
  }
}

const digitsIn = (sum: number, amount: number): number => sum + (amount && digitsOf(amount));

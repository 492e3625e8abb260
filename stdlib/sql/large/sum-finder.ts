// Finds the rows of a large file that only arithmetic shows to be totals. It proposes them, and `read`'s analysis judges.
import { isSameAmount } from "../../formats/table/tally.js";

/** A place where a run of records may begin. */
interface RunStart {
  place: number;
  /** Each column's sum up to there. */
  sums: number[];
  /** The amounts of the row above the run, which may be its total. */
  head: number[];
}

const STARTS_KEPT = 18;
/** The totals of wider groups may come between a subtotal and the next record. */
const LEVELS = 3;
/** What a difference of two long sums loses, and a printed total by rounding. */
const HALF_CENT = 0.005;

/** Whether most of a row's figures are the sums since a start. */
function addsUp(amounts: number[], sums: number[], start: RunStart): boolean {
  let lead = 0;
  for (let at = 0; at < amounts.length; at++) {
    const amount = amounts[at] as number;
    const sum = (sums[at] as number) - (start.sums[at] as number);
    if (amount !== 0) lead += Math.abs(amount - sum) <= HALF_CENT || isSameAmount(amount, sum) ? 1 : -1;
  }
  return lead > 0;
}

/** Is given each row's amounts in turn. Every row is added, so one that agrees by chance hides no later total. */
export class SumFinder {
  /** The rows, counted from 1, that add up a run above or below them. */
  readonly places = new Set<number>();
  private readonly sums: number[];
  private starts: RunStart[];
  private place = 0;
  private lastBreak = 0;

  constructor(width: number) {
    this.sums = new Array(width).fill(0);
    this.starts = [{ place: 0, sums: [...this.sums], head: [] }];
  }

  /** `isOdd` is for a row that something else marks out, and that may end a group. */
  add(amounts: number[], isOdd: boolean): void {
    const { sums, starts } = this;
    const place = ++this.place;
    const isBelow = starts.some((start) => place - start.place > 2 && addsUp(amounts, sums, start));
    if (isBelow) this.places.add(place);
    for (let at = 0; at < sums.length; at++) sums[at] = (sums[at] as number) + (amounts[at] as number);
    const headed = starts.find((start) => place - start.place > 1 && addsUp(start.head, sums, start));
    if (headed) this.places.add(headed.place);
    if (isBelow || headed || isOdd) this.lastBreak = place;
    if (place - this.lastBreak > LEVELS) return;
    this.starts = [
      starts[0] as RunStart,
      ...starts.slice(1).slice(-STARTS_KEPT),
      { place, sums: [...sums], head: amounts },
    ];
  }
}

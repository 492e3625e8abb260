import type { RowSigns, SignReader } from "./row-signs.js";
import { isAfterGap, rowValues, type Table } from "./table.js";
import { type Agreement, Tally } from "./tally.js";
import { chainFrom } from "./total-chains.js";
import type { RowFormulas } from "./total-formulas.js";

/** What both readings of a table, down and up, go by and add to. */
export interface TotalSearch {
  table: Table;
  signs: SignReader;
  formulas: Map<number, RowFormulas>;
  skipped: ReadonlySet<number>;
  sure: Map<number, RowSigns>;
  doubtful: Map<number, RowSigns>;
  /** Rows that are bold and lack something, whatever was made of them. */
  headingLike: Map<number, RowSigns>;
  /** The labels with a total's word that have been met, whatever was made of their rows. */
  labelled: Map<number, string>;
  /** Doubtful rows that a reading left out of its sums. The next one down adds them up, in case they are records. */
  leftOut: Set<number>;
  /** Totals that aren't the sum of their records. */
  stale: Set<number>;
}

// These bound the work on a table made of near misses. Each failed look ahead and each statistic reads many rows.
const MAX_FAILED_CHAINS = 20;
export const MAX_ROWS_REREAD = 2_000_000;

/** How far one reading of the rows has come, and what it has met. `at` is always a place in its `order`. */
export class RowWalk {
  readonly search: TotalSearch;
  readonly order: number[];
  readonly step: 1 | -1;
  readonly tally: Tally;
  /** Where runs of records begin, as counts of the records before them. */
  readonly starts = [0];
  /** Later subtotals of a pattern that has been recognised. */
  readonly promised = new Set<number>();
  record: number | undefined;
  /** Where the run began that the previous row summed up, if it did. */
  summed: number | undefined;
  found = 0;
  /** The last few totals, from the newest. */
  latest: number[] = [];
  /** Whether any record so far lacked something. */
  hasGaps = false;
  /** What the last total lacked. */
  blanks = "";
  /** The last row that was described like a record, and yet named as only a total is. */
  named: [index: number, signs: RowSigns] | undefined;
  /** Where the run begins after the last record that may have been a total, and so have ended a section. */
  afterOdd = 0;
  private failedChains = 0;
  reread = 0;

  constructor(search: TotalSearch, step: 1 | -1) {
    const { table, skipped, sure } = search;
    this.search = search;
    this.step = step;
    this.order = [];
    for (let index = 0; index < table.rows.length; index++) {
      if ((skipped.size === 0 || !skipped.has(index)) && (sure.size === 0 || !sure.has(index))) this.order.push(index);
    }
    if (step === -1) this.order.reverse();
    this.tally = new Tally(search.signs.amounts, this.order.length);
  }

  /** Whether a blank row, a heading or a total lies between this row and the one before it in the order. */
  isBreak(at: number): boolean {
    const [index, before] = [this.order[at] as number, this.order[at - 1] as number];
    return index - before !== this.step || isAfterGap(this.search.table, this.step === 1 ? index : before);
  }

  isAtEnd(at: number): boolean {
    return at === this.order.length - 1 || this.isBreak(at + 1);
  }

  /** Whether a label such as "North total" has in it a value of the records just before it. */
  namesGroup({ name }: RowSigns): boolean {
    const cells = this.record === undefined ? [] : rowValues(this.search.table, this.record);
    return cells.some(
      (cell) => typeof cell === "string" && cell.length > 1 && cell !== name && ` ${name} `.includes(` ${cell} `),
    );
  }

  isChain(at: number, signs: RowSigns, agreement: Agreement): boolean {
    const links = this.linksFrom(at, signs, agreement);
    for (const index of links ?? []) this.promised.add(index);
    return links !== undefined;
  }

  linksFrom(at: number, signs: RowSigns, agreement: Agreement): number[] | undefined {
    const { order, search, record } = this;
    if (this.failedChains >= MAX_FAILED_CHAINS) return undefined;
    const links = chainFrom({ signs, agreement, record, rest: order.slice(at + 1) }, search.signs, search.sure.keys());
    if (!links) this.failedChains++;
    return links;
  }
}

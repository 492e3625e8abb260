import { isNamedTotal, type RowSigns, type SignReader } from "./row-signs.js";
import { type Agreement, isSameAmount } from "./tally.js";

/** A row that adds up the run of records before it, and may be the first of several subtotals. */
export interface FirstLink {
  signs: RowSigns;
  agreement: Agreement;
  /** The record before it. */
  record: number | undefined;
  /** The rows after it, in order. */
  rest: readonly number[];
}

/** How many earlier sections a total may reach back over, unless it is that of them all. */
export const SECTIONS_BACK = 50;
/** Rows under a grand total that may be its tax, average and the like. */
export const MAX_FOOT_ROWS = 12;

/**
 * The later subtotals, if the rest of the table goes on in runs that each end in their sum, too regularly for chance.
 * `totals` are the rows already known to be such.
 */
export function chainFrom(link: FirstLink, reader: SignReader, totals: Iterable<number>): number[] | undefined {
  const { signs: first, agreement, rest } = link;
  const { hits, digits } = agreement;
  const columns = hits.map((at) => reader.amounts[at] ?? []);
  /** Each column's sum of the records so far, and as it stood at the start of each run. */
  const sums = [...agreement.sums];
  const marks = [hits.map(() => 0), [...sums]];
  const links: number[] = [];
  let [runs, pending, record, isAlike, hasGrand] = [1, 0, link.record, true, false];
  /** Rows that only repeat the one before them are no totals. */
  let addsUp = agreement.terms > 1;
  /** Two such as "Total A" and "Total B" vouch for each other. */
  let areNamed = isNamedTotal(first);
  const isSumSince = (index: number, mark: number[]): boolean =>
    columns.every((values, each) => isSameAmount(values[index] as number, Number(sums[each]) - Number(mark[each])));
  // Only a row that lacks something can be the total of just one subtotal.
  const addsSubtotals = (index: number): boolean =>
    [
      ...marks.slice(0, marks.length > SECTIONS_BACK ? 1 : 0),
      ...marks.slice(-SECTIONS_BACK, reader.lacking[index] ? -1 : -2),
    ].some((mark) => isSumSince(index, mark));
  for (const index of rest) {
    const closes = pending > 0 ? isSumSince(index, marks.at(-1) ?? []) : addsSubtotals(index);
    const signs = closes ? reader.read(index, record, first.own > 2) : undefined;
    const isLike =
      signs !== undefined &&
      ((signs.name === first.name && first.name !== "") ||
        (isNamedTotal(first) && isNamedTotal(signs)) ||
        (first.missing > 0 && signs.missing > 0) ||
        (first.isBold && signs.isBold));
    const fits = signs && (first.missing === 0 || signs.missing > 0);
    // The total of all belongs to no group, so it has a name of its own in that column too.
    const mostOwn = Math.max(pending === 0 && index === rest.at(-1) && !signs?.isNumbered ? 2 : 1, first.own);
    if (fits && signs.own <= mostOwn && (pending !== 1 || isLike || first.described < 2)) {
      links.push(index);
      hasGrand ||= pending === 0;
      addsUp ||= pending > 1;
      if (pending > 0) [runs, isAlike, areNamed] = [runs + 1, isAlike && isLike, areNamed && isNamedTotal(signs)];
      if (pending > 0) marks.push([...sums]);
      pending = 0;
      continue;
    }
    for (let each = 0; each < columns.length; each++) sums[each] = Number(sums[each]) + (columns[each]?.[index] || 0);
    pending++;
    record = index;
    // What records are called too is no label.
    if (first.missing === 0 && reader.holds(index, first.name)) return undefined;
  }
  const isKnown = [...totals].some((total) => isSameAmount(Number(columns[0]?.[total]), Number(sums[0])));
  const isTelling =
    isAlike || isKnown || (digits >= 1 && hasGrand) || (first.described < 2 && digits * Math.min(runs, 3) > 5);
  const mayHaveFoot = areNamed || (isAlike && runs > 2);
  const holds = runs > 1 && addsUp && isTelling && pending <= (mayHaveFoot ? MAX_FOOT_ROWS : 0);
  return holds ? links : undefined;
}

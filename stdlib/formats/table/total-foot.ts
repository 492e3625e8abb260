import type { RowSigns } from "./row-signs.js";
import { isSameAmount } from "./tally.js";
import { MAX_FOOT_ROWS } from "./total-chains.js";
import { MAX_ROWS_REREAD, type RowWalk } from "./total-walk.js";

export function isStatisticRow(walk: RowWalk, at: number, signs: RowSigns, isApart: boolean): boolean {
  const { tally, summed, order } = walk;
  const { label, missing, own, described } = signs;
  const isNamed = label === "statistic" && own === 0;
  const isInFoot = summed === 0 && order.length - at <= MAX_FOOT_ROWS;
  const isSummary = isInFoot && (missing > 0 || (described <= 1 && walk.found > 1 && walk.starts.length === 2));
  const isBare = missing > 0 && described <= 1 && at === order.length - 1 && tally.count > 2;
  const isLone = walk.step === 1 && described <= 1 && own <= 1 && at === order.length - 1 && tally.count > 2;
  const mean = isLone ? tally.asSum(order[at] as number, 0, false, tally.count) : undefined;
  if (mean?.misses === 0 && mean.digits > 4) return true;
  if (own > 1 || !(isNamed || isInFoot || isBare) || walk.reread > MAX_ROWS_REREAD) return false;
  const next = order[at + 1];
  const hasCompany =
    summed !== undefined || (next !== undefined && walk.search.signs.read(next, walk.record).label === "statistic");
  // "Max" is also a name, and some record is always the greatest.
  const isBareFoot = signs.blanks.trim().includes(" ") && at === order.length - 1 && !/^m(ax|in)$/i.test(signs.name);
  if (isNamed && described === 0 && ((missing > 0 && hasCompany) || isBareFoot)) return true;
  const any = isNamed ? hasCompany || isApart || missing > 1 : isSummary;
  return [summed ?? Number(walk.starts.findLast((start) => start < tally.count) ?? 0), 0].some((start) => {
    walk.reread += tally.count - start;
    const found = tally.asStatistic(order[at] as number, start, any);
    if (!found || found.terms < 2) return false;
    if (found.hits.length < found.misses) return isNamed && hasCompany && found.digits > 4;
    return isNamed || isSummary || (isInFoot && at === order.length - 1) || found.digits > (described === 0 ? 2 : 3);
  });
}

/** If all that follows the total of everything is its least, greatest and the like, those may be no records. */
export function doubtFoot(walk: RowWalk, at: number): void {
  const { order, search, tally, record } = walk;
  if (walk.step === -1 || walk.summed !== 0 || order.length - at > MAX_FOOT_ROWS || tally.count < 3) return;
  const foot = order.slice(at).map((index) => [index, search.signs.read(index, record)] as const);
  if (foot.every(([index, { own }]) => own <= 1 && tally.asStatistic(index, 0, true)?.misses === 0))
    for (const [index, signs] of foot) search.doubtful.set(index, signs);
}

/** Under the total of everything come tax, discounts and the amount due, none of them as full as a record. */
export function isInFoot(walk: RowWalk, at: number, { missing, own }: RowSigns): boolean {
  const { order, search, record } = walk;
  if (walk.step === -1 || walk.summed !== 0 || order.length - at > MAX_FOOT_ROWS || walk.tally.count < 2) return false;
  const isShort = (index: number): boolean => search.signs.read(index, record).missing > 0;
  return missing > 0 && own <= 1 && order.slice(at + 1).every(isShort);
}

/** Right under a total, the difference between it and an earlier one: a profit, or a net amount. */
export function isBalanceRow(walk: RowWalk, index: number, { own, described }: RowSigns): boolean {
  const { signs } = walk.search;
  if (walk.step === -1 || walk.summed === undefined || own > 1 || described > 1) return false;
  const [last = 0, ...earlier] = walk.latest;
  const filled = signs.amounts.filter((amounts) => amounts[index]);
  const isDifference = (other: number): boolean =>
    filled.every((amounts) => isSameAmount(Number(amounts[index]), Number(amounts[other]) - Number(amounts[last])));
  return filled.length > 0 && earlier.some(isDifference);
}

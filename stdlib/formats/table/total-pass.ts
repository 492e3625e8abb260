import { isNamedTotal, isOnlyForTotals, type RowSigns } from "./row-signs.js";
import { MAX_FOOT_ROWS } from "./total-chains.js";
import { doubtFoot, isBalanceRow, isInFoot, isStatisticRow } from "./total-foot.js";
import { bestSum, isAboutSum, isTotalByFormula, isTotalByLabel, isTotalBySum } from "./total-verdicts.js";
import { RowWalk, type TotalSearch } from "./total-walk.js";

/** How many totals back the one may be from which a balance is struck. */
const BALANCED_BACK = 3;

function isLikeNamed(walk: RowWalk, index: number): boolean {
  return walk.named !== undefined && walk.search.signs.isLabelledLike(index, ...walk.named);
}

/** Dated rows of one name that each add up those before them may be subtotals, or the payments that settle them. */
function doubtChain(walk: RowWalk, at: number, signs: RowSigns): void {
  const [index, { doubtful }] = [walk.order[at] as number, walk.search];
  const sum = doubtful.has(index) ? undefined : walk.tally.asSum(index, walk.starts.at(-1) as number, false);
  const links = sum && sum.terms > 1 && !sum.cancels ? walk.linksFrom(at, signs, sum) : undefined;
  for (const each of links ? [index, ...links] : []) doubtful.set(each, signs);
}

/** Whether the row is left out of the sums, as a total is. What it is, or may be, is noted. */
function takes(walk: RowWalk, at: number, isApart: boolean): boolean {
  const { search, starts, tally } = walk;
  const index = walk.order[at] as number;
  const isNear = tally.isNear(index, starts.at(-1) as number);
  const isSuspect = isNear || isLikeNamed(walk, index) || Number(search.formulas.get(index)?.summaries) > 0;
  const signs = search.signs.read(index, walk.record ?? walk.order[at + 1], isSuspect);
  const endsChain = at === walk.order.length - 1 && walk.promised.has(index);
  if (signs.own > 1 && !isNamedTotal(signs) && (signs.own > 2 || !(signs.label || endsChain))) {
    if (isNear) doubtChain(walk, at, signs);
    return false;
  }
  if (isNamedTotal(signs)) search.labelled.set(index, signs.name);
  const sum = bestSum(walk, at, signs);
  const verdict =
    walk.promised.has(index) ||
    isTotalByFormula(walk, index, signs, sum) ||
    isStatisticRow(walk, at, signs, isApart) ||
    isInFoot(walk, at, signs) ||
    ((signs.isBold || walk.isAtEnd(at)) && isBalanceRow(walk, index, signs)) ||
    (isNamedTotal(signs) ? isTotalByLabel(walk, at, signs, sum) : isTotalBySum(walk, at, signs, sum));
  if (verdict !== false && search.signs.isNextMonth(index, walk.record, signs)) return false;
  if (verdict === undefined) search.doubtful.set(index, signs);
  if (signs.isBold && signs.missing > 0) search.headingLike.set(index, signs);
  if (verdict === false) doubtFoot(walk, at);
  if (signs.own > 0 && isOnlyForTotals(signs)) {
    walk.named = [index, signs];
    // One that is out of date still ends its section. With no sign of a sum, it may be a shop: "Total Wine May".
    const mayBeSum = walk.found > 0 || isAboutSum(search.signs.amounts, tally, index, starts.at(-1) as number);
    const isTried = walk.step === 1 && search.leftOut.has(index);
    if (!verdict && (signs.label === "firm" || (mayBeSum && !isTried))) {
      if (signs.label !== "firm") search.leftOut.add(index);
      starts.push(tally.count);
      return true;
    }
  }
  if (!verdict) return false;
  search.sure.set(index, signs);
  walk.found++;
  walk.latest = [index, ...walk.latest.slice(0, BALANCED_BACK)];
  walk.blanks = signs.blanks;
  walk.summed = sum?.start ?? walk.summed ?? starts.findLast((start) => start < tally.count) ?? 0;
  while (Number(starts.at(-1)) > walk.summed) starts.pop();
  starts.push(tally.count);
  return true;
}

/** One reading of the rows, in which a total comes after what it adds up. Read upwards, it finds those on top. */
export function runTotalPass(search: TotalSearch, step: 1 | -1): void {
  const walk = new RowWalk(search, step);
  const { order, tally, starts } = walk;
  for (let at = 0; at < order.length; at++) {
    const index = order[at] as number;
    const isApart = at > 0 && walk.isBreak(at);
    const start = starts[starts.length - 1] as number;
    const isWorthALook =
      isApart ||
      walk.summed !== undefined ||
      at < 1 ||
      at >= order.length - MAX_FOOT_ROWS ||
      search.signs.lacking[index] === 1 ||
      (search.formulas.size > 0 && search.formulas.has(index)) ||
      isLikeNamed(walk, index) ||
      tally.isNear(index, start);
    if (isWorthALook && takes(walk, at, isApart)) continue;
    if (isApart && start < tally.count) starts.push(tally.count);
    tally.add(index);
    walk.hasGaps ||= search.signs.lacking[index] === 1;
    if (isWorthALook && (search.signs.lacking[index] === 1 || search.doubtful.has(index))) walk.afterOdd = tally.count;
    walk.record = index;
    walk.summed = undefined;
  }
}

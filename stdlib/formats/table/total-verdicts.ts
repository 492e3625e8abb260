import { labelPattern } from "./labels.js";
import { isNamedTotal, isOnlyForTotals, type RowSigns } from "./row-signs.js";
import type { Agreement, Tally } from "./tally.js";
import { MAX_FOOT_ROWS, SECTIONS_BACK } from "./total-chains.js";
import { MAX_ROWS_REREAD, type RowWalk } from "./total-walk.js";

/** How many records a total may reach back over where nothing marks the start of its section. */
const RECORDS_BACK = 200;
/** A total that was typed, and not kept up to date, is still about this near. */
const STALE = 0.2;

/** Whether chance is too unlikely a cause for an agreement that has nothing else to show. */
function isBeyondChance({ terms, digits, hits, misses }: Agreement): boolean {
  return hits.length > misses && digits >= (terms > 3 ? 3 : terms === 3 ? 4 : 5);
}

/** Whether only a word such as that in "Total Fitness" sets a row apart, and the word could be part of a name. */
function mayBeNamedSo(walk: RowWalk, signs: RowSigns): boolean {
  const isFull = signs.missing === 0 && signs.described > 0 && !signs.isBold;
  return isFull && signs.label === "within" && !isOnlyForTotals(signs) && !walk.namesGroup(signs);
}

export function bestSum(walk: RowWalk, at: number, signs: RowSigns): Agreement | undefined {
  const { label, missing, own, described } = signs;
  const { tally, starts } = walk;
  const index = walk.order[at] as number;
  const mayBeName = mayBeNamedSo(walk, signs);
  const isNamed = label !== undefined && own === 0 && !mayBeName;
  let best: Agreement | undefined;
  const consider = (start: number, isSection: boolean): void => {
    const found = best?.misses === 0 ? undefined : tally.asSum(index, start, isNamed);
    // Among so many runs some will add up by chance, so one that no section marks must be beyond doubt.
    const isSound = isSection || isNamed || (found !== undefined && found.digits > (walk.found > 0 ? 3 : 5));
    if (found && mayBeName && (found.hits.length <= found.misses || (found.cancels && found.digits < 4))) return;
    if (found && isSound && found.hits.length > (best?.hits.length ?? 0)) best = found;
  };
  for (const start of [...starts.slice(-SECTIONS_BACK).reverse(), 0]) consider(start, true);
  if ((label || missing > 0) && tally.count - walk.afterOdd > 1) consider(walk.afterOdd, false);
  if (missing > 0 && own === 0 && described > 0 && walk.reread < MAX_ROWS_REREAD) {
    const start = tally.startOfLatest((record) => walk.search.signs.sharesKeys(index, record));
    walk.reread += tally.count - start;
    consider(start, true);
  }
  const reach =
    best?.misses !== 0 && (isNamed || missing > 0) && walk.reread < MAX_ROWS_REREAD
      ? Math.min(RECORDS_BACK, tally.count)
      : 0;
  for (let back = 2; back <= reach; back++) consider(tally.count - back, false);
  walk.reread += reach;
  if (best || at < walk.order.length - 1 || !(isNamed || missing > 0)) return best;
  // Under groups that have their totals on top, every amount has been met twice, or three times.
  const again = tally.count > 3 ? (tally.asSum(index, 0, false, 2) ?? tally.asSum(index, 0, false, 3)) : undefined;
  return isNamed || Number(again?.digits) > 2 ? again : undefined;
}

export function isTotalByFormula(walk: RowWalk, index: number, signs: RowSigns, sum: Agreement | undefined): boolean {
  const { own, missing, label, described, isBold } = signs;
  const { summaries = 0, sources = [] } = walk.search.formulas.get(index) ?? {};
  if (walk.step === -1) return false;
  if (own > 1) return summaries > 0 && isNamedTotal(signs) && sum !== undefined;
  const isTotal = (source: number): boolean => walk.search.sure.has(source);
  if (summaries === 0)
    return sources.some(isTotal) && (isBold || (sources.every(isTotal) && walk.summed !== undefined));
  const figures = walk.search.signs.amounts.filter((values) => Number(values[index])).length;
  if (own === 0 && (missing > 0 || label !== undefined)) return true;
  // A full record may have a summary beside it, in columns of its own.
  return Math.max(summaries, sum?.hits.length ?? 0) >= (missing === 0 && described > 1 ? figures : figures / 2);
}

/** Whether a full row such as "Total Wine" only repeats one record, or is about the sum of a run that nothing marks. */
function mayBeChance(walk: RowWalk, index: number, signs: RowSigns, { start, terms, digits }: Agreement): boolean {
  if (signs.label !== "within" || signs.missing > 0 || signs.isBold || walk.namesGroup(signs)) return false;
  const last = walk.search.sure.get(walk.latest[0] ?? -1);
  if (last && labelPattern(last.name) === labelPattern(signs.name)) return false;
  const isMarked = start === walk.afterOdd || walk.starts.lastIndexOf(start) >= 0;
  return terms < 2 || !(isMarked || (digits > 3 && walk.tally.asSum(index, start, false)));
}

/** Undefined where it can't be told. */
export function isTotalByLabel(
  walk: RowWalk,
  at: number,
  signs: RowSigns,
  sum: Agreement | undefined,
): boolean | undefined {
  const { label, missing, own, described, isBold } = signs;
  const index = walk.order[at] as number;
  const agrees = sum !== undefined && (sum.terms > 1 || missing > 0 || walk.found > 0);
  if (agrees && mayBeChance(walk, index, signs, sum)) return undefined;
  if (own > 0) {
    if (isOnlyForTotals(signs))
      return ((agrees || label === "firm") && sum && sum.hits.length >= sum.misses) || undefined;
    const isBeyondDoubt = agrees && sum.terms > 1 && sum.digits + sum.terms + Number(walk.isAtEnd(at)) > 4;
    return agrees && ((missing > 0 && own < 3) || walk.isChain(at, signs, sum) || isBeyondDoubt || undefined);
  }
  if (label === "firm") return described === 0 || missing > 0 || agrees || undefined;
  if (label === "within") {
    if (!agrees && missing > 0 && described === 0 && walk.namesGroup(signs)) return true;
    if (!agrees && sum && walk.isChain(at, signs, sum)) return true;
    const isAfterRecord = walk.record !== undefined && !walk.search.signs.isLabelledLike(walk.record, index, signs);
    if (!agrees && missing === 0 && isAfterRecord && isOnlyForTotals(signs)) return undefined;
    if (!agrees) return missing > 0 && described === 0 && (isBold || missing > 2 || undefined);
    const isBacked =
      missing > 0 ||
      isBold ||
      walk.found > 0 ||
      walk.namesGroup(signs) ||
      sum.digits + sum.terms + Number(walk.isAtEnd(at)) > 4;
    return isBacked || walk.isChain(at, signs, sum) || undefined;
  }
  if (agrees || (described === 0 && (isBold || (missing > 0 && (walk.isAtEnd(at) || missing > 1))))) return true;
  if (described > 0) return missing > 0 && (walk.found > 0 || undefined);
  return walk.step === 1 && walk.isAtEnd(at) ? isAboutAll(walk, at) || undefined : missing > 0 && undefined;
}

/** Whether a figure of the row is about the sum of the records before it, from the one at `start`. */
export function isAboutSum(amounts: Float64Array[], tally: Tally, index: number, start: number): boolean {
  return amounts.some((values, column) => Math.abs(Number(values[index]) / tally.sum(column, start) - 1) < STALE);
}

function isAboutAll(walk: RowWalk, at: number): boolean {
  return walk.tally.count > 2 && isAboutSum(walk.search.signs.amounts, walk.tally, walk.order[at] as number, 0);
}

/** For a row whose words say nothing that we know. */
export function isTotalBySum(
  walk: RowWalk,
  at: number,
  signs: RowSigns,
  sum: Agreement | undefined,
): boolean | undefined {
  const { missing, described, isBold } = signs;
  // A stray row puts the total of all a little out.
  const isUnderTotal = walk.step === 1 && Number(walk.summed) > 0 && walk.order.length - at <= MAX_FOOT_ROWS;
  if (!sum && isUnderTotal && missing > 1 && described <= 1 && isAboutAll(walk, at)) return true;
  if (!sum || sum.hits.length < sum.misses + (missing > 0 ? 0 : 1)) return false;
  // A group of one record has a total too, which looks like those of the others.
  if (sum.terms < 2) {
    if (sum.misses > 0 || sum.start !== walk.starts.at(-1)) return false;
    if (missing === 0) return described < 2 && (isBold || walk.search.sure.size > 0) && walk.isChain(at, signs, sum);
    return walk.found > 0 ? signs.blanks === walk.blanks : signs.own === 0 && walk.isChain(at, signs, sum);
  }
  if (sum.digits < 1 && described === 0 && missing === 0) return false;
  const isLast = at === walk.order.length - 1;
  const isOverSubtotals = walk.summed !== undefined && sum.start < walk.summed;
  const isEntry = missing === 0 && described > 1 && signs.isNumbered;
  const isWeak = sum.cancels && sum.digits < 4;
  // People also make a record bold, to point it out.
  const isSetOff = isBold && (missing > 0 || walk.found > 0 || walk.isAtEnd(at) || sum.digits + sum.terms > 4);
  if (isSetOff || isOverSubtotals || (!isEntry && !isWeak && walk.isChain(at, signs, sum))) return true;
  if (isBold) return undefined;
  if (missing > 0) {
    const needed = described === 0 ? 1 : signs.own === 0 ? 1.5 : 3;
    const shown = sum.digits + Math.min(sum.terms - 2, 2) + Number(walk.isAtEnd(at)) + Number(walk.found > 0);
    // A blank says less where records have blanks too.
    const points = shown - (walk.hasGaps ? 1.5 : 0) - (isWeak && described > 0 ? 3 : 0);
    return points > needed || (points > needed - 1 && undefined);
  }
  // The only blank row of the table sets it off.
  if (isLast && described <= 1 && sum.start === 0 && walk.starts.length === 1 && walk.isBreak(at)) return true;
  if (isWeak) return sum.digits > 2 && isLast && undefined;
  if (described <= 1 && isBeyondChance(sum) && (isLast || walk.isAtEnd(at) || (sum.digits > 5 && sum.terms > 3)))
    return true;
  return (sum.digits > 2 || (isLast && described <= 1 && sum.terms + sum.digits > 3)) && undefined;
}

import { isNamedTotal, isOnlyForTotals, type RowSigns, type SignReader } from "./row-signs.js";
import { isAfterGap, rowValues, type Table } from "./table.js";
import { type Agreement, isSameAmount, Tally } from "./tally.js";
import { chainFrom, MAX_FOOT_ROWS, SECTIONS_BACK } from "./total-chains.js";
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
}

/** How many records a total may reach back over where nothing marks the start of its section. */
const RECORDS_BACK = 200;
/** How many totals back the one may be from which a balance is struck. */
const BALANCED_BACK = 3;
/** These bound the work on a table made of near misses. Each failed look ahead and each statistic reads many rows. */
const [MAX_FAILED_CHAINS, MAX_ROWS_REREAD] = [20, 2_000_000];
/** A total that was typed, and not kept up to date, is still about this near. */
const STALE = 0.2;

/** Whether chance is too unlikely a cause for an agreement that has nothing else to show. */
function isBeyondChance({ terms, digits, hits, misses }: Agreement): boolean {
  return hits.length > misses && digits >= (terms > 3 ? 3 : terms === 3 ? 4 : 5);
}

/** One reading of the rows, in which a total comes after what it adds up. Read upwards, it finds those on top. */
export class TotalPass {
  private readonly search: TotalSearch;
  private readonly order: number[];
  private readonly step: 1 | -1;
  private readonly tally: Tally;
  /** Where runs of records begin, as counts of the records before them. */
  private readonly starts = [0];
  /** Later subtotals of a pattern that has been recognised. */
  private readonly promised = new Set<number>();
  private record: number | undefined;
  /** Where the run began that the previous row summed up, if it did. */
  private summed: number | undefined;
  private found = 0;
  /** The last few totals, from the newest. */
  private latest: number[] = [];
  /** Whether any record so far lacked something. */
  private hasGaps = false;
  /** What the last total lacked. */
  private blanks = "";
  /** The last row that was described like a record, and yet named as only a total is. */
  private named: [index: number, signs: RowSigns] | undefined;
  private failedChains = 0;
  private reread = 0;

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

  run(): void {
    const { order, tally, starts, search } = this;
    for (let at = 0; at < order.length; at++) {
      const index = order[at] as number;
      const isApart = at > 0 && this.isBreak(at);
      const start = starts[starts.length - 1] as number;
      const isWorthALook =
        isApart ||
        this.summed !== undefined ||
        at < 1 ||
        at >= order.length - MAX_FOOT_ROWS ||
        search.signs.lacking[index] === 1 ||
        (search.formulas.size > 0 && search.formulas.has(index)) ||
        this.isLikeNamed(index) ||
        tally.isNear(index, start);
      if (isWorthALook && this.takes(at, isApart)) continue;
      if (isApart && start < tally.count) starts.push(tally.count);
      tally.add(index);
      this.hasGaps ||= search.signs.lacking[index] === 1;
      this.record = index;
      this.summed = undefined;
    }
  }

  /** Whether a blank row, a heading or a total lies between this row and the one before it in the order. */
  private isBreak(at: number): boolean {
    const [index, before] = [this.order[at] as number, this.order[at - 1] as number];
    return index - before !== this.step || isAfterGap(this.search.table, this.step === 1 ? index : before);
  }

  private isLikeNamed(index: number): boolean {
    return this.named !== undefined && this.search.signs.isLabelledLike(index, ...this.named);
  }

  /** Whether the row is left out of the sums, as a total is. What it is, or may be, is noted. */
  private takes(at: number, isApart: boolean): boolean {
    const { search, starts, tally } = this;
    const index = this.order[at] as number;
    const isNear = tally.isNear(index, starts.at(-1) as number);
    const isSuspect = isNear || this.isLikeNamed(index) || Number(search.formulas.get(index)?.summaries) > 0;
    const signs = search.signs.read(index, this.record ?? this.order[at + 1], isSuspect);
    const endsChain = at === this.order.length - 1 && this.promised.has(index);
    if (signs.own > 1 && !isNamedTotal(signs) && (signs.own > 2 || !(signs.label || endsChain))) {
      if (isNear) this.doubtChain(at, signs);
      return false;
    }
    const sum = this.bestSum(at, signs);
    const verdict =
      this.promised.has(index) ||
      this.byFormula(index, signs, sum) ||
      this.isStatistic(at, signs, isApart) ||
      this.isInFoot(at, signs) ||
      ((signs.isBold || this.isAtEnd(at)) && this.isBalance(index, signs)) ||
      (isNamedTotal(signs) ? this.byLabel(at, signs, sum) : this.bySum(at, signs, sum));
    if (verdict !== false && search.signs.isNextMonth(index, this.record, signs)) return false;
    if (verdict === undefined) search.doubtful.set(index, signs);
    if (signs.isBold && signs.missing > 0) search.headingLike.set(index, signs);
    if (verdict === false) this.doubtFoot(at);
    if (signs.own > 0 && isOnlyForTotals(signs)) {
      this.named = [index, signs];
      // One that is out of date still ends its section.
      if (!verdict) {
        starts.push(tally.count);
        return true;
      }
    }
    if (!verdict) return false;
    search.sure.set(index, signs);
    this.found++;
    this.latest = [index, ...this.latest.slice(0, BALANCED_BACK)];
    this.blanks = signs.blanks;
    this.summed = sum?.start ?? this.summed ?? starts.findLast((start) => start < tally.count) ?? 0;
    while (Number(starts.at(-1)) > this.summed) starts.pop();
    starts.push(tally.count);
    return true;
  }

  /** Whether only a word such as that in "Total Fitness" sets a row apart, and the word could be part of a name. */
  private mayBeNamedSo(signs: RowSigns): boolean {
    const isFull = signs.missing === 0 && signs.described > 0 && !signs.isBold;
    return isFull && signs.label === "within" && !isOnlyForTotals(signs) && !this.namesGroup(signs);
  }

  private bestSum(at: number, signs: RowSigns): Agreement | undefined {
    const { label, missing, own, described } = signs;
    const { tally, starts } = this;
    const index = this.order[at] as number;
    const mayBeName = this.mayBeNamedSo(signs);
    const isNamed = label !== undefined && own === 0 && !mayBeName;
    let best: Agreement | undefined;
    const consider = (start: number, isSection: boolean): void => {
      const found = best?.misses === 0 ? undefined : tally.asSum(index, start, isNamed);
      // Among so many runs some will add up by chance, so one that no section marks must be beyond doubt.
      const isSound = isSection || isNamed || (found !== undefined && found.digits > (this.found > 0 ? 3 : 5));
      if (found && mayBeName && (found.hits.length <= found.misses || (found.cancels && found.digits < 4))) return;
      if (found && isSound && found.hits.length > (best?.hits.length ?? 0)) best = found;
    };
    for (const start of [...starts.slice(-SECTIONS_BACK).reverse(), 0]) consider(start, true);
    if (missing > 0 && own === 0 && described > 0 && this.reread < MAX_ROWS_REREAD) {
      const start = tally.startOfLatest((record) => this.search.signs.sharesKeys(index, record));
      this.reread += tally.count - start;
      consider(start, true);
    }
    const reach =
      best?.misses !== 0 && (isNamed || missing > 0) && this.reread < MAX_ROWS_REREAD
        ? Math.min(RECORDS_BACK, tally.count)
        : 0;
    for (let back = 2; back <= reach; back++) consider(tally.count - back, false);
    this.reread += reach;
    if (best || at < this.order.length - 1 || !(isNamed || missing > 0)) return best;
    // Under groups that have their totals on top, every amount has been met twice, or three times.
    const again = tally.count > 3 ? (tally.asSum(index, 0, false, 2) ?? tally.asSum(index, 0, false, 3)) : undefined;
    return isNamed || Number(again?.digits) > 2 ? again : undefined;
  }

  private byFormula(index: number, signs: RowSigns, sum: Agreement | undefined): boolean {
    const { own, missing, label, described, isBold } = signs;
    const { summaries = 0, sources = [] } = this.search.formulas.get(index) ?? {};
    if (this.step === -1) return false;
    if (own > 1) return summaries > 0 && isNamedTotal(signs) && sum !== undefined;
    const isTotal = (source: number): boolean => this.search.sure.has(source);
    if (summaries === 0)
      return sources.some(isTotal) && (isBold || (sources.every(isTotal) && this.summed !== undefined));
    const figures = this.search.signs.amounts.filter((values) => Number(values[index])).length;
    if (own === 0 && (missing > 0 || label !== undefined)) return true;
    // A full record may have a summary beside it, in columns of its own.
    return Math.max(summaries, sum?.hits.length ?? 0) >= (missing === 0 && described > 1 ? figures : figures / 2);
  }

  private isStatistic(at: number, signs: RowSigns, isApart: boolean): boolean {
    const { tally, summed, order } = this;
    const { label, missing, own, described } = signs;
    const isNamed = label === "statistic" && own === 0;
    const isInFoot = summed === 0 && order.length - at <= MAX_FOOT_ROWS;
    const isSummary = isInFoot && (missing > 0 || (described <= 1 && this.found > 1 && this.starts.length === 2));
    const isBare = missing > 0 && described <= 1 && at === order.length - 1 && tally.count > 2;
    const isLone = this.step === 1 && described <= 1 && own <= 1 && at === order.length - 1 && tally.count > 2;
    const mean = isLone ? tally.asSum(order[at] as number, 0, false, tally.count) : undefined;
    if (mean?.misses === 0 && mean.digits > 4) return true;
    if (own > 1 || !(isNamed || isInFoot || isBare) || this.reread > MAX_ROWS_REREAD) return false;
    const next = order[at + 1];
    const hasCompany =
      summed !== undefined || (next !== undefined && this.search.signs.read(next, this.record).label === "statistic");
    if (isNamed && missing > 0 && described === 0 && hasCompany) return true;
    // "Max" is also a name, and some record is always the greatest.
    const any = isNamed ? hasCompany || isApart || missing > 1 : isSummary;
    return [summed ?? Number(this.starts.findLast((start) => start < tally.count) ?? 0), 0].some((start) => {
      this.reread += tally.count - start;
      const found = tally.asStatistic(order[at] as number, start, any);
      if (!found || found.terms < 2 || found.hits.length < found.misses) return false;
      return isNamed || isSummary || (isInFoot && at === order.length - 1) || found.digits > (described === 0 ? 2 : 3);
    });
  }

  /** If all that follows the total of everything is its least, greatest and the like, those may be no records. */
  private doubtFoot(at: number): void {
    const { order, search, tally, record } = this;
    if (this.step === -1 || this.summed !== 0 || order.length - at > MAX_FOOT_ROWS || tally.count < 3) return;
    const foot = order.slice(at).map((index) => [index, search.signs.read(index, record)] as const);
    if (foot.every(([index, { own }]) => own <= 1 && tally.asStatistic(index, 0, true)?.misses === 0))
      for (const [index, signs] of foot) search.doubtful.set(index, signs);
  }

  /** Under the total of everything come tax, discounts and the amount due, none of them as full as a record. */
  private isInFoot(at: number, { missing, own }: RowSigns): boolean {
    const { order, search, record } = this;
    if (this.step === -1 || this.summed !== 0 || order.length - at > MAX_FOOT_ROWS || this.tally.count < 2)
      return false;
    const isShort = (index: number): boolean => search.signs.read(index, record).missing > 0;
    return missing > 0 && own <= 1 && order.slice(at + 1).every(isShort);
  }

  /** Right under a total, the difference between it and an earlier one: a profit, or a net amount. */
  private isBalance(index: number, { own, described }: RowSigns): boolean {
    const { signs } = this.search;
    if (this.step === -1 || this.summed === undefined || own > 1 || described > 1) return false;
    const [last = 0, ...earlier] = this.latest;
    const filled = signs.amounts.filter((amounts) => amounts[index]);
    const isDifference = (other: number): boolean =>
      filled.every((amounts) => isSameAmount(Number(amounts[index]), Number(amounts[other]) - Number(amounts[last])));
    return filled.length > 0 && earlier.some(isDifference);
  }

  /** Undefined where it can't be told. */
  private byLabel(at: number, signs: RowSigns, sum: Agreement | undefined): boolean | undefined {
    const { label, missing, own, described, isBold } = signs;
    const agrees = sum !== undefined && (sum.terms > 1 || missing > 0 || this.found > 0);
    if (own > 0) {
      if (isOnlyForTotals(signs)) return (sum && sum.hits.length >= sum.misses) || undefined;
      const isBeyondDoubt = agrees && sum.terms > 1 && sum.digits + sum.terms + Number(this.isAtEnd(at)) > 4;
      return agrees && ((missing > 0 && own < 3) || this.isChain(at, signs, sum) || isBeyondDoubt || undefined);
    }
    if (label === "firm") return described === 0 || missing > 0 || agrees || undefined;
    if (label === "within") {
      if (!agrees && missing > 0 && described === 0 && this.namesGroup(signs)) return true;
      if (!agrees && sum && this.isChain(at, signs, sum)) return true;
      if (!agrees) return missing > 0 && described === 0 && (isBold || missing > 2 || undefined);
      const isBacked =
        missing > 0 ||
        isBold ||
        this.found > 0 ||
        this.namesGroup(signs) ||
        sum.digits + sum.terms + Number(this.isAtEnd(at)) > 4;
      return isBacked || this.isChain(at, signs, sum) || undefined;
    }
    if (agrees || (described === 0 && (isBold || (missing > 0 && (this.isAtEnd(at) || missing > 1))))) return true;
    if (described > 0) return missing > 0 && (this.found > 0 || undefined);
    return this.step === 1 && this.isAtEnd(at) ? this.isAboutAll(at) || undefined : missing > 0 && undefined;
  }

  /** Whether a figure of the row is about the sum of all the records before it. */
  private isAboutAll(at: number): boolean {
    const isAbout = (values: Float64Array, column: number): boolean =>
      Math.abs(Number(values[this.order[at] as number]) / this.tally.sum(column, 0) - 1) < STALE;
    return this.tally.count > 2 && this.search.signs.amounts.some(isAbout);
  }

  /** For a row whose words say nothing that we know. */
  private bySum(at: number, signs: RowSigns, sum: Agreement | undefined): boolean | undefined {
    const { missing, described, isBold } = signs;
    // A stray row puts the total of all a little out.
    const isUnderTotal = this.step === 1 && Number(this.summed) > 0 && this.order.length - at <= MAX_FOOT_ROWS;
    if (!sum && isUnderTotal && missing > 1 && described <= 1 && this.isAboutAll(at)) return true;
    if (!sum || sum.hits.length < sum.misses + (missing > 0 ? 0 : 1)) return false;
    // A group of one record has a total too, which looks like those of the others.
    if (sum.terms < 2) {
      if (sum.misses > 0 || sum.start !== this.starts.at(-1)) return false;
      if (missing === 0) return described < 2 && (isBold || this.search.sure.size > 0) && this.isChain(at, signs, sum);
      return this.found > 0 ? signs.blanks === this.blanks : signs.own === 0 && this.isChain(at, signs, sum);
    }
    if (sum.digits < 1 && described === 0 && missing === 0) return false;
    const isLast = at === this.order.length - 1;
    const isOverSubtotals = this.summed !== undefined && sum.start < this.summed;
    const isEntry = missing === 0 && described > 1 && signs.isNumbered;
    const isWeak = sum.cancels && sum.digits < 4;
    // People also make a record bold, to point it out.
    const isSetOff = isBold && (missing > 0 || this.found > 0 || this.isAtEnd(at) || sum.digits + sum.terms > 4);
    if (isSetOff || isOverSubtotals || (!isEntry && !isWeak && this.isChain(at, signs, sum))) return true;
    if (isBold) return undefined;
    if (missing > 0) {
      const needed = described === 0 ? 1 : signs.own === 0 ? 1.5 : 3;
      const shown = sum.digits + Math.min(sum.terms - 2, 2) + Number(this.isAtEnd(at)) + Number(this.found > 0);
      // A blank says less where records have blanks too.
      const points = shown - (this.hasGaps ? 1.5 : 0) - (isWeak && described > 0 ? 3 : 0);
      return points > needed || (points > needed - 1 && undefined);
    }
    // The only blank row of the table sets it off.
    if (isLast && described <= 1 && sum.start === 0 && this.starts.length === 1 && this.isBreak(at)) return true;
    if (isWeak) return sum.digits > 2 && isLast && undefined;
    if (described <= 1 && isBeyondChance(sum) && (isLast || this.isAtEnd(at) || (sum.digits > 5 && sum.terms > 3)))
      return true;
    return (sum.digits > 2 || (isLast && described <= 1 && sum.terms + sum.digits > 3)) && undefined;
  }

  /** Whether a label such as "North total" has in it a value of the records just before it. */
  private namesGroup({ name }: RowSigns): boolean {
    const cells = this.record === undefined ? [] : rowValues(this.search.table, this.record);
    return cells.some(
      (cell) => typeof cell === "string" && cell.length > 1 && cell !== name && ` ${name} `.includes(` ${cell} `),
    );
  }

  private isAtEnd(at: number): boolean {
    return at === this.order.length - 1 || this.isBreak(at + 1);
  }

  /** Dated rows of one name that each add up those before them may be subtotals, or the payments that settle them. */
  private doubtChain(at: number, signs: RowSigns): void {
    const [index, { doubtful }] = [this.order[at] as number, this.search];
    const sum = doubtful.has(index) ? undefined : this.tally.asSum(index, this.starts.at(-1) as number, false);
    const links = sum && sum.terms > 1 && !sum.cancels ? this.linksFrom(at, signs, sum) : undefined;
    for (const each of links ? [index, ...links] : []) doubtful.set(each, signs);
  }

  private isChain(at: number, signs: RowSigns, agreement: Agreement): boolean {
    const links = this.linksFrom(at, signs, agreement);
    for (const index of links ?? []) this.promised.add(index);
    return links !== undefined;
  }

  private linksFrom(at: number, signs: RowSigns, agreement: Agreement): number[] | undefined {
    const { order, search, record } = this;
    if (this.failedChains >= MAX_FAILED_CHAINS) return undefined;
    const links = chainFrom({ signs, agreement, record, rest: order.slice(at + 1) }, search.signs, search.sure.keys());
    if (!links) this.failedChains++;
    return links;
  }
}

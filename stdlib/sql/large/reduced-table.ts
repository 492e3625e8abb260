// A large file's rows, cut down to what `read`'s analysis needs to tell which are no records: the first and the last,
// the odd ones and their neighbours, and for each run of records between them, one that has the amounts of all.
import { shown } from "../../../src/support/arguments.js";
import { labelOf, type RowLabel } from "../../formats/table/labels.js";
import { MAX_FOOT_ROWS } from "../../formats/table/total-chains.js";
import { exampleOf } from "../../formats/table/wording.js";
import { timeOf, type Value } from "../../formats/workbook/values.js";
import { amountIn, DAY_SECONDS, type SeenColumn } from "./seen-columns.js";
import { REACH, type RowMarks, SumFinder } from "./sum-finder.js";

export interface ReducedRow {
  /** None for an empty row. */
  cells: Value[];
  /** In the file, from 1. A row that stands for several has none. */
  line?: number;
}

interface FileRow {
  cells: string[];
  line: number;
  /** Among the rows that aren't empty. */
  place: number;
  isAfterGap: boolean;
}

const MAX_ODD_ROWS = 20_000;
/** The first rows show what a record is like. */
const FIRST_KEPT = 250;
const NEIGHBOURS = 4;
const MAX_LABELS = 50_000;

/** A quick test that most names and descriptions fail. */
const mayBeLabel = (text: string): boolean =>
  text.length <= 16 ? text.charCodeAt(text.length - 1) > 57 || text.includes("otal") : /total|summ/i.test(text);

export class ReducedTable {
  private readonly path: string;
  private readonly amounts: SeenColumn[];
  private readonly words: SeenColumn[];
  private readonly usual: SeenColumn[];
  private readonly headed: SeenColumn | undefined;
  /** Whether a text that is alone in its row is worth judging. Of two columns, it is more often a name with no amount. */
  private readonly isLine: (text: string) => boolean;
  private readonly finder: SumFinder;
  private readonly figures: Float64Array;
  private readonly recent: FileRow[] = [];
  private readonly kept = new Map<number, FileRow & { sums: Float64Array }>();
  private readonly labels = new Map<string, RowLabel | undefined>();
  private cells: string[] = [];
  private readonly marks: RowMarks = {
    isOdd: false,
    isDoubtful: false,
    isLacking: false,
    isLabelled: () => this.label() !== undefined,
  };
  private lacking: FileRow | undefined;
  private keepsUntil = FIRST_KEPT;
  private isAfterGap = false;
  private gaps = 0;
  private doubtful = 0;
  private odd = 0;

  /** `hasLines` is whether the first rows have headings or notes among them. */
  constructor(path: string, all: SeenColumn[], hasLines: boolean) {
    this.path = path;
    this.amounts = all.filter(({ isAmount }) => isAmount);
    this.words = all.filter(({ isAmount, isFigures }) => !isAmount && !isFigures);
    this.usual = all.filter(({ isUsual }) => isUsual);
    this.headed = all.find(({ heading }) => /\p{L}/u.test(heading));
    this.isLine = (text) => hasLines || this.usual.length > 2 || !/^\p{L}[^\s:]*( [^\s:]+){0,3}$/u.test(text);
    this.finder = new SumFinder(this.amounts.length);
    this.figures = new Float64Array(this.amounts.length);
  }

  add(cells: string[], line: number): void {
    const { finder, figures, amounts, marks } = this;
    this.cells = cells;
    const missing = this.missing();
    if ((missing === this.usual.length || !cells[0]) && cells.every((cell) => cell.trim() === "")) {
      this.isAfterGap = true;
      return;
    }
    for (let at = 0; at < amounts.length; at++) {
      const column = amounts[at] as SeenColumn;
      figures[at] = amountIn(cells[column.index] ?? "", column);
    }
    // Where every row has an empty one after it, they part nothing.
    const isApart = this.isAfterGap && ++this.gaps <= MAX_ODD_ROWS;
    if (isApart) finder.addGap();
    const label = missing > 0 ? this.label() : this.labelOfFull();
    const isOdd = label === "firm" || (missing > 0 && label !== undefined) || this.isText(missing);
    marks.isLacking = missing > 0;
    // Any number of records may be called "All" or "Total Fitness", or lack a cell or two.
    const mayBeOdd = label !== undefined || (missing > 0 && 3 * missing >= this.usual.length - amounts.length);
    marks.isOdd = isOdd || (mayBeOdd && ++this.doubtful <= MAX_ODD_ROWS);
    marks.isDoubtful = !isOdd;
    const found = finder.add(figures, marks);
    const { place } = finder;
    this.recent[place % (2 * REACH)] = { cells, line, place, isAfterGap: this.isAfterGap };
    this.isAfterGap = false;
    if (found && (found.start >= place - REACH - 1 || found.start === this.lacking?.place))
      this.keep(found.start, found.start);
    if (missing > 0) this.lacking = this.recent[place % (2 * REACH)];
    if (found || marks.isOdd || isApart) {
      this.keep(place - NEIGHBOURS, place);
      this.keepsUntil = Math.max(this.keepsUntil, place + NEIGHBOURS);
    } else if (place <= this.keepsUntil) this.keep(place, place);
    if ((found || isOdd) && ++this.odd > MAX_ODD_ROWS) {
      throw new RangeError(
        `${this.path} has over ${MAX_ODD_ROWS.toLocaleString("en")} rows that may be totals or notes, such as row ${line}: ${shown(exampleOf(cells))}. In { tables }, give the file { path, keep: ["totals", "notes", "headers"] }, and choose its rows with WHERE.`,
      );
    }
  }

  /** After the last row. */
  rows(): ReducedRow[] {
    const { place: last } = this.finder;
    this.keep(last - MAX_FOOT_ROWS - NEIGHBOURS, last);
    const inOrder = [...this.kept].sort(([one], [other]) => one - other);
    return inOrder.flatMap(([place, { cells, line, isAfterGap, sums }], at): ReducedRow[] => {
      const [before = 0, above] = inOrder[at - 1] ?? [];
      if (!above || place === before + 1) return [...(isAfterGap ? [{ cells: [] }] : []), { cells, line }];
      const summed: Value[] = [...cells];
      this.amounts.forEach(({ index, isDuration }, column) => {
        const sum = Number(sums[column]) - Number(above.sums[column]);
        summed[index] = isDuration ? timeOf(sum / DAY_SECONDS) : Number(sum.toFixed(4));
      });
      return [{ cells: summed }];
    });
  }

  /** How many rows there were, and the sum of each column of amounts. */
  totals(): { count: number; sums: Float64Array } {
    return { count: this.finder.place, sums: this.finder.sumsTo(this.finder.place) };
  }

  private keep(from: number, to: number): void {
    for (let place = Math.max(1, from); place <= to; place++) {
      const row = place === this.lacking?.place ? this.lacking : (this.recent[place % (2 * REACH)] as FileRow);
      if (!this.kept.has(place)) this.kept.set(place, { ...row, sums: this.finder.sumsTo(place).slice() });
    }
  }

  /** Words among figures count as nothing. */
  private missing(): number {
    let count = 0;
    for (const { index, isFigures } of this.usual) {
      const text = this.cells[index];
      if (!text || text === " " || (isFigures && text.charCodeAt(0) > 58)) count++;
    }
    return count;
  }

  /** Whether the row may be a header, a heading or a note. */
  private isText(missing: number): boolean {
    const { cells, headed } = this;
    if (headed && cells[headed.index]?.includes(headed.heading) && !headed.texts.has(cells[headed.index] as string)) {
      if (missing > 0 || cells[headed.index]?.trim() === headed.heading) return true;
    }
    if (missing === 0) return false;
    const filled = cells.filter((cell) => cell.trim() !== "");
    return filled.length === 1 && /\p{L}/u.test(`${filled}`) && this.isLine(`${filled}`);
  }

  private label(): RowLabel | undefined {
    return this.cells.reduce<RowLabel | undefined>((found, text) => found ?? this.labelOf(text), undefined);
  }

  /** For a row that lacks nothing, and so for nearly all: a label among its words. */
  private labelOfFull(): RowLabel | undefined {
    for (const { index } of this.words) {
      const text = this.cells[index] ?? "";
      const label = mayBeLabel(text) ? this.labelOf(text) : undefined;
      if (label && label !== "statistic") return label;
    }
    return undefined;
  }

  private labelOf(text: string): RowLabel | undefined {
    const { labels } = this;
    if (labels.size > MAX_LABELS) labels.clear();
    if (!labels.has(text)) labels.set(text, /\p{L}|∑/u.test(text) ? labelOf(text) : undefined);
    return labels.get(text);
  }
}

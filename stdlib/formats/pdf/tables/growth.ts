// A table with no lattice is grown from its fullest row, down and then up, while lines keep to its columns.

import { sumBy } from "../../../../src/support/lists.js";
import { shareWhere } from "../read/reading-order.js";
import { centreOf, overlap, type Stretch, widthOf } from "./area.js";
import { isAmount, isCaption, isValue, isYearHeading, type Piece, type PieceLine, wordCount } from "./pieces.js";
import { coverage, passes, type Ruling, rulesBetween } from "./rules.js";

/** In ems, between the lines of one table, and of one that has rules above and below the gap. */
const WIDEST_GAP = { open: 2.9, ruled: 5 } as const;
/** Lines of one piece that may stand between two rows: headings of sections, and labels that wrap. */
const MOST_BETWEEN = 12;

/** Whether a line has amounts other than years after its first piece. */
export function hasAmounts({ pieces }: PieceLine): boolean {
  return pieces.some((piece, at) => at > 0 && isAmount(piece) && !isYearHeading(piece));
}

/** The lines of one table so far, and the columns that they keep to. */
export class TableGrowth {
  readonly lines: PieceLine[];
  private columns: Stretch[];
  private readonly level: readonly Ruling[];
  private readonly prose: ReadonlySet<Piece>;
  private readonly em: number;

  constructor(seed: PieceLine, level: readonly Ruling[], prose: ReadonlySet<Piece>) {
    this.lines = [seed];
    this.columns = seed.pieces.map(({ start, end }) => ({ start, end }));
    this.level = level;
    this.prose = prose;
    this.em = seed.size;
  }

  get extent(): Stretch {
    return { start: (this.columns[0] as Stretch).start, end: (this.columns.at(-1) as Stretch).end };
  }

  private under(piece: Piece): Stretch[] {
    return this.columns.filter((column) => overlap(column, piece) > 0);
  }

  /** The gaps between columns that a line's text runs across. */
  private blocked({ pieces }: PieceLine): number {
    const parts = pieces.flatMap((piece) => (piece.parts.length > 0 && pieces.length > 1 ? piece.parts : [piece]));
    return sumBy(parts, (piece) => Math.max(0, this.under(piece).length - 1));
  }

  private leavesStub({ pieces: [first] }: PieceLine): boolean {
    const under = this.under(first as Piece);
    return under.length < 2 || under[0] !== this.columns[0];
  }

  private isRow(line: PieceLine): boolean {
    if (line.pieces.length < 2) return false;
    const hit = new Set(line.pieces.flatMap((piece) => this.under(piece)));
    const isSpread = hit.size > 1 || line.pieces.some((piece) => piece.start > (this.columns[0] as Stretch).end);
    return isSpread && this.blocked(line) <= (this.columns.length - 1) / (this.leavesStub(line) ? 3 : 5);
  }

  take(lines: readonly PieceLine[]): void {
    this.lines.push(...lines);
    for (const piece of lines.filter((line) => this.isRow(line)).flatMap(({ pieces }) => pieces)) {
      const [column, other] = this.under(piece);
      if (!column) this.columns.push({ start: piece.start, end: piece.end });
      else if (!other)
        [column.start, column.end] = [Math.min(column.start, piece.start), Math.max(column.end, piece.end)];
    }
    this.columns.sort((one, other) => one.start - other.start);
  }

  private isRuled(from: number, to: number, least = 0.75): boolean {
    return coverage(rulesBetween(this.level, from, to), this.extent) >= least;
  }

  private endsAt(upper: PieceLine, lower: PieceLine, line: PieceLine): boolean {
    const widest = WIDEST_GAP[this.isRuled(upper.baseline, lower.top) && this.lines.length < 3 ? "ruled" : "open"];
    const isOtherType = line.size > 1.5 * this.em || line.size < 0.6 * this.em;
    if (lower.top - upper.bottom > widest * this.em || isOtherType) return true;
    return isCaption(line) || line.pieces.some((piece) => this.prose.has(piece));
  }

  /** Whether a line of one piece is a sentence across the table. */
  private isAcross(line: PieceLine): boolean {
    return !this.leavesStub(line) && overlap(line, this.extent) > 0.5 * widthOf(this.extent);
  }

  down(below: Iterable<PieceLine>, isBanded: boolean): void {
    let [last, waiting] = [
      this.lines.reduce((lowest, line) => (line.baseline > lowest.baseline ? line : lowest)),
      [] as PieceLine[],
    ];
    const lowest = last;
    let lastRow = last;
    for (const line of below) {
      if (this.endsAt(last, line, line) || waiting.length > MOST_BETWEEN) break;
      const isOwn =
        this.isRow(line) &&
        line.top - last.bottom < 1.6 * this.em &&
        line.end < this.extent.end + 2 * this.em &&
        line.size > 0.92 * this.em;
      // Under a table's last rule, only a row that comes at once is its own.
      if (isBanded && last === lowest && !isOwn) break;
      const isApart = waiting.some((each) => !this.leavesStub(each)) || line.top - lastRow.bottom > 1.6 * this.em;
      const isHeading = !line.pieces.slice(1).some(isValue) || line.pieces.slice(1).every(isYearHeading);
      const isNumeric = shareWhere(this.lines, hasAmounts) > 0.5;
      if (this.isRow(line)) {
        // Words where there were figures, after a break, are the header of the next table.
        if (isApart && isHeading && isNumeric && this.lines.length > 1) break;
        if (isNumeric && isHeading && line.size < 0.9 * this.em) break;
        this.take([...waiting, line]);
        [waiting, lastRow] = [[], line];
      } else if (line.pieces.length > 1 && !this.leavesStub(line)) break;
      else if (waiting.push(line) && waiting.filter((each) => this.isAcross(each)).length > 1) break;
      last = line;
    }
    // What follows the last row is the rest of its cells, as far as a rule or a break.
    last = lastRow;
    for (const line of waiting) {
      const isTight = line.baseline - last.baseline < 1.35 * this.em && Math.abs(line.size - this.em) < 0.08 * this.em;
      const carriesOn = line.start > (this.columns[0] as Stretch).end || /^[\p{Ll}(]/u.test(line.pieces[0]?.text ?? "");
      const isClosed = this.isRuled(line.baseline, (waiting.at(-1) as PieceLine).bottom + this.em);
      if (this.isRuled(last.baseline, line.top + 1, 0.4) || this.blocked(line) > 0) break;
      if (!(isTight && (carriesOn || isClosed))) break;
      this.lines.push(line);
      last = line;
    }
  }

  up(above: Iterable<PieceLine>, isBanded: boolean): void {
    let [last, waiting] = [
      this.lines.reduce((highest, line) => (line.baseline < highest.baseline ? line : highest)),
      [] as PieceLine[],
    ];
    const isNumeric = this.lines.some(hasAmounts);
    let inHeader = isBanded || (isNumeric && !hasAmounts(last));
    for (const line of above) {
      const isRuled = this.isRuled(line.baseline, last.top + 1);
      if (isRuled && inHeader && waiting.every((each) => this.blocked(each) === 0 || this.leavesStub(each))) {
        this.take(waiting.splice(0));
      }
      if (this.endsAt(line, last, line) || waiting.length > MOST_BETWEEN) break;
      const isRow = this.isRow(line) || (line.pieces.length > 1 && this.leavesStub(line) && !hasAmounts(line));
      if (waiting.length > 0 && line.end > this.extent.end + 8 * this.em) break;
      if (inHeader) {
        const gap = (last.top - line.bottom) / this.em;
        if (
          !this.leavesStub(line) ||
          gap > 1.6 ||
          (hasAmounts(line) &&
            (isRuled || gap > 1 || waiting.length > 0) &&
            line.start < (this.columns[0] as Stretch).end)
        )
          break;
        // Only a heading over several columns stands above the table's top rule, and it has a rule above it too.
        const isOverStub = line.start < (this.columns[0] as Stretch).end;
        if (isRuled && !isRow && (isOverStub || !this.isRuled(line.top - 1.2 * this.em, line.top + 1))) break;
        if (isOverStub && gap > 1 && !isRuled) break;
      }
      if (isRow || (inHeader && !isRuled && waiting.length === 0 && this.isOverColumns(line, last))) {
        this.take([...waiting.splice(0), line]);
        inHeader ||= isNumeric
          ? !hasAmounts(line) || (line.start > (this.columns[0] as Stretch).end && isRuled)
          : false;
      } else if (line.pieces.length > 1) break;
      else if (waiting.push(line) && waiting.filter((each) => this.isAcross(each)).length > 1) break;
      last = line;
    }
    const top = waiting.at(-1);
    const isUnderRule = top && this.isRuled(top.top - 1.2 * this.em, top.top + 1);
    if (isUnderRule && waiting.every((each) => this.leavesStub(each))) this.take(waiting);
  }

  /** Whether a line of one piece is the start of one column's heading, or is underlined as the heading of several. */
  private isOverColumns(line: PieceLine, below: PieceLine): boolean {
    if (line.start < (this.columns[0] as Stretch).end) return false;
    const isUnderlined = rulesBetween(this.level, line.baseline, below.top + 1).some((rule) =>
      passes(rule, centreOf(line)),
    );
    const isCentred =
      Math.abs(centreOf(line) - centreOf(this.extent)) < this.em && wordCount(line.pieces[0] as Piece) > 1;
    return isUnderlined || (!isCentred && below.baseline - line.baseline < 1.5 * this.em);
  }
}

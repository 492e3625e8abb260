// Keeps a large file's totals, notes and repeated headers out of its records. As the query runs, a column or two of
// each row is tested. The first odd row that the sample doesn't explain stops it, and all odd rows are then judged by
// the analysis that `read` makes, on a table in which each run of records between them is reduced to its sums.
import { shown } from "../../../src/support/arguments.js";
import { analyseTable, type TableAnalysis } from "../../formats/table/analyse.js";
import { labelOf } from "../../formats/table/labels.js";
import type { RecordOptions } from "../../formats/table/records.js";
import { exampleOf } from "../../formats/table/wording.js";
import type { Value } from "../../formats/workbook/values.js";
import { emptySheet } from "../../formats/workbook/workbook.js";
import { type Database, quotedText } from "../database.js";
import {
  amountIn,
  canHideTotals,
  hiddenTotals,
  LAST_ROWS,
  mayHaveTotals,
  plainAmount,
  type SeenColumn,
  seenColumns,
  testsFor,
} from "./odd-rows.js";
import type { Sample } from "./sample.js";
import type { Scanning } from "./scanning.js";
import { SumFinder } from "./sum-finder.js";

const MAX_ODD_ROWS = 20_000;
/** The records that are kept whole: the first, to show what one is like, and those before each odd row. */
const [FIRST_KEPT, KEPT_BEFORE] = [100, 4];
const BETWEEN_CELLS = "\x1f";

export class RowFilter {
  private readonly database: Database;
  private readonly path: string;
  private readonly sample: Sample;
  private readonly options: RecordOptions;
  private readonly scanning: Scanning;
  private readonly seen: SeenColumn[];
  private readonly tests: ReturnType<typeof testsFor>;
  /** The tests for an amount so large that the odd rows have to be judged. */
  private readonly outsize: string[];
  private readonly judge: (expression: string) => string;
  /** The rows that aren't records, by their cells. */
  private readonly aside = new Map<string, { kind: string; cells: Value[] }>();
  private doubtful: string[] = [];
  private isJudged = false;

  constructor(database: Database, path: string, sample: Sample, options: RecordOptions, scanning: Scanning) {
    this.scanning = scanning;
    this.database = database;
    this.path = path;
    this.sample = sample;
    this.options = options;
    this.seen = seenColumns(sample);
    this.tests = testsFor(this.seen);
    this.note(sample.analysis, sample.rows);
    const hidden = hiddenTotals(this.seen, sample);
    this.outsize = hidden.tests;
    scanning.hasOddRows ||= hidden.areSeen || mayHaveTotals(sample);
    this.judge = database.register((keys) =>
      keys.map((key) => {
        if (this.aside.has(String(key))) return null;
        if (this.isJudged) return "";
        scanning.hasOddRows = true;
        throw new Error("the file's odd rows have to be judged");
      }),
    );
  }

  /** Whether a row of the sample is surely a record. Beyond the first rows, a total may be cut off from its terms. */
  isRecord(row: number): boolean {
    const cells = this.sample.rows[row] as string[];
    const isOdd = this.tests.witnesses.some(({ index }) => !cells[index]) || cells.some((cell) => labelOf(cell));
    return row < this.sample.firstRows || !isOdd;
  }

  private get keepsAll(): boolean {
    return (["totals", "notes", "headers"] as const).every((kind) => this.options.keep?.includes(kind));
  }

  condition(): string {
    if (this.keepsAll) return `coalesce(${this.seen.map(({ sql }) => sql)}) is not null`;
    const quick = [this.tests.quick, ...(this.isJudged ? [] : this.outsize)].join(" or ");
    if (this.aside.size === 0) {
      return this.isJudged ? "true" : `case when ${quick} then ${this.judge("null")} is not null else true end`;
    }
    const key = `concat_ws(${quotedText(BETWEEN_CELLS)}, ${this.seen.map(({ sql }) => `coalesce(${sql}, '')`)})`;
    // A row of the sample may have been set aside though it looks like a record.
    const [witness = this.seen[0] as SeenColumn] = this.tests.witnesses;
    const texts = new Set(Array.from(this.aside.values(), ({ cells }) => String(cells[witness.index] ?? "")));
    const isListed = `${witness.sql} in (${Array.from(texts, quotedText)})`;
    const keys = Array.from(this.aside.keys(), quotedText);
    return `case when ${quick} then ${this.judge(key)} is not null when ${isListed} then ${key} not in (${keys}) else true end`;
  }

  async learn(from: string): Promise<boolean> {
    if (this.isJudged || this.keepsAll || !this.scanning.hasOddRows) return false;
    const { book, rows: sampled, analysis } = this.sample;
    const top = sampled.slice(0, this.sample.top);
    const rows: Value[][] = [...top, ...(await this.reduced(from))];
    const judged = analyseTable(
      book,
      { ...emptySheet("Sheet1"), rows },
      {
        ...this.options,
        headerRow: analysis.layout.headerRow + 1,
        range: `${analysis.layout.area.top + 1}:${rows.length}`,
      },
    );
    this.note(judged, rows);
    this.doubtful = judged.findings.filter(({ kind }) => kind === "possible-totals").map(({ example }) => example);
    for (const cells of rows.slice(top.length)) {
      const words = this.seen.filter(({ isAmount, index }) => !isAmount && cells[index] !== "");
      // An average can't be checked against sums, so its name and all that it lacks must do.
      const isStatistic = words.length === 1 && labelOf(String(cells[Number(words[0]?.index)])) === "statistic";
      const lacks = this.seen.filter(({ isAmount, isFilled, index }) => !isAmount && isFilled && cells[index] === "");
      if (cells.every((cell) => String(cell).trim() === "")) this.setAside("blank", cells);
      else if (isStatistic && lacks.length > 1 && !this.options.keep?.includes("totals"))
        this.setAside("totals", cells);
    }
    this.isJudged = true;
    return true;
  }

  warnings(): string[] {
    const told = [...this.aside.values()].filter(({ kind }) => kind === "totals" || kind === "notes");
    const [first] = told;
    return [
      ...(first ? [`${this.path}: totals and notes were set aside, such as ${shown(exampleOf(first.cells))}.`] : []),
      ...this.doubtful.map(
        (example) =>
          `${this.path}: rows such as ${shown(example)} may be totals, and were kept. If they are, leave them out with WHERE.`,
      ),
    ];
  }

  private setAside(kind: string, cells: Value[]): void {
    this.aside.set(this.seen.map(({ index }) => cells[index] ?? "").join(BETWEEN_CELLS), { kind, cells });
  }

  private note({ setAside, whole }: TableAnalysis, rows: Value[][]): void {
    for (const [index, kind] of setAside) this.setAside(kind, rows[Number(whole.rows[index])] as Value[]);
  }

  /** The SQL for whether the row at `place` adds up a run of others. */
  private async addsUp(from: string, values: string[], isOdd: string): Promise<string> {
    if (!canHideTotals(this.seen)) return "false";
    const finder = new SumFinder(values.length);
    for await (const chunk of await this.database.connection.stream(`select ${isOdd}, ${values} from ${from}`)) {
      const [odd = [], ...columns] = chunk.getColumns();
      for (let row = 0; row < odd.length; row++) {
        finder.add(
          columns.map((column) => column[row] as number),
          odd[row] as boolean,
        );
      }
      if (finder.places.size > MAX_ODD_ROWS) break;
    }
    if (finder.places.size > MAX_ODD_ROWS) throw this.tooMany("that add up the rows beside them");
    if (finder.places.size === 0) return "false";
    // With IN it would become a join, which need not keep the rows' order.
    return `try_cast(place::varchar as enum(${Array.from(finder.places, (place) => `'${place}'`)})) is not null`;
  }

  private tooMany(which: string): Error {
    return new RangeError(
      `${this.path} has over ${MAX_ODD_ROWS.toLocaleString("en")} rows ${which}. In { tables }, give the file { path, keep: ["totals", "notes", "headers"] }, and choose its rows with WHERE.`,
    );
  }

  /** The odd rows and the records before each. The first record after a gap has the amounts of all that are left out. */
  private async reduced(from: string): Promise<Value[][]> {
    const amounts = this.seen.filter(({ isAmount }) => isAmount);
    const values = amounts.map((column) => {
      const parse = this.database.register((texts) => texts.map((text) => String(amountIn(String(text), column))));
      return `coalesce(${plainAmount(column)}, case when ${column.sql} is not null then ${parse(column.sql)}::double end, 0)`;
    });
    const sums = values.map((value) => `, fsum(${value}) over (rows unbounded preceding)`);
    const isOdd = `case when ${this.tests.quick} then coalesce(${this.tests.close}, false) else false end`;
    const addsUp = await this.addsUp(from, values, isOdd);
    const isNear = Array.from({ length: KEPT_BEFORE }, (_, at) => `lead(odd, ${at + 1}) over ()`);
    const { width } = this.sample;
    const most = FIRST_KEPT + MAX_ODD_ROWS * (KEPT_BEFORE + 1);
    const found = await this.database.rows<Array<string | number | bigint | boolean | null>>(
      `select * exclude (place), place ${sums.join("")}
       from (select *, ${isOdd} or ${addsUp} as odd from (select *, row_number() over () as place from ${from}))
       qualify odd or place <= ${FIRST_KEPT} or lead(odd, ${LAST_ROWS}) over () is null or lag(odd) over () or ${isNear.join(" or ")} limit ${most + 1}`,
    );
    if (found.length > most) {
      const example = exampleOf(found.find((cells) => cells[width])?.slice(0, width) as Value[]);
      throw this.tooMany(`that may not be records, such as ${shown(example)}`);
    }
    return found.map((row, at) => {
      const cells = row.slice(0, width).map((cell) => (cell ?? "") as Value);
      const before = found[at - 1];
      if (!before || Number(row[width + 1]) === Number(before[width + 1]) + 1) return cells;
      amounts.forEach(({ index }, column) => {
        const sum = Number(row[width + 2 + column]) - Number(before[width + 2 + column]);
        cells[index] = Number(sum.toFixed(4));
      });
      return cells;
    });
  }
}

// Keeps a large file's totals, notes and repeated headers out of its records. As the query runs, a column or two of
// each row is tested. The first odd row that the sample doesn't explain stops it, and all odd rows are then judged by
// the analysis that `read` makes, on a table in which each run of records between them is reduced to its sums.
import { shown } from "../../../src/support/arguments.js";
import { type Analysis, analyse } from "../../formats/table/analyse.js";
import { labelOf } from "../../formats/table/labels.js";
import { parseNumber } from "../../formats/table/numbers.js";
import type { RecordOptions } from "../../formats/table/records.js";
import { exampleOf } from "../../formats/table/wording.js";
import type { Value } from "../../formats/workbook/values.js";
import { emptySheet } from "../../formats/workbook/workbook.js";
import { type Database, quotedText } from "../database.js";
import { LAST_ROWS, mayHaveTotals, type SeenColumn, seenColumns, testsFor } from "./odd-rows.js";
import type { Sample } from "./sample.js";
import type { Scanning } from "./scanning.js";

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
    scanning.hasOddRows ||= mayHaveTotals(sample);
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
    if (this.aside.size === 0) {
      return this.isJudged
        ? "true"
        : `case when ${this.tests.quick} then ${this.judge("null")} is not null else true end`;
    }
    const key = `concat_ws(${quotedText(BETWEEN_CELLS)}, ${this.seen.map(({ sql }) => `coalesce(${sql}, '')`)})`;
    // A row of the sample may have been set aside though it looks like a record.
    const [witness = this.seen[0] as SeenColumn] = this.tests.witnesses;
    const texts = new Set(Array.from(this.aside.values(), ({ cells }) => String(cells[witness.index] ?? "")));
    const isListed = `${witness.sql} in (${Array.from(texts, quotedText)})`;
    const keys = Array.from(this.aside.keys(), quotedText);
    return `case when ${this.tests.quick} then ${this.judge(key)} is not null when ${isListed} then ${key} not in (${keys}) else true end`;
  }

  async learn(from: string): Promise<boolean> {
    if (this.isJudged || this.keepsAll || !this.scanning.hasOddRows) return false;
    const { book, rows: sampled, analysis } = this.sample;
    const top = sampled.slice(0, this.sample.top);
    const rows: Value[][] = [...top, ...(await this.reduced(from))];
    const judged = analyse(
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

  private note({ setAside, whole }: Analysis, rows: Value[][]): void {
    for (const [index, kind] of setAside) this.setAside(kind, rows[Number(whole.rows[index])] as Value[]);
  }

  /** The odd rows and the records before each. The first record after a gap has the amounts of all that are left out. */
  private async reduced(from: string): Promise<Value[][]> {
    const amounts = this.seen.filter(({ isAmount }) => isAmount);
    const sums = amounts.map(({ sql, decimal }) => {
      const parse = this.database.register((texts) =>
        texts.map((text) => String(parseNumber(String(text).trim())?.[decimal] ?? 0)),
      );
      const plain = decimal === "comma" ? `replace(replace(${sql}, '.', ''), ',', '.')` : `replace(${sql}, ',', '')`;
      const value = `coalesce(try_cast(${plain} as double), case when ${sql} is not null then ${parse(sql)}::double end, 0)`;
      return `, fsum(${value}) over (rows unbounded preceding)`;
    });
    const isNear = Array.from({ length: KEPT_BEFORE }, (_, at) => `lead(odd, ${at + 1}) over ()`);
    const { width } = this.sample;
    const most = FIRST_KEPT + MAX_ODD_ROWS * (KEPT_BEFORE + 1);
    const found = await this.database.rows<Array<string | number | bigint | boolean | null>>(
      `select *, row_number() over () as place ${sums.join("")}
       from (select *, case when ${this.tests.quick} then coalesce(${this.tests.close}, false) else false end as odd from ${from})
       qualify odd or place <= ${FIRST_KEPT} or lead(odd, ${LAST_ROWS}) over () is null or lag(odd) over () or ${isNear.join(" or ")} limit ${most + 1}`,
    );
    if (found.length > most) {
      const example = exampleOf(found.find((cells) => cells[width])?.slice(0, width) as Value[]);
      throw new RangeError(
        `${this.path} has over ${MAX_ODD_ROWS.toLocaleString("en")} rows that may not be records, such as ${shown(example)}. In { tables }, give the file { path, keep: ["totals", "notes", "headers"] }, and choose its rows with WHERE.`,
      );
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

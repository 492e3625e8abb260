// Keeps a large file's totals, notes and repeated headers out of its records. As the query runs, a few columns of each
// row are tested. The first odd row that the sample doesn't explain stops it, and the whole file is then judged.
import { shown } from "../../../src/support/arguments.js";
import { labelOf } from "../../formats/table/labels.js";
import { exampleOf } from "../../formats/table/wording.js";
import type { Value } from "../../formats/workbook/values.js";
import { type Database, quotedText } from "../database.js";
import type { KnownFile } from "./known-files.js";
import { type OddRowTests, oddRowTests } from "./odd-rows.js";
import type { Scanning } from "./scanning.js";
import { type JudgedFile, rowsSetAside, type Verdict, verdictOn } from "./verdict.js";

const BETWEEN_CELLS = "\x1f";

export class RowFilter {
  private readonly database: Database;
  private readonly file: JudgedFile;
  private readonly scanning: Scanning;
  /** Where the verdict stays for later queries of the same file. */
  private readonly known: KnownFile;
  private readonly tests: OddRowTests;
  private readonly judge: (expression: string) => string;
  /** Until there is a verdict, the rows that the sample showed to be no records. */
  private readonly sampled: Verdict;
  private isJudged = false;

  constructor(database: Database, file: JudgedFile, scanning: Scanning, known: KnownFile) {
    const { analysis, rows } = file.sample;
    this.database = database;
    this.file = file;
    this.scanning = scanning;
    this.known = known;
    this.tests = oddRowTests(file.seen, file.sample);
    const aside = rowsSetAside(
      analysis,
      rows.map((cells) => ({ cells })),
    );
    this.sampled = { aside, doubtful: [], hasTwins: false };
    scanning.hasOddRows ||= this.tests.areSeen;
    const keys = new Set(aside.map(({ cells }) => this.keyOf(cells)));
    this.judge = database.register((met) =>
      met.map((key) => {
        if (keys.has(String(key))) return null;
        scanning.hasOddRows = true;
        throw new Error("the file's odd rows have to be judged");
      }),
    );
  }

  /** Whether a row of the sample is surely a record. Beyond the first rows, a total may be cut off from its terms. */
  isRecord(row: number): boolean {
    const { rows, firstRows } = this.file.sample;
    const cells = rows[row] as string[];
    const isOdd = this.tests.witnesses.some(({ index }) => !cells[index]) || cells.some((cell) => labelOf(cell));
    return row < firstRows || !isOdd;
  }

  /** The rows, counted from 1, that no condition can tell from records, so that a copy has to be made without them. */
  linesToDrop(): Set<number | undefined> | undefined {
    const { hasTwins, aside } = this.verdict;
    return hasTwins ? new Set(aside.map(({ line }) => line)) : undefined;
  }

  condition(): string {
    const { seen } = this.file;
    const isFilled = `case when ${seen[0]?.sql} > ' ~' then true else trim(concat(${seen.map(({ sql }) => sql)})) <> '' end`;
    const { aside, hasTwins } = this.verdict;
    if (this.keepsAll || hasTwins || (this.isJudged && aside.length === 0)) return isFilled;
    const key = `concat_ws(${quotedText(BETWEEN_CELLS)}, ${seen.map(({ sql }) => `coalesce(${sql}, '')`)})`;
    if (!this.isJudged) {
      return `case when ${this.tests.quick} then ${this.judge(aside.length > 0 ? key : "null")} is not null else true end`;
    }
    // A cell or two are quicker to look up than all of them.
    const { sql, index } = this.tests.witnesses[0] ?? (seen[0] as (typeof seen)[number]);
    const among = (text: string, all: Iterable<string>): string =>
      `try_cast(${text} as enum(${Array.from(new Set(all), quotedText)})) is not null`;
    const isListed = among(
      `coalesce(${sql}, '')`,
      aside.map(({ cells }) => String(cells[index] ?? "")),
    );
    return `case when ${isListed} then not ${among(
      key,
      aside.map(({ cells }) => this.keyOf(cells)),
    )} and ${isFilled} else ${isFilled} end`;
  }

  /** `from` is the scan of the file. */
  async learn(from: string): Promise<boolean> {
    const { known, tests } = this;
    if (this.isJudged || this.keepsAll) return false;
    if (!this.scanning.hasOddRows && !known.verdict) {
      known.hasSums ??= tests.probe !== undefined && (await this.database.rows(tests.probe(from))).length > 0;
      if (!known.hasSums) return false;
    }
    known.verdict ??= await verdictOn(this.file);
    this.isJudged = true;
    return true;
  }

  warnings(): string[] {
    const { path } = this.file.source;
    const first = this.verdict.aside.find(({ kind }) => kind === "totals" || kind === "notes");
    return [
      ...(first ? [`${path}: totals and notes were set aside, such as ${shown(exampleOf(first.cells))}.`] : []),
      ...this.verdict.doubtful.map(
        (example) =>
          `${path}: rows such as ${shown(example)} may be totals, and were kept. If they are, leave them out with WHERE.`,
      ),
    ];
  }

  private get verdict(): Verdict {
    return (this.isJudged && this.known.verdict) || this.sampled;
  }

  private get keepsAll(): boolean {
    return (["totals", "notes", "headers"] as const).every((kind) => this.file.options.keep?.includes(kind));
  }

  private keyOf(cells: Value[]): string {
    return this.file.seen.map(({ index }) => cells[index] ?? "").join(BETWEEN_CELLS);
  }
}

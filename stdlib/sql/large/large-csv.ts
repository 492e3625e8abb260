// A CSV file that is too large to load. DuckDB scans it as text, and the shape that a sample showed gives the values.
// Whatever the sample didn't show is noticed as the query runs, learnt, and the query run again.
import { type RecordOptions, warningsOf } from "../../formats/table/records.js";
import { type Database, quotedName, quotedText } from "../database.js";
import type { FileCopy } from "../job.js";
import type { Relation, RelationColumn } from "../relation.js";
import { type SampledColumn, SqlCellReader } from "./cells.js";
import { type KnownFile, knownOf } from "./known-files.js";
import { RowFilter } from "./row-filter.js";
import { type Sample, sampleOf } from "./sample.js";
import type { Scanning } from "./scanning.js";
import { seenColumns } from "./seen-columns.js";
import { asUtf8, MAX_ROW_BYTES, plainCopy, withFeeds } from "./text-file.js";
import { TextReader } from "./texts.js";

interface ScannedColumn {
  /** Its name in the scan. */
  text: string;
  sampled: SampledColumn;
  cells?: SqlCellReader | undefined;
  texts?: TextReader;
}

const ROWS_COMPARED = 50;
/** What a sample can say of a whole file. */
const SAMPLE_FINDINGS = ["no-header", "possible-record", "mixed-currencies", "other-tables", "extra-cells"];

function refuseWholeFileOptions(path: string, { sheet, table, range, clean, drop }: RecordOptions): void {
  const given = {
    sheet,
    table,
    range,
    clean: clean === false || undefined,
    drop: drop?.includes("duplicates") || undefined,
  };
  const [name] = Object.entries(given).find(([, value]) => value !== undefined) ?? [];
  if (name === undefined) return;
  throw new TypeError(
    `${path} is too large for { ${name} }. Use SQL for it, such as SELECT DISTINCT or LIMIT, or { raw: true } for the cells as they are.`,
  );
}

export class LargeCsv implements Relation {
  readonly format: string;
  private readonly database: Database;
  private readonly sample: Sample;
  private readonly filter: RowFilter;
  private readonly scanned: ScannedColumn[];
  private readonly scanning: Scanning;
  private readonly original: FileCopy;
  /** What is scanned: the original, or our own plain copy of it. */
  private source: FileCopy;

  private constructor(
    database: Database,
    source: FileCopy,
    known: KnownFile,
    options: RecordOptions,
    scanning: Scanning,
  ) {
    const sample = known.sample as Sample;
    const { table, conventions } = sample.analysis;
    const { path } = source;
    this.database = database;
    this.original = source;
    this.source = source;
    this.sample = sample;
    this.scanning = scanning;
    this.format = sample.book.format;
    const judged = { source, sample, seen: seenColumns(sample), options, fitsWhole: scanning.fitsWhole };
    this.filter = new RowFilter(database, judged, scanning, known);
    const records = table.rows.filter((row) => this.filter.isRecord(row)).map((row) => sample.rows[row] as string[]);
    this.scanned = table.indexes.map((index, at) => {
      const texts = records.map((cells) => cells[index] ?? "");
      const sampled = {
        path,
        name: String(table.headers[at]),
        isFirst: at === 0 && table.indexes.length > 1,
        texts,
        conventions,
      };
      return { text: `c${index}`, sampled, cells: options.raw ? undefined : new SqlCellReader(database, sampled) };
    });
  }

  static async open(database: Database, file: FileCopy, options: RecordOptions, scanning: Scanning): Promise<LargeCsv> {
    refuseWholeFileOptions(file.path, options);
    const source = await asUtf8(file, options.encoding, true);
    const known = knownOf(file, options);
    known.sample ??= await sampleOf(source, options);
    const csv = new LargeCsv(database, source, known, options, scanning);
    known.isReadAlike ??= await csv.isReadAlike();
    if (!known.isReadAlike) await csv.makePlain();
    await csv.learn(undefined);
    return csv;
  }

  columns(): RelationColumn[] {
    return this.scanned.map(({ sampled: { name }, cells }) => ({
      name,
      ...(cells && { type: cells.type }),
      ...(cells?.type.family === "mixed" && { values: cells.values }),
    }));
  }

  select(): string {
    const list = this.scanned.map((column) => {
      const { text, sampled, cells } = column;
      if (cells?.isText) column.texts ??= new TextReader(this.database, sampled, this.scanning);
      return `${(column.texts ?? cells)?.valueOf(text) ?? `coalesce(${text}, '')`} as ${quotedName(sampled.name)}`;
    });
    return `select ${list.join(", ")} from ${this.scan()} where ${this.filter.condition()}`;
  }

  warnings(): string[] {
    const findings = this.sample.analysis.findings.filter(({ kind }) => SAMPLE_FINDINGS.includes(kind));
    const isKnown = findings.some(({ kind }) => kind === "mixed-currencies");
    const units = isKnown ? [] : this.scanned.flatMap(({ cells }) => cells?.unitWarnings() ?? []);
    return [...this.filter.warnings(), ...warningsOf(`A sample of ${this.source.path}`, findings), ...units];
  }

  async learn(failure: Error | undefined): Promise<boolean> {
    try {
      if (failure && this.isRefusal(failure)) throw failure;
      let hasLearnt = await this.filter.learn(this.scan());
      if (hasLearnt && this.filter.linesToDrop()) await this.makePlain();
      for (const { text, cells, texts } of this.scanned) {
        hasLearnt = (await texts?.learn(text, this.scan())) || cells?.learn() || hasLearnt;
      }
      return hasLearnt;
    } catch (error) {
      if (!this.isRefusal(error as Error)) throw error;
      await this.makePlain();
      return true;
    }
  }

  /** Whether DuckDB found this file's text irregular. Only some of its messages say which file's. */
  private isRefusal({ message }: Error): boolean {
    const [, file = this.source.file] = /^ {2}file = (.*)$/m.exec(message) ?? [];
    return (
      !this.isCopy && file === this.source.file && /CSV Error|CSV Parser|parallel scanner|CSV Reader/i.test(message)
    );
  }

  private async makePlain(): Promise<void> {
    const { dialect, width } = this.sample;
    const [skipped, dropped] = [this.skipped(), this.filter.linesToDrop()];
    const isDropped = (line: number): boolean => line <= skipped || dropped?.has(line) === true;
    this.source = await plainCopy(this.original, { dialect, width, isDropped });
  }

  private get isCopy(): boolean {
    return this.source !== this.original;
  }

  private skipped(): number {
    return this.sample.preface + this.sample.top;
  }

  private scan(more = ""): string {
    const columns = Array.from({ length: this.sample.width }, (_, at) => `c${at}: 'varchar'`);
    const dialect = this.isCopy
      ? "delim = ','"
      : `delim = ${quotedText(this.sample.dialect.delimiter)}, skip = ${this.skipped()}, null_padding = true`;
    return `read_csv(${quotedText(this.source.file)}, columns = {${columns}}, ${dialect}, quote = '"', escape = '"', header = false, auto_detect = false, hive_partitioning = false, max_line_size = ${MAX_ROW_BYTES}${more})`;
  }

  /** Whether DuckDB finds the same cells as we do in the first records. */
  private async isReadAlike(): Promise<boolean> {
    const { rows, firstRows, top, hasEndMark } = this.sample;
    const spelt = (all: Array<Array<string | null>>): string[] =>
      all.map((cells) => withFeeds(cells.join("\n")).replace(/\n+$/, "")).filter(Boolean);
    const ours = rows.slice(top, firstRows).slice(0, ROWS_COMPARED);
    const scan = this.scan(`, parallel = false, buffer_size = ${MAX_ROW_BYTES + 1}`);
    const theirs = spelt(await this.database.rows<string[]>(`from ${scan} limit ${ROWS_COMPARED}`).catch(() => []));
    return !hasEndMark && spelt(ours).every((line, at) => line === theirs[at]);
  }
}

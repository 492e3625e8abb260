import { splitCsv } from "../../../../../stdlib/formats/csv/split.js";
import { findHeader, SAMPLE_ROWS } from "../../../../../stdlib/formats/table/header.js";
import { isTotalLabel } from "../../../../../stdlib/formats/table/labels.js";
import { mainTable, wholeOf } from "../../../../../stdlib/formats/table/layout.js";
import { lineAt, wordingOf } from "../../../../../stdlib/formats/table/lines.js";
import { createNamer, headingsOf } from "../../../../../stdlib/formats/table/names.js";
import { asText, wrongType } from "../values.js";
import { checkOptions } from "./options.js";

type Row = Record<string, string>;

const isFilled = (cell: string): boolean => cell.trim() !== "";

function eachRow(source: unknown, delimiter: string | undefined, take: (cells: string[]) => void): void {
  const text = asText(source, "the CSV text");
  if (/^\/[^\n,;]{1,200}\.(csv|tsv|txt)$/i.test(text)) {
    throw new TypeError(`this takes CSV text, not a path: pass await readFile(${JSON.stringify(text)})`);
  }
  splitCsv(text, "the CSV", delimiter, take);
}

export function rows(text: string, options: { delimiter?: string } = {}): string[][] {
  checkOptions("csv.rows", options, ["delimiter"]);
  const found: string[][] = [];
  eachRow(text, options.delimiter, (cells) => cells.length > 0 && found.push(cells));
  return found;
}

export function parse(text: string, options: { delimiter?: string; headerRow?: number } = {}): Row[] {
  checkOptions("csv.parse", options, ["delimiter", "headerRow"]);
  const { delimiter, headerRow } = options;
  if (headerRow !== undefined && !(Number.isInteger(headerRow) && headerRow >= 1)) {
    throw wrongType("headerRow", "a row number from 1", headerRow);
  }
  const head: string[][] = [];
  /** The index in `head` of each row that is not a blank line, since `headerRow` counts only those. */
  const counted: number[] = [];
  let maker: RecordMaker | undefined;
  const start = (): RecordMaker => {
    if (headerRow && headerRow > counted.length) throw wrongType("headerRow", `at most ${counted.length}`, headerRow);
    const { headings, next } = headerOf(head, headerRow === undefined ? undefined : counted[headerRow - 1], counted);
    const started = new RecordMaker(headings);
    for (const cells of head.slice(next)) started.add(cells);
    return started;
  };
  eachRow(text, delimiter, (cells) => {
    if (maker) return maker.add(cells);
    head.push(cells);
    if (cells.length > 0 && counted.push(head.length - 1) >= (headerRow ?? SAMPLE_ROWS)) maker = start();
  });
  const { records } = maker ?? start();
  const label = Object.values(records.at(-1) ?? {}).find(isFilled) ?? "";
  if (records.length > 1 && isTotalLabel(label)) {
    console.warn(`csv.parse: the last record, ${JSON.stringify(label)}, looks like a total. Leave it out of any sum.`);
  }
  return records;
}

/** The header that `read` finds, and the index of the row after it. */
function headerOf(
  head: string[][],
  given: number | undefined,
  counted: number[],
): { headings: string[]; next: number } {
  if (given !== undefined) return { headings: head[given]?.map((name) => name.trim()) ?? [], next: given + 1 };
  const grid = { rows: head };
  const whole = wholeOf(grid);
  const { area, headerRow, header } = mainTable(grid);
  const [first] = findHeader(grid, whole, area.top).above;
  const next = headerRow === -1 ? area.top : headerRow + 1;
  if (headerRow === -1 && header.below.length > 0) {
    console.warn(
      "csv.parse: the first row looks like data, so the keys are column letters. Set headerRow to change that.",
    );
  } else if (header.isDoubtful) {
    const shown = JSON.stringify(header.lines.map(wordingOf).join(" ").slice(0, 80));
    console.warn(`csv.parse: took ${shown} as the header. If its year is a record's amount, use csv.rows.`);
  } else if (first) {
    const [row, title] = [counted.indexOf(headerRow) + 1, JSON.stringify(wordingOf(first).slice(0, 80))];
    console.warn(
      `csv.parse: took row ${row} as the header and skipped ${title} above it. Set headerRow to change that.`,
    );
  }
  const width = Math.max(0, ...head.slice(area.top, Math.max(next, area.top + 1)).map(({ length }) => length));
  const lines = header.lines.map(({ index }) => lineAt(grid, index, whole));
  return { headings: headingsOf(grid, lines, { ...whole, right: width - 1 }), next };
}

/** Makes records, giving every cell that holds something a key of its own. */
class RecordMaker {
  readonly records: Row[] = [];
  /** By column. One with no header has none until a cell in it holds something. */
  readonly #keys: Array<string | undefined>;
  readonly #nameFor: ReturnType<typeof createNamer>;
  readonly #headerWidth: number;
  /** Each record starts as a copy of this, which is quick and makes `__proto__` an ordinary key. */
  #blank: Row;

  constructor(headings: readonly string[]) {
    this.#headerWidth = headings.length;
    this.#nameFor = createNamer(headings);
    this.#keys = headings.map((heading, column) => (heading === "" ? undefined : this.#nameFor(heading, column)));
    this.#blank = Object.fromEntries(this.#keys.flatMap((key) => (key === undefined ? [] : [[key, ""]])));
  }

  add(cells: readonly string[]): void {
    if (!cells.some(isFilled)) return;
    const record = { ...this.#blank };
    for (let column = 0; column < cells.length; column++) {
      const cell = cells[column] as string;
      const key = this.#keys[column] ?? (isFilled(cell) ? this.#nameColumn(column, cells) : undefined);
      if (key !== undefined) record[key] = cell;
    }
    this.records.push(record);
  }

  #nameColumn(column: number, cells: readonly string[]): string {
    const key = this.#nameFor("", column);
    if (column >= this.#headerWidth && this.#keys.length <= this.#headerWidth) {
      console.warn(
        `csv.parse: record ${this.records.length + 1} has ${cells.length} cells but the header has ` +
          `${this.#headerWidth}. Extra cells are kept under their column's letter ("${key}"). ` +
          "If a cell holds an unquoted separator, the cells after it are shifted.",
      );
    }
    this.#keys[column] = key;
    this.#blank[key] = "";
    for (const record of this.records) record[key] = "";
    return key;
  }
}

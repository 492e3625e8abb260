import { wrongType } from "../values.js";
import { commonestWidth, eachRow } from "./grid.js";
import { checkOptions } from "./options.js";

type Row = Record<string, string>;

/** How many rows are looked at to find the header. */
const HEAD_ROWS = 30;
const TOTAL_LABEL = /^\s*(grand )?(totals?|sum):?\s*$/i;

const isFilled = (cell: string): boolean => cell.trim() !== "";
const filled = (cells: readonly string[]): string[] => cells.filter(isFilled);

export function rows(text: string, options: { delimiter?: string } = {}): string[][] {
  checkOptions("csv.rows", options, ["delimiter"]);
  const found: string[][] = [];
  eachRow(text, options.delimiter, (cells) => found.push(cells));
  return found;
}

export function parse(text: string, options: { delimiter?: string; headerRow?: number } = {}): Row[] {
  checkOptions("csv.parse", options, ["delimiter", "headerRow"]);
  const { delimiter, headerRow } = options;
  if (headerRow !== undefined && !(Number.isInteger(headerRow) && headerRow >= 1)) {
    throw wrongType("headerRow", "a row number from 1", headerRow);
  }
  const head: string[][] = [];
  let table: Table | undefined;
  const start = (): Table => {
    const index = headerRow === undefined ? findHeader(head) : headerRow - 1;
    if (headerRow && headerRow > head.length) throw wrongType("headerRow", `at most ${head.length}`, headerRow);
    const started = new Table(head[index] ?? []);
    for (const cells of head.slice(index + 1)) started.add(cells);
    return started;
  };
  eachRow(text, delimiter, (cells) => {
    if (table) table.add(cells);
    else if (head.push(cells) >= (headerRow ?? HEAD_ROWS)) table = start();
  });
  const { records } = table ?? start();
  const label = Object.values(records.at(-1) ?? {}).find(isFilled) ?? "";
  if (records.length > 1 && TOTAL_LABEL.test(label)) {
    console.warn(`csv.parse: the last record, ${JSON.stringify(label)}, looks like a total. Leave it out of any sum.`);
  }
  return records;
}

/** The first row, unless it is a title: far emptier than the table, and above a row that is all names. */
function findHeader(head: readonly string[][]): number {
  const first = Math.max(
    0,
    head.findIndex((cells) => cells.some(isFilled)),
  );
  const { width } = commonestWidth(head.map(filled).filter((cells) => cells.length > 1));
  const isTitle = (cells: string[]): boolean => filled(cells).length <= Math.max(1, Math.ceil(width / 2) - 1);
  const index = head.findIndex((cells) => !isTitle(cells));
  const names = filled(head[index] ?? []);
  if (index <= first || names.filter((name) => /\p{L}/u.test(name)).length === 0) return first;
  // A table with row labels often has nothing in its corner.
  if (!isFilled(head[first]?.[0] ?? "") && isFilled(head[index]?.[0] ?? "")) return first;
  // A short first row over rows with numbers is more likely a header with blanks than a title.
  if (names.some((name) => /^[^\p{L}]+$/u.test(name) && !/^\s*(19|20)\d\d/.test(name))) return first;
  const title = JSON.stringify(
    filled(head[first] ?? [])
      .join(" ")
      .slice(0, 80),
  );
  console.warn(
    `csv.parse: took row ${index + 1} as the header and skipped ${title} above it. Set headerRow to change that.`,
  );
  return index;
}

/** Makes records, giving every cell that holds something a key of its own. */
class Table {
  readonly records: Row[] = [];
  /** By column. One with no header has none until a cell in it holds something. */
  readonly #keys: Array<string | undefined>;
  readonly #taken: Set<string>;
  readonly #repeats = new Map<string, number>();
  readonly #headerWidth: number;
  /** Each record starts as a copy of this, which is quick and makes `__proto__` an ordinary key. */
  #blank: Row;

  constructor(header: readonly string[]) {
    const names = header.map((name) => name.trim());
    this.#headerWidth = names.length;
    this.#taken = new Set(names);
    this.#keys = names.map((name) => {
      if (name === "") return undefined;
      if (this.#repeats.has(name)) return this.#renamed(name);
      this.#repeats.set(name, 1);
      return name;
    });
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
    const letter = columnLetter(column);
    const key = this.#taken.has(letter) ? this.#renamed(letter) : letter;
    if (column >= this.#headerWidth && this.#keys.length <= this.#headerWidth) {
      console.warn(
        `csv.parse: record ${this.records.length + 1} has ${cells.length} cells but the header has ` +
          `${this.#headerWidth}. Extra cells are kept under their column's letter ("${key}"). ` +
          "If a cell holds an unquoted separator, the cells after it are shifted.",
      );
    }
    this.#keys[column] = key;
    this.#taken.add(key);
    this.#blank[key] = "";
    for (const record of this.records) record[key] = "";
    return key;
  }

  #renamed(name: string): string {
    let count = this.#repeats.get(name) ?? 1;
    while (this.#taken.has(`${name}_${++count}`));
    this.#repeats.set(name, count);
    this.#taken.add(`${name}_${count}`);
    return `${name}_${count}`;
  }
}

function columnLetter(index: number): string {
  return (index < 26 ? "" : columnLetter(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}

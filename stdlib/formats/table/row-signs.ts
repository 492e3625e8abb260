import { DateValue, isBlank, textOf, type Value } from "../workbook/values.js";
import type { Sheet } from "../workbook/workbook.js";
import { isPlaceholder, labelOf, namesPeriod, type RowLabel } from "./labels.js";
import { isBoldAt } from "./lines.js";
import { monthNamed } from "./months.js";
import { namesIdentifiers } from "./numbers.js";
import type { Survey } from "./survey.js";
import type { Table } from "./table.js";
import { amountsIn } from "./tally.js";

/** How a row differs from a record, its arithmetic aside. */
export interface RowSigns {
  label: RowLabel | undefined;
  /** What it is called: its label, or its first text that the record beside it doesn't share. */
  name: string;
  /** Cells that records fill and it doesn't. */
  missing: number;
  /** Which columns those are, to compare with another row's. */
  blanks: string;
  /** Cells that describe it, its label aside. */
  described: number;
  /** What those say that the record beside it doesn't. A name is 1, and a date or a serial number 2. */
  own: number;
  /** One of them is a date or has a number, as an entry in a journal does. */
  isNumbered: boolean;
  isBold: boolean;
}

/** The share of rows that must fill a column for a blank in it to count. Subtotals can be half of the rows. */
const USUALLY = { described: 0.4, amount: 0.9 };
const STRENGTH: ReadonlyArray<RowLabel | undefined> = [undefined, "statistic", "within", "bare", "firm"];

const shapeOf = (text: string): string => text.replace(/\d+/g, "9");

export function isNamedTotal({ label }: RowSigns): boolean {
  return label !== undefined && label !== "statistic";
}

/** Whether it is called what no customer or product is: "Subtotal", or "January total". */
export function isOnlyForTotals({ label, name }: RowSigns): boolean {
  return label === "firm" || (label === "within" && /total|summ/i.test(name) && namesPeriod(name));
}

/** Reads the signs of a table's rows, which has its cleaned values. */
export class SignReader {
  /** The columns that could be added up. */
  readonly amounts: Float64Array[];
  /** 1 for each row that lacks something that records have. */
  readonly lacking: Uint8Array;
  private readonly sheet: Sheet;
  private readonly table: Table;
  private readonly isAmount: boolean[];
  private readonly isText: boolean[];
  private readonly isUsual: boolean[];

  constructor(sheet: Sheet, table: Table, surveys: readonly Survey[], skipped: number) {
    const { columns, headers, rows } = table;
    const figures = surveys.map(({ kind }) => kind === "number" || kind === "time");
    const measures = figures.map((is, at) => is && !namesIdentifiers(headers[at] as string));
    this.sheet = sheet;
    this.table = table;
    this.isAmount = measures.includes(true) ? measures : figures;
    this.isText = surveys.map(({ kind }) => kind === "text");
    this.amounts = columns.filter((_, at) => this.isAmount[at]).map(amountsIn);
    this.lacking = new Uint8Array(rows.length);
    this.isUsual = columns.map((values, at) => {
      const blanks: number[] = [];
      const isText = this.isText[at];
      for (let index = 0; index < values.length; index++) {
        const value = values[index];
        if (value === null || (!isText && typeof value === "string")) blanks.push(index);
      }
      const share = (rows.length - blanks.length) / (rows.length - skipped);
      // In a short table, one total is more than a tenth of the rows.
      const isUsual =
        share >= USUALLY.amount || (share >= USUALLY.described && (!this.isAmount[at] || rows.length < 20));
      if (isUsual) for (const index of blanks) this.lacking[index] = 1;
      return isUsual;
    });
  }

  /** Whether a record has every word and date that a row has, as those of its group do. */
  sharesKeys(index: number, record: number): boolean {
    const isKey = (values: Value[], at: number): boolean => !this.isAmount[at] && values[index] !== null;
    return this.table.columns.every(
      (values, at) => !isKey(values, at) || textOf(values[index]) === textOf(values[record]),
    );
  }

  /** Whether a full row is named for the month beside a record's, as March is after February. */
  isNextMonth(index: number, record: number | undefined, { name, label, missing }: RowSigns): boolean {
    if (record === undefined || label || missing > 0) return false;
    const beside = this.table.columns.find((values) => values[index] === name)?.[record];
    const monthOf = (text: Value | undefined): number =>
      typeof text === "string" && /^\p{L}{3,}\.?$/u.test(text) ? monthNamed(text) : 0;
    const month = monthOf(beside);
    return month > 0 && monthOf(name) > 0 && [1, 11].includes(Math.abs(monthOf(name) - month));
  }

  holds(index: number, text: string): boolean {
    return this.table.columns.some((values) => values[index] === text);
  }

  /** Whether a row has a total's word where another row has its label. */
  isLabelledLike(index: number, other: number, { name }: RowSigns): boolean {
    const value = this.table.columns.find((values) => values[other] === name)?.[index];
    return typeof value === "string" && labelOf(value) !== undefined;
  }

  /** `record` is the nearest row that is one, if any is. Unless `whole`, it stops once the row is much like a record. */
  read(index: number, record: number | undefined, whole = false): RowSigns {
    const { columns, rows, indexes } = this.table;
    const signs: RowSigns = {
      label: undefined,
      name: "",
      missing: 0,
      blanks: "",
      described: 0,
      own: 0,
      isNumbered: false,
      isBold: false,
    };
    let [filled, bold] = [0, 0];
    columns.forEach((values, at) => {
      if (signs.own > 2 && !whole) return;
      const value = values[index];
      const beside = record === undefined ? undefined : values[record];
      const isWords = typeof value === "string" && /\p{L}|∑/u.test(value) && !isPlaceholder(value);
      const isAbsent = isBlank(value) || (isWords && !this.isText[at]);
      if (isAbsent && this.isUsual[at] && beside !== null) signs.missing++;
      if (isAbsent && this.isUsual[at]) signs.blanks += `${at} `;
      if (isBlank(value)) return;
      filled++;
      const column = indexes[at] as number;
      const isBold = (row: number | undefined): boolean => isBoldAt(this.sheet, Number(rows[row ?? index]), column);
      if (isBold(index) && !isBold(record)) bold++;
      const label = isWords && value !== beside ? labelOf(value) : undefined;
      if (STRENGTH.indexOf(label) > STRENGTH.indexOf(signs.label)) Object.assign(signs, { label, name: value });
      if (label || (this.isAmount[at] && !isWords) || (typeof value === "string" && isPlaceholder(value))) return;
      // Words among dates or figures describe nothing.
      if (isAbsent) signs.name ||= textOf(value);
      if (isAbsent) return;
      signs.described++;
      signs.isNumbered ||= /\d/.test(textOf(value));
      const [text, other] = [textOf(value), textOf(beside)];
      if (text === other) return;
      const isSerial = value instanceof DateValue || (/\d/.test(text) && shapeOf(text) === shapeOf(other));
      signs.own += isSerial ? 2 : 1;
      if (!isSerial) signs.name ||= text;
    });
    return { ...signs, isBold: bold >= filled / 2 };
  }
}

// One column of a large file. DuckDB reads the cells that are spelt in the usual way, and `read`'s own code the others.
import { shown } from "../../../src/support/arguments.js";
import { type Column, readColumn } from "../../formats/table/columns.js";
import type { Conventions } from "../../formats/table/conventions.js";
import { parseDate } from "../../formats/table/dates.js";
import { isDigitCode, parseNumber } from "../../formats/table/numbers.js";
import { surveyColumn } from "../../formats/table/survey.js";
import type { Value } from "../../formats/workbook/values.js";
import { type ColumnType, castableText, castTo, columnTypeOf } from "../column-type.js";
import type { Database } from "../database.js";
import { usualCells } from "./usual-cells.js";

export interface SampledColumn {
  path: string;
  name: string;
  /** It is the leftmost of several. */
  isFirst: boolean;
  /** Its cells in the sample's records. */
  texts: string[];
  conventions: Conventions;
}

/** Cells repeat, and are slow to read. So many are remembered. */
const MAX_KNOWN = 100_000;
const MAX_SURPRISES = 50;
const CHOICES = { "ambiguous-dates": 'dateOrder: "dmy" or "mdy"', "ambiguous-numbers": 'decimal: "." or ","' } as const;

/** What a cell tells about its column: its unit, its spelling, and the readings that it rules out. */
function signOf(text: string): string {
  const trimmed = text.trim();
  const number = parseNumber(trimmed);
  const date = number ? undefined : parseDate(trimmed);
  const [one, other] = number ? [number.point, number.comma] : [date?.dmy, date?.mdy];
  return [
    number?.unit,
    date?.shape,
    one === undefined,
    other === undefined,
    one === other,
    isDigitCode(trimmed),
  ].join();
}

export class SqlCellReader {
  type: ColumnType = { family: "empty", detail: 0 };
  private column!: Column;
  private readonly sampled: SampledColumn;
  private readonly slowly: (expression: string) => string;
  /** A cell of the sample for each sign that it has. Most queries never need them. */
  private signs: Map<string, string> | undefined;
  private known = new Map<string, string | null>();
  /** Cells that the last attempt met, and that the column's type doesn't allow for. */
  private surprises: string[] = [];

  constructor(database: Database, sampled: SampledColumn) {
    this.sampled = sampled;
    this.slowly = database.register((texts) => this.read(texts));
    this.decide();
  }

  get isText(): boolean {
    return this.column.kind === "text" && this.type.family !== "empty";
  }

  get values(): Value[] {
    return this.column.clean;
  }

  /** Why amounts are text, where it is their units that differ. */
  unitWarnings(): string[] {
    const { path, name, texts } = this.sampled;
    const mixed = (this.column.faults.get("mixed-currencies") ?? []).map((index) => String(texts[index]));
    const examples = [...new Map(mixed.map((text) => [parseNumber(text.trim())?.unit, text])).values()];
    if (examples.length === 0) return [];
    return [
      `${path}: ${shown(name)} has values in mixed currencies or units, such as ${shown(examples)}, so it is text. Convert them to one, or total each by itself.`,
    ];
  }

  /** The SQL for its value, given that for its text. */
  valueOf(text: string): string {
    const dressed = this.column.kind === "number" ? this.sampled.texts.filter((each) => /[^-\d.,]/.test(each)) : [];
    const units = new Set(dressed.map((each) => parseNumber(each.trim())?.unit ?? ""));
    const usual = usualCells(text, this.column, this.type, [...units].filter(Boolean));
    const slow = `case when ${text} is not null then ${castTo(this.type, this.slowly(text))} end`;
    return `coalesce(${[...usual, slow].join(", ")})`;
  }

  learn(): boolean {
    if (this.surprises.length === 0) return false;
    this.sampled.texts.push(...this.surprises.splice(0));
    this.decide();
    return true;
  }

  private decide(): void {
    const { path, name, isFirst, texts, conventions } = this.sampled;
    this.column = readColumn(
      { header: name, values: texts, found: surveyColumn(name, texts, new Set(), isFirst) },
      conventions,
    );
    for (const [fault, choice] of Object.entries(CHOICES)) {
      const [index] = this.column.faults.get(fault as keyof typeof CHOICES) ?? [];
      if (index === undefined) continue;
      throw new RangeError(
        `${path}: ${shown(name)} has ${shown(texts[index])}, which can be read in two ways. In { tables }, give the file { path, ${choice} }.`,
      );
    }
    this.type = columnTypeOf(this.column.clean);
    this.known = new Map(texts.map((text, index) => [text, castableText(this.column.clean[index])]));
    this.signs = undefined;
  }

  /** A surprise is null, and the result that it spoils is thrown away. */
  private read(texts: Array<string | null>): Array<string | null> {
    const { name, conventions } = this.sampled;
    if (this.known.size > MAX_KNOWN) this.known.clear();
    const fresh = [...new Set(texts)].filter((text): text is string => text !== null && !this.known.has(text));
    this.signs ??= new Map(this.sampled.texts.map((text) => [signOf(text), text]));
    const { signs } = this;
    const values = [...fresh, ...signs.values()];
    const { kind } = this.column;
    const numbers = values.map((text) => parseNumber(text.trim()));
    const dates = kind === "date" ? values.map((text) => parseDate(text.trim())) : [];
    const { clean } = readColumn(
      { header: name, values, found: { kind, numbers, dates, isTyped: false } },
      conventions,
    );
    fresh.forEach((text, index) => {
      const needed = columnTypeOf([clean[index] ?? null], this.type);
      const fits = needed.family === this.type.family && needed.detail === this.type.detail;
      if (clean[index] === null || (fits && signs.has(signOf(text)))) this.known.set(text, castableText(clean[index]));
      else if (this.surprises.length < MAX_SURPRISES) this.surprises.push(text);
    });
    if (this.surprises.length >= MAX_SURPRISES) throw new Error("the column's type has to be decided again");
    return texts.map((text) => (text === null ? null : (this.known.get(text) ?? null)));
  }
}

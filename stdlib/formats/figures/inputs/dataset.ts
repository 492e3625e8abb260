import type { CondensedTable } from "../../../../src/support/findings.js";
import { sum } from "../../../../src/support/lists.js";
import type { TableAnalysis } from "../../table/analyse.js";
import { currenciesListed } from "../../table/currencies.js";
import { namesIdentifiers, parseNumber } from "../../table/numbers.js";
import { DateValue, dateFromIso, textOf, type Value } from "../../workbook/values.js";

/** What a row of an input is. Of several totals, all but the last are subtotals. */
export const [RECORD, REPEAT, TOTAL, SUBTOTAL, OTHER] = [0, 1, 2, 3, 4];

/** One column of an input: as it should be read, and as the file spells it. */
export interface DatasetField {
  name: string;
  kind: TableAnalysis["columns"][number]["kind"];
  clean: Value[];
  spelt: Value[];
  hasTwins: boolean;
  /** For dates in text: whether the day comes first, which is undefined if nothing says. */
  dateOrder?: "dmy" | "mdy" | undefined;
  /** For amounts in several currencies, each row's. */
  currencies?: Array<string | undefined> | undefined;
  /** Where a row is the sum of a group: how many numbers that has, and the least of them. */
  filled?: number[] | undefined;
  least?: number[] | undefined;
}

/** One table of an input, or several with the same columns, one under the other. */
export interface Dataset {
  name: string;
  roles: Uint8Array;
  /** Where a row is, for a message. */
  placeOf(index: number): string;
  fields: DatasetField[];
  /** Its cells are all text, which a script must turn into numbers itself. */
  isText: boolean;
  delimiter?: string | undefined;
  /** For a condensed table, how many records each row stands for. */
  weights?: number[];
}

export function recordCount({ roles, weights }: Dataset): number {
  return weights ? sum(weights) : roles.filter((role) => role === RECORD).length;
}

export function condensedDataset(name: string, { counts, columns }: CondensedTable): Dataset {
  const fields = columns.map(({ values, cells: _, ...column }): DatasetField => {
    const clean = column.kind === "date" ? values.map((day) => dateFromIso(String(day)) ?? null) : values;
    return { ...column, clean, spelt: clean, hasTwins: false };
  });
  const roles = new Uint8Array(counts.length);
  return { name, roles, fields, weights: counts, placeOf: () => "a group of its rows", isText: false };
}

/** What isn't money, or is already in one currency, however many the rows were paid in. */
const NOT_IN_ROW_CURRENCY =
  /qty|quantity|units|count|hours|days|nights|weight|\bfx|(?<!(hourly|da(il)?y).?)rate|%|percent|base|convert|home|report|(?<![a-z])(usd|eur|gbp|chf|jpy|cad|aud|sek|nok|dkk)(?![a-z])|\p{Sc}/iu;
/** Enough rows to tell how varied a column is. */
const SAMPLE = 2000;

/** The amounts of a column whose cells carry different signs, which the table's reader leaves as text. */
function withUnits({ clean, decimal }: TableAnalysis["columns"][number]): Pick<DatasetField, "clean" | "currencies"> {
  const numbers = clean.map((value) => (typeof value === "string" ? parseNumber(value.trim()) : undefined));
  return {
    clean: clean.map((value, at) => numbers[at]?.[decimal ?? "point"] ?? numbers[at]?.comma ?? value),
    currencies: numbers.map((number) => number?.unit || undefined),
  };
}

/** Whether so few things tell its rows apart that some would be the same by chance, as two coffees on one day are. */
function repeatsByChance(fields: readonly DatasetField[], repeats: number, roles: Uint8Array): boolean {
  const rows = Array.from(roles.subarray(0, SAMPLE).keys()).filter((index) => roles[index] === RECORD);
  const columns = fields.map(({ clean }) => rows.map((index) => textOf(clean[index])));
  const sizes = columns.map((values) => new Set(values).size);
  if (sizes.some((size) => size > rows.length * 0.8)) return false;
  // A price that follows from the item says nothing more.
  const follows = (at: number, from: number): boolean =>
    (sizes[from] !== sizes[at] || from < at) &&
    new Set(columns[from]?.map((value, row) => `${value}\0${columns[at]?.[row]}`)).size === sizes[from];
  const kinds = sizes.reduce((all, size, at) => (sizes.some((_, from) => follows(at, from)) ? all : all * size), 1);
  const expected = roles.length ** 2 / 2 / kinds;
  return expected >= 2 && expected >= repeats / 3;
}

export function datasetOf(
  name: string,
  analysis: TableAnalysis,
  about: Pick<Dataset, "isText" | "delimiter">,
): Dataset {
  const { whole, columns, rowsOfKind } = analysis;
  const roles = new Uint8Array(whole.rows.length);
  for (const index of rowsOfKind.duplicates) roles[index] = REPEAT;
  for (const index of [...rowsOfKind.notes, ...rowsOfKind.headers]) roles[index] = OTHER;
  for (const index of rowsOfKind.totals) roles[index] = index === rowsOfKind.totals.at(-1) ? TOTAL : SUBTOTAL;
  const listedAt = columns.findIndex(({ kind, faults }) => kind === "text" && faults.has("mixed-currencies"));
  const listed = columns[listedAt] && currenciesListed(String(whole.headers[listedAt]), columns[listedAt].clean);
  const fields = columns.map((column, at): DatasetField => {
    const { kind, clean, spelt, faults, dateOrder } = column;
    const header = String(whole.headers[at]);
    const isCode = kind === "number" && namesIdentifiers(header);
    const hasTwins = faults.has("inconsistent-spelling");
    const field = { name: header, kind: isCode ? "text" : kind, clean, spelt, hasTwins, dateOrder };
    if (field.kind !== "number") return field;
    if (faults.has("ambiguous-numbers")) return { ...field, kind: "text" };
    const shown = whole.columns[whole.headers.indexOf(`${header} currency`)];
    if (!faults.has("mixed-currencies"))
      return { ...field, currencies: NOT_IN_ROW_CURRENCY.test(header) ? undefined : listed };
    return {
      ...field,
      ...(shown ? { currencies: shown.map((each) => textOf(each) || undefined) } : withUnits(column)),
    };
  });
  const repeats = rowsOfKind.duplicates.length;
  if (repeats > 0 && repeatsByChance(fields, repeats, roles))
    for (const at of rowsOfKind.duplicates) roles[at] = RECORD;
  return { name, roles, fields, placeOf: (index) => `row ${Number(whole.rows[index]) + 1}`, ...about };
}

/** Exports that overlap have the same record in two files. Without an id or a date, equal rows may be two months' rent. */
function markOverlap({ roles, fields }: Dataset, fileOf: readonly number[]): void {
  const tellsApart = ({ name, clean }: DatasetField): boolean =>
    namesIdentifiers(name) || clean[0] instanceof DateValue || /^\p{L}+[-_]?\d+$/u.test(textOf(clean[0]));
  if (!fields.some(tellsApart)) return;
  const firsts = new Map<string, number>();
  const repeats: number[] = [];
  roles.forEach((role, index) => {
    if (role !== RECORD) return;
    const key = fields.map(({ clean }) => textOf(clean[index])).join("\0");
    if (!firsts.has(key)) firsts.set(key, Number(fileOf[index]));
    if (firsts.get(key) !== fileOf[index]) repeats.push(index);
  });
  for (const index of repeats) roles[index] = REPEAT;
}

/** Tables with the same columns, as one. */
export function stacked(parts: readonly [Dataset, ...Dataset[]]): Dataset {
  const fileOf = parts.flatMap(({ roles }, file) => new Array<number>(roles.length).fill(file));
  const fields = parts[0].fields.map((field, at): DatasetField => {
    const own = parts.map((part) => part.fields[at] as DatasetField);
    const currencies = own.some((each) => each.currencies)
      ? own.flatMap((each) => each.currencies ?? each.clean.map(() => undefined))
      : undefined;
    return {
      ...{ ...field, currencies, hasTwins: field.kind === "text" },
      dateOrder: own.find(({ dateOrder }) => dateOrder)?.dateOrder,
      clean: own.flatMap(({ clean }) => clean),
      spelt: own.flatMap(({ spelt }) => spelt),
      filled: field.filled && own.flatMap(({ filled = [] }) => filled),
      least: field.least && own.flatMap(({ least = [] }) => least),
    };
  });
  const placeOf = (index: number): string => {
    const part = parts[Number(fileOf[index])] as Dataset;
    return `${part.name}, ${part.placeOf(index - fileOf.indexOf(Number(fileOf[index])))}`;
  };
  const name = `${parts[0].name} and ${parts.length === 2 ? parts[1]?.name : `${parts.length - 1} more like it`}`;
  const all = {
    ...parts[0],
    name,
    fields,
    placeOf,
    roles: new Uint8Array(Buffer.concat(parts.map(({ roles }) => roles))),
  };
  if (all.weights) all.weights = parts.flatMap(({ weights = [] }) => weights);
  else markOverlap(all, fileOf);
  return all;
}

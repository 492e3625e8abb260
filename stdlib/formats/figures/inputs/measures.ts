import { textOf } from "../../workbook/values.js";
import type { ScriptFacts } from "../script.js";
import type { Dataset, DatasetField } from "./dataset.js";
import { FEW_COLUMNS, MAX_MEASURES, productsAmong, QUANTITY } from "./products.js";

/** What a script may add up: a column, or one that it works out from two. A row with no number has NaN. */
export interface Measure {
  name: string;
  fields: DatasetField[];
  values: Float64Array;
  /** A bit for each row's currency, if there are several. */
  currencies: Int32Array | undefined;
}

/** A way to turn text into numbers that is wrong for some of an input's cells. */
export interface Misreading {
  /** The measures' values under it. */
  values: Float64Array[];
  /** A cell that it gets wrong. */
  example(measure: number): string;
}

const strict = (text: string): number => (text.trim() === "" ? Number.NaN : Number(text));
/** What hurried scripts take out of a cell before they parse it. */
const STRIPS: ReadonlyArray<(text: string) => string> = [
  (text) => text,
  (text) => text.replaceAll(",", ""),
  (text) => text.replace(/[\p{Sc},\s]/gu, ""),
  (text) => text.replace(/[^\d.-]/g, ""),
  (text) => text.replace(/[^\d.]/g, ""),
  (text) => text.replace(/\p{Sc}/gu, ""),
  (text) => text.replace(/\p{Sc}/gu, "").replace(",", ""),
  (text) => text.replace(",", "."),
  (text) => text.replace(/\p{Sc}/gu, "").replace(",", "."),
  (text) => text.replaceAll(".", "").replace(",", "."),
  (text) => text.replace(/\D/g, ""),
];

type Reader = (field: DatasetField) => Float64Array;

const cleanValues: Reader = ({ clean }) => {
  const values = new Float64Array(clean.length);
  for (let at = 0; at < clean.length; at++)
    values[at] = typeof clean[at] === "number" ? (clean[at] as number) : Number.NaN;
  return values;
};

function combined([one, other]: Float64Array[], name: string): Float64Array {
  if (!one || !other) return one as Float64Array;
  return one.map((value, at) => (name.includes(" × ") ? value * Number(other[at]) : (value || 0) - (other[at] || 0)));
}

function currencyBits(fields: readonly DatasetField[]): Int32Array | undefined {
  const currencies = fields.find((field) => field.currencies)?.currencies;
  // An amount times a rate of exchange is the cure.
  if (!currencies || fields.some((field) => !field.currencies && /rate|fx/i.test(field.name))) return undefined;
  const known = [...new Set(currencies)];
  return new Int32Array(currencies.map((currency) => (currency ? 1 << (known.indexOf(currency) % 31) : 0)));
}

export function measuresOf({ fields, weights }: Dataset): Measure[] {
  // A product of sums means nothing, so a condensed table brings its own among its columns.
  const columns = fields.filter(({ kind }) => kind === "number").slice(0, weights ? undefined : MAX_MEASURES);
  const products = weights ? [] : productsAmong(columns.map(({ name }) => name));
  const values = new Map(columns.map((field) => [field, cleanValues(field)]));
  const measure = (name: string, ...own: DatasetField[]): Measure => {
    const parts = own.map((field) => values.get(field) as Float64Array);
    return { name, fields: own, values: combined(parts, name), currencies: currencyBits(own) };
  };
  const pairs = columns.flatMap((one, at) => columns.slice(at + 1).map((other) => [one, other] as const));
  const worked = pairs.flatMap(([one, other]) => {
    const names = `${one.name} ${other.name}`;
    const isProduct = products.some(([first, second]) => first === one.name && second === other.name);
    if (isProduct) return measure(`${one.name} × ${other.name}`, one, other);
    const isNet = columns.length <= FEW_COLUMNS && !QUANTITY.test(names);
    return isNet ? measure(`${one.name} less ${other.name}`, one, other) : [];
  });
  return [...columns.map((field) => measure(field.name, field)), ...worked.slice(0, MAX_MEASURES)];
}

/** Each cell as `line.split(",")` gives it, which cuts a quoted field at its commas and shifts those after it. */
function splitCell({ fields }: Dataset, column: number, row: number): string {
  const quoted = (text: string): string => (text.includes(",") ? `"${text}"` : text);
  const line = fields.slice(0, column + 1).map(({ spelt }) => quoted(textOf(spelt[row])));
  return line.join(",").split(",")[column] ?? "";
}

function readersFor(
  dataset: Dataset,
  { code }: ScriptFacts,
): Array<(text: string, field: DatasetField, row: number) => number> {
  // Math.abs drops signs on purpose, and a script that knows of brackets has not lost them by accident.
  const strips = code.includes("Math.abs") ? STRIPS.filter((strip) => strip("(-1)").length > 2) : STRIPS;
  const parsers = [
    ...(code.includes("parseFloat") || code === "" ? [Number.parseFloat] : []),
    strict,
    ...(code.includes("parseInt") ? [(text: string): number => Number.parseInt(text, 10)] : []),
  ];
  const isSplit = dataset.delimiter === "," && /\.split\(\s*["'`/],/.test(code);
  const used = code.includes(".replace") ? strips : strips.slice(0, 1);
  return [
    ...parsers.flatMap((parse) =>
      used.flatMap((strip) => [
        (text: string): number => parse(strip(text)),
        ...(isSplit
          ? [
              (_: string, field: DatasetField, row: number): number =>
                parse(
                  strip(
                    splitCell(dataset, dataset.fields.indexOf(field), row).replace(
                      code.includes('/"/') ? /"/g : /^$/,
                      "",
                    ),
                  ),
                ),
            ]
          : []),
      ]),
    ),
    // As SUM does, and a script that takes only what is a number already.
    ...(dataset.isText ? [] : [(): number => Number.NaN]),
  ];
}

/** The different wrong results that the usual shortcuts give for this input. */
export function misreadingsOf(dataset: Dataset, measures: readonly Measure[], script: ScriptFacts): Misreading[] {
  const columns = measures.filter(({ fields }) => fields.length === 1);
  const seen = new Set<string>();
  return readersFor(dataset, script).flatMap((read) => {
    const [misread, examples] = [new Map<DatasetField, Float64Array>(), new Map<DatasetField, string>()];
    let signature = "";
    for (const {
      fields: [field],
      values,
    } of columns) {
      if (!field) continue;
      const own = values.map((value, row) => {
        const text = field.spelt[row];
        // 12% as 12 is a choice, and no slip.
        if (typeof text !== "string" || Number.isNaN(value) || text.endsWith("%")) return value;
        const got = read(text, field, row);
        if ((got || 0) !== value && !examples.has(field))
          examples.set(field, `${JSON.stringify(text)} (${dataset.placeOf(row)}) counts as ${got || 0}`);
        return got;
      });
      misread.set(field, own);
      if (examples.has(field)) signature += `${field.name} ${own.reduce((sum, value) => sum + (value || 0), 0)} `;
    }
    if (signature === "" || seen.has(signature)) return [];
    seen.add(signature);
    const values = measures.map(({ name, fields }) =>
      combined(
        fields.map((field) => misread.get(field) as Float64Array),
        name,
      ),
    );
    const example = (at: number): string =>
      measures[at]?.fields.map((field) => examples.get(field)).find(Boolean) ?? "";
    return { values, example };
  });
}

import * as z from "zod/mini";

/** More than a legend or a reader can take. */
export const MAX_SERIES = 50;
/** Over all series: many times the pixels that a chart has across. */
export const MAX_VALUES = 200_000;
/** Keeps sums and ranges finite. */
const MAX_MAGNITUDE = 1e100;
/** Far more than is ever shown of a title or label. */
const KEPT_CHARACTERS = 300;

const PLAIN_NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** One line, without the characters that XML can't hold. */
function tidy(given: string | number | boolean | Date | null): string {
  const text = given instanceof Date ? given.toISOString().replace("T00:00:00.000Z", "") : String(given ?? "");
  const line = text.slice(0, KEPT_CHARACTERS).replace(/\s+/g, " ");
  return line.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "").normalize("NFC");
}

export const chartWords = z.pipe(
  z.union([z.string(), z.number()]),
  z.transform((given) => tidy(given)),
);

/** Dates as the spreadsheets module reads them lose their midnight too. */
const label = z.pipe(
  z.union([z.string(), z.number(), z.date(), z.boolean(), z.null()]),
  z.transform((given) =>
    tidy(given)
      .trim()
      .replace(/(?<=^\d{4}-\d\d-\d\d)T00:00:00\.000Z$/, ""),
  ),
);

/** A CSV's cells are text, so plain digits count as a number and an empty cell as a gap. */
function toValue(given: unknown): number | null {
  if (given === null || typeof given === "number") return given;
  if (typeof given !== "string") return Number.NaN;
  if (given.trim() === "") return null;
  return PLAIN_NUMBER.test(given.trim()) ? Number(given) : Number.NaN;
}

export const chartValue = z.pipe(
  z.custom<number | string | null>(
    (given) => Math.abs(toValue(given) ?? 0) <= MAX_MAGNITUDE,
    `a number within ±${MAX_MAGNITUDE}, or null for a gap`,
  ),
  z.transform((given) => toValue(given)),
);

export const colourArgument = z.string().check(z.regex(/^#[0-9a-f]{6}$/i, 'a colour such as "#2b6cb0"'));

const series = z.strictObject({
  name: z.prefault(chartWords, ""),
  values: z.array(chartValue),
  color: z.optional(colourArgument),
});

const fields = {
  type: z.enum(["bar", "line", "area", "pie", "scatter"]),
  title: z.optional(chartWords),
  labels: z.array(label).check(z.minLength(1), z.maxLength(MAX_VALUES)),
  series: z.array(series).check(z.minLength(1), z.maxLength(MAX_SERIES)),
  stacked: z.optional(z.boolean()),
  horizontal: z.optional(z.boolean()),
  /** Of the labels' axis and the values' axis, whichever way the bars lie. */
  labelTitle: z.optional(chartWords),
  valueTitle: z.optional(chartWords),
  prefix: z.optional(chartWords),
  suffix: z.optional(chartWords),
};

/** A chart, checked: labels are strings, and each series has a number or null for each of them. */
export type ChartSpec = z.output<z.ZodMiniObject<typeof fields>> & {
  /** The colour that a report's theme gives a pie. */
  firstSlice?: string;
};

type Fault = [path: PropertyKey[], expected: string];

function faultIn({ type, labels, series, stacked, horizontal }: ChartSpec): Fault | undefined {
  const uneven = series.findIndex(({ values }) => values.length !== labels.length);
  if (uneven !== -1) {
    return [["series", uneven, "values", "length"], `${labels.length}, one for each label (null is a gap)`];
  }
  if (labels.length * series.length > MAX_VALUES) {
    return [["labels", "length"], `at most ${Math.floor(MAX_VALUES / series.length)} (group or sample the data)`];
  }
  if (series.every(({ values }) => values.every((value) => value === null))) {
    return [["series", 0, "values"], "numbers, not gaps only"];
  }
  if (stacked && type !== "bar" && type !== "area") return [["type"], '"bar" or "area" to be stacked'];
  if (horizontal && type !== "bar") return [["type"], '"bar" to be horizontal'];
  if (type === "scatter") {
    const at = labels.findIndex((x) => !(Math.abs(toValue(x) ?? Number.NaN) <= MAX_MAGNITUDE));
    if (at !== -1) return [["labels", at], "a number, since a scatter chart's labels are its x values"];
  }
  return type === "pie" ? faultInPie(series) : undefined;
}

function faultInPie(series: ChartSpec["series"]): Fault | undefined {
  if (series.length > 1) return [["series", "length"], "1 for a pie (a stacked bar chart shows several)"];
  const values = series.flatMap(({ values }) => values.map((value) => value ?? 0));
  const negative = values.findIndex((value) => value < 0);
  if (negative !== -1) return [["series", 0, "values", negative], "0 or more for a pie (use a bar chart)"];
  return values.some((value) => value > 0) ? undefined : [["series", 0, "values"], "more than 0 somewhere, for a pie"];
}

const agreement = z.superRefine<ChartSpec>((spec, context) => {
  const [path, message] = (context.issues.length === 0 && faultIn(spec)) || [];
  if (path) context.addIssue({ code: "custom", path, message: message as string, input: spec });
});

/** For `checkArguments`. */
export const chartSchema = z.strictObject(fields).check(agreement);

/** Below this there is no room for axes; above it, a PNG would pass the pixel limit. */
const side = z.optional(z.int().check(z.gte(160), z.lte(4000)));

/** A chart that is a file of its own, and so has a size in pixels. */
export const sizedChartSchema = z.strictObject({ ...fields, width: side, height: side }).check(agreement);

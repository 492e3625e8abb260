import * as z from "zod/mini";
import { shown } from "../../../../src/support/arguments.js";
import { chartValue, chartWords, MAX_SERIES, MAX_VALUES } from "../../charts/spec.js";
import { dateFromIso } from "../../workbook/values.js";
import type { ChartRange, ChartValue } from "./data.js";

const plainLabel = z.union([
  z.number(),
  z.pipe(
    z.date(),
    z.transform((date) => date.toISOString()),
  ),
  chartWords,
]);
const numbers = z.array(chartValue);

/** Other data for a chart that exists. A grouped label is a list, outermost first. */
export const newDataFields = {
  title: z.optional(chartWords),
  keepWorkbook: z._default(z.boolean(), true),
  labels: z.optional(
    z
      .array(z.union([plainLabel, z.array(plainLabel).check(z.minLength(1))]))
      .check(z.minLength(1), z.maxLength(MAX_VALUES)),
  ),
  series: z
    .array(
      z.strictObject({
        name: z.optional(chartWords),
        values: numbers,
        x: z.optional(numbers),
        sizes: z.optional(numbers),
      }),
    )
    .check(z.minLength(1), z.maxLength(MAX_SERIES)),
};
export type NewData = z.output<z.ZodMiniObject<typeof newDataFields>>;
export type NewLabel = NonNullable<NewData["labels"]>[number];

const ISO_DAY = /^\d{4}-\d\d-\d\d(?:[T ][\d:.]+Z?)?$/;

export function requireLengths({ series }: NewData, labels: readonly NewLabel[]): void {
  if (labels.length * series.length > MAX_VALUES)
    throw new RangeError(`a chart takes at most ${MAX_VALUES} values. Group or sample the data.`);
  for (const [index, { values, x, sizes }] of series.entries()) {
    const count = x?.length ?? labels.length;
    const uneven = [values, sizes ?? values].find(({ length }) => length !== count);
    if (!uneven) continue;
    const given = x ? `${count} x values` : `${count} labels: ${shown(labels)}`;
    throw new RangeError(
      `series[${index}] has ${uneven.length} values, and the chart has ${given}. Give one for each (null is a gap), or give new labels.`,
    );
  }
}

/** Labels as a sheet's columns. They are dates only if the chart's were, and a group's name stands once. */
export function labelRange(
  labels: readonly NewLabel[],
  dateFormat: string | undefined,
  numberFormat?: string,
): ChartRange {
  const rows = labels.map((label) => [label].flat());
  const depth = rows.reduce((most, { length }) => Math.max(most, length), 1);
  const plain = rows.map(([first = ""]) => first);
  const dates = plain.map((label) => (ISO_DAY.test(`${label}`) && dateFromIso(`${label}`)) || null);
  if (depth === 1 && dateFormat && dates.every(Boolean)) return { columns: [dates], format: dateFormat };
  if (depth === 1 && plain.every((label) => typeof label === "number"))
    return { columns: [plain], format: numberFormat };
  const columns = Array.from({ length: depth }, (_, level) =>
    rows.map((row, index): ChartValue => {
      const isRepeat = level < depth - 1 && row.slice(0, level + 1).every((name, at) => name === rows[index - 1]?.[at]);
      return isRepeat || (row[level] ?? "") === ""
        ? null
        : `${row[level]}`.replace(/(?<=^[\d-]{10})T00:00:00\.000Z$/, "");
    }),
  );
  return { columns };
}

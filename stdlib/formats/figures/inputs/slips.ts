import { textOf } from "../../workbook/values.js";
import type { ScriptFacts } from "../script.js";
import type { Aggregates } from "./aggregates.js";
import { type Dataset, REPEAT, SUBTOTAL, TOTAL } from "./dataset.js";
import { type Dimension, MONTH_FIRST, SPELLING_WAYS } from "./dimensions.js";
import type { View } from "./filters.js";
import { misreadingsOf } from "./measures.js";

/** One thing that a hurried script gets wrong about an input. */
export interface Slip {
  kind:
    | "repeats-counted"
    | "total-row-counted"
    | "misparsed-numbers"
    | "split-name"
    | "mixed-currencies"
    | "date-order";
  /** Follows "with". `dimensions` are those that the figure is grouped by. */
  cause(measure: number, dimensions: readonly Dimension[]): string;
  fix: string;
}

/** An input as it is seen by a script that makes some slips. */
export interface WrongView extends View {
  slips: Slip[];
}

const EXAMPLE_LENGTH = 60;

function rowsOfRole(dataset: Dataset, roles: number[], what: string): string {
  const isOne = (role: number): boolean => roles.includes(role);
  const [first, count] = [dataset.roles.findIndex(isOne), dataset.roles.filter(isOne).length];
  const cells = dataset.fields
    .map(({ spelt }) => spelt[first])
    .map((cell) => textOf(typeof cell === "number" ? Number(cell.toPrecision(15)) : cell))
    .filter(Boolean);
  const example = JSON.stringify(cells.join(", ").slice(0, EXAMPLE_LENGTH));
  return `${count} ${what}${count > 1 ? "s" : ""} counted (${dataset.placeOf(first)}: ${example})`;
}

export function currencySlip({ measures }: Aggregates): Slip {
  const named = (measure: number): string =>
    [...new Set(measures[measure]?.fields.flatMap(({ currencies = [] }) => currencies))].filter(Boolean).join(", ");
  return {
    kind: "mixed-currencies",
    cause: (measure) => `amounts in different currencies (${named(measure)}) added as if they were one`,
    fix: "Give a figure for each currency, or convert them first and state the rates.",
  };
}

export const SPELLING_FIX = "Take the records from read in env:spreadsheets, which gives each name one spelling.";

function groupingSlip({ dimensions, dataset }: Aggregates, way: string): Slip {
  const example = (by: readonly Dimension[]): [dimension: Dimension, row: number] => {
    const dimension = [...by, ...dimensions].find(({ careless }) => careless.has(way)) as Dimension;
    return [dimension, dimension.codes.findIndex((code, row) => code !== dimension.careless.get(way)?.[row])];
  };
  const spelt = ([{ field }, row]: [Dimension, number]): string =>
    `${JSON.stringify(textOf(field.spelt[row]))} (${dataset.placeOf(row)})`;
  if (way !== MONTH_FIRST) {
    const cause: Slip["cause"] = (_, by) => {
      const [dimension, row] = example(by);
      return `${spelt([dimension, row])} not taken for ${JSON.stringify(dimension.labels[Number(dimension.codes[row])])}`;
    };
    return { kind: "split-name", cause, fix: SPELLING_FIX };
  }
  const cause: Slip["cause"] = (_, by) => {
    const why = example(by)[0].field.dateOrder ? "other dates show that the day comes first" : "the day may come first";
    return `dates such as ${spelt(example(by))} read month first, though ${why}`;
  };
  const fix =
    'Read it with read(path, { dateOrder: "dmy" }) from env:spreadsheets, or "mdy" if you know that to be right.';
  return { kind: "date-order", cause, fix };
}

/** The wrong ways to see an input that its own faults make possible, those with the fewest slips first. */
export function wrongViews(aggregates: Aggregates, script: ScriptFacts): WrongView[] {
  const { dataset, measures, dimensions, right } = aggregates;
  const repeats: Slip = {
    kind: "repeats-counted",
    cause: () => rowsOfRole(dataset, [REPEAT], "exactly repeated row"),
    fix: 'Read it with read(path, { drop: ["duplicates"] }) from env:spreadsheets. If the repeats are real, say in the file that they were kept, and why.',
  };
  const totals: Slip = {
    kind: "total-row-counted",
    cause: () => rowsOfRole(dataset, [TOTAL, SUBTOTAL], "total row"),
    fix: "Leave its totals out, as read in env:spreadsheets does.",
  };
  const subtotals: Slip = { ...totals, cause: () => rowsOfRole(dataset, [SUBTOTAL], "subtotal row") };
  const [hasTotal, hasSubtotals] = [TOTAL, SUBTOTAL].map((role) => dataset.roles.includes(role));
  const sums = [
    { counts: [false, false], slips: [] },
    ...(hasTotal ? [{ counts: [true, true], slips: [totals] }] : []),
    ...(hasSubtotals ? [{ counts: [false, true], slips: [subtotals] }] : []),
  ];
  const byRows = (dataset.roles.includes(REPEAT) ? [false, true] : [false]).flatMap((withRepeats) =>
    sums.map(({ counts, slips }) => ({
      counts: [true, withRepeats, ...counts],
      slips: [...(withRepeats ? [repeats] : []), ...slips],
    })),
  );
  const misread = misreadingsOf(dataset, measures, script).map(({ values, example }) => {
    const slip: Slip = {
      kind: "misparsed-numbers",
      cause: (measure) => `its numbers misread: ${example(measure)}`,
      fix: "Take the numbers from read in env:spreadsheets, which knows separators, signs and brackets.",
    };
    return { values, slips: [slip] };
  });
  const ways = [...SPELLING_WAYS, MONTH_FIRST].filter((way) => dimensions.some(({ careless }) => careless.has(way)));
  const regrouped = ways.map((way) => ({ values: right.values, way, slips: [groupingSlip(aggregates, way)] }));
  const byCells = [{ values: right.values, slips: [] }, ...misread, ...regrouped];
  return byRows
    .flatMap((rows) => byCells.map((cells) => ({ ...rows, ...cells, slips: [...rows.slips, ...cells.slips] })))
    .sort((one, other) => one.slips.length - other.slips.length);
}

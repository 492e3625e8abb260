import { mentions } from "../figure.js";
import type { ScriptFacts } from "../script.js";
import type { Dataset } from "./dataset.js";
import { type Dimension, dimensionsOf } from "./dimensions.js";
import { codesIn, type Filter, filtersFor, type View } from "./filters.js";
import { type Measure, measuresOf } from "./measures.js";

export type AggregateKind = "sum" | "mean" | "share" | "count";

/** Some of an input's rows, put in groups by no, one or two dimensions. */
export interface Cut {
  filter: Filter;
  by: Dimension[];
  /** Those of its groups that the document names: each one's place in a tally, and its code in each dimension. */
  groups: Array<{ slot: number; codes: number[] }>;
}

/** By slot. The last slot has all the rows of the cut. */
export interface GroupTally {
  counts: Float64Array;
  measures: Array<{ sums: Float64Array; filled: Float64Array; currencies: Int32Array }>;
}

const MAX_SLOTS = 20_000;
/** Cells gone through for one view of an input. The rarer cuts of a large table are left untried. */
const MAX_WORK = 12_000_000;
const MAX_CUTS = 1500;

/** The figures that a script could have worked out from one input, and that this document could be showing. */
export class Aggregates {
  readonly dataset: Dataset;
  readonly measures: Measure[];
  readonly dimensions: Dimension[];
  readonly cuts: Cut[];
  /** Each record once, with its numbers read properly. */
  readonly right: View;
  private readonly rightTallies = new Map<Cut, GroupTally>();
  private selected: { view: View; filter: Filter; rows: Int32Array } | undefined;

  constructor(dataset: Dataset, script: ScriptFacts, documentText: string) {
    this.dataset = dataset;
    this.measures = measuresOf(dataset);
    this.dimensions = dimensionsOf(dataset, script);
    this.right = { counts: [true], values: this.measures.map(({ values }) => values) };
    const words = new Set(documentText.split(/[^\p{L}\d]+/u));
    const isNamed = (name: string): boolean =>
      words.has(/[\p{L}\d]+/u.exec(name)?.[0] ?? "") && mentions(documentText, name);
    const named = this.dimensions.flatMap((dimension) => {
      const all = [...dimension.names.keys()];
      const codes = all.filter((code) => dimension.names[code]?.some(isNamed));
      // Months have names in other languages too.
      const isMonthly =
        dimension.field.kind === "date" && dimension.labels[0]?.length === 7 && !dimension.labels[0].includes("Q");
      const used = codes.length === 0 && isMonthly ? all : codes;
      return used.length > 0 && all.length > 1 ? { dimension, codes: used } : [];
    });
    const singles = named.map(({ dimension, codes }) => ({
      by: [dimension],
      groups: codes.map((code) => ({ slot: code, codes: [code] })),
    }));
    const pairs = named.flatMap((one, at) =>
      named.slice(at + 1).flatMap((other) => {
        const width = other.dimension.labels.length;
        if (one.dimension.field === other.dimension.field || one.dimension.labels.length * width > MAX_SLOTS) return [];
        const groups = one.codes.flatMap((a) => other.codes.map((b) => ({ slot: a * width + b, codes: [a, b] })));
        return { by: [one.dimension, other.dimension], groups };
      }),
    );
    const filters = filtersFor(dataset, this.dimensions, this.measures, script);
    const cutsBy = (groupings: Array<Omit<Cut, "filter">>): Cut[] =>
      filters.flatMap((filter) => groupings.map((grouping) => ({ filter, ...grouping })));
    const most = Math.min(MAX_CUTS, MAX_WORK / (dataset.roles.length * (this.measures.length + 1)));
    const whole = { by: [], groups: [{ slot: 0, codes: [] }] };
    this.cuts = [...cutsBy([whole, ...singles]), ...cutsBy(pairs)].slice(0, Math.max(most, singles.length + 1));
  }

  tally(cut: Cut, view: View = this.right): GroupTally {
    const known = view === this.right ? this.rightTallies.get(cut) : undefined;
    if (known) return known;
    const rows = this.rowsOf(cut.filter, view);
    const size = cut.by.reduce((all, { labels }) => all * labels.length, 1);
    const slots = new Int32Array(rows.length);
    for (const dimension of cut.by) place(slots, rows, codesIn(view, dimension), dimension.labels.length, size);
    const { weights } = this.dataset;
    const weighed = (each: number[]): Float64Array => added(slots, rows, Float64Array.from(each), undefined, size).sums;
    const counts = weights ? weighed(weights) : counted(slots, size);
    const measures = view.values.map((values, at) => {
      const { currencies, fields } = this.measures[at] as Measure;
      const filled = fields[0]?.filled;
      return { ...added(slots, rows, values, currencies, size), ...(filled && { filled: weighed(filled) }) };
    });
    if (view === this.right) this.rightTallies.set(cut, { counts, measures });
    return { counts, measures };
  }

  private rowsOf(filter: Filter, view: View): Int32Array {
    if (this.selected?.view !== view || this.selected.filter !== filter) {
      const [{ roles }, test] = [this.dataset, filter.testIn(view)];
      const rows = new Int32Array(roles.length);
      let count = 0;
      for (let row = 0; row < roles.length; row++)
        if (view.counts[roles[row] as number] && test(row)) rows[count++] = row;
      this.selected = { view, filter, rows: rows.subarray(0, count) };
    }
    return this.selected.rows;
  }
}

/** A row in no group goes to the last slot. */
function place(slots: Int32Array, rows: Int32Array, codes: Int32Array, width: number, last: number): void {
  for (let at = 0; at < rows.length; at++) {
    const code = codes[rows[at] as number] as number;
    slots[at] = code < 0 || slots[at] === last ? last : (slots[at] as number) * width + code;
  }
}

function counted(slots: Int32Array, last: number): Float64Array {
  const counts = new Float64Array(last + 1);
  for (let at = 0; at < slots.length; at++) (counts[slots[at] as number] as number)++;
  counts[last] = slots.length;
  return counts;
}

function added(
  slots: Int32Array,
  rows: Int32Array,
  values: Float64Array,
  bits: Int32Array | undefined,
  last: number,
): GroupTally["measures"][number] {
  const [sums, filled, currencies] = [new Float64Array(last + 1), new Float64Array(last + 1), new Int32Array(last + 1)];
  let [total, all] = [0, 0];
  for (let at = 0; at < rows.length; at++) {
    const value = values[rows[at] as number] as number;
    if (Number.isNaN(value)) continue;
    const slot = slots[at] as number;
    const bit = bits ? (bits[rows[at] as number] as number) : 0;
    (sums[slot] as number) += value;
    (filled[slot] as number)++;
    (currencies[slot] as number) |= bit;
    total += value;
    all |= bit;
  }
  sums[last] = total;
  currencies[last] = all;
  return { sums, filled, currencies };
}

/** One figure that a tally gives. `measure` is -1 for a count of rows. */
export interface Quantity {
  statistic: AggregateKind;
  measure: number;
  valueIn(tally: GroupTally, slot: number): number;
}

export function quantitiesOf({ measures }: Aggregates, { by }: Cut): Quantity[] {
  const shareOf = (values: Float64Array | undefined, slot: number): number =>
    (100 * Number(values?.[slot])) / Number(values?.at(-1));
  const all = measures.flatMap((_, measure): Quantity[] => {
    const sumIn = (tally: GroupTally, slot: number): number => Number(tally.measures[measure]?.sums[slot]);
    return [
      { statistic: "sum", measure, valueIn: sumIn },
      { statistic: "mean", measure, valueIn: (tally, slot) => sumIn(tally, slot) / Number(tally.counts[slot]) },
      {
        statistic: "mean",
        measure,
        valueIn: (tally, slot) => sumIn(tally, slot) / Number(tally.measures[measure]?.filled[slot]),
      },
      { statistic: "share", measure, valueIn: (tally, slot) => shareOf(tally.measures[measure]?.sums, slot) },
    ];
  });
  all.push(
    { statistic: "count", measure: -1, valueIn: ({ counts }, slot) => Number(counts[slot]) },
    { statistic: "share", measure: -1, valueIn: ({ counts }, slot) => shareOf(counts, slot) },
  );
  return all.filter(({ statistic }) => statistic !== "share" || by.length === 1);
}

/** Whether a quantity adds amounts in different currencies. */
export function mixesCurrencies({ statistic, measure }: Quantity, tally: GroupTally, slot: number): boolean {
  const bits = tally.measures[measure]?.currencies.at(statistic === "share" ? -1 : slot) ?? 0;
  return (bits & (bits - 1)) !== 0;
}

/** What the inputs' records are grouped under, in lower case, such as their regions and products. */
export function groupNames(inputs: readonly Aggregates[]): string[] {
  return inputs.flatMap(({ dimensions }) =>
    dimensions.flatMap(({ field, names }) => (field.kind === "text" ? names.flat() : [])),
  );
}

/** Whether a figure's own sentence or row names a group. All the rows together need no name. */
export function namesGroup(context: string, { by }: Cut, codes: readonly number[]): boolean {
  return by.every(({ names }, at) => names[Number(codes[at])]?.some((name) => mentions(context, name)));
}

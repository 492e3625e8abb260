// A script that leaves rows out names what it leaves out, so its own words say which subsets are worth trying.
import type { ScriptFacts } from "../script.js";
import type { Dataset } from "./dataset.js";
import { type Dimension, daysOf, MONTH_FIRST } from "./dimensions.js";
import type { Measure } from "./measures.js";

/** One way to read an input, right or wrong. */
export interface View {
  /** Whether the rows of each role count. */
  counts: readonly boolean[];
  values: readonly Float64Array[];
  /** The careless way in which its groups are told apart, if any. */
  way?: string;
}

export interface Filter {
  /** Such as `where Status is not "Cancelled"`. */
  words: string;
  testIn(view: View): (row: number) => boolean;
}

const MAX_FILTERS = 80;
export const MAX_LIMITS = 6;
const LEAST_STEM = 4;
const EVERY_ROW: Filter = { words: "", testIn: () => () => true };

export function codesIn({ way }: View, { codes, careless }: Dimension): Int32Array {
  return careless.get(way ?? "") ?? codes;
}

function byLabel(dimension: Dimension, { strings, patterns }: ScriptFacts): Filter[] {
  const { field, labels } = dimension;
  const lower = new Set(Array.from(strings, (string) => string.trim().toLowerCase()));
  const stems = [...patterns, ...lower].filter(({ length }) => length >= LEAST_STEM);
  const isNamed = (label: string): boolean =>
    lower.has(label) ||
    patterns.includes(label) ||
    (field.kind !== "date" && stems.some((stem) => label.startsWith(stem)));
  const named = labels.flatMap((label, code) => (isNamed(label.toLowerCase()) || field.kind === "boolean" ? code : []));
  const sets = [...(named.length > 1 ? [named] : []), ...named.slice(0, MAX_LIMITS).map((code) => [code])];
  return sets.flatMap((codes) =>
    [true, false].map((isIn) => ({
      words: `${field.name} is ${isIn ? "" : "not "}${codes.map((code) => JSON.stringify(labels[code])).join(" or ")}`,
      testIn(view: View): (row: number) => boolean {
        const own = codesIn(view, dimension);
        return (row) => codes.includes(own[row] as number) === isIn;
      },
    })),
  );
}

const COMPARISONS: Record<string, <Item>(value: Item, limit: Item) => boolean> = {
  "is over": (value, limit) => value > limit,
  "is at least": (value, limit) => value >= limit,
  "is under": (value, limit) => value < limit,
  "is at most": (value, limit) => value <= limit,
};

function bySize({ name, fields, values: own }: Measure, at: number, { limits }: ScriptFacts): Filter[] {
  // No limit divides a group of a condensed table, so any of its numbers speaks for all.
  const least = fields[0]?.least && Float64Array.from(fields[0].least, (each) => each ?? Number.NaN);
  const values = least ?? own;
  return limits.slice(0, MAX_LIMITS).flatMap((limit) => {
    const isBorne = values.includes(limit);
    const kinds = Object.entries(COMPARISONS).filter(([words]) => isBorne || !words.includes(" at "));
    const divides = values.some((value) => value > limit) && values.some((value) => value <= limit);
    return (divides ? kinds : []).map(([words, holds]) => ({
      words: `${name} ${words} ${limit}`,
      testIn: (view: View) => (row: number) => holds((least ?? view.values[at])?.[row], limit),
    }));
  });
}

function byDay(field: Dataset["fields"][number], dimensions: readonly Dimension[], { strings }: ScriptFacts): Filter[] {
  const limits = [...new Set([...strings].flatMap((string) => /^\d{4}-\d\d-\d\d/.exec(string) ?? []))]
    .sort()
    .slice(0, 4);
  if (limits.length === 0) return [];
  const days = daysOf(field);
  const isRisky = dimensions.some((each) => each.field === field && each.careless.size > 0);
  const swapped = isRisky ? daysOf(field, "mdy") : days;
  const ends = ["", ...limits, "9999"];
  const spans = ends.flatMap((from, at) => ends.slice(at + 1).map((to) => [from, to] as const));
  return spans.flatMap(([from, to]) =>
    (to === "9999" ? (from ? ["up to"] : []) : ["up to", "before"]).map((end) => ({
      words: `${field.name} is ${[from && `from ${from}`, to !== "9999" && `${end} ${to}`].filter(Boolean).join(" ")}`,
      testIn:
        ({ way }: View) =>
        (row: number) => {
          const day = (way === MONTH_FIRST ? swapped : days)[row] as string;
          return day !== "" && day >= from && (day < to || (day === to && end === "up to"));
        },
    })),
  );
}

/** No filter, then those on one column, then on two and on three. */
export function filtersFor(
  dataset: Dataset,
  dimensions: Dimension[],
  measures: Measure[],
  script: ScriptFacts,
): Filter[] {
  const families = [
    ...dimensions.map((dimension) => byLabel(dimension, script)),
    ...dataset.fields.filter(({ kind }) => kind === "date").map((field) => byDay(field, dimensions, script)),
    measures.flatMap((measure, at) => (measure.fields.length === 1 ? bySize(measure, at, script) : [])),
  ];
  let sets: Filter[][] = [[]];
  for (const family of families) {
    const longer = sets.flatMap((set) => (set.length < 3 ? family.map((filter) => [...set, filter]) : []));
    sets = [...sets, ...longer].sort((one, other) => one.length - other.length).slice(0, MAX_FILTERS);
  }
  const joined = sets.slice(1).map((set) => ({
    words: set.map(({ words }) => words).join(" and "),
    testIn(view: View): (row: number) => boolean {
      const tests = set.map((filter) => filter.testIn(view));
      return (row) => tests.every((test) => test(row));
    },
  }));
  return [EVERY_ROW, ...joined];
}

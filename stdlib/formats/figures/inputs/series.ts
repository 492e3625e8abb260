// The rows and columns of an input that a figure's own sentence points to.
import { isTotalLabel } from "../../table/labels.js";
import { ENGLISH_MONTHS, monthNamed } from "../../table/months.js";
import { DateValue } from "../../workbook/values.js";
import { type Figure, figuresInProse, isYear, mentions, roundStep, scaleNamed } from "../figure.js";
import type { Aggregates } from "./aggregates.js";
import { RECORD, TOTAL } from "./dataset.js";
import type { Dimension } from "./dimensions.js";
import { QUANTITY } from "./products.js";

/** Like amounts: one column by its rows, groups or periods, or one row across its columns. */
export interface Series {
  values: number[];
  /** The places of those that the sentence names or quotes. */
  named: number[];
  /** The total that the table itself gives. */
  stated?: number | undefined;
  /** They all belong to a row or a group that the sentence names. */
  isOfNamed?: boolean;
  /** They follow each other in time. */
  isOrdered: boolean;
  /** The sentence names what they measure. */
  isCalled?: boolean;
  /** It does, or it names no column of their table, and they are its totals or no mere quantity. */
  isMeant: boolean;
  /** What its header says that they are in: 1,000 for thousands. */
  scale: number;
}

/** A sentence that points to more rows than this points to none. */
const MAX_NAMED = 6;
/** The single rows of a longer table are not gone through. */
const MAX_ROWS = 20_000;
const SPANS: ReadonlyArray<readonly [RegExp, string[]]> = [
  [/\b(h1|first half)\b/, ["q1", "q2"]],
  [/\b(h2|second half)\b/, ["q3", "q4"]],
];

const PERIOD = /\b(fy ?)?(19|20)\d\d\b|^(q[1-4]|week \d+)$/i;

const sums = new WeakMap<Dimension, Map<Dimension | undefined, Float64Array[]>>();

/** Each measure's sums, and then the count of rows, by group. With `within`, for each of its groups in turn. */
function sumsBy(input: Aggregates, dimension: Dimension, within?: Dimension): Float64Array[] {
  const known = sums.get(dimension) ?? new Map<Dimension | undefined, Float64Array[]>();
  sums.set(dimension, known);
  const [whole] = input.cuts;
  if (whole && !known.has(within)) {
    const { measures, counts } = input.tally({ ...whole, by: within ? [within, dimension] : [dimension] });
    known.set(within, [...measures.map((each) => each.sums), counts]);
  }
  return known.get(within) ?? [];
}

function placesOf<Item>(items: readonly Item[], isNamed: (item: Item, at: number) => boolean): number[] {
  const places = items.flatMap((item, at) => (isNamed(item, at) ? at : []));
  return places.length > MAX_NAMED ? [] : places;
}

/** The words of a column's name that tell it from others. */
function telling(name: string): string[] {
  const words = name.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  const long = words.filter((word) => /\d.|.\d|.{4}/.test(word));
  return long.length > 0 ? long : [name.length > 1 ? name.toLowerCase() : ""];
}

/** Whether a column's words are years, months, quarters or weeks. */
function isTimeline({ field, labels }: Dimension): boolean {
  const isPeriod = (label: string): boolean => PERIOD.test(label) || (label.length > 2 && monthNamed(label) > 0);
  return field.kind === "date" || labels.every(isPeriod);
}

function namesDay(words: string, { text }: DateValue): boolean {
  const [month = "", day] = [ENGLISH_MONTHS[Number(text.slice(5, 7)) - 1], Number(text.slice(8, 10))];
  const spellings = [month, month.slice(0, 3)].flatMap((name) => [`${day} ${name}`, `${name} ${day}`]);
  return [text.slice(0, 10), ...spellings].some((each) => mentions(words, each));
}

/** `said` is the part of what stands around the figure in which names are looked for. */
export function seriesFor(figure: Figure, said: string, input: Aggregates): Series[] {
  const { dataset, dimensions, measures } = input;
  const spans = SPANS.flatMap(([pattern, quarters]) => (pattern.test(said) ? quarters : []));
  const words = [said, ...spans].join(" ");
  const quoted = figuresInProse(said, "point").filter(
    (each) => each.value !== figure.value && !isYear(each.text) && each.value / roundStep(each) >= 100,
  );
  const rows = dataset.weights || dataset.roles.length > MAX_ROWS ? [] : [...dataset.roles.keys()];
  const records = rows.filter((row) => dataset.roles[row] === RECORD);
  const years = measures.find(({ values }) => rows.length > 0 && records.every((row) => isYear(String(values[row]))));
  const amounts = measures.filter((measure) => !measure.fields.some((field) => field === years?.fields[0]));
  const columns = amounts.filter(({ fields }) => fields.length === 1);
  const isSaid = (word: string): boolean => mentions(words, word) || mentions(words, `${word}s`);
  const [called = []] = (["every", "some"] as const)
    .map((how) => amounts.filter(({ fields }) => fields.every(({ name }) => telling(name)[how](isSaid))))
    .filter(({ length }) => length > 0);
  const totals = columns.filter(({ name }) => isTotalLabel(name));
  const [meant = []] = [called, totals, columns.filter(({ name }) => !QUANTITY.test(name)), columns].filter(
    ({ length }) => length > 0,
  );
  const about = (at: number): Pick<Series, "isCalled" | "isMeant" | "scale"> => {
    const measure = measures[at];
    const isMeant = measure !== undefined && meant.includes(measure);
    return { isCalled: isMeant && meant === called, isMeant, scale: scaleNamed(measure?.name ?? "") };
  };
  const isAmount = (at: number): boolean => at === measures.length || amounts.some((each) => each === measures[at]);
  const namedIn = ({ names }: Dimension): number[] =>
    placesOf(names, (each) =>
      each.flatMap((name) => [name, ...name.split(/(?<=\p{L}{4}) ?[/(]/u, 1)]).some((name) => mentions(words, name)),
    );

  const byGroup = (dimension: Dimension, within?: Dimension, group = 0): Series[] => {
    const { labels } = dimension;
    const isOrdered = periods.includes(dimension);
    const order = [...labels.keys()];
    if (isOrdered && labels.every((label) => /^\d{4}/.test(label)))
      order.sort((a, b) => String(labels[a]).localeCompare(String(labels[b])));
    const codes = namedIn(dimension);
    const named = placesOf(order, (code) => codes.includes(code));
    return sumsBy(input, dimension, within).flatMap((all, at) => {
      const values = order.map((code) => Number(all[group * labels.length + code]));
      return isAmount(at) ? { values, named, isOrdered, isOfNamed: within !== undefined, ...about(at) } : [];
    });
  };
  const varied = dimensions.filter(({ labels }) => labels.length > 1);
  const periods = varied.filter(isTimeline);
  const isKey = ({ labels }: Dimension): boolean => labels.length === records.length;
  const groups = varied.filter((dimension) => !periods.includes(dimension) && !isKey(dimension));
  const grouped = [
    ...[...groups, ...periods].flatMap((dimension) => byGroup(dimension)),
    ...groups.flatMap((within) =>
      namedIn(within).flatMap((group) =>
        periods.flatMap((period) =>
          within.labels.length * period.labels.length > MAX_ROWS ? [] : byGroup(period, within, group),
        ),
      ),
    ),
  ];

  const keys = varied.filter(isKey).map((dimension) => ({ codes: dimension.codes, named: namedIn(dimension) }));
  const dates = dataset.fields.find(({ kind }) => kind === "date")?.clean;
  const days = new Map<string, boolean>();
  const isNamedDay = (day: unknown): boolean => {
    if (!(day instanceof DateValue)) return false;
    if (!days.has(day.text)) days.set(day.text, namesDay(words, day));
    return days.get(day.text) === true;
  };
  const named = placesOf(
    records,
    (row) =>
      keys.some((key) => key.named.includes(Number(key.codes[row]))) ||
      (years !== undefined && mentions(words, String(years.values[row]))) ||
      isNamedDay(dates?.[row]) ||
      quoted.some(({ value }) => columns.some(({ values }) => values[row] === value)),
  );
  const isOrdered = years !== undefined || (dates !== undefined && named.length > 0);
  const down = (records.length > 0 ? amounts : []).map((measure): Series => {
    const values = records.map((row) => Number(measure.values[row]));
    const stated = measure.values[dataset.roles.indexOf(TOTAL)];
    return { values, named, isOrdered, stated, ...about(measures.indexOf(measure)) };
  });
  const side = columns.filter((each) => !totals.includes(each));
  // Columns that are years may stand in either order.
  if (side.every(({ name }) => isYear(name))) side.sort((a, b) => Number(a.name) - Number(b.name));
  const across = (side.length > 1 ? named : []).map((at): Series => {
    const row = Number(records[at]);
    return {
      values: side.map(({ values }) => Number(values[row])),
      named: placesOf(side, (each) => called.includes(each)),
      stated: totals[0]?.values[row],
      isOrdered: side.every(({ name }) => /\d/.test(name) || monthNamed(name) > 0),
      ...{ isMeant: true, isOfNamed: true, scale: Math.max(...side.map(({ name }) => scaleNamed(name))) },
    };
  });
  return [...grouped, ...down, ...across];
}

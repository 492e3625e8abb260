// The rows and columns of an input that a figure's own sentence points to.
import { isTotalLabel } from "../../table/labels.js";
import { ENGLISH_MONTHS, monthNamed } from "../../table/months.js";
import { DateValue } from "../../workbook/values.js";
import { type Figure, figuresInProse, isYear, mentions, roundStep, scaleNamed } from "../figure.js";
import type { Aggregates } from "./aggregates.js";
import { RECORD, TOTAL } from "./dataset.js";
import type { Dimension } from "./dimensions.js";
import type { Measure } from "./measures.js";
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

function spellingsOf({ text }: DateValue): string[] {
  const [month = "", day] = [ENGLISH_MONTHS[Number(text.slice(5, 7)) - 1], Number(text.slice(8, 10))];
  return [text.slice(0, 10), ...[month, month.slice(0, 3)].flatMap((name) => [`${day} ${name}`, `${name} ${day}`])];
}

/** Which of some things a text names, by any of the names of each. */
function createNameFinder(names: ReadonlyArray<readonly string[]>): (words: string) => number[] {
  const places = new Map<string, number[]>();
  for (const [at, own] of names.entries()) for (const name of own) places.get(name)?.push(at) ?? places.set(name, [at]);
  const distinct = [...places.keys()];
  return (words) => [
    ...new Set(distinct.filter((name) => mentions(words, name)).flatMap((name) => places.get(name) ?? [])),
  ];
}

function fewInOrder(places: number[]): number[] {
  return places.length > MAX_NAMED ? [] : [...new Set(places)].sort((a, b) => a - b);
}

/** A dimension with its groups in their order, which for periods is that of time. */
interface Grouping {
  dimension: Dimension;
  order: number[];
  isOrdered: boolean;
  placesNamed(words: string): number[];
  /** Each measure's sums by slot, and then the counts: over all rows, or within the groups of another dimension. */
  sums: Map<Grouping | undefined, number[][]>;
}

function groupingOf(dimension: Dimension): Grouping {
  const { labels, names } = dimension;
  const [order, isOrdered] = [[...labels.keys()], isTimeline(dimension)];
  if (isOrdered && labels.every((label) => /^\d{4}/.test(label)))
    order.sort((a, b) => String(labels[a]).localeCompare(String(labels[b])));
  // "Rent" names "Rent/mortgage".
  const spellings = order.map((code) =>
    (names[code] ?? []).flatMap((name) => [name, ...name.split(/(?<=\p{L}{4}) ?[/(]/u, 1)]),
  );
  return { dimension, order, isOrdered, placesNamed: createNameFinder(spellings), sums: new Map() };
}

/** What a sentence makes of one measure, or of the count of rows. */
type Relevance = (measure: Measure | undefined) => Pick<Series, "isCalled" | "isMeant" | "scale">;

export class SeriesReader {
  private readonly input: Aggregates;
  private readonly records: number[];
  /** The measures but for a column of years, and those of them that are columns of the table. */
  private readonly amounts: Measure[];
  private readonly columns: Measure[];
  private readonly totals: Measure[];
  private readonly cells: Map<Measure, number[]>;
  private readonly groupings: Grouping[];
  private readonly hasYears: boolean;
  private readonly hasDates: boolean;
  private readonly rowsNamed: (words: string) => number[];

  constructor(input: Aggregates) {
    const { dataset, dimensions, measures } = input;
    const rows = dataset.weights || dataset.roles.length > MAX_ROWS ? [] : [...dataset.roles.keys()];
    const records = rows.filter((row) => dataset.roles[row] === RECORD);
    const years = measures.find(({ values }) => rows.length > 0 && records.every((row) => isYear(String(values[row]))));
    const dates = dataset.fields.find(({ kind }) => kind === "date")?.clean;
    const all = dimensions.filter(({ labels }) => labels.length > 1).map(groupingOf);
    const keys = all.filter(({ order }) => order.length === records.length);
    const namesOf = (row: number): string[] => [
      ...(years ? [String(years.values[row])] : []),
      ...(dates?.[row] instanceof DateValue ? spellingsOf(dates[row]) : []),
    ];
    const byTime = createNameFinder(records.map(namesOf));
    const byKey = (words: string, { dimension, order, placesNamed }: Grouping): number[] =>
      fewInOrder(placesNamed(words)).map((at) => records.findIndex((row) => dimension.codes[row] === order[at]));
    this.input = input;
    this.records = records;
    this.amounts = measures.filter(({ fields }) => !fields.some((field) => field === years?.fields[0]));
    this.columns = this.amounts.filter(({ fields }) => fields.length === 1);
    this.totals = this.columns.filter(({ name }) => isTotalLabel(name));
    this.cells = new Map(this.amounts.map((each) => [each, records.map((row) => Number(each.values[row]))]));
    this.groupings = all.filter((each) => each.isOrdered || !keys.includes(each));
    this.hasYears = years !== undefined;
    this.hasDates = dates !== undefined;
    this.rowsNamed = (words) => [...byTime(words), ...keys.flatMap((key) => byKey(words, key))];
  }

  /** `said` is the part of what stands around the figure in which names are looked for. */
  seriesFor(figure: Figure, said: string): Series[] {
    const { amounts, columns, totals } = this;
    const words = [said, ...SPANS.flatMap(([pattern, quarters]) => (pattern.test(said) ? quarters : []))].join(" ");
    const isSaid = (word: string): boolean => mentions(words, word) || mentions(words, `${word}s`);
    const calledBy = (how: "every" | "some"): Measure[] =>
      amounts.filter(({ fields }) => fields.every(({ name }) => telling(name)[how](isSaid)));
    const firstFilled = (...lists: Measure[][]): Measure[] => lists.find(({ length }) => length > 0) ?? [];
    const called = firstFilled(calledBy("every"), calledBy("some"));
    const meant = firstFilled(
      called,
      totals,
      columns.filter(({ name }) => !QUANTITY.test(name)),
      columns,
    );
    const relevance: Relevance = (measure) => ({
      isCalled: called.some((each) => each === measure),
      isMeant: meant.some((each) => each === measure),
      scale: scaleNamed(measure?.name ?? ""),
    });
    const quoted = figuresInProse(said, "point")
      .filter((each) => each.value !== figure.value && !isYear(each.text) && each.value / roundStep(each) >= 100)
      .flatMap(({ value }) => columns.map((column) => this.cells.get(column)?.indexOf(value) ?? -1));
    const named = fewInOrder([...this.rowsNamed(words), ...quoted].filter((at) => at !== -1));
    return [...this.grouped(words, relevance), ...this.down(named, relevance), ...this.across(named, called)];
  }

  /** By each dimension, and by period within each group that is named. */
  private grouped(words: string, relevance: Relevance): Series[] {
    const { input, groupings } = this;
    const named = new Map(groupings.map((each) => [each, fewInOrder(each.placesNamed(words))]));
    const seriesOf = (grouping: Grouping, within?: Grouping, group = 0): Series[] => {
      const { order, isOrdered } = grouping;
      const about = { named: named.get(grouping) ?? [], isOrdered, isOfNamed: within !== undefined };
      return this.sumsBy(grouping, within).flatMap((sums, at) => {
        const measure = input.measures[at];
        const values = order.map((code) => Number(sums[group * order.length + code]));
        return measure && !this.cells.has(measure) ? [] : { values, ...about, ...relevance(measure) };
      });
    };
    const periodsWithin = (within: Grouping): Grouping[] =>
      groupings.filter(({ isOrdered, order }) => isOrdered && order.length * within.order.length <= MAX_ROWS);
    return groupings.flatMap((each) => [
      ...seriesOf(each),
      ...(each.isOrdered ? [] : (named.get(each) ?? [])).flatMap((group) =>
        periodsWithin(each).flatMap((period) => seriesOf(period, each, group)),
      ),
    ]);
  }

  private sumsBy({ dimension, sums }: Grouping, within: Grouping | undefined): number[][] {
    const [whole] = this.input.cuts;
    if (whole && !sums.has(within)) {
      const { measures, counts } = this.input.tally({
        ...whole,
        by: within ? [within.dimension, dimension] : [dimension],
      });
      sums.set(within, [...measures.map((each) => [...each.sums]), [...counts]]);
    }
    return sums.get(within) ?? [];
  }

  private down(named: number[], relevance: Relevance): Series[] {
    const isOrdered = this.hasYears || (this.hasDates && named.length > 0);
    const totalRow = this.input.dataset.roles.indexOf(TOTAL);
    return [...this.cells].flatMap(([measure, values]) =>
      values.length > 0 ? { values, named, isOrdered, stated: measure.values[totalRow], ...relevance(measure) } : [],
    );
  }

  private across(rows: number[], called: Measure[]): Series[] {
    const side = this.columns.filter((each) => !this.totals.includes(each));
    // Columns that are years may stand in either order.
    if (side.every(({ name }) => isYear(name))) side.sort((a, b) => Number(a.name) - Number(b.name));
    return (side.length > 1 ? rows : []).map((at) => {
      const row = Number(this.records[at]);
      return {
        values: side.map(({ values }) => Number(values[row])),
        named: fewInOrder(called.map((each) => side.indexOf(each)).filter((place) => place !== -1)),
        stated: this.totals[0]?.values[row],
        isOrdered: side.every(({ name }) => /\d/.test(name) || monthNamed(name) > 0),
        ...{ isMeant: true, isOfNamed: true, scale: Math.max(...side.map(({ name }) => scaleNamed(name))) },
      };
    });
  }
}

import type { Finding } from "../../../../src/support/findings.js";
import { sumBy } from "../../../../src/support/lists.js";
import { andMore, mentions, type Shown, worded } from "../figure.js";
import { type Aggregates, groupNames } from "../inputs/aggregates.js";
import type { Paper, PaperTable, PlacedChart } from "../paper/paper.js";
import { IS_REST } from "./shares.js";

/** A chart's value beside a table's, for one label. */
interface Pair {
  label: string;
  plotted: number;
  shown: Shown;
}

interface Comparison {
  table: PaperTable;
  header: string;
  pairs: Pair[];
}

/** Words that make a figure another one than its neighbour of the same name. */
export const QUALIFIER =
  /\b(?:(?:19|20)\d\d|[qh][1-4]|fy\d+|average|avg|mean|median|cumulative|running|last|prior|previous|next|forecast|projected|budget|target|plan|net|gross|excl\w*|incl\w*|only|without|before|after|adjusted|index\w*|change|growth|count|jan\w*|feb\w*|march|april|june|july|aug\w*|sep\w*|oct\w*|nov\w*|dec\w*)\b/g;
/** A title's words that say nothing of what it covers. */
const GENERIC =
  /^(the|by|of|and|in|per|a|chart|graph|table|details?|summary|overview|data|breakdown|figures|numbers|results|totals?|performance|appendix|trend|mix|split)$/;
/** A longer title makes a point, and doesn't name a subject. */
const SUBJECT_WORDS = 3;
const CONVERSION = /\p{Sc}(?!\s?\d)|\b(EUR|USD|GBP|CHF|JPY|CAD|AUD|euros?|dollars|pounds|VAT|tax)\b/iu;
const SCALES = [1, 1e3, 1e6, 1e9, 1e-3, 1e-6, 100, 0.01];
/** Two versions of one figure are nearer to each other than this. */
const MOST_RATIO = 3;

const keyOf = (text: string): string => text.toLowerCase().replace(/\(.*?\)|[^\p{L}\d]+/gu, "");

function agrees({ plotted, shown }: Pair, scale: number): boolean {
  const decimals = String(Number(plotted.toPrecision(12))).split(".")[1]?.length ?? 0;
  return Math.abs(Math.abs(plotted * scale) - Math.abs(shown.value)) <= (shown.step + 10 ** -decimals * scale) * 0.5001;
}

/** At the scale that suits it best. A scale that leaves a value under one digit would agree with anything. */
function disagreeing(pairs: readonly Pair[]): Pair[] {
  const each = SCALES.map((scale) =>
    pairs.filter((pair) => !agrees(pair, scale) || (scale > 1 && Math.abs(pair.shown.value) < scale / 20)),
  );
  return each.reduce((fewest, some) => (some.length < fewest.length ? some : fewest));
}

function isDrawnFrom(pairs: readonly Pair[]): boolean {
  const whole = sumBy(pairs, ({ shown }) => shown.value);
  const asShares = pairs.map((pair) => ({
    ...pair,
    shown: { ...pair.shown, value: pair.shown.value / whole, step: 0.001 },
  }));
  const running = pairs.map((pair, at) => ({
    ...pair,
    shown: { ...pair.shown, value: sumBy(pairs.slice(0, at + 1), ({ shown }) => shown.value) },
  }));
  const areShares = [1, 100].some((all) => Math.abs(sumBy(pairs, ({ plotted }) => plotted) / all - 1) < 0.03);
  return [pairs, running, ...(areShares ? [asShares] : [])].some((each) => disagreeing(each).length === 0);
}

/** Each column of a table that has the chart's labels down its side, and each row of one that has them along its top. */
function comparisons({ labels }: PlacedChart, values: ReadonlyArray<number | null>, table: PaperTable): Comparison[] {
  // "Other" is another figure where the table lists more.
  const isOtherRest = (label: string): boolean =>
    IS_REST.test(label) && table.rows.filter(({ isTotal }) => !isTotal).length !== labels.length;
  const paired = (shownFor: (key: string) => Shown | undefined): Pair[] =>
    labels.flatMap((label, at) => {
      const [plotted, shown] = [values[at], shownFor(keyOf(label))];
      return typeof plotted === "number" && shown && !isOtherRest(label) ? { label, plotted, shown } : [];
    });
  const rowOf = (key: string): PaperTable["rows"][number] | undefined => {
    const rows = table.rows.filter(({ texts, numbers }) =>
      texts.some((text, at) => keyOf(text) === key && (at === 0 || !numbers[at])),
    );
    return rows.length === 1 ? rows[0] : undefined;
  };
  const rows = new Map(labels.map((label) => [keyOf(label), rowOf(keyOf(label))]));
  const keys = table.headers.map(keyOf);
  return [
    ...table.headers.map((header, at) => ({ table, header, pairs: paired((key) => rows.get(key)?.numbers[at]) })),
    ...table.rows.map(({ label, numbers }) => ({
      table,
      header: label,
      pairs: paired((key) => numbers[keys.indexOf(key)]),
    })),
  ].filter(({ pairs }) => pairs.length >= Math.max(2, labels.length * 0.6));
}

/** Whether the titles of a chart and of a table name different subjects, such as two regions. */
function areApart({ table, header }: Comparison, chart: PlacedChart, inputs: readonly Aggregates[]): boolean {
  const titles = [`${chart.heading} ${chart.title}`, table.heading].map((title) => title.toLowerCase().trim());
  const common = [header, ...table.headers, ...chart.labels].join(" ").toLowerCase();
  if (
    groupNames(inputs).some(
      (name) => titles.filter((title) => mentions(title, name)).length === 1 && !mentions(common, name),
    )
  )
    return true;
  const words = titles.map((title): string[] => title.match(/\p{L}+/gu) ?? []);
  const isOwn = (word: string, at: number): boolean =>
    !GENERIC.test(word) && !common.includes(word.replace(/s$/, "")) && !words[1 - at]?.includes(word);
  return words.every((own, at) => own.length <= SUBJECT_WORDS && own.some((word) => isOwn(word, at)));
}

/** Whether a series that differs from a column is nevertheless meant to be that column. */
function isMeant({ table, header, pairs }: Comparison, chart: PlacedChart, name: string): boolean {
  const qualifiers = (text: string): string[] => text.toLowerCase().match(QUALIFIER) ?? [];
  const [own, its] = [qualifiers(`${name} ${chart.title} ${chart.heading}`), qualifiers(`${header} ${table.heading}`)];
  const isPeriod = (word: string): boolean => /\d|^(jan|feb|mar|apr|ju|aug|sep|oct|nov|dec)/.test(word);
  // A period that only one of them gives is the whole document's.
  const sets = (one: string[], other: string[]): boolean =>
    one.some((word) => !other.includes(word) && (!isPeriod(word) || other.some(isPeriod)));
  const wrong = disagreeing(pairs);
  const sorted = pairs.map(({ shown }) => shown).sort((a, b) => a.value - b.value);
  const inOrder = pairs
    .toSorted((a, b) => a.plotted - b.plotted)
    .map((pair, at) => ({ ...pair, shown: sorted[at] as Shown }));
  if (sets(own, its) || sets(its, own)) return false;
  const rate = Number(pairs[0]?.shown.value) / Number(pairs[0]?.plotted);
  const isConverted = pairs.every(({ plotted, shown }) => Math.abs((plotted * rate) / shown.value - 1) < 0.005);
  if (isConverted && CONVERSION.test(`${name} ${chart.title} ${chart.heading} ${header} ${table.heading}`))
    return false;
  const isNamed =
    keyOf(header) !== "" && (keyOf(name) === keyOf(header) || keyOf(chart.title).startsWith(keyOf(header)));
  const isTelling = pairs.some(({ shown }) => Math.abs(shown.value) >= shown.step * 20);
  if ((isNamed || isTelling) && disagreeing(inOrder).length === 0) return true;
  const agreeing = pairs.filter((pair) => pair.plotted !== 0 && !wrong.includes(pair)).length;
  if (agreeing >= wrong.length && (isNamed || (isTelling && agreeing >= 2))) return true;
  const ratio = sumBy(pairs, ({ plotted }) => plotted) / sumBy(pairs, ({ shown }) => shown.value);
  return isNamed && ratio < MOST_RATIO && ratio > 1 / MOST_RATIO;
}

/** Series that no table bears out, though one has the same labels and is plainly of the same thing. */
export function chartMismatches({ charts, tables }: Paper, inputs: readonly Aggregates[]): Finding[] {
  return charts.flatMap((chart) => {
    const findings = chart.series.flatMap(({ name, values }) => {
      const all = tables.flatMap((table) => comparisons(chart, values, table));
      if (all.some(({ pairs }) => isDrawnFrom(pairs))) return [];
      // Of several such charts, say one for each region, each is of a part.
      const alike = charts.filter(
        ({ labels, series }) => labels.join() === chart.labels.join() && series.some((each) => each.name === name),
      );
      const near = all.filter(
        ({ table, pairs }) =>
          alike.length === 1 || table.where === chart.where || disagreeing(pairs).length < pairs.length,
      );
      const meant = near.find(
        (each) =>
          isMeant(each, chart, name) &&
          (disagreeing(each.pairs).length < each.pairs.length || !areApart(each, chart, inputs)),
      );
      const wrong = disagreeing(meant?.pairs ?? []);
      if (!meant || !wrong[0]) return [];
      const { label, plotted, shown } = wrong[0];
      const message = `The chart has ${worded(plotted)} for ${JSON.stringify(label)}, but the table (${meant.table.where}) has ${shown.text}${andMore(wrong.length)}.`;
      const fix =
        "Make both from the same records, in the same order. If they show different things, say so in their titles.";
      return { kind: "chart-differs", where: chart.where, message, fix };
    });
    return findings.slice(0, 1);
  });
}

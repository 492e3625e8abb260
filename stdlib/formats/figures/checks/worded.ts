// Works a typed figure out as its sentence says that it was: "rose 3% in May", "the median", "the top five".
import { sum } from "../../../../src/support/lists.js";
import { type Figure, figuresInProse, isYear, standsFor } from "../figure.js";
import { Density } from "../figure-index.js";
import type { Aggregates } from "../inputs/aggregates.js";
import { withDigits } from "../inputs/number-words.js";
import { type Series, SeriesReader } from "../inputs/series.js";

/** Worked-out numbers that lie thicker than this would explain anything. */
export const THICK = 0.15;
/** "Rose 3%" can't be told from chance by its digits, so it is believed if it is one of so few readings. */
const FEW_READINGS = 8;

const RISE = /\b(rose|grew|up|increased?|higher|more|above|gained)\b/g;
const FALL = /\b(fell|down|dropped|decreased?|declined?|lower|less|fewer|below)\b/g;
const CHANGE = /\b(growth|changed?|moved|gap|difference|against|than)\b/;
const LEVEL = /\b(to|from|at) $/;
const COMPOUND = /\b(annual(ly)?|compound|cagr|(a|per|each) (year|month|quarter))\b/;
const MEAN = /\b(average[ds]?|mean|typical)\b/;
const MOST = /\b(top|largest|biggest|highest|best|peak(ed)?|most|maximum|leading)\b/;
const LEAST = /\b(bottom|smallest|lowest|worst|least|minimum)\b/;
const REST = /\b(other|others|rest|remaining|outside|excluding|except|without|not)\b/;
const SPAN = /\b(to|through|until|between)\b|\w ?[-–] ?\w/;
const CLAUSE_END = /[,;] | (?:while|whereas|but|and(?= \S*\d)) /;
const PER_PERIOD: ReadonlyArray<readonly [RegExp, number[]]> = [
  [/\b(daily|(a|per|each) day)\b/, [7, 28, 29, 30, 365 / 12, 31, 365, 366]],
  [/\b(weekly|(a|per|each) week)\b/, [52 / 12, 13, 52]],
  [/\b(monthly|(a|per|each) month)\b/, [3, 12]],
];

/** 1 or -1 by the last word of rising or falling before a figure, or else the one right after it. 0 for neither. */
function directionOf({ before, after }: Figure): number {
  const last = (words: string, pattern: RegExp): number => [...words.matchAll(pattern)].at(-1)?.index ?? -1;
  const of = (words: string): number => Math.sign(last(words, RISE) - last(words, FALL));
  return LEVEL.test(before) ? 0 : of(after.trim().split(" ", 1).join()) || of(before);
}

/** The places between which a change may be meant, from and to. With none named, it is the latest or the whole. */
function movesIn({ values, named, isOrdered }: Series): Array<[number, number]> {
  const pairs = named.flatMap((from) => named.map((to): [number, number] => [from, to]));
  if (!isOrdered) return pairs.filter(([from, to]) => from !== to);
  const steps = named.map((to): [number, number] => [to - 1, to]);
  if (named.length > 1) return [...pairs.filter(([from, to]) => from < to), ...steps];
  const [to = values.length - 1] = named;
  return [[to - 1, to], named.length > 0 ? [to, to + 1] : [0, to]];
}

function changesIn(series: Series, figure: Figure): number[] {
  const { values, named, isOrdered } = series;
  const direction = directionOf(figure);
  const others = figuresInProse(figure.context, "point").filter(({ text, unit }) => !isYear(text) && unit !== "%");
  const start = others.find(({ before }) => /\b(from|at) $/.test(before));
  const moves = [
    ...movesIn(series).map(([from, to]) => [Number(values[from]), Number(values[to]), to - from] as const),
    ...(start ? named.map((at) => [start.value, Number(values[at]), 1] as const) : []),
  ];
  return moves.flatMap(([old, fresh, periods]) => {
    if ((fresh - old) * direction < 0) return [];
    if (figure.unit !== "%") return fresh - old;
    const steps = isOrdered && COMPOUND.test(figure.context) ? [1, periods] : [1];
    return steps.map((count) => 100 * ((fresh / old) ** (1 / count) - 1));
  });
}

/** The amounts that a sentence may mean. `counts` are the small whole numbers in it. */
function amountsIn({ values, named, isOrdered }: Series, { context }: Figure, counts: number[]): number[] {
  const filled = values.filter((value) => !Number.isNaN(value));
  const picked = named.map((at) => Number(values[at]));
  const span = isOrdered && SPAN.test(context) ? values.slice(named[0] ?? 0, (named.at(-1) ?? -1) + 1) : [];
  const sets = [picked, span].filter(({ length }) => length > 1);
  const rising = (): number[] => [...Float64Array.from(filled).sort()];
  const firstOf = (ranked: number[]): number[] => [1, ...counts].map((count) => sum(ranked.slice(0, count)));
  const middle = (ranked: number[]): number =>
    (Number(ranked[ranked.length >> 1]) + Number(ranked[(ranked.length - 1) >> 1])) / 2;
  return [
    ...picked,
    ...sets.map(sum),
    ...(REST.test(context) && picked.length > 0 ? [sum(filled) - sum(picked)] : []),
    ...(MEAN.test(context) ? [filled, ...sets].map((each) => sum(each) / each.length) : []),
    ...(/\bmedian\b/.test(context) ? [middle(rising())] : []),
    ...(/\bfirst\b/.test(context) ? firstOf(filled) : []),
    ...(/\b(last|final|latest)\b/.test(context) && counts.length > 0 ? firstOf(filled.toReversed()) : []),
    ...(MOST.test(context) ? firstOf(rising().reverse()) : []),
    ...(LEAST.test(context) ? firstOf(rising()) : []),
  ];
}

function readingsOf(series: Series, figure: Figure, counts: number[]): number[] {
  const { context, unit } = figure;
  const isChange = directionOf(figure) !== 0;
  const changes = isChange || CHANGE.test(context) ? changesIn(series, figure) : [];
  const amounts = amountsIn(series, figure, counts);
  if (isChange) return unit === "%" ? changes : changes.flatMap((each) => [each, each * series.scale]);
  const total = sum(series.values.filter(Boolean));
  if (unit !== "%") {
    const periods = PER_PERIOD.flatMap(([pattern, lengths]) => (pattern.test(context) ? [...lengths, ...counts] : []));
    const rates = (series.named.length > 0 ? amounts : [total]).flatMap((each) => periods.map((by) => each / by));
    return [...changes, ...amounts, ...rates].flatMap((each) => [each, each * series.scale]);
  }
  // A column may hold percentages, though only its table's title says so.
  const most = series.values.reduce((all, value) => Math.max(all, Math.abs(value) || 0), 0);
  const percents = most > 100 ? [] : amounts.map((each) => (most > 1 ? each : each * 100));
  const shares = [total, series.stated ?? total].flatMap((whole) => amounts.map((each) => (100 * each) / whole));
  return [...changes, ...percents, ...(LEVEL.test(figure.before) ? [] : shares)];
}

const readers = new WeakMap<Aggregates, SeriesReader>();

function readerOf(input: Aggregates): SeriesReader {
  const reader = readers.get(input) ?? new SeriesReader(input);
  readers.set(input, reader);
  return reader;
}

/** What names a figure's subject may be its own clause, its sentence, or that with its heading. */
export function isAsWorded(figure: Figure, inputs: readonly Aggregates[]): boolean {
  const { context, text, heading } = figure;
  const clause = context.split(CLAUSE_END).find((each) => each.includes(text.toLowerCase())) ?? context;
  const scopes = new Set([clause, context, `${context} ${heading.toLowerCase()}`.trim()]);
  return [...scopes].some((said) =>
    isReadingOf(
      figure,
      inputs.flatMap((input) => readerOf(input).seriesFor(figure, said)),
    ),
  );
}

function isReadingOf(figure: Figure, all: Series[]): boolean {
  const counts = figuresInProse(withDigits(figure.context), "point")
    .filter(
      ({ unit, value, text }) => unit === "" && Number.isInteger(value) && value !== figure.value && !isYear(text),
    )
    .map(({ value }) => value);
  const pointed = all.filter(({ named, isOfNamed }) => named.length > 0 || isOfNamed);
  // "Sales rose in May" is not about the last month.
  const isAbout = (series: Series): boolean =>
    pointed.includes(series) || pointed.length === 0 || directionOf(figure) === 0;
  const read = new Map(all.filter(isAbout).map((series) => [series, readingsOf(series, figure, counts)]));
  return [all.filter(({ isCalled }) => isCalled), all.filter(({ isMeant }) => isMeant), pointed, all].some((some) => {
    const found = some.flatMap((series) => read.get(series) ?? []);
    const readings = [...new Set(found.filter((each) => each && Number.isFinite(each)).map(Math.abs))];
    const density = new Density();
    for (const each of readings) density.add(each);
    const isTelling = readings.length <= FEW_READINGS || density.chance(figure.value, figure.step) < THICK;
    return isTelling && readings.some((each) => standsFor(figure, each));
  });
}

import type { Finding, TieOutRequest } from "../../../../src/support/findings.js";
import { andMore, type Figure, figuresInProse, isYear, roundStep, standsFor } from "../figure.js";
import { Density, FigureIndex } from "../figure-index.js";
import { type Aggregates, namesGroup, quantitiesOf } from "../inputs/aggregates.js";
import { RECORD } from "../inputs/dataset.js";
import { withDigits } from "../inputs/number-words.js";
import { asPercents, type Numbers, numbersIn } from "../inputs/numbers.js";
import { scriptFacts } from "../script.js";
import { isTraceable, type TypedFigure } from "./claims.js";
import { isAsWorded, THICK } from "./worded.js";

/** Pairs of this many figures are tried, for a difference or a ratio. */
const MAX_BASES = 120;

/** Few enough numbers for nothing to follow from them by chance. */
const FEW = 12;
const MOST_COUNTED = 100;
/** A sum is given by the day, week, month, quarter or year, or doubled. */
const PERIODS = [2, 3, 4, 12, 52];

/** The numbers that other runs printed, but for those that they were only given. */
export function printedNumbers(printed: TieOutRequest["printed"]): Numbers {
  const plain = printed.flatMap(({ output, code }) => {
    const given = new Set(scriptFacts([{ path: "", text: code }]).typed.map(({ value }) => value));
    return numbersIn(output).plain.filter((value) => !given.has(value));
  });
  return { plain, percents: [...plain, ...asPercents(plain)] };
}

/** What a figure may be worked out from in one step: the inputs' totals, and those of the groups that it names. */
function basesFor(figure: Figure, { inputs: all, quoted, printed }: FigureSources): number[][] {
  const { context, heading } = figure;
  const [near, far, periods]: [number[], number[], number[]] = [[], [], []];
  for (const aggregates of all) {
    for (const cut of aggregates.cuts.filter(({ by }) => by.length < 2)) {
      const tally = aggregates.tally(cut);
      for (const quantity of quantitiesOf(aggregates, cut).filter(({ statistic }) => /sum|count/.test(statistic))) {
        for (const { slot, codes } of cut.groups) {
          const isNear = namesGroup(`${context} ${heading.toLowerCase()}`, cut, codes);
          (isNear ? near : far).push(quantity.valueIn(tally, slot));
        }
      }
    }
    const { measures, dataset, dimensions } = aggregates;
    for (const { field, labels } of dimensions) if (field.kind === "date") periods.push(labels.length);
    for (const { values } of dataset.roles.length <= MAX_BASES ? measures : [])
      far.push(...values.filter((_, row) => dataset.roles[row] === RECORD));
  }
  const said = valuesOf(quoted);
  const some = (values: number[]): number[] => [...new Set(values)].filter(Boolean).slice(0, MAX_BASES);
  const lists = [near, said, printed, [...near, ...periods], [...near, ...said], [...near, ...said, ...far]];
  // "Ten days cost £6,500" gives one of its two numbers itself.
  const own = figuresInProse(withDigits(context), "point").filter(
    ({ unit, value }) => unit === "" && value < MOST_COUNTED,
  );
  const products = valuesOf(own).flatMap((count) => some([...said, ...near]).map((base) => count * base));
  const counted = products.filter((product) => standsFor(figure, product)).map((product) => [product]);
  return [...lists, ...counted].map(some);
}

function valuesOf(figures: readonly Figure[]): number[] {
  return figures.filter(({ text }) => !isYear(text)).map(({ value, unit }) => (unit === "%" ? value / 100 : value));
}

function* workedOut(bases: readonly number[], isPercent: boolean): Generator<number> {
  for (const one of bases) {
    yield isPercent ? one * 100 : one;
    if (!isPercent) yield* PERIODS.flatMap((times) => [one * times, one / times]);
    for (const other of bases) {
      if (one === other) continue;
      if (isPercent) yield* [(100 * one) / other, 100 * (one / other - 1)];
      else
        yield* one < other
          ? [one + other, other - one, one * other, other / one]
          : [one * (1 + other), one * (1 - other)];
    }
  }
  const sum = bases.reduce((all, base) => all + base, 0);
  if (!isPercent) yield* [sum, sum / bases.length];
}

/** "Over $50,000" is true of 53,330. */
function isBoundOf(figure: Figure, number: number): boolean {
  const side = /(over|above|more than|at least)\s*$/.test(figure.before)
    ? 1
    : -Number(/(under|below|less than)\s*$/.test(figure.before));
  const gap = side * (Math.abs(number) - Math.abs(figure.value));
  return gap > 0 && gap < Math.min(roundStep(figure), Math.abs(figure.value) / 4);
}

function followsFrom(figure: Figure, bases: readonly number[]): boolean {
  const isPercent = figure.unit === "%";
  const round = Math.abs(figure.value) / roundStep(figure) >= 10 && !isPercent ? roundStep(figure) : figure.step;
  const isRoughly = (base: number): boolean => standsFor({ ...figure, step: round }, base) || isBoundOf(figure, base);
  if (!isPercent && bases.length < FEW && bases.some(isRoughly)) return true;
  const density = new Density();
  let isFound = false;
  for (const value of workedOut(bases, isPercent)) {
    density.add(value);
    isFound ||= standsFor(figure, value);
  }
  // 11.0% is no rounder than 11.3%.
  const step = isPercent ? figure.step : roundStep(figure);
  return isFound && density.chance(figure.value, step) < (bases.length < FEW / 2 ? 2 * THICK : THICK);
}

/** Where a typed figure may come from. */
export interface FigureSources {
  numbers: Numbers;
  inputs: readonly Aggregates[];
  /** The figures of the inputs' prose and of the person's words. */
  quoted: readonly Figure[];
  /** What earlier runs worked out and showed. */
  printed: number[];
}

/** A document's figures in their order: all of them, and those that were typed. */
export interface ShownFigures {
  all: readonly Figure[];
  typed: readonly TypedFigure[];
}

/** A figure may take several steps, if the document shows the ones before it: a subtotal, its tax, and the sum of both. */
function withoutNextSteps(left: TypedFigure[], document: ShownFigures, quoted: readonly Figure[]): TypedFigure[] {
  const unknown = new Set(left.map(({ figure }) => Math.abs(figure.value)));
  const rest = left.filter(({ figure, isInCode }) => {
    // What a script calculated may itself come from this number.
    const shown = isInCode ? document.typed.map((each) => each.figure) : document.all;
    const at = shown.indexOf(figure);
    const around = Array.from({ length: 2 * MAX_BASES }, (_, step) => at + (step % 2 ? step + 1 : -step - 2) / 2);
    const known = around.flatMap((each) => shown[each] ?? []).filter(({ value }) => !unknown.has(Math.abs(value)));
    const nearest = [...new Set(valuesOf(known.filter(isTraceable)))];
    const own = valuesOf(known.filter(({ context, place }) => place === "prose" && context === figure.context));
    if (figure.unit === "%" && own.length < FEW / 2 && followsFrom(figure, own)) return false;
    const given = valuesOf(quoted).slice(-FEW);
    return ![2, 4, FEW].some((count) => {
      const near = nearest.slice(0, count);
      return [near, [...near, ...given]].some((bases) => near.length > 0 && followsFrom(figure, [...new Set(bases)]));
    });
  });
  return rest.length < left.length ? withoutNextSteps(rest, document, quoted) : rest;
}

/** Those of `open` that are in no source, and follow from nothing in them. */
export function untraced(open: TypedFigure[], sources: FigureSources, document: ShownFigures): TypedFigure[] {
  const { numbers, quoted } = sources;
  const [index, density] = [new FigureIndex(open.map(({ figure }) => figure)), new Density()];
  const [exact, rounded] = [new Set<Figure>(), new Set<Figure>()];
  for (const number of numbers.percents)
    for (const figure of index.at(number)) if (figure.unit === "%") exact.add(figure);
  for (const number of new Set(numbers.plain)) {
    density.add(number);
    for (const figure of index.at(number)) {
      if (figure.unit !== "%") (Math.abs(figure.value) === Math.abs(number) ? exact : rounded).add(figure);
    }
    for (const figure of numbers.areCents ? index.at(number / 100) : [])
      if (figure.unit !== "%" && figure.step < 1) exact.add(figure);
    // A statement may be in thousands, millions or billions.
    for (const scale of [1e3, 1e6, 1e9]) {
      for (const figure of index.at(number * scale)) {
        const digits = Math.abs(figure.value) / roundStep(figure);
        const isSame =
          Math.abs(Math.abs(figure.value / scale) - Math.abs(number)) < 1e-9 || numbers.plain.length < MAX_BASES * 5;
        if (figure.unit !== "%" && isSame && digits >= (/\p{L}/u.test(figure.text) ? 10 : 100) && numbers.areScaled)
          exact.add(figure);
      }
    }
  }
  const isFound = (figure: Figure): boolean =>
    exact.has(figure) ||
    (rounded.has(figure) && (figure.step > 1 || density.chance(figure.value, figure.step) < THICK / 3));
  const left = open.filter(
    ({ figure }) =>
      !isFound(figure) &&
      !isAsWorded(figure, sources.inputs) &&
      !basesFor(figure, sources).some((bases) => followsFrom(figure, bases)),
  );
  return withoutNextSteps(left, document, quoted);
}

export function typedFindings(typed: readonly TypedFigure[], most: number): Finding[] {
  const distinct = [...new Map(typed.toReversed().map((each) => [each.figure.value, each])).values()].reverse();
  return distinct.slice(0, most).map(({ figure, source }, at) => {
    const how = source
      ? `is typed in ${source.path}${source.path.startsWith("/") ? `, line ${source.line}` : ""}`
      : "was typed, not calculated";
    const more = at === most - 1 ? andMore(distinct.length - at) : "";
    return {
      kind: "typed-figure",
      where: figure.where,
      message: `${figure.text} ${how}, but is in no input or message, and follows from nothing in them${more}.`,
      fix: "Work it out from the inputs in a script, or take it out. If it is an assumption, say so beside it.",
    };
  });
}

import type { Finding, TieOutRequest } from "../../../../src/support/findings.js";
import { andMore, type Figure, isYear, roundStep, standsFor } from "../figure.js";
import { Density, FigureIndex } from "../figure-index.js";
import { type Aggregates, namesGroup, quantitiesOf } from "../inputs/aggregates.js";
import { RECORD } from "../inputs/dataset.js";
import { asPercents, type Numbers, numbersIn } from "../inputs/numbers.js";
import { type ScriptFacts, scriptFacts, type Typed } from "../script.js";

/** An amount that a document shows because a script or its author spelt it out. */
export interface TypedFigure {
  figure: Figure;
  /** Undefined in a file that no script made. */
  source: Typed | undefined;
}

const MONEY_WORD =
  /revenue|sales|costs?\b|total|amount|spen[dt]|budget|profit|balance|price|fees?\b|income|target|value|paid|owed|forecast/;
const NOT_AN_AMOUNT =
  /\b(zip|postcode|phone|tel|po|sku|section|clause|version|v|page|pp?\.|figure|table|no\.|number|invoice|order|ref\.?|id|code|account|suite|room|box|iso|form|§)\s*:?\s*$/;
const RESULT_WORD =
  /\b(up|down|gr[eo]w|rose|rise|fell|fall|increase|decrease|decline|drop|margin|share|ahead|behind|higher|lower|churn|retention|change|yoy|account(s|ed) for|of (the |all )?(total|revenue|sales))/;
/** What is chosen and not found: a rate, or something that is openly supposed. */
const SETTING =
  /\b(assum|suppos|illustrat|hypothetical|scenario|example|e\.g\.|placeholder|vat\b|tax rate|sales tax|exchange|fx\b|confidence|threshold|toleran|cut-?off|nearest|rounded to|if\b)/;
const RATE_BEFORE = /(?:\b(?:at|rate|per|top|bottom|discount|commission|interest|tax)\b[^.\d]{0,12}|=\s*)$/;
const LIMIT_BEFORE =
  /(?:over|under|above|below|than|least|most|up to|exceed\w*|between|from|within|limit|minimum|maximum|[<>≤≥]=?|\d\w? ?(?:[-–]|to|and))\s*(?:of\s*)?$/;
const LIMIT_AFTER =
  /^\s*(?:\+|or (?:more|less|over|above|under|below)|and (?:over|above|up|under|below)|(?:[-–]|to) ?\p{Sc}?\d|limit)/u;
/** Pairs of this many figures are tried, for a difference or a ratio. */
const MAX_BASES = 120;
/** Worked-out numbers that lie thicker than this would explain anything. */
const THICK = 0.15;

function isAmount({ text, value, unit, place, before, after, context, step }: Figure): boolean {
  if (place === "column" || value === 0 || isYear(text)) return false;
  if (unit === "%") return Math.abs(value) !== 100 && RESULT_WORD.test(context) && !RATE_BEFORE.test(before);
  if (/\p{Sc}|^[A-Z]{3}$|kr/u.test(unit))
    return !(Math.abs(value) < 10 && (RATE_BEFORE.test(before) || /^\s*(=|per\b|to the)/.test(after)));
  if (unit !== "" || NOT_AN_AMOUNT.test(before)) return false;
  const isMoney = MONEY_WORD.test(place === "cell" ? context : before);
  if (place === "cell")
    return Math.abs(value) >= (isMoney ? 100 : 1000) || (isMoney && step < 1 && Math.abs(value) >= 10);
  return (
    (Math.abs(value) >= 1000 && (isMoney || /\D/.test(text))) || (isMoney && step === 0.01 && Math.abs(value) >= 10)
  );
}

/** A limit such as "orders over $1,000" is the author's to choose. "Revenue was over $1,000" is not one. */
function isChosen(figure: Figure, { limits, typed }: ScriptFacts): boolean {
  const { value, before, after, context, heading } = figure;
  if (SETTING.test(context) || /assum|scenario|illustrat|example/i.test(heading)) return true;
  if (!LIMIT_BEFORE.test(before) && !LIMIT_AFTER.test(after)) return false;
  const isNear = (limit: number): boolean => [limit, limit * 100].some((each) => Math.abs(each - Math.abs(value)) <= 1);
  const inCode = [...limits, ...typed.filter(({ isText }) => !isText).map((each) => each.value)];
  const isRound = Math.abs(value) / roundStep(figure) < 100 || /^9+$/.test(String(value).slice(1));
  return (
    limits.some(isNear) ||
    (isRound && (inCode.some(isNear) || typed.length === 0) && !/\b(up|down|rose|fell|grew)\b/.test(before))
  );
}

/** The amounts of a document that stand in its scripts or their arguments. With no script, all of them. */
export function typedFigures(figures: readonly Figure[], script: ScriptFacts): TypedFigure[] {
  const amounts = figures.filter((figure) => isAmount(figure) && !isChosen(figure, script));
  if (script.code === "") return amounts.map((figure) => ({ figure, source: undefined }));
  const index = new FigureIndex(amounts);
  const found = new Map<Figure, Typed>();
  for (const source of script.typed) {
    const asPercent = source.isText ? [] : index.at(source.value * 100).filter(({ unit }) => unit === "%");
    const isSpelt = ({ value, step, unit }: Figure): boolean =>
      // A small number in code is a place or a size far more often than the percentage that a calculation gave.
      !(unit === "%" && !source.isText && Number.isInteger(value)) &&
      (Math.abs(Math.abs(value) - Math.abs(source.value)) < 1e-9 || (!source.isText && step < Math.abs(value) / 10));
    for (const figure of [...index.at(source.value).filter(isSpelt), ...asPercent])
      found.set(figure, found.get(figure) ?? source);
  }
  return amounts.flatMap((figure) => (found.has(figure) ? { figure, source: found.get(figure) } : []));
}

/** The numbers that other runs printed, but for those that they were only given. */
export function printedNumbers(printed: TieOutRequest["printed"]): Numbers {
  const plain = printed.flatMap(({ output, code }) => {
    const given = new Set(scriptFacts([{ path: "", text: code }]).typed.map(({ value }) => value));
    return numbersIn(output).plain.filter((value) => !given.has(value));
  });
  return { plain, percents: [...plain, ...asPercents(plain)] };
}

/** What a figure may be worked out from in one step: the inputs' totals, and those of the groups that it names. */
function basesFor({ context, heading }: Figure, all: readonly Aggregates[], quoted: readonly Figure[]): number[][] {
  const [near, far]: [number[], number[]] = [[], []];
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
    const { measures, dataset } = aggregates;
    for (const { values } of dataset.roles.length <= MAX_BASES ? measures : [])
      far.push(...values.filter((_, row) => dataset.roles[row] === RECORD));
  }
  const said = quoted
    .filter(({ text }) => !isYear(text))
    .map(({ value, unit }) => (unit === "%" ? value / 100 : value));
  const some = (values: number[]): number[] => [...new Set(values)].filter(Boolean).slice(0, MAX_BASES);
  return [some(near), some(said), some([...near, ...said]), some([...near, ...said, ...far])];
}

function* workedOut(bases: readonly number[], isPercent: boolean): Generator<number> {
  for (const one of bases) {
    yield isPercent ? one * 100 : one;
    // By the month, the quarter or the year.
    if (!isPercent) yield* [one * 12, one / 12, one * 4, one / 4, one / 3];
    for (const other of bases) {
      if (one === other) continue;
      if (isPercent) yield* [(100 * one) / other, 100 * (one / other - 1)];
      else
        yield* one < other
          ? [one + other, other - one, one * other, other / one]
          : [one * (1 + other), one * (1 - other)];
    }
  }
  if (!isPercent) yield bases.reduce((sum, base) => sum + base, 0);
}

function followsFrom(figure: Figure, bases: readonly number[]): boolean {
  const isPercent = figure.unit === "%";
  const round = Math.abs(figure.value) / roundStep(figure) >= 10 && !isPercent ? roundStep(figure) : figure.step;
  if (!isPercent && bases.length < MAX_BASES / 10 && bases.some((base) => standsFor({ ...figure, step: round }, base)))
    return true;
  const density = new Density();
  let isFound = false;
  for (const value of workedOut(bases, isPercent)) {
    density.add(value);
    isFound ||= standsFor(figure, value);
  }
  return (
    isFound && density.chance(figure.value, roundStep(figure)) < (bases.length < MAX_BASES / 20 ? 2 * THICK : THICK)
  );
}

/** Those that are none of `numbers`, and follow from nothing in the inputs. */
export function untraced(
  typed: TypedFigure[],
  numbers: Numbers,
  all: readonly Aggregates[],
  quoted: readonly Figure[],
): TypedFigure[] {
  const [index, density] = [new FigureIndex(typed.map(({ figure }) => figure)), new Density()];
  const [exact, rounded] = [new Set<Figure>(), new Set<Figure>()];
  for (const number of numbers.percents)
    for (const figure of index.at(number)) if (figure.unit === "%") exact.add(figure);
  for (const number of new Set(numbers.plain)) {
    density.add(number);
    for (const figure of index.at(number)) {
      if (figure.unit !== "%") (Math.abs(figure.value) === Math.abs(number) ? exact : rounded).add(figure);
    }
    // A statement may be in thousands or millions.
    for (const scale of [1e3, 1e6]) {
      for (const figure of index.at(number * scale)) {
        const digits = Math.abs(figure.value) / roundStep(figure);
        const isSame = Math.abs(figure.value) === Math.abs(number * scale) || numbers.plain.length < MAX_BASES * 10;
        if (figure.unit !== "%" && isSame && digits >= (/\p{L}/u.test(figure.text) ? 10 : 100) && numbers.areScaled)
          exact.add(figure);
      }
    }
  }
  const isFound = (figure: Figure): boolean =>
    exact.has(figure) ||
    (rounded.has(figure) && (figure.step > 1 || density.chance(figure.value, figure.step) < THICK / 3));
  return typed.filter(
    ({ figure }) => !isFound(figure) && !basesFor(figure, all, quoted).some((bases) => followsFrom(figure, bases)),
  );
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

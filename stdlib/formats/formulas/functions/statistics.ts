import { toDigits } from "../core/coerce.js";
import { DIV0, failWith, NA, NUM, type Operand, type Scalar, ValueArray } from "../core/operands.js";
import {
  arrayOperand,
  counting,
  define,
  type FunctionDefinition,
  type Functions,
  here,
  logical,
  many,
  number,
  optional,
  positive,
  where,
} from "../core/parameters.js";
import { arraySample, numbersOf, sample, sortedSample } from "../core/samples.js";
import { countBelow, countUpTo } from "../core/value-index.js";
import * as summaries from "./summaries.js";
import { summarised } from "./totals.js";

const { deviations, mean, quotient, addUp } = summaries;

const picking = (pick: summaries.RankPick): FunctionDefinition => define([sortedSample, number], pick);
const column = (numbers: readonly number[]): ValueArray => new ValueArray(numbers.length, 1, numbers);

/** How many are below a number, and how many equal it. */
function placeOf(sorted: Float64Array, value: number): [below: number, equal: number] {
  const below = countBelow(sorted, value);
  return [below, countUpTo(sorted, value) - below];
}

function ranking(sharesTies: boolean): FunctionDefinition {
  return define([number, sortedSample, optional(logical, false)], (value, sorted, isRising) => {
    const [below, equal] = placeOf(sorted, value);
    if (equal === 0) return NA;
    return (isRising ? below : sorted.length - below - equal) + (sharesTies ? (equal + 1) / 2 : 1);
  });
}

function percentRank(isInner: boolean): FunctionDefinition {
  return define([sortedSample, number, optional(counting, 3)], (sorted, value, digits) => {
    if (sorted.length === 0) return NUM;
    const [below, equal] = placeOf(sorted, value);
    const [low, high] = [sorted[below - 1], sorted[below]];
    if (high === undefined || (equal === 0 && low === undefined)) return NA;
    const place = equal > 0 || low === undefined ? below : below - 1 + (value - low) / (high - low);
    const share = isInner ? (place + 1) / (sorted.length + 1) : sorted.length === 1 ? 1 : place / (sorted.length - 1);
    return Math.floor(toDigits(share * 10 ** digits)) / 10 ** digits;
  });
}

/** The bins needn't be in order. Of equal bins, the first has the count. */
function frequency(numbers: readonly number[], given: readonly number[]): Operand {
  const bins = given.length > 0 ? given : [0];
  const order = bins.map((_, at) => at).sort((a, b) => (bins[a] as number) - (bins[b] as number));
  const limits = order.map((at) => bins[at] as number);
  const counts = new Array<number>(bins.length + 1).fill(0);
  for (const each of numbers) {
    const at = order[countBelow(limits, each)] ?? bins.length;
    counts[at] = (counts[at] as number) + 1;
  }
  return column(counts);
}

function trimmedMean(sorted: Float64Array, share: number): Scalar {
  const cut = Math.floor(toDigits((sorted.length * share) / 2));
  return sorted.length === 0 ? NUM : mean([...sorted.subarray(cut, sorted.length - cut)]);
}

const allPositive = (numbers: readonly number[]): readonly number[] =>
  numbers.length > 0 && numbers.every((each) => each > 0) ? numbers : failWith(NUM);
const notEmpty = (numbers: readonly number[]): readonly number[] => (numbers.length > 0 ? numbers : failWith(NUM));

function skew(numbers: readonly number[]): number {
  const n = numbers.length;
  return quotient(n * deviations(numbers, 3), (n - 1) * (n - 2) * summaries.sampleDeviation(numbers) ** 3);
}

function kurtosis(numbers: readonly number[]): number {
  const n = numbers.length;
  const fourth = quotient(
    n * (n + 1) * deviations(numbers, 4),
    (n - 1) * (n - 2) * (n - 3) * summaries.sampleVariance(numbers) ** 2,
  );
  return fourth - (3 * (n - 1) ** 2) / ((n - 2) * (n - 3));
}

export const STATISTICS: Functions = {
  AVERAGEA: summarised(mean, true),
  MAXA: summarised(summaries.largest, true),
  MINA: summarised(summaries.smallest, true),
  MEDIAN: summarised(summaries.median),
  "MODE.SNGL": define([here, many(arrayOperand)], (scope, all) => summaries.modes(numbersOf(scope, all))[0] ?? NA),
  "MODE.MULT": define([here, many(arrayOperand)], (scope, all) => column(summaries.modes(numbersOf(scope, all)))),
  "STDEV.S": summarised(summaries.sampleDeviation),
  "STDEV.P": summarised(summaries.wholeDeviation),
  STDEVA: summarised(summaries.sampleDeviation, true),
  STDEVPA: summarised(summaries.wholeDeviation, true),
  "VAR.S": summarised(summaries.sampleVariance),
  "VAR.P": summarised(summaries.wholeVariance),
  VARA: summarised(summaries.sampleVariance, true),
  VARPA: summarised(summaries.wholeVariance, true),
  DEVSQ: summarised((numbers) => deviations(notEmpty(numbers))),
  AVEDEV: summarised((numbers) => {
    const centre = mean(notEmpty(numbers));
    return mean(numbers.map((each) => Math.abs(each - centre)));
  }),
  GEOMEAN: summarised((numbers) => Math.exp(mean(allPositive(numbers).map(Math.log)))),
  HARMEAN: summarised((numbers) => 1 / mean(allPositive(numbers).map((each) => 1 / each))),
  SKEW: summarised(skew),
  "SKEW.P": summarised((numbers) =>
    numbers.length < 3
      ? failWith(DIV0)
      : quotient(deviations(numbers, 3) / numbers.length, summaries.wholeDeviation(numbers) ** 3),
  ),
  KURT: summarised(kurtosis),
  TRIMMEAN: define([sortedSample, where(number, (share) => share >= 0 && share < 1)], trimmedMean),
  STANDARDIZE: define([number, number, positive], (value, centre, spread) => (value - centre) / spread),

  SMALL: picking(summaries.nthSmallest),
  LARGE: picking(summaries.nthLargest),
  "PERCENTILE.INC": picking(summaries.percentile),
  "PERCENTILE.EXC": picking(summaries.innerPercentile),
  "QUARTILE.INC": picking(summaries.quartile),
  "QUARTILE.EXC": picking(summaries.innerQuartile),
  "RANK.EQ": ranking(false),
  "RANK.AVG": ranking(true),
  "PERCENTRANK.INC": percentRank(false),
  "PERCENTRANK.EXC": percentRank(true),
  FREQUENCY: define([arraySample, arraySample], frequency),
  PROB: define([sample, sample, number, optional(number)], (values, chances, low, high = low) => {
    if (values.length !== chances.length) return NA;
    if (chances.some((each) => each < 0 || each > 1) || toDigits(addUp(chances)) !== 1) return NUM;
    return addUp(chances.filter((_, at) => (values[at] as number) >= low && (values[at] as number) <= high));
  }),
};

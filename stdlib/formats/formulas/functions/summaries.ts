import { finalSum, toDigits } from "../core/coerce.js";
import { DIV0, failWith, NA, NUM } from "../core/operands.js";

// What one number says of many. `SUM`, `SUBTOTAL`, `DSUM` and their kin differ only in where they find the many.

export type Statistic = (numbers: readonly number[]) => number;

export function addUp(numbers: readonly number[]): number {
  let total = 0;
  for (let at = 0; at < numbers.length - 1; at++) total += numbers[at] as number;
  return finalSum(total, numbers.at(-1) ?? 0);
}

export function quotient(dividend: number, divisor: number): number {
  return divisor === 0 ? failWith(DIV0) : dividend / divisor;
}

export const mean: Statistic = (numbers) => quotient(addUp(numbers), numbers.length);
export const product: Statistic = (numbers) => numbers.reduce((all, each) => all * each, Math.min(numbers.length, 1));
export const largest: Statistic = (numbers) => numbers.reduce((most, each) => Math.max(most, each), numbers[0] ?? 0);
export const smallest: Statistic = (numbers) => numbers.reduce((least, each) => Math.min(least, each), numbers[0] ?? 0);

/** The sum of each number's distance from the mean, raised to a power. */
export function deviations(numbers: readonly number[], power = 2): number {
  const centre = mean(numbers);
  return numbers.reduce((total, each) => total + (each - centre) ** power, 0);
}

export const sampleVariance: Statistic = (numbers) => quotient(deviations(numbers), numbers.length - 1);
export const wholeVariance: Statistic = (numbers) => deviations(numbers) / numbers.length;
export const sampleDeviation: Statistic = (numbers) => Math.sqrt(sampleVariance(numbers));
export const wholeDeviation: Statistic = (numbers) => Math.sqrt(wholeVariance(numbers));

export function rising(numbers: readonly number[]): Float64Array {
  return Float64Array.from(numbers).sort();
}

/** The most frequent numbers, in the order in which they first come. */
export function modes(numbers: readonly number[]): number[] {
  const counts = new Map<number, number>();
  for (const each of numbers) counts.set(each, (counts.get(each) ?? 0) + 1);
  const most = largest([...counts.values()]);
  return most < 2 ? failWith(NA) : [...counts.keys()].filter((each) => counts.get(each) === most);
}

/** The value at a place from 0, which may lie between two. */
function interpolated(sorted: Float64Array, given: number): number {
  const place = toDigits(given);
  const below = sorted[Math.floor(place)];
  if (below === undefined || place > sorted.length - 1) return failWith(NUM);
  return below + (place % 1) * ((sorted[Math.floor(place) + 1] ?? below) - below);
}

/** Picks by rank from numbers in rising order. */
export type RankPick = (sorted: Float64Array, which: number) => number;

export const percentile: RankPick = (sorted, share) =>
  share < 0 || share > 1 ? failWith(NUM) : interpolated(sorted, share * (sorted.length - 1));
export const innerPercentile: RankPick = (sorted, share) =>
  interpolated(sorted, toDigits(share * (sorted.length + 1)) - 1);
export const quartile: RankPick = (sorted, quarters) =>
  percentile(sorted, quarters < 0 ? -1 : Math.trunc(quarters) / 4);
export const innerQuartile: RankPick = (sorted, quarters) => innerPercentile(sorted, Math.trunc(quarters) / 4);
export const nthSmallest: RankPick = (sorted, rank) => sorted[Math.trunc(rank) - 1] ?? failWith(NUM);
export const nthLargest: RankPick = (sorted, rank) =>
  (rank < 1 ? undefined : sorted[sorted.length - Math.ceil(rank)]) ?? failWith(NUM);
export const median: Statistic = (numbers) => percentile(rising(numbers), 0.5);

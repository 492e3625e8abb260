import { order, rankOf } from "./coerce.js";
import type { Evaluation } from "./evaluation.js";
import type { Scalar, ValueArray } from "./operands.js";
import { countBelow, numberOrderOf, ValueIndex } from "./value-index.js";
import { hasWildcards, wildcardTest } from "./wildcards.js";

// Each search is of one row or column, and gives a place from 0, or -1.

const keyOf = (value: Scalar): Scalar => (typeof value === "string" ? value.toLowerCase() : value);
const INDEX = new ValueIndex(keyOf);

export function findWhere(
  scope: Evaluation,
  line: ValueArray,
  test: (value: Scalar) => boolean,
  fromEnd = false,
): number {
  const { size, heldSize } = line;
  // The rows past those that are stored are all alike, so one stands for them.
  const length = Math.min(size, heldSize + 1);
  for (let step = 0; step < length; step++) {
    const at = fromEnd ? length - 1 - step : step;
    if (!test(line.item(at))) continue;
    scope.spend(step >> 2);
    return fromEnd && at === heldSize ? size - 1 : at;
  }
  scope.spend(length >> 2);
  return -1;
}

export function findEqual(
  scope: Evaluation,
  line: ValueArray,
  wanted: Scalar,
  wildcards: boolean,
  fromEnd = false,
): number {
  if (wildcards && typeof wanted === "string" && hasWildcards(wanted)) {
    const matches = wildcardTest(wanted);
    return findWhere(scope, line, (value) => typeof value === "string" && matches(value), fromEnd);
  }
  const key = keyOf(wanted);
  const isInRest = line.held < line.rows && keyOf(line.rest[0] ?? null) === key;
  const places = isInRest ? undefined : INDEX.find(line, key);
  if (!places) return findWhere(scope, line, (value) => keyOf(value) === key, fromEnd);
  const count = countBelow(places, line.heldSize);
  return count === 0 ? -1 : (places[fromEnd ? count - 1 : 0] as number);
}

/**
 * Excel's binary search, for the last value that is not past the one wanted. It passes over values of other types,
 * errors among them, and never checks the order, so on unsorted values it lands where Excel does.
 */
export function findSorted(line: ValueArray, wanted: Scalar, direction: 1 | -1): number {
  const rank = rankOf(wanted);
  const isLike = (at: number): boolean => rankOf(line.item(at)) === rank;
  let low = 0;
  let high = (line.held < line.rows && isLike(line.heldSize) ? line.size : line.heldSize) - 1;
  let found = -1;
  while (low <= high) {
    const middle = (low + high) >> 1;
    let at = middle;
    while (at <= high && !isLike(at)) at++;
    const side = at > high ? 1 : direction * order(line.item(at), wanted);
    if (side === 0) {
      while (at < high && isLike(at + 1) && order(line.item(at + 1), wanted) === 0) at++;
      return at;
    }
    if (side > 0) high = middle - 1;
    else [found, low] = [at, at + 1];
  }
  return found;
}

/** The value wanted, or else the nearest below it (-1) or above it (1), in whatever order they are. */
export function findNearest(
  scope: Evaluation,
  line: ValueArray,
  wanted: Scalar,
  side: number,
  fromEnd: boolean,
): number {
  const exact = findEqual(scope, line, wanted, false, fromEnd);
  if (exact !== -1) return exact;
  const sorted = typeof wanted === "number" ? numberOrderOf(line)?.numbers : undefined;
  const next = sorted?.[countBelow(sorted, wanted as number) - Number(side < 0)];
  if (next !== undefined) return findEqual(scope, line, next, false, fromEnd);
  let best: Scalar = null;
  scope.spend(line.heldSize);
  line.each((value) => {
    const isCandidate = typeof value !== "object" && side * order(value, wanted) > 0;
    if (isCandidate && (best === null || side * order(value, best) < 0)) best = value;
  });
  return best === null ? -1 : findEqual(scope, line, best, false, fromEnd);
}

/** The same in sorted values, by halving. With `side` 0, only the value itself. */
export function findByHalves(line: ValueArray, wanted: Scalar, side: number, direction: number): number {
  let end = line.held < line.rows && line.rest[0] !== undefined ? line.size : line.heldSize;
  while (end > 0 && line.item(end - 1) === null) end--;
  let [low, high] = [0, end];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (direction * order(line.item(middle), wanted) < 0) low = middle + 1;
    else high = middle;
  }
  if (low < end && order(line.item(low), wanted) === 0) return low;
  const at = side === direction ? low : low - 1;
  return side !== 0 && at < end ? at : -1;
}

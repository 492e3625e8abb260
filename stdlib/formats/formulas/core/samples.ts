import { toNumber } from "./coerce.js";
import type { Evaluation } from "./evaluation.js";
import { checkArraySize } from "./limits.js";
import { failWith, isError, isScalar, NA, type Operand, orFail, type Scalar, type ValueArray } from "./operands.js";
import { rangesOf } from "./operators.js";
import { type FunctionParameter, operand, refined } from "./parameters.js";

/** The arrays of an operand, for a function to which empty cells mean nothing. */
export function matricesOf(scope: Evaluation, given: Operand): ValueArray[] {
  return rangesOf(given)?.map((range) => scope.reader.matrix(scope.reader.used(range))) ?? [scope.matrix(given)];
}

/** Visits each value of some arguments. `isDirect` is set for one that was given as it is, not in a range or array. */
export function eachValue(
  scope: Evaluation,
  all: readonly Operand[],
  visit: (value: Scalar, times: number, isDirect?: boolean) => void,
): void {
  for (const given of all) {
    if (isScalar(given)) visit(given, 1, true);
    else {
      for (const values of matricesOf(scope, given)) {
        scope.spend(values.heldSize >> 2);
        values.each(visit);
      }
    }
  }
}

/**
 * The numbers of `SUM`'s kind of arguments. Text and logical values count when they are given directly. In a range
 * they are passed over, or with `countsAll` are 0 and 1. An error fails the function.
 */
export function numbersOf(scope: Evaluation, all: readonly Operand[], countsAll = false): number[] {
  const numbers: number[] = [];
  eachValue(scope, all, (value, times, isDirect) => {
    if (isError(value)) failWith(value);
    if (isDirect) numbers.push(orFail(toNumber(value, scope)));
    else if (typeof value === "number" || (countsAll && value !== null)) {
      checkArraySize(numbers.length + times);
      for (let left = times; left > 0; left--) numbers.push(typeof value === "number" ? value : Number(value === true));
    }
  });
  return numbers;
}

export const sample: FunctionParameter<number[]> = refined(operand, (given, scope) => numbersOf(scope, [given]));
export const arraySample: FunctionParameter<number[]> = { ...sample, takes: "array" };

const sorted = new WeakMap<readonly Scalar[], { size: number; numbers: Float64Array }>();

/** An argument's numbers in rising order. Formulas that rank the same range sort it once. */
export const sortedSample: FunctionParameter<Float64Array> = refined(operand, (given, scope) => {
  const [values, ...others] = isScalar(given) ? [] : matricesOf(scope, given);
  const known = values && others.length === 0 ? sorted.get(values.cells) : undefined;
  if (known && known.size === values?.size) return known.numbers;
  const numbers = Float64Array.from(numbersOf(scope, [given])).sort();
  if (values && others.length === 0) sorted.set(values.cells, { size: values.size, numbers });
  return numbers;
});

/** The places where two arrays of one size both have a number. */
export function pairedNumbers(scope: Evaluation, a: ValueArray, b: ValueArray): [number[], number[]] {
  if (a.size !== b.size) failWith(NA);
  const [xs, ys]: [number[], number[]] = [[], []];
  const end = Math.min(...[a, b].map((each) => (each.rest.length > 0 ? each.size : each.heldSize)));
  checkArraySize(end);
  scope.spend(end);
  for (let at = 0; at < end; at++) {
    const [x, y] = [orFail(a.item(at)), orFail(b.item(at))];
    if (typeof x !== "number" || typeof y !== "number") continue;
    xs.push(x);
    ys.push(y);
  }
  return [xs, ys];
}

import type { Evaluation } from "./evaluation.js";
import { checkArraySize, STEPS_PER_CALL } from "./limits.js";
import { commonShape, stretched } from "./mapping.js";
import { CellRange, isError, isScalar, NA, type Operand, RangeArray, type Scalar, ValueArray } from "./operands.js";
import { finite } from "./operators.js";
import type { FunctionDefinition, FunctionParameter } from "./parameters.js";

/** An argument that is left empty is undefined. */
type Arguments = Array<Operand | undefined>;

/** The parameter that takes each of so many arguments, or undefined if the function can't have that many. */
export function parametersFor(
  { parameters }: FunctionDefinition,
  count: number,
): Array<FunctionParameter<unknown>> | undefined {
  const taking: Array<FunctionParameter<unknown>> = [];
  for (const parameter of parameters) {
    const { takes, repeats = [parameter], fallback } = parameter;
    if (takes === "scope") continue;
    if (taking.length >= count && !fallback) return undefined;
    if (taking.length < count) taking.push(...repeats);
    while (parameter.repeats && taking.length < count) taking.push(...repeats);
  }
  return taking.length === count ? taking : undefined;
}

function read(parameter: FunctionParameter<unknown>, given: Operand | undefined, scope: Evaluation): unknown {
  return given === undefined && parameter.fallback?.ifEmpty
    ? parameter.fallback.value
    : parameter.read(given ?? null, scope);
}

function callOnce({ parameters, calculate }: FunctionDefinition, given: Arguments, scope: Evaluation): Operand {
  const values: unknown[] = [];
  let at = 0;
  try {
    for (const parameter of parameters) {
      const { repeats } = parameter;
      if (parameter.takes === "scope") values.push(scope);
      else if (at >= given.length) values.push(parameter.fallback?.value);
      else {
        const into: unknown[] = repeats ? [] : values;
        do {
          const taking = repeats?.[into.length % repeats.length] ?? parameter;
          const value = read(taking, given[at++], scope);
          if (isError(value) && !taking.keepsErrors) return value;
          into.push(value);
        } while (repeats && at < given.length);
        if (repeats) values.push(into);
      }
    }
    const result = calculate(...values);
    return typeof result === "number" ? finite(result) : result;
  } catch (thrown) {
    if (isError(thrown)) return thrown;
    throw thrown;
  }
}

function itemAt(all: ValueArray | RangeArray, row: number, column: number): Operand {
  if (all instanceof ValueArray) return stretched(all, row, column);
  const [down, across] = [all.rows === 1 ? 0 : row, all.columns === 1 ? 0 : column];
  return down < all.rows && across < all.columns ? (all.items[down * all.columns + across] as Operand) : NA;
}

/** Calls a function once, or once for each value of the arrays that it was given in place of single values. */
export function callFunction(
  definition: FunctionDefinition,
  taking: ReadonlyArray<FunctionParameter<unknown>>,
  given: Arguments,
  scope: Evaluation,
): Operand {
  let mapped: Array<[at: number, all: ValueArray | RangeArray]> | undefined;
  for (let at = 0; at < given.length; at++) {
    const argument = given[at];
    if (argument === undefined || isScalar(argument)) continue;
    const takes = taking[at]?.takes;
    const all = takes === "value" ? scope.values(argument) : argument;
    given[at] = all;
    if ((takes === "value" || takes === "reference") && (all instanceof ValueArray || all instanceof RangeArray)) {
      if (all.rows * all.columns === 1) given[at] = itemAt(all, 0, 0);
      else mapped = [...(mapped ?? []), [at, all]];
    }
  }
  if (!mapped) return callOnce(definition, given, scope);
  const arrays = mapped;
  const resultAt = (row: number, column: number): Operand => {
    scope.spend(STEPS_PER_CALL);
    for (const [at, all] of arrays) given[at] = itemAt(all, row, column);
    return callOnce(definition, given, scope);
  };
  const { rows, columns, held } = commonShape(
    arrays.map(([, all]) => (all instanceof ValueArray ? all : { ...all, held: all.rows })),
  );
  if (!definition.givesReference)
    return scope.make(rows, columns, (row, column) => scope.first(resultAt(row, column)), held);
  checkArraySize(rows * columns);
  scope.spend(rows * columns);
  const items = Array.from({ length: rows * columns }, (_, at): CellRange | Scalar => {
    const result = resultAt(Math.floor(at / columns), at % columns);
    return result instanceof CellRange ? result : scope.first(result);
  });
  return new RangeArray(rows, columns, items);
}

import type { ErrorValue } from "../../workbook/values.js";
import { type DateConventions, equal, toLogical, toNumber } from "../core/coerce.js";
import type { Evaluation, Expression } from "../core/evaluation.js";
import { commonShape, mapOver, stretched } from "../core/mapping.js";
import { isError, NA, type Scalar, VALUE, ValueArray } from "../core/operands.js";

/** An expression in a place that takes values, not references. */
export type ValueExpression = (scope: Evaluation) => Scalar | ValueArray;

/** A function that evaluates only the argument that it picks, and gives it as it is, even if it is a reference. */
export interface BranchingFunction {
  fits(count: number): boolean;
  /** Whether an argument is one that the pick depends on. The others are the branches. */
  decides(at: number, count: number): boolean;
  /** A branch's number. Past the last branch is `otherwise`. */
  pick(values: readonly Scalar[], dates: DateConventions): number | ErrorValue;
  otherwise: Scalar;
  /** Outside an array formula it intersects its ranges, even within `SUMPRODUCT`. */
  followsCell?: boolean;
}

export const CHOICES: Readonly<Record<string, BranchingFunction>> = {
  IF: {
    fits: (count) => count === 2 || count === 3,
    decides: (at) => at === 0,
    pick(values) {
      const holds = toLogical(values[0] as Scalar);
      return isError(holds) ? holds : holds ? 0 : 1;
    },
    otherwise: false,
    followsCell: true,
  },
  CHOOSE: {
    fits: (count) => count >= 2,
    decides: (at) => at === 0,
    pick(values, dates) {
      const index = toNumber(values[0] as Scalar, dates);
      return isError(index) ? index : index < 1 ? VALUE : Math.trunc(index) - 1;
    },
    otherwise: VALUE,
    followsCell: true,
  },
  IFS: {
    fits: (count) => count >= 2 && count % 2 === 0,
    decides: (at) => at % 2 === 0,
    pick(values) {
      const at = values.findIndex((value) => toLogical(value) !== false);
      const holds = at === -1 ? NA : toLogical(values[at] as Scalar);
      return isError(holds) ? holds : at;
    },
    otherwise: NA,
  },
  SWITCH: {
    fits: (count) => count >= 3,
    decides: (at, count) => at === 0 || (at % 2 === 1 && at < count - 1),
    pick([value = null, ...cases]) {
      if (isError(value)) return value;
      const at = cases.findIndex((each) => isError(each) || equal(value, each));
      return at === -1 ? cases.length : isError(cases[at]) ? cases[at] : at;
    },
    otherwise: NA,
  },
};

function chooseEach(
  scope: Evaluation,
  choice: BranchingFunction,
  values: Array<Scalar | ValueArray>,
  branches: readonly Expression[],
): ValueArray {
  const results = branches.map((branch) => scope.values(branch(scope)));
  const now: Scalar[] = [];
  const resultAt = (row: number, column: number): Scalar | ValueArray => {
    for (let at = 0; at < values.length; at++) now[at] = stretched(values[at] as Scalar | ValueArray, row, column);
    const picked = choice.pick(now, scope);
    return isError(picked)
      ? picked
      : picked < results.length
        ? (results[picked] as Scalar | ValueArray)
        : choice.otherwise;
  };
  const valueAt = (row: number, column: number): Scalar => stretched(resultAt(row, column), row, column) ?? 0;
  const own = commonShape(values.filter((each) => each instanceof ValueArray));
  const whole = commonShape([...values, ...results].filter((each) => each instanceof ValueArray));
  // In `IF(A:A="x",ROW(A:A))` the unused rows pick a single value, so the million row numbers don't matter.
  const endsAlike = own.rows === whole.rows && whole.columns === 1 && !(resultAt(own.held, 0) instanceof ValueArray);
  return scope.make(whole.rows, whole.columns, valueAt, endsAlike ? own.held : whole.held);
}

export function branching(
  choice: BranchingFunction,
  deciding: readonly ValueExpression[],
  branches: readonly Expression[],
): Expression {
  return (scope) => {
    const values = deciding.map((each) => {
      const value = each(scope);
      return value instanceof ValueArray && value.size === 1 ? value.at(0, 0) : value;
    });
    if (values.some((value) => value instanceof ValueArray)) return chooseEach(scope, choice, values, branches);
    const picked = choice.pick(values as Scalar[], scope);
    if (isError(picked)) return picked;
    const branch = branches[picked];
    return branch ? branch(scope) : choice.otherwise;
  };
}

/** `IFERROR` and `IFNA`. */
export function rescued(
  attempt: ValueExpression,
  fallback: ValueExpression,
  catches: (value: Scalar) => boolean,
): Expression {
  return (scope) => {
    const values = attempt(scope);
    if (!(values instanceof ValueArray)) return catches(values) ? fallback(scope) : values;
    const others = fallback(scope);
    return mapOver(scope, [values, others], (row, column) => {
      const value = stretched(values, row, column);
      return (catches(value) ? stretched(others, row, column) : value) ?? 0;
    });
  };
}

import { compareScalars, type DateConventions, equal, finalSum, toNumber, toText } from "./coerce.js";
import { MAX_TEXT } from "./limits.js";
import { CellRange, DIV0, isError, NULL, NUM, type Operand, RangeUnion, type Scalar, VALUE } from "./operands.js";

export type Operator = (a: Scalar, b: Scalar, dates: DateConventions) => Scalar;

/** Excel has no infinity, no NaN and no negative zero. */
export function finite(number: number): Scalar {
  return Number.isFinite(number) ? number + 0 : NUM;
}

export function power(base: number, exponent: number): Scalar {
  if (base === 0 && exponent <= 0) return exponent === 0 ? NUM : DIV0;
  // An odd root of a negative number is real.
  if (base < 0 && Math.abs((1 / exponent) % 2) === 1) return -((-base) ** exponent);
  return finite(base ** exponent);
}

function arithmetic(calculate: (a: number, b: number) => Scalar): Operator {
  return (a, b, dates) => {
    const x = typeof a === "number" ? a : toNumber(a, dates);
    if (typeof x !== "number") return x;
    const y = typeof b === "number" ? b : toNumber(b, dates);
    return typeof y === "number" ? calculate(x, y) : y;
  };
}

function comparison(holds: (a: Scalar, b: Scalar) => boolean): Operator {
  return (a, b) => (isError(a) ? a : isError(b) ? b : holds(a, b));
}

function join(a: Scalar, b: Scalar): Scalar {
  const x = toText(a);
  const y = toText(b);
  if (isError(x) || isError(y)) return isError(x) ? x : y;
  return x.length + y.length > MAX_TEXT ? VALUE : x + y;
}

export const OPERATORS: Readonly<Record<string, Operator>> = {
  "+": arithmetic((a, b) => finite(a + b)),
  "-": arithmetic((a, b) => finite(a - b)),
  "*": arithmetic((a, b) => finite(a * b)),
  "/": arithmetic((a, b) => (b === 0 ? DIV0 : finite(a / b))),
  "^": arithmetic(power),
  "&": join,
  "=": comparison(equal),
  "<>": comparison((a, b) => !equal(a, b)),
  "<": comparison((a, b) => compareScalars(a, b) < 0),
  ">": comparison((a, b) => compareScalars(a, b) > 0),
  "<=": comparison((a, b) => compareScalars(a, b) <= 0),
  ">=": comparison((a, b) => compareScalars(a, b) >= 0),
};

/** Those that differ when they are the last step of a formula. */
export const FINAL_OPERATORS: Readonly<Record<string, Operator>> = {
  "+": arithmetic((a, b) => finite(finalSum(a, b))),
  "-": arithmetic((a, b) => finite(finalSum(a, -b))),
};

/** The smallest range that holds them all. */
export function rangeAround(ranges: readonly CellRange[]): CellRange {
  return ranges.reduce(
    (a, b) =>
      new CellRange(
        a.sheet,
        Math.min(a.top, b.top),
        Math.min(a.left, b.left),
        Math.max(a.bottom, b.bottom),
        Math.max(a.right, b.right),
      ),
  );
}

function shared(a: CellRange, b: CellRange): CellRange[] {
  const [top, left] = [Math.max(a.top, b.top), Math.max(a.left, b.left)];
  const [bottom, right] = [Math.min(a.bottom, b.bottom), Math.min(a.right, b.right)];
  return top <= bottom && left <= right ? [new CellRange(a.sheet, top, left, bottom, right)] : [];
}

export function rangesOf(operand: Operand): readonly CellRange[] | undefined {
  return operand instanceof CellRange ? [operand] : operand instanceof RangeUnion ? operand.parts : undefined;
}

/** The range (`:`), union (`,`) or intersection (a space) of two references. */
export function combine(operator: string, a: Operand, b: Operand): Operand {
  if (isError(a) || isError(b)) return isError(a) ? a : b;
  const [left, right] = [rangesOf(a), rangesOf(b)];
  if (!left || !right) return VALUE;
  const all = [...left, ...right];
  if (all.some(({ sheet }) => sheet !== all[0]?.sheet)) return VALUE;
  if (operator === ":") return rangeAround(all);
  const parts = operator === "," ? all : left.flatMap((one) => right.flatMap((other) => shared(one, other)));
  return parts.length > 1 ? new RangeUnion(parts) : (parts[0] ?? NULL);
}

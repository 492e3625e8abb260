import type { Evaluation } from "./evaluation.js";
import { NA, type Scalar, ValueArray } from "./operands.js";

/** A single value, row or column is repeated to fit. Past the end of any other array is `#N/A`. */
export function stretched(values: Scalar | ValueArray, row: number, column: number): Scalar {
  if (!(values instanceof ValueArray)) return values;
  const down = values.rows === 1 ? 0 : row;
  const across = values.columns === 1 ? 0 : column;
  return down < values.rows && across < values.columns ? values.at(down, across) : NA;
}

/** The shape that holds all of these, and how many of its rows can differ from the last. */
export function commonShape(all: ReadonlyArray<Pick<ValueArray, "rows" | "columns" | "held">>): {
  rows: number;
  columns: number;
  held: number;
} {
  const rows = Math.max(1, ...all.map((each) => each.rows));
  const columns = Math.max(1, ...all.map((each) => each.columns));
  return { rows, columns, held: Math.max(1, ...all.map((each) => (each.rows < rows ? each.rows : each.held))) };
}

/** An array as large as any of `all`. `valueAt` must depend on its place only through their values there. */
export function mapOver(
  scope: Evaluation,
  all: ReadonlyArray<Scalar | ValueArray>,
  valueAt: (row: number, column: number) => Scalar,
): ValueArray {
  const { rows, columns, held } = commonShape(all.filter((each) => each instanceof ValueArray));
  return scope.make(rows, columns, valueAt, held);
}

const onlyNumbers = new WeakMap<ValueArray, boolean>();

/**
 * `values` cut short where `other` is 0 or FALSE all the way down, if it has only numbers. A product or a quotient
 * there is the same whatever the number, so `ROW(A:A)/(A:A="x")` needn't be worked out for a million rows.
 */
export function cutBeside(values: Scalar | ValueArray, other: Scalar | ValueArray): Scalar | ValueArray {
  if (!(values instanceof ValueArray && other instanceof ValueArray)) return values;
  const { rows, columns, cells, held } = values;
  if (other.rows !== rows || held < rows || other.held >= held || other.rest.some((value) => value || value === ""))
    return values;
  if (!onlyNumbers.has(values))
    onlyNumbers.set(
      values,
      cells.every((value) => typeof value === "number"),
    );
  return onlyNumbers.get(values)
    ? new ValueArray(rows, columns, cells, other.held, new Array(columns).fill(1))
    : values;
}

import type { Expression } from "../core/evaluation.js";
import { type Operand, ValueArray } from "../core/operands.js";

/** The key of a value that is the same in every column. */
const ANY_COLUMN = -1;

/** In a formula that is filled down, calculates once the part that is the same in every row: `B2/SUM(B:B)`. */
export function sharedDown(expression: Expression): Expression {
  const results = new Map<number, Operand>();
  let state: "new" | "same" | "by column" | "varies" = "new";
  return (scope) => {
    if (state === "varies") return expression(scope);
    const known = results.get(state === "by column" ? scope.column : ANY_COLUMN);
    if (known !== undefined) return known;
    const { usesRow, usesColumn } = scope;
    scope.usesRow = scope.usesColumn = false;
    const result = expression(scope);
    // Most formulas stand alone, so nothing is kept until there is a second.
    const isRepeated = state !== "new";
    state = scope.usesRow ? "varies" : scope.usesColumn || state === "by column" ? "by column" : "same";
    if (isRepeated && state !== "varies") {
      const key = state === "same" ? ANY_COLUMN : scope.column;
      scope.reader.keep(results, key, result, result instanceof ValueArray ? result.heldSize : 1);
    }
    scope.usesRow ||= usesRow;
    scope.usesColumn ||= usesColumn;
    return result;
  };
}

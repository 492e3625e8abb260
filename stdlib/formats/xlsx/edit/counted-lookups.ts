import { type Axis, type LineChange, movedArea, movedLine, ROWS } from "../../formulas/move-areas.js";
import { type CellReference, splitFormula } from "../../formulas/move-references.js";
import type { Area } from "../../workbook/address.js";

const lookupAlong = (axis: Axis): RegExp => (axis === ROWS ? /\bHLOOKUP\(/i : /\bVLOOKUP\(/i);
/** What follows the range in a lookup whose column or row is a typed number. */
const TYPED_COUNT = /^\s*,\s*(\d+)\s*[,)]/;

/** Whether a change makes a `VLOOKUP` or `HLOOKUP` give another line of its range, since its count doesn't follow. */
export function losesCount(
  formula: string,
  change: LineChange,
  cellsOf: (reference: CellReference) => Area | undefined,
): boolean {
  const { axis } = change;
  if (!lookupAlong(axis).test(formula)) return false;
  const [pieces, callees] = [splitFormula(formula), [] as string[]];
  return pieces.some((piece, at) => {
    if (piece === "(") callees.push(`${pieces[at - 1]}(`);
    else if (piece === ")") callees.pop();
    if (typeof piece === "string" || !lookupAlong(axis).test(callees.at(-1) ?? "")) return false;
    const [area, count] = [cellsOf(piece), TYPED_COUNT.exec(pieces.slice(at + 1, at + 8).join(""))?.[1]];
    const after = area && movedArea(area, change);
    if (!after || !count) return false;
    const offset = Number(count) - 1;
    return movedLine(area[axis.first] + offset, change) !== after[axis.first] + offset;
  });
}

import { parseArea, sizeOf } from "../workbook/address.js";
import { mapTokens } from "./tokens.js";

/** About a hundred whole columns. The engine would take minutes, and gigabytes, to go through more. */
export const MAX_RANGE_CELLS = 100_000_000;
/** People give these a whole sheet, `1:1048576`, and the engine looks only at the part that is used. */
const TAKES_ANY_RANGE = /^([VH]LOOKUP|INDEX|OFFSET|ROWS|COLUMNS|SUM|(SUM|COUNT|AVERAGE|MIN|MAX)IFS?)$/;
const VAST = "\u0001";

/** The formula with each text, reference and list reduced to `x`, and each call to its bracket. */
function outlineOf(formula: string): string {
  const reduced = mapTokens(formula, ({ isCall }) => (isCall ? "x(" : "x"));
  return reduced.replace(/"(?:[^"]|"")*"|\{(?:"[^"]*"|[^}"])*}/g, "x");
}

/** Why Excel would call a file with this formula damaged. The engine would pass over these and give a wrong value. */
export function syntaxFault(formula: string): string | undefined {
  const outline = outlineOf(formula);
  if (outline.includes('"')) return "a quote is never closed";
  if (outline.includes(";")) return "arguments must be separated by commas, not semicolons";
  let depth = 0;
  for (const character of outline) {
    if (character === "(") depth++;
    else if (character === ")" && --depth < 0) break;
    else if (character === "," && depth === 0) return "it has a comma outside any brackets";
  }
  return depth === 0 ? undefined : "its brackets don't match";
}

/** A space between two ranges means the cells that they share. The engine reads only the first. */
export function intersects(formula: string): boolean {
  return /\s/.test(formula) && /[x)\d]\s+[x(\d]/.test(outlineOf(formula));
}

/** Whether a compiled formula would have the engine go through each cell of a range of more than `MAX_RANGE_CELLS`. */
export function expandsVastRange(formula: string): boolean {
  const outline = mapTokens(formula.replace(/"[^"]*"/g, "0"), ({ text, area, isCall }) => {
    const cells = area === undefined ? undefined : parseArea(area);
    return cells && sizeOf(cells) > MAX_RANGE_CELLS ? VAST : isCall ? text : "x";
  }).replace(/\s/g, "");
  const calls: string[] = [];
  for (const { 0: found, index } of outline.matchAll(/[\w.]+\(?|./gs)) {
    if (found.endsWith("(")) calls.push(found.slice(0, -1));
    else if (found === ")") calls.pop();
    if (found !== VAST) continue;
    const isWholeArgument = /^[(,].[),]$/.test(outline.slice(index - 1, index + 2));
    if (!isWholeArgument || !TAKES_ANY_RANGE.test(calls.at(-1) ?? "")) return true;
  }
  return false;
}

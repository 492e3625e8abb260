import { sum } from "../../../../src/support/lists.js";

/** The widths that a column needs: for its longest word, and for its longest cell on one line. */
export interface Needs {
  least: number;
  most: number;
}

/** Shares `space` between columns. Short ones stay on one line, and the long ones wrap. */
export function shareWidth(needs: readonly Needs[], space: number): number[] {
  const wanted = sum(needs.map(({ most }) => most));
  if (wanted <= space) return needs.map(({ most }) => most + (space - wanted) / needs.length);
  // Each column may claim the same width, and a very long one up to twice that.
  const at = (level: number): number[] =>
    needs.map(({ least, most }) => Math.min(most, Math.max(least, level * (1 + Math.min(1, most / space)))));
  let [low, high] = [0, space];
  while (high - low > 0.01) {
    const middle = (low + high) / 2;
    if (sum(at(middle)) > space) high = middle;
    else low = middle;
  }
  return at(low);
}

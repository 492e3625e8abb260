// A statement, such as one of profit and loss, works its way down to a result by adding and taking away.
import type { SignReader } from "./row-signs.js";
import type { Table } from "./table.js";
import { digitsOf, isSameAmount } from "./tally.js";

const MAX_ROWS = 200;
/** So many results, of so many significant digits each on average, rule out chance. */
const LEAST = { results: 3, digits: 3 } as const;
/** The most rows that a statement has for each result. */
const ROWS_A_RESULT = 10;

interface Step {
  /** How many of the latest terms the row stands for. */
  terms: number;
  digits: number;
  takesAway: boolean;
}

/** How a row comes from the latest `terms`, if it is their sum, or the first of them less the others. */
function stepTo(index: number, terms: readonly number[], amounts: readonly Float64Array[]): Step | undefined {
  const columns = amounts.filter((values) => values[index]);
  const later = columns.map(() => 0);
  let hasNegative = false;
  for (const [back, term] of terms.toReversed().entries()) {
    const first = columns.map((values) => values[term] || 0);
    hasNegative ||= first.some((amount) => amount < 0);
    for (const sign of [1, -1]) {
      const hits = columns.filter(
        (values, at) =>
          first[at] && later[at] && isSameAmount(Number(values[index]), Number(first[at]) + sign * Number(later[at])),
      );
      if (hits.length === 0 || hits.length < columns.length / 2) continue;
      const digits = hits.reduce((sum, values) => sum + digitsOf(Number(values[index])), 0);
      return { terms: back + 1, digits, takesAway: sign < 0 || hasNegative };
    }
    for (const [at, amount] of first.entries()) later[at] = Number(later[at]) + amount;
  }
  return undefined;
}

/** The rows that are worked out from the ones above, if the table is a statement. */
export function statementResults({ rows }: Table, skipped: ReadonlySet<number>, signs: SignReader): number[] {
  if (rows.length > MAX_ROWS) return [];
  /** The rows so far, with each result in place of what it came from. */
  const terms: number[] = [];
  const results = new Map<number, Step>();
  for (const index of rows.keys()) {
    if (skipped.has(index) || !signs.amounts.some((values) => values[index])) continue;
    const step = stepTo(index, terms, signs.amounts);
    const { own = 0, described = 0 } = step ? signs.read(index, terms.at(-1)) : {};
    // Between two equal subtotals, the last record is always the first of them less the other records.
    const isRepeated = (term: number): boolean =>
      signs.amounts.every((values) => isSameAmount(values[index + 1] || 0, values[term] || 0));
    if (step && own <= 1 && described <= 1 && !(step.takesAway && isRepeated(terms.at(-step.terms) as number))) {
      terms.length -= step.terms;
      results.set(index, step);
    }
    terms.push(index);
  }
  const steps = [...results.values()];
  const isStatement =
    steps.length >= Math.max(LEAST.results, rows.length / ROWS_A_RESULT) &&
    steps.reduce((sum, { digits }) => sum + digits, 0) >= LEAST.digits * steps.length &&
    steps.some(({ takesAway }) => takesAway) &&
    terms.length <= steps.length;
  return isStatement ? [...results.keys()] : [];
}

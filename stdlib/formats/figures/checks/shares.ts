import type { Finding } from "../../../../src/support/findings.js";
import { type Shown, standsFor, worded } from "../figure.js";
import type { Aggregates } from "../inputs/aggregates.js";
import { recordCount } from "../inputs/dataset.js";
import { chartTable, type Paper, type PaperRow, type PaperTable } from "../paper/paper.js";
import { ONLY_SOME } from "./totals.js";

const SHARE =
  /\bshares?\b|(%|percent\w*) of (the )?(total|revenue|sales|spend\w*|all)|\bmix\b|proportion|\bsplit\b|breakdown|anteil/i;
/** A share of each row's own whole, such as the share of its orders that were late. */
const OF_ITS_OWN =
  /\bcum|running|so far|to date|market|per share|price|change|growth|\b(with|that|who|late|on.time|returned|online)\b|of (budget|target|plan)/i;
const MANY_ANSWERS = /more than one|multiple (answers|choices|responses)|all that apply|overlap/;
/** Shares that miss 100 by more are of rows that overlap, or each of its own whole, unless their amounts say otherwise. */
const FAR_OFF = 35;
export const IS_REST = /^(others?|rest|all other|remaining)\b/i;

/** Whether one column is another over some whole, and so is meant to be its shares. */
function isProportional(rows: readonly PaperRow[], column: number, other: number): boolean {
  const pairs = rows.map(({ numbers }) => [numbers[column], numbers[other]] as const);
  const sumOf = (side: 0 | 1): number => pairs.reduce((sum, pair) => sum + Number(pair[side]?.value), 0);
  const ratio = sumOf(0) / sumOf(1);
  return (
    other !== column &&
    pairs.every(([share, amount]) => share && amount && Math.abs(share.value - amount.value * ratio) <= share.step)
  );
}

/** Whether the rows are all that there are of their kind, so that nothing is left to make up the rest. */
export function isComplete({ rows, heading }: PaperTable, inputs: readonly Aggregates[]): boolean {
  const labels = new Set(
    rows.flatMap(({ label }) => [label.toLowerCase(), label.toLowerCase().replace(/ \d{4}$/, "")]),
  );
  const coversAll = inputs.some(({ dimensions }) =>
    dimensions.some(
      ({ names }) => names.length > 1 && names.every((spellings) => spellings.some((name) => labels.has(name))),
    ),
  );
  return coversAll || (!ONLY_SOME.test(heading) && rows.some(({ label }) => IS_REST.test(label)));
}

/** The rows that are groups of one column of an input, and so can't overlap. */
function groupsAmong(rows: readonly PaperRow[], inputs: readonly Aggregates[]): PaperRow[] {
  const each = inputs.flatMap(({ dimensions }) =>
    dimensions.map(({ names }) => {
      const all = new Set(names.flat());
      return rows.filter(({ label }) => all.has(label.toLowerCase().replace(/ \d{4}$/, "")) || IS_REST.test(label));
    }),
  );
  return each.reduce((most, some) => (some.length > most.length ? some : most), []);
}

/** Whether rows whose shares make more than the whole may be parts of each other, or have members in common. */
function mayOverlap(rows: readonly PaperRow[], column: number, slack: number, inputs: readonly Aggregates[]): boolean {
  const sharesOf = (some: readonly PaperRow[]): number[] => some.map(({ numbers }) => Number(numbers[column]?.value));
  const sumOf = (some: readonly PaperRow[]): number => sharesOf(some).reduce((sum, share) => sum + share, 0);
  const groups = groupsAmong(rows, inputs);
  if (sharesOf(rows).includes(100) || Math.abs(sumOf(groups) - 100) <= slack) return true;
  if (groups.length === rows.length) return false;
  // Each is a count over all the records, so the shares are right.
  const isOfRecords = inputs.some(({ dataset }) => {
    const records = recordCount(dataset);
    return rows.every(({ numbers }) =>
      numbers.some(
        (count, at) => at !== column && count && standsFor(numbers[column] as Shown, (100 * count.value) / records),
      ),
    );
  });
  return isOfRecords || sumOf(rows) > 100 + FAR_OFF;
}

function faultIn(table: PaperTable, column: number, isPie: boolean, inputs: readonly Aggregates[]): Finding[] {
  const { headers, heading, isList, where } = table;
  const header = headers[column] ?? "";
  const rows = table.rows.filter(({ isTotal, numbers }) => !isTotal && numbers[column]);
  const cells = rows.map(({ numbers }) => numbers[column] as Shown);
  const arePercents =
    cells.every(({ unit }) => unit === "%") || (/%|percent/i.test(header) && cells.every(({ unit }) => unit === ""));
  const totals = table.rows.filter(({ isTotal, numbers }) => isTotal && numbers[column]);
  if (cells.length < 2 || !arePercents || cells.some(({ value }) => value < 0) || totals.length > 1) return [];
  const hasAmounts = headers.some((_, other) => isProportional(rows, column, other));
  const name = isList || isPie ? `${header} ${heading}` : header;
  const isShares =
    isPie ||
    (SHARE.test(name) && !OF_ITS_OWN.test(name)) ||
    (hasAmounts && (isList || /^(%|percent(age)?|pct)$/i.test(header)));
  const sum = cells.reduce((all, { value }) => all + value, 0);
  const slack = cells.reduce((all, { step }) => all + step / 2, 1e-6);
  // Fractions under "%" are shares too, and several sets of shares may stand one under another.
  const isWhole = [1, 100 * Math.max(1, Math.round(sum / 100))].some((whole) => Math.abs(sum - whole) <= slack);
  const hasGroups =
    new Set(rows.map(({ texts }) => texts[0])).size < rows.length || rows.some(({ label }) => /of which/i.test(label));
  const amounts = [...headers.keys()].filter((other) =>
    rows.every(({ numbers }) => numbers[other] && numbers[other].unit !== "%"),
  );
  const ranked = rows.toSorted(
    (one, other) => Number(one.numbers[column]?.value) - Number(other.numbers[column]?.value),
  );
  const risesWith = (other: number): boolean =>
    ranked.every(
      ({ numbers }, at) => at === 0 || Number(numbers[other]?.value) >= Number(ranked[at - 1]?.numbers[other]?.value),
    );
  // Shares that don't follow the amounts beside them are each of another whole.
  const areOwn =
    !hasAmounts && !isPie && (Math.abs(sum - 100) > FAR_OFF || (amounts.length > 0 && !amounts.some(risesWith)));
  if (!isShares || isWhole || hasGroups || areOwn) return [];
  if (sum < 100 && !isPie && (!isComplete(table, inputs) || /\bof all\b/i.test(header))) return [];
  if (sum > 100 && !isPie && mayOverlap(rows, column, slack, inputs)) return [];
  // A total of 100% over these rows is the other check's.
  if (Math.round(Number(totals[0]?.numbers[column]?.value)) === 100) return [];
  const message = `The shares${header && ` under ${JSON.stringify(header)}`} add up to ${worded(sum)}%, not 100%.`;
  const fix = "Divide each by the sum of the same rows. If some of the whole is not listed, add a row for it.";
  return [{ kind: "shares-not-100", where, message, fix }];
}

export function wrongShares({ tables, charts, text }: Paper, inputs: readonly Aggregates[]): Finding[] {
  if (MANY_ANSWERS.test(text)) return [];
  const pies = charts.filter(({ type }) => /pie|doughnut/i.test(type)).map(chartTable);
  return [...tables, ...pies].flatMap((table) =>
    table.headers.flatMap((_, column) => faultIn(table, column, pies.includes(table), inputs)).slice(0, 1),
  );
}

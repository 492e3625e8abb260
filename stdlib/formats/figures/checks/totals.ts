import type { Finding } from "../../../../src/support/findings.js";
import { labelOf } from "../../table/labels.js";
import { andMore, mentions, type Shown, worded } from "../figure.js";
import type { Aggregates } from "../inputs/aggregates.js";
import { recordCount } from "../inputs/dataset.js";
import type { Paper, PaperRow, PaperTable } from "../paper/paper.js";
import type { ScriptFacts } from "../script.js";
import { addsUp, isNetOf, isSomeSum, MAX_STARTS, type SummedPart, sumOf, withoutGroups } from "./sums.js";

/** The kind of what is no finding, but is named as not checked. */
export const DOUBT = "doubt";

const NOT_ADDED =
  /\b(average|avg|mean|median|std|deviation|rate|ratio|per|each|price|unit cost|score|index|rank|aov)\b|\//i;
/** The total of such a column may be one of its rows, or lie among them. */
const MAY_BE_AMONG =
  /\b(min|max|lowest|highest|largest|smallest|first|last|balance|running|cumul|ytd|growth|change|margin)/i;
/** A row that is no part of a total, but another fact beside it. */
const KEY_FIGURE =
  /\b(average|avg|mean|median|ratio|min(imum)?|max(imum)?|largest|smallest|highest|lowest|best|worst|weakest|strongest|(last|prior|previous) (year|quarter|month)|number of|price|per unit)\b|^(orders|count|rows|records|customers|transactions|invoices)$/i;
const ADDED =
  /revenue|sales|amount|costs?\b|spen[dt]|total|sum|value|paid|budget|actual|profit|income|units|qty|quantity|hours|orders|count/i;
/** These are never rounded, so their total is exact. */
const COUNTED = /^(count|headcount|orders|invoices|tickets|transactions|payments|bookings|rows|records)$/i;
/** One customer may be in two rows. */
const OVERLAPS =
  /distinct|unique|customers|clients|users|people|visitors|accounts|suppliers|vendors|donors|members|respondents|products|skus/i;
export const ONLY_SOME =
  /\b(top|largest|biggest|highest|lowest|bottom|leading|selected|main|key|first|sample|excerpt|extract)\b/i;
const COUNTS = "no one two three four five six seven eight nine ten".split(" ");
const NO_VALUE = /^[-–—\s\p{Sc}]*$|^(n\/?a|nil|none)$/iu;

/** In a shorter list, a row may well be the sum of the next two by chance. */
const LEAST_NESTED = 12;

/** Whether a figure in a total's row is meant as something else than a sum. */
function isNoSum(header: string, total: Shown, parts: readonly Shown[], hasShares: boolean): boolean {
  const values = parts.map(({ value }) => value);
  const [least, most] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  const isAmong = total.value >= least - total.step && total.value <= most + total.step;
  if (total.unit === "%") return !hasShares;
  if (NOT_ADDED.test(header) || addsUp(parts, total, false, sumOf(parts) / parts.length)) return true;
  // "Cost of an hour" is no plain cost.
  const isPlain = ADDED.test(header) && header.split(/\s+/).length <= 2;
  if (isAmong && !(isPlain && !MAY_BE_AMONG.test(header) && total.value !== most)) return true;
  // Small counts of things, such as days or routes, may be of different ones.
  const areThings =
    /\p{L}s\b/u.test(header) &&
    !ADDED.test(header) &&
    !COUNTED.test(header) &&
    total.unit === "" &&
    total.step === 1 &&
    most < 100;
  return (OVERLAPS.test(header) || areThings) && total.value >= most && total.value < sumOf(parts);
}

/** Whether a long list has rows that are parts of others, to a depth that can't be told from its figures. */
function isNested(parts: readonly SummedPart[]): boolean {
  const isUnder = (part: SummedPart, at: number): boolean =>
    at > 0 && part.row.label.startsWith(`${parts[at - 1]?.row.label} - `);
  return (
    parts.some(isUnder) ||
    (parts.length >= LEAST_NESTED && withoutGroups(parts).some(({ length }) => length < parts.length - 1))
  );
}

/** Whether a total is right, and only its place or its spelling misleads. */
function isMisplaced({ rows }: PaperTable, column: number, total: Shown, parts: readonly Shown[]): boolean {
  const records = rows.filter(({ isTotal }) => !isTotal);
  const beside = [column - 1, column + 1].map((at) => records.flatMap(({ numbers }) => numbers[at] ?? []));
  const strays = records.flatMap(({ numbers }) =>
    numbers[column] ? [] : numbers.filter((shown) => shown !== undefined),
  );
  const isThousands = /^\d{1,3}\.\d{3}$/.test(total.text) && parts.every(({ step }) => step === 1);
  const isShifted =
    beside.some((some) => addsUp(some, total, false)) &&
    rows.some(({ isTotal, numbers }) => isTotal && !numbers.at(-1));
  return (
    isThousands || isShifted || strays.slice(0, MAX_STARTS).some((stray) => addsUp([...parts, stray], total, false))
  );
}

/** Whether a row says "total" and no more than its column and its rows say. "Total with tax" claims something else. */
function claimsSum(
  { heading, headers }: PaperTable,
  row: PaperRow,
  column: number,
  parts: readonly SummedPart[],
): boolean {
  const label = row.label.toLowerCase();
  if (/^\W*(all|overall)\b/.test(label)) return false;
  if (labelOf(label) !== "within") return true;
  const titles = `${heading} ${headers[0]} ${headers[column]}`.toLowerCase();
  const isSaid = (word: string): boolean =>
    labelOf(word) !== undefined ||
    titles.includes(word.replace(/s$/, "")) ||
    parts.every((part) => mentions(part.row.label.toLowerCase(), word));
  const sumsBeside = row.numbers.some((other, at) => {
    const beside = parts.flatMap((part) => part.row.numbers[at] ?? []);
    // Zeros and small numbers add up by chance.
    if (!other || Math.abs(other.value) < other.step * 100) return false;
    return other.unit === row.numbers[column]?.unit && beside.length > 1 && addsUp(beside, other, false);
  });
  return sumsBeside || (label.match(/[\p{L}\d]+/gu) ?? []).every(isSaid);
}

/** Whether a total's row counts an input's records, and the rows above are no groups of it, so may have some in common. */
function haveRecordsInCommon(total: SummedPart, parts: readonly SummedPart[], inputs: readonly Aggregates[]): boolean {
  const labels = parts.map(({ row }) => row.label.toLowerCase());
  const isOfRecords = ({ dataset, dimensions }: Aggregates): boolean => {
    const records = recordCount(dataset);
    return (
      total.row.numbers.some((shown) => shown?.value === records) &&
      !dimensions.some(({ names }) => labels.every((label) => names.some((spellings) => spellings.includes(label))))
    );
  };
  return sumOf(parts) > total.value && /^%?$/.test(total.unit) && inputs.some(isOfRecords);
}

interface Setting {
  isRounded: boolean;
  inputs: readonly Aggregates[];
}

function columnFault(table: PaperTable, index: number, column: number, { isRounded, inputs }: Setting): Finding[] {
  const { rows, headers, heading, isList } = table;
  const [row, header = ""] = [rows[index] as PaperRow, headers[column]];
  const shown = row.numbers[column];
  const partsIn = (some: PaperRow[]): SummedPart[] =>
    some.flatMap((each) => (each.numbers[column] ? { ...each.numbers[column], row: each } : []));
  const [above, below] = [partsIn(rows.slice(0, index)), partsIn(rows.slice(index + 1))];
  const own = above.slice(above.findLastIndex((part) => part.row.isTotal) + 1);
  const parts = (own.length > 1 ? own : above).filter((part) => !part.row.isTotal);
  if (!shown || parts.length < 2) return [];
  const isUnread = ({ texts, numbers }: PaperRow): boolean =>
    !numbers[column] && !NO_VALUE.test(texts[column] ?? "") && /\d/.test(texts[column] ?? "");
  const units = new Set([shown, ...parts].map(({ unit }) => unit));
  // A list of key figures has a total of one thing among figures for others.
  const isKeyFigures = parts.some((part) => KEY_FIGURE.test(part.row.label));
  if (rows.slice(0, index).some(isUnread) || units.size > (units.has("") && !units.has("%") && !isList ? 2 : 1))
    return [];
  if (isKeyFigures) return [];
  const sum = sumOf(parts);
  const hasShares = Math.round(shown.value) === 100 && parts.every(({ value }) => value < 100) && sum < 200;
  const isCount = COUNTED.test(header) && shown.step === 1 && shown.unit === "" && shown.value < 1000;
  const exact = (part: SummedPart): SummedPart => (isCount ? { ...part, step: 0.01 } : part);
  if (isNoSum(header, shown, parts, hasShares)) return [];
  if (isSomeSum(exact({ ...shown, row }), above.map(exact), below.map(exact), isRounded)) return [];
  if (isNetOf(parts, shown) || isMisplaced(table, column, shown, parts) || (sum > shown.value && isNested(parts)))
    return [];
  const title = `${heading} ${headers[0]}`;
  const isOfMore = shown.value > sum && (ONLY_SOME.test(title) || mentions(title, String(parts.length)));
  if (isOfMore || !claimsSum(table, row, column, parts) || haveRecordsInCommon({ ...shown, row }, parts, inputs)) {
    const message = `totals that may be of something else than the rows above them, such as ${JSON.stringify(row.label)}`;
    return [{ kind: DOUBT, where: row.placeOf(column), message, fix: "" }];
  }
  const sign = shown.unit === "%" ? "%" : "";
  return [
    {
      kind: sign ? "shares-not-100" : "wrong-total",
      where: row.placeOf(column),
      message: `${JSON.stringify(row.label)} is ${shown.text}${header && ` under ${JSON.stringify(header)}`}, but its ${parts.length} rows add up to ${worded(sum)}${sign}.`,
      fix: "Work the total and the rows out from the same records. If it has more than is listed, add a row for the rest.",
    },
  ];
}

/** A column of totals across, judged by the rows in which it does add up. */
function rowFaults({ headers, rows }: PaperTable, isRounded: boolean): Finding[] {
  const column = headers.findLastIndex((header) => /^(firm|bare)$/.test(labelOf(header) ?? ""));
  const filled = rows.filter(
    ({ numbers, label }) => numbers[column] && numbers[column].unit !== "%" && !NOT_ADDED.test(label),
  );
  if (column < 2 || filled.length < 2) return [];
  const partsIn = ({ numbers }: PaperRow, from: number): Shown[] =>
    numbers.slice(from, column).filter((shown) => shown !== undefined);
  const ties = (row: PaperRow, from: number): boolean =>
    addsUp(partsIn(row, from), row.numbers[column] as Shown, isRounded);
  const starts = Array.from(
    { length: column - 1 },
    (_, from) =>
      filled.filter((row) => ties(row, from) && partsIn(row, from).filter(({ value }) => value).length > 1).length,
  );
  const isPeriod = (header: string): boolean =>
    /^(q[1-4]|h[12]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|w(ee)?k|\d{4}-)/i.test(header);
  const periods = headers.findIndex(isPeriod);
  const areAllPeriods = periods !== -1 && periods < column - 1 && headers.slice(periods, column).every(isPeriod);
  const from = areAllPeriods ? periods : starts.indexOf(Math.max(...starts));
  const isRead = ({ texts, numbers }: PaperRow): boolean =>
    texts.slice(from, column).every((text, at) => numbers[from + at] || NO_VALUE.test(text));
  // A quantity, a price and a charge add up in the rows whose quantity is 1.
  const isPriced = (row: PaperRow): boolean => {
    const parts = partsIn(row, from);
    return row.numbers.slice(0, from).some((quantity) => {
      const sums = [Number(parts[0]?.value), sumOf(parts)].map(
        (each) => sumOf(parts) + each * (Number(quantity?.value) - 1),
      );
      return sums.some((sum) => addsUp(parts, row.numbers[column] as Shown, isRounded, sum));
    });
  };
  const wrong = filled.filter(
    (row) => !ties(row, from) && isRead(row) && partsIn(row, from).length > 1 && !isPriced(row),
  );
  const isAverage = (row: PaperRow): boolean =>
    Number(row.numbers[column]?.value) <= Math.max(...partsIn(row, from).map(({ value }) => value));
  const isSum = (row: PaperRow): boolean => {
    const [total, parts] = [row.numbers[column] as Shown, partsIn(row, from).map((part) => ({ ...part, row }))];
    // Quarters may stand among their months.
    const isOfLeaves = withoutGroups(parts).some((leaves) => addsUp(leaves, total, isRounded));
    return !isAverage(row) && !isOfLeaves && !isNoSum(row.label, total, parts, false);
  };
  const [first] = wrong.filter(isSum);
  if (!first || (!areAllPeriods && Number(starts[from]) < Math.max(2, wrong.length * 2))) return [];
  const message = `The total of ${JSON.stringify(first.label)} is ${first.texts[column]}, but the figures in its row add up to ${worded(sumOf(partsIn(first, from)))}${andMore(wrong.length)}.`;
  return [
    {
      kind: "wrong-total",
      where: first.placeOf(column),
      message,
      fix: "Work the total out from the figures that are shown.",
    },
  ];
}

/** Totals that are not the sum of their rows: for each table, the first of each kind. */
export function wrongTotals({ tables, text }: Paper, { code }: ScriptFacts, inputs: readonly Aggregates[]): Finding[] {
  const isRounded =
    /nearest|round(ed|ing)/.test(text) ||
    /\)\s*\*\s*(1e\d|1_?000|500?\b)|\/\s*100\)\s*\*\s*100|toPrecision|SignificantDigits|ROUND\w*\(.*,\s*-\d|MROUND/.test(
      code,
    );
  return tables.flatMap((found) => {
    // The words that say so may be anywhere near it.
    const listed = found.rows.filter(({ isTotal }) => !isTotal).length;
    const isTop = new RegExp(
      `\\b(top|largest|biggest) (${listed}|${COUNTS[listed]})\\b|\\b(${listed}|${COUNTS[listed]}) (largest|biggest)`,
    ).test(text);
    const table = isTop ? { ...found, heading: "top" } : found;
    const totals = [...table.rows.keys()].filter((index) => table.rows[index]?.isTotal).slice(-MAX_STARTS / 10);
    const down = totals.flatMap((index) =>
      table.headers.flatMap((_, column) => columnFault(table, index, column, { isRounded, inputs })),
    );
    const all = [...down, ...rowFaults(table, isRounded)];
    return all.filter(({ kind }, at) => all.findIndex((each) => each.kind === kind) === at);
  });
}

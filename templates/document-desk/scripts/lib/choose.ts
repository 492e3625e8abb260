// Settles what to add up, and by what: as the person said, or else by what the columns hold.
import { type Amount, hasMixedUnits, holdsNumbers, namesPeriod, PLAIN_SCORE } from "./amounts.js";
import { isFiller, meant, mentioned, wordsOf } from "./names.js";
import { type Choice, type Options, Question, type Wishes } from "./options.js";
import { type Row, runName } from "./rows.js";
import type { Table } from "./table.js";

/** Two columns whose scores are closer than this are a toss-up. */
const CLEAR_LEAD = 1.5;
/** Usual headings of groups. Where all else is equal, the earlier wins. */
const CATEGORIES = [/regi[oa]/, /[ck]ategor/, /depart|abteilung/, /country/, /team/, /segment/, /produ[ck]t/, /type/];
const CURRENCY = /\p{Sc}|(?<![a-z])(usd|eur|gbp|chf|jpy|cad|aud|inr|sek|nok|dkk|pln)(?![a-z])/iu;
/** A column with more values than this is not searched for the person's words. */
const MOST_VALUES = 200;
const PERIODS = ["month", "quarter", "year"];

export const labelOf = (column: string): string => (/^[A-Z]$/.test(column) ? `Column ${column}` : column);
export const amountChoice = (amount: string): Choice => ({
  label: amount ? `Add up ${labelOf(amount)}` : "Count the rows",
  options: { amount },
});
export const groupChoice = (by: string): Choice => ({ label: `By ${labelOf(by)}`, options: { by } });

export function dateColumnOf({ headers, rows }: Table): string | undefined {
  return headers.find(
    (name) => rows.filter((row) => /^\d{4}-\d\d-\d\dT/.test(String(row[name]))).length > rows.length / 2,
  );
}

/** The columns that the person's words mention. A letter for a heading is too short to tell from a word. */
function mentionedIn({ request = "" }: Wishes, { headers }: Table): string[] {
  return mentioned(
    request.replace(/one.page/i, ""),
    headers.filter((name) => !/^[A-Z]$/.test(name)),
  );
}

/** "" is no column: the rows are counted. */
export function chooseAmount(table: Table, amounts: Amount[], wishes: Wishes): string {
  const names = amounts.map(({ name }) => name);
  const ask = (question: string, some: string[]): Question => new Question(question, [...some, ""].map(amountChoice));
  const grouped = wishes.by && meant(wishes.by, table.headers);
  const spoken = mentionedIn(wishes, table).filter((name) => names.includes(name) && name !== grouped);
  // "The total revenue" asks for Revenue, even where a column is called Total.
  const wanted = spoken.length > 1 ? spoken.filter((name) => !/^totals?$/i.test(name)) : spoken;
  if (wishes.amount === undefined && wanted.length > 1) throw ask("A brief adds up one column. Which first?", wanted);
  const last = table.headers.includes(String(wishes.last?.amount)) ? wishes.last?.amount : undefined;
  const typed = wishes.amount ?? wanted[0] ?? last;
  if (typed === "") return "";
  const [best, ...rest] = amounts.filter(({ name }) => name !== grouped);
  const numeric = table.headers.filter((name) => names.includes(name) || holdsNumbers(table.rows, name));
  const amount = typed === undefined ? best?.name : meant(typed, numeric);
  if (typed !== undefined && !amount)
    throw ask(`No column of figures is plainly “${typed}”. What shall I add up?`, names);
  if (typed === undefined && best) {
    const rivals = rest.filter(({ score }) => score >= 0);
    // Among many columns of a kind, being the largest says little.
    const isOneOfMany = rivals.length > 1 && best.score <= PLAIN_SCORE;
    const close = isOneOfMany ? rivals : rest.filter(({ score }) => best.score - score < CLEAR_LEAD);
    if (best.score < 0) throw ask("No column is plainly one of amounts. What shall I do?", names);
    const tied = [best, ...close].map(({ name }) => name);
    if (close.length > 0)
      throw ask("More than one column could be the main amount. Which shall I add up?", [
        ...tied,
        ...runOf(table, tied),
      ]);
  }
  if (amount && hasMixedUnits(table, amount)) {
    const why = `${amount} mixes currencies or units, so a total would mean nothing. Convert it to one, or pick another.`;
    throw ask(
      why,
      names.filter((name) => name !== amount),
    );
  }
  return amount ?? "";
}

/** Three or more side by side, as months are, may be meant together. */
function runOf({ headers }: Table, columns: string[]): string[] {
  const run = headers.filter((name) => columns.includes(name));
  const from = headers.indexOf(String(run[0]));
  return run.length > 2 && run.every((name, at) => name === headers[from + at]) ? [runName(run)] : [];
}

/** A value that the person's words mention, as "sales in the North" does. */
export function valueMentioned(
  { rows, headers, sheet }: Table,
  { request = "" }: Wishes,
): { column: string; value: string } | undefined {
  for (const column of headers) {
    const texts = new Set(rows.map((row) => row[column]).filter((cell) => typeof cell === "string"));
    if (texts.size < 2 || texts.size > MOST_VALUES) continue;
    const telling = [...texts].filter((text) => text.length > 2 && !isFiller(text));
    const value = mentioned(request, telling).find((text) => !meant(text, [...headers, sheet]));
    if (value) return { column, value };
  }
  return undefined;
}

/** The columns and periods that are worth grouping by, the likeliest first. */
export function groupingsOf(table: Table, amounts: Amount[]): string[] {
  const { headers, rows, findings } = table;
  const date = dateColumnOf(table);
  const scoreOf = (name: string): number => {
    const cells = rows.map((row) => row[name]).filter((cell) => cell !== null);
    const distinct = new Set(cells).size;
    const isDigits = cells.every((cell) => /\d/.test(String(cell)));
    const usual = CATEGORIES.findIndex((heading) => heading.test(wordsOf(name).join(" ")));
    const signs: Array<[boolean, number]> = [
      [usual >= 0, 2 - usual / 100],
      [distinct < cells.length, 1],
      [distinct <= cells.length / 2, 1],
      [distinct <= 12, 1],
      [isDigits && !namesPeriod(name), -2],
      [name === date, -2],
      [findings.some(({ kind, column }) => kind === "mixed-currencies" && column === name), -4],
      [cells.length < rows.length / 2, -4],
      [distinct < 2, -8],
    ];
    return signs.reduce((sum, [holds, points]) => sum + (holds ? points : 0), 0);
  };
  const scored = headers
    .filter((name) => !amounts.some((amount) => amount.name === name && amount.score >= 0))
    .map((name) => ({ name, score: scoreOf(name) }));
  const months = new Set(rows.map((row) => date && String(row[date]).slice(0, 7)));
  if (months.size > 1 && !meant("month", headers)) scored.push({ name: "month", score: 0.5 });
  return scored.sort((a, b) => b.score - a.score).map(({ name }) => name);
}

export function chooseGrouping(table: Table, groupings: string[], amount: string, wishes: Wishes): string | undefined {
  const others = groupings.filter((name) => name !== amount);
  const periods = dateColumnOf(table) ? PERIODS : [];
  if (wishes.by === undefined) {
    const last = [...table.headers, ...periods].find((name) => name === wishes.last?.by && name !== amount);
    const spoken = mentionedIn(wishes, table).find((name) => others.includes(name));
    return spoken ?? valueMentioned(table, wishes)?.column ?? last ?? others[0];
  }
  const by = meant(wishes.by.replace(/^column /i, ""), table.headers) ?? meant(wishes.by, periods);
  if (!by) throw new Question(`No column is plainly “${wishes.by}”. What shall I group by?`, others.map(groupChoice));
  return by;
}

/** The column that says which of several currencies an amount is in. One that names its own currency has none. */
export function currencyColumnOf(table: Table, amount: string): string | undefined {
  if (table.headers.includes(`${amount} currency`)) return `${amount} currency`;
  const hasSign = table.changes.some(({ kind, column }) => kind === "currency-signs" && column === amount);
  if (!amount || hasSign || CURRENCY.test(amount)) return undefined;
  const isListed = (name: string): boolean => !holdsNumbers(table.rows, name) && !hasMixedUnits(table, name);
  return table.findings.find(({ kind, column = "" }) => kind === "mixed-currencies" && isListed(column))?.column;
}

/** The rows to add up: all of them, or those in the currency that the person picks. */
export function rowsInOneCurrency(table: Table, amount: string, { currency }: Options): Row[] {
  const column = currencyColumnOf(table, amount);
  if (!column || currency === "") return table.rows;
  const rows = table.rows.filter((row) => row[column] === currency);
  if (rows.length > 0) return rows;
  const all = [...new Set(table.rows.flatMap((row) => row[column] ?? []))].map(String);
  throw new Question(`${column} has ${all.join(", ")}, which can't be added together. Which rows shall I add up?`, [
    ...all.map((each) => ({ label: `Only ${each}`, options: { currency: each } })),
    { label: `All: ${amount} is in one currency`, options: { currency: "" } },
  ]);
}

/** Rows that are alike may be two sales. With one order number they may as well be one, exported twice. */
export function askAboutRepeats(table: Table, amounts: Amount[], { repeats }: Options): void {
  const { rows, headers, findings } = table;
  const found = findings.find(({ kind }) => kind === "duplicate-rows");
  if (!found || repeats) return;
  const isKey = (name: string): boolean =>
    name !== dateColumnOf(table) &&
    !amounts.some((amount) => amount.name === name && amount.score >= 0) &&
    rows.every((row) => /\d/.test(String(row[name]))) &&
    new Set(rows.map((row) => row[name])).size === rows.length - found.count;
  if (!headers.some(isKey)) return;
  const more = found.count > 1 ? `, as do ${found.count - 1} more` : "";
  throw new Question(
    `Row ${found.row} (${found.example}) exactly repeats an earlier row${more}. Should repeats count?`,
    [
      { label: "No, leave out the duplicates", options: { repeats: "drop" } },
      { label: "Yes, count every row", options: { repeats: "count" } },
    ],
  );
}

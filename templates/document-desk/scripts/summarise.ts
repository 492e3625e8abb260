import { type Block, pdf } from "env:documents";
import { type Cell, type ColumnProfile, describe, type Records, read, type SourceOptions } from "env:spreadsheets";

type Row = Record<string, Cell>;
type Group = { name: string; rows: number; total: number };
type Args = { input: string; output?: string; sheet?: string; amount?: string; by?: string } & SourceOptions;

const MOST_GROUPS = 8;
const MOST_NOTES = 4;
const AMOUNT = /revenue|amount|sales|total|value|cost|spend|actual|umsatz|betrag|montant|importe/i;
const PERIOD = /^(year|quarter|month|week|day)$/i;
const NOT_ADDITIVE = /(^|[\s_])(id|no|nr|number|code|zip|age|phone|price|rate|ratio|lat|lon)\.?$|%|percent|#/i;
const CATEGORY = /region|categor|department|country|team|segment|product|type/i;

/** Writes a one-page PDF brief on a table: its main amount, in total and by its main category. */
export default async function summarise(args: Args): Promise<{ headline: string; output: string }> {
  const { input, output = "/out/brief.pdf", amount: chosenAmount, by: chosenGroup, ...options } = args;
  const { rows, profile, notes } = await tableOf(input, options);
  console.log(`Read ${input}. Writing ${output}`);
  const amounts = profile
    .filter(({ type, name }) => type === "number" && !NOT_ADDITIVE.test(name) && !PERIOD.test(name))
    .map(({ name }) => name);
  const amount = chosenAmount ?? amounts.find((name) => AMOUNT.test(name)) ?? amounts.at(-1);
  const by = chosenGroup ?? categoryOf(profile, rows.length);
  const show = formatFor(rows, amount);
  const counted = `${rows.length.toLocaleString("en-US")} ${rows.length === 1 ? "row" : "rows"}`;
  const headline = amount
    ? `${labelOf(amount)} comes to ${show(sum(rows, amount))}, over ${counted}.`
    : `The table has ${counted}, and no column of amounts to add up.`;

  const content: Block[] = [{ text: [{ text: headline, bold: true }] }];
  const others = amounts.filter((name) => name !== amount);
  const points = [
    by && leadersOf(groupsOf(rows, by, amount), show),
    others.length > 0 &&
      `Other totals: ${others.map((name) => `${labelOf(name)} ${formatFor(rows, name)(sum(rows, name))}`).join("; ")}.`,
  ].filter((point) => typeof point === "string");
  if (points.length > 0) content.push({ bullets: points });
  if (by)
    content.push(
      { heading: `${labelOf(amount ?? "Rows")} by ${labelOf(by)}` },
      ...breakdown(rows, { by, amount, show }),
    );
  if (notes.length > 0) content.push({ heading: "About the data", level: 2 }, { bullets: notes });

  const file = input.slice(input.lastIndexOf("/") + 1);
  await pdf.create(output, { title: titleOf(file), subtitle: periodOf(profile), footer: `Source: ${file}`, content });
  return { headline, output };
}

/** The file's main table, cleaned, and what a reader should know about it. */
async function tableOf(
  input: string,
  { sheet: wanted, ...options }: SourceOptions & { sheet?: string },
): Promise<{ rows: Row[]; profile: ColumnProfile[]; notes: string[] }> {
  const { sheets } = await describe(input, options);
  const table = await read(input, { ...options, sheet: wanted });
  const sheet = sheets.find(({ name }) => name === table.sheet);
  if (!sheet || table.totalRows === 0) throw new Error(`${input} has no rows to summarise.`);
  const mixed = table.findings.find(({ kind }) => kind === "mixed-currencies");
  if (mixed) throw new Error(mixed.message);
  const notes = [
    ...(sheets.length > 1 ? [`Only the sheet "${sheet.name}" is covered, of ${sheets.length}.`] : []),
    ...notesOf(table),
  ];
  const rest = notes.length > MOST_NOTES ? [`And ${notes.length - MOST_NOTES} more of this kind.`] : [];
  return { rows: table.rows, profile: sheet.profile, notes: [...notes.slice(0, MOST_NOTES), ...rest] };
}

/** A finding's message ends with advice for the analyst, which the reader doesn't need. */
function notesOf({ findings, changes }: Records): string[] {
  const unchanged = findings.map(({ message }) => `${message.replace(/(\(row .*\)\.) [^)]*$/s, "$1")} Left as it is.`);
  return [...unchanged, ...changes.map(({ message }) => message)];
}

function breakdown(
  rows: Row[],
  { by, amount, show }: { by: string; amount: string | undefined; show: (value: number) => string },
): Block[] {
  const groups = groupsOf(rows, by, amount);
  const total = sum(rows, amount);
  const hasShares = total > 0 && groups.every((group) => group.total >= 0);
  const line = (group: Group): Cell[] => [
    ...[group.name, group.rows],
    ...(amount ? [show(group.total)] : []),
    ...(hasShares ? [`${((100 * group.total) / total).toFixed(1)}%`] : []),
  ];
  const headers = [labelOf(by), "Rows", ...(amount ? [labelOf(amount)] : []), ...(hasShares ? ["Share"] : [])];
  const table: Block = {
    table: { headers, rows: groups.map(line), total: line({ name: "Total", rows: rows.length, total }) },
  };
  const series = [{ name: labelOf(amount ?? "Rows"), values: groups.map((group) => group.total) }];
  const chart: Block = { chart: { type: "bar", labels: groups.map(({ name }) => name), series }, height: 170 };
  return new Set(series[0]?.values).size > 1 ? [chart, table] : [table];
}

function leadersOf(groups: Group[], show: (value: number) => string): string | undefined {
  const [first, second] = groups.slice(0, MOST_GROUPS - 1).sort((a, b) => b.total - a.total);
  if (!first || !second || first.total === second.total) return undefined;
  return `${first.name} leads with ${show(first.total)}, and ${second.name} follows with ${show(second.total)}.`;
}

/** Without a column, each row counts as one. */
function sum(rows: Row[], column: string | undefined): number {
  return column
    ? rows.reduce((total, row) => total + (typeof row[column] === "number" ? row[column] : 0), 0)
    : rows.length;
}

function formatFor(rows: Row[], column: string | undefined): (value: number) => string {
  const hasFractions =
    column !== undefined && rows.some((row) => typeof row[column] === "number" && !Number.isInteger(row[column]));
  const digits = hasFractions ? 2 : 0;
  return (value) => value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

function categoryOf(profile: ColumnProfile[], rows: number): string | undefined {
  const texts = profile.filter(
    ({ type, name, empty }) => type === "text" && empty <= rows / 2 && !NOT_ADDITIVE.test(name),
  );
  const repeating = texts.find(({ distinct = rows }) => distinct > 1 && distinct <= rows / 2);
  const period = profile.find(({ type, name }) => type === "date" || PERIOD.test(name));
  return (texts.find(({ name }) => CATEGORY.test(name)) ?? repeating ?? texts[0] ?? period)?.name;
}

/** Largest first, with the smallest ones together if there are many. */
function groupsOf(rows: Row[], by: string, amount: string | undefined): Group[] {
  const nameOf = (value: Cell | undefined): string =>
    typeof value === "number"
      ? `${labelOf(by)} ${value}`
      : String(value ?? "")
          .replace(/T00:00:00\.000Z$|(?<=:\d\d)\.000Z$/, "")
          .replace(/\s+/g, " ")
          .trim();
  const members = Map.groupBy(rows, (row) => nameOf(row[by]) || "(blank)");
  const groups = Array.from(members, ([name, some]) => ({
    name: name.slice(0, 60),
    rows: some.length,
    total: sum(some, amount),
  }));
  groups.sort((a, b) => b.total - a.total);
  if (groups.length <= MOST_GROUPS) return groups;
  const rest = groups.splice(MOST_GROUPS - 1);
  const add = (key: "rows" | "total"): number => rest.reduce((total, group) => total + group[key], 0);
  return [...groups, { name: `${rest.length} others`, rows: add("rows"), total: add("total") }];
}

function labelOf(column: string): string {
  return /^[A-Z]$/.test(column) ? `Column ${column}` : column;
}

function titleOf(file: string): string {
  const words = file
    .replace(/\.\w+$/, "")
    .replace(/[-_]+/g, " ")
    .replace(/\bq([1-4])\b/gi, "Q$1");
  return `${words.charAt(0).toUpperCase()}${words.slice(1)}: a brief`;
}

function periodOf(profile: ColumnProfile[]): string | undefined {
  const dates = profile.find(({ type, min }) => type === "date" && /^\d{4}-/.test(String(min)));
  const format = new Intl.DateTimeFormat("en-GB", { dateStyle: "long" });
  return (
    dates && [...new Set([dates.min, dates.max].map((date) => format.format(new Date(String(date)))))].join(" to ")
  );
}

import { type Block, pdf } from "env:documents";
import { type Cell, type ColumnProfile, describe, read, type SourceOptions } from "env:spreadsheets";

type Row = Record<string, Cell>;
type Group = { name: string; rows: number; total: number };

const MOST_GROUPS = 8;
const MOST_NOTES = 4;
const AMOUNT = /revenue|amount|sales|total|value|cost|spend|actual|umsatz|betrag|montant|importe/i;
const NOT_ADDITIVE =
  /(^|[\s_])(id|no|nr|number|code|zip|year|age|phone|price|rate|ratio|lat|lon)\.?$|%|percent|#|[a-z]Id$/i;
const CATEGORY = /region|categor|department|country|team|segment|product|type/i;

/** Writes a one-page PDF brief on a table: its main amount, in total and by its main category. */
export default async function summarise(
  args: { input: string; output?: string; sheet?: string; amount?: string; by?: string } & SourceOptions,
): Promise<{ headline: string; output: string }> {
  const { input, output = "/out/brief.pdf", sheet: sheetName, amount: amountName, by: groupName, ...options } = args;
  const { sheets } = await describe(input, options);
  const sheet = sheets.find(({ name, rows }) => (sheetName ? name === sheetName : rows > 0));
  if (!sheet)
    throw new Error(`${input} has no ${sheetName ? `sheet "${sheetName}"` : "sheet with rows under a header"}.`);
  const table = await read(input, { ...options, sheet: sheet.name, clean: true, drop: ["totals", "notes", "headers"] });
  const unclear = table.findings?.find(({ kind }) => kind === "ambiguous-numbers");
  if (unclear) throw new Error(unclear.message);

  const { rows } = table;
  const amounts = sheet.profile
    .filter(({ type, name }) => type === "number" && !NOT_ADDITIVE.test(name))
    .map(({ name }) => name);
  const amount = amountName ?? amounts.find((name) => AMOUNT.test(name)) ?? amounts.at(-1);
  const by = groupName ?? categoryOf(sheet.profile, rows.length);
  const total = sum(rows, amount);
  const show = formatFor(rows, amount);
  const counted = `${rows.length.toLocaleString("en-US")} ${rows.length === 1 ? "row" : "rows"}`;
  const headline = amount
    ? `${amount} comes to ${show(total)}, over ${counted}.`
    : `The table has ${counted}, and no column of amounts to add up.`;

  const groups = by ? groupsOf(rows, by, amount) : [];
  const hasShares = total > 0 && groups.every((group) => group.total >= 0);
  const share = (part: number): string => `${((100 * part) / total).toFixed(1)}%`;
  const line = (name: string, count: number, part: number): Cell[] => [
    name,
    count,
    ...(amount ? [show(part)] : []),
    ...(hasShares ? [share(part)] : []),
  ];
  const [leader, runnerUp] = groups;
  const others = amounts
    .filter((name) => name !== amount)
    .map((name) => `${name} ${formatFor(rows, name)(sum(rows, name))}`);
  const points = [
    leader &&
      runnerUp &&
      leader.total > runnerUp.total &&
      `${leader.name} leads with ${show(leader.total)}${hasShares ? `, or ${share(leader.total)} of the whole` : ""}. ${runnerUp.name} follows with ${show(runnerUp.total)}.`,
    others.length > 0 && `Other totals: ${others.join("; ")}.`,
  ].filter((point) => typeof point === "string");

  const content: Block[] = [{ text: [{ text: headline, bold: true }] }];
  if (points.length > 0) content.push({ bullets: points });
  if (by && groups.length > 0) {
    content.push({ heading: `${amount ?? "Rows"} by ${by}` });
    const series = [{ name: amount ?? "Rows", values: groups.map((group) => group.total) }];
    if (groups.length > 1)
      content.push({ chart: { type: "bar", labels: groups.map(({ name }) => name), series }, height: 170 });
    const headers = [by, "Rows", ...(amount ? [amount] : []), ...(hasShares ? ["Share"] : [])];
    content.push({
      table: {
        headers,
        rows: groups.map((group) => line(group.name, group.rows, group.total)),
        total: line("Total", rows.length, total),
      },
    });
  }
  const notes = [...(table.findings ?? []), ...(table.changes ?? [])].map(({ message }) => message);
  if (sheets.length > 1) notes.unshift(`Only the sheet "${sheet.name}" is covered, of ${sheets.length}.`);
  if (notes.length > MOST_NOTES)
    notes.splice(MOST_NOTES, Infinity, `And ${notes.length - MOST_NOTES} more of this kind.`);
  if (notes.length > 0) content.push({ heading: "About the data", level: 2 }, { bullets: notes });

  const file = input.slice(input.lastIndexOf("/") + 1);
  await pdf.create(output, {
    title: titleOf(file),
    subtitle: periodOf(sheet.profile),
    footer: `Source: ${file}`,
    content,
  });
  return { headline, output };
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
  const texts = profile.filter(({ type }) => type === "text");
  const repeating = texts.filter(({ distinct = rows }) => distinct > 1 && distinct < rows);
  return (texts.find(({ name }) => CATEGORY.test(name)) ?? repeating[0] ?? texts[0])?.name;
}

/** Largest first, with the smallest ones together if there are many. */
function groupsOf(rows: Row[], by: string, amount: string | undefined): Group[] {
  const members = Map.groupBy(
    rows,
    (row) =>
      String(row[by] ?? "")
        .replace(/\s+/g, " ")
        .slice(0, 60)
        .trim() || "(blank)",
  );
  const groups = Array.from(members, ([name, some]) => ({ name, rows: some.length, total: sum(some, amount) })).sort(
    (a, b) => b.total - a.total,
  );
  if (groups.length <= MOST_GROUPS) return groups;
  const rest = groups.splice(MOST_GROUPS - 1);
  const add = (key: "rows" | "total"): number => rest.reduce((total, group) => total + group[key], 0);
  return [...groups, { name: `${rest.length} others`, rows: add("rows"), total: add("total") }];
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
  const format = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeZone: "UTC" });
  return (
    dates && [...new Set([dates.min, dates.max].map((date) => format.format(new Date(String(date)))))].join(" to ")
  );
}

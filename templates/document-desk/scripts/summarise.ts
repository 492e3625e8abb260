import { type Block, docx, pdf } from "env:documents";
import { exists } from "env:fs";
import { type Amount, amountsOf } from "./lib/amounts.js";
import {
  amountChoice,
  askAboutRepeats,
  chooseAmount,
  chooseGrouping,
  currencyColumnOf,
  groupChoice,
  groupingsOf,
  labelOf,
  rowsInOneCurrency,
} from "./lib/choose.js";
import { meant, mentioned } from "./lib/names.js";
import { notesOn } from "./lib/notes.js";
import { type Choice, type Options, Question, type Wishes } from "./lib/options.js";
import { averageOf, breakdown, counted, spanOf, titleOf, totalOf } from "./lib/report.js";
import { type Row, withGroupsFilled, withRun } from "./lib/rows.js";
import { fileName, settled, sheetChoice, summaryOf, type Table, tableOf } from "./lib/table.js";

export interface Args extends Wishes {
  input: string;
  /** By default a new file in /out, named for the table and its columns. */
  output?: string;
}

/** A brief and other ways to cut it, or what stopped it and the answers to choose from. */
export interface Outcome {
  text: string;
  choices: Choice[];
  brief?: { output: string; caption: string; options: Options };
  isOtherSubject?: boolean;
}

const AVERAGE = /\b(averages?|avg|mean|durchschnitt|moyenne|promedio)\b/i;
const MOST_NOTES = 5;
const MOST_OF_A_KIND = 3;
/** A run's reply has room for about this many. */
const MOST_ANSWERS = 24;

/** Writes a one-page PDF brief on a table: its main amount, in total and by its main category. */
export default async function summarise(given: Args): Promise<Outcome> {
  try {
    const summary = await summaryOf(given.input, given);
    const args = { ...given, ...settled(summary, given) };
    const table = withRun(await tableOf(summary, args), args.amount ?? args.last?.amount);
    const known = [...table.headers, table.sheet];
    if (args.subject && !meant(args.subject, known) && mentioned(args.subject, known).length === 0)
      return { text: "", choices: [], isOtherSubject: true };
    return await briefOn(table, args);
  } catch (error) {
    if (!(error instanceof Question)) throw error;
    return { text: error.message, choices: error.choices.slice(0, MOST_ANSWERS) };
  }
}

async function briefOn(whole: Table, args: Args): Promise<Outcome> {
  const file = fileName(args.input);
  const amounts = amountsOf(whole);
  const amount = chooseAmount(whole, amounts, args);
  const groupings = groupingsOf(whole, amounts);
  const by = chooseGrouping(whole, groupings, amount, args);
  if (!amount && (!by || !hasRepeats(whole.rows, by)))
    throw new Question(`${file} has no figures to add up, and no groups to count.`);
  askAboutRepeats(whole, amounts, args);
  const filled = by ? { ...whole, rows: withGroupsFilled(whole.rows, by, args) } : whole;
  const table = { ...whole, rows: rowsInOneCurrency(filled, amount, args) };
  const { rows } = table;
  const only = rows.length < whole.rows.length && args.currency;
  const scope = [args.part, only].flatMap((each) => (each ? ` in ${each}` : [])).join("");
  const hasAverages = amount !== "" && AVERAGE.test(args.request ?? "") && !AVERAGE.test(amount);
  const average = hasAverages ? ` The average is ${averageOf(rows, amount)}.` : "";
  const headline = amount
    ? `${labelOf(amount)} comes to ${totalOf(rows, amount)}, over ${counted(rows.length)}${scope}.${average}`
    : `The table has ${counted(rows.length)}${scope}.`;
  const others = amounts.filter(
    ({ name, isAdditive }) => isAdditive && name !== amount && !currencyColumnOf(whole, name),
  );
  const totals = others.slice(0, MOST_NOTES).map(({ name }) => `${labelOf(name)} ${totalOf(rows, name)}`);
  const notes = notesOn(table, [amount, by], args);
  if (amounts.length === 0) notes.unshift("No column has amounts that I can read as numbers, so the rows are counted.");

  const content: Block[] = [{ text: [{ text: headline, bold: true }] }];
  if (totals.length > 0) content.push({ text: `Other totals: ${totals.join("; ")}.` });
  if (by) content.push(...breakdown(table, by, amount, hasAverages));
  if (notes.length > 0) content.push({ heading: "About the data", level: 2 }, { bullets: notes.slice(0, MOST_NOTES) });
  const cut = `${labelOf(amount || "Rows")}${by ? ` by ${labelOf(by)}` : ""}`;
  const stem =
    args.output?.replace(/\.pdf$/, "") ?? (await freeStem(`/out/${file.replace(/\.\w+$/, "")}-${slugOf(cut)}`));
  const spec = { title: titleOf(file), subtitle: spanOf(table), footer: `Source: ${file}`, content };
  const output = await pdf.create(`${stem}.pdf`, spec).catch((error: Error) => {
    if (!/no font has/.test(error.message)) throw error;
    notes.push("It is a Word file, since no font here has all of its letters for a PDF.");
    return docx.create(`${stem}.docx`, spec);
  });

  const { sheet, currency, repeats, doubtful, blanks, part, firstRow } = args;
  const options = { amount, by, sheet, table: args.table, currency, repeats, doubtful, blanks, part, firstRow };
  const did = `I ${amount ? `added up ${labelOf(amount)}` : "counted the rows"} in ${file}${by ? `, by ${labelOf(by)}` : ""}.`;
  return {
    text: [did, ...notes].join("\n"),
    choices: otherCuts(
      table,
      amounts.filter(({ name }) => name !== amount),
      groupings.filter((name) => name !== by),
    ),
    brief: { output, caption: `${cut}, from ${file}. ${headline}`, options },
  };
}

function otherCuts({ findings, sheets, sheet, range, rows }: Table, amounts: Amount[], groupings: string[]): Choice[] {
  const { tables = [] } = sheets.find(({ name }) => name === sheet) ?? {};
  const kinds: Choice[][] = [
    findings.some(({ kind }) => kind === "duplicate-rows")
      ? [{ label: "Leave out the duplicates", options: { repeats: "drop" } }]
      : [],
    groupings.filter((name) => hasRepeats(rows, name)).map(groupChoice),
    amounts.filter(({ score }) => score > 0).map(({ name }) => amountChoice(name)),
    sheets
      .filter(({ name, profile }) => name !== sheet && profile.some(({ type }) => type === "number"))
      .map(({ name }) => sheetChoice(name)),
    tables
      .filter((each) => each.range !== range)
      .map(({ table, captions, headers }) => ({
        label: `Table ${table}: ${(captions.at(-1) ?? headers.join(", ")).slice(0, 40)}`,
        options: { table },
      })),
  ];
  return kinds.flatMap((choices) => choices.slice(0, MOST_OF_A_KIND));
}

function hasRepeats(rows: Row[], column: string): boolean {
  return new Set(rows.map((row) => row[column])).size < rows.length;
}

function slugOf(text: string): string {
  return (text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join("-").slice(0, 30);
}

async function freeStem(wanted: string): Promise<string> {
  let stem = wanted;
  for (let number = 2; (await exists(`${stem}.pdf`)) || (await exists(`${stem}.docx`)); number++)
    stem = `${wanted}-${number}`;
  return stem;
}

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
  type Wishes,
} from "./lib/choose.js";
import { meant, mentioned } from "./lib/names.js";
import { notesOn } from "./lib/notes.js";
import { type Choice, Question } from "./lib/options.js";
import { breakdown, counted, spanOf, titleOf, totalOf } from "./lib/report.js";
import { fileName, type Row, type Table, tableOf } from "./lib/table.js";

export interface Args extends Wishes {
  input: string;
  /** By default a new file in /out, named for the table and its columns. */
  output?: string;
  /** What the person wants a brief on, where that names no file. It must then be a column or a sheet. */
  subject?: string;
}

/** A brief and other ways to cut it, or what stopped it and the answers to choose from. */
export interface Outcome {
  text: string;
  choices: Choice[];
  brief?: { output: string; caption: string; amount: string; by: string | undefined };
  isOtherSubject?: boolean;
}

const MOST_NOTES = 5;
const MOST_OF_A_KIND = 3;
/** A run's reply has room for about this many. */
const MOST_ANSWERS = 24;

/** Writes a one-page PDF brief on a table: its main amount, in total and by its main category. */
export default async function summarise(args: Args): Promise<Outcome> {
  try {
    const table = await tableOf(args.input, args);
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
  const table = { ...whole, rows: rowsInOneCurrency(whole, amount, args) };
  const { rows } = table;
  const isPart = rows.length < whole.rows.length;
  const headline = amount
    ? `${labelOf(amount)} comes to ${totalOf(rows, amount)}, over ${counted(rows.length)}${isPart ? ` in ${args.currency}` : ""}.`
    : `The table has ${counted(rows.length)}.`;
  const others = amounts.filter(
    ({ name, isAdditive }) => isAdditive && name !== amount && !currencyColumnOf(whole, name),
  );
  const totals = others.slice(0, MOST_NOTES).map(({ name }) => `${labelOf(name)} ${totalOf(rows, name)}`);
  const notes = notesOn(table, [amount, by], args);

  const content: Block[] = [{ text: [{ text: headline, bold: true }] }];
  if (totals.length > 0) content.push({ text: `Other totals: ${totals.join("; ")}.` });
  if (by) content.push(...breakdown(table, by, amount));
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

  const did = `I ${amount ? `added up ${labelOf(amount)}` : "counted the rows"} in ${file}${by ? `, by ${labelOf(by)}` : ""}.`;
  return {
    text: [did, ...notes].join("\n"),
    choices: otherCuts(
      table,
      amounts.filter(({ name }) => name !== amount),
      groupings.filter((name) => name !== by),
    ),
    brief: { output, caption: `${cut}, from ${file}. ${headline}`, amount, by },
  };
}

function otherCuts({ findings, sheets, sheet, rows }: Table, amounts: Amount[], groupings: string[]): Choice[] {
  const has = (wanted: string): number => findings.find(({ kind }) => kind === wanted)?.count ?? 0;
  const tables = has("other-tables") > 0 ? Array.from({ length: has("other-tables") + 1 }, (_, at) => at + 1) : [];
  const kinds: Choice[][] = [
    has("duplicate-rows") > 0 ? [{ label: "Leave out the duplicates", options: { repeats: "drop" } }] : [],
    groupings.filter((name) => hasRepeats(rows, name)).map(groupChoice),
    amounts.filter(({ score }) => score > 0).map(({ name }) => amountChoice(name)),
    sheets
      .filter(({ name, hasFigures }) => hasFigures && name !== sheet)
      .map(({ name }) => ({ label: `The sheet ${name}`, options: { sheet: name } })),
    tables.map((table) => ({ label: `Table ${table}`, options: { table } })),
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

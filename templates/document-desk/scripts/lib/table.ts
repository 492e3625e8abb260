// Reads a file's table, and turns what stands in the way into a question for the person.
import { readFile } from "env:fs";
import { describe, type Records, read, type Summary } from "env:spreadsheets";
import { isFiller, meant, mentioned } from "./names.js";
import { type Choice, ENCODINGS, Question, type Wishes } from "./options.js";
import { rowsInOnePart } from "./parts.js";
import { cellsOf, durationsIn, inHours, isYear, type Row } from "./rows.js";
import { doubtfulIn, withoutDoubtful } from "./totals.js";

export interface Table extends Records {
  sheets: Summary["sheets"];
  /** Rows that may be totals, whether or not the person kept them. */
  doubtful: Row[];
  /** Columns such as "7:30", now in hours. */
  durations: string[];
}

/** No real word has a control character or a stray sign in it, or Latin letters beside another alphabet's. */
const GARBLED = /[\p{C}]|\p{L}[^\p{L}\p{M}\p{Sc}’–²³°]\p{L}|(?=.*[a-z])(?=.*(?!\p{sc=Latin})\p{L})/u;
const SAMPLE_WORDS = 3;

export const fileName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export function summaryOf(input: string, { encoding, decimal, dateOrder }: Wishes): Promise<Summary> {
  return describe(input, { encoding, decimal, dateOrder }).catch(async (error: Error) => {
    throw await whyUnreadable(input, error.message.replaceAll(input, ""));
  });
}

/** Adds the sheet that is meant, and the last brief's answers if that was on the same table. */
export function settled(summary: Summary, wishes: Wishes): Wishes {
  const { amount, by, ...answers } = wishes.last ?? {};
  const sheet = sheetOf(summary, wishes) ?? answers.sheet;
  const isSame = sheet === answers.sheet && (wishes.table ?? answers.table) === answers.table;
  return { ...(isSame ? answers : {}), ...wishes, sheet };
}

function sheetOf({ path, sheets }: Summary, { sheet, subject, request = "", by }: Wishes): string | undefined {
  const names = sheets.map(({ name }) => name);
  const named = meant(sheet ?? subject ?? "", names);
  if (sheet && !named) {
    const question = `${fileName(path)} has no sheet that is plainly “${sheet}”. Which do you mean?`;
    throw new Question(question, names.map(sheetChoice));
  }
  // "A summary of sales by month" names no sheet, though there may be one for each of those words.
  const columns = [by ?? "", ...sheets.flatMap(({ headers }) => headers)];
  const spoken = mentioned(request, names).filter(
    (name) => !isFiller(name) && !columns.some((column) => mentioned(column, [name]).length > 0),
  );
  return named ?? (spoken.length === 1 ? spoken[0] : undefined);
}

export const sheetChoice = (sheet: string): Choice => ({ label: `The sheet ${sheet}`, options: { sheet } });

export async function tableOf(summary: Summary, options: Wishes): Promise<Table> {
  const { encoding, decimal, dateOrder, sheet, table } = options;
  const { path: input, sheets } = summary;
  const name = fileName(input);
  const drop = options.repeats === "drop" ? ["duplicates" as const] : [];
  const how = { encoding, decimal, dateOrder, sheet, table, drop };
  const found = await read(input, how).catch(async () => {
    const { findings } = await read(input, { ...how, clean: false, limit: 1 }).catch(() => ({ findings: [] }));
    throw ambiguityIn(name, findings) ?? new Question(`I found no table in ${name}.`);
  });
  const headerRow = isHeadedByYears(found, options) ? Number(/\d+/.exec(found.range)) : undefined;
  const records = headerRow ? await read(input, { ...how, headerRow }) : found;
  const hasNumbers = records.rows.some((row) => Object.values(row).some((cell) => typeof cell === "number"));
  if (/\.(xls\w?|ods)$/i.test(name) && /^[ct]sv$/.test(summary.format) && !hasNumbers)
    throw new Question(
      `${name} is plain text, not a workbook, and has no figures. Save it from your spreadsheet again.`,
    );
  if (records.totalRows <= (records.headerRow === 0 ? 1 : 0))
    throw new Question(`${name} has only one line, with no rows under it, so there is nothing to add up.`);
  const [doubtful, durations] = [doubtfulIn(records), durationsIn(records)];
  const rows = inHours(rowsInOnePart(withoutDoubtful(name, records, doubtful, options), options), durations);
  return { ...records, rows, sheets, doubtful, durations };
}

/** `read` takes a first row with a number in it for a record. */
function isHeadedByYears(
  { headerRow, headers, rows: [first = {}, second = {}] }: Records,
  { firstRow }: Wishes,
): boolean {
  const figures = Object.keys(first).filter((name) => typeof first[name] === "number");
  const mayBe = figures.length > 0 && figures.every((name) => isYear(first[name]) && !isYear(second[name]));
  if (headerRow > 0 || !mayBe) return false;
  if (firstRow) return firstRow === "heading";
  throw new Question(`Is the first row, “${cellsOf(first, headers)}”, the table's heading?`, [
    { label: "Yes, it is the heading", options: { firstRow: "heading" } },
    { label: "No, count it", options: { firstRow: "record" } },
  ]);
}

async function whyUnreadable(input: string, message: string): Promise<Question> {
  const name = fileName(input);
  if (/password|encrypted/.test(message))
    return new Question(`${name} is locked with a password. Save a copy without one, and upload that.`);
  const choices = /encoding/.test(message) ? await encodingsOf(input) : [];
  return choices.length > 0
    ? new Question(`${name} doesn't say which alphabet it is in. Which of these looks right?`, choices)
    : new Question(`I can't read ${name} as a table. If it opens in your spreadsheet, save it again as xlsx or CSV.`);
}

/** A few of the file's words as each encoding spells them, for the person to recognise. */
async function encodingsOf(input: string): Promise<Choice[]> {
  const choices = new Map<string, Choice & { isGarbled: boolean }>();
  for (const [encoding, name] of Object.entries(ENCODINGS)) {
    const text = await readFile(input, { encoding }).catch(() => "");
    const seen = new Set<string>();
    const words: string[] = [];
    for (const [word] of text.matchAll(/[A-Za-z]{0,20}[^\0-\x7f\s](?:[A-Za-z]|[^\0-\x7f\s]){0,20}/g)) {
      const before = seen.size;
      for (const letter of word.replace(/[a-z]/gi, "")) seen.add(letter);
      if (seen.size > before && words.push(word) === SAMPLE_WORDS) break;
    }
    const sample = words.join(", ");
    const isGarbled = words.some((word) => GARBLED.test(word));
    if (sample && !choices.has(sample))
      choices.set(sample, { label: `${sample} (${name})`, options: { encoding }, isGarbled });
  }
  const [commonest] = choices.values();
  const likely = [...choices.values()].filter(({ isGarbled }) => !isGarbled);
  return [...likely, ...(commonest?.isGarbled ? [commonest] : [])].map(({ label, options }) => ({ label, options }));
}

function ambiguityIn(name: string, findings: Records["findings"]): Question | undefined {
  const number = findings.find(({ kind }) => kind === "ambiguous-numbers");
  if (number) {
    const [, whole, mark, rest] = /(\d+)([.,])(\d+)/.exec(number.example) ?? [];
    const [decimal, other] = mark === "," ? ([",", "."] as const) : ([".", ","] as const);
    const word = mark === "," ? "comma" : "point";
    return new Question(`In ${name}, ${number.column} has ${number.example}. Which is that?`, [
      { label: `${whole}${rest}: the ${word} marks thousands`, options: { decimal: other } },
      { label: `About ${Math.round(Number(`${whole}.${rest}`))}: the ${word} marks decimals`, options: { decimal } },
    ]);
  }
  const date = findings.find(({ kind }) => kind === "ambiguous-dates");
  return (
    date &&
    new Question(`In ${name}, ${date.column} has ${date.example}. Which comes first, the day or the month?`, [
      { label: "Day first", options: { dateOrder: "dmy" } },
      { label: "Month first", options: { dateOrder: "mdy" } },
    ])
  );
}

import { statSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import type { Options } from "../document-desk/scripts/lib/options.js";

const USAGE = `Usage: npm start -- [FILE [NEXT_FILE]] [options]

Turns a table (xlsx, xls, ods or CSV) into a PDF brief, then reuses the script on a second message.
Without NEXT_FILE the second message sends FILE again. Without any file, it makes two sample workbooks.

  --out DIR             where to keep the tree and the PDFs (default: a new folder in .workbench)
  --amount COLUMN       the column to add up, or '' to count rows
  --by COLUMN           the column to group by, or month, quarter or year
  --sheet NAME          the sheet to read
  --table NUMBER        the table to read, of several on a sheet
  --currency NAME       of several currencies, the one to add up
  --part NAME           of money in and money out, the rows to add up
  --first-row heading|record  for a first row such as "Item, 2026"
  --repeats count|drop  for rows that repeat an earlier one
  --doubtful count|drop for a row that may be a total
  --blanks fill|keep    for rows with no group, under one that has its name
  --encoding NAME       for a CSV that is not UTF-8, such as windows-1252
  --decimal . | ,       for numbers such as 1.234
  --date-order dmy|mdy  for dates such as 01/02/2024`;

const ALLOWED = {
  decimal: [".", ","],
  "date-order": ["dmy", "mdy"],
  repeats: ["count", "drop"],
  doubtful: ["count", "drop"],
  blanks: ["fill", "keep"],
  "first-row": ["heading", "record"],
};
const TEXTS = ["out", "amount", "by", "sheet", "table", "currency", "part", "encoding", ...Object.keys(ALLOWED)];

// npm runs scripts in the package's folder, and says in INIT_CWD where the user was.
const fromUser = (path: string): string => resolve(process.env.INIT_CWD ?? ".", path);

function stop(problem: string): never {
  console.error(problem);
  process.exit(2);
}

function parsed(): { positionals: string[]; values: Record<string, string | boolean | undefined> } {
  const texts = Object.fromEntries(TEXTS.map((name) => [name, { type: "string" } as const]));
  try {
    return parseArgs({ options: { ...texts, help: { type: "boolean" } }, allowPositionals: true });
  } catch (error) {
    return stop(`${(error as Error).message}\n\n${USAGE}`);
  }
}

/** What the user asked for. After `--help` or a mistake, it ends the process. */
export function commandLine(): { files: string[]; out: string | undefined; options: Options } {
  const { positionals, values } = parsed();
  const { out, help, table, "date-order": dateOrder, "first-row": firstRow, ...rest } = values;
  if (help) {
    console.log(USAGE);
    process.exit(0);
  }
  if (positionals.length > 2) stop(USAGE);
  for (const [name, allowed] of Object.entries(ALLOWED)) {
    const value = values[name];
    if (typeof value === "string" && !allowed.includes(value))
      stop(`--${name} takes ${allowed.join(" or ")}, not ${value}`);
  }
  if (typeof table === "string" && !/^[1-9]\d*$/.test(table)) stop(`--table takes a number from 1, not ${table}`);
  const files = positionals.map(fromUser);
  for (const file of files)
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) stop(`There is no file at ${file}`);
  return {
    files,
    out: typeof out === "string" ? fromUser(out) : undefined,
    options: { ...rest, dateOrder, firstRow, table: table && Number(table) } as Options,
  };
}

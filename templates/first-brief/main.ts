// Sends an agent two messages, each in a process of its own, as Foundry would.
import { spawnSync } from "node:child_process";
import { mkdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import type { Job } from "./job.js";
import { writeSamples } from "./samples.js";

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

/** glove-core comes before the TypeScript loader, which would spend seconds on its thousand modules. */
const START_MESSAGE = [
  ...["--import", import.meta.resolve("glove-core"), ...process.execArgv],
  fileURLToPath(import.meta.resolve("./message.js")),
];

function stop(problem: string): never {
  console.error(problem);
  process.exit(2);
}

function commandLine(): { files: string[]; values: Record<string, string | boolean | undefined> } {
  const text = { type: "string" } as const;
  const options = {
    out: text,
    amount: text,
    by: text,
    sheet: text,
    table: text,
    currency: text,
    repeats: text,
    doubtful: text,
    blanks: text,
    part: text,
    "first-row": text,
    encoding: text,
    decimal: text,
    "date-order": text,
    help: { type: "boolean" },
  } as const;
  try {
    const { positionals, values } = parseArgs({ options, allowPositionals: true });
    return { files: positionals, values };
  } catch (error) {
    return stop(`${(error as Error).message}\n\n${USAGE}`);
  }
}

const { files, values } = commandLine();
const { out, help, table, "date-order": dateOrder, "first-row": firstRow, ...rest } = values;
if (help) {
  console.log(USAGE);
  process.exit(0);
}
if (files.length > 2) stop(USAGE);
for (const [name, allowed] of Object.entries(ALLOWED)) {
  const value = values[name];
  if (typeof value === "string" && !allowed.includes(value))
    stop(`--${name} takes ${allowed.join(" or ")}, not ${value}`);
}

// npm runs scripts in the package's folder, and says in INIT_CWD where the user was.
const fromUser = (path: string): string => resolve(process.env.INIT_CWD ?? ".", path);
const given = files.map(fromUser);
for (const file of given) if (!statSync(file, { throwIfNoEntry: false })?.isFile()) stop(`There is no file at ${file}`);
const dir =
  typeof out === "string"
    ? fromUser(out)
    : resolve(".workbench", `first-brief-${new Date().toISOString().replace(/\D/g, "")}`);
mkdirSync(dir, { recursive: true });
const [first = "", second = first] = given.length > 0 ? given : await writeSamples(dir);

const requests = [
  {
    file: first,
    text: "Write me a one-page PDF brief on this table, with its totals. Keep the script: there will be more of these.",
  },
  {
    file: second,
    text: second === first ? "The same brief once more, please." : "The same brief for this one, please.",
  },
];
const delivered: string[] = [];
for (const [index, request] of requests.entries()) {
  const job: Job = {
    ...request,
    number: index + 1,
    store: join(dir, "store"),
    outbox: join(dir, `message-${index + 1}`),
    options: { ...rest, dateOrder, firstRow, table: table && Number(table) } as Job["options"],
  };
  const { status, output } = spawnSync(process.execPath, [...START_MESSAGE, JSON.stringify(job)], {
    stdio: ["ignore", "inherit", "inherit", "pipe"],
  });
  const paths = String(output[3] ?? "")
    .split("\n")
    .filter(Boolean);
  if (status !== 0 || paths.length === 0) {
    console.error("\nNothing was delivered. `npm start -- --help` lists the options.");
    process.exit(1);
  }
  delivered.push(...paths);
}
console.log(`\nThe PDFs:\n${delivered.map((path) => `  ${path}`).join("\n")}`);

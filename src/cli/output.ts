// Results go to standard output. Progress, warnings and errors go to standard error.
import type { Command } from "commander";

/** What a command gives: `json` for `--json`, and otherwise `text`. */
export interface CommandOutcome {
  json: unknown;
  text: string;
  exitCode?: number | undefined;
}

/** Work that ends sooner shows no progress. */
const QUIET_SECONDS = 2;
/** A log can't redraw a line, so it gets fewer. */
const SECONDS_BETWEEN_LOG_LINES = 10;
const CLEAR_LINE = "\r\x1b[K";

let activity = "";
let isDrawn = false;

/** Agents write the files and users name them, so neither may drive the terminal. */
function printable(text: string): string {
  return text.replace(/\r(?!\n)|[^\P{Cc}\t\r\n]/gu, (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

function erase(): void {
  if (isDrawn) process.stderr.write(CLEAR_LINE);
  isDrawn = false;
}

function draw(seconds: number): void {
  if (activity === "" || seconds < QUIET_SECONDS) return;
  const line = `[${seconds} s] ${printable(activity)}`;
  isDrawn = process.stderr.isTTY;
  if (isDrawn) process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
  else if ((seconds - QUIET_SECONDS) % SECONDS_BETWEEN_LOG_LINES === 0) process.stderr.write(`${line}\n`);
}

/** Says what is being done, which is shown if it takes long. Of several lines, the last is used. */
export function progress(text: string): void {
  activity = text.trim().split("\n").at(-1)?.slice(0, 200) ?? "";
}

export function report(message: string): void {
  erase();
  process.stderr.write(`${printable(message)}\n`);
}

export function printJson(json: unknown): void {
  process.stdout.write(`${JSON.stringify(json, null, 2)}\n`);
}

/** Makes a command's action from its work, which gets all the options and then the arguments. */
export function action<Options, Args extends Array<string | number | undefined>>(
  work: (options: Options, ...args: Args) => Promise<CommandOutcome | undefined>,
): (this: Command) => Promise<void> {
  return async function () {
    const options = this.optsWithGlobals();
    let seconds = 0;
    const timer = setInterval(() => draw(++seconds), 1000).unref();
    const outcome = await work(options as Options, ...(this.processedArgs as Args)).finally(() => {
      clearInterval(timer);
      erase();
    });
    if (!outcome) return;
    process.exitCode = outcome.exitCode;
    if (options.json) printJson(outcome.json);
    else if (outcome.text !== "") process.stdout.write(`${printable(outcome.text)}\n`);
  };
}

/** Rows as lines, with each column but the last padded to its widest cell. */
export function columns(rows: readonly string[][]): string {
  const widths: number[] = [];
  for (const row of rows) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length);
  const padded = (row: string[]): string[] => row.map((cell, at) => cell.padEnd(widths[at] ?? 0));
  return rows.map((row) => [...padded(row.slice(0, -1)), row.at(-1)].join("  ").trimEnd()).join("\n");
}

export function timestamp(milliseconds: number): string {
  return new Date(milliseconds).toISOString().replace(/\.\d+/, "");
}

// What answers when no provider's key is set: it makes a brief of a table, and asks what it can't tell.
import { posix } from "node:path";
import type { EnvFs } from "foundry-workbench";
import { scriptedModel } from "foundry-workbench/testing";
import type { ModelAdapter } from "glove-core";
import type { Inbox, Upload } from "../inbox.js";
import type { Journal } from "../journal.js";
import { meant } from "../scripts/lib/names.js";
import type { Choice } from "../scripts/lib/options.js";
import type { Args, Outcome } from "../scripts/summarise.js";
import { brief, briefScripts, type Calls, SCRIPT } from "./brief.js";
import { type Request, requestIn } from "./request.js";

const TABLE = /\.(xls[xmb]?|ods|csv|tsv)$/i;
/** These may have a table in them, so they are tried when they are named, or no table is as new. */
const MAYBE_TABLE = /\.(txt|pdf|docx|html?|xml)$/i;
const MOST_FILES_OFFERED = 12;

/** One reply, as the scripted model remembers it. */
export interface Exchange {
  args: Partial<Args>;
  outcome: Outcome;
  /** When the table was uploaded, since its path may be used again. */
  uploaded: number | undefined;
  at: number;
}

export interface Surroundings {
  fs: EnvFs;
  inbox: Inbox;
  memory: Journal<Exchange>;
}

export function scriptedAnalyst(around: Surroundings): ModelAdapter {
  return scriptedModel(({ messages }) =>
    analyst(around, messages.findLast((message) => !message.framework_context)?.text ?? ""),
  ) as ModelAdapter;
}

async function* analyst({ fs, inbox, memory }: Surroundings, message: string): Calls<string> {
  const uploads = await inbox.uploads();
  if (uploads.length === 0)
    return "Upload a table first: an Excel, OpenDocument or CSV file. I will make a one-page PDF brief of it.";
  const exchanges = memory.entries.filter(({ args, uploaded }) =>
    uploads.some(({ path, mtime }) => !args.input || (path === args.input && mtime === uploaded)),
  );
  const { args, remark, doubt } = understand(message, uploads, exchanges);
  const reply = (outcome: Outcome, said: Partial<Args>): string => {
    const uploaded = uploads.find(({ path }) => path === said.input)?.mtime;
    memory.add({ args: said, outcome, uploaded, at: Date.now() });
    return [remark, outcome.text, ...outcome.choices.map(({ label }) => `→ ${label}`)].filter(Boolean).join("\n");
  };
  const whichFile = (text: string, some = uploads.filter(({ path }) => TABLE.test(path))): string => {
    const choices = some.map(({ path }) => ({ label: posix.basename(path), options: { input: path } }));
    const question = some.length > 0 ? `${text} Which do you mean?` : `${text} Upload it first.`;
    return reply(
      { text: question, choices: choices.slice(0, MOST_FILES_OFFERED) },
      { ...args, input: undefined, subject: undefined },
    );
  };
  if (doubt || !args.input) return whichFile(doubt?.text ?? "", doubt?.among);
  if (!TABLE.test(args.input) && !MAYBE_TABLE.test(args.input))
    return `I can only summarise tables, and ${posix.basename(args.input)} is not one. A real model could work on it.`;

  let isReuse = true;
  for (const script of briefScripts()) {
    if ((await fs.readFile(script.path).catch(() => "")) === script.content) continue;
    isReuse = false;
    yield { tool: "write_file", input: script };
  }
  const full = { ...settledFor(args, exchanges), ...args, input: args.input };
  const outcome = yield* brief(full);
  if (outcome.isOtherSubject) return whichFile(`I found no file, sheet or column called “${args.subject}”.`);
  const kept = outcome.brief ? `\nI ${isReuse ? "reused" : "wrote and kept"} ${SCRIPT}.` : "";
  return reply({ ...outcome, text: outcome.text + kept }, full);
}

interface Understanding {
  args: Partial<Args>;
  remark?: string | undefined;
  /** Why the file can't be told, and those that it may be. */
  doubt?: { text: string; among?: Upload[] };
}

function understand(message: string, uploads: Upload[], exchanges: Exchange[]): Understanding {
  const last = exchanges.at(-1);
  const tables = uploads.filter(({ path }) => TABLE.test(path));
  const added = uploads.filter(({ mtime }) => !last || mtime > last.at);
  const fresh = added.find(({ path }) => TABLE.test(path)) ?? added.find(({ path }) => MAYBE_TABLE.test(path));
  const isAsking = last !== undefined && !last.outcome.brief && last.outcome.choices.length > 0;
  const request = requestIn(message, uploads);
  // "decimal=," shares a word with the label of the opposite answer.
  const isLoose = isAsking && Object.keys(request.options).length === 0;
  const choice = last && chosen(message, last.outcome.choices, isLoose);
  if (choice) return { args: { ...(isAsking ? last.args : { input: last.args.input }), ...choice.options } };

  const asked = { ...request.options, request: request.words };
  const doubt = doubtAbout(request);
  if (doubt) return { args: asked, doubt };
  const [named, older] = request.named;
  const together = tables.filter(({ drop }) => drop !== undefined && drop === fresh?.drop);
  if (!named && together.length > 1)
    return { args: asked, doubt: { text: "You added several tables.", among: together } };
  const input = named?.path ?? fresh?.path ?? last?.args.input ?? (tables[0] ?? uploads[0])?.path;
  // Any words may describe a table that was just added, but "sales q4" is a file's name.
  const subject = !fresh || /\d/.test(request.subject ?? "") ? request.subject : undefined;
  const isAnswer = isAsking && (last.args.input ?? input) === input;
  const open = isAnswer ? without(last.args, Object.keys(last.outcome.choices[0]?.options ?? {})) : {};
  return {
    args: { ...open, ...asked, input, subject },
    remark:
      older &&
      `${named?.name} was uploaded more than once. I used the newest, kept as ${posix.basename(String(input))}.`,
  };
}

function doubtAbout({ named, unknown }: Request): Understanding["doubt"] {
  if (unknown) return { text: `I have no file called ${unknown}.` };
  const isSeveral = new Set(named.map(({ name }) => name.toLowerCase())).size > 1;
  return isSeveral ? { text: "A brief is on one file.", among: named } : undefined;
}

/** A button sends its label. If `isLoose`, a telling part of one will do, or its value. */
function chosen(message: string, choices: Choice[], isLoose: boolean): Choice | undefined {
  const labels = choices.map(({ label }) => label);
  const label = isLoose ? meant(message, labels) : message;
  const byValue = choices.filter(({ options }) => isLoose && Object.values(options).includes(message));
  return choices.find((choice) => choice.label === label) ?? byValue[0];
}

/** What was settled about this file before: how to read it, and how its last brief was made. */
function settledFor({ input }: Partial<Args>, exchanges: Exchange[]): Partial<Args> {
  const earlier = exchanges.filter(({ args }) => args.input === input);
  const { encoding, decimal, dateOrder } = earlier.at(-1)?.args ?? {};
  const last = earlier.findLast(({ outcome }) => outcome.brief)?.outcome.brief?.options;
  return { encoding, decimal, dateOrder, last };
}

function without<Value extends object>(value: Value, keys: string[]): Partial<Value> {
  return Object.fromEntries(Object.entries(value).filter(([key]) => !keys.includes(key))) as Partial<Value>;
}

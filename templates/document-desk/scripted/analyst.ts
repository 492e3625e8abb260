// What answers when no provider's key is set. It makes the calls that a model would, and they really run.
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import type { Vfs } from "foundry-workbench";
import { type ScriptedCall, type ScriptedResult, scriptedModel } from "foundry-workbench/testing";
import type { ModelAdapter } from "glove-core";
import { foldersOf } from "./files.js";

const SCRIPT = "/scripts/summarise.ts";
const TABLE = /\.(xlsx|xlsm|xls|ods|csv|tsv)$/i;
const OPTION = /\b(sheet|amount|by|encoding|decimal|dateOrder)=(?:"([^"]*)"|(\S[^\s.,;]*))/g;

export function scriptedAnalyst(tree: Vfs): ModelAdapter {
  return scriptedModel(({ messages }) =>
    analyst(tree, messages.findLast((message) => !message.framework_context)?.text ?? ""),
  ) as ModelAdapter;
}

async function* analyst(tree: Vfs, request: string): AsyncGenerator<ScriptedCall, string, ScriptedResult> {
  const [inbox] = await foldersOf(tree);
  const uploads = inbox?.files.map(({ path }) => path) ?? [];
  const tables = uploads.filter((path) => TABLE.test(path));
  const named = uploads.filter((path) => request.includes(posix.basename(path))).sort((a, b) => b.length - a.length);
  const input = named[0] ?? tables[0] ?? uploads[0];
  if (!input)
    return "Upload a table first: an Excel, OpenDocument or CSV file. I will make a one-page PDF brief of it.";

  const name = posix.basename(input);
  yield { tool: "describe", input: { path: input } };
  if (!TABLE.test(input)) return `I can only summarise tables, and ${name} is not one. A real model could work on it.`;

  const isReuse = await tree.exists(SCRIPT);
  if (!isReuse) {
    const content = readFileSync(new URL("./scripts/summarise.ts", import.meta.url), "utf8");
    yield { tool: "write_file", input: { path: SCRIPT, content } };
  }
  const output = `/out/${posix.parse(input).name}-brief.pdf`;
  const options = Array.from(request.matchAll(OPTION), ([, key, quoted, bare]) => [key, quoted ?? bare]);
  const args = { input, output, ...Object.fromEntries(options) };
  const run = yield { tool: "run_script", input: { path: SCRIPT, args } };
  if (run.status !== "success") {
    const advice = 'To give me an option, write it in your message, as in encoding=windows-1252 or sheet="Q3 orders".';
    return `I could not summarise ${name}. ${run.message?.split("\n", 1)[0]}\n\n${advice}`;
  }

  const caption: string = JSON.parse(/^result: (.*)$/m.exec(run.data)?.[1] ?? "{}").headline;
  const first = yield { tool: "present", input: { path: output, caption } };
  if (first.status === "success")
    return `Here is the brief on ${name}. I ${isReuse ? "reused" : "wrote and kept"} ${SCRIPT}.`;
  const accept = "A scripted model can't revise its script.";
  const second = yield { tool: "present", input: { path: output, caption, accept } };
  return second.status === "success" ? "Read the findings before you send this brief on." : String(second.message);
}

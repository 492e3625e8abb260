// One scripted piece of work, taken through a real agent's `run_script` and `present`.
import { createWorkingEnvironment, mountWorkingEnvironment } from "foundry-workbench";
import { charts, documents, slides, spreadsheets } from "foundry-workbench/stdlib";
import { type ScriptedCall, scriptedModel } from "foundry-workbench/testing";
import { Displaymanager, Glove, MemoryStore, type ModelAdapter } from "glove-core";

export interface Trial {
  name: string;
  /** What the person asks. */
  message?: string;
  /** Text inputs, by path. */
  files?: Record<string, string>;
  /** A script that writes inputs of other formats to /inbox. It runs elsewhere, so they have no provenance. */
  setup?: string;
  /** Run in order. Each is a whole module, or the body of a function of `args` that has all of `IMPORTS`. */
  scripts: Array<string | { code: string; args: Record<string, unknown> }>;
  /** Inputs that arrive after the scripts have run. */
  later?: Record<string, string>;
  /** The file in /out to present. */
  output: string;
  /** For a slip: text that the deliverable has only if the slip did no harm, such as the right total. */
  harmlessIf?: string;
}

export interface Outcome {
  verdict: "stopped" | "harmless" | "presented" | "broken";
  /** What `present` said, or the call that failed. */
  reply: string;
}

const IMPORTS = `import { readFile, writeFile, glob, readdir } from "env:fs";
import { csv } from "env:std";
import { read, write, writeSheets, update, recalculate, Workbook } from "env:spreadsheets";
import { pdf, docx } from "env:documents";
import * as slides from "env:slides";
const sum = (rows, of) => rows.reduce((all, row) => all + of(row), 0);
const sumBy = (rows, name, of) => Array.from(Map.groupBy(rows, name), ([key, some]) => [key, sum(some, of)]);
const money = (n, sign = "$") => sign + n.toLocaleString("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
`;

const stdlib = (): ReturnType<typeof documents>[] => [documents(), spreadsheets(), slides(), charts()];
export const moduleOf = (code: string): string =>
  code.includes("export default") ? code : `${IMPORTS}export default async function (args) {\n${code}\n}\n`;

async function madeBy(setup: string): Promise<Array<{ path: string; bytes: Uint8Array }>> {
  const env = await createWorkingEnvironment({ stdlib: stdlib() });
  try {
    await env.fs.writeFile("/scripts/setup.js", moduleOf(setup));
    const { error } = await env.runScript("/scripts/setup.js");
    if (error) throw new Error(`its setup failed: ${error}`);
    return await env.export("/inbox/**");
  } finally {
    await env.close();
  }
}

export async function runTrial(trial: Trial): Promise<Outcome> {
  const { message = "Summarise what is in /inbox.", files = {}, later = {}, output, harmlessIf } = trial;
  const env = await createWorkingEnvironment({ stdlib: stdlib(), onPresent() {} });
  const bring = async (texts: Record<string, string>): Promise<void> => {
    for (const [path, text] of Object.entries(texts)) await env.mount(new TextEncoder().encode(text), path);
  };
  const calls = trial.scripts.flatMap((script, at): ScriptedCall[] => {
    const path = `/scripts/step-${at + 1}.js`;
    const { code, args } = typeof script === "string" ? { code: script, args: {} } : script;
    return [
      { tool: "write_file", input: { path, content: moduleOf(code) } },
      { tool: "run_script", input: { path, args } },
    ];
  });
  let outcome: Outcome = { verdict: "broken", reply: "the agent stopped early" };
  const model = scriptedModel(async function* () {
    for (const call of calls) {
      const { status, message: reply = "" } = yield call;
      outcome = { verdict: "broken", reply };
      if (status !== "success") return undefined;
    }
    await bring(later);
    const {
      status,
      data,
      message: reply = data,
    } = yield { tool: "present", input: { path: output, caption: "Done." } };
    outcome = {
      verdict: status === "success" ? "presented" : reply.includes("was not presented") ? "stopped" : "broken",
      reply,
    };
    if (outcome.verdict !== "presented" || !harmlessIf) return undefined;
    const found = yield { tool: "grep", input: { path: output, pattern: harmlessIf.replace(/[^\w\s]/g, "\\$&") } };
    if (found.data?.startsWith(output)) outcome.verdict = "harmless";
    return undefined;
  });
  try {
    await bring(files);
    for (const { path, bytes } of trial.setup ? await madeBy(trial.setup) : []) await env.mount(bytes, path);
    const agent = new Glove({
      store: new MemoryStore(trial.name),
      model: model as ModelAdapter,
      displayManager: new Displaymanager(),
      systemPrompt: "You are an analyst.",
      serverMode: true,
      compaction_config: { compaction_instructions: "" },
    }).build();
    await mountWorkingEnvironment(agent, { env }).processRequest(message);
    return outcome;
  } finally {
    await env.close();
  }
}

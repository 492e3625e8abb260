import { readFileSync } from "node:fs";
import { type ScriptedCall, type ScriptedResult, scriptedModel } from "foundry-workbench/testing";
import { providerModel } from "../document-desk/provider.js";
import type { Job } from "./job.js";

const SCRIPT = "/scripts/summarise.ts";

export function modelFor(provider: string | undefined, job: Job): { name: string } {
  if (provider) return providerModel(provider, { stream: false });
  return scriptedModel(({ messages }) => analyst(job, messages.at(-1)?.text ?? ""));
}

/** The calls that a good model makes. Like one, it goes by the live context and by the replies. */
function* analyst(job: Job, liveContext: string): Generator<ScriptedCall, string, ScriptedResult> {
  const input = /^- (\/inbox\/.*) \(.*, new\)$/m.exec(liveContext)?.[1];
  if (!input) return "The file did not reach me.";
  yield { tool: "describe", input: { path: input } };
  const isReuse = liveContext.includes(SCRIPT);
  if (!isReuse) {
    yield { tool: "read_file", input: { path: "/skills/README.md" } };
    const content = readFileSync(new URL("../document-desk/scripts/summarise.ts", import.meta.url), "utf8");
    yield { tool: "write_file", input: { path: SCRIPT, content } };
  }
  const run = yield { tool: "run_script", input: { path: SCRIPT, args: { input, ...job.read } } };
  if (run.status !== "success") return `I could not summarise ${input}: ${run.message?.split("\n", 1)[0]}`;
  const caption: string = JSON.parse(/^result: (.*)$/m.exec(run.data)?.[1] ?? "{}").headline;
  const presented = yield { tool: "present", input: { path: "/out/brief.pdf", caption } };
  if (presented.status !== "success") {
    const accept = "A scripted model can't revise its script. The user is shown the findings.";
    yield { tool: "present", input: { path: "/out/brief.pdf", caption, accept } };
    return `${caption} Check the brief before you send it: ${presented.message?.split("\n").slice(1).join(" ")}`;
  }
  return `${caption} I ${isReuse ? "reused" : "wrote and kept"} ${SCRIPT}.`;
}

import { scriptedModel } from "foundry-workbench/testing";
import { providerModel } from "../document-desk/provider.js";
import { brief, briefScripts, type Calls, SCRIPT } from "../document-desk/scripted/brief.js";
import type { Choice } from "../document-desk/scripts/lib/options.js";
import type { Job } from "./job.js";

export function modelFor(provider: string | undefined, job: Job): { name: string } {
  if (provider) return providerModel(provider, { stream: false });
  return scriptedModel(({ messages }) => analyst(job, messages.at(-1)?.text ?? ""));
}

/** The calls that a good model makes. Like one, it goes by the live context and by the replies. */
async function* analyst(job: Job, liveContext: string): Calls<string> {
  const input = /^- (\/inbox\/.*) \(.*, new\)$/m.exec(liveContext)?.[1];
  if (!input) return "The file did not reach me.";
  yield { tool: "describe", input: { path: input } };
  const isReuse = job.number > 1 && liveContext.includes(SCRIPT);
  if (!isReuse) for (const script of briefScripts()) yield { tool: "write_file", input: script };
  const { text, choices, brief: made } = yield* brief({ ...job.options, input, output: "/out/brief.pdf" });
  if (made) return `${made.caption}\n${text}\nI ${isReuse ? "reused" : "wrote and kept"} ${SCRIPT}.`;
  return [text, ...choices.map((choice) => `  ${choice.label}: add ${flagsOf(choice)}`)].join("\n");
}

/** How to give an answer on the command line. */
function flagsOf({ options }: Choice): string {
  const flagOf = (key: string): string => key.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`);
  const quoted = (value: string): string => (/^[\w.,-]+$/.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`);
  return Object.entries(options)
    .map(([key, value]) => `--${flagOf(key)} ${quoted(String(value))}`)
    .join(" ");
}

// One message, in a process that starts with nothing but the store on disk.
import { mkdirSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { basename, join } from "node:path";
import { defineWorkingEnvironment, type Presentation, type Workbench } from "foundry-workbench";
import { directoryPersistence } from "foundry-workbench/persistence";
import { documents, spreadsheets } from "foundry-workbench/stdlib";
import { runFoundryTurn } from "foundry-workbench/testing";
import { chosenProvider } from "../document-desk/provider.js";
import type { Job } from "./job.js";
import { modelFor } from "./model.js";
import { showSteps } from "./steps.js";

/** Where `main.ts` listens for the paths of what was delivered. */
const DELIVERIES = 3;
const NO_PROVIDER =
  "No provider's key is set, so a scripted model makes the calls. Every figure is still computed from the file.";

const job: Job = JSON.parse(process.argv[2] ?? "");

function deliver({ name, bytes }: Presentation): void {
  mkdirSync(job.outbox, { recursive: true });
  writeFileSync(join(job.outbox, name), bytes);
  writeSync(DELIVERIES, `${join(job.outbox, name)}\n`);
}

const workbench: Workbench = defineWorkingEnvironment({
  persistence: directoryPersistence({ dir: job.store, scope: "agent" }),
  options: { stdlib: [documents(), spreadsheets()], onPresent: deliver },
  mount: { prime: false },
});

const provider = chosenProvider();
if (job.number === 1) console.log(provider ? `Model: ${provider}.` : NO_PROVIDER);
console.log(`\nMessage ${job.number}: ${job.text}`);

const name = basename(job.file);
const options = Object.keys(job.options).length > 0 ? ` Use the options ${JSON.stringify(job.options)}.` : "";
const { text } = await runFoundryTurn(
  {
    model: modelFor(provider, job),
    systemPrompt:
      "You are an analyst. Keep your script as /scripts/summarise.ts, and present the result as /out/brief.pdf.",
    workingEnvironment: workbench,
    configure(agent, context) {
      workbench.configure(agent, context);
      agent.addSubscriber(showSteps);
    },
  },
  {
    message: [
      { type: "text", text: `${job.text} The file is ${name}, in /inbox.${options}` },
      {
        type: "document",
        name,
        source: { type: "base64", media_type: "application/octet-stream", data: readFileSync(job.file, "base64") },
      },
    ],
    onEvent({ type, data }) {
      const { path, files, error } = data as { path?: string; files?: number; error?: string };
      if (type === "workbench.restore") console.log(`  process ${process.pid} opened a tree of ${files} files`);
      if (type === "workbench.attachment")
        console.log(path ? `  mounted ${path}` : `  could not mount ${name}: ${error}`);
    },
  },
);
console.log(`  agent: ${text.replaceAll("\n", "\n         ")}`);

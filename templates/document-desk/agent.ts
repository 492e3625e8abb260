import { posix } from "node:path";
import { mountWorkingEnvironment, type WorkingEnvironment } from "foundry-workbench";
import { Displaymanager, Glove, type IGloveRunnable, type ModelAdapter, type StoreAdapter } from "glove-core";
import type { Inbox } from "./inbox.js";

const SYSTEM_PROMPT = `You work at a document desk. The user's uploads are in /inbox.
Work in files and scripts, and hand over each finished file with present.
To change a workbook, Word file or deck, edit it into /out: don't make it anew. The user is shown what changed.
Give each deliverable a name of its own, unless it corrects an earlier one.
Reply briefly, in plain text: the page does not show Markdown.
To offer answers to a question, end your reply with a line for each that starts with "→ ". They become buttons.`;
const MOST_RENAMED = 10;

interface AgentParts {
  env: WorkingEnvironment;
  model: ModelAdapter;
  store: StoreAdapter;
  inbox: Inbox;
}

export function createAgent({ env, model, store, inbox }: AgentParts): IGloveRunnable {
  const agent = new Glove({
    store,
    model,
    displayManager: new Displaymanager(),
    systemPrompt: SYSTEM_PROMPT,
    serverMode: true,
    compaction_config: { compaction_instructions: "Keep the request, the files made and what each script does." },
  }).build();
  agent.addContextProvider(() => newerUploads(inbox));
  return mountWorkingEnvironment(agent, { env });
}

async function newerUploads(inbox: Inbox): Promise<string | null> {
  const renamed = (await inbox.uploads()).filter(({ path, name }) => posix.basename(path) !== name);
  const lines = renamed.slice(0, MOST_RENAMED).map(({ path, name }) => `- ${path} is a later upload of ${name}`);
  return lines.length > 0 ? `Use the newest upload of a name, and say so. Newest first:\n${lines.join("\n")}` : null;
}

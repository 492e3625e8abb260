import { mountWorkingEnvironment, type Vfs, type WorkingEnvironment } from "foundry-workbench";
import { Displaymanager, Glove, type IGloveRunnable, type ModelAdapter, type StoreAdapter } from "glove-core";
import { providerModel } from "./provider.js";
import { scriptedAnalyst } from "./scripted.js";

const SYSTEM_PROMPT = `You work at a document desk. The user's uploads are in /inbox.
Work in files and scripts, and hand over each finished file with present.
Reply briefly, in plain text: the page does not show Markdown.`;

export function modelFor(provider: string | undefined, tree: Vfs): ModelAdapter {
  return provider ? providerModel(provider, { stream: true }) : scriptedAnalyst(tree);
}

export function createAgent(env: WorkingEnvironment, model: ModelAdapter, store: StoreAdapter): IGloveRunnable {
  const agent = new Glove({
    store,
    model,
    displayManager: new Displaymanager(),
    systemPrompt: SYSTEM_PROMPT,
    serverMode: true,
    compaction_config: { compaction_instructions: "Keep the request, the files made and what each script does." },
  }).build();
  return mountWorkingEnvironment(agent, { env });
}

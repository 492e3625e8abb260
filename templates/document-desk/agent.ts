import { mountWorkingEnvironment, type Vfs, type WorkingEnvironment } from "foundry-workbench";
import {
  createAdapter,
  Displaymanager,
  Glove,
  type IGloveRunnable,
  type ModelAdapter,
  providers,
  type StoreAdapter,
} from "glove-core";
import { scriptedAnalyst } from "./scripted.js";

const SYSTEM_PROMPT = `You work at a document desk. The user's uploads are in /inbox.
Work in files and scripts, and hand over each finished file with present.
Reply briefly, in plain text: the page does not show Markdown.`;

/** The provider that WORKBENCH_PROVIDER names, or else the first of glove-core's whose API key is set. */
export function chosenProvider(): string | undefined {
  const hasKey = (variable: string): boolean => variable.endsWith("_API_KEY") && Boolean(process.env[variable]);
  return process.env.WORKBENCH_PROVIDER || Object.values(providers).find(({ envVar }) => hasKey(envVar))?.id;
}

export function modelFor(provider: string | undefined, tree: Vfs): ModelAdapter {
  if (!provider) return scriptedAnalyst(tree);
  const { WORKBENCH_MODEL: model, WORKBENCH_BASE_URL: baseURL } = process.env;
  return createAdapter({ provider, stream: true, maxTokens: 8192, model: model || undefined, baseURL });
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

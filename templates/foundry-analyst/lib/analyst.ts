// The agent's fields. Nothing here imports Foundry, so `runFoundryTurn` can run them in a test.
import { Effect } from "effect";
import type { Assembly } from "foundry-workbench";
import { chatModel } from "./models.js";
import { Transcript } from "./transcript.js";
import { workbench } from "./workbench.js";

/** For `defineMemory`. A note is a file in the agent's tree, so its scripts and its REPL can read it too. */
export const notes = {
  description: "Notes that the analyst keeps between conversations",
  resources: {
    access: "curator" as const,
    adapter: (context: Pick<Assembly, "request">) =>
      Effect.sync(() => workbench.resources(context, { schema: {}, root: "/memory" })),
  },
};

export const analyst = {
  description: "Produces briefs, workbooks and decks as files",
  systemPrompt: `You are an analyst. Work in files and scripts, and hand over each finished file with present.
/corpus has our reference material: follow /corpus/house-style.md.
Keep what you should know next time in /memory, and look there before you ask the user.`,
  model: chatModel,
  runTimeoutMs: 15 * 60_000,
  store: ({ conversationId }: { conversationId: string }) => new Transcript(conversationId),
  workingEnvironment: workbench,
  repl: (_agent: unknown, assembly: Assembly) => workbench.repl(assembly),
  configure: workbench.configure,
};

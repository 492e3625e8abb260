import { composeAgent, defineAgent } from "glove-foundry";
import { chatModel } from "../../lib/models.js";
import { Transcript } from "../../lib/transcript.js";
import { workbench } from "../../lib/workbench.js";
import notes from "./memory/notes.memory.js";

export default defineAgent({
  description: "Produces briefs, workbooks and decks as files",
  systemPrompt: `You are an analyst. Work in files and scripts, and hand over each finished file with present.
/corpus has our reference material: follow /corpus/house-style.md.
Keep what you should know next time in /memory, and look there before you ask the user.`,
  model: chatModel,
  store: ({ conversationId }) => new Transcript(conversationId),
  components: composeAgent(notes),
  memory: [notes],
  workingEnvironment: workbench,
  repl: (_agent, assembly) => workbench.repl(assembly),
  configure: workbench.configure,
  runTimeoutMs: 15 * 60_000,
  // This counts the tokens spent over all calls, not the size of the context. The default, 100,000, would summarise
  // an ordinary job after about nine calls. This allows 25 to 50, by when the context has 60,000 to 120,000 tokens.
  compactionLimit: 2_000_000,
  compactionInstructions:
    "Keep the request, the paths of the files made, what each script does and what is left to do.",
});

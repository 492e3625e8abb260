import { resolved } from "../../persistence/effects.js";
import type { ReplSpec } from "../foundry/define-repl.js";
import type { Assembly } from "../foundry/types.js";
import { messageOf } from "../support/errors.js";
import { refusal } from "./foundry-checks.js";
import type { TurnContext, TurnGlove } from "./foundry-types.js";

export interface GloveSettings {
  model: object | undefined;
  systemPrompt: string | undefined;
  store: object | undefined;
  compactionLimit: number | undefined;
  compactionInstructions: string | undefined;
  maxTurns: number | undefined;
}

const NO_MODEL = {
  name: "none",
  setSystemPrompt(): void {},
  prompt: () => Promise.reject(refusal("its run handler calls defaultRun, and it has no model")),
};

export async function buildGlove(settings: GloveSettings): Promise<TurnGlove> {
  // Its main entry also loads every provider's SDK, which takes longer than all the rest of a message.
  const [{ Glove }, { Displaymanager }] = await Promise.all([
    import("glove-core/glove"),
    import("glove-core/display-manager"),
  ]).catch((cause: unknown) => {
    throw new Error("runFoundryTurn needs the package glove-core: npm install glove-core", { cause });
  });
  const { compactionLimit, maxTurns } = settings;
  return new Glove({
    store: settings.store as never,
    model: (settings.model ?? NO_MODEL) as never,
    displayManager: new Displaymanager(),
    systemPrompt: settings.systemPrompt ?? "",
    serverMode: true,
    compaction_config: {
      compaction_instructions:
        settings.compactionInstructions ?? "Keep the request, the files made and what each script does.",
      ...(compactionLimit !== undefined && { compaction_context_limit: compactionLimit }),
      ...(maxTurns !== undefined && { max_turns: maxTurns }),
    },
  }).build() as unknown as TurnGlove;
}

interface LiveTool {
  name: string;
  description: string;
  run(input: unknown): Promise<{ status: string; data: unknown; message?: string }>;
}
type Selected = LiveTool | { tool: LiveTool; name?: string };

export async function mountRepl(spec: ReplSpec, assembly: Assembly, context: TurnContext): Promise<void> {
  const { language, session, mount } = spec;
  if (language !== "javascript") throw new Error(`runFoundryTurn mounts only a JavaScript REPL, not ${language}`);
  const { glove, workingEnvironment, vfs } = context;
  const programmatic = spec.programmaticTools as { select(context: object): Selected[] } | undefined;
  const selected = await resolved(
    programmatic?.select({ assembly, glove, tools: [...glove.tools], apps: [], workingEnvironment, vfs }) ?? [],
  );
  for (const selection of selected) register(session, "tool" in selection ? selection : { tool: selection });
  const { mountJs } = await import("glove-js");
  mountJs(glove as never, { session, ...mount, exclusive: false } as never);
  const data = { language, frame: mount?.frame ?? "repl", programmaticTools: selected.length };
  context.emit({ type: "foundry.repl.mounted", data });
}

function register(session: object, { tool, name = tool.name }: { tool: LiveTool; name?: string }): void {
  async function call(input: unknown): Promise<unknown> {
    const { status, data, message } = await tool.run(input);
    if (status !== "success") throw new Error(message ?? `${tool.name} failed`);
    return data;
  }
  try {
    (session as { register(fn: object): void }).register({ name, description: tool.description, call });
  } catch (error) {
    throw refusal(
      `the REPL can't take the tool ${name}: ${messageOf(error)} Select { tool, name } to rename it.`,
      error,
    );
  }
}

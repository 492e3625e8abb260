import { partsOf } from "../environment/create.js";
import type { WorkingEnvironment } from "../environment/types.js";
import type { Tool } from "../verbs/types.js";

/** What we use of a glove-core agent. */
export interface MountableAgent {
  fold(tool: Tool): unknown;
  getSystemPrompt?(): string;
  setSystemPrompt?(prompt: string): unknown;
  addContextProvider?(provider: () => Promise<string | null>): unknown;
}

export interface MountOptions {
  env: WorkingEnvironment;
  /** Default true: puts the preamble before the system prompt. */
  prime?: boolean | undefined;
  toolPrefix?: string | undefined;
  /** Default true: tells the model what is in the tree before each call. */
  liveContext?: boolean | undefined;
}

/**
 * Gives an agent the environment's verbs, a preamble and live context.
 *
 * @example mountWorkingEnvironment(agent, { env: await createWorkingEnvironment() })
 */
export function mountWorkingEnvironment<Agent extends MountableAgent>(agent: Agent, options: MountOptions): Agent {
  partsOf(options.env);
  for (const tool of options.env.toolsWithPrefix(options.toolPrefix ?? "")) agent.fold(tool);
  inform(agent, options);
  return agent;
}

/** The part of mounting that is not the verbs. Under Foundry, which folds those itself, `configure` does it. */
export function inform(agent: Omit<MountableAgent, "fold">, options: MountOptions): void {
  const parts = partsOf(options.env);
  const prompt = agent.getSystemPrompt?.();
  if (options.prime !== false && prompt !== undefined)
    agent.setSystemPrompt?.(parts.withPreamble(prompt, options.toolPrefix));
  if (options.liveContext !== false) agent.addContextProvider?.(parts.liveContext);
}

import { isStepCount, type ModelMessage, type Tool as SdkTool } from "ai";
import { partsOf } from "../environment/create.js";
import type { WorkingEnvironment } from "../environment/types.js";
import { settleLimits } from "../support/options.js";
import { Turns } from "../support/slots.js";
import { attachImage } from "../verbs/extras.js";
import { agentWith } from "./conversation.js";
import { sdkToolOf, type ToolReply } from "./tool.js";

export interface AiSdkOptions {
  /** Your own, which follow ours. */
  instructions?: string | undefined;
  /** Default true: `view_image` shows the model pictures and pages. Turn it off for a model that can't see. */
  pictures?: boolean | undefined;
  /** Default 100. The SDK's own default ends a job after its first tool call. */
  maxSteps?: number | undefined;
  toolPrefix?: string | undefined;
}

/** Options of `generateText`, `streamText` and `ToolLoopAgent`. */
export interface AiSdkSettings {
  tools: Record<string, SdkTool<unknown, ToolReply>>;
  instructions: string;
  stopWhen: ReturnType<typeof isStepCount>;
  /** Tells the model what is in the tree, at the start of each request. */
  prepareStep(step: { stepNumber: number; messages: ModelMessage[] }): Promise<{ messages: ModelMessage[] }>;
}

/**
 * Turns an environment into the AI SDK's tools and instructions.
 *
 * @example await generateText({ model, prompt: "Total the sales by region", ...forAiSdk(env) })
 */
export function forAiSdk(env: WorkingEnvironment, options: AiSdkOptions = {}): AiSdkSettings {
  const parts = partsOf(env);
  const types = { instructions: "string", pictures: "boolean", toolPrefix: "string" } as const;
  const { maxSteps } = settleLimits("forAiSdk", options, { limits: { maxSteps: 100 }, types });
  const { instructions = "", pictures = true, toolPrefix = "" } = options;
  const callbacks = { ...parts.callbacks, vision: parts.callbacks.vision ?? (pictures ? attachImage : undefined) };
  const ours = new WeakSet<ModelMessage>();
  const agentOf = (messages: ModelMessage[]): unknown =>
    agentWith(
      instructions,
      messages.filter((message) => !ours.has(message)),
    );
  const setting = { turns: new Turns(), agentOf };
  return {
    tools: Object.fromEntries(
      parts.toolsFor(callbacks).map((tool) => [toolPrefix + tool.name, sdkToolOf(tool, setting)]),
    ),
    instructions: parts.withPreamble(instructions, toolPrefix, callbacks).trimEnd(),
    stopWhen: isStepCount(maxSteps),
    async prepareStep({ stepNumber, messages }) {
      const content = stepNumber === 0 ? await parts.liveContext() : null;
      if (content === null) return { messages };
      const note = { role: "user", content } as const;
      ours.add(note);
      return { messages: [...messages, note] };
    },
  };
}

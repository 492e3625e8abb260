// What a verb gives beside its reply, for a caller that can pass it on: a picture, or the place of a delivered file.
import { AsyncLocalStorage } from "node:async_hooks";
import type { Vision } from "./context.js";
import type { Tool, ToolResult } from "./types.js";

export interface Extras {
  /** Where `present` wrote its file. */
  file?: string;
  image?: { base64: string; mediaType: string };
}

const extrasOfCall = new AsyncLocalStorage<Extras>();

export function attach(extras: Extras): void {
  Object.assign(extrasOfCall.getStore() ?? {}, extras);
}

/** For a model that can see: the image goes back to it with the reply. */
export const attachImage: Vision = {
  describe({ bytes, mediaType }) {
    attach({ image: { base64: Buffer.from(bytes).toString("base64"), mediaType } });
    return "Here is the image. Answer your question from it.";
  },
};

export async function callVerb(
  tool: Tool,
  input: unknown,
  signal: AbortSignal | undefined,
  agent?: unknown,
): Promise<ToolResult & Extras> {
  const extras: Extras = {};
  return { ...(await extrasOfCall.run(extras, () => tool.do(input, undefined, agent, signal))), ...extras };
}

export function replyText({ message, data, file }: ToolResult & Extras): string {
  return [message, data, file && `It is in ${file}`].filter(Boolean).join("\n");
}

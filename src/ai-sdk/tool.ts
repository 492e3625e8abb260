import { jsonSchema, type ModelMessage, type Tool as SdkTool } from "ai";
import type { Turns } from "../support/slots.js";
import { callVerb, replyText } from "../verbs/extras.js";
import type { Tool } from "../verbs/types.js";

/** A tool's output in the AI SDK's steps and UI messages. It is plain JSON, so a chat that is stored keeps it. */
export interface ToolReply {
  ok: boolean;
  text: string;
  /** What `view_image` shows the model. */
  image?: { base64: string; mediaType: string };
}

export interface ToolSetting {
  /** The SDK starts all the calls of a step at once, but a model that writes a script and runs it means them in order. */
  turns: Turns;
  /** The conversation as the verbs read it. */
  agentOf(messages: ModelMessage[]): unknown;
}

export function sdkToolOf(tool: Tool, { turns, agentOf }: ToolSetting): SdkTool<unknown, ToolReply> {
  return {
    description: tool.description,
    // With no validator, since the verb's own checks forgive more and explain better.
    inputSchema: jsonSchema(tool.jsonSchema),
    async execute(input, { abortSignal, messages }): Promise<ToolReply> {
      const result = await turns.take(() => callVerb(tool, input, abortSignal, agentOf(messages)));
      abortSignal?.throwIfAborted();
      return { ok: result.status === "success", text: replyText(result), ...(result.image && { image: result.image }) };
    },
    toModelOutput({ output: { ok, text, image } }) {
      if (!image) return { type: ok ? "text" : "error-text", value: text };
      const picture = { type: "file", mediaType: image.mediaType, data: { type: "data", data: image.base64 } } as const;
      return { type: "content", value: [{ type: "text", text }, picture] };
    },
  };
}

import type { Vision } from "foundry-workbench";
import { type ContentPart, createAdapter, type ModelAdapter } from "glove-core";

/** With no base URL or key of ours, glove-core calls the provider itself, with the key in its usual variable. */
function connect(model: string | undefined): ModelAdapter {
  const { MODEL_PROVIDER, MODEL_BASE_URL, MODEL_API_KEY } = process.env;
  return createAdapter({
    provider: MODEL_PROVIDER || "anthropic",
    model: model || undefined,
    baseURL: MODEL_BASE_URL || undefined,
    apiKey: MODEL_API_KEY || undefined,
    maxTokens: 8192,
  });
}

export function chatModel(): ModelAdapter {
  return connect(process.env.MODEL);
}

/** Lets the agent look at its pages with `view_image`, if VISION_MODEL names a model that can see. */
export function visionModel(): Vision | undefined {
  const model = process.env.VISION_MODEL;
  if (!model) return undefined;
  return {
    async describe({ bytes, mediaType, prompt, signal }) {
      const content: ContentPart[] = [
        {
          type: "image",
          source: { type: "base64", media_type: mediaType, data: Buffer.from(bytes).toString("base64") },
        },
        { type: "text", text: prompt },
      ];
      const reply = await connect(model).prompt(
        { messages: [{ sender: "user", text: prompt, content }] },
        async () => {},
        signal,
      );
      return reply.messages.map(({ text }) => text).join("\n");
    },
  };
}

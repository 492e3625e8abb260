import type { ModelAdapter, ModelPromptResult } from "glove-core";

/** For one task. */
export interface Caps {
  turns: number;
  dollars: number;
  /** Dollars for a million tokens. */
  price: { input: number; output: number };
}

export interface Usage {
  /** The requests that the model answered. */
  turns: number;
  dollars: number;
  stoppedBy?: "the turn cap" | "the cost cap";
  /** What the provider said, if a request failed. */
  providerError?: string;
}

/** Counts a model's turns and cost, and ends the attempt in its place once a cap is reached or the provider fails. */
export function metered(model: ModelAdapter, caps: Caps): { model: ModelAdapter; usage: Usage } {
  const usage: Usage = { turns: 0, dollars: 0 };
  const end: ModelPromptResult = { messages: [{ sender: "agent", text: "Stopped." }], tokens_in: 0, tokens_out: 0 };
  const prompt: ModelAdapter["prompt"] = async (...request) => {
    if (usage.turns >= caps.turns) usage.stoppedBy = "the turn cap";
    if (usage.dollars >= caps.dollars) usage.stoppedBy = "the cost cap";
    if (usage.stoppedBy || usage.providerError) return end;
    try {
      const reply = await model.prompt(...request);
      usage.turns++;
      usage.dollars += (reply.tokens_in * caps.price.input + reply.tokens_out * caps.price.output) / 1e6;
      return reply;
    } catch (error) {
      usage.providerError = String(error);
      return end;
    }
  };
  return { usage, model: { name: model.name, prompt, setSystemPrompt: (text) => model.setSystemPrompt(text) } };
}

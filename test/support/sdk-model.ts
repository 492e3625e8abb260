import { simulateReadableStream } from "ai";
import { MockLanguageModelV4 } from "ai/test";

/** The AI SDK's own mock model. Each step is a list of [tool, input], and after the last it says "Done." */
export function sdkModel(...steps) {
  const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
  let [step, id] = [0, 0];
  function next() {
    const calls = (steps[step++] ?? []).map(([toolName, input]) => ({
      ...{ type: "tool-call", toolCallId: `call-${id++}`, toolName },
      input: JSON.stringify(input),
    }));
    return { calls, finishReason: { unified: calls.length > 0 ? "tool-calls" : "stop" } };
  }
  return new MockLanguageModelV4({
    async doGenerate() {
      const { calls, finishReason } = next();
      return {
        content: calls.length > 0 ? calls : [{ type: "text", text: "Done." }],
        finishReason,
        usage,
        warnings: [],
      };
    },
    async doStream() {
      const { calls, finishReason } = next();
      const text = ["text-start", "text-delta", "text-end"].map((type) => ({ type, id: "t", delta: "Done." }));
      const chunks = [...(calls.length > 0 ? calls : text), { type: "finish", finishReason, usage }];
      return { stream: simulateReadableStream({ chunks }) };
    },
  });
}

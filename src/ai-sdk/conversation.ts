// `present` takes a figure from the person, or from another tool, as given. It reads them as glove-core keeps them.
import type { ModelMessage } from "ai";
import type { ToldAgent, ToldMessage } from "../verbs/told.js";

function toldIn({ role, content }: ModelMessage): ToldMessage {
  if (typeof content === "string") return { sender: role === "system" ? "user" : role, text: content };
  if (role !== "tool") return { sender: role, content: content.filter((part) => part.type === "text") };
  const results = content.filter((part) => part.type === "tool-result");
  return {
    sender: role,
    tool_results: results.map((part) => ({ tool_name: part.toolName, result: { data: part.output } })),
  };
}

export function agentWith(instructions: string, messages: ModelMessage[]): ToldAgent {
  return { getSystemPrompt: () => instructions, store: { getMessages: async () => messages.map(toldIn) } };
}

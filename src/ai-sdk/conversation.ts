// The verbs read a conversation as glove-core keeps it: for the figures that the person gave, and the files already read.
import type { ModelMessage } from "ai";
import type { ToldAgent, ToldMessage } from "../verbs/told.js";

function toldIn({ role, content }: ModelMessage): ToldMessage {
  if (typeof content === "string") return { sender: role === "system" ? "user" : role, text: content };
  if (role === "user") return { sender: role, content: content.filter((part) => part.type === "text") };
  if (role === "assistant") {
    const calls = content.filter((part) => part.type === "tool-call");
    return { sender: role, tool_calls: calls.map((part) => ({ tool_name: part.toolName, input_args: part.input })) };
  }
  const results = content.filter((part) => part.type === "tool-result");
  return {
    sender: role,
    tool_results: results.map((part) => ({ tool_name: part.toolName, result: { data: part.output } })),
  };
}

export function agentWith(instructions: string, messages: ModelMessage[]): ToldAgent {
  return { getSystemPrompt: () => instructions, store: { getMessages: async () => messages.map(toldIn) } };
}

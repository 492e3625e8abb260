import type { VerbCall } from "./verb.js";

/** What we use of a glove-core agent, which hands itself to each tool. */
export interface ToldAgent {
  getSystemPrompt?(): string;
  store?: { getMessages?(): Promise<ToldMessage[]> };
}

export interface ToldMessage {
  sender: string;
  text?: string;
  content?: Array<{ text?: string }>;
  tool_calls?: Array<{ tool_name: string; input_args?: unknown }>;
  tool_results?: Array<{ tool_name: string; result?: { data?: unknown } }>;
  framework_context?: string;
  is_compaction?: boolean;
  is_compaction_request?: boolean;
}

/** These only show the agent the tree, or its own words back. They may have a prefix. */
const OWN_TOOL =
  /(?:^|[^a-z])(write_file|edit_file|read_file|run_script|run_tests|describe|present|history|diff|grep|ls|undo|redo|execute_js)$/;
/** The latest of a long conversation. */
const MAX_CHARACTERS = 500_000;

function wordsIn(message: ToldMessage): string[] {
  const { sender, text = "", content = [], tool_results: results } = message;
  if (results)
    return results.flatMap(({ tool_name: name, result }) =>
      OWN_TOOL.test(name) ? [] : (JSON.stringify(result?.data)?.replaceAll("\\n", "\n") ?? []),
    );
  const isPersons =
    sender === "user" &&
    message.framework_context !== "runtime" &&
    !message.is_compaction &&
    !message.is_compaction_request;
  return isPersons ? [text, ...content.map((part) => part.text ?? "")] : [];
}

/** What the agent was told: by the person, its system prompt and other tools. Undefined if neither it nor the host says. */
export async function toldTo({ agent, callbacks }: VerbCall): Promise<string[] | undefined> {
  const glove = agent as ToldAgent | undefined;
  const [given, messages] = await Promise.all([callbacks.userMessages?.(), glove?.store?.getMessages?.()]);
  if (!given && !messages) return undefined;
  const said = [...(messages ?? []).flatMap(wordsIn), ...(given ?? [])].join("\n");
  return [glove?.getSystemPrompt?.() ?? "", said.slice(-MAX_CHARACTERS)];
}

/** Whether the agent's history has it reading a file. */
export async function hasRead(agent: unknown, path: string): Promise<boolean> {
  const messages = (await (agent as ToldAgent | undefined)?.store?.getMessages?.()) ?? [];
  return messages
    .flatMap(({ tool_calls: calls = [] }) => calls)
    .some(({ tool_name: name, input_args: input }) => /read(_file)?$/.test(name) && Object(input).path === path);
}

/** One move of a scripted model: a tool call. */
export interface ScriptedCall {
  tool: string;
  input?: unknown;
}

export interface ScriptedResult {
  status: string;
  data: string;
  message?: string;
}

/** A message of glove-core's, as far as a model looks at it. */
export interface ModelMessage {
  sender: "user" | "agent";
  text: string;
  framework_context?: string;
  tool_calls?: Array<{ id?: string; tool_name: string; input_args: unknown }>;
  tool_results?: Array<{ tool_name: string; result: { status: string; data?: unknown; message?: string } }>;
}

export interface ModelRequest {
  systemPrompt: string;
  messages: ModelMessage[];
  /** The names of the tools on offer. */
  tools: string[];
}

type Moves =
  | Generator<ScriptedCall, string | undefined, ScriptedResult>
  | AsyncGenerator<ScriptedCall, string | undefined, ScriptedResult>;

/** A list of calls, with a string for the final reply. Or a generator that is given each call's result. */
export type Script = ReadonlyArray<ScriptedCall | string> | ((request: ModelRequest) => Moves);

export interface ScriptedModel {
  name: string;
  /** Every request so far. */
  readonly requests: ModelRequest[];
  /** Every call's result so far. */
  readonly results: ScriptedResult[];
  setSystemPrompt(prompt: string): void;
  prompt(
    request: { messages: ModelMessage[]; tools?: Array<{ name: string }> },
    notify?: (event: never, data: never) => unknown,
  ): Promise<{
    messages: Array<Pick<ModelMessage, "sender" | "text" | "tool_calls">>;
    tokens_in: number;
    tokens_out: number;
  }>;
}

/**
 * A glove-core model that follows a script, from its start for each message. It needs no key.
 *
 * @example
 * const model = scriptedModel(function* () {
 *   const listing = yield { tool: "ls", input: { path: "/inbox" } };
 *   return `You sent: ${listing.data}`;
 * });
 */
export function scriptedModel(script: Script): ScriptedModel {
  const requests: ModelRequest[] = [];
  const results: ScriptedResult[] = [];
  let systemPrompt = "";
  let moves: Moves | undefined;
  return {
    name: "scripted",
    requests,
    results,
    setSystemPrompt(prompt) {
      systemPrompt = prompt;
    },
    async prompt({ messages, tools = [] }, notify) {
      const request = { systemPrompt, messages: [...messages], tools: tools.map(({ name }) => name) };
      requests.push(request);
      const last = messages.findLast((message) => !message.framework_context);
      const result = last?.tool_results?.[0]?.result as ScriptedResult | undefined;
      if (result) results.push(result);
      if (!result || !moves) moves = typeof script === "function" ? script(request) : inOrder(script);
      const { done, value } = await (result ? moves.next(result) : moves.next());
      const message = done
        ? { text: value ?? "Done." }
        : {
            text: "",
            tool_calls: [{ id: `call_${requests.length}`, tool_name: value.tool, input_args: value.input ?? {} }],
          };
      await notify?.("model_response" as never, { ...message, tokens_in: 0, tokens_out: 0 } as never);
      return { messages: [{ sender: "agent", ...message }], tokens_in: 0, tokens_out: 0 };
    },
  };
}

function* inOrder(
  steps: ReadonlyArray<ScriptedCall | string>,
): Generator<ScriptedCall, string | undefined, ScriptedResult> {
  for (const step of steps) {
    if (typeof step === "string") return step;
    yield step;
  }
  return undefined;
}

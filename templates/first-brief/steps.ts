const MAX_LINES = 3;
const MAX_LINE_LENGTH = 150;

interface Step {
  tool_calls?: Array<{ tool_name: string; input_args: { path?: string; args?: object } }>;
  result?: { status: string; data?: unknown; message?: string };
}

/** A glove-core subscriber that prints each tool call and the start of its reply. */
export const showSteps = {
  async record(event: string, { tool_calls: calls = [], result }: Step): Promise<void> {
    for (const { tool_name: name, input_args: input } of event.startsWith("model_response") ? calls : []) {
      console.log(`  > ${[name, input.path, JSON.stringify(input.args)].filter(Boolean).join(" ")}`);
    }
    if (event !== "tool_use_result" || !result) return;
    const lines = String(result.status === "success" ? result.data : `error: ${result.message}`).split("\n", MAX_LINES);
    for (const line of lines)
      console.log(`      ${line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line}`);
  },
};

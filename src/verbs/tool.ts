import { messageOf } from "../support/errors.js";
import { EnvLimitError } from "../workspace/limits.js";
import type { VerbContext } from "./context.js";
import { parseInput, schemaOf } from "./input.js";
import { budgetOf, cut, less, partOfBudget } from "./reply/budget.js";
import { withPathHint } from "./reply/path-hints.js";
import type { Tool, ToolResult, VerbEvent } from "./types.js";
import { type Verb, type VerbCall, VerbFailure } from "./verb.js";

export interface ToolHost {
  context: VerbContext;
  onVerb(event: VerbEvent): void;
  /** Takes in what has reached the tree since the last call, such as new rules. */
  catchUp(): Promise<void>;
  /** What the model must be told now, such as a conflict with another run. Each is given once. */
  takeNotices(): string[];
}

export function toolOf(verb: Verb, host: ToolHost): Tool {
  const { name, description, mutates } = verb;
  return {
    name,
    description,
    jsonSchema: schemaOf(verb) as Record<string, unknown>,
    mutates,
    async do(input, _display, agent, signal) {
      const { gateway } = host.context;
      const [started, mutations] = [performance.now(), gateway.mutations];
      const result = await perform(verb, host, input, { agent, signal });
      const durationMs = Math.round(performance.now() - started);
      host.onVerb({ name, ok: result.status === "success", durationMs, mutated: gateway.mutations > mutations });
      return result;
    },
  };
}

async function perform(
  verb: Verb,
  host: ToolHost,
  given: unknown,
  { agent, signal }: Pick<VerbCall, "agent" | "signal">,
): Promise<ToolResult> {
  const { context } = host;
  const whole = budgetOf(context.gateway.limits);
  let [notices, budget] = ["", whole];
  try {
    await host.catchUp();
    const notes = host.takeNotices().map((notice) => `\nNote: ${notice}`);
    notices = cut(notes.join(""), partOfBudget(whole, 0.25));
    budget = less(whole, notices);
    if (signal?.aborted) throw new Error(`${verb.name} was cancelled before it started, and changed nothing.`);
    const reply = await verb.run(parseInput(verb, given), { ...context, agent, signal, budget });
    return { status: "success", data: cut(reply, budget) + notices };
  } catch (error) {
    if (error instanceof EnvLimitError) context.counters.limitHits++;
    const message = cut(await withPathHint(context.gateway.view, cut(messageOf(error), budget)), budget);
    const detail = error instanceof VerbFailure ? cut(error.detail, less(budget, `${message}\n`)) : "";
    return { status: "error", data: detail || null, message: message + notices };
  }
}

import { shown } from "../support/options.js";
import type { TurnAgent } from "./foundry-types.js";

const AGENT_BRAND = Symbol.for("glove-foundry-agent-definition");

/** An error for what would stop Foundry from loading or running an agent. */
export function refusal(reason: string, cause?: unknown): TypeError {
  return new TypeError(`Foundry would refuse this agent: ${reason}`, { cause });
}

/** The checks that Foundry makes before any message. */
export function checkDefinition(agent: TurnAgent): void {
  for (const key of ["input", "output"]) {
    if (key in agent) throw refusal(`it has a field called ${key}. To change the message, use run and ctx.defaultRun.`);
  }
  if (!agent.model && !agent.run) throw refusal("it has neither a model nor a run handler");
  const isWhole = AGENT_BRAND in agent || "description" in agent;
  if (isWhole && typeof agent.description !== "string")
    throw refusal(`description must be a string, got ${shown(agent.description)}`);
  if (isWhole && agent.model && agent.systemPrompt === undefined) throw refusal("it has a model and no systemPrompt");
  for (const key of ["runTimeoutMs", "maxConcurrentRuns"] as const) {
    const value = agent[key];
    if (value !== undefined && !(Number.isSafeInteger(value) && value > 0))
      throw refusal(`${key} must be a whole number above 0, got ${shown(value)}`);
  }
  const { components } = agent;
  if (components !== undefined && !(Array.isArray(components?.capabilities?.memory) && components.native)) {
    const got = Array.isArray(components) ? "a list" : "something else";
    throw refusal(`components must be what composeAgent(...parts) returns, got ${got}`);
  }
}

export function checkBrand(value: object | undefined, brand: symbol, field: string, factory: string): void {
  if (value && (value as Record<symbol, unknown>)[brand] !== true) throw refusal(`${field} must come from ${factory}`);
}

export function checkBuiltins(policy: object | undefined): void {
  if (policy === undefined || Array.isArray(policy)) return;
  const { allow, block, filter } = policy as Record<string, unknown>;
  if (Array.isArray(allow) || Array.isArray(block) || typeof filter === "function") return;
  throw refusal(`builtins is a list of names, or has one of allow, block and filter, got ${shown(policy)}`);
}

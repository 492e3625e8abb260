import { assertOneOf } from "../src/support/options.js";
import type { PersistenceContext, PersistenceScope } from "./types.js";

type IdName = "workspaceId" | "definitionId" | "agentId" | "conversationId";

/** The ids that set a scope's trees apart, outermost first. */
const IDS: Record<PersistenceScope, readonly IdName[]> = {
  workspace: ["workspaceId"],
  agent: ["workspaceId", "definitionId", "agentId"],
  conversation: ["workspaceId", "definitionId", "agentId", "conversationId"],
};

/** An adapter that was written for Foundry may have a `scope` that means something else. */
export function isScope(scope: unknown): scope is PersistenceScope {
  return Object.hasOwn(IDS, String(scope));
}

export function checkedScope(scope: PersistenceScope = "agent"): PersistenceScope {
  assertOneOf("scope", scope, Object.keys(IDS));
  return scope;
}

/** Such as `agent:acme:analyst:a1`. An id's own `:` and `%` are escaped, so no two owners share one. */
export function workspaceIdOf(scope: PersistenceScope, context: PersistenceContext): string {
  const ids = IDS[scope].map((name, index, names) => {
    const id = context?.[name];
    // A missing id would put every tenant that lacks it in one tree.
    if (typeof id !== "string" || (id === "" && index === names.length - 1)) {
      throw new TypeError(`scope "${scope}" needs the context's ${name} to be an id, got ${JSON.stringify(id)}`);
    }
    return id.replace(/[%:]/g, encodeURIComponent);
  });
  return [scope, ...ids].join(":");
}

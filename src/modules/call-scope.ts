import { AsyncLocalStorage } from "node:async_hooks";
import type { TreeChannel } from "../workspace/handle.js";

/** Who an adapter is working for: a run, or a verb such as `describe`. */
export interface CallScope {
  channel: TreeChannel;
  signal: AbortSignal;
  warn(message: string): void;
  conceal?(value: string): void;
}

/**
 * An adapter's closures serve every run, at once and even after one has ended, so the scope travels with each call.
 * One storage serves all environments, since Node's cost per promise grows with the number of them.
 */
const storage = new AsyncLocalStorage<{ owner: object; scope: CallScope }>();

export function inScope<Result>(owner: object, scope: CallScope, call: () => Result): Result {
  return storage.run({ owner, scope }, call);
}

export function currentScope(owner: object): CallScope | undefined {
  const current = storage.getStore();
  return current?.owner === owner ? current.scope : undefined;
}

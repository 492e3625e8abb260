import type { ResolvedImport } from "../../scripts/types.js";

/**
 * What code inside the context can ask of the outside. Bundles get it from `require("workbench:host")`; scripts
 * can't import it. Arguments and results are copied, and errors arrive as the context's own, with their `code`.
 *
 * Operations:
 * - `fs.<method>`: a method of `EnvFs`, on the run's view of the tree.
 * - `adapter`, with `[module, memberPath, args]`: an adapter's binding.
 * - `service.<name>`: a pure function of the worker, such as decoding text. It never reaches the host.
 */
export interface GuestHost {
  callSync(operation: string, args: readonly unknown[]): unknown;
  /** Calls start in the order made. The run doesn't end while one is pending, and using the promise as a value throws. */
  call(operation: string, args: readonly unknown[]): Promise<unknown>;
  /** Makes a promise throw, naming the missing `await` before `label`, when it is used as a value. */
  guard<Value>(promise: Promise<Value>, label: string): Promise<Value>;
  /** Keeps the run from ending until the returned function is called. */
  hold(): () => void;
  /** Throws a script's error into the run as if nothing had caught it. */
  fail(error: unknown): void;
}

/** What the linker needs from the rest of the guest. */
export interface LinkerHost {
  /** Throws if the import is unknown. */
  resolve(specifier: string, from: string): ResolvedImport;
  /** Evaluates a compiled module's `code`, an expression, with `path` as its file name in stack traces. */
  evaluate(code: string, path: string): unknown;
  /** The exports of a bundle or an adapter. Members may be getters that load a library. */
  provide(source: Extract<ResolvedImport, { kind: "bundle" | "adapter" }>): unknown;
}

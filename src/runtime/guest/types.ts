import type { ResolvedImport } from "../../scripts/types.js";
import type { OutputStream } from "../types.js";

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

/**
 * What the worker does for the guest. Values of the context go out freely, but what comes back is a primitive, or
 * bytes or a function that the context made.
 */
export interface PortOperations {
  /** Sends the parts of an encoded call, and gives its id. */
  call(parts: readonly unknown[]): number;
  /** Blocks until the reply has come. */
  await(id: number): void;
  /** The next part of a reply. */
  part(id: number): string | Uint8Array | undefined;
  service(name: string, args: readonly unknown[]): unknown;
  print(stream: OutputStream, text: string): void;
  evaluate(code: string, path: string): unknown;
  /** A built-in bundle's own name, or undefined for a library. */
  builtin(name: string): string | undefined;
  bundle(name: string): (require: (name: string) => unknown, module: object, exports: unknown) => void;
  /** Whether the innermost frame captured on `site` is in one of the script's own files. */
  isScript(site: object): boolean;
  now(): number;
  succeed(json: string | undefined): void;
  fail(message: string): void;
}

/** The guest's only hold on the worker. It throws an error as a string: its name, message and code, in JSON. */
export type Port = <Name extends keyof PortOperations>(
  name: Name,
  first?: Parameters<PortOperations[Name]>[0],
  second?: Parameters<PortOperations[Name]>[1],
) => ReturnType<PortOperations[Name]>;

/** What the worker's event loop does with the guest. Microtasks run between any two of these. */
export interface Guest {
  start(entry: string, argsJson: string): void;
  /** Settles the call whose reply has come. */
  deliver(id: number): void;
  /** How long until the next timer that the run should wait for, or -1 if there is none. */
  nextTimerMs(): number;
  fireTimer(): void;
  /** Fails the run with a rejection that nothing handled. */
  reject(reason: unknown): void;
  /** Ends the run, since nothing more can happen. */
  finish(): void;
}

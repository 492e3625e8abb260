import type { ResolvedImport } from "../scripts/types.js";
import type { Json } from "../vfs/types.js";
import type { EnvFs } from "../workspace/env-fs.js";

export type OutputStream = "stdout" | "stderr";

/** All that a running script can ask of the host. */
export interface RunHost {
  /** The run's own view of the tree. */
  readonly fs: EnvFs;
  /** What its adapter calls are given. It aborts when this try at the run ends. */
  readonly signal: AbortSignal;
  /** `from` is the importing file, or `/` for the entry. */
  resolve(specifier: string, from: string): Promise<ResolvedImport>;
  /** A mounted library's CommonJS text. `key` is the same for the same text, so that workers can cache it. */
  library(bundle: string): Promise<{ key: string; text(): Promise<string> }>;
  /** Calls an adapter's binding, such as `("documents", ["pdf", "create"], [...])`. */
  call(module: string, member: readonly string[], args: unknown[]): Promise<unknown>;
  output(stream: OutputStream, text: string): void;
  /**
   * The runner died under this run, or its worker is wanted. Drops its writes and output and returns true if it can
   * safely be run again, or returns false if it has made a call with effects outside the tree.
   */
  restart(): boolean;
}

export interface RunRequest {
  /** Runs with one owner share one turn in the queue, so a busy environment can't starve the others. */
  owner: object;
  /** The script, whose default export is called with `args`. */
  entry: string;
  args: Json;
  /** Counted from when the script starts, not while it waits its turn for a worker or behind others for a module. */
  timeoutMs: number;
  /** How long a stopped script gets to end before its worker is terminated, and then its runner killed. */
  graceMs: number;
  /** The most that a run may print, and the most that its result may take as JSON. */
  maxOutputBytes: number;
  /** Cancels the run, whether it is waiting or running. */
  signal: AbortSignal;
  host: RunHost;
}

export type RunFailure = "error" | "timeout" | "cancelled" | "memory" | "output" | "runner";

/** Once a run has its outcome, the runtime makes no more calls on its `RunHost`. */
export type RunOutcome =
  /** `json` is the result as JSON text, or undefined if the script returned nothing. */
  | { ok: true; json: string | undefined; durationMs: number }
  /** `error` is for the model: it names the limit or has the script's own stack frames, and never a host path. */
  | { ok: false; failure: RunFailure; error: string; durationMs: number };

export interface RunnerOptions {
  memoryMb: number;
  /** How long an unused runner stays. 0 keeps it. */
  idleTimeoutMs: number;
  readyTimeoutMs: number;
  onWarning(message: string): void;
}

/** An environment's way to the runner that it shares with the host's other environments. It owns nothing. */
export interface Runner {
  /** Never rejects. */
  run(request: RunRequest): Promise<RunOutcome>;
  /** Resolves when a worker is ready. */
  warmup(): Promise<void>;
}

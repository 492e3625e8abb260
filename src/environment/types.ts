import type { InstalledSkill } from "../modules/skills.js";
import type { Counters } from "../verbs/context.js";
import type { Tool } from "../verbs/types.js";
import type { Snapshot } from "../vfs/types.js";
import type { EnvFs } from "../workspace/env-fs.js";
import type { Limits } from "../workspace/limits.js";
import type { MountSource } from "./transfer.js";

export interface RunResult {
  ok: boolean;
  /** What the default export returned, as it comes back from JSON. */
  result: unknown;
  stdout: string;
  stderr: string;
  durationMs: number;
  error?: string;
  /** For `undo`. */
  runId: string;
}

export interface WorkingEnvironment {
  /** The verbs, ready for glove-core's `fold`. */
  readonly tools: Tool[];
  toolsWithPrefix(prefix: string): Tool[];
  /** The tree, under the same zones, limits and rules as the verbs. */
  readonly fs: EnvFs;
  readonly limits: Readonly<Limits>;
  /** By module name, without `env:`. */
  readonly moduleDescriptions: Map<string, string>;
  /** The installed skills, for glove-core's `useReadSkill`. */
  readonly skills: InstalledSkill[];
  readonly counters: Readonly<Counters>;
  /** For the host: missing programs, scripts that can't run, conflicts and failed saves. */
  readonly warnings: string[];
  /** Resolves whether the script succeeds or fails. */
  runScript(path: string, args?: unknown, options?: { timeoutMs?: number; signal?: AbortSignal }): Promise<RunResult>;
  mount(source: MountSource, destination: string): Promise<void>;
  /** Mounts each source at its path in one change: all of them or none, and never split between saves. */
  mountAll(files: Record<string, MountSource>): Promise<void>;
  export(glob: string): Promise<Array<{ path: string; bytes: Uint8Array }>>;
  /** What would be lost with this process. It never holds part of a run. */
  snapshot(): Promise<Snapshot>;
  warmup(): Promise<void>;
  /** Waits for running scripts, then cancels them. Reading, `export` and `snapshot` still work afterwards. */
  close(options?: { graceMs?: number }): Promise<void>;
}

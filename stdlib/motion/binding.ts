import type { AdapterContext } from "../../src/modules/types.js";
import { type HeldLimits, heldLimits } from "../../src/support/held-limits.js";
import type { EnvFs } from "../../src/workspace/env-fs.js";
import { EnvLimitError } from "../../src/workspace/limits.js";
import type { Outcome } from "../calls/engine-call.js";
import type { Rendered } from "./api.js";
import type { MotionSettings } from "./settings.js";

export interface MotionCall {
  name: "render" | "still";
  args: unknown[];
  settings: MotionSettings;
}

/** What has been read of the tree, by absolute path. Null where there is no file. */
export type Files = ReadonlyMap<string, Uint8Array | null>;

export interface RenderAttempt extends MotionCall {
  files: Files;
  limits: HeldLimits;
  /** How much of `timeoutMs` the attempts before have taken. */
  spentMs: number;
}

/** The engine can't read the tree, so it names the files that it lacks and is called again. */
export type MotionAnswer = Required<Outcome<Rendered>> | { needs: string[] };

const ENGINE = new URL("./motion.offload.js", import.meta.url);
/** One for each level of imports, and of files that are named only by other files. */
const MAX_ATTEMPTS = 40;
/** An import with no extension counts as nine. */
const MAX_PATHS = 10_000;

async function readIfThere(fs: EnvFs, path: string): Promise<Uint8Array | null> {
  const stat = await fs.stat(path).catch(() => null);
  return stat?.kind === "file" ? fs.readBytes(path) : null;
}

export async function renderScene(call: MotionCall, fs: EnvFs, ctx: AdapterContext): Promise<Rendered> {
  const files = new Map<string, Uint8Array | null>();
  const limits = heldLimits(fs.limits);
  const started = performance.now();
  let room = limits.total.bytes;
  for (let attempts = 0; attempts < MAX_ATTEMPTS; attempts++) {
    const attempt: RenderAttempt = { ...call, files, limits, spentMs: performance.now() - started };
    const answer = await ctx.offload<MotionAnswer>(ENGINE, "attempt", [attempt]);
    if ("result" in answer) {
      for (const [path, bytes] of answer.writes) await fs.writeFile(path, bytes);
      for (const warning of answer.warnings) ctx.warn(warning);
      return answer.result;
    }
    if (files.size + answer.needs.length > MAX_PATHS) break;
    for (const path of answer.needs) {
      const bytes = await readIfThere(fs, path);
      files.set(path, bytes);
      room -= bytes?.length ?? 0;
      if (room < 0)
        throw new EnvLimitError(
          `the scene's files are over limits.${limits.total.name}. Use smaller ones.`,
          limits.total.name,
        );
    }
  }
  throw new RangeError(
    `the scene asks for over ${MAX_PATHS} paths, or in over ${MAX_ATTEMPTS} steps. Use fewer files.`,
  );
}

import type { AdapterContext } from "../../src/modules/types.js";
import type { EnvFs } from "../../src/workspace/env-fs.js";
import type { Inputs } from "../formats/inputs.js";
import { inPathOrder } from "./path-turns.js";
import { freePath } from "./unpack.js";

/** What an engine hands back to the host. */
export interface Outcome<Result> {
  result: Result;
  writes?: Array<[path: string, bytes: Uint8Array]>;
  /** For the model, beside the result. */
  warnings?: string[];
}

/**
 * An outcome whose writes have names that came from inside the input, so none may replace a different file. One that
 * would gets a number, in the result too.
 */
export interface UnpackedOutcome<Result> extends Outcome<Result> {
  unpacked: true;
}

/** The outcome of a call that writes one file and returns its path. */
export function written(path: string, bytes: Uint8Array, warnings: Iterable<string> = []): Outcome<string> {
  return { result: path, writes: [[path, bytes]], warnings: [...warnings] };
}

/**
 * Calls an engine's `(args, inputs) => Outcome` with the files at `paths`, and writes what it made. The engine checks
 * the arguments, so `paths` may hold anything.
 */
export async function runEngine<Result>(
  fs: EnvFs,
  ctx: AdapterContext,
  url: URL,
  name: string,
  args: unknown[],
  paths: unknown[],
): Promise<Result> {
  const files = new Map<string, Uint8Array>();
  for (const path of new Set(paths)) if (typeof path === "string" && path) files.set(path, await fs.readBytes(path));
  const inputs: Inputs = { files, hasOcr: ctx.hasModule("ocr") };
  const outcome = await ctx.offload<Outcome<Result>>(url, name, [args, inputs]);
  const { result, writes = [], warnings = [] } = "unpacked" in outcome ? await keptApart(fs, outcome) : outcome;
  for (const [path, bytes] of writes) await fs.writeFile(path, bytes);
  for (const warning of warnings) ctx.warn(warning);
  return result;
}

async function keptApart<Result>(fs: EnvFs, outcome: Outcome<Result>): Promise<Outcome<Result>> {
  const writes = new Map<string, Uint8Array>();
  const moved = new Map<unknown, string>();
  for (const [wanted, bytes] of outcome.writes ?? []) {
    const path = await freePath(fs, wanted, bytes, writes);
    writes.set(path, bytes);
    moved.set(wanted, path);
  }
  const result = JSON.parse(JSON.stringify(outcome.result, (_key, value: unknown) => moved.get(value) ?? value));
  return { ...outcome, result, writes: [...writes] };
}

/** `runEngine` on a script's own arguments, once earlier calls on the same paths have ended. */
export function callEngine<Result>(
  fs: EnvFs,
  ctx: AdapterContext,
  url: URL,
  name: string,
  args: unknown[],
  paths: unknown[] = args.slice(0, 1),
): Promise<Result> {
  return inPathOrder(ctx, args, () => runEngine(fs, ctx, url, name, args, paths));
}

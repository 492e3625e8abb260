import { connectRunner } from "../runtime/host/runner.js";
import type { Parts } from "./assemble.js";
import { type EnvironmentOptions, settleOptions, tell } from "./options.js";
import type { WorkingEnvironment } from "./types.js";

/** The host's list is for a person, so a fault that repeats for ever must not fill it. */
const MAX_WARNINGS = 200;

/** Keyed by the handle, so that an environment which a host has spread into another object is still found. */
const partsByHandle = new WeakMap<object, Parts>();

export function partsOf(env: Pick<WorkingEnvironment, "fs">): Parts {
  const parts = partsByHandle.get(env?.fs);
  if (!parts) throw new TypeError("env must be what `await createWorkingEnvironment()` returned");
  return parts;
}

/**
 * Makes a file tree with a script runtime, and the verbs that let a model work in it.
 *
 * @example
 * const env = await createWorkingEnvironment({ stdlib: [documents(), spreadsheets()] });
 * await env.mount("./q3.xlsx", "/inbox/q3.xlsx");
 * mountWorkingEnvironment(agent, { env });
 */
export async function createWorkingEnvironment(options: EnvironmentOptions = {}): Promise<WorkingEnvironment> {
  const settings = settleOptions(options);
  const warnings: string[] = [];
  const warn = (message: string): void => {
    if (warnings.length < MAX_WARNINGS && !warnings.includes(message)) warnings.push(message);
    tell(options.execution?.onWarning, message);
  };
  const runner = connectRunner({ ...settings.execution, onWarning: warn });
  // The runner takes longest to start, so most of our own code is loaded meanwhile.
  const { openEnvironment } = await import("./open.js");
  const { env, parts } = await openEnvironment({ options, settings, runner, warnings, warn });
  partsByHandle.set(env.fs, parts);
  return env;
}

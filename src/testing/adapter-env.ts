import { createWorkingEnvironment, partsOf } from "../environment/create.js";
import type { EnvironmentOptions } from "../environment/options.js";
import type { RunResult, WorkingEnvironment } from "../environment/types.js";
import type { Adapter } from "../modules/types.js";
import type { BindingShape } from "../scripts/types.js";
import type { EnvFs } from "../workspace/env-fs.js";

export interface AdapterAudit {
  ok: boolean;
  problems: string[];
}

export interface AdapterTestEnv {
  env: WorkingEnvironment;
  fs: EnvFs;
  /** Saves and runs a script, and gives its result. Throws if it is refused or fails. */
  script<Result = unknown>(source: string, args?: unknown): Promise<Result>;
  /** The same, but gives the whole run, failed or not. */
  runScript(source: string, args?: unknown): Promise<RunResult>;
  /** Compares the adapters' types with their bindings. */
  audit(): Promise<AdapterAudit>;
}

/**
 * An environment for testing a module from where the model stands: inside a script.
 *
 * @example
 * const { script } = await createAdapterTestEnv(words);
 * await script('import { count } from "env:words"; export default () => count("/inbox/a.txt");');
 */
export async function createAdapterTestEnv(
  adapters: Adapter | readonly Adapter[],
  options: Omit<EnvironmentOptions, "stdlib"> = {},
): Promise<AdapterTestEnv> {
  const env = await createWorkingEnvironment({ ...options, stdlib: [adapters].flat() });
  let count = 0;
  async function runScript(source: string, args?: unknown): Promise<RunResult> {
    const path = `/scripts/test-${++count}.js`;
    await env.fs.writeFile(path, source);
    return env.runScript(path, args);
  }
  async function script<Result>(source: string, args?: unknown): Promise<Result> {
    const run = await runScript(source, args);
    if (!run.ok) throw new Error(run.error);
    return run.result as Result;
  }
  return { env, fs: env.fs, script, runScript, audit: async () => auditOf(env) };
}

/**
 * Finds bindings that a module's types leave out, and declared exports that have no binding.
 *
 * @example (await auditAdapter(words)).problems // []
 */
export async function auditAdapter(adapter: Adapter): Promise<AdapterAudit> {
  return auditOf(await createWorkingEnvironment({ stdlib: [adapter] }));
}

/** Throws unless `auditAdapter` finds nothing. */
export async function assertAdapterOk(adapter: Adapter): Promise<void> {
  const { ok, problems } = await auditAdapter(adapter);
  if (!ok) throw new Error(problems.join("\n"));
}

/** A handle on a new tree, for calling a binding with no script. */
export async function createTestFsHandle(options: Pick<EnvironmentOptions, "limits"> = {}): Promise<EnvFs> {
  return (await createWorkingEnvironment(options)).fs;
}

function auditOf(env: WorkingEnvironment): AdapterAudit {
  const { mounted, imports } = partsOf(env).modules;
  const problems = [...mounted].flatMap(([name, { adapter }]) => {
    const module = imports.get(`env:${name}`);
    const code = adapter.types.replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, "");
    const words = new Set(code.match(/[\w$]+/g));
    const declared = Array.from(
      code.matchAll(/^\s*export (?:declare )?(?:async )?(?:function|const|class) ([\w$]+)/gm),
      ([, found = ""]) => found,
    );
    const bound = module?.source.kind === "adapter" ? memberNames(module.source.members) : [];
    return [
      ...bound
        .filter((member) => !words.has(member))
        .map((member) => `env:${name} binds ${member}, which its types don't mention`),
      ...declared
        .filter((member) => !module?.exports?.includes(member))
        .map((member) => `env:${name} declares ${member}, but doesn't bind it`),
    ];
  });
  return { ok: problems.length === 0, problems };
}

/** A name that starts with `_` is for a library's own use, and not for the model. */
function memberNames(members: Record<string, BindingShape>): string[] {
  return Object.entries(members)
    .filter(([name]) => !name.startsWith("_"))
    .flatMap(([name, shape]) => [name, ...(shape.kind === "group" ? memberNames(shape.members) : [])]);
}

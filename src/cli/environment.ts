import { type Command, InvalidArgumentError } from "commander";
import {
  createWorkingEnvironment,
  DEFAULT_LIMITS,
  type EnvironmentOptions,
  mountWorkingEnvironment,
  type Vfs,
  type WorkingEnvironment,
} from "foundry-workbench";
import type { Workspace } from "foundry-workbench/persistence";
import { withMeta } from "foundry-workbench/vfs";
import { META_SHELF } from "../vfs/meta/record.js";
import type { Tree } from "../vfs/tree.js";
import { progress, report } from "./output.js";
import { type StoreOptions, withWorkspace } from "./store.js";
import { parseCount } from "./values.js";

export interface LimitOptions {
  limit?: Record<string, number>;
}

const LIMIT_NAMES = [...Object.keys(DEFAULT_LIMITS), "memoryMb"];

function limit(text: string, earlier: Record<string, number> = {}): Record<string, number> {
  const [, name = "", value = ""] = /^(\w+)=(.*)$/.exec(text) ?? [];
  if (LIMIT_NAMES.includes(name)) return { ...earlier, [name]: parseCount(value) };
  throw new InvalidArgumentError(`It must be NAME=NUMBER, with one of ${LIMIT_NAMES.join(", ")}.`);
}

export function addLimitOption(command: Command): Command {
  return command.option("--limit <name=number>", "change a limit, such as runTimeoutMs=120000; repeatable", limit);
}

/** An application that keeps metadata needs it to follow what we move and remove. */
async function treeOf({ fs }: Workspace): Promise<Vfs> {
  return (await (fs as Tree).capture({ paged: true })).shelves.has(META_SHELF) ? withMeta(fs) : fs;
}

/** Does the work in an environment over the stored tree, and saves. */
export function withEnvironment<Result>(
  options: StoreOptions & LimitOptions,
  parts: EnvironmentOptions,
  work: (env: WorkingEnvironment, workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  const { memoryMb, ...limits } = options.limit ?? {};
  return withWorkspace(options, async (workspace) => {
    const env = await createWorkingEnvironment({
      storedRules: "ignore",
      ...parts,
      filesystem: await treeOf(workspace),
      limits: { ...parts.limits, ...limits },
      execution: {
        memoryMb,
        onProgress: ({ script, text }) => progress(`${script}: ${text.trim().split("\n").at(-1)}`),
        ...parts.execution,
      },
    });
    try {
      return await work(env, workspace);
    } finally {
      progress(`saving ${workspace.id}`);
      await env.close();
    }
  });
}

export function warn(message: string): void {
  report(`warning: ${message}`);
}

/** What an agent on this environment would be told. */
export function preambleOf(env: WorkingEnvironment): string {
  let prompt = "";
  const agent = { fold() {}, getSystemPrompt: () => prompt, setSystemPrompt: (text: string) => (prompt = text) };
  mountWorkingEnvironment(agent, { env });
  return prompt.trimEnd();
}

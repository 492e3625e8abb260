import { resolved } from "../../persistence/effects.js";
import { isScope, workspaceIdOf } from "../../persistence/scope.js";
import { createWorkingEnvironment, partsOf } from "../environment/create.js";
import { followKeeper } from "../environment/follow-keeper.js";
import { settledLimits } from "../environment/options.js";
import type { WorkingEnvironment } from "../environment/types.js";
import { messageOf } from "../support/errors.js";
import { treeOf } from "../vfs/foreign.js";
import type { Keeper } from "../vfs/keeper.js";
import { inMemoryFs } from "../vfs/memory.js";
import { restore } from "../vfs/snapshot.js";
import { lazyStates } from "../vfs/snapshot-format.js";
import { sourceOf } from "../vfs/stored-snapshot.js";
import type { Tree } from "../vfs/tree.js";
import type { Snapshot } from "../vfs/types.js";
import { type Arrival, landAttachments } from "./attachments.js";
import { type Emit, emitterFor, withEvents } from "./events.js";
import type { CreateContext, WorkbenchSpec } from "./types.js";

/** Foundry kills a run's process 5 seconds after it ends or is cancelled, and the last save must fit in them too. */
const CLOSE_GRACE_MS = 1000;

const owners = new WeakMap<Tree, string>();

/** Foundry gives `save` no way to emit, so it is found from the snapshot. */
export const emitterOf: WeakMap<Snapshot, Emit> = new WeakMap();

/** Foundry reports any failure in its clean-up as "cleanup failed", so the cause is emitted before it is thrown. */
export async function reporting<Result>(
  emit: Emit | undefined,
  stage: string,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    emit?.("error", { stage, message: messageOf(error) });
    throw error;
  }
}

export interface OpenedRun {
  env: WorkingEnvironment;
  arrivals: Arrival[];
}

/** Builds the environment for one message. */
export function openRun(spec: WorkbenchSpec, context: CreateContext): Promise<OpenedRun> {
  const { assembly, snapshot } = context;
  const emit = emitterFor(assembly);
  return reporting(emit, "create", async () => {
    const env = spec.create ? await resolved(spec.create(context)) : await fromOptions(spec, context, emit);
    try {
      const parts = partsOf(env);
      // Only now, so that a run which fails to start saves nothing.
      const keeper = snapshot && !spec.create ? sourceOf(snapshot)?.keep(parts.gateway.tree) : undefined;
      followKeeper(parts);
      const arrivals = await landAttachments(parts, spec, assembly, emit);
      return { env: forFoundry(env, { keeper, emit, signal: assembly.controls.signal }), arrivals };
    } catch (error) {
      // Foundry closes nothing when `create` throws.
      await env?.close?.().catch(() => {});
      throw error;
    }
  });
}

async function fromOptions(spec: WorkbenchSpec, context: CreateContext, emit: Emit): Promise<WorkingEnvironment> {
  const options = (await resolved(typeof spec.options === "function" ? spec.options(context) : spec.options)) ?? {};
  const filesystem = treeOf(options.filesystem ?? inMemoryFs());
  assertOneOwner(spec, context, filesystem);
  if (context.snapshot) {
    await restore(filesystem, context.snapshot);
    emit("restore", { files: context.snapshot.files.length });
  }
  const { definitionId, agentId, conversationId } = context.assembly;
  const conversation = options.conversation ?? JSON.stringify([definitionId, agentId, conversationId]);
  // The tree gets its keeper later, but a lazy snapshot can only have come from a store.
  const limits =
    context.snapshot && lazyStates.has(context.snapshot) ? settledLimits(options.limits, true) : { ...options.limits };
  return createWorkingEnvironment({ ...withEvents(options, emit), filesystem, limits, conversation });
}

/** One tree object that served two owners would give the first one's files to the second, and save them there. */
function assertOneOwner({ persistence }: WorkbenchSpec, { assembly }: CreateContext, tree: Tree): void {
  const scope = persistence?.scope;
  if (!isScope(scope) || !tree.isRestorable("/")) return;
  const owner = workspaceIdOf(scope, { ...assembly, signal: assembly.controls.signal });
  if ((owners.get(tree) ?? owner) !== owner) {
    throw new Error(
      `this filesystem holds another ${scope}'s files. Make one for each message: options: () => ({ filesystem: makeTree() })`,
    );
  }
  owners.set(tree, owner);
}

function forFoundry(
  env: WorkingEnvironment,
  { keeper, emit, signal }: { keeper: Keeper | undefined; emit: Emit; signal: AbortSignal },
): WorkingEnvironment {
  return {
    ...env,
    snapshot: () =>
      reporting(emit, "snapshot", async () => {
        // A cancel doesn't wait for the tool, and what a stopped script leaves behind belongs in this save.
        if (signal.aborted) await partsOf(env).activity.stop(0);
        const snapshot = await env.snapshot();
        emitterOf.set(snapshot, emit);
        return snapshot;
      }),
    close: ({ graceMs = signal.aborted ? 0 : CLOSE_GRACE_MS } = {}) =>
      reporting(emit, "close", () => env.close({ graceMs }).finally(() => keeper?.stop())),
  };
}

import { resolved } from "../../persistence/effects.js";
import type { Persistence } from "../../persistence/types.js";
import { partsOf } from "../environment/create.js";
import type { WorkingEnvironment } from "../environment/types.js";
import { fsFns } from "../glove/fns.js";
import { GatewayTree } from "../glove/gateway-tree.js";
import { inform, type MountableAgent } from "../glove/mount.js";
import { lazyResources } from "../glove/resources/bind.js";
import type { DefaultSchema, Resources, ResourcesOptions } from "../glove/resources/types.js";
import type { ToolFunction } from "../modules/define-tools.js";
import { capabilitiesOf } from "../vfs/meta/capabilities.js";
import { lazyStates } from "../vfs/snapshot-format.js";
import { ENVIRONMENT_BRAND, type FoundryEnvironment, type FoundryRepl } from "./brands.js";
import { defineRepl, type ReplSpec } from "./define-repl.js";
import { emitterOf, type OpenedRun, openRun, reporting } from "./open-run.js";
import { type PromptedAgent, promptWithPaths } from "./prompt-input.js";
import type { Assembly, CreateContext, PersistenceAdapter, WorkbenchSpec } from "./types.js";

/** Anything that Foundry hands out for a run: an assembly, or the context of a memory factory or of `configure`. */
export interface RunContext {
  readonly request: object;
}

export interface ReplOptions extends Pick<ReplSpec, "mount" | "programmaticTools"> {
  /** More functions for the session, from glove-js's `defineFn`. */
  fns?: ReadonlyArray<Pick<ToolFunction, "name"> & { call: unknown }>;
}

export interface Workbench extends Pick<WorkbenchSpec, "mount" | "close"> {
  create(context: CreateContext): Promise<WorkingEnvironment>;
  persistence?: Persistence;
  /** For the agent's `repl` field: a JavaScript REPL with `fs.*` over this run's tree. */
  repl(assembly: Assembly, options?: ReplOptions): Promise<ReplSpec & FoundryRepl>;
  /** For a memory profile's resource adapter: this run's tree. */
  resources<Schema = DefaultSchema>(context: RunContext, options?: ResourcesOptions<Schema>): Resources<Schema>;
  /** For the agent's `configure` field: live context, attachments as paths, and our preamble where Foundry's is off. */
  configure(agent: Omit<MountableAgent, "fold"> & PromptedAgent, context: RunContext): void;
}

/** What one run's consumers share. Foundry resolves `repl` before it calls `create`, so some of them must wait. */
interface RunState {
  opened?: OpenedRun & { tree: GatewayTree };
  waiting: Array<(tree: GatewayTree) => void>;
}

const SPEC_KEYS = ["options", "create", "persistence", "mount", "close", "attachments"];

/**
 * A working environment for a Foundry agent's `workingEnvironment` field. Defining one does no work.
 *
 * @example
 * const workbench = defineWorkingEnvironment({
 *   persistence: directoryPersistence({ dir: ".data/workbench" }),
 *   options: { stdlib: [documents(), spreadsheets()] },
 * });
 * defineAgent({ description, model, systemPrompt, workingEnvironment: workbench, configure: workbench.configure });
 */
export function defineWorkingEnvironment(spec: WorkbenchSpec = {}): Workbench & FoundryEnvironment {
  const stray = Object.keys(spec).find((key) => !SPEC_KEYS.includes(key));
  if (stray)
    throw new TypeError(`defineWorkingEnvironment takes ${SPEC_KEYS.join(", ")}. Does ${stray} belong inside options?`);
  if (spec.create && spec.options)
    throw new TypeError("give defineWorkingEnvironment either options or create, not both");

  const runs = new WeakMap<object, RunState>();
  function stateOf({ request }: RunContext): RunState {
    const state = runs.get(request) ?? { waiting: [] };
    runs.set(request, state);
    return state;
  }
  function opened(context: RunContext): NonNullable<RunState["opened"]> {
    const found = stateOf(context).opened;
    if (!found) throw new Error("this run has no tree yet. Is this workbench the agent's workingEnvironment?");
    return found;
  }

  const workbench: Workbench = {
    ...(spec.persistence && { persistence: observed(spec.persistence) }),
    ...(spec.mount && { mount: spec.mount }),
    ...(spec.close !== undefined && { close: spec.close }),
    async create(context) {
      const { env, arrivals } = await openRun(spec, context);
      const state = stateOf(context.assembly);
      state.opened = { env, arrivals, tree: new GatewayTree(partsOf(env).gateway) };
      try {
        for (const bind of state.waiting.splice(0)) bind(state.opened.tree);
      } catch (error) {
        await env.close();
        throw error;
      }
      return env;
    },
    async repl(assembly, { fns = [], ...options } = {}) {
      const { JsSession } = await import("glove-js").catch((cause: unknown) => {
        throw new Error("workbench.repl needs the package glove-js: npm install glove-js", { cause });
      });
      const session = JsSession.create({ actor: assembly.agentId });
      const register = (functions: readonly object[]): void => session.registerAll(functions as never[]);
      register(fns);
      // Which functions would work depends on the tree's layers. Foundry mounts the REPL only after `create`.
      const state = stateOf(assembly);
      const bind = (tree: GatewayTree): void => register(fsFns(tree));
      if (state.opened) bind(state.opened.tree);
      else state.waiting.push(bind);
      return defineRepl({ language: "javascript", session, ...options });
    },
    resources(context, options) {
      const tree = stateOf(context).opened?.tree;
      const capabilities = tree ? capabilitiesOf(tree) : { meta: true, search: false };
      return lazyResources(async () => opened(context).tree.withMeta(), capabilities, options);
    },
    configure(agent, context) {
      const { env, arrivals } = opened(context);
      inform(agent, { env, prime: spec.mount?.prime === false, toolPrefix: spec.mount?.toolPrefix });
      promptWithPaths(agent, arrivals);
    },
  };
  return { ...workbench, [ENVIRONMENT_BRAND]: true };
}

function observed(persistence: PersistenceAdapter): Persistence {
  return {
    identifier: persistence.identifier,
    scope: persistence.scope,
    load: async (context) => resolved(persistence.load(context)),
    save(snapshot, context) {
      const emit = emitterOf.get(snapshot);
      return reporting(emit, "save", async () => {
        await resolved(persistence.save(snapshot, context));
        // A kept tree has announced each of its saves already.
        if (!lazyStates.has(snapshot)) emit?.("save", { files: snapshot.files.length });
      });
    },
  };
}

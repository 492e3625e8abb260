import { Turns } from "../../src/support/slots.js";
import type { TreeState } from "../../src/vfs/changes.js";
import { pacedStateOf } from "../../src/vfs/snapshot-format.js";
import { linkedSnapshot } from "../../src/vfs/stored-snapshot.js";
import type { Snapshot } from "../../src/vfs/types.js";
import { warnOfFailure } from "../errors.js";
import { EMPTY_STATE } from "../protocol/states.js";
import type { Persistence, PersistenceContext } from "../types.js";
import type { Home } from "./home.js";
import { keeperOf, saveState, TreeKeeper } from "./keeper.js";
import { Replica } from "./replica.js";
import { type KeepSettings, withoutExcluded } from "./settings.js";

/** How many runs are remembered by id, for a host that gives `save` another context object than it gave `load`. */
const REMEMBERED_RUNS = 64;

interface Run {
  readonly replica: Replica;
  readonly turns: Turns;
  loaded?: Snapshot;
  isSaved?: boolean;
  keeper?: TreeKeeper;
}

export interface Homes {
  /** The name of the home that `open` would give. */
  nameOf(context: PersistenceContext): string;
  open(context: PersistenceContext): Promise<{ home: Home; state(): Promise<TreeState> }>;
}

/** Foundry's `load` and `save`. A save is the difference from what its run loaded, merged into what is there by now. */
export function loadAndSave(homes: Homes, shared: KeepSettings): Pick<Persistence, "load" | "save"> {
  const byContext = new WeakMap<PersistenceContext, Run>();
  // `null` where two open runs have one id: taking one for the other could remove files that it never saw.
  const byId = new Map<string, Run | null>();
  const runKey = (context: PersistenceContext): string => JSON.stringify([homes.nameOf(context), context.runId]);

  return {
    async load(context) {
      const key = runKey(context);
      const { home, state } = await homes.open(context);
      const base = await state();
      const run: Run = { replica: new Replica(home, base), turns: new Turns() };
      const keep = (tree: TreeKeeper["tree"]): TreeKeeper => {
        byId.delete(key);
        run.keeper = new TreeKeeper(tree, new Replica(home, base), { ...shared, run: context.runId });
        return run.keeper;
      };
      run.loaded = await linkedSnapshot({ state: await withoutExcluded(base, shared), keep }, home.isWhole);
      byContext.set(context, run);
      const earlier = byId.get(key);
      byId.set(key, earlier === undefined || earlier?.isSaved ? run : null);
      if (byId.size > REMEMBERED_RUNS) byId.delete(byId.keys().next().value as string);
      return run.loaded;
    },

    async save(snapshot, context) {
      const name = homes.nameOf(context);
      const keeper = keeperOf(snapshot);
      if (keeper?.home.name === name) return keeper.flush();
      const known = [byContext.get(context), byId.get(runKey(context))].find((run) => run?.replica.home.name === name);
      const run = known ?? { replica: new Replica((await homes.open(context)).home, EMPTY_STATE), turns: new Turns() };
      byContext.set(context, run);
      if (run.keeper) return snapshot === run.loaded ? run.keeper.flush() : run.keeper.flushAs(snapshot);
      const author = { reason: "save", run: context.runId } as const;
      await run.turns.take(async () =>
        saveState(run.replica, await pacedStateOf(snapshot), author, shared.ignored, ({ merged, saved }) => {
          for (const { path, keptAs } of merged.conflicts) {
            warnOfFailure(`two runs changed ${path} in ${name}`, `the other version is at ${keptAs}`);
          }
          if (saved) void run.replica.home.tend?.(saved.version);
        }),
      );
      run.isSaved = true;
    },
  };
}

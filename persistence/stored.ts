import { assertKeys } from "../src/support/options.js";
import { Turns } from "../src/support/pace.js";
import { pacedStateOf } from "../src/vfs/snapshot-format.js";
import { lazySnapshot } from "../src/vfs/stored-snapshot.js";
import type { Snapshot } from "../src/vfs/types.js";
import { warn } from "./errors.js";
import { keeperOf, saveState, TreeKeeper } from "./live/keeper.js";
import { Replica } from "./live/replica.js";
import { type KeepOptions, settingsOf, withoutExcluded } from "./live/settings.js";
import { collectIfDue } from "./protocol/collect.js";
import { Repository } from "./protocol/repository.js";
import { checkedScope, workspaceIdOf } from "./scope.js";
import { directoryStore } from "./stores/directory.js";
import { S3_OPTIONS, type S3StoreOptions, s3Store } from "./stores/s3.js";
import type { ObjectStore } from "./stores/store.js";
import type { Persistence, PersistenceContext, PersistenceScope } from "./types.js";

export interface PersistenceOptions extends KeepOptions {
  /** The default is "agent". */
  scope?: PersistenceScope;
}

const PERSISTENCE_OPTIONS = ["scope", "exclude", "retentionMs"];

/** How many runs are remembered by id, for a host that gives `save` another context object than it gave `load`. */
const REMEMBERED_RUNS = 64;

interface Run {
  readonly replica: Replica;
  readonly turns: Turns;
  loaded?: Snapshot;
  isSaved?: boolean;
  keeper?: TreeKeeper;
}

/**
 * Keeps each tree in a local directory, which any number of processes may share.
 *
 * @example defineWorkingEnvironment({ persistence: directoryPersistence({ dir: "/data/workbench" }) })
 */
export function directoryPersistence(options: PersistenceOptions & { dir: string }): Persistence {
  assertKeys("directoryPersistence", options, ["dir", ...PERSISTENCE_OPTIONS]);
  return storedPersistence("directory", directoryStore(options.dir), options);
}

/**
 * Keeps each tree in an S3 bucket. A message moves only what it reads and changes.
 *
 * @example defineWorkingEnvironment({ persistence: s3Persistence({ bucket: "agents", scope: "agent" }) })
 */
export function s3Persistence(options: PersistenceOptions & S3StoreOptions): Persistence {
  assertKeys("s3Persistence", options, [...S3_OPTIONS, ...PERSISTENCE_OPTIONS]);
  const { scope, exclude, retentionMs, ...where } = options;
  return storedPersistence("s3", s3Store(where), { scope, exclude, retentionMs });
}

function storedPersistence(kind: string, store: ObjectStore, options: PersistenceOptions): Persistence {
  const scope = checkedScope(options.scope);
  const shared = settingsOf(options);
  const byContext = new WeakMap<PersistenceContext, Run>();
  // `null` where two open runs have one id: taking one for the other could remove files that it never saw.
  const byId = new Map<string, Run | null>();
  const runKey = (id: string, context: PersistenceContext): string => JSON.stringify([id, context.runId]);

  return {
    identifier: `${kind}:${scope}`,
    scope,

    async load(context) {
      const id = workspaceIdOf(scope, context);
      const key = runKey(id, context);
      const settings = { ...shared, run: context.runId };
      const opened = await Replica.open(await Repository.open(store, id));
      const run: Run = { replica: opened.copy(), turns: new Turns() };
      run.loaded = await lazySnapshot({
        state: await withoutExcluded(opened.state, settings),
        keep(tree) {
          byId.delete(key);
          run.keeper = new TreeKeeper(tree, opened.copy(), settings);
          // Short messages never save in the background, and would otherwise never collect.
          run.keeper.collectSoon();
          return run.keeper;
        },
      });
      byContext.set(context, run);
      const earlier = byId.get(key);
      byId.set(key, earlier === undefined || earlier?.isSaved ? run : null);
      if (byId.size > REMEMBERED_RUNS) byId.delete(byId.keys().next().value as string);
      return run.loaded;
    },

    async save(snapshot, context) {
      const id = workspaceIdOf(scope, context);
      const isOurs = ({ repository }: Pick<Replica, "repository">): boolean =>
        repository.id === id && repository.store.location === store.location;
      const keeper = keeperOf(snapshot);
      if (keeper && isOurs(keeper)) return keeper.flush();
      const known = [byContext.get(context), byId.get(runKey(id, context))].find((run) => run && isOurs(run.replica));
      const run = known ?? { replica: Replica.empty(await Repository.open(store, id)), turns: new Turns() };
      byContext.set(context, run);
      if (run.keeper) return snapshot === run.loaded ? run.keeper.flush() : run.keeper.flushAs(snapshot);
      const { repository } = run.replica;
      await run.turns.take(async () =>
        saveState(run.replica, await pacedStateOf(snapshot), { ...shared, run: context.runId }, (notice) => {
          if (notice.type !== "conflict") return;
          warn(`two runs changed ${notice.path} in ${repository.name}`, `the other version is at ${notice.keptAs}`);
        }),
      );
      run.isSaved = true;
      void collectIfDue(repository, shared.retentionMs);
    },
  };
}

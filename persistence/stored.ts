import { assertKeys } from "../src/support/options.js";
import { loadAndSave } from "./live/persistence.js";
import { type KeepOptions, keepSettingsOf } from "./live/settings.js";
import { homeIn, latestState } from "./live/store-home.js";
import { Repository, workspaceName } from "./protocol/repository.js";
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
  const settings = keepSettingsOf(options);
  const homes = {
    nameOf: (context: PersistenceContext) => workspaceName(store, workspaceIdOf(scope, context)),
    async open(context: PersistenceContext) {
      const repository = await Repository.open(store, workspaceIdOf(scope, context));
      return { home: homeIn(repository, settings), state: async () => (await latestState(repository)).state };
    },
  };
  return { identifier: `${kind}:${scope}`, scope, ...loadAndSave(homes, settings) };
}

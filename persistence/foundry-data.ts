import { assertKeys } from "../src/support/options.js";
import { pacedStateOf, snapshotOf } from "../src/vfs/snapshot-format.js";
import { sourceOf } from "../src/vfs/stored-snapshot.js";
import type { Snapshot } from "../src/vfs/types.js";
import { type Resolvable, resolved } from "./effects.js";
import { type KeepOptions, settingsOf, withoutExcluded } from "./live/settings.js";
import { checkedScope, workspaceIdOf } from "./scope.js";
import type { Persistence, PersistenceContext, PersistenceScope } from "./types.js";

type Owner = { scope: PersistenceScope } & Omit<PersistenceContext, "runId" | "data" | "signal">;

interface DataAdapter {
  getWorkingEnvironmentSnapshot(owner: Owner): Resolvable<Snapshot | null | undefined>;
  putWorkingEnvironmentSnapshot(owner: Owner, snapshot: Snapshot): Resolvable<void>;
}

/**
 * Keeps each tree in the Foundry application's own data adapter. The whole tree moves on every message, it is saved
 * only when a run ends, and of two overlapping runs the last to save wins.
 *
 * @example defineWorkingEnvironment({ persistence: foundryDataEnvironmentPersistence({ scope: "conversation" }) })
 */
export function foundryDataEnvironmentPersistence(
  options: { scope?: PersistenceScope } & Pick<KeepOptions, "exclude"> = {},
): Persistence {
  assertKeys("foundryDataEnvironmentPersistence", options, ["scope", "exclude"]);
  const scope = checkedScope(options.scope);
  const settings = settingsOf(options);
  return {
    identifier: `foundry-data:${scope}`,
    scope,

    async load(context) {
      const snapshot = await resolved(adapterOf(context).getWorkingEnvironmentSnapshot(ownerOf(scope, context)));
      if (snapshot === null || snapshot === undefined) return null;
      // Refuses a damaged one, which would otherwise be saved over.
      const state = await pacedStateOf(snapshot);
      const kept = await withoutExcluded(state, settings);
      return kept === state ? snapshot : snapshotOf(kept);
    },

    async save(snapshot, context) {
      const isAsWanted =
        !sourceOf(snapshot) &&
        !snapshot.dirs.concat(snapshot.files.map(({ path }) => path)).some(settings.ignored.path);
      const portable = isAsWanted
        ? snapshot
        : await snapshotOf(await withoutExcluded(await pacedStateOf(snapshot), settings));
      await resolved(adapterOf(context).putWorkingEnvironmentSnapshot(ownerOf(scope, context), portable));
    },
  };
}

function ownerOf(scope: PersistenceScope, context: PersistenceContext): Owner {
  // Throws unless the scope's ids are all there.
  workspaceIdOf(scope, context);
  const { definitionId, agentId, conversationId, workspaceId } = context;
  return scope === "workspace"
    ? { scope, definitionId: "", agentId: "", conversationId: "", workspaceId }
    : { scope, definitionId, agentId, conversationId, workspaceId };
}

function adapterOf(context: PersistenceContext): DataAdapter {
  const data = context.data as Partial<DataAdapter> | undefined;
  if (data?.getWorkingEnvironmentSnapshot && data.putWorkingEnvironmentSnapshot) return data as DataAdapter;
  throw new TypeError(
    "foundryDataEnvironmentPersistence needs Foundry's data adapter as the context's `data`, with " +
      "getWorkingEnvironmentSnapshot and putWorkingEnvironmentSnapshot. Outside Foundry, use directoryPersistence.",
  );
}

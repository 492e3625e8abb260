import { assertKeys } from "../src/support/options.js";
import type { TreeState } from "../src/vfs/changes.js";
import { pacedStateOf } from "../src/vfs/snapshot-format.js";
import type { Snapshot } from "../src/vfs/types.js";
import { type Resolvable, resolved } from "./effects.js";
import { wholeHome } from "./live/data-home.js";
import { type Homes, loadAndSave } from "./live/persistence.js";
import { type KeepOptions, keepSettingsOf } from "./live/settings.js";
import { EMPTY_STATE } from "./protocol/states.js";
import { checkedScope, workspaceIdOf } from "./scope.js";
import type { Persistence, PersistenceContext, PersistenceScope } from "./types.js";

type Owner = { scope: PersistenceScope } & Omit<PersistenceContext, "runId" | "data" | "signal">;

interface DataAdapter {
  getWorkingEnvironmentSnapshot(owner: Owner): Resolvable<Snapshot | null | undefined>;
  putWorkingEnvironmentSnapshot(owner: Owner, snapshot: Snapshot): Resolvable<void>;
}

/**
 * Keeps each tree in the Foundry application's own data adapter. The whole tree moves on every message, so it is
 * saved only for an attachment, for `present` and when a run ends.
 *
 * @example defineWorkingEnvironment({ persistence: foundryDataEnvironmentPersistence({ scope: "conversation" }) })
 */
export function foundryDataEnvironmentPersistence(
  options: { scope?: PersistenceScope } & Pick<KeepOptions, "exclude"> = {},
): Persistence {
  assertKeys("foundryDataEnvironmentPersistence", options, ["scope", "exclude"]);
  const scope = checkedScope(options.scope);
  const nameOf = (context: PersistenceContext): string =>
    `workspace "${workspaceIdOf(scope, context)}" in Foundry's data`;
  async function open(context: PersistenceContext): ReturnType<Homes["open"]> {
    const [adapter, owner] = [adapterOf(context), ownerOf(scope, context)];
    async function read(): Promise<TreeState> {
      const snapshot = await resolved(adapter.getWorkingEnvironmentSnapshot(owner));
      // A damaged one is refused, and so is never saved over.
      return snapshot === null || snapshot === undefined ? EMPTY_STATE : pacedStateOf(snapshot);
    }
    const write = async (snapshot: Snapshot): Promise<void> =>
      resolved(adapter.putWorkingEnvironmentSnapshot(owner, snapshot));
    return { home: wholeHome(nameOf(context), { read, write }), state: read };
  }
  return { identifier: `foundry-data:${scope}`, scope, ...loadAndSave({ nameOf, open }, keepSettingsOf(options)) };
}

function ownerOf(scope: PersistenceScope, context: PersistenceContext): Owner {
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

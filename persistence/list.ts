import { mapPaced } from "../src/support/pace.js";
import { isHead, unseal } from "./format/head.js";
import { WORKSPACES } from "./format/names.js";
import { ObjectStore } from "./stores/store.js";

/**
 * The ids of a store's workspaces, sorted.
 *
 * @example await listWorkspaces(store) // ["agent:acme:analyst:a1", "default"]
 */
export async function listWorkspaces(store: ObjectStore): Promise<string[]> {
  const ids = await mapPaced(await checkedStore(store).folders(WORKSPACES), async (folder) => {
    const key = `${WORKSPACES}${folder}/head`;
    const stored = await store.readTagged(key);
    const head = stored && unseal(stored.bytes, `${store.location}/${key}`, isHead);
    return head?.commit ? [head.id] : [];
  });
  return ids.flat().sort();
}

export function checkedStore(store: ObjectStore): ObjectStore {
  if (store instanceof ObjectStore) return store;
  throw new TypeError(`store must be a directoryStore(dir) or an s3Store({ bucket }), got ${typeof store}`);
}

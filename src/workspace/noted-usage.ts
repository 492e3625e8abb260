// What rules fence takes no room, and telling how much that is can mean fetching a stored tree's whole list of files.
import { sha256 } from "../vfs/content.js";
import type { Tree, Usage } from "../vfs/tree.js";
import type { Limits } from "./limits.js";

const SHELF = "usage";
/** A note holds until the tree has grown or shrunk by this share of a limit. No more than that goes unmeasured. */
const TRUSTED_SHARE = 0.01;

/** `all` has what is fenced too. */
type Note = Record<"all" | "used", Record<keyof Usage, number>>;

/** Measures a tree's usage. For a stored tree with rules, it leaves a note for later messages. */
export async function measuredUsage(tree: Tree): Promise<Usage> {
  const key = await noteKey(tree);
  const used = await tree.usage();
  if (!key) return used;
  const value: Note = { all: await tree.mostUsage(), used };
  await tree.apply({ records: [{ shelf: SHELF, key, record: { value } }] });
  return used;
}

/** The usage that was last measured under the same rules, and the little growth since. */
export async function notedUsage(tree: Tree, { maxVfsBytes, maxEntries }: Limits): Promise<Usage | undefined> {
  const key = await noteKey(tree);
  const note = key && ((await tree.record(SHELF, key))?.value as Note | undefined);
  if (!note) return undefined;
  const now = await tree.mostUsage();
  const [bytes, entries] = [now.bytes - note.all.bytes, now.entries - note.all.entries];
  const holds = Math.abs(bytes) <= maxVfsBytes * TRUSTED_SHARE && Math.abs(entries) <= maxEntries * TRUSTED_SHARE;
  return holds ? { bytes: note.used.bytes + bytes, entries: note.used.entries + entries } : undefined;
}

async function noteKey(tree: Tree): Promise<string | undefined> {
  const policies = tree.findKeeper()?.isInStore ? tree.policies() : [];
  return policies.length > 0 ? sha256(Buffer.from(JSON.stringify(policies))) : undefined;
}

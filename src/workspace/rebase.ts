import { pace } from "../support/pace.js";
import type { FileChange } from "../vfs/changes.js";
import type { Content } from "../vfs/content.js";
import { mergeContents, type ScriptCheck } from "../vfs/merge/contents.js";
import type { Tree } from "../vfs/tree.js";
import { fileAt } from "./overlay.js";
import type { Session } from "./session.js";

interface Rebasing {
  readonly tree: Tree;
  readonly parses: ScriptCheck;
}

/**
 * A write is based on the version that its writer last saw: the one that its session read, or else the model. Where
 * the tree has a later one, the two are merged. `mayBeOvertaken` is for a run, which others' changes don't wait for.
 */
export async function rebased(
  rebasing: Rebasing,
  { inputs }: Session,
  changes: readonly FileChange[],
  mayBeOvertaken: boolean,
): Promise<FileChange[]> {
  const result: FileChange[] = [];
  for (const change of changes) {
    await pace();
    const { path } = change;
    const read = inputs.get(path);
    const isWorthALook = change.op === "write" && (read ? mayBeOvertaken : rebasing.tree.keepsByReference(path));
    const now = isWorthALook ? (await fileAt(rebasing.tree, path))?.content : read;
    if (change.op !== "write" || !now) {
      result.push(change);
      continue;
    }
    const content = await (read
      ? overRead(rebasing, path, read, now, change.entry.content)
      : overUnread(rebasing, path, now, change.entry.content));
    result.push(content === change.entry.content ? change : { ...change, entry: { ...change.entry, content } });
  }
  return result;
}

async function overRead(
  { parses }: Rebasing,
  path: string,
  base: Content,
  theirs: Content,
  ours: Content,
): Promise<Content> {
  const merged = await mergeContents(path, { base, theirs, ours }, parses);
  if (!merged) throw new Error(`${path} was changed after the script read it. Run it again.`);
  merged.incoming = theirs.incoming ?? merged.incoming;
  return merged;
}

/** What doesn't merge here is written as it is, and becomes a conflict when it is saved. */
async function overUnread({ parses }: Rebasing, path: string, theirs: Content, ours: Content): Promise<Content> {
  const { incoming } = theirs;
  if (!incoming || incoming.isSeen) return ours;
  const merged = await mergeContents(path, { base: incoming.lastSeen, theirs, ours }, parses);
  if (!merged) return ours;
  incoming.lastSeen = ours;
  merged.incoming = incoming;
  return merged;
}

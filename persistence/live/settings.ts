import type { TreeState } from "../../src/vfs/changes.js";
import { cutOut } from "../../src/vfs/nodes.js";
import { isUnder, normalizePath } from "../../src/vfs/paths.js";
import type { Tree } from "../../src/vfs/tree.js";
import { checkedRetention } from "../protocol/collect.js";
import type { Ignored } from "../protocol/difference.js";

export interface KeepOptions {
  /** Paths that are durable already, in a tree that we can't see into. They are neither saved nor restored. */
  exclude?: readonly string[];
  /** How long a version is kept once a later one exists. The default is 7 days. */
  retentionMs?: number;
}

export interface KeepSettings {
  readonly exclude: readonly string[];
  readonly ignored: Ignored;
  readonly retentionMs: number;
  readonly run?: string | undefined;
}

export function keepSettingsOf({ exclude = [], retentionMs }: KeepOptions): KeepSettings {
  if (!Array.isArray(exclude)) {
    throw new TypeError(`exclude must be a list of paths, such as ["/shared"], got ${JSON.stringify(exclude)}`);
  }
  const roots = exclude.map((path) => normalizePath(path));
  const glob = roots.find((root) => root.includes("*"));
  if (glob) throw new TypeError(`exclude takes files and directories, such as "/shared", and no globs: got "${glob}"`);
  return {
    exclude: roots,
    ignored: { path: (path) => roots.some((root) => isUnder(path, root)), record: () => false },
    retentionMs: checkedRetention(retentionMs),
  };
}

/** Also ignores the mounts that a tree can't restore into, so that one which is read-only today loses nothing. */
export function ignoredIn(tree: Tree, { ignored }: KeepSettings): Ignored {
  return {
    path: (path) => ignored.path(path) || !tree.isRestorable(path),
    record: (key) => !tree.isRestorable(key),
  };
}

export async function withoutExcluded(state: TreeState, { exclude }: KeepSettings): Promise<TreeState> {
  return (await cutOut(state, exclude)).rest;
}

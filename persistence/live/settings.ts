import type { TreeState } from "../../src/vfs/changes.js";
import { isUnder, normalizePath } from "../../src/vfs/paths.js";
import { checkedRetention } from "../protocol/collect.js";
import type { PathFilter } from "../protocol/difference.js";

export interface KeepOptions {
  /** Paths that are durable already, in a tree that we can't see into. They are neither saved nor restored. */
  exclude?: readonly string[];
  /** How long a version is kept once a later one exists. The default is 7 days. */
  retentionMs?: number;
}

export interface Settings {
  readonly isExcluded: PathFilter;
  readonly retentionMs: number;
  readonly run?: string | undefined;
}

export function settingsOf({ exclude = [], retentionMs }: KeepOptions): Settings {
  if (!Array.isArray(exclude)) {
    throw new TypeError(`exclude must be a list of paths, such as ["/shared"], got ${JSON.stringify(exclude)}`);
  }
  const roots = exclude.map((path) => normalizePath(path));
  const glob = roots.find((root) => root.includes("*"));
  if (glob) throw new TypeError(`exclude takes files and directories, such as "/shared", and no globs: got "${glob}"`);
  return {
    isExcluded: (path) => roots.some((root) => isUnder(path, root)),
    retentionMs: checkedRetention(retentionMs),
  };
}

export function withoutExcluded(state: TreeState, { isExcluded }: Settings): TreeState {
  const paths = [...state.dirs, ...state.files.keys()];
  if (!paths.some(isExcluded)) return state;
  return {
    files: new Map([...state.files].filter(([path]) => !isExcluded(path))),
    dirs: new Set([...state.dirs].filter((path) => !isExcluded(path))),
    shelves: state.shelves,
  };
}

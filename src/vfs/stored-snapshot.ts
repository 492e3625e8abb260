import type { TreeState } from "./changes.js";
import type { Keeper } from "./keeper.js";
import type { Tree } from "./tree.js";
import type { Snapshot } from "./types.js";

/** The open workspace behind a lazy snapshot. */
export interface SnapshotSource {
  readonly state: TreeState;
  /** Starts saving a tree that `state` has been restored into, and sets `tree.keeper`. */
  keep(tree: Tree): Keeper;
}

const sources = new WeakMap<Snapshot, SnapshotSource>();

/** A snapshot that lists its files and fetches nothing. `fromSnapshot` and `restore` accept it; JSON does not. */
export function lazySnapshot(source: SnapshotSource): Snapshot {
  const { files, dirs } = source.state;
  const snapshot = {
    version: 1 as const,
    dirs: ["/", ...dirs].sort(),
    files: [...files.keys()].sort().map((path) => new ListedFile(path, files.get(path)?.mtime ?? 0)),
    toJSON: refuseBytes,
  };
  sources.set(snapshot, source);
  return snapshot;
}

export function sourceOf(snapshot: Snapshot): SnapshotSource | undefined {
  return sources.get(snapshot);
}

class ListedFile {
  readonly path: string;
  readonly mtime: number;

  constructor(path: string, mtime: number) {
    this.path = path;
    this.mtime = mtime;
  }

  get data(): string {
    return refuseBytes();
  }
}

function refuseBytes(): never {
  throw new TypeError(
    "this snapshot refers to a stored workspace and holds no file contents. " +
      'For one that can be turned into JSON, use `await snapshot(tree)` from "foundry-workbench/vfs".',
  );
}

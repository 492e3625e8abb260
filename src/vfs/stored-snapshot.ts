import { eachOf, pace, paced } from "../support/pace.js";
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
export async function lazySnapshot(source: SnapshotSource): Promise<Snapshot> {
  const { files, dirs } = source.state;
  const listed: ListedFile[] = [];
  await pace();
  // Sorting is quick, since a stored tree's files are mostly in order.
  await paced(eachOf([...files.keys()].sort(), (_, path) => listed.push(new ListedFile(path, files.get(path)?.mtime))));
  const snapshot = { version: 1 as const, dirs: ["/", ...dirs].sort(), files: listed, toJSON: refuseBytes };
  sources.set(snapshot, source);
  return snapshot;
}

export function sourceOf(snapshot: Snapshot): SnapshotSource | undefined {
  return sources.get(snapshot);
}

class ListedFile {
  readonly path: string;
  readonly mtime: number;

  constructor(path: string, mtime = 0) {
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

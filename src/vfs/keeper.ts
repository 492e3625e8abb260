import type { FileEntry } from "./changes.js";
import type { ScriptCheck } from "./merge/contents.js";
import type { Snapshot } from "./types.js";

export type SaveNotice =
  | { type: "saved"; version: number; changed: number }
  /** An overlapping run changed `path` too, and the two could not be merged. One version is now at `keptAs`. */
  | { type: "conflict"; path: string; keptAs: string }
  /** A background save failed. The changes are kept, and the next save tries again. */
  | { type: "failed"; message: string };

/** What a merge needs to know of the environment whose changes it saves. */
export interface Writer {
  readonly parses: ScriptCheck;
  /** Whether a rule or a zone keeps it from changing a path. */
  isFenced(path: string): boolean;
}

/** Saves a tree to a store shortly after each change. */
export interface Keeper {
  /** False if the tree is saved as one snapshot, and so must fit in memory. */
  readonly isInStore: boolean;
  writer: Writer | undefined;
  /** Stores a file that is about to be written, unless another writer has stored a different one at its path. */
  claim(path: string, entry: FileEntry): Promise<boolean>;
  /** Resolves once every change made before the call is durable. */
  flush(): Promise<void>;
  /** From a store, a lazy snapshot, which fetches nothing. */
  snapshot(): Promise<Snapshot>;
  /** Returns a function that removes the listener. */
  onNotice(listener: (notice: SaveNotice) => void): () => void;
  /** Flushes, then stops saving. */
  stop(): Promise<void>;
}

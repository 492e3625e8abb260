import type { Snapshot } from "./types.js";

export type SaveNotice =
  | { type: "saved"; version: number; changed: number }
  /** An overlapping run changed `path` too. Its version is now at `keptAs`. */
  | { type: "conflict"; path: string; keptAs: string }
  /** A background save failed. The changes are kept, and the next save tries again. */
  | { type: "failed"; message: string };

/** Saves a tree to a store shortly after each change. */
export interface Keeper {
  /** Resolves once every change made before the call is durable. */
  flush(): Promise<void>;
  /** A lazy snapshot, which lists the files and fetches nothing. */
  snapshot(): Promise<Snapshot>;
  /** Returns a function that removes the listener. */
  onNotice(listener: (notice: SaveNotice) => void): () => void;
  /** Flushes, then stops saving. */
  stop(): Promise<void>;
}

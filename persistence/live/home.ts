import type { Writer } from "../../src/vfs/keeper.js";
import type { VersionNote } from "../format/commit.js";
import type { Difference } from "../protocol/difference.js";
import type { Merged } from "../protocol/merge.js";

export interface Author extends Pick<VersionNote, "reason" | "run"> {
  readonly writer?: Writer | undefined;
  /** The save is for new files alone, and changes nothing if another has one of their paths. */
  readonly isClaim?: boolean;
  /** The save is the whole tree, and takes the place of a damaged version. */
  readonly isRepair?: boolean;
}

export interface SaveOutcome {
  readonly merged: Merged;
  /** Absent if the store had every change already, or has no versions. */
  readonly saved?: { readonly version: number; readonly changed: number };
  /** Files that were copied or moved unread, and whose contents have since been collected. */
  readonly lost: readonly string[];
}

/** One set of changes on its way into a home. */
export interface Landing {
  land(): Promise<SaveOutcome>;
  /** After a failure: its outcome if it landed all the same. Otherwise it never will. */
  settle(): Promise<SaveOutcome | undefined>;
}

/** Where a tree is kept between messages: a workspace in a store, or Foundry's data adapter. */
export interface Home {
  /** For messages. No two homes of one persistence have the same. */
  readonly name: string;
  /** Whether the tree moves as one snapshot, and so is saved only when it must be. */
  readonly isWhole: boolean;
  prepare(difference: Difference, author: Author): Landing;
  /** Does the upkeep that falls to whoever saved a version. It never rejects. */
  tend?(version: number): Promise<void>;
}

import { eachOf, type Steps } from "../support/pace.js";
import type { Content } from "./content.js";
import type { PagedMap } from "./paged-map.js";
import type { Json } from "./types.js";

export interface FileEntry {
  readonly content: Content;
  readonly mtime: number;
}

/**
 * One immutable item of bookkeeping, such as a run, an undo step or a file's metadata. Records sit on named
 * shelves, and each has its own key, so two writers' records merge without being parsed.
 *
 * A key that starts with `/` is a path: the record lives in the mount that holds that path.
 */
export interface SystemRecord {
  readonly value: Json;
  /** File contents that the record keeps alive, by reference. */
  readonly contents?: readonly Content[];
}

export type Records = ReadonlyMap<string, SystemRecord>;

/** One shelf at one moment, which may not have been fetched yet. `capture` gives the same object until it changes. */
export type Shelf = PagedMap<SystemRecord>;

/**
 * The shelf for files under `/.env` and `/.vfs` that another implementation wrote, keyed by path, each with one
 * content and its mtime as the value. Whoever understands one migrates it and deletes the record.
 */
export const LOOSE_FILES = "loose";

/** The shelf on which a `hostDirectory` notes, by path, what was removed from its base and not yet committed. */
export const REMOVED_PATHS = "removed";

/** The shelf of undo steps, which are what gives way when a store is full. */
export const UNDO_SHELF = "undo";

export type FileChange =
  | { readonly op: "write"; readonly path: string; readonly entry: FileEntry; readonly movedFrom?: string }
  | { readonly op: "mkdir"; readonly path: string; readonly movedFrom?: string }
  /**
   * Recursive. Removing what is not there does nothing. In `adopt` it removes only what `capture` would have
   * included, unless `whole` is set.
   */
  | { readonly op: "rm"; readonly path: string; readonly whole?: boolean };

export interface RecordChange {
  readonly shelf: string;
  readonly key: string;
  /** `null` deletes. */
  readonly record: SystemRecord | null;
}

/** Changes that belong together, with normalised paths. Files are applied in order. */
export interface ChangeSet {
  readonly files?: readonly FileChange[];
  readonly records?: readonly RecordChange[];
}

export const DIRECTORY = "directory";

export type PresentNode = FileEntry | typeof DIRECTORY;

/** A list of files and directories, by `listKey`. */
export type NodeList = PagedMap<PresentNode>;

/** A tree at one moment. It holds references only, so making one copies no file bytes. */
export interface TreeState {
  readonly files: ReadonlyMap<string, FileEntry>;
  /** Every directory but the root. */
  readonly dirs: ReadonlySet<string>;
  readonly shelves: ReadonlyMap<string, Shelf>;
  /** More files and directories, in a stored list that has none of the paths above. See `CaptureOptions.paged`. */
  readonly beneath?: NodeList | undefined;
}

/** The changes that add a state's files and directories to a tree. It must have nothing beneath. */
export function* changesOf(state: TreeState): Steps<FileChange[]> {
  const changes: FileChange[] = [];
  for (const path of state.dirs) changes.push({ op: "mkdir", path });
  yield* eachOf(state.files, (path, entry) => changes.push({ op: "write", path, entry }));
  return changes;
}

/** The paths that a change set announces. */
export function pathsOf(changes: ChangeSet): string[] {
  return (changes.files ?? []).map((change) => change.path);
}

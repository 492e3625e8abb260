import type { Gap } from "../../src/vfs/paged-map.js";
import type { PackUse } from "./blob.js";
import { isChangeOfUse, isRecap, type Recap } from "./recap.js";
import { type Blob, isBlob, isCount, isListOf, isString } from "./rows.js";

/** The table of the tree itself. A file's row is its mtime and one blob; a directory's has no blob. */
export const FILES = "files";
const SHELF_PREFIX = "shelf:";

export function tableOfShelf(shelf: string): string {
  return SHELF_PREFIX + shelf;
}

export function shelvesAmong(tables: Iterable<string>): string[] {
  return [...tables].filter((name) => name !== FILES).map((name) => name.slice(SHELF_PREFIX.length));
}

/** What a version says of itself. */
export interface VersionNote {
  /** A `repack` is collection moving contents, and changes no file. */
  readonly reason: "save" | "restore" | "import" | "fork" | "repack";
  /** The Foundry run that saved it, or the `run` given to `openWorkspace`. */
  readonly run?: string | undefined;
  /** How many files were written or removed. */
  readonly changed: number;
  /** The first 50 files written. */
  readonly written: readonly string[];
  /** The first 50 files removed. */
  readonly removed: readonly string[];
}

interface Common {
  readonly seq: number;
  readonly parent: Blob | null;
  readonly time: number;
  readonly note: VersionNote;
}

/** A commit's first line. Its rows are those of each table's root. */
export interface PagedHeader extends Common {
  /** By table, the links of its root. */
  readonly links: Readonly<Record<string, unknown>>;
  /** By table, the gaps of its root, if it has any. */
  readonly gaps?: Readonly<Record<string, readonly Gap[]>>;
  /** How the bytes that the tables refer to in each pack differ from the parent's. Format 1 counts as none. */
  readonly uses: readonly PackUse[];
  readonly recap?: Recap | undefined;
}

interface Format1Header extends Common {
  /** By table, oldest first. */
  readonly segments: Readonly<Record<string, readonly Blob[]>>;
}

export type CommitHeader = PagedHeader | Format1Header;

export function recapOf(header: CommitHeader): Recap {
  return ("links" in header && header.recap) || { commits: [], before: header.parent };
}

export function isCommitHeader(value: unknown): value is CommitHeader {
  const header = (value ?? {}) as Partial<PagedHeader & Format1Header>;
  const { seq, parent, time, note, links, gaps = {}, uses, recap, segments } = header;
  const isGap = (gap: unknown): gap is Gap => isListOf(gap, isString) && gap.length === 2;
  return (
    isCount(seq) &&
    (parent === null || isBlob(parent)) &&
    isCount(time) &&
    isString(note?.reason) &&
    isCount(note.changed) &&
    [note.written, note.removed].every((paths) => isListOf(paths, isString)) &&
    (recap === undefined || isRecap(recap)) &&
    gaps instanceof Object &&
    Object.values(gaps).every((list) => isListOf(list, isGap)) &&
    (links === undefined
      ? segments instanceof Object && Object.values(segments).every((blobs) => isListOf(blobs, isBlob))
      : links instanceof Object && isListOf(uses, isChangeOfUse))
  );
}

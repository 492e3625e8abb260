// Between a tree's state and a version's tables.

import { shown } from "../../src/support/options.js";
import { pace } from "../../src/support/pace.js";
import type { FileEntry, Records, Shelf, SystemRecord, TreeState } from "../../src/vfs/changes.js";
import { isWellFormed } from "../../src/vfs/record-shapes.js";
import { lazyShelf } from "../../src/vfs/shelves.js";
import { damaged } from "../errors.js";
import { FILES, shelvesAmong, tableOfShelf } from "../format/commit.js";
import { liveRows, type Row } from "../format/rows.js";
import { eachEntry } from "../pace.js";
import type { Repository } from "./repository.js";
import type { Version } from "./version.js";

/** Looser than our own trees' rule, since another `Vfs` may have had any name. */
const NO_PATH = /^(?!\/)|\/\.{0,2}(?:\/|$)/;

export const DIRECTORY = "directory";

/** What is at a path. */
export type Node = FileEntry | typeof DIRECTORY | undefined;

export const EMPTY_STATE: TreeState = { files: new Map(), dirs: new Set(), shelves: new Map() };

export function isFile(node: Node): node is FileEntry {
  return typeof node === "object";
}

export function nodeIn(state: TreeState, path: string): Node {
  return state.dirs.has(path) ? DIRECTORY : state.files.get(path);
}

export function nodeOf(repository: Repository, row: Row | undefined): Node {
  const blob = row?.blobs[0];
  if (!blob) return row && DIRECTORY;
  return { content: repository.content(blob), mtime: typeof row.value === "number" ? row.value : 0 };
}

/** A malformed record is left out, or it would fail whatever reads its shelf for good. */
export async function recordsAt(repository: Repository, version: Version, shelf: string): Promise<Records> {
  const records = new Map<string, SystemRecord>();
  for (const [key, { value, blobs }] of await liveRows(await repository.table(version, tableOfShelf(shelf)))) {
    await pace();
    const record = blobs.length > 0 ? { value, contents: blobs.map((blob) => repository.content(blob)) } : { value };
    if (isWellFormed(shelf, record)) records.set(key, record);
  }
  return records;
}

/** Fetches the list of files, and nothing else. */
export async function stateAt(
  repository: Repository,
  version: Version,
  shelfOf: (name: string) => Shelf = (name) => lazyShelf(() => recordsAt(repository, version, name)),
): Promise<TreeState> {
  const files = new Map<string, FileEntry>();
  const dirs = new Set<string>();
  for (const [depth, rows] of (await repository.table(version, FILES)).entries()) {
    await eachEntry(rows, (path, row) => {
      if (NO_PATH.test(path)) throw damaged(`version ${version.seq} of ${repository.name}`, `it lists ${shown(path)}`);
      const node = nodeOf(repository, row ?? undefined);
      if (isFile(node)) files.set(path, node);
      else files.delete(path);
      if (node === DIRECTORY) dirs.add(path);
      else if (depth > 0) dirs.delete(path);
    });
  }
  return { files, dirs, shelves: new Map(shelvesAmong(version.tableNames).map((name) => [name, shelfOf(name)])) };
}

import { pace } from "../../src/support/pace.js";
import type { Content } from "../../src/vfs/content.js";
import type { Json } from "../../src/vfs/types.js";
import { hasCode, StoreError } from "../errors.js";
import { FILES, tableOfShelf, type VersionNote } from "../format/commit.js";
import { randomHex } from "../format/names.js";
import { type Blob, type Layers, liveRows, type Row, rowIn } from "../format/rows.js";
import type { Difference } from "./difference.js";
import { Draft } from "./draft.js";
import { type Conflict, merge } from "./merge.js";
import type { Repository, Tip } from "./repository.js";
import { isFile, nodeOf } from "./states.js";
import { Version } from "./version.js";

/** Enough to see what a version did, without making every open pay for a big one. */
const NOTED_PATHS = 50;

export type Author = Pick<VersionNote, "reason" | "run">;

export interface Outcome {
  /** The version that the changes were merged into. */
  readonly parent: number;
  /** The new version, or `parent` if it had every change already. */
  readonly version: number;
  readonly changed: number;
  readonly conflicts: readonly Conflict[];
  /** Files that were copied or moved unread, and whose contents have since been collected. */
  readonly lost: readonly string[];
}

/** One set of changes on its way into a workspace. However often `land` is called, it lands once. */
export class Save {
  private readonly repository: Repository;
  private readonly difference: Difference;
  private readonly author: Author;
  private readonly replacing: number | undefined;
  private readonly id = randomHex(6);
  /** What each try at the head would do, by the version that it would make. */
  private readonly tries = new Map<number, Outcome>();

  /** `replacing` is a damaged version. The changes are then the whole tree, and the history starts again with it. */
  constructor(repository: Repository, difference: Difference, author: Author, replacing?: number) {
    this.replacing = replacing;
    this.repository = repository;
    this.difference = difference;
    this.author = author;
  }

  /** After a failure, whether the store may have taken it all the same. */
  get mayHaveLanded(): boolean {
    return this.tries.size > 0;
  }

  async land(): Promise<Outcome> {
    let outcome: Outcome | undefined;
    await this.repository.advance(async (latest) => {
      const age = latest.head.saves.indexOf(this.id);
      outcome = age === -1 ? undefined : this.tries.get(latest.head.seq - age);
      if (outcome) return null;
      const isAfresh = this.replacing !== undefined;
      const tip = isAfresh ? this.emptied(latest) : latest;
      const draft = new Draft(this.repository, tip);
      const { files, ...result } = await this.placeFiles(draft, tip);
      const shelves = await this.placeRecords(draft);
      const note = noteOf(files, await this.repository.table(tip.version, FILES), this.author);
      outcome = { ...result, parent: tip.head.seq, version: tip.head.seq, changed: note.changed };
      if (files.size + shelves.size === 0 && !isAfresh) return null;
      for (const [table, rows] of [[FILES, files] as const, ...shelves]) await draft.change(table, rows);
      const next = await draft.finish(this.id, note);
      outcome = { ...outcome, version: next.head.seq };
      this.tries.set(next.head.seq, outcome);
      return isAfresh ? { ...next, head: { ...next.head, floor: next.head.seq } } : next;
    });
    return outcome as Outcome;
  }

  private emptied({ head, tag }: Tip): Tip {
    if (head.seq === this.replacing) return { head: { ...head, commit: null }, tag, version: new Version(head.seq) };
    throw new StoreError(`${this.repository.name} was changed while it was being repaired. Try again.`, "unavailable");
  }

  private async placeFiles(
    draft: Draft,
    tip: Tip,
  ): Promise<Pick<Outcome, "conflicts" | "lost"> & { files: Map<string, Row | null> }> {
    const stored = await this.repository.table(tip.version, FILES);
    const theirs = {
      at: (path: string) => nodeOf(this.repository, rowIn(stored, path)),
      paths: () => liveRows(stored),
    };
    const { nodes, conflicts } = await merge(this.difference.paths, theirs, this.id.slice(0, 8));
    const files = new Map<string, Row | null>();
    const lost: string[] = [];
    for (const [path, node] of nodes) {
      await pace();
      const row = isFile(node) ? await rowOf(draft, node.mtime, [node.content]) : node && { value: null, blobs: [] };
      if (isFile(node) && !row) lost.push(path);
      files.set(path, row ?? null);
    }
    return { files, conflicts, lost };
  }

  /** By table. A record is dropped if a content of its has been collected. */
  private async placeRecords(draft: Draft): Promise<Map<string, Map<string, Row | null>>> {
    const tables = new Map<string, Map<string, Row | null>>();
    for (const { shelf, key, record } of this.difference.records) {
      const rows = tables.get(tableOfShelf(shelf)) ?? new Map();
      tables.set(tableOfShelf(shelf), rows);
      rows.set(key, record && (await rowOf(draft, record.value, record.contents ?? [])));
    }
    return tables;
  }
}

async function rowOf(draft: Draft, value: Json, contents: readonly Content[]): Promise<Row | null> {
  const blobs: Blob[] = [];
  try {
    for (const content of contents) {
      await pace();
      blobs.push(await draft.place(content));
    }
  } catch (error) {
    if (hasCode(error, "collected")) return null;
    throw error;
  }
  return { value, blobs };
}

function noteOf(files: ReadonlyMap<string, Row | null>, before: Layers, author: Author): VersionNote {
  const written: string[] = [];
  const removed: string[] = [];
  for (const [path, row] of files) {
    if (row?.blobs.length) written.push(path);
    else if (rowIn(before, path)?.blobs.length) removed.push(path);
  }
  const changed = written.length + removed.length;
  return { ...author, changed, written: written.slice(0, NOTED_PATHS), removed: removed.slice(0, NOTED_PATHS) };
}

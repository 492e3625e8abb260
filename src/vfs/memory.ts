import {
  type ChangeSet,
  changesOf,
  type FileEntry,
  pathsOf,
  type Records,
  type Shelf,
  type TreeState,
} from "./changes.js";
import { checkShape } from "./check-shape.js";
import { atOnce, nextTurn, paced, type Steps, Turns } from "./pace.js";
import { PathIndex } from "./path-index.js";
import { Shelves } from "./shelves.js";
import { stateOf } from "./snapshot-format.js";
import { Tree } from "./tree.js";
import type { Snapshot, VfsEntry, VfsStat } from "./types.js";

/** This many changes take a few milliseconds. More are applied in slices, while everyone else waits. */
const CHANGES_AT_ONCE = 1000;

const sizeOf = (entry: FileEntry): number => entry.content.size;

/** A tree held in this process. Make one with `inMemoryFs` or `fromSnapshot`. */
export class InMemoryFs extends Tree {
  private readonly index = new PathIndex(sizeOf);
  private readonly shelves = new Shelves();
  /** Empty except while a large change set is landing. */
  private readonly turns = new Turns();

  constructor(options: { snapshot?: Snapshot | undefined } = {}) {
    super();
    if (options.snapshot === undefined) return;
    const state = stateOf(options.snapshot);
    atOnce(this.change(changesOf(state), state.shelves));
  }

  async lookup(path: string): Promise<VfsStat | null> {
    return this.whenWhole(() => this.index.stat(path));
  }

  async children(path: string): Promise<VfsEntry[]> {
    return this.whenWhole(() => this.index.children(path));
  }

  async open(path: string): Promise<FileEntry> {
    return this.whenWhole(() => this.index.file(path));
  }

  override async files(): Promise<string[]> {
    return this.whenWhole(() => [...this.index.files.keys()].sort());
  }

  async totalSize(): Promise<number> {
    return this.whenWhole(() => this.index.totalSize);
  }

  async records(shelf: string): Promise<Records> {
    await this.whenWhole(() => {});
    return this.shelves.records(shelf);
  }

  override keepsByReference(): boolean {
    return true;
  }

  override async check(changes: ChangeSet): Promise<void> {
    return this.perform(changes, this.checkShape(changes));
  }

  apply(changes: ChangeSet): Promise<void> {
    return this.adopt(changes);
  }

  async adopt(changes: ChangeSet, shelves?: ReadonlyMap<string, Shelf>): Promise<void> {
    return this.perform(changes, this.change(changes, shelves));
  }

  async capture(): Promise<TreeState> {
    return this.whenWhole(() => ({
      files: new Map(this.index.files),
      dirs: this.index.directories(),
      shelves: this.shelves.capture(),
    }));
  }

  private whenWhole<Result>(work: () => Result): Result | Promise<Result> {
    return this.turns.isIdle ? work() : this.turns.take(async () => work());
  }

  private perform({ files = [], records = [] }: ChangeSet, steps: Steps): void | Promise<void> {
    if (files.length + records.length <= CHANGES_AT_ONCE) return this.whenWhole(() => atOnce(steps));
    const done = this.turns.take(() => paced(steps));
    // Those who waited go on only when the writer has, since it may have more to land in another mount.
    void this.turns.take(nextTurn);
    return done;
  }

  private checkShape({ files = [] }: ChangeSet): Steps {
    return checkShape(files, (path) => this.index.kindOf(path));
  }

  private *change(changes: ChangeSet, shelves?: ReadonlyMap<string, Shelf>): Steps {
    const { files = [], records = [] } = changes;
    if (files.length + records.length + (shelves?.size ?? 0) === 0) return;
    yield* this.checkShape(changes);
    for (const change of files) {
      yield;
      if (change.op === "write") this.index.put(change.path, change.entry);
      else if (change.op === "mkdir") this.index.mkdir(change.path);
      else this.index.remove(change.path);
    }
    this.shelves.add(shelves);
    for (const record of records) {
      yield;
      this.shelves.change([record]);
    }
    this.announce(pathsOf(changes));
  }
}

/**
 * A tree in memory: empty, or opened from a snapshot.
 *
 * @example await inMemoryFs().write("/notes/a.md", new TextEncoder().encode("# A"))
 */
export function inMemoryFs(options: { snapshot?: Snapshot | undefined } = {}): InMemoryFs {
  return new InMemoryFs(options);
}

import { atOnce, eachOf, nextTurn, paced, type Steps } from "../support/pace.js";
import { Turns } from "../support/slots.js";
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
import { PathIndex } from "./path-index.js";
import { SYSTEM_ROOTS } from "./paths.js";
import { Shelves } from "./shelves.js";
import { stateOf } from "./snapshot-format.js";
import { Tree } from "./tree.js";
import type { Snapshot, VfsEntry, VfsStat } from "./types.js";

/** This many changes take a few milliseconds. More are applied in slices, while everyone else waits. */
const CHANGES_AT_ONCE = 1000;
const FILES_COPIED_AT_ONCE = 20_000;

const countOf = ({ files = [], records = [] }: ChangeSet): number => files.length + records.length;
const sizeOf = (entry: FileEntry): number => entry.content.size;

/** A tree held in this process. Make one with `inMemoryFs` or `fromSnapshot`. */
export class InMemoryFs extends Tree {
  private index = new PathIndex(sizeOf);
  private readonly shelves = new Shelves();
  /** The last capture's files, until they change. Whoever compares two captures then has nothing to do. */
  private captured: TreeState["files"] | undefined;
  /** Empty except while a large change set is landing. */
  private readonly turns = new Turns();

  constructor(options: { snapshot?: Snapshot | undefined } = {}) {
    super();
    if (options.snapshot === undefined) return;
    atOnce(this.add(stateOf(options.snapshot)));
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

  override async usage(): Promise<{ bytes: number; entries: number }> {
    return this.whenWhole(() => ({ bytes: this.index.totalSize, entries: this.index.size }));
  }

  async records(shelf: string): Promise<Records> {
    await this.whenWhole(() => {});
    return this.shelves.records(shelf);
  }

  override keepsByReference(): boolean {
    return true;
  }

  override isCaptured(): boolean {
    return true;
  }

  override async check(changes: ChangeSet): Promise<void> {
    return this.perform(countOf(changes), this.checkShape(changes));
  }

  apply(changes: ChangeSet): Promise<void> {
    return this.adopt(changes);
  }

  async adopt(changes: ChangeSet, shelves?: ReadonlyMap<string, Shelf>): Promise<void> {
    return this.perform(countOf(changes), this.change(changes, shelves));
  }

  override async adoptState(state: TreeState): Promise<void> {
    return this.perform(state.files.size + state.dirs.size, this.add(state));
  }

  async capture(): Promise<TreeState> {
    const stateWith = (files: TreeState["files"]): TreeState => {
      this.captured = files;
      return { files, dirs: this.index.directories(), shelves: this.shelves.capture() };
    };
    if (this.captured || this.index.files.size <= FILES_COPIED_AT_ONCE) {
      return this.whenWhole(() => stateWith(this.captured ?? new Map(this.index.files)));
    }
    return this.turns.take(async () => {
      const files = new Map<string, FileEntry>();
      await paced(eachOf(this.index.files, (path, entry) => files.set(path, entry)));
      return stateWith(files);
    });
  }

  private whenWhole<Result>(work: () => Result): Result | Promise<Result> {
    return this.turns.isIdle ? work() : this.turns.take(async () => work());
  }

  private perform(count: number, steps: Steps): void | Promise<void> {
    if (count <= CHANGES_AT_ONCE) return this.whenWhole(() => atOnce(steps));
    const done = this.turns.take(() => paced(steps));
    // Those who waited go on only when the writer has, since it may have more to land in another mount.
    void this.turns.take(nextTurn);
    return done;
  }

  private checkShape({ files = [] }: ChangeSet): Steps {
    return checkShape(files, (path) => this.index.kindOf(path));
  }

  /** Every message begins by adding a stored state to an empty tree, so that has a short way. */
  private *add(state: TreeState): Steps {
    const index = new PathIndex(sizeOf);
    const isFilled = this.index.isEmpty("/") && (yield* index.fill(state.dirs, state.files));
    if (!isFilled || index.isEmpty("/") || SYSTEM_ROOTS.some((root) => index.kindOf(root))) {
      return yield* this.change({ files: yield* changesOf(state) }, state.shelves);
    }
    this.index = index;
    this.captured = state.files;
    this.shelves.add(state.shelves);
    this.announce([...state.dirs].concat([...state.files.keys()]));
  }

  private *change(changes: ChangeSet, shelves?: ReadonlyMap<string, Shelf>): Steps {
    const { files = [], records = [] } = changes;
    if (files.length + records.length + (shelves?.size ?? 0) === 0) return;
    yield* this.checkShape(changes);
    if (files.length > 0) this.captured = undefined;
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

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
import { Shelves } from "./shelves.js";
import { stateOf } from "./snapshot-format.js";
import { Tree } from "./tree.js";
import type { Snapshot, VfsEntry, VfsStat } from "./types.js";

const sizeOf = (entry: FileEntry): number => entry.content.size;

/** A tree held in this process. Make one with `inMemoryFs` or `fromSnapshot`. */
export class InMemoryFs extends Tree {
  private readonly index = new PathIndex(sizeOf);
  private readonly shelves = new Shelves();

  constructor(options: { snapshot?: Snapshot | undefined } = {}) {
    super();
    if (options.snapshot === undefined) return;
    const state = stateOf(options.snapshot);
    this.change(changesOf(state), state.shelves);
  }

  async lookup(path: string): Promise<VfsStat | null> {
    return this.index.stat(path);
  }

  async children(path: string): Promise<VfsEntry[]> {
    return this.index.children(path);
  }

  async open(path: string): Promise<FileEntry> {
    return this.index.file(path);
  }

  override async files(): Promise<string[]> {
    return [...this.index.files.keys()].sort();
  }

  async totalSize(): Promise<number> {
    return this.index.totalSize;
  }

  records(shelf: string): Promise<Records> {
    return this.shelves.records(shelf);
  }

  override keepsByReference(): boolean {
    return true;
  }

  override async check(changes: ChangeSet): Promise<void> {
    checkShape(changes.files ?? [], (path) => this.index.kindOf(path));
  }

  async apply(changes: ChangeSet): Promise<void> {
    this.change(changes);
  }

  async adopt(changes: ChangeSet, shelves?: ReadonlyMap<string, Shelf>): Promise<void> {
    this.change(changes, shelves);
  }

  async capture(): Promise<TreeState> {
    return { files: new Map(this.index.files), dirs: this.index.directories(), shelves: this.shelves.capture() };
  }

  private change(changes: ChangeSet, shelves?: ReadonlyMap<string, Shelf>): void {
    const { files = [], records = [] } = changes;
    if (files.length + records.length + (shelves?.size ?? 0) === 0) return;
    checkShape(files, (path) => this.index.kindOf(path));
    for (const change of files) {
      if (change.op === "write") this.index.put(change.path, change.entry);
      else if (change.op === "mkdir") this.index.mkdir(change.path);
      else this.index.remove(change.path);
    }
    this.shelves.add(shelves);
    this.shelves.change(records);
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

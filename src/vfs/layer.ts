import type { AccessPolicy } from "./access/policy.js";
import type { ChangeSet, FileEntry, Records, Shelf, SystemRecord, TreeState } from "./changes.js";
import type { Keeper } from "./keeper.js";
import type { Overview } from "./overview.js";
import { type CaptureOptions, type ChangeListener, Tree, type Usage } from "./tree.js";
import type { Access, VfsEntry, VfsStat } from "./types.js";

/** A tree that passes everything to another. A layer overrides what it changes. */
export abstract class Layer extends Tree {
  inner: Tree;

  constructor(inner: Tree) {
    super();
    this.inner = inner;
  }

  lookup(path: string): Promise<VfsStat | null> {
    return this.inner.lookup(path);
  }

  children(path: string): Promise<VfsEntry[]> {
    return this.inner.children(path);
  }

  open(path: string): Promise<FileEntry> {
    return this.inner.open(path);
  }

  totalSize(): Promise<number> {
    return this.inner.totalSize();
  }

  records(shelf: string): Promise<Records> {
    return this.inner.records(shelf);
  }

  override record(shelf: string, key: string): Promise<SystemRecord | undefined> {
    return this.inner.record(shelf, key);
  }

  override shelf(name: string): Promise<Shelf> {
    return this.inner.shelf(name);
  }

  override mostUsage(): Promise<Usage> {
    return this.inner.mostUsage();
  }

  override overview(dir: string, most: number, isGlance?: boolean): Promise<Overview | undefined> {
    return this.inner.overview(dir, most, isGlance);
  }

  override check(changes: ChangeSet): Promise<void> {
    return this.inner.check(changes);
  }

  apply(changes: ChangeSet): Promise<void> {
    return this.inner.apply(changes);
  }

  capture(options?: CaptureOptions): Promise<TreeState> {
    return this.inner.capture(options);
  }

  adopt(changes: ChangeSet, shelves?: ReadonlyMap<string, Shelf>): Promise<void> {
    return this.inner.adopt(changes, shelves);
  }

  override adoptState(state: TreeState): Promise<void> {
    return this.inner.adoptState(state);
  }

  override realPath(path: string): string {
    return this.inner.realPath(path);
  }

  override access(path: string): Access {
    return this.inner.access(path);
  }

  override policies(): AccessPolicy[] {
    return this.inner.policies();
  }

  override assertWritable(path: string, options?: { subtree?: boolean }): Promise<void> {
    return this.inner.assertWritable(path, options);
  }

  override isShared(path: string): boolean {
    return this.inner.isShared(path);
  }

  override isRestorable(path: string): boolean {
    return this.inner.isRestorable(path);
  }

  override keepsByReference(path: string): boolean {
    return this.inner.keepsByReference(path);
  }

  override isCaptured(dir: string): boolean {
    return this.inner.isCaptured(dir);
  }

  override findKeeper(): Keeper | undefined {
    return this.keeper ?? this.inner.findKeeper();
  }

  override subscribe(listener: ChangeListener): () => void {
    return this.inner.subscribe(listener);
  }
}

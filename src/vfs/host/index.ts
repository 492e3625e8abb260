import { AccessError, notDirectory, notFound } from "../../support/errors.js";
import { assertKeys, assertOneOf } from "../../support/options.js";
import { mapPaced, paced } from "../../support/pace.js";
import { Turns } from "../../support/slots.js";
import {
  type ChangeSet,
  type FileChange,
  type FileEntry,
  LOOSE_FILES,
  pathsOf,
  REMOVED_PATHS,
  type Records,
  type Shelf,
  type SystemRecord,
  type TreeState,
} from "../changes.js";
import { checkShape } from "../check-shape.js";
import { SIDECAR_PATH } from "../meta/sidecar.js";
import { PathIndex } from "../path-index.js";
import { ancestors, childPath, isNormalPath, isSystemPath, isUnder } from "../paths.js";
import { Shelves } from "../shelves.js";
import { type CaptureOptions, Tree } from "../tree.js";
import type { Access, VfsEntry, VfsStat } from "../types.js";
import { readState } from "../write-through.js";
import { Disk } from "./disk.js";
import { SizeTally } from "./size-tally.js";

export interface HostDirectoryOptions {
  /** `cow` (the default) keeps changes in memory until `commit`. `readonly` refuses them. */
  mode?: "cow" | "readonly";
}

export interface PendingChanges {
  written: string[];
  removed: string[];
}

const REMOVED: SystemRecord = { value: true };
const emptyOverlay = (): PathIndex<FileEntry> => new PathIndex((entry) => entry.content.size);

/** A real directory under an overlay of uncommitted changes. Make one with `hostDirectory`. */
export class HostDirectoryFs extends Tree {
  private readonly disk: Disk;
  private readonly isReadOnly: boolean;
  private readonly shelves = new Shelves();
  private readonly turns = new Turns();
  private readonly tally = new SizeTally(this);
  private overlay = emptyOverlay();
  /** Each hides the disk's subtree. They are on a shelf too, which is how they are saved. */
  private readonly removed = new Set<string>();

  constructor(root: string, options: HostDirectoryOptions = {}) {
    super();
    assertKeys("hostDirectory", options, ["mode"]);
    assertOneOf("mode", options.mode ?? "cow", ["cow", "readonly"]);
    this.disk = new Disk(root);
    this.isReadOnly = options.mode === "readonly";
  }

  /** What `commit` would do. */
  pending(): PendingChanges {
    return { written: [...this.overlay.files.keys()].sort(), removed: [...this.removed].sort() };
  }

  /** Writes the overlay to the disk. After a failure, what has not been written is still pending. */
  commit(): Promise<PendingChanges> {
    return this.turns.take(async () => {
      const { overlay } = this;
      const changes = this.pending();
      const dirs = overlay.directories();
      try {
        for (const path of changes.removed) {
          await this.disk.remove(path);
          this.setRemoved(path, false);
        }
        for (const dir of dirs) await this.disk.mkdir(dir);
        for (const path of changes.written) {
          await this.disk.write(path, await overlay.file(path).content.bytes());
          overlay.remove(path);
        }
        this.overlay = emptyOverlay();
      } finally {
        this.announce([...changes.removed, ...changes.written]);
      }
      return changes;
    });
  }

  /** Drops the overlay. */
  discard(): void {
    const { written, removed } = this.pending();
    const dirs = this.overlay.directories();
    this.overlay = emptyOverlay();
    for (const path of removed) this.setRemoved(path, false);
    this.tally.forget();
    this.announce([...removed, ...dirs, ...written]);
  }

  async lookup(path: string): Promise<VfsStat | null> {
    return this.overlay.stat(path) ?? (this.hidesDisk(path) ? null : this.disk.stat(path));
  }

  async children(path: string): Promise<VfsEntry[]> {
    const stat = await this.lookup(path);
    if (stat?.kind !== "dir") throw stat ? notDirectory(path) : notFound(path);
    const own = this.overlay.kindOf(path) === "dir" ? this.overlay.children(path) : [];
    const names = new Set(own.map(({ name }) => name));
    const onDisk = this.hidesDisk(path) ? [] : await this.disk.list(path);
    return [...own, ...onDisk.filter(({ name }) => !names.has(name) && !this.removed.has(childPath(path, name)))];
  }

  async open(path: string): Promise<FileEntry> {
    return this.overlay.kindOf(path) || this.hidesDisk(path) ? this.overlay.file(path) : this.disk.open(path);
  }

  totalSize(): Promise<number> {
    return this.turns.take(() => this.tally.total());
  }

  records(shelf: string): Promise<Records> {
    return this.shelves.records(shelf);
  }

  override async shelf(name: string): Promise<Shelf> {
    return this.shelves.shelf(name);
  }

  override async record(shelf: string, key: string): Promise<SystemRecord | undefined> {
    const record = await this.shelves.record(shelf, key);
    if (record || shelf !== LOOSE_FILES || key !== SIDECAR_PATH) return record;
    if ((await this.disk.stat(key))?.kind !== "file") return undefined;
    const { content, mtime } = await this.disk.open(key);
    return { value: mtime, contents: [content] };
  }

  override realPath(path: string): string {
    return this.hidesDisk(path) ? path : this.disk.realPath(path);
  }

  override access(): Access {
    return this.isReadOnly ? "read" : "write";
  }

  override isRestorable(): boolean {
    return !this.isReadOnly;
  }

  override async assertWritable(path: string): Promise<void> {
    if (this.isReadOnly) throw new AccessError(`${path} is read-only: it is in a read-only host directory`);
  }

  override async check(changes: ChangeSet): Promise<void> {
    await mapPaced(changes.files ?? [], async ({ op, path }) => {
      await this.assertWritable(path);
      if (op !== "rm" && !this.hidesDisk(path)) await this.disk.assertStorable(path);
    });
    await super.check(changes);
  }

  apply(changes: ChangeSet): Promise<void> {
    return this.turns.take(async () => {
      await this.check(changes);
      const files = (changes.files ?? []).map((change) => (change.op === "rm" ? { ...change, whole: true } : change));
      await this.tally.across(files, () => this.change({ ...changes, files }));
    });
  }

  adopt(changes: ChangeSet, shelves?: ReadonlyMap<string, Shelf>): Promise<void> {
    return this.turns.take(async () => {
      if (this.isReadOnly) return;
      // The disk may have changed since the overlay was saved. The overlay wins.
      await paced(checkShape(changes.files ?? [], (path) => this.overlay.kindOf(path)));
      this.tally.forget();
      await this.change(changes, shelves);
    });
  }

  capture(options?: CaptureOptions): Promise<TreeState> {
    return this.turns.take(async () => {
      const own = { files: new Map(this.overlay.files), dirs: this.overlay.directories() };
      return { ...(options?.whole ? await readState(this) : own), shelves: this.shelves.capture() };
    });
  }

  private async change(changes: ChangeSet, shelves?: ReadonlyMap<string, Shelf>): Promise<void> {
    const { files = [], records = [] } = changes;
    const onDisk = await mapPaced(files, async (change: FileChange) =>
      change.op === "rm" && change.whole && !this.hidesDisk(change.path) ? this.disk.stat(change.path) : null,
    );
    const adopted = [...((await shelves?.get(REMOVED_PATHS)?.load())?.keys() ?? [])];
    const marks = records.filter(({ shelf }) => shelf === REMOVED_PATHS);
    this.shelves.add(shelves);
    this.shelves.change(records);
    for (const path of adopted) if (isRemovable(path)) this.removed.add(path);
    for (const { key, record } of marks) if (isRemovable(key)) this.setRemoved(key, record !== null);
    for (const [index, change] of files.entries()) {
      if (change.op === "write") this.overlay.put(change.path, change.entry);
      else if (change.op === "mkdir") this.overlay.mkdir(change.path);
      else this.remove(change.path, onDisk[index]);
    }
    const paths = [...adopted, ...marks.map(({ key }) => key), ...pathsOf(changes)];
    if (paths.length + records.length + (shelves?.size ?? 0) > 0) this.announce(paths);
  }

  private remove(path: string, onDisk: VfsStat | null | undefined): void {
    this.overlay.remove(path);
    if (onDisk?.kind === "dir")
      for (const below of this.removed) if (isUnder(below, path)) this.setRemoved(below, false);
    if (onDisk) this.setRemoved(path, true);
  }

  private setRemoved(path: string, isRemoved: boolean): void {
    if (isRemoved) this.removed.add(path);
    else this.removed.delete(path);
    this.shelves.change([{ shelf: REMOVED_PATHS, key: path, record: isRemoved ? REMOVED : null }]);
  }

  private hidesDisk(path: string): boolean {
    if (isSystemPath(path) || this.removed.has(path)) return true;
    return ancestors(path).some((dir) => this.removed.has(dir) || this.overlay.files.has(dir));
  }
}

/** A snapshot is data from outside, and a commit deletes what it marks. */
function isRemovable(path: string): boolean {
  return path.startsWith("/") && isNormalPath(path) && !isSystemPath(path);
}

/**
 * A real directory as a tree. Changes stay in memory until `commit()`.
 *
 * @example mountFs([{ at: "/", fs: inMemoryFs() }, { at: "/docs", fs: hostDirectory("./docs", { mode: "readonly" }) }])
 */
export function hostDirectory(root: string, options: HostDirectoryOptions = {}): HostDirectoryFs {
  return new HostDirectoryFs(root, options);
}

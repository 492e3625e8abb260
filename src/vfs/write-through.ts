import { isDirectory, notDirectory, notFound } from "../support/errors.js";
import { sumBy } from "../support/lists.js";
import { mapPaced, pace } from "../support/pace.js";
import { Turns } from "../support/slots.js";
import type {
  ChangeSet,
  FileChange,
  FileEntry,
  RecordChange,
  Records,
  Shelf,
  SystemRecord,
  TreeState,
} from "./changes.js";
import { Content } from "./content.js";
import { failureAfter } from "./partial.js";
import { childPath, isSystemPath } from "./paths.js";
import { type Backing, RecordFiles } from "./record-files.js";
import { type CaptureOptions, Tree, walk } from "./tree.js";
import type { VfsEntry, VfsStat } from "./types.js";

/** A tree over storage that takes one file at a time. Its records are files in a hidden `/.env` there. */
export class WriteThroughTree extends Tree {
  private readonly backing: Backing;
  private readonly recordFiles: RecordFiles;
  private readonly turns = new Turns();
  /** The last capture, so that a file which hasn't changed keeps its entry and its hash. */
  private captured: ReadonlyMap<string, FileEntry> | undefined;

  constructor(backing: Backing) {
    super();
    this.backing = backing;
    this.recordFiles = new RecordFiles(backing);
  }

  async lookup(path: string): Promise<VfsStat | null> {
    if (path === "/") return { kind: "dir", size: 0, mtime: 0 };
    const stat = isSystemPath(path) ? null : await this.backing.stat(path);
    if (!stat) return null;
    return stat.kind === "dir"
      ? { kind: "dir", size: 0, mtime: 0 }
      : { kind: "file", size: stat.size, mtime: stat.mtime };
  }

  async children(path: string): Promise<VfsEntry[]> {
    const stat = await this.lookup(path);
    if (stat?.kind !== "dir") throw stat ? notDirectory(path) : notFound(path);
    return (await this.backing.list(path))
      .filter(({ name }) => !isSystemPath(childPath(path, name)))
      .map(({ name, kind, size }) => ({ name, kind, size }));
  }

  async open(path: string): Promise<FileEntry> {
    const stat = await this.lookup(path);
    if (stat?.kind !== "file") throw stat ? isDirectory(path) : notFound(path);
    const content = Content.copyOf(await this.backing.read(path));
    const earlier = this.captured?.get(path);
    if (!earlier?.content.sameBytes(content)) return { content, mtime: stat.mtime };
    return earlier.mtime === stat.mtime ? earlier : { content: earlier.content, mtime: stat.mtime };
  }

  async totalSize(): Promise<number> {
    return this.turns.take(async () => {
      const hidden = await this.recordFiles.systemFiles();
      if (hidden.length === 0) return this.backing.totalSize();
      // Some trees count their own sidecar and some don't, so nothing can be subtracted safely.
      return sumBy(await walk(this, "/"), ({ kind, size }) => (kind === "file" ? size : 0));
    });
  }

  records(shelf: string): Promise<Records> {
    return this.recordFiles.records(shelf);
  }

  override record(shelf: string, key: string): Promise<SystemRecord | undefined> {
    return this.recordFiles.record(shelf, key);
  }

  apply(changes: ChangeSet): Promise<void> {
    return this.adopt(changes);
  }

  adopt(changes: ChangeSet, shelves?: ReadonlyMap<string, Shelf>): Promise<void> {
    return this.turns.take(async () => {
      await this.check(changes);
      const records = [...(await recordsOn(shelves)), ...(changes.records ?? [])];
      const landed: string[] = [];
      try {
        for (const change of changes.files ?? []) {
          await this.land(change);
          landed.push(change.path);
          await pace();
        }
        await this.recordFiles.change(records);
      } catch (error) {
        throw failureAfter(landed, error);
      } finally {
        if (landed.length + records.length > 0) this.announce(landed);
      }
    });
  }

  capture(options?: CaptureOptions): Promise<TreeState> {
    return this.turns.take(async () => {
      const state = await readState(this);
      if (!options?.whole) this.captured = state.files;
      return { ...state, shelves: await this.recordFiles.capture() };
    });
  }

  protected async store(path: string, content: Content): Promise<void> {
    await this.backing.write(path, await content.copy());
  }

  protected remove(path: string): Promise<void> {
    return this.backing.rm(path);
  }

  private async land(change: FileChange): Promise<void> {
    if (change.op === "write") await this.store(change.path, change.entry.content);
    else if (change.op === "mkdir") await this.backing.mkdir(change.path);
    else if (await this.backing.stat(change.path)) await this.remove(change.path);
  }
}

/** Every file and directory that a tree shows, read now. */
export async function readState(tree: Tree): Promise<Omit<TreeState, "shelves">> {
  const entries = await walk(tree, "/");
  const paths = (kind: string): string[] => entries.filter((entry) => entry.kind === kind).map(({ path }) => path);
  const files = await mapPaced(paths("file"), async (path) => [path, await tree.open(path)] as const);
  return { files: new Map(files), dirs: new Set(paths("dir")) };
}

async function recordsOn(shelves: ReadonlyMap<string, Shelf> | undefined): Promise<RecordChange[]> {
  const changes: RecordChange[] = [];
  for (const [shelf, source] of shelves ?? []) {
    for (const [key, record] of await source.load()) changes.push({ shelf, key, record });
  }
  return changes;
}

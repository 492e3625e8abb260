import { isDirectory, notDirectory, notFound } from "../support/errors.js";
import type { FileChange, FileEntry } from "../vfs/changes.js";
import { ancestors, basename, childPath, dirname } from "../vfs/paths.js";
import type { Tree } from "../vfs/tree.js";
import type { VfsEntry, VfsStat } from "../vfs/types.js";

/** The reading half of a tree. */
export type Reader = Pick<Tree, "lookup" | "children" | "open">;

export type Write = Extract<FileChange, { op: "write" }>;

export const DIRECTORY_STAT: VfsStat = Object.freeze({ kind: "dir", size: 0, mtime: 0 });

export function statOf({ content, mtime }: FileEntry): VfsStat {
  return { kind: "file", size: content.size, mtime };
}

/** A file's entry, or null if the path is anything else. */
export async function fileAt(reader: Reader, path: string): Promise<FileEntry | null> {
  return (await reader.lookup(path))?.kind === "file" ? reader.open(path) : null;
}

/** A tree as it would be after some changes, which are held here and not applied. */
export class Overlay implements Reader {
  private readonly base: Reader;
  /** A staged file's write, or a staged directory's staged names. */
  private readonly nodes = new Map<string, Write | Set<string>>([["/", new Set()]]);
  /** The base shows nothing at or below these. */
  private readonly removed = new Set<string>();
  /** Where staged directories were moved from, so that their metadata can follow. */
  private readonly movedDirs = new Map<string, FileChange>();

  constructor(base: Reader) {
    this.base = base;
  }

  async lookup(path: string): Promise<VfsStat | null> {
    const node = this.nodes.get(path);
    if (node) return node instanceof Set ? DIRECTORY_STAT : statOf(node.entry);
    return this.hides(path) ? null : this.base.lookup(path);
  }

  async open(path: string): Promise<FileEntry> {
    const node = this.nodes.get(path);
    if (node instanceof Set) throw isDirectory(path);
    if (node) return node.entry;
    if (this.hides(path)) throw notFound(path);
    return this.base.open(path);
  }

  async children(path: string): Promise<VfsEntry[]> {
    const stat = await this.lookup(path);
    if (!stat) throw notFound(path);
    if (stat.kind === "file") throw notDirectory(path);
    const inBase = !this.hides(path) && (await this.base.lookup(path))?.kind === "dir";
    const entries = (inBase ? await this.base.children(path) : []).filter(({ name }) => {
      const child = childPath(path, name);
      return !this.nodes.has(child) && !this.removed.has(child);
    });
    for (const name of this.namesIn(path)) {
      const size = this.written(childPath(path, name))?.entry.content.size;
      entries.push({ name, kind: size === undefined ? "dir" : "file", size: size ?? 0 });
    }
    return entries;
  }

  written(path: string): Write | undefined {
    const node = this.nodes.get(path);
    return node instanceof Set ? undefined : node;
  }

  /** Stages a change that has been checked. */
  put(change: FileChange): void {
    const { path } = change;
    if (change.op === "rm") {
      this.drop(path);
      this.namesIn(dirname(path)).delete(basename(path));
      if (!this.hides(path)) this.removed.add(path);
    } else if (change.op === "mkdir") {
      this.directory(path);
      if (change.movedFrom !== undefined) this.movedDirs.set(path, change);
    } else {
      this.directory(dirname(path)).add(basename(path));
      // A file that is moved twice, or moved and then rewritten, still comes from where it first was.
      const movedFrom = this.written(change.movedFrom ?? path)?.movedFrom ?? change.movedFrom;
      this.nodes.set(path, movedFrom === undefined ? change : { ...change, movedFrom });
    }
  }

  /** What is staged, as the fewest changes: removals first. */
  changes(): FileChange[] {
    const changes = Array.from(this.removed, (path): FileChange => ({ op: "rm", path }));
    for (const [path, node] of this.nodes) {
      if (!(node instanceof Set)) changes.push(node);
      else if (this.movedDirs.has(path) || (node.size === 0 && path !== "/"))
        changes.push(this.movedDirs.get(path) ?? { op: "mkdir", path });
    }
    return changes;
  }

  private hides(path: string): boolean {
    return this.removed.size > 0 && (this.removed.has(path) || ancestors(path).some((dir) => this.removed.has(dir)));
  }

  private namesIn(path: string): Set<string> {
    const node = this.nodes.get(path);
    return node instanceof Set ? node : new Set();
  }

  private directory(path: string): Set<string> {
    const node = this.nodes.get(path);
    if (node instanceof Set) return node;
    this.directory(dirname(path)).add(basename(path));
    const names = new Set<string>();
    this.nodes.set(path, names);
    return names;
  }

  private drop(path: string): void {
    for (const name of this.namesIn(path)) this.drop(childPath(path, name));
    this.nodes.delete(path);
    this.movedDirs.delete(path);
  }
}

import { isDirectory, notDirectory, notFound } from "../support/errors.js";
import { eachOf, type Steps } from "../support/pace.js";
import { ancestors, basename, dirname } from "./paths.js";
import type { EntryKind, VfsEntry, VfsStat } from "./types.js";

/** The shape of a tree, with a `T` for each file. An operation costs what it touches, whatever the tree's size. */
export class PathIndex<T extends { readonly mtime: number }> {
  readonly files = new Map<string, T>();
  totalSize = 0;
  /** Each directory's children, as whole paths. */
  private readonly dirs = new Map<string, Set<string>>([["/", new Set()]]);
  private readonly sizeOf: (file: T) => number;

  constructor(sizeOf: (file: T) => number) {
    this.sizeOf = sizeOf;
  }

  /** How many files and directories there are, without the root. */
  get size(): number {
    return this.files.size + this.dirs.size - 1;
  }

  kindOf(path: string): EntryKind | undefined {
    return this.files.has(path) ? "file" : this.dirs.has(path) ? "dir" : undefined;
  }

  stat(path: string): VfsStat | null {
    const file = this.files.get(path);
    if (file) return { kind: "file", size: this.sizeOf(file), mtime: file.mtime };
    return this.dirs.has(path) ? { kind: "dir", size: 0, mtime: 0 } : null;
  }

  file(path: string): T {
    const file = this.files.get(path);
    if (!file) throw this.dirs.has(path) ? isDirectory(path) : notFound(path);
    return file;
  }

  children(path: string): VfsEntry[] {
    const children = this.dirs.get(path);
    if (!children) throw this.files.has(path) ? notDirectory(path) : notFound(path);
    return Array.from(children, (child) => {
      const file = this.files.get(child);
      return { name: basename(child), kind: file ? "file" : "dir", size: file ? this.sizeOf(file) : 0 };
    });
  }

  isEmpty(dir: string): boolean {
    return this.dirs.get(dir)?.size === 0;
  }

  /** Every directory but the root. */
  directories(): Set<string> {
    const dirs = new Set(this.dirs.keys());
    dirs.delete("/");
    return dirs;
  }

  /** A path and everything below it, parents first. */
  subtree(path: string): string[] {
    const found = this.kindOf(path) ? [path] : [];
    for (const at of found) for (const child of this.dirs.get(at) ?? []) found.push(child);
    return found;
  }

  /** Fills an empty index, much sooner than `put` would. Gives false unless each file is in one of the directories. */
  *fill(dirs: ReadonlySet<string>, files: ReadonlyMap<string, T>): Steps<boolean> {
    yield* eachOf(dirs, (path) => this.mkdir(path));
    let fits = true;
    let [parent, siblings] = ["", this.dirs.get("/")];
    yield* eachOf(files, (path, file) => {
      if (path.lastIndexOf("/") !== parent.length || !path.startsWith(parent)) {
        parent = path.slice(0, path.lastIndexOf("/"));
        siblings = this.dirs.get(parent || "/");
      }
      if (!siblings?.add(path)) fits = false;
      this.files.set(path, file);
      this.totalSize += this.sizeOf(file);
    });
    yield* eachOf(this.dirs, (path) => {
      if (files.has(path)) fits = false;
    });
    return fits;
  }

  // The methods below trust that the change fits: see `checkShape`.

  put(path: string, file: T): void {
    const old = this.files.get(path);
    if (!old) this.link(path);
    this.files.set(path, file);
    this.totalSize += this.sizeOf(file) - (old ? this.sizeOf(old) : 0);
  }

  mkdir(path: string): void {
    if (this.dirs.has(path)) return;
    for (const dir of [...ancestors(path), path]) {
      if (this.dirs.has(dir)) continue;
      this.dirs.set(dir, new Set());
      this.link(dir);
    }
  }

  remove(path: string): void {
    for (const at of this.subtree(path)) {
      const file = this.files.get(at);
      if (file) this.totalSize -= this.sizeOf(file);
      (file ? this.files : this.dirs).delete(at);
    }
    this.dirs.get(dirname(path))?.delete(path);
  }

  private link(path: string): void {
    const parent = dirname(path);
    this.mkdir(parent);
    this.dirs.get(parent)?.add(path);
  }
}

import { bookkeepingOnly, notFound, PathError } from "../support/errors.js";
import { pace, paced } from "../support/pace.js";
import type { AccessPolicy } from "./access/policy.js";
import {
  type ChangeSet,
  changesOf,
  type FileEntry,
  type Records,
  type Shelf,
  type SystemRecord,
  type TreeState,
} from "./changes.js";
import { checkShapeIn } from "./check-shape.js";
import { Content } from "./content.js";
import type { Keeper } from "./keeper.js";
import { wholeState } from "./nodes.js";
import { type Overview, overviewOf } from "./overview.js";
import { childPath, isSystemPath, normalizePath } from "./paths.js";
import { EMPTY_SHELF } from "./shelves.js";
import type { Access, Vfs, VfsEntry, VfsStat } from "./types.js";

export interface WalkEntry extends VfsEntry {
  path: string;
}

/** Told the paths that a change set named, once it has landed. The list is empty if only records changed. */
export type ChangeListener = (paths: readonly string[]) => void;

export interface CaptureOptions {
  /** Also what is safe elsewhere: remote files, a host directory's own files and read-only mounts. */
  whole?: boolean;
  /** Leaves a stored list of files unfetched, as the state's `beneath`. Otherwise a state has none. */
  paged?: boolean;
}

export interface Usage {
  bytes: number;
  entries: number;
}

const trees = new WeakSet<object>();

/** By identity, because a Proxy round a tree passes `instanceof` and may override any method. */
export function isTree(fs: Vfs): fs is Tree {
  return trees.has(fs);
}

/**
 * What our backends and layers offer beyond the nine methods: contents by reference, change sets, bookkeeping
 * and announcements. The nine methods are built on those here, once. The others take normalised paths.
 */
export abstract class Tree implements Vfs {
  /** Set by whoever saves this tree. */
  keeper: Keeper | undefined;
  private readonly listeners = new Set<ChangeListener>();

  constructor() {
    trees.add(this);
  }

  abstract lookup(path: string): Promise<VfsStat | null>;
  /** In any order. Throws unless the path is a directory. */
  abstract children(path: string): Promise<VfsEntry[]>;
  /** Throws unless the path is a file. A backend whose bytes can change underneath it reads them now. */
  abstract open(path: string): Promise<FileEntry>;
  abstract totalSize(): Promise<number>;
  /** A shelf as it is now. Access rules don't filter it: its readers do. Valid until the next change. */
  abstract records(shelf: string): Promise<Records>;
  /**
   * Checks the whole change set, then applies it and announces it once. In memory that is all or nothing. A
   * write-through backend goes file by file, and an error part-way lists what landed.
   */
  abstract apply(changes: ChangeSet): Promise<void>;
  /** What would be lost with this process, whatever the access rules say. Never half of a change set. */
  abstract capture(options?: CaptureOptions): Promise<TreeState>;
  /**
   * The way back from `capture`: applies changes beneath access rules and with no new metadata, and announces
   * them. `shelves` are added to the tree's own, and stay unfetched where they can.
   */
  abstract adopt(changes: ChangeSet, shelves?: ReadonlyMap<string, Shelf>): Promise<void>;

  /** Adopts all that a state holds. */
  async adoptState(state: TreeState): Promise<void> {
    await this.adopt({ files: await paced(changesOf(await wholeState(state))) }, state.shelves);
  }

  /** What it holds where it can be changed. A read-only mount takes no room, since `rm` could not free it. */
  async usage(): Promise<Usage> {
    const { bytes, count } = await overviewOf(this, "/", 0, (path) => this.access(path) === "write");
    return { bytes, entries: count };
  }

  /** No less than `usage`. It may count what rules fence, since a rule with a glob takes a walk to apply. */
  mostUsage(): Promise<Usage> {
    return this.usage();
  }

  /**
   * What is below a directory, if that is known without a walk and all of it has the directory's own access. A
   * glance needs only its newest files that aren't hidden, and so can be had whatever the rules.
   */
  async overview(_dir: string, _most: number, _isGlance?: boolean): Promise<Overview | undefined> {
    return undefined;
  }

  /** Throws what `apply` would refuse these changes with, and changes nothing. */
  async check(changes: ChangeSet): Promise<void> {
    await checkShapeIn(this, changes.files ?? []);
  }

  /** One record, for which a backend need not fetch the whole shelf. */
  async record(shelf: string, key: string): Promise<SystemRecord | undefined> {
    return (await this.records(shelf)).get(key);
  }

  /** A shelf at this moment, to read a part of. */
  async shelf(name: string): Promise<Shelf> {
    return EMPTY_SHELF.with(await this.records(name));
  }

  /** Whether `open` at a path gives a reference and reads nothing. */
  keepsByReference(_path: string): boolean {
    return false;
  }

  /** Whether `capture` holds all that is below a directory, so that it need not be walked. */
  isCaptured(_dir: string): boolean {
    return false;
  }

  /** Where a path leads once links are followed. Only a host directory has links. */
  realPath(path: string): string {
    return path;
  }

  /** What rules and mounts allow at a path, whether or not anything is there. */
  access(_path: string): Access {
    return "write";
  }

  /** The rules behind `access`, as policies over this tree's own paths. All of them apply. */
  policies(): AccessPolicy[] {
    return [];
  }

  /** Throws the `AccessError` that writing at a path would meet. With `subtree`, that removing it would. */
  async assertWritable(_path: string, _options?: { subtree?: boolean }): Promise<void> {}

  /** Whether a path is in a write-through store that others use too, which no checkpoint may rewind. */
  isShared(_path: string): boolean {
    return false;
  }

  /** Whether saving and restoring cover a path. A shared or read-only mount is left alone by both. */
  isRestorable(path: string): boolean {
    return !this.isShared(path);
  }

  /** The keeper of this tree or of one that it wraps. */
  findKeeper(): Keeper | undefined {
    return this.keeper;
  }

  /** Returns a function that removes the listener. A layer passes on what the trees inside it announce. */
  subscribe(listener: ChangeListener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  protected announce(paths: readonly string[]): void {
    for (const listener of this.listeners) listener(paths);
  }

  async read(path: string): Promise<Uint8Array> {
    return (await this.open(normalizePath(path))).content.seen().copy();
  }

  async write(path: string, bytes: Uint8Array): Promise<void> {
    if (!ArrayBuffer.isView(bytes)) throw new TypeError(`write takes a Uint8Array, got ${typeof bytes}`);
    const view = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    const entry = { content: Content.copyOf(view), mtime: Date.now() };
    await this.apply({ files: [{ op: "write", path: userPath(path), entry }] });
  }

  async rm(path: string): Promise<void> {
    const target = userPath(path);
    if (target === "/") throw new PathError("the root directory can't be removed");
    await this.assertWritable(target, { subtree: true });
    if (!(await this.lookup(target))) throw notFound(target);
    await this.apply({ files: [{ op: "rm", path: target }] });
  }

  async mkdir(path: string): Promise<void> {
    await this.apply({ files: [{ op: "mkdir", path: userPath(path) }] });
  }

  async exists(path: string): Promise<boolean> {
    return (await this.stat(path)) !== null;
  }

  async stat(path: string): Promise<VfsStat | null> {
    return this.lookup(normalizePath(path));
  }

  async list(path: string): Promise<VfsEntry[]> {
    return sortEntries(await this.children(normalizePath(path)));
  }

  async files(): Promise<string[]> {
    return filePaths(await walk(this, "/"));
  }
}

function userPath(path: string): string {
  const target = normalizePath(path);
  if (isSystemPath(target)) throw bookkeepingOnly(target);
  return target;
}

/** Everything below a directory, parents before their children. */
export async function walk(source: Pick<Tree, "children">, root: string): Promise<WalkEntry[]> {
  const found: WalkEntry[] = [];
  const dirs = [root];
  for (const dir of dirs) {
    if (dir !== root) await pace();
    for (const { name, kind, size } of await source.children(dir)) {
      const path = childPath(dir, name);
      found.push({ name, kind, size, path });
      if (kind === "dir") dirs.push(path);
    }
  }
  return found;
}

/** The files below a directory, sorted. Each directory that `enters` allows is listed only when its turn comes. */
export async function* eachFileBelow(
  source: Pick<Tree, "children">,
  root: string,
  enters: (dir: string) => boolean = () => true,
): AsyncGenerator<string> {
  // With a slash at its end, a directory sorts where its files do.
  const waiting = enters(root) ? [`${root}/`] : [];
  for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
    const pause = pace();
    if (pause) await pause;
    if (!next.endsWith("/")) yield next;
    else {
      const dir = next.slice(0, -1);
      const entries = await source.children(dir);
      const paths = entries.map(({ name, kind }) => childPath(dir, name) + (kind === "dir" ? "/" : ""));
      for (const path of paths.sort().reverse())
        if (!path.endsWith("/") || enters(path.slice(0, -1))) waiting.push(path);
    }
  }
}

/** The files among walked entries, sorted. */
export function filePaths(entries: readonly WalkEntry[]): string[] {
  return entries
    .filter((entry) => entry.kind === "file")
    .map((entry) => entry.path)
    .sort();
}

export function sortEntries(entries: VfsEntry[]): VfsEntry[] {
  return entries.sort((a, b) => (a.kind === b.kind ? a.name.localeCompare(b.name) : a.kind === "dir" ? -1 : 1));
}

/** The file at a path, or the files below it, sorted. None if nothing is there. */
export async function filesAt(tree: Tree, path: string): Promise<string[]> {
  const stat = await tree.lookup(path);
  return stat?.kind === "dir" ? filePaths(await walk(tree, path)) : stat ? [path] : [];
}

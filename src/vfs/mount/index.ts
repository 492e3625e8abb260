import { bookkeepingOnly, isDirectory } from "../../support/errors.js";
import { sum } from "../../support/lists.js";
import { Turns } from "../../support/slots.js";
import type { AccessPolicy } from "../access/policy.js";
import {
  type ChangeSet,
  type FileChange,
  type FileEntry,
  pathsOf,
  type Records,
  type Shelf,
  type SystemRecord,
  type TreeState,
} from "../changes.js";
import type { Keeper } from "../keeper.js";
import { cutOut, isFile, nodeIn } from "../nodes.js";
import type { Overview } from "../overview.js";
import { failureAfter, PartialWriteError } from "../partial.js";
import { isSystemPath, isUnder, normalizePath } from "../paths.js";
import { type CaptureOptions, type ChangeListener, Tree, type Usage } from "../tree.js";
import type { Access, VfsEntry, VfsStat } from "../types.js";
import { joinShelf, joinStates, splitShelf } from "./join.js";
import { outsideMounts, type Share, type Shares, shareOf, splitChanges, writableMount } from "./split.js";
import { type Mount, type MountSpec, MountTable } from "./table.js";

class MountedTree extends Tree {
  private readonly table: MountTable;
  /** Changes and captures take turns, so that neither sees half of a change set. */
  private readonly turns = new Turns();
  private subscribers = 0;
  private stops: Array<() => void> = [];
  /** What the mounts have announced during the present change set, to be announced as one. */
  private heard: Array<readonly string[]> | undefined;

  constructor(specs: readonly MountSpec[]) {
    super();
    this.table = new MountTable(specs);
  }

  async lookup(path: string): Promise<VfsStat | null> {
    if (this.table.junctions.has(path)) return { kind: "dir", size: 0, mtime: 0 };
    const mount = this.table.mountOf(path);
    return mount ? mount.ask((tree) => tree.lookup(mount.inner(path))) : null;
  }

  async children(path: string): Promise<VfsEntry[]> {
    const names = this.table.junctions.get(path);
    if (!names) return this.reach(path, (tree, inner) => tree.children(inner));
    const own = !this.table.mountOf(path)
      ? []
      : await this.reach(path, async (tree, inner) =>
          (await tree.lookup(inner))?.kind === "dir" ? tree.children(inner) : [],
        );
    const junctions = Array.from(names, (name): VfsEntry => ({ name, kind: "dir", size: 0 }));
    return [...junctions, ...own.filter(({ name }) => !names.has(name))];
  }

  async open(path: string): Promise<FileEntry> {
    if (this.table.junctions.has(path)) throw isDirectory(path);
    return this.reach(path, (tree, inner) => tree.open(inner));
  }

  async totalSize(): Promise<number> {
    const trees = new Set(this.table.mounts.map(({ tree }) => tree));
    const sizes = await Promise.all(Array.from(trees, (tree) => tree.totalSize()));
    return sum(sizes);
  }

  override async mostUsage(): Promise<Usage> {
    const used = { bytes: 0, entries: this.table.junctions.size };
    for (const { tree } of this.table.mounts.filter(({ isReadOnly }) => !isReadOnly)) {
      const { bytes, entries } = await tree.mostUsage();
      used.bytes += bytes;
      used.entries += entries;
    }
    return used;
  }

  override async overview(dir: string, most: number, isGlance?: boolean): Promise<Overview | undefined> {
    const mount = this.table.junctions.get(dir)?.size ? undefined : this.table.mountOf(dir);
    const known = await mount?.ask((tree) => tree.overview(mount.inner(dir), most, isGlance));
    return (
      mount && known && { ...known, newest: known.newest.map((file) => ({ ...file, path: mount.outer(file.path) })) }
    );
  }

  async records(shelf: string): Promise<Records> {
    return (await this.shelf(shelf)).load();
  }

  override async shelf(name: string): Promise<Shelf> {
    const parts = this.table.holders.map(async (mount) => [mount, await mount.tree.shelf(name)] as const);
    return joinShelf(this.table, new Map(await Promise.all(parts)));
  }

  override async record(shelf: string, key: string): Promise<SystemRecord | undefined> {
    for (const mount of this.table.sourcesOf(key)) {
      const record = await mount.tree.record(shelf, mount.inner(key));
      if (record) return record;
    }
    return undefined;
  }

  override realPath(path: string): string {
    const mount = this.table.mountOf(path);
    return mount ? mount.outer(mount.tree.realPath(mount.inner(path))) : path;
  }

  override access(path: string): Access {
    const mount = this.table.mountOf(path);
    if (!mount) return "read";
    const access = mount.tree.access(mount.inner(path));
    return access === "write" && (mount.isReadOnly || isSystemPath(mount.inner(path))) ? "read" : access;
  }

  override policies(): AccessPolicy[] {
    return this.table.mounts.flatMap((mount) => {
      const below = this.table.mounts.filter((other) => other !== mount && isUnder(other.at, mount.at));
      const own: AccessPolicy[] = [
        ...mount.tree.policies(),
        ...(mount.isReadOnly ? [{ default: "read" as const }] : []),
      ];
      return own.map(({ default: access = "write", rules = [] }) => ({
        rules: [
          { path: mount.at, access },
          ...rules.map((rule) => ({ ...rule, path: mount.outer(normalizePath(`/${rule.path}`)) })),
          ...below.map(({ at }) => ({ path: at, access: "write" as const })),
        ],
      }));
    });
  }

  override async assertWritable(path: string, options?: { subtree?: boolean }): Promise<void> {
    const mount = writableMount(this.table, path, options?.subtree === true);
    const inner = mount.inner(path);
    await mount.ask(async (tree) => {
      if (isSystemPath(inner)) throw bookkeepingOnly(inner);
      await tree.assertWritable(inner, options);
    });
  }

  override isShared(path: string): boolean {
    const mount = this.table.mountOf(path);
    return mount?.tree.isShared(mount.inner(path)) ?? false;
  }

  override isRestorable(path: string): boolean {
    return this.table.isRestorable(path);
  }

  override keepsByReference(path: string): boolean {
    const mount = this.table.mountOf(path);
    return mount?.tree.keepsByReference(mount.inner(path)) ?? false;
  }

  override isCaptured(dir: string): boolean {
    const mount = this.table.mountOf(dir);
    return (
      !!mount && !mount.isReadOnly && !this.table.junctions.get(dir)?.size && mount.tree.isCaptured(mount.inner(dir))
    );
  }

  override findKeeper(): Keeper | undefined {
    return this.keeper ?? this.table.home.tree.findKeeper();
  }

  /** The mounts are listened to only while somebody listens here, so a long-lived one doesn't keep this tree alive. */
  override subscribe(listener: ChangeListener): () => void {
    if (this.subscribers++ === 0) {
      this.stops = this.table.holders.map((mount) => mount.tree.subscribe((paths) => this.hear(mount, paths)));
    }
    const stop = super.subscribe(listener);
    let isStopped = false;
    return () => {
      if (isStopped) return;
      isStopped = true;
      stop();
      if (--this.subscribers === 0) for (const stopListening of this.stops) stopListening();
    };
  }

  override async check(changes: ChangeSet): Promise<void> {
    await checkShares(splitChanges(this.table, changes));
  }

  apply(changes: ChangeSet): Promise<void> {
    return this.turns.take(async () => {
      const shares = splitChanges(this.table, changes);
      if (shares.size > 1) await checkShares(shares);
      await this.land(shares, (tree, { files, records }) => tree.apply({ files, records }));
    });
  }

  adopt(changes: ChangeSet, shelves?: ReadonlyMap<string, Shelf>): Promise<void> {
    const { table } = this;
    return this.turns.take(async () => {
      const files = changes.files?.filter(({ op, path }) => {
        // A file that no mount can take is refused, never dropped.
        if (op !== "write" && (!table.mountOf(path) || table.junctions.has(path))) return false;
        return table.isRestorable(path);
      });
      const shares = splitChanges(table, {
        files,
        records: changes.records?.filter(({ key }) => table.isRestorable(key)),
      });
      for (const [name, shelf] of shelves ?? []) {
        for (const [mount, part] of await splitShelf(table, shelf)) shareOf(shares, mount).shelves.set(name, part);
      }
      await this.land(shares, (tree, { files, records, shelves }) => tree.adopt({ files, records }, shelves));
    });
  }

  /** The root mount takes the stored list as it is, so only what belongs to the others is fetched. */
  override async adoptState(state: TreeState): Promise<void> {
    const { home, mounts, junctions } = this.table;
    if (!state.beneath || !mounts.includes(home) || !this.table.isRestorable("/")) return super.adoptState(state);
    const { rest, cut } = await cutOut(state, this.table.mountPoints);
    for (const dir of junctions.keys()) {
      if (isFile(await nodeIn(rest, dir))) throw isDirectory(dir);
    }
    await this.turns.take(() => home.tree.adoptState({ ...rest, shelves: new Map() }));
    const files = Array.from(
      cut,
      ([path, entry]): FileChange => (isFile(entry) ? { op: "write", path, entry } : { op: "mkdir", path }),
    );
    await this.adopt({ files }, state.shelves);
  }

  capture(options?: CaptureOptions): Promise<TreeState> {
    return this.turns.take(() => joinStates(this.table, options));
  }

  private async reach<T>(path: string, call: (tree: Tree, inner: string) => Promise<T>): Promise<T> {
    const mount = this.table.mountOf(path);
    if (!mount) throw outsideMounts(path);
    return mount.ask((tree) => call(tree, mount.inner(path)));
  }

  /** Mounts in memory go last: they can't fail, so a failure elsewhere leaves them unchanged. */
  private async land(shares: Shares, change: (tree: Tree, share: Share) => Promise<void>): Promise<void> {
    const rank = (mount: Mount): number => Number(mount.tree.keepsByReference(mount.inner(mount.at)));
    let landed: string[] = [];
    const heard: Array<readonly string[]> = [];
    this.heard = heard;
    try {
      for (const [mount, share] of [...shares].sort(([a], [b]) => rank(a) - rank(b))) {
        const outer = (paths: readonly string[]): string[] => paths.map((path) => mount.outer(path));
        await mount
          .ask((tree) => change(tree, share))
          .catch((error) => {
            throw failureAfter([...landed, ...outer(error instanceof PartialWriteError ? error.landed : [])], error);
          });
        landed = landed.concat(outer(pathsOf(share)));
      }
    } finally {
      this.heard = undefined;
      if (heard.length > 0) this.announce(heard.flat());
    }
  }

  private hear(mount: Mount, paths: readonly string[]): void {
    const shown = paths.map((path) => mount.outer(path)).filter((path) => this.table.mountOf(path) === mount);
    if (this.heard) this.heard.push(shown);
    else this.announce(shown);
  }
}

async function checkShares(shares: Shares): Promise<void> {
  for (const [mount, share] of shares) await mount.ask((tree) => tree.check(share));
}

/**
 * Several trees as one. A path belongs to the mount with the longest `at` above it.
 *
 * @example mountFs([{ at: "/", fs: inMemoryFs() }, { at: "/corpus", fs: hostDirectory("./corpus"), access: "read" }])
 */
export function mountFs(mounts: readonly MountSpec[]): Tree {
  return new MountedTree(mounts);
}

import { isDirectory, notDirectory, notFound } from "../support/errors.js";
import { atOnce, eachOf, nextTurn, paced, type Steps } from "../support/pace.js";
import { Turns } from "../support/slots.js";
import { Beneath, type Touched } from "./beneath.js";
import {
  type ChangeSet,
  changesOf,
  type FileEntry,
  pathsOf,
  type Records,
  type Shelf,
  type SystemRecord,
  type TreeState,
} from "./changes.js";
import { checkShape } from "./check-shape.js";
import { DIRECTORY, isFile, keysBelow, keysIn, listKey, type Node, wholeState } from "./nodes.js";
import { type DatedFile, newestOf, type Overview } from "./overview.js";
import { addTotals, totalsOf } from "./paged-map.js";
import { PathIndex } from "./path-index.js";
import { childPath, SYSTEM_ROOTS } from "./paths.js";
import { Shelves } from "./shelves.js";
import { stateOf } from "./snapshot-format.js";
import { type CaptureOptions, Tree } from "./tree.js";
import type { EntryKind, Snapshot, VfsEntry, VfsStat } from "./types.js";

/** This many changes take a few milliseconds. More are applied in slices, while everyone else waits. */
const CHANGES_AT_ONCE = 1000;
const FILES_COPIED_AT_ONCE = 20_000;

const countOf = ({ files = [], records = [] }: ChangeSet): number => files.length + records.length;
const sizeOf = (entry: FileEntry): number => entry.content.size;

const kindOf = (node: Node): EntryKind | undefined => node && (isFile(node) ? "file" : "dir");

type Paths = Omit<TreeState, "shelves">;

/** A tree held in this process. Make one with `inMemoryFs` or `fromSnapshot`. */
export class InMemoryFs extends Tree {
  private index = new PathIndex(sizeOf);
  /** If it was opened from a store. The index then holds only what has changed since. */
  private beneath: Beneath | undefined;
  private readonly shelves = new Shelves();
  /** The last capture's paths, until they change. Whoever compares two captures then has nothing to do. */
  private captured: Paths | undefined;
  /** Empty except while a change set is landing that is large, or waits for pages. */
  private readonly turns = new Turns();

  constructor(options: { snapshot?: Snapshot | undefined } = {}) {
    super();
    if (options.snapshot === undefined) return;
    atOnce(this.add(stateOf(options.snapshot)));
  }

  async lookup(path: string): Promise<VfsStat | null> {
    const node = await this.nodeAt(path);
    if (isFile(node)) return { kind: "file", size: sizeOf(node), mtime: node.mtime };
    return node ? { kind: "dir", size: 0, mtime: 0 } : null;
  }

  async children(path: string): Promise<VfsEntry[]> {
    const { beneath } = this;
    if (!beneath) return this.whenWhole(() => this.index.children(path));
    const node = await this.nodeAt(path);
    if (node !== DIRECTORY) throw node ? notDirectory(path) : notFound(path);
    const prefix = keysIn(path);
    const stored = await beneath.list.load(prefix);
    return this.whenWhole(() => {
      const entries = this.index.kindOf(path) === "dir" ? this.index.children(path) : [];
      for (const [key, child] of stored) {
        const name = key.slice(prefix.length);
        if (!beneath.shows(childPath(path, name))) continue;
        entries.push(isFile(child) ? { name, kind: "file", size: sizeOf(child) } : { name, kind: "dir", size: 0 });
      }
      return entries;
    });
  }

  async open(path: string): Promise<FileEntry> {
    const node = await this.nodeAt(path);
    if (!isFile(node)) throw node ? isDirectory(path) : notFound(path);
    return node;
  }

  override async files(): Promise<string[]> {
    return [...(await this.capture()).files.keys()].sort();
  }

  async totalSize(): Promise<number> {
    return (await this.overview("/", 0)).bytes;
  }

  override async overview(dir: string, most: number): Promise<Overview> {
    const { beneath } = this;
    const totals = (await beneath?.list.totals(keysBelow(dir))) ?? { count: 0, files: 0, bytes: 0 };
    const newest: DatedFile[] = [];
    function* addOwn(index: PathIndex<FileEntry>): Steps {
      if (beneath) addTotals(totals, beneath.coveredBelow(dir), -1);
      if (dir === "/" && most === 0) {
        return addTotals(totals, { count: index.size, files: index.files.size, bytes: index.totalSize });
      }
      yield* eachOf(index.subtree(dir).slice(1), (_, path) => {
        const entry = index.files.get(path);
        addTotals(totals, totalsOf(entry?.content.size));
        if (entry) newest.push({ path, size: sizeOf(entry), mtime: entry.mtime });
      });
    }
    await this.perform(dir === "/" && most === 0 ? 0 : this.index.size, () => addOwn(this.index));
    const wanted = Math.min(newest.length + most, totals.files);
    for await (const file of beneath && newest.length < wanted ? beneath.newestBelow(dir) : []) {
      if (newest.push(file) >= wanted) break;
    }
    return { ...totals, newest: newestOf(newest, most) };
  }

  async records(shelf: string): Promise<Records> {
    await this.whenWhole(() => {});
    return this.shelves.records(shelf);
  }

  override async record(shelf: string, key: string): Promise<SystemRecord | undefined> {
    await this.whenWhole(() => {});
    return this.shelves.record(shelf, key);
  }

  override async shelf(name: string): Promise<Shelf> {
    return this.whenWhole(() => this.shelves.shelf(name));
  }

  override keepsByReference(): boolean {
    return true;
  }

  override isCaptured(): boolean {
    return true;
  }

  override async check(changes: ChangeSet): Promise<void> {
    return this.performOn(changes, (touched) => this.checkShape(changes, touched));
  }

  apply(changes: ChangeSet): Promise<void> {
    return this.adopt(changes);
  }

  async adopt(changes: ChangeSet, shelves?: ReadonlyMap<string, Shelf>): Promise<void> {
    return this.performOn(changes, (touched) => this.change(changes, shelves, touched));
  }

  override async adoptState(state: TreeState): Promise<void> {
    const { beneath, ...own } = state;
    const isEmpty = !this.beneath && this.turns.isIdle && this.index.isEmpty("/");
    if (isEmpty) return this.perform(own.files.size + own.dirs.size, () => this.add(state));
    if (!beneath || this.beneath) return super.adoptState(state);
    // What a host has put in already stays, on top of the stored list, where that has nothing else.
    return this.inSlices(async () => {
      const present = await paced(changesOf({ ...own, files: this.index.files, dirs: this.index.directories() }));
      const added = await paced(changesOf(own));
      const under = new Beneath(beneath);
      const touched = await under.touchedBy([...present, ...added]);
      await paced(checkShape([...present, ...added], (path) => kindOf(touched.nodes.get(path))));
      [this.index, this.beneath, this.captured] = [new PathIndex(sizeOf), under, undefined];
      const files = [...present.filter(({ path }) => !touched.nodes.get(path)), ...added];
      await paced(this.change({ files }, own.shelves, touched));
      this.announce(["/"]);
    });
  }

  async capture(options?: CaptureOptions): Promise<TreeState> {
    let state: TreeState | undefined;
    function* take(tree: InMemoryFs): Steps {
      const files = new Map<string, FileEntry>();
      if (!tree.captured) yield* eachOf(tree.index.files, (path, entry) => files.set(path, entry));
      tree.captured ??= { files, dirs: tree.index.directories(), beneath: tree.beneath?.capture() };
      state = { ...tree.captured, shelves: tree.shelves.capture() };
    }
    const isQuick = this.captured || this.index.files.size <= FILES_COPIED_AT_ONCE;
    await (isQuick ? this.whenWhole(() => atOnce(take(this))) : this.turns.take(() => paced(take(this))));
    return options?.paged ? (state as TreeState) : wholeState(state as TreeState);
  }

  private async nodeAt(path: string): Promise<Node> {
    const { beneath } = this;
    const stored = beneath?.shows(path) && !this.index.kindOf(path) ? await beneath.list.get(listKey(path)) : undefined;
    return this.whenWhole(() => {
      if (this.index.kindOf(path)) return this.index.files.get(path) ?? DIRECTORY;
      return beneath?.shows(path) ? stored : undefined;
    });
  }

  private whenWhole<Result>(work: () => Result): Result | Promise<Result> {
    return this.turns.isIdle ? work() : this.turns.take(async () => work());
  }

  private perform(count: number, steps: () => Steps): void | Promise<void> {
    if (count <= CHANGES_AT_ONCE) return this.whenWhole(() => atOnce(steps()));
    return this.inSlices(() => paced(steps()));
  }

  /** Fetches the pages that the changes touch first, in the same turn. */
  private performOn(changes: ChangeSet, steps: (touched?: Touched) => Steps): void | Promise<void> {
    const isLarge = countOf(changes) > CHANGES_AT_ONCE;
    if (!isLarge && !this.beneath && this.turns.isIdle) return atOnce(steps());
    const work = async (): Promise<void> => {
      const touched = this.beneath && (await this.beneath.touchedBy(changes.files ?? []));
      return isLarge ? paced(steps(touched)) : atOnce(steps(touched));
    };
    return isLarge ? this.inSlices(work) : this.turns.take(work);
  }

  private inSlices(work: () => Promise<void>): Promise<void> {
    const done = this.turns.take(work);
    // Those who waited go on only when the writer has, since it may have more to land in another mount.
    void this.turns.take(nextTurn);
    return done;
  }

  private checkShape({ files = [] }: ChangeSet, touched?: Touched): Steps {
    const storedAt = (path: string): Node => (this.beneath?.shows(path) ? touched?.nodes.get(path) : undefined);
    return checkShape(files, (path) => this.index.kindOf(path) ?? kindOf(storedAt(path)));
  }

  /** Adding a state to an empty tree has a short way. */
  private *add(state: TreeState): Steps {
    const index = new PathIndex(sizeOf);
    const isFilled = this.index.isEmpty("/") && (yield* index.fill(state.dirs, state.files));
    if (!state.beneath && (!isFilled || index.isEmpty("/") || SYSTEM_ROOTS.some((root) => index.kindOf(root)))) {
      return yield* this.change({ files: yield* changesOf(state) }, state.shelves);
    }
    this.index = index;
    this.beneath = state.beneath && new Beneath(state.beneath);
    this.captured = { files: state.files, dirs: index.directories(), beneath: state.beneath };
    this.shelves.add(state.shelves);
    this.announce(state.beneath ? ["/"] : [...state.dirs].concat([...state.files.keys()]));
  }

  private *change(changes: ChangeSet, shelves?: ReadonlyMap<string, Shelf>, touched?: Touched): Steps {
    const { files = [], records = [] } = changes;
    if (files.length + records.length + (shelves?.size ?? 0) === 0) return;
    yield* this.checkShape(changes, touched);
    if (files.length > 0) this.captured = undefined;
    for (const change of files) {
      yield;
      if (touched) this.beneath?.cover(change, touched);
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

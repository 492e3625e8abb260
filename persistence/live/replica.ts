import type { FileChange, RecordChange, Shelf, TreeState } from "../../src/vfs/changes.js";
import { lazyShelf, Shelves } from "../../src/vfs/shelves.js";
import type { Tree } from "../../src/vfs/tree.js";
import { changedPaths, changedRecords, differenceOf, type Ignored, type PathChange } from "../protocol/difference.js";
import type { Repository } from "../protocol/repository.js";
import { type Author, type Outcome, Save } from "../protocol/save.js";
import { DIRECTORY, EMPTY_STATE, isFile, recordsAt, stateAt } from "../protocol/states.js";

interface Agreement {
  /** The tree as it last agreed with the store. Its differences from this are its own changes. */
  readonly state: TreeState;
  /** The version that holds nothing which `state` lacks. */
  readonly version: number;
  /** The shelves that nobody has read. Each will come from whichever version is the latest by then. */
  readonly unfetched: Set<string>;
}

/** What one copy of a workspace has saved and seen. Its calls must not overlap. */
export class Replica {
  readonly repository: Repository;
  private agreed: Agreement;
  /** A save that failed after it reached the head. It is settled before any other, or we would conflict with it. */
  private unsettled: { save: Save; state: TreeState } | undefined;

  /** The damaged version that its first save is to replace. */
  private replacing: number | undefined;

  private constructor(repository: Repository, agreed: Agreement) {
    this.repository = repository;
    this.agreed = agreed;
  }

  /** Starts from the latest version known. */
  static open(repository: Repository): Promise<Replica> {
    return repository.atTip(async ({ version }) => {
      const unfetched = new Set<string>();
      const state = await stateAt(repository, version, (name) => latestShelf(repository, name, unfetched));
      return new Replica(repository, { state, version: version.seq, unfetched });
    });
  }

  /** Starts from nothing, so it can remove nothing. */
  static empty(repository: Repository): Replica {
    return new Replica(repository, { state: EMPTY_STATE, version: -1, unfetched: new Set() });
  }

  /** For one save, which takes the place of a damaged latest version and of its history. */
  static replacing(repository: Repository, version: number): Replica {
    const replica = Replica.empty(repository);
    replica.replacing = version;
    return replica;
  }

  get state(): TreeState {
    return this.agreed.state;
  }

  copy(): Replica {
    return new Replica(this.repository, this.agreed);
  }

  /** Commits what has changed since the last save, and reports each commit made. */
  async save(state: TreeState, author: Author, ignored: Ignored, report: (outcome: Outcome) => void): Promise<void> {
    if (this.unsettled) report(await this.land(this.unsettled.save, this.unsettled.state));
    const difference = await differenceOf(this.agreed.state, state, ignored);
    const isUnchanged = difference.paths.length + difference.records.length === 0 && this.replacing === undefined;
    if (isUnchanged) this.agreed = { ...this.agreed, state };
    else report(await this.land(new Save(this.repository, difference, author, this.replacing), state));
  }

  /** Brings others' changes into the tree, unless it has unsaved files: then the next save does. */
  async catchUp(tree: Tree, ignored: Ignored): Promise<void> {
    const { state: ours, version, unfetched } = this.agreed;
    if (this.repository.tip.head.seq === version) return;
    const { latest, paths, records, added } = await this.incoming(ignored);
    let touched = false;
    const unsubscribe = tree.subscribe((named) => {
      touched ||= named.length > 0;
    });
    try {
      const local = await differenceOf(ours, await tree.capture(), ignored);
      if (touched || local.paths.length > 0) return;
      const localKeys = new Set(local.records.map(recordId));
      const adopted = records.filter((change) => !localKeys.has(recordId(change)));
      const shelves = new Map(added.map((name) => [name, latestShelf(this.repository, name, unfetched)]));
      const files = fileChanges(paths);
      const changes = {
        records: adopted,
        // A tree that queues its changes reads this when our turn comes, after any write that was ahead of us.
        get files(): FileChange[] {
          return touched ? [] : files;
        },
      };
      await tree.adopt(changes, shelves);
      const state = { ...withPaths(ours, paths), shelves: new Map([...withRecords(ours, adopted), ...shelves]) };
      const missed = new Set((await changedPaths(state, await tree.capture(), ignored)).map(({ path }) => path));
      const landed = paths.filter(({ path }) => !missed.has(path));
      const isLevel = landed.length === paths.length;
      this.agreed = { state: { ...state, ...withPaths(ours, landed) }, version: isLevel ? latest : -1, unfetched };
    } finally {
      unsubscribe();
    }
  }

  private incoming(
    ignored: Ignored,
  ): Promise<{ latest: number; paths: PathChange[]; records: RecordChange[]; added: string[] }> {
    const { state: ours, unfetched } = this.agreed;
    return this.repository.atTip(async ({ version }) => {
      const theirs = await stateAt(this.repository, version);
      const records: RecordChange[][] = [];
      for (const [name, shelf] of ours.shelves) {
        if (!unfetched.has(name)) records.push(await changedRecords(name, shelf, theirs.shelves.get(name)));
      }
      const added = [...theirs.shelves.keys()].filter((name) => !ours.shelves.has(name));
      return {
        latest: version.seq,
        paths: await changedPaths(ours, theirs, ignored),
        records: records.flat().filter(({ key }) => !ignored.record(key)),
        added,
      };
    });
  }

  private async land(save: Save, state: TreeState): Promise<Outcome> {
    try {
      const outcome = await save.land();
      const isLevel = outcome.parent === this.agreed.version && outcome.lost.length === 0;
      this.agreed = { ...this.agreed, state, version: isLevel ? outcome.version : -1 };
      this.unsettled = undefined;
      return outcome;
    } catch (error) {
      if (save.mayHaveLanded) this.unsettled = { save, state };
      throw error;
    }
  }
}

function latestShelf(repository: Repository, name: string, unfetched: Set<string>): Shelf {
  unfetched.add(name);
  return lazyShelf(() => {
    unfetched.delete(name);
    return repository.atTip(({ version }) => recordsAt(repository, version, name));
  });
}

function recordId({ shelf, key }: RecordChange): string {
  return JSON.stringify([shelf, key]);
}

function fileChanges(paths: readonly PathChange[]): FileChange[] {
  return paths.flatMap(({ path, from, to }): FileChange[] => {
    const removal: FileChange[] = from !== undefined && !(isFile(from) && isFile(to)) ? [{ op: "rm", path }] : [];
    if (to === undefined) return removal;
    return [...removal, isFile(to) ? { op: "write", path, entry: to } : { op: "mkdir", path }];
  });
}

function withPaths(state: TreeState, paths: readonly PathChange[]): Omit<TreeState, "shelves"> {
  const files = new Map(state.files);
  const dirs = new Set(state.dirs);
  for (const { path, to } of paths) {
    if (isFile(to)) files.set(path, to);
    else files.delete(path);
    if (to === DIRECTORY) dirs.add(path);
    else dirs.delete(path);
  }
  return { files, dirs };
}

function withRecords(state: TreeState, changes: readonly RecordChange[]): Map<string, Shelf> {
  const shelves = new Shelves();
  shelves.add(state.shelves);
  shelves.change(changes);
  return shelves.capture();
}

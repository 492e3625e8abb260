import { mapPaced } from "../../src/support/pace.js";
import type { FileChange, FileEntry, RecordChange, TreeState } from "../../src/vfs/changes.js";
import { isFile, nodeIn, withNodes } from "../../src/vfs/nodes.js";
import { ancestors } from "../../src/vfs/paths.js";
import { Shelves } from "../../src/vfs/shelves.js";
import type { Tree } from "../../src/vfs/tree.js";
import { differenceOf, type Ignored, type PathChange } from "../protocol/difference.js";
import type { Author, Home, Landing, SaveOutcome } from "./home.js";

/**
 * One writer's copy of a workspace. Each save merges what the writer has changed since the one before, and leaves the
 * copy as it is, so the writer's next change is based on what the writer saw. Its calls must not overlap.
 */
export class Replica {
  readonly home: Home;
  /** The stored version that the base is the same as, if one is known. */
  level = -1;
  /** The tree as it was last saved or loaded. Its differences from this are its own changes. */
  private base: TreeState;
  /** Where a file of ours is stored, if a merge put it somewhere else. */
  private readonly redirects: Map<string, string>;
  /** A save that failed. Whether it landed is found out before the next, or its changes would be made twice. */
  private unsettled: { landing: Landing; accept(outcome: SaveOutcome): void } | undefined;

  constructor(home: Home, base: TreeState, redirects: ReadonlyMap<string, string> = new Map()) {
    this.home = home;
    this.base = base;
    this.redirects = new Map(redirects);
  }

  copy(): Replica {
    return new Replica(this.home, this.base, this.redirects);
  }

  /** Commits what has changed since the last save, and reports each commit made. */
  async save(
    state: TreeState,
    author: Author,
    ignored: Ignored,
    report: (outcome: SaveOutcome) => void,
  ): Promise<void> {
    const earlier = await this.unsettled?.landing.settle();
    if (earlier) this.unsettled?.accept(earlier);
    this.unsettled = undefined;
    const difference = await differenceOf(this.base, state, ignored);
    if (difference.paths.length + difference.records.length + difference.rewritten.length === 0 && !author.isRepair) {
      this.base = state;
      return;
    }
    const paths = await mapPaced(difference.paths, (change) => this.asMeant(change, state));
    const accept = (outcome: SaveOutcome): void => {
      const isAsWritten = outcome.lost.length === 0 && paths.every((change, at) => change === difference.paths[at]);
      const version = outcome.saved?.version ?? this.level;
      this.level = isAsWritten && version <= this.level + 1 ? version : -1;
      this.base = state;
      for (const { path, to } of difference.paths) {
        if (isFile(to)) to.content.appendedFrom = undefined;
        else this.redirects.delete(path);
      }
      for (const [path, target] of outcome.merged.redirects) {
        this.redirects.set([...this.redirects].find(([, stored]) => stored === path)?.[0] ?? path, target);
      }
      report(outcome);
    };
    this.unsettled = { landing: this.home.prepare({ ...difference, paths }, author), accept };
    accept(await this.unsettled.landing.land());
    this.unsettled = undefined;
  }

  /** Brings a later state into the tree. `isUnseen` marks its files as versions that the writer has yet to read. */
  async advance(
    tree: Tree,
    latest: { state: TreeState; version: number },
    ignored: Ignored,
    isUnseen: boolean,
  ): Promise<void> {
    const { paths, records } = await differenceOf(this.base, latest.state, ignored);
    for (const { from, to } of isUnseen ? paths : []) {
      const earlier = isFile(from) ? from.content.incoming : undefined;
      const lastSeen = earlier && !earlier.isSeen ? earlier.lastSeen : isFile(from) ? from.content : null;
      if (isFile(to)) to.content.incoming = { lastSeen, isSeen: false };
    }
    const isWhole = await this.bringIn(tree, paths, records, ignored);
    if (isWhole) this.redirects.clear();
    this.level = isWhole ? latest.version : -1;
  }

  /**
   * Puts stored changes in the tree and the base alike, except where the tree has unsaved changes of its own: those
   * keep their base, and are merged when they are saved. Gives whether there were none in the way.
   */
  async bringIn(
    tree: Tree,
    paths: readonly PathChange[],
    records: readonly RecordChange[],
    ignored: Ignored,
  ): Promise<boolean> {
    if (paths.length + records.length === 0) return true;
    const [busy, above] = [new Set<string>(), new Set<string>()];
    const note = (path: string): void => {
      busy.add(path);
      for (const dir of ancestors(path)) above.add(dir);
    };
    const isFree = ({ path }: PathChange): boolean =>
      busy.size === 0 || !(busy.has(path) || above.has(path) || ancestors(path).some((dir) => busy.has(dir)));
    let landed: { paths: PathChange[]; busy: number; files: FileChange[] } | undefined;
    const unsubscribe = tree.subscribe((named) => named.forEach(note));
    try {
      const local = await differenceOf(this.base, await tree.capture({ paged: true }), ignored);
      for (const { path } of local.paths) note(path);
      const ownKeys = new Set(local.records.map(recordId));
      const adopted = records.filter((change) => !ownKeys.has(recordId(change)));
      await tree.adopt({
        records: adopted,
        // A tree that queues its changes reads this when our turn comes, after any write that was ahead of us.
        get files(): FileChange[] {
          if (landed?.busy === busy.size) return landed.files;
          const free = paths.filter(isFree);
          landed = { paths: free, busy: busy.size, files: fileChanges(free) };
          return landed.files;
        },
      });
      this.base = await withChanges(this.base, landed?.paths ?? [], adopted);
      return landed?.paths.length === paths.length;
    } finally {
      unsubscribe();
    }
  }

  /** A change as its writer meant it: to the file's stored path, and from the version that the writer last saw. */
  private async asMeant(change: PathChange, state: TreeState): Promise<PathChange> {
    const { from, to } = change;
    const path = this.redirects.get(change.path) ?? change.path;
    const incoming = isFile(from) ? from.content.incoming : undefined;
    if (!incoming || incoming.isSeen || (isFile(to) && to.content.incoming === incoming)) {
      return path === change.path ? change : { path, from, to };
    }
    // Whoever removes a new file by itself knows of it. With its directory, it may go unnoticed.
    const isKnown =
      !to && !incoming.lastSeen && (await mapPaced(ancestors(change.path), (dir) => nodeIn(state, dir))).every(Boolean);
    const lastSeen: FileEntry | undefined = incoming.lastSeen ? { content: incoming.lastSeen, mtime: 0 } : undefined;
    return { path, from: isKnown ? from : lastSeen, to };
  }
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

export async function withChanges(
  state: TreeState,
  paths: ReadonlyArray<Pick<PathChange, "path" | "to">>,
  records: readonly RecordChange[],
): Promise<TreeState> {
  const shelves = new Shelves();
  shelves.add(state.shelves);
  shelves.change(records);
  return { ...(await withNodes(state, new Map(paths.map(({ path, to }) => [path, to])))), shelves: shelves.capture() };
}

import { messageOf } from "../../src/support/errors.js";
import { Turns } from "../../src/support/slots.js";
import { firstFew } from "../../src/support/wording.js";
import type { FileEntry, TreeState } from "../../src/vfs/changes.js";
import type { Keeper, SaveNotice, Writer } from "../../src/vfs/keeper.js";
import { isUnder } from "../../src/vfs/paths.js";
import { pacedStateOf } from "../../src/vfs/snapshot-format.js";
import { linkedSnapshot } from "../../src/vfs/stored-snapshot.js";
import type { Tree } from "../../src/vfs/tree.js";
import type { Snapshot } from "../../src/vfs/types.js";
import { hasCode, StoreError, warnOfFailure } from "../errors.js";
import type { Ignored } from "../protocol/difference.js";
import type { Merged } from "../protocol/merge.js";
import { EMPTY_STATE } from "../protocol/states.js";
import type { Author, Home, SaveOutcome } from "./home.js";
import type { Replica } from "./replica.js";
import { ignoredIn, type KeepSettings } from "./settings.js";

/** From the first unsaved change to its save: a burst shares one commit, and a kill loses well under 2 seconds. */
export const SAVE_DELAY_MS = 400;
/** After a failure. These waits keep the process alive; the slow ones that follow don't. */
const QUICK_RETRIES_MS = [500, 1000, 2000];
const SLOW_RETRY_MS = 30_000;
/** How long stopping waits for a collection, which is safe to abandon at any point. */
const COLLECTION_GRACE_MS = 2000;

export type Listeners = Set<(notice: SaveNotice) => void>;

const keepers = new WeakMap<Snapshot, TreeKeeper>();

/** The keeper that a snapshot came from. */
export function keeperOf(snapshot: Snapshot): TreeKeeper | undefined {
  return keepers.get(snapshot);
}

export class TreeKeeper implements Keeper {
  writer: Writer | undefined;
  readonly tree: Tree;
  readonly replica: Replica;
  private readonly settings: KeepSettings;
  private readonly ignored: Ignored;
  private readonly turns = new Turns();
  private readonly upkeep = new Turns();
  private readonly listeners: Listeners;
  private readonly unsubscribe: () => void;
  private timer: NodeJS.Timeout | undefined;
  /** A save that hasn't captured the tree yet, which every caller until then can share. */
  private waiting: Promise<void> | undefined;
  /** Merges whose conflicts' copies the tree has yet to be given. */
  private readonly conflicted: Merged[] = [];
  private failures = 0;
  private stopped = false;

  constructor(tree: Tree, replica: Replica, settings: KeepSettings, listeners: Listeners = new Set()) {
    this.listeners = listeners;
    this.tree = tree;
    this.replica = replica;
    this.settings = settings;
    this.ignored = ignoredIn(tree, settings);
    tree.keeper = this;
    // The tree may have had files of its own before the stored ones were restored into it.
    this.saveSoon();
    let opening = this.timer;
    this.unsubscribe = tree.subscribe(() => {
      // The first change gets the whole delay, or a slow start would save half of a command's work as a version.
      if (opening === this.timer) opening?.refresh();
      opening = undefined;
      this.saveSoon();
    });
  }

  get home(): Home {
    return this.replica.home;
  }

  get isInStore(): boolean {
    return !this.home.isWhole;
  }

  flush(): Promise<void> {
    this.waiting ??= this.turns.take(() => {
      this.waiting = undefined;
      return this.save();
    });
    return this.waiting;
  }

  /** Saves a snapshot that a host took from the tree itself. */
  flushAs(snapshot: Snapshot): Promise<void> {
    return this.turns.take(async () => this.commit(await pacedStateOf(snapshot)));
  }

  /** Saves, then brings in what `latest` gives, if anything. */
  refresh(latest: () => Promise<{ state: TreeState; version: number } | undefined>, isOthers: boolean): Promise<void> {
    return this.turns.take(async () => {
      await this.save();
      const next = await latest();
      if (next) await this.replica.advance(this.tree, next, this.ignored, isOthers);
    });
  }

  async claim(path: string, entry: FileEntry): Promise<boolean> {
    if (this.ignored.path(path)) return true;
    await entry.content.hash();
    const difference = { base: EMPTY_STATE, paths: [{ path, from: undefined, to: entry }], records: [], rewritten: [] };
    const outcome = await this.turns.take(() =>
      this.home.prepare(difference, { ...this.author, isClaim: true }).land(),
    );
    this.report(outcome);
    return !outcome.merged.isRefused;
  }

  async snapshot(): Promise<Snapshot> {
    const replica = this.replica.copy();
    const keep = (tree: Tree): Keeper => new TreeKeeper(tree, replica.copy(), this.settings);
    const snapshot = await linkedSnapshot({ state: await this.tree.capture({ paged: true }), keep }, this.home.isWhole);
    keepers.set(snapshot, this);
    return snapshot;
  }

  onNotice(listener: (notice: SaveNotice) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  async stop(): Promise<void> {
    if (this.stopped) return;
    await this.flush();
    await this.abandon();
  }

  /** Stops without saving. */
  async abandon(): Promise<void> {
    this.stopped = true;
    this.unsubscribe();
    clearTimeout(this.timer);
    if (this.tree.keeper === this) this.tree.keeper = undefined;
    await this.turns.take(async () => {});
    if (this.upkeep.isIdle) return;
    const tended = this.upkeep.take(async () => {});
    await Promise.race([tended, new Promise((done) => setTimeout(done, COLLECTION_GRACE_MS).unref())]);
  }

  private get author(): Author {
    return { reason: "save", run: this.settings.run, writer: this.writer };
  }

  private async save(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    try {
      await this.commit(await this.tree.capture({ paged: true }));
      this.failures = 0;
    } catch (error) {
      if (!hasCode(error, "deleted", "unsupported", "newer_format")) this.retryLater();
      throw error;
    }
    // A copy is all that a save adds to its own tree: the writer is told to compare it.
    for (const { nodes, conflicts, records } of this.conflicted.splice(0)) {
      const copies = [...nodes].filter(([path]) => conflicts.some(({ keptAs }) => isUnder(path, keptAs)));
      const changes = copies.map(([path, to]) => ({ path, from: undefined, to }));
      await this.replica
        .bringIn(this.tree, changes, records, this.ignored)
        .catch((error: unknown) =>
          warnOfFailure(`a conflict's copy is in ${this.home.name}, but not in this tree`, error),
        );
    }
  }

  private commit(state: TreeState): Promise<void> {
    return saveState(this.replica, state, this.author, this.ignored, (outcome) => this.report(outcome));
  }

  private report(outcome: SaveOutcome): void {
    const { merged, saved } = outcome;
    if (merged.conflicts.length > 0) this.conflicted.push(merged);
    for (const notice of noticesOf(outcome)) tellListeners(this.listeners, notice);
    if (saved) void this.upkeep.take(async () => this.home.tend?.(saved.version));
  }

  /** The timer keeps the process alive, so a host that simply ends has saved. */
  private saveSoon(delayMs: number = SAVE_DELAY_MS): void {
    if (this.stopped || this.home.isWhole || this.timer?.hasRef()) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.flush().catch((error: unknown) => {
        if (this.listeners.size === 0) warnOfFailure(`could not save ${this.home.name}`, error);
        tellListeners(this.listeners, { type: "failed", message: messageOf(error) });
      });
    }, delayMs);
  }

  private retryLater(): void {
    const delayMs = QUICK_RETRIES_MS[this.failures++];
    if (this.timer) return;
    this.saveSoon(delayMs ?? SLOW_RETRY_MS);
    if (delayMs === undefined) (this.timer as NodeJS.Timeout | undefined)?.unref();
  }
}

export function noticesOf({ merged, saved }: SaveOutcome): SaveNotice[] {
  const conflicts = merged.conflicts.map((conflict): SaveNotice => ({ type: "conflict", ...conflict }));
  return saved ? [...conflicts, { type: "saved", ...saved }] : conflicts;
}

export function tellListeners(listeners: Listeners, notice: SaveNotice): void {
  for (const listener of listeners) {
    (async () => listener(notice))().catch((error: unknown) => warnOfFailure("an onNotice listener threw", error));
  }
}

/** Saves a state and tells of it. Throws, once the rest is saved, if some file's contents no longer exist. */
export async function saveState(
  replica: Replica,
  state: TreeState,
  author: Author,
  ignored: Ignored,
  report: (outcome: SaveOutcome) => void = () => {},
): Promise<void> {
  let lost: readonly string[] = [];
  await replica.save(state, author, ignored, (outcome) => {
    lost = lost.concat(outcome.lost);
    report(outcome);
  });
  if (lost.length === 0) return;
  throw new StoreError(
    `everything was saved but ${firstFew(lost, 1)}, whose contents another run had deleted and a collection has removed. ` +
      "Make it again. To prevent this, keep retentionMs above the longest time that a workspace stays open.",
    "collected",
  );
}

import { messageOf } from "../../src/support/errors.js";
import { Turns } from "../../src/support/pace.js";
import type { TreeState } from "../../src/vfs/changes.js";
import type { Keeper, SaveNotice } from "../../src/vfs/keeper.js";
import { pacedStateOf } from "../../src/vfs/snapshot-format.js";
import { lazySnapshot } from "../../src/vfs/stored-snapshot.js";
import type { Tree } from "../../src/vfs/tree.js";
import type { Snapshot } from "../../src/vfs/types.js";
import { hasCode, StoreError, warn } from "../errors.js";
import { collectIfDue } from "../protocol/collect.js";
import type { Repository } from "../protocol/repository.js";
import type { Author, Outcome } from "../protocol/save.js";
import type { Replica } from "./replica.js";
import { type Settings, settingsFor } from "./settings.js";

/** From the first unsaved change to its save: a burst shares one commit, and a kill loses well under 2 seconds. */
const SAVE_DELAY_MS = 400;
/** After a failure. These waits keep the process alive; the slow ones that follow don't. */
const QUICK_RETRIES_MS = [500, 1000, 2000];
const SLOW_RETRY_MS = 30_000;
/** How long stopping waits for a collection, which is safe to abandon at any point. */
const COLLECTION_GRACE_MS = 2000;

export type Listeners = Set<(notice: SaveNotice) => void>;

const keepers = new WeakMap<Snapshot, TreeKeeper>();

/** The keeper that a lazy snapshot came from. */
export function keeperOf(snapshot: Snapshot): TreeKeeper | undefined {
  return keepers.get(snapshot);
}

export class TreeKeeper implements Keeper {
  hasSaved = false;
  readonly tree: Tree;
  private readonly replica: Replica;
  private readonly settings: Settings;
  private readonly turns = new Turns();
  private readonly listeners: Listeners;
  private readonly unsubscribe: () => void;
  private timer: NodeJS.Timeout | undefined;
  /** A save that hasn't captured the tree yet, which every caller until then can share. */
  private waiting: Promise<void> | undefined;
  private collecting: Promise<void> | undefined;
  private failures = 0;
  private stopped = false;

  constructor(tree: Tree, replica: Replica, settings: Settings, listeners: Listeners = new Set()) {
    this.listeners = listeners;
    this.tree = tree;
    this.replica = replica;
    this.settings = settings;
    tree.keeper = this;
    this.unsubscribe = tree.subscribe(() => this.saveSoon());
    // The tree may have had files of its own before the stored ones were restored into it.
    this.saveSoon();
  }

  get repository(): Repository {
    return this.replica.repository;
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

  /** Saves, then brings in what others have saved. */
  async refresh(): Promise<void> {
    await this.flush();
    await this.repository.refresh();
    await this.turns.take(() => this.catchUp());
  }

  async snapshot(): Promise<Snapshot> {
    const replica = this.replica.copy();
    const snapshot = await lazySnapshot({
      state: await this.tree.capture(),
      keep: (tree) => new TreeKeeper(tree, replica.copy(), this.settings),
    });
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
    if (!this.collecting) return;
    await Promise.race([this.collecting, new Promise((done) => setTimeout(done, COLLECTION_GRACE_MS).unref())]);
  }

  /** Starts a collection in the background, if one is due. */
  collectSoon(): void {
    if (this.stopped) return;
    this.collecting ??= collectIfDue(this.repository, this.settings.retentionMs).finally(() => {
      this.collecting = undefined;
    });
  }

  private async save(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    try {
      await this.commit(await this.tree.capture());
      this.failures = 0;
    } catch (error) {
      if (!hasCode(error, "deleted", "unsupported", "newer_format")) this.retryLater();
      throw error;
    }
    await this.catchUp().catch((error: unknown) =>
      warn(`could not bring in other runs' changes to ${this.repository.name}`, error),
    );
  }

  private catchUp(): Promise<void> {
    return this.replica.catchUp(this.tree, settingsFor(this.tree, this.settings).ignored);
  }

  private commit(state: TreeState): Promise<void> {
    return saveState(this.replica, state, settingsFor(this.tree, this.settings), (notice) => this.notify(notice));
  }

  /** The timer keeps the process alive, so a host that simply ends has saved. */
  private saveSoon(delayMs: number = SAVE_DELAY_MS): void {
    if (this.stopped || this.timer?.hasRef()) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.flush().then(
        () => this.hasSaved && this.collectSoon(),
        (error: unknown) => {
          if (this.listeners.size === 0) warn(`could not save ${this.repository.name}`, error);
          this.notify({ type: "failed", message: messageOf(error) });
        },
      );
    }, delayMs);
  }

  private retryLater(): void {
    const delayMs = QUICK_RETRIES_MS[this.failures++];
    if (this.timer) return;
    this.saveSoon(delayMs ?? SLOW_RETRY_MS);
    if (delayMs === undefined) (this.timer as NodeJS.Timeout | undefined)?.unref();
  }

  private notify(notice: SaveNotice): void {
    this.hasSaved ||= notice.type === "saved";
    tell(this.listeners, notice);
  }
}

export function tell(listeners: Listeners, notice: SaveNotice): void {
  for (const listener of listeners) {
    (async () => listener(notice))().catch((error: unknown) => warn("an onNotice listener threw", error));
  }
}

/** Saves a state and tells of it. Throws, once the rest is saved, if some file's contents no longer exist. */
export async function saveState(
  replica: Replica,
  state: TreeState,
  { run, ignored }: Settings,
  notify: (notice: SaveNotice) => void,
  reason: Author["reason"] = "save",
): Promise<void> {
  const outcomes: Outcome[] = [];
  await replica.save(state, { reason, run }, ignored, (outcome) => {
    const { parent, version, changed, conflicts } = outcome;
    outcomes.push(outcome);
    for (const conflict of conflicts) notify({ type: "conflict", ...conflict });
    if (version !== parent) notify({ type: "saved", version, changed });
  });
  assertNoneLost(outcomes.flatMap(({ lost }) => lost));
}

function assertNoneLost(lost: readonly string[]): void {
  if (lost.length === 0) return;
  const which = lost.length === 1 ? lost[0] : `${lost[0]} and ${lost.length - 1} more`;
  throw new StoreError(
    `everything was saved but ${which}, whose contents another run had deleted and a collection has removed. ` +
      "Make it again. To prevent this, keep retentionMs above the longest time that a workspace stays open.",
    "collected",
  );
}

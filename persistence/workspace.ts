import { messageOf } from "../src/support/errors.js";
import { assertCount, assertKeys } from "../src/support/options.js";
import type { TreeState } from "../src/vfs/changes.js";
import type { SaveNotice } from "../src/vfs/keeper.js";
import { InMemoryFs } from "../src/vfs/memory.js";
import { pacedStateOf, snapshotOf } from "../src/vfs/snapshot-format.js";
import type { Snapshot, Vfs } from "../src/vfs/types.js";
import { hasCode, StoreError } from "./errors.js";
import type { VersionNote } from "./format/commit.js";
import { checkedStore } from "./list.js";
import { type Listeners, noticesOf, saveState, TreeKeeper, tellListeners } from "./live/keeper.js";
import { stateOfVersion, withRules } from "./live/old-versions.js";
import { Replica } from "./live/replica.js";
import { type KeepOptions, type KeepSettings, keepSettingsOf, withoutExcluded } from "./live/settings.js";
import { homeIn, latestState } from "./live/store-home.js";
import { type Collected, checkedRetention, collect, deleteWorkspace, unlessFull } from "./protocol/collect.js";
import { history } from "./protocol/history.js";
import { Repository } from "./protocol/repository.js";
import { isDamaged, latestReadable } from "./protocol/salvage.js";
import { EMPTY_STATE } from "./protocol/states.js";
import { type Verified, verify } from "./protocol/verify.js";
import type { ObjectStore } from "./stores/store.js";

export interface WorkspaceOptions extends KeepOptions {
  /** Noted in each version that is saved, as a Foundry run's id is. */
  run?: string;
  /** Opens it even if its latest version is damaged, to verify, restore or delete it. */
  allowDamaged?: boolean;
}

export interface WorkspaceVersion extends VersionNote {
  readonly version: number;
  /** Milliseconds since the epoch. */
  readonly time: number;
}

/**
 * Opens a stored tree, for a host without Foundry. One that doesn't exist is empty, and is made by its first change.
 *
 * @example
 * const workspace = await openWorkspace(directoryStore(".workbench"), "default");
 * const env = await createWorkingEnvironment({ filesystem: workspace.fs });
 */
export async function openWorkspace(
  store: ObjectStore,
  id: string,
  options: WorkspaceOptions = {},
): Promise<Workspace> {
  assertKeys("openWorkspace", options, ["run", "exclude", "retentionMs", "allowDamaged"]);
  const settings = { ...keepSettingsOf(options), run: options.run, allowDamaged: options.allowDamaged === true };
  const repository = await Repository.open(checkedStore(store), id);
  const listeners: Listeners = new Set();
  return new Workspace(repository, settings, listeners, await keepLatest(repository, settings, listeners));
}

type WorkspaceSettings = KeepSettings & { readonly allowDamaged: boolean };

/** Starts saving a tree that holds the latest version. Where that is allowed, gives its damage instead. */
async function keepLatest(
  repository: Repository,
  settings: WorkspaceSettings,
  listeners: Listeners,
): Promise<TreeKeeper | StoreError> {
  try {
    const { state, version } = await latestState(repository);
    const tree = await treeHolding(await withoutExcluded(state, settings));
    const replica = new Replica(homeIn(repository, settings), state);
    replica.level = version;
    return new TreeKeeper(tree, replica, settings, listeners);
  } catch (cause) {
    if (!hasCode(cause, "damaged")) throw cause;
    const first = settings.allowDamaged ? "" : "open the workspace with allowDamaged, and ";
    const damage = new StoreError(`${messageOf(cause)} Or ${first}restore an earlier version.`, "damaged", { cause });
    if (!settings.allowDamaged) throw damage;
    return damage;
  }
}

/** A stored tree and its history. Make one with `openWorkspace`. */
export class Workspace {
  private readonly repository: Repository;
  private readonly settings: WorkspaceSettings;
  private readonly listeners: Listeners;
  private kept: TreeKeeper | StoreError;

  constructor(
    repository: Repository,
    settings: WorkspaceSettings,
    listeners: Listeners,
    kept: TreeKeeper | StoreError,
  ) {
    this.repository = repository;
    this.settings = settings;
    this.listeners = listeners;
    this.kept = kept;
  }

  /** The tree, to pass as `filesystem`. Each change is saved shortly after it is made. */
  get fs(): Vfs {
    if (this.kept instanceof StoreError) throw this.kept;
    return this.kept.tree;
  }

  get id(): string {
    return this.repository.id;
  }

  /** The latest version that this process has seen, or 0 if the workspace doesn't exist yet. */
  get version(): number {
    const { commit, seq } = this.repository.tip.head;
    return commit ? seq : 0;
  }

  /** Resolves once every change made so far is durable. */
  async flush(): Promise<void> {
    await this.keeper?.flush();
  }

  /** Flushes, and brings in what others have saved. */
  async refresh(): Promise<void> {
    await this.catchUp(true);
  }

  /** Tells of saves, conflicts and failed background saves. Returns a function that removes the listener. */
  onNotice(listener: (notice: SaveNotice) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Flushes, then stops saving. */
  async close(): Promise<void> {
    await this.keeper?.stop();
  }

  /** The versions that are kept, newest first. */
  async versions(options: { limit?: number } = {}): Promise<WorkspaceVersion[]> {
    assertKeys("versions", options, ["limit"]);
    const { limit = Number.POSITIVE_INFINITY } = options;
    assertCount("limit", limit, 1);
    await this.sync();
    return this.repository.atTip(async (tip) => {
      const latest = await latestReadable(this.repository, tip);
      const oldest = Math.max(tip.head.floor, latest.seq - limit + 1);
      const found: WorkspaceVersion[] = [];
      for await (const { seq, commit } of history(this.repository.packs, latest, oldest)) {
        if (found.length < limit) found.push({ version: seq, time: commit.header.time, ...commit.header.note });
      }
      return found;
    });
  }

  /** An old version as a tree in memory, whose changes are not saved. */
  async openVersion(version: number): Promise<Vfs> {
    return treeHolding(await this.savedState(version));
  }

  /** Saves an old version as the newest. The versions between stay in the history, but for damaged ones. */
  async restore(version: number): Promise<void> {
    await this.replaceWith(await this.savedState(version), "restore");
  }

  /** Copies the tree, or an old version of it, to a workspace that doesn't exist yet, in this store or another. */
  async fork(id: string, options: { version?: number; store?: ObjectStore } = {}): Promise<void> {
    assertKeys("fork", options, ["version", "store"]);
    const target = await Repository.open(checkedStore(options.store ?? this.repository.store), id);
    if (target.tip.head.commit) {
      throw new StoreError(`${target.name} exists already. Choose another id, or delete it first.`, "exists");
    }
    const { settings } = this;
    const state = await withRules(this.repository, await this.savedState(options.version));
    await saveState(
      new Replica(homeIn(target, settings), EMPTY_STATE),
      state,
      { reason: "fork", run: settings.run },
      settings.ignored,
    );
  }

  /** The tree, or an old version of it, as a portable snapshot. */
  async export(options: { version?: number } = {}): Promise<Snapshot> {
    assertKeys("export", options, ["version"]);
    return snapshotOf(await this.savedState(options.version));
  }

  /** Saves a snapshot as the newest version, in place of all that is there. */
  async import(snapshot: Snapshot): Promise<void> {
    await this.replaceWith(await pacedStateOf(snapshot), "import");
  }

  /** Reads every kept version's contents from the store and checks their hashes. */
  async verify(): Promise<Verified> {
    await this.flush();
    return verify(this.repository);
  }

  /** Forgets the versions that are past the retention, and frees what only they needed. */
  async collect(options: { retentionMs?: number } = {}): Promise<Collected> {
    assertKeys("collect", options, ["retentionMs"]);
    const retentionMs = checkedRetention(options.retentionMs ?? this.settings.retentionMs);
    await this.flush().catch(unlessFull);
    return collect(this.repository, retentionMs);
  }

  /** Deletes every version for good, and closes the workspace. */
  async delete(): Promise<void> {
    await this.keeper?.abandon();
    await deleteWorkspace(this.repository);
  }

  /** None while the latest version is damaged. */
  private get keeper(): TreeKeeper | undefined {
    return this.kept instanceof StoreError ? undefined : this.kept;
  }

  /** Saves and reads the head, and leaves the tree as it is. */
  private async sync(): Promise<void> {
    await this.flush();
    await this.repository.refresh();
  }

  private async catchUp(isOthers: boolean): Promise<void> {
    const { keeper, repository } = this;
    if (!keeper) return this.sync();
    const isLevel = async (): Promise<boolean> => (await repository.refresh()).head.seq === keeper.replica.level;
    await keeper.refresh(async () => ((await isLevel()) ? undefined : latestState(repository)), isOthers);
  }

  private async savedState(wanted: number | undefined): Promise<TreeState> {
    await this.sync();
    return stateOfVersion(this.repository, wanted);
  }

  private async replaceWith(state: TreeState, reason: VersionNote["reason"]): Promise<void> {
    const { repository, settings, listeners } = this;
    await this.sync();
    const { seq } = repository.tip.head;
    const isRepair = settings.allowDamaged && (await isDamaged(repository));
    const base = isRepair ? EMPTY_STATE : (await latestState(repository)).state;
    const replica = new Replica(homeIn(repository, settings, isRepair ? seq : undefined), base);
    await saveState(
      replica,
      await withRules(this.repository, state),
      { reason, run: settings.run, isRepair },
      settings.ignored,
      (outcome) => {
        for (const notice of noticesOf(outcome)) tellListeners(listeners, notice);
      },
    );
    if (this.keeper) await this.catchUp(false);
    else this.kept = await keepLatest(repository, settings, listeners);
  }
}

async function treeHolding(state: TreeState): Promise<InMemoryFs> {
  const tree = new InMemoryFs();
  await tree.adoptState(state);
  return tree;
}

import { sumBy } from "../../src/support/lists.js";
import { assertCount } from "../../src/support/options.js";
import { hasCode, StoreFull, warnOfFailure } from "../errors.js";
import { recapOf } from "../format/commit.js";
import { newHead } from "../format/head.js";
import { RECAPPED_VERSIONS } from "../format/recap.js";
import { Ledger } from "./ledger.js";
import { repack } from "./repack.js";
import type { Repository, Tip } from "./repository.js";
import { Version } from "./version.js";

const DEFAULT_RETENTION_MS = 7 * 24 * 60 * 60 * 1000;

// Collection that runs by itself goes in steps, each of about 20 requests at most, so that no message pays for much.
const MOST_VERSIONS_BETWEEN_STEPS = 12 * RECAPPED_VERSIONS;
/** More than it takes to recap what comes between two steps, so that a backlog is worked off. */
const COMMITS_READ_A_STEP = 16;
/** A step reads and writes the whole ledger, so a busy workspace takes only about this many in one retention. */
const STEPS_A_RETENTION = 8;
/** The store is listed, for a repack or for packs that no version names, once in this many versions at most. */
const VERSIONS_BETWEEN_LISTINGS = 8 * RECAPPED_VERSIONS;
/** A listing is as long as the history, so twice this many kept versions are listed half as often, and so on. */
const FEW_KEPT_VERSIONS = 256;
const REPACK_A_STEP = { pages: 8, packs: 16, bytes: 32 * 1024 * 1024 };
const ALL = Number.POSITIVE_INFINITY;

export interface Collected {
  /** The oldest version that is still kept. */
  oldestVersion: number;
  deletedObjects: number;
  freedBytes: number;
}

export function checkedRetention(retentionMs: number = DEFAULT_RETENTION_MS): number {
  assertCount("retentionMs", retentionMs);
  return retentionMs;
}

/** Repacks, raises the floor, marks from the head that has that floor, and only then deletes. */
export async function collect(repository: Repository, retentionMs: number): Promise<Collected> {
  await repository.refresh();
  // On a full disk nothing can be moved, and a removed file is freed only if its undo steps go too.
  const isFull = await repository.store.isFull();
  const moving = { pages: ALL, packs: isFull ? 0 : ALL, bytes: ALL, dropsUndo: isFull && retentionMs === 0 };
  await withRoom(repository, () => repack(repository, moving)).catch(unlessFull);
  const ledger = await Ledger.read(repository, ALL);
  const floor = (await withRoom(repository, () => raiseFloor(repository, ledger, retentionMs))) as number;
  const swept = await sweep(repository, floor, (pack) => ledger.isUsed(pack, floor));
  if (repository.tip.head.commit) await ledger.write(floor).catch(unlessFull);
  return { oldestVersion: floor, ...swept };
}

/** Takes the step of collection that falls to the writer of a version, if any does. It never rejects. */
export async function collectIfDue(repository: Repository, version: number, retentionMs: number): Promise<void> {
  if (version % RECAPPED_VERSIONS !== 0) return;
  try {
    const kept = Math.max(version - repository.tip.head.floor, FEW_KEPT_VERSIONS);
    const betweenListings = VERSIONS_BETWEEN_LISTINGS * 2 ** Math.floor(Math.log2(kept / FEW_KEPT_VERSIONS));
    if (version % betweenListings === 0) return await repack(repository, REPACK_A_STEP);
    if (!isStepDue(repository.tip, version, retentionMs)) return;
    const ledger = await Ledger.read(repository, COMMITS_READ_A_STEP);
    // Once the floor has passed the ledger, only reading every page would bring that up to date.
    if (retentionMs === 0) await ledger.extend(repository.tip).catch(() => {});
    const floor = await raiseFloor(repository, ledger, retentionMs);
    const round = (seq: number): number => Math.floor(seq / betweenListings);
    // Only a listing finds packs that no marked version names.
    if (floor && (retentionMs === 0 || round(floor) > round(ledger.floor)))
      await sweep(repository, floor, (pack) => ledger.isUsed(pack, floor));
    else if (floor) await repository.packs.deleteAll(ledger.unused(floor));
    await ledger.write(floor ?? ledger.floor);
  } catch (error) {
    if (!hasCode(error, "deleted")) warnOfFailure(`could not collect ${repository.name}`, error);
  }
}

/** A step can wait while one commit recaps the last twelve versions, and little of the retention has passed in them. */
function isStepDue({ version: { commit } }: Tip, version: number, retentionMs: number): boolean {
  if (commit?.header.seq !== version || retentionMs === 0) return true;
  const [seq, time = 0] = recapOf(commit.header).commits.at(-1) ?? [];
  const share = (at: number): number => Math.floor((at * STEPS_A_RETENTION) / retentionMs);
  return (
    seq !== version - RECAPPED_VERSIONS ||
    share(time) !== share(commit.header.time) ||
    version % MOST_VERSIONS_BETWEEN_STEPS === RECAPPED_VERSIONS
  );
}

/** Gives the floor, once the ledger covers a head that has it. Null if the ledger has yet to get that far. */
async function raiseFloor(repository: Repository, ledger: Ledger, retentionMs: number): Promise<number | null> {
  await repository.advance(async (tip) => {
    const { head } = tip;
    if (!head.commit || (retentionMs > 0 && !(await ledger.extend(tip)))) return null;
    // With no retention, a clock that runs ahead on some other host must not hold anything back.
    const floor = retentionMs > 0 ? ledger.floorAt(Date.now() - retentionMs, tip) : head.seq;
    return floor > head.floor ? { head: { ...head, floor, collected: head.seq } } : null;
  });
  return repository.atTip(async (tip) => ((await ledger.extend(tip)) ? tip.head.floor : null));
}

/** Leaves a tombstone head, by which a writer that still has the workspace open is refused. */
export async function deleteWorkspace(repository: Repository): Promise<void> {
  try {
    await repository.refresh();
    await withRoom(repository, () =>
      repository.advance(async ({ head, tag }) => {
        if (tag === null) return null;
        const seq = head.seq + 1;
        const tombstone = { ...newHead(head.id), seq, floor: seq, epoch: seq, collected: seq, probed: head.probed };
        return { head: tombstone, version: new Version(seq) };
      }),
    );
  } catch (error) {
    // Our own tombstone, if its reply was lost, or somebody else's.
    if (!hasCode(error, "deleted")) throw error;
  }
  await sweep(repository, repository.deletedAt, () => false);
  await repository.store.delete(Ledger.key(repository));
}

/** For work that frees room, but needs a little first. */
async function withRoom<Result>(repository: Repository, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    unlessFull(error);
    await repository.store.makeRoom("all");
    return work();
  }
}

export function unlessFull(error: unknown): void {
  if (!(error instanceof StoreFull)) throw error;
}

async function sweep(
  repository: Repository,
  floor: number,
  isUsed: (pack: string) => boolean,
): Promise<Omit<Collected, "oldestVersion">> {
  const doomed = [...(await repository.packs.list())].filter(
    ([pack]) => Number.parseInt(pack, 10) < floor && !isUsed(pack),
  );
  await repository.packs.deleteAll(doomed.map(([pack]) => pack));
  return { deletedObjects: doomed.length, freedBytes: sumBy(doomed, ([, size]) => size) };
}

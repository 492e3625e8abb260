import { assertCount } from "../../src/support/options.js";
import { hasCode, warn } from "../errors.js";
import { newHead } from "../format/head.js";
import { Ledger } from "./ledger.js";
import { repack } from "./repack.js";
import type { Repository } from "./repository.js";
import { Version } from "./version.js";

const DEFAULT_RETENTION_MS = 7 * 24 * 60 * 60 * 1000;

/** A collection that runs by itself does so this often, and moves no more than this. */
const COMMITS_BETWEEN_COLLECTIONS = 100;
const BACKGROUND_REPACK_BYTES = 32 * 1024 * 1024;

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
export async function collect(
  repository: Repository,
  retentionMs: number,
  repackBytes: number = Number.POSITIVE_INFINITY,
): Promise<Collected> {
  await repository.refresh();
  await repack(repository, repackBytes);
  const ledger = await Ledger.read(repository);
  await repository.advance(async (tip) => {
    const { head } = tip;
    if (!head.commit) return null;
    if (retentionMs > 0) await ledger.extend(tip);
    // With no retention, a clock that runs ahead on some other host must not hold anything back.
    const floor = retentionMs > 0 ? ledger.floorAt(Date.now() - retentionMs, tip) : head.seq;
    return floor > head.floor ? { head: { ...head, floor, collected: head.seq } } : null;
  });
  const { floor, commit } = await repository.atTip(async (tip) => {
    await ledger.extend(tip);
    return tip.head;
  });
  if (commit) await ledger.write(floor);
  return { oldestVersion: floor, ...(await sweep(repository, floor, (pack) => ledger.isUsed(pack, floor))) };
}

/** Runs a bounded collection if one is due and no other process has begun it. It never rejects. */
export async function collectIfDue(repository: Repository, retentionMs: number): Promise<void> {
  let claimed = false;
  try {
    await repository.advance(async ({ head }) => {
      claimed = head.seq - head.collected >= COMMITS_BETWEEN_COLLECTIONS;
      return claimed ? { head: { ...head, collected: head.seq } } : null;
    });
    if (claimed) await collect(repository, retentionMs, BACKGROUND_REPACK_BYTES);
  } catch (error) {
    warn(`could not collect ${repository.name}`, error);
  }
}

/** Leaves a tombstone head, by which a writer that still has the workspace open is refused. */
export async function deleteWorkspace(repository: Repository): Promise<void> {
  try {
    await repository.refresh();
    await repository.advance(async ({ head }) => {
      if (!head.commit) return null;
      const seq = head.seq + 1;
      const tombstone = { ...newHead(head.id), seq, floor: seq, epoch: seq, collected: seq, probed: head.probed };
      return { head: tombstone, version: new Version(seq) };
    });
  } catch (error) {
    // Our own tombstone, if its reply was lost, or somebody else's.
    if (!hasCode(error, "deleted")) throw error;
  }
  await sweep(repository, repository.deletedAt, () => false);
  await repository.store.delete(Ledger.key(repository));
}

async function sweep(
  repository: Repository,
  floor: number,
  isUsed: (pack: string) => boolean,
): Promise<Omit<Collected, "oldestVersion">> {
  const doomed = [...(await repository.packs.list())].filter(
    ([pack]) => Number.parseInt(pack, 10) < floor && !isUsed(pack),
  );
  await repository.store.deleteAll(doomed.map(([pack]) => repository.packs.key(pack)));
  return { deletedObjects: doomed.length, freedBytes: doomed.reduce((sum, [, size]) => sum + size, 0) };
}

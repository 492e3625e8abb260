import { hasCode } from "../errors.js";
import { type PackUse, packsOf } from "../format/blob.js";
import { recapOf } from "../format/commit.js";
import { compressedIfSmaller, inflated } from "../format/compression.js";
import { seal, unseal } from "../format/head.js";
import { type CommitDigest, digestOf } from "../format/recap.js";
import { type Blob, isBlob, isCount, isListOf, isString } from "../format/rows.js";
import { recappedHistory } from "./history.js";
import { PackUses } from "./pack-uses.js";
import type { Repository, Tip } from "./repository.js";
import { Version } from "./version.js";

/** Far above that of a million kept versions. */
const MAX_LEDGER_BYTES = 256 * 1024 * 1024;
const TYPICAL_COMPRESSION = 3;

/** A walk back through the history that stopped part-way. */
interface Walk {
  /** The hash of the commit that it began at. */
  top: string;
  /** The commit to read next, and the version that comes after it. */
  next: Blob;
  after: number;
  /** What the commits that it has read add up to. */
  uses?: PackUse[];
}

interface StoredLedger {
  through: string | undefined;
  walk?: Walk | undefined;
  floor?: number;
  times: Array<[seq: number, time: number]>;
  lastUsed: Array<[pack: string, seq: number]>;
  uses?: PackUse[];
}

function isStoredLedger(value: unknown): value is StoredLedger {
  const isPair = (pair: unknown): pair is unknown[] => Array.isArray(pair) && typeof pair[1] === "number";
  const { through = "", times, lastUsed, walk, floor = 0, uses = [] } = value as Partial<StoredLedger>;
  return (
    isString(through) &&
    isCount(floor) &&
    (!walk || (isBlob(walk.next) && isString(walk.top))) &&
    [times, lastUsed, uses, walk?.uses ?? []].every((list) => isListOf(list, isPair))
  );
}

/**
 * What earlier collections learned from the history, so that each reads only the commits since. Any ledger is true
 * as far as it goes, so the last writer may win, and one that is missing or damaged is made again.
 */
export class Ledger {
  /** The floor when it was last written. */
  readonly floor: number;
  private readonly repository: Repository;
  /** How many more commits it may read. */
  private allowance: number;
  private walk: Walk | undefined;
  /** The hash of the latest commit that it covers. */
  private through: string | undefined;
  private readonly times: Map<number, number>;
  /** What that commit's tables refer to. */
  private uses: PackUses;
  /** For each pack, a version after which only `uses` can keep it. */
  private readonly lastUsed: Map<string, number>;

  private constructor(repository: Repository, allowance: number, stored?: StoredLedger) {
    this.allowance = allowance;
    this.floor = stored?.floor ?? 0;
    this.walk = stored?.walk;
    this.repository = repository;
    this.through = stored?.through;
    this.uses = new PackUses(stored?.uses);
    this.times = new Map(stored?.times);
    this.lastUsed = new Map(stored?.lastUsed);
  }

  static key(repository: Repository): string {
    return `${repository.folder}ledger`;
  }

  static async read(repository: Repository, allowance: number): Promise<Ledger> {
    const key = Ledger.key(repository);
    const stored = await repository.store.read(key);
    // A small one is stored as it is.
    const bytes =
      stored && (await inflated(stored, MAX_LEDGER_BYTES, stored.length * TYPICAL_COMPRESSION).catch(() => stored));
    try {
      return new Ledger(repository, allowance, bytes ? unseal(bytes, key, isStoredLedger) : undefined);
    } catch (error) {
      if (!hasCode(error, "damaged")) throw error;
      return new Ledger(repository, allowance);
    }
  }

  /** Marks from every kept version up to a tip. False if its allowance ran out first: a later call goes on from there. */
  async extend({ head, version: latest }: Tip): Promise<boolean> {
    const { walk } = this;
    if (walk && walk.after > head.floor && walk.after <= head.seq) {
      if (this.allowance <= 0) return false;
      const next = await Version.read(this.repository.packs, walk.next);
      if (!(await this.mark(next, walk.top, head.floor, new PackUses(walk.uses)))) return false;
    }
    this.walk = undefined;
    // By hash, because a head that was put back from a backup uses version numbers again.
    if (!head.commit || head.commit.hash === this.through) return true;
    return this.allowance > 0 && this.mark(latest, head.commit.hash, head.floor, new PackUses());
  }

  /** The oldest version to keep: the one that was current at `time`. A repair leaves gaps among their numbers. */
  floorAt(time: number, { head }: Tip): number {
    let floor = Math.max(head.floor, head.epoch + 1);
    for (const [seq, savedAt] of [...this.times].sort(([a], [b]) => a - b)) {
      if (seq > floor && (savedAt > time || seq > head.seq)) break;
      floor = Math.max(floor, seq);
    }
    return Math.min(floor, head.seq);
  }

  /** The packs that it knows of, and that no kept version needs. */
  unused(floor: number): string[] {
    return [...this.lastUsed.keys()].filter((pack) => pack !== "" && !this.isUsed(pack, floor));
  }

  isUsed(pack: string, floor: number): boolean {
    return this.uses.bytes.has(pack) || (this.lastUsed.get(pack) ?? -1) >= floor;
  }

  /** At least the bytes of a pack that are in use. Undefined for one that it has yet to meet. */
  bytesUsed(pack: string): number | undefined {
    return this.uses.bytes.get(pack);
  }

  async write(floor: number): Promise<void> {
    const stored: StoredLedger = {
      ...{ through: this.through, walk: this.walk, floor, uses: [...this.uses.bytes] },
      times: [...this.times].filter(([seq]) => seq >= floor),
      lastUsed: [...this.lastUsed].filter(([, seq]) => seq >= floor),
    };
    const bytes = seal(stored);
    await this.repository.store.put(Ledger.key(this.repository), (await compressedIfSmaller(bytes)) ?? bytes);
  }

  /** Adds up the commits' changes of use. Pages are read only if it reaches the floor before it meets what it knew. */
  private async mark(start: Version, top: string, floor: number, uses: PackUses): Promise<boolean> {
    const visited = new Set<string>();
    const mark = (pack: string, seq: number): unknown =>
      this.lastUsed.set(pack, Math.max(seq, this.lastUsed.get(pack) ?? 0));
    const isKnown = (parent: string | null): boolean => parent !== null && this.through?.startsWith(parent) === true;
    const known = [...this.times.keys()].reduce((most, seq) => (seq < start.seq ? Math.max(most, seq) : most), 0);
    const likely = Math.max(known + 1, start.seq - this.allowance + 1);
    for await (const version of recappedHistory(this.repository.packs, start, floor, likely)) {
      const { blob, header } = version.commit;
      const { commits, before } = recapOf(header);
      const digests = [digestOf(blob, header), ...commits];
      const end = digests.findIndex(([seq, , , parent]) => !parent || isKnown(parent) || seq <= floor);
      if (end !== -1) digests.length = end + 1;
      for (const [seq, time, own, , changes] of digests) {
        this.times.set(seq, time);
        mark(own, seq);
        for (const [pack, change] of changes) if (change < 0) mark(pack, seq - 1);
      }
      const [oldest, , , parent] = digests.at(-1) as CommitDigest;
      if (version.isFormat1) {
        const visit = (each: Blob): unknown => packsOf(each).map((pack) => mark(pack, version.seq));
        await version.eachBlob(this.repository.packs, visited, visit);
      } else if (parent && !isKnown(parent) && oldest <= floor) {
        for (const table of version.tableNames) await uses.addTable(await version.root(table));
      } else for (const [, , , , changes] of digests) uses.addAll(changes);
      this.allowance--;
      if (isKnown(parent)) uses.addAll(this.uses.bytes);
      if (end !== -1 || !before) break;
      if (this.allowance > 0) continue;
      this.walk = { top, next: before, after: oldest, uses: [...uses.bytes] };
      return false;
    }
    [this.through, this.walk, this.uses] = [top, undefined, uses];
    return true;
  }
}

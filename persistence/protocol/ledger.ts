import { hasCode } from "../errors.js";
import { seal, unseal } from "../format/head.js";
import { type Blob, isListOf } from "../format/rows.js";
import { history } from "./history.js";
import type { Repository, Tip } from "./repository.js";
import type { Segment } from "./version.js";

interface StoredLedger {
  through: string | undefined;
  times: Array<[seq: number, time: number]>;
  lastUsed: Array<[pack: string, seq: number]>;
}

function isStoredLedger(value: unknown): value is StoredLedger {
  const isPair = (pair: unknown): pair is unknown[] => Array.isArray(pair) && typeof pair[1] === "number";
  const { times, lastUsed } = value as Partial<StoredLedger>;
  return isListOf(times, isPair) && isListOf(lastUsed, isPair);
}

/**
 * What earlier collections learned from the history, so that each reads only the commits since. Any ledger is true
 * as far as it goes, so the last writer may win, and one that is missing or damaged is made again.
 */
export class Ledger {
  private readonly repository: Repository;
  /** The hash of the latest commit that it covers. */
  private through: string | undefined;
  private readonly times: Map<number, number>;
  /** For each pack, the latest version that refers to it. */
  private readonly lastUsed: Map<string, number>;

  private constructor(repository: Repository, stored?: StoredLedger) {
    this.repository = repository;
    this.through = stored?.through;
    this.times = new Map(stored?.times);
    this.lastUsed = new Map(stored?.lastUsed);
  }

  static key(repository: Repository): string {
    return `${repository.folder}ledger`;
  }

  static async read(repository: Repository): Promise<Ledger> {
    const key = Ledger.key(repository);
    const bytes = await repository.store.read(key);
    try {
      return new Ledger(repository, bytes ? unseal(bytes, key, isStoredLedger) : undefined);
    } catch (error) {
      if (!hasCode(error, "damaged")) throw error;
      return new Ledger(repository);
    }
  }

  /** Marks from every kept version up to a tip. */
  async extend({ head, version: latest }: Tip): Promise<void> {
    const visited = new WeakSet<Segment>();
    // By hash, because a head that was put back from a backup uses version numbers again.
    const isCovered = (commit: Blob | null): boolean => commit?.hash === this.through;
    if (isCovered(head.commit)) return;
    const known = [...this.times.keys()].reduce((most, seq) => Math.max(most, seq), 0);
    for await (const version of history(this.repository.packs, latest, head.floor, known + 1)) {
      const { blob, header } = version.commit;
      const mark = ({ pack }: Blob): void => {
        this.lastUsed.set(pack, Math.max(version.seq, this.lastUsed.get(pack) ?? 0));
      };
      this.times.set(version.seq, header.time);
      mark(blob);
      await version.eachBlob(visited, mark);
      if (isCovered(header.parent)) break;
    }
    this.through = head.commit?.hash;
  }

  /** The oldest version to keep: the one that was current at `time`. */
  floorAt(time: number, { head }: Tip): number {
    let floor = Math.max(head.floor, head.epoch + 1);
    while (floor < head.seq && (this.times.get(floor + 1) ?? Number.POSITIVE_INFINITY) <= time) floor++;
    return Math.min(floor, head.seq);
  }

  isUsed(pack: string, floor: number): boolean {
    return (this.lastUsed.get(pack) ?? -1) >= floor;
  }

  write(floor: number): Promise<void> {
    const stored: StoredLedger = {
      through: this.through,
      times: [...this.times].filter(([seq]) => seq >= floor),
      lastUsed: [...this.lastUsed].filter(([, seq]) => seq >= floor),
    };
    return this.repository.store.put(Ledger.key(this.repository), seal(stored));
  }
}

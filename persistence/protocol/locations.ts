import { packsOf } from "../format/blob.js";
import { type Blob, eachBlob, type Rows } from "../format/rows.js";

/** Of two copies of one content the later is preferred, since it may have been uploaded to repair the other. */
export function isOlderCopy(blob: Blob, other: Blob): boolean {
  return Number.parseInt(blob.pack, 10) < Number.parseInt(other.pack, 10);
}

/** Where each content that this process has met is stored, so that it isn't uploaded again. */
export class Locations {
  private readonly blobs = new Map<string, Blob>();
  /** For each pack, the latest version known to refer to it. An upload counts as the version that it is named for. */
  private readonly lastUsed = new Map<string, number>();
  /** The packs that each page refers to, so that it is gone through once and not at every save. */
  private packsIn = new WeakMap<Rows, ReadonlySet<string>>();

  /** Of an upload whose commit has landed. */
  learn(blob: Blob): void {
    for (const pack of packsOf(blob)) this.use(pack, Number.parseInt(pack, 10));
    this.offer(blob);
  }

  /** Of a page of a version's. */
  async learnAll(rows: Rows, seq: number): Promise<void> {
    const { packsIn } = this;
    const known = packsIn.get(rows);
    for (const pack of known ?? []) this.use(pack, seq);
    if (known) return;
    const packs = new Set<string>();
    let previous: string | undefined;
    await eachBlob(rows, (blob) => {
      for (const pack of blob.pack !== previous || blob.list ? packsOf(blob) : []) {
        packs.add(pack);
        this.use(pack, seq);
      }
      previous = blob.pack;
      this.offer(blob);
    });
    packsIn.set(rows, packs);
  }

  /** A place that a commit may refer to, if it is made on a head with this floor. */
  usable(hash: string, floor: number): Blob | undefined {
    const blob = this.blobs.get(hash);
    return blob && this.isRetained(blob, floor) ? blob : undefined;
  }

  /** The floor rule. Of any other pack, a collector may be about to send the delete. */
  isRetained(blob: Blob, floor: number): boolean {
    return this.lastUse(blob) >= floor;
  }

  keeps(pack: string, floor: number): boolean {
    return (this.lastUsed.get(pack) ?? -1) >= floor;
  }

  /** The best place known, which may have been collected. */
  newest(hash: string): Blob | undefined {
    return this.blobs.get(hash);
  }

  /** Keeps a long-lived host's memory in proportion to what is stored. */
  forgetBelow(floor: number): void {
    this.packsIn = new WeakMap();
    for (const [hash, blob] of this.blobs) if (!this.isRetained(blob, floor)) this.blobs.delete(hash);
    for (const [pack, seq] of this.lastUsed) if (seq < floor) this.lastUsed.delete(pack);
  }

  private use(pack: string, seq: number): void {
    if (seq > (this.lastUsed.get(pack) ?? -1)) this.lastUsed.set(pack, seq);
  }

  private offer(blob: Blob): void {
    const known = this.blobs.get(blob.hash);
    const lead = known ? this.lastUse(blob) - this.lastUse(known) : 1;
    if (lead > 0 || (lead === 0 && !isOlderCopy(blob, known as Blob))) this.blobs.set(blob.hash, blob);
  }

  private lastUse(blob: Blob): number {
    const own = this.lastUsed.get(blob.pack) ?? -1;
    return blob.list?.uses.reduce((least, [pack]) => Math.min(least, this.lastUsed.get(pack) ?? -1), own) ?? own;
  }
}

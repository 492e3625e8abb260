import { type ByteSource, Content, type LineMark } from "../../src/vfs/content.js";
import { hasCode } from "../errors.js";
import { type Blob, lengthOf } from "../format/blob.js";
import type { ChunkList } from "../format/chunk-list.js";
import { readChunks } from "./chunk-reader.js";
import type { Locations } from "./locations.js";
import type { Packs } from "./packs.js";

/** That of a gigabyte takes about a megabyte of memory. */
const LISTS_KEPT = 16;

/** Gives a copy of a content outside the `failed` packs, or throws the error that there is no way round. */
type AnotherCopy = (hash: string, failed: ReadonlySet<string>, error: unknown) => Promise<Blob>;

/** The way from a workspace's blobs to their files' bytes. */
export class Contents {
  private readonly packs: Packs;
  private readonly locations: Locations;
  private readonly anotherCopy: AnotherCopy;
  /**
   * Contents and chunks whose stored copy this process has made or checked, by how their hash starts. One `WeakSet`
   * all but stops at two million members.
   */
  private readonly vouched = new Map<string, WeakSet<Content | Blob>>();
  /** The latest read or written, oldest first. */
  private readonly lists = new Map<Blob, ChunkList>();

  constructor(packs: Packs, locations: Locations, anotherCopy: AnotherCopy) {
    this.packs = packs;
    this.locations = locations;
    this.anotherCopy = anotherCopy;
  }

  of(blob: Blob): Content {
    const { hash, list } = blob;
    return Content.stored(lengthOf(blob), hash, list ? this.sourceOf(blob) : (signal) => this.whole(blob, signal));
  }

  /** Once it is saved, a content stops leaning on the one that it was appended to, which collection may now take. */
  settle(content: Content, blob: Blob): void {
    content.source = this.of(blob).source;
    content.isStored = true;
  }

  async list(blob: Blob, signal?: AbortSignal): Promise<ChunkList> {
    return this.lists.get(blob) ?? this.remember(blob, await this.packs.readList(blob, { signal }));
  }

  remember(blob: Blob, list: ChunkList): ChunkList {
    this.lists.set(blob, list);
    for (const [oldest] of this.lists) if (this.lists.size > LISTS_KEPT) this.lists.delete(oldest);
    return list;
  }

  /** Bytes that we were given are relied on to be stored only once the stored ones have been read. */
  async isSoundCopy(blob: Blob, content?: Content): Promise<boolean> {
    if (content?.isStored || this.vouchedLike(blob).has(content ?? blob)) return true;
    try {
      for await (const _ of this.piecesAt(blob, 0, lengthOf(blob)));
    } catch (error) {
      if (hasCode(error, "damaged", "collected")) return false;
      throw error;
    }
    this.vouchFor(content ?? blob);
    return true;
  }

  vouchFor(stored: Content | Blob): void {
    this.vouchedLike(stored).add(stored);
  }

  private vouchedLike(stored: Content | Blob): WeakSet<Content | Blob> {
    const start = (stored instanceof Content ? (stored.knownHash ?? "") : stored.hash).slice(0, 2);
    const set = this.vouched.get(start) ?? new WeakSet();
    this.vouched.set(start, set);
    return set;
  }

  private sourceOf(blob: Blob): ByteSource {
    const listed = (signal?: AbortSignal): Promise<ChunkList | undefined> =>
      this.fromAnyCopy(blob, async (copy) => copy.list && this.list(copy, signal));
    return {
      pieces: (from, to, signal) => this.pieces(blob, from, to, signal),
      hashed: async (signal) => (await listed(signal))?.hashed,
      lineMarks: async (signal) => lineMarksOf(await listed(signal)),
    };
  }

  private whole(first: Blob, signal?: AbortSignal): Promise<Uint8Array> {
    return this.fromAnyCopy(first, (blob) =>
      blob.list ? this.of(blob).bytes(signal) : this.packs.readContent(blob, signal),
    );
  }

  /** A read that fails part-way goes on from the same place in another copy. */
  private async *pieces(first: Blob, from: number, to: number, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
    const failed = new Set<string>();
    for (let [blob, at] = [this.locations.newest(first.hash) ?? first, from]; at < to; ) {
      try {
        for await (const piece of this.piecesAt(blob, at, to, signal)) {
          at += piece.length;
          yield piece;
        }
      } catch (error) {
        blob = await this.instead(blob, failed, error);
      }
    }
  }

  private async *piecesAt(blob: Blob, from: number, to: number, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
    if (blob.list) yield* readChunks(this.packs, await this.list(blob, signal), { from, to, signal });
    else yield (await this.packs.readContent(blob, signal)).subarray(from, to);
  }

  private async fromAnyCopy<Result>(first: Blob, read: (blob: Blob) => Promise<Result>): Promise<Result> {
    const failed = new Set<string>();
    for (let blob = this.locations.newest(first.hash) ?? first; ; ) {
      try {
        return await read(blob);
      } catch (error) {
        blob = await this.instead(blob, failed, error);
      }
    }
  }

  /** Collection may have moved a content, or an upload have repaired it. */
  private instead({ hash, pack }: Blob, failed: Set<string>, error: unknown): Promise<Blob> {
    if (!hasCode(error, "damaged", "collected")) throw error;
    return this.anotherCopy(hash, failed.add(pack), error);
  }
}

function lineMarksOf(list: ChunkList | undefined): LineMark[] {
  let mark = { offset: 0, lines: 0 };
  return (list?.lines ?? []).map((lines, at) => {
    mark = { offset: mark.offset + lengthOf(list?.chunks[at] as Blob), lines: mark.lines + lines };
    return mark;
  });
}

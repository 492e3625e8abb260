// Files' contents out of packs: cached, read ahead where a reader goes through a pack, and cancelled with their readers.
import { mapPaced } from "../../src/support/pace.js";
import { Slots } from "../../src/support/slots.js";
import type { Blob } from "../format/rows.js";
import type { ByteRange, ObjectStore } from "../stores/store.js";
import { SharedRequest } from "./shared-request.js";

const MIB = 1024 * 1024;

/** Each is shared by every workspace of one store. */
const CACHE_BYTES = 64 * MIB;
const AHEAD_BYTES = 32 * MIB;
/** What an entry costs beyond its bytes. */
const CACHE_ENTRY_BYTES = 256;
/** A workspace's requests for contents. However they stall, other workspaces' connections are left free. */
const CONCURRENT_READS = 16;
/** Of a run's chunks. More would keep the disk waiting for the thread pool. */
const CONCURRENT_CHECKS = 2;

/** After this many reads in a row along a pack, more are likely: this many times the bytes read so far. */
const READS_BEFORE_AHEAD = 2;
const AHEAD_FACTOR = 8;
/** One stretch takes at most this share of the room that is left, so that many packs can be gone through together. */
const SHARE_OF_ROOM = 1 / 8;
/** Reads count as in a row across a gap of this size, or of half the next one's. */
const SMALL_GAP_BYTES = 1024;
/** A stretch that has gone unread for this long has lost its reader. */
const IDLE_MS = 10_000;

type Read = SharedRequest<Uint8Array | null>;

/** Bytes of a pack that were asked for before they were needed. */
interface Stretch extends ByteRange {
  readonly read: Read;
  /** How far into the pack it has been used, and when. */
  reached: number;
  usedAt: number;
}

/** What one store has in memory. */
class Held {
  /** By pack. None is dropped for another's sake while its reader is at work, or both would be fetched again. */
  readonly stretches = new Map<string, Stretch>();
  /** Least recently used first. */
  private readonly blobs = new Map<string, Uint8Array>();
  private blobBytes = 0;

  get(key: string): Uint8Array | undefined {
    const bytes = this.blobs.get(key);
    if (bytes) this.set(key, bytes);
    return bytes;
  }

  set(key: string, bytes: Uint8Array): void {
    this.delete(key);
    if (bytes.length > CACHE_BYTES / 2) return;
    this.blobs.set(key, bytes);
    this.blobBytes += bytes.length + CACHE_ENTRY_BYTES;
    while (this.blobBytes > CACHE_BYTES) this.delete(this.blobs.keys().next().value as string);
  }

  /** How long a new stretch may be, once those that are idle or nearly used up have gone. */
  room(): number {
    let room = AHEAD_BYTES;
    for (const [key, { offset, size, reached, usedAt }] of this.stretches) {
      if (Date.now() - usedAt > IDLE_MS || offset + size - reached < size / AHEAD_FACTOR) this.stretches.delete(key);
      else room -= size;
    }
    return Math.floor(room * SHARE_OF_ROOM);
  }

  private delete(key: string): void {
    const bytes = this.blobs.get(key);
    if (bytes) this.blobBytes -= bytes.length + CACHE_ENTRY_BYTES;
    this.blobs.delete(key);
  }
}

const heldBy = new WeakMap<ObjectStore, Held>();

type Check = (blob: Blob, bytes: Uint8Array | null) => Promise<Uint8Array>;

export class PackReader {
  private readonly store: ObjectStore;
  private readonly check: Check;
  private readonly held: Held;
  private readonly slots = new Slots(CONCURRENT_READS);
  private readonly underWay = new Map<string, Read>();
  /** By pack, the latest reads in a row. */
  private readonly streaks = new Map<string, { end: number; reads: number; bytes: number }>();

  constructor(store: ObjectStore, check: Check) {
    this.store = store;
    this.check = check;
    this.held = heldBy.get(store) ?? new Held();
    heldBy.set(store, this.held);
  }

  async read(key: string, blob: Blob, signal?: AbortSignal): Promise<Uint8Array> {
    const blobKey = `${key}@${blob.offset}`;
    const ahead = this.follow(key, blob);
    const cached = this.held.get(blobKey);
    if (cached) return cached;
    signal?.throwIfAborted();
    const stretch = this.stretchWith(key, blob, ahead);
    try {
      const fetched = await (stretch?.read ?? this.alone(key, blobKey, blob)).join(signal);
      const at = blob.offset - (stretch?.offset ?? blob.offset);
      const bytes = await this.check(
        blob,
        fetched && stretch ? new Uint8Array(fetched.subarray(at, at + blob.size)) : fetched,
      );
      this.held.set(blobKey, bytes);
      return bytes;
    } catch (error) {
      if (stretch && !signal?.aborted) this.held.stretches.delete(key);
      throw error;
    } finally {
      if (!signal?.aborted || this.underWay.get(blobKey)?.hasFailed) this.underWay.delete(blobKey);
    }
  }

  /** The reader of a chunked file knows what comes next, so nothing is guessed. */
  async readRun(key: string, chunks: readonly Blob[], kept: boolean, signal: AbortSignal): Promise<Uint8Array[]> {
    const cached = chunks.map(({ offset }) => this.held.get(`${key}@${offset}`));
    const missing = chunks.filter((_chunk, at) => !cached[at]);
    const [first, last] = [missing[0], missing.at(-1)];
    if (!first || !last) return cached as Uint8Array[];
    const range = { offset: first.offset, size: last.offset + last.size - first.offset };
    const fetched = await this.request(key, range).join(signal);
    const checked = async (chunk: Blob): Promise<Uint8Array> => {
      const stored = fetched?.subarray(chunk.offset - range.offset, chunk.offset - range.offset + chunk.size) ?? null;
      // A view would keep the whole run in the cache.
      const bytes = await this.check(chunk, stored && kept && !chunk.length ? new Uint8Array(stored) : stored);
      if (kept) this.held.set(`${key}@${chunk.offset}`, bytes);
      return bytes;
    };
    return mapPaced([...chunks.keys()], async (at) => cached[at] ?? checked(chunks[at] as Blob), CONCURRENT_CHECKS);
  }

  /** Notes a read, and gives the bytes that are worth fetching with it. */
  private follow(key: string, { offset, size }: Blob): number {
    const last = this.streaks.get(key);
    const gap = last ? offset - last.end : -1;
    const { reads, bytes } =
      last && gap >= 0 && gap <= Math.max(SMALL_GAP_BYTES, size / 2) ? last : { reads: 0, bytes: 0 };
    this.streaks.set(key, { end: offset + size, reads: reads + 1, bytes: bytes + size });
    return reads < READS_BEFORE_AHEAD ? 0 : bytes * AHEAD_FACTOR;
  }

  private stretchWith(key: string, { offset, size }: Blob, ahead: number): Stretch | undefined {
    let stretch = this.held.stretches.get(key);
    if (
      !stretch ||
      stretch.read.hasFailed ||
      offset < stretch.offset ||
      offset + size > stretch.offset + stretch.size
    ) {
      const range = { offset, size: ahead > 0 ? Math.min(ahead, this.held.room()) : 0 };
      if (range.size < 2 * size) return undefined;
      stretch = { ...range, read: this.request(key, range), reached: 0, usedAt: 0 };
      this.held.stretches.set(key, stretch);
    }
    return Object.assign(stretch, { reached: offset + size, usedAt: Date.now() });
  }

  private alone(key: string, blobKey: string, blob: Blob): Read {
    const known = this.underWay.get(blobKey);
    const read = known && !known.hasFailed ? known : this.request(key, blob);
    this.underWay.set(blobKey, read);
    return read;
  }

  private request(key: string, range: ByteRange): Read {
    return new SharedRequest((signal) => this.slots.take(() => this.store.read(key, range, signal), signal));
  }
}

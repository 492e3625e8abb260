import { sha256 } from "../../src/vfs/content.js";
import { damaged, MissingPack } from "../errors.js";
import { randomName } from "../format/names.js";
import type { Blob } from "../format/rows.js";
import type { ObjectStore } from "../stores/store.js";

const MIB = 1024 * 1024;

/** One request's worth: a tree of small files is read in few requests, and reading ahead wastes little. */
const PACK_BYTES = 4 * MIB;
/** Shared by every workspace of one store. */
const CACHE_BYTES = 64 * MIB;
/** What an entry costs beyond its bytes. */
const CACHE_ENTRY_BYTES = 256;
/** After this many small reads from one pack, the reader is going through it, so the rest comes in one request. */
const READS_BEFORE_WHOLE_PACK = 3;
const SMALL_READ_BYTES = PACK_BYTES / 16;
const CONCURRENT_UPLOADS = 4;

/** Drops what was used longest ago. */
class ByteCache {
  private readonly entries = new Map<string, Uint8Array>();
  private size = 0;

  get(key: string): Uint8Array | undefined {
    const bytes = this.entries.get(key);
    if (bytes) this.set(key, bytes);
    return bytes;
  }

  set(key: string, bytes: Uint8Array): void {
    this.delete(key);
    if (bytes.length > CACHE_BYTES / 2) return;
    this.entries.set(key, bytes);
    this.size += bytes.length + CACHE_ENTRY_BYTES;
    while (this.size > CACHE_BYTES) this.delete(this.entries.keys().next().value as string);
  }

  delete(key: string): void {
    const bytes = this.entries.get(key);
    if (bytes) this.size -= bytes.length + CACHE_ENTRY_BYTES;
    this.entries.delete(key);
  }
}

const caches = new WeakMap<ObjectStore, ByteCache>();

/** A workspace's immutable objects. Each is some blobs end to end, and is named `<seq seen>-<random>`. */
export class Packs {
  private readonly store: ObjectStore;
  private readonly folder: string;
  private readonly cache: ByteCache;
  private readonly smallReads = new Map<string, number>();
  private readonly fetching = new Map<string, Promise<Uint8Array | null>>();

  constructor(store: ObjectStore, workspaceFolder: string) {
    this.store = store;
    this.folder = `${workspaceFolder}packs/`;
    this.cache = caches.get(store) ?? new ByteCache();
    caches.set(store, this.cache);
  }

  key(pack: string): string {
    return this.folder + pack;
  }

  /** For a message. */
  where({ pack }: Blob): string {
    return `${this.store.location}/${this.key(pack)}`;
  }

  /** Each pack's size, by name. */
  async list(): Promise<Map<string, number>> {
    const listed = await this.store.list(this.folder);
    return new Map(listed.map(({ key, size }) => [key.slice(this.folder.length), size]));
  }

  /** A blob from the store itself, in one request unless it has been `fetched`. */
  async read(blob: Blob, fetched?: Uint8Array): Promise<Uint8Array> {
    return this.verified(blob, fetched ?? (await this.store.read(this.key(blob.pack), blob)));
  }

  /** Up to `length` bytes from the end of a pack that isn't empty, which is where a commit is. */
  tail(pack: string, size: number, length: number): Promise<Uint8Array | null> {
    return this.store.read(this.key(pack), { offset: Math.max(0, size - length), size: Math.min(size, length) });
  }

  /** A file's contents, through the cache. */
  async readContent(blob: Blob): Promise<Uint8Array> {
    if (blob.size === 0) return new Uint8Array();
    const key = this.key(blob.pack);
    const blobKey = `${key}@${blob.offset}`;
    const cached = this.cache.get(blobKey);
    if (cached) return cached;
    const whole = this.cache.get(key) ?? this.fetching.get(key) ?? this.readAhead(key, blob);
    if (!whole) return this.fetch(blobKey, () => this.read(blob)) as Promise<Uint8Array>;
    return this.slice(blob, await whole).catch((error: unknown) => {
      this.cache.delete(key);
      throw error;
    });
  }

  /** A blob out of its whole pack. */
  slice(blob: Blob, pack: Uint8Array | null): Promise<Uint8Array> {
    return this.verified(blob, pack?.subarray(blob.offset, blob.offset + blob.size) ?? null);
  }

  writer(seqSeen: number): PackWriter {
    return new PackWriter(seqSeen, (pack, bytes) => this.store.put(this.key(pack), bytes));
  }

  private readAhead(key: string, blob: Blob): Promise<Uint8Array | null> | undefined {
    if (blob.size > SMALL_READ_BYTES) return undefined;
    const reads = this.smallReads.get(key) ?? 0;
    if (reads < READS_BEFORE_WHOLE_PACK) {
      this.smallReads.set(key, reads + 1);
      return undefined;
    }
    this.smallReads.delete(key);
    return this.fetch(key, () => this.store.read(key));
  }

  /** Readers of one thing share one request. */
  private fetch(key: string, read: () => Promise<Uint8Array | null>): Promise<Uint8Array | null> {
    const fetched =
      this.fetching.get(key) ??
      read()
        .then((bytes) => {
          if (bytes) this.cache.set(key, bytes);
          return bytes;
        })
        .finally(() => this.fetching.delete(key));
    this.fetching.set(key, fetched);
    return fetched;
  }

  private async verified(blob: Blob, bytes: Uint8Array | null): Promise<Uint8Array> {
    if (!bytes) throw new MissingPack(this.where(blob));
    if (bytes.length === blob.size && (await sha256(bytes)) === blob.hash) return bytes;
    throw damaged(this.where(blob), `the ${blob.size} bytes at offset ${blob.offset} don't match their hash`);
  }
}

/** Fills packs with blobs, and uploads each as it fills. Its blobs may be referred to once `finish` resolves. */
export class PackWriter {
  private readonly seqSeen: number;
  private readonly upload: (pack: string, bytes: Uint8Array) => Promise<void>;
  private readonly uploads: Array<Promise<void>> = [];
  private pack: string;
  private parts: Uint8Array[] = [];
  private size = 0;

  constructor(seqSeen: number, upload: (pack: string, bytes: Uint8Array) => Promise<void>) {
    this.seqSeen = seqSeen;
    this.upload = upload;
    this.pack = randomName(seqSeen);
  }

  async add(bytes: Uint8Array, hash?: string): Promise<Blob> {
    if (bytes.length === 0) return { hash: await sha256(bytes), pack: "", offset: 0, size: 0 };
    while (this.size > 0 && this.size + bytes.length > PACK_BYTES) await this.endPack();
    const place = { pack: this.pack, offset: this.size, size: bytes.length };
    this.parts.push(bytes);
    this.size += bytes.length;
    return { hash: hash ?? (await sha256(bytes)), ...place };
  }

  async endPack(): Promise<void> {
    const [first, ...others] = this.parts;
    if (!first) return;
    const upload = this.upload(this.pack, others.length === 0 ? first : Buffer.concat(this.parts));
    // It is awaited later, unless something else fails first.
    upload.catch(() => {});
    this.uploads.push(upload);
    this.pack = randomName(this.seqSeen);
    this.parts = [];
    this.size = 0;
    if (this.uploads.length >= CONCURRENT_UPLOADS) await this.uploads.shift();
  }

  async finish(): Promise<void> {
    await this.endPack();
    await Promise.all(this.uploads);
  }
}

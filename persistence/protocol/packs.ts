import { messageOf } from "../../src/support/errors.js";
import { sha256 } from "../../src/vfs/content.js";
import { damagedObject, MissingPack } from "../errors.js";
import type { Blob } from "../format/blob.js";
import { type ChunkList, decodeChunkList } from "../format/chunk-list.js";
import { inflated } from "../format/compression.js";
import { MAX_CHUNK_BYTES } from "../format/cut.js";
import type { ObjectStore } from "../stores/store.js";
import { PackReader } from "./pack-reader.js";

/** A workspace's immutable objects. Each is some blobs end to end, and is named `<seq seen>-<random>`. */
export class Packs {
  private readonly store: ObjectStore;
  private readonly folder: string;
  private readonly reader: PackReader;

  constructor(store: ObjectStore, workspaceFolder: string) {
    this.store = store;
    this.folder = `${workspaceFolder}packs/`;
    this.reader = new PackReader(store, (blob, bytes) => this.verified(blob, bytes));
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

  /** A blob that is in one piece, through the cache. */
  async readContent(blob: Blob, signal?: AbortSignal): Promise<Uint8Array> {
    return blob.size === 0 ? new Uint8Array() : this.reader.read(this.key(blob.pack), blob, signal);
  }

  /** Chunks that lie end to end, in one request. They are left in the cache if they are `kept`. */
  readRun(chunks: readonly Blob[], kept: boolean, signal: AbortSignal): Promise<Uint8Array[]> {
    return this.reader.readRun(this.key((chunks[0] as Blob).pack), chunks, kept, signal);
  }

  /** The list of a file's chunks: through the cache, unless it must be fresh from the store. */
  async readList(
    blob: Blob,
    { signal, isFresh }: { signal?: AbortSignal | undefined; isFresh?: boolean },
  ): Promise<ChunkList> {
    const listed = { hash: blob.list?.hash ?? "", pack: blob.pack, offset: blob.offset, size: blob.size };
    const bytes = await (isFresh ? this.read(listed) : this.readContent(listed, signal));
    return decodeChunkList(bytes, blob).catch((cause: unknown) => {
      const how = `the list of chunks at offset ${blob.offset} can't be read (${messageOf(cause)})`;
      throw damagedObject(this.where(blob), how, cause);
    });
  }

  whole(pack: string): Promise<Uint8Array | null> {
    return this.store.read(this.key(pack));
  }

  /** A blob out of its whole pack. */
  slice(blob: Blob, pack: Uint8Array | null): Promise<Uint8Array> {
    return this.verified(blob, pack?.subarray(blob.offset, blob.offset + blob.size) ?? null);
  }

  put(pack: string, bytes: Uint8Array): Promise<void> {
    return this.store.put(this.key(pack), bytes);
  }

  async deleteAll(packs: readonly string[]): Promise<void> {
    await this.store.deleteAll(packs.map((pack) => this.key(pack)));
  }

  private async verified(blob: Blob, bytes: Uint8Array | null): Promise<Uint8Array> {
    if (!bytes) throw new MissingPack(this.where(blob));
    const { size, length, hash } = blob;
    const isWhole = bytes.length === size;
    const plain =
      length === undefined ? bytes : await inflated(bytes, Math.min(length, MAX_CHUNK_BYTES)).catch(() => null);
    if (isWhole && plain?.length === (length ?? size) && (await sha256(plain)) === hash) return plain;
    throw damagedObject(this.where(blob), `the ${blob.size} bytes at offset ${blob.offset} don't match their hash`);
  }
}

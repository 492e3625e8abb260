import { looksBinary } from "../../src/support/text.js";
import { joinedParts } from "../../src/vfs/append.js";
import { type Content, EDGE_BYTES, sha256 } from "../../src/vfs/content.js";
import { countByte, LINE_FEED } from "../../src/vfs/large-text.js";
import { unlessDamaged } from "../errors.js";
import { type Blob, lengthOf, lengthOfAll, packsOf } from "../format/blob.js";
import { type ChunkList, encodeChunkList } from "../format/chunk-list.js";
import { compressedIfSmaller } from "../format/compression.js";
import { cutIntoChunks, MAX_CHUNK_BYTES, MIN_CHUNK_BYTES } from "../format/cut.js";
import type { Contents } from "./contents.js";
import type { Locations } from "./locations.js";
import type { PackWriter, Uploads } from "./uploads.js";

/** A file up to this size is one blob, which one request reads. */
const ONE_BLOB_BYTES = MAX_CHUNK_BYTES / 2;
/** A file that grows by appends is one blob only up to this size. */
const ONE_GROWING_BLOB_BYTES = 8 * 1024;
/**
 * Appended bytes are joined to a short chunk before them, unless it is this many times their size. So a log ends in a
 * few chunks, each much shorter than the one before, and each byte is written again only a few times.
 */
const JOINED_RATIO = 4;
/** Compressed at once, in the thread pool. */
const CHUNKS_AHEAD = 3;
/** A large binary file, such as Parquet, is fetched whole for each use, so its chunks are compressed only if they halve. */
const LARGE_BINARY = { bytes: 32 * 1024 * 1024, share: 0.5 };

interface Store {
  readonly contents: Contents;
  readonly locations: Locations;
}

type Chunks = Pick<ChunkList, "chunks" | "lines">;

const NOTHING_KEPT: Chunks = { chunks: [], lines: [] };

/** Bytes on their way into a pack. */
interface Prepared {
  readonly hash: string;
  readonly length: number;
  readonly bytes: Uint8Array;
}

/** Puts contents in packs for one try at a commit, on a head with a given floor. */
export class ContentWriter {
  private readonly store: Store;
  private readonly floor: number;
  private readonly uploads: Uploads;
  private readonly writer: PackWriter;
  private readonly added = new Map<string, Blob>();
  /** By hash, the chunks of the files that are being replaced, and of those that have just been placed. */
  private readonly nearby = new Map<string, Blob>();

  constructor(store: Store, floor: number, uploads: Uploads, writer: PackWriter) {
    this.store = store;
    this.floor = floor;
    this.uploads = uploads;
    this.writer = writer;
  }

  /** Where a content is stored. What has a sound copy that is safe from collection, such as `earlier`, is not sent. */
  async place(content: Content, earlier?: Blob): Promise<Blob> {
    const blob = await this.placed(content, earlier);
    if (!content.isStored && joinedParts(content)[0]?.isStored) this.uploads.grown.set(content, blob);
    return blob;
  }

  private async placed(content: Content, earlier: Blob | undefined): Promise<Blob> {
    const { contents, locations } = this.store;
    const hash = await content.hash();
    const own = this.uploaded(hash);
    const stored = own ?? locations.usable(hash, this.floor);
    if (stored && (own || (await contents.isSoundCopy(stored, content)))) return stored;
    if (stored) this.uploads.repairs.add(hash);
    contents.vouchFor(content);
    // A repair must not lean on what may be the damage.
    const kept = stored ? NOTHING_KEPT : await this.keptOfStart(content);
    const isNew = kept.chunks.length === 0;
    if (isNew && content.size <= ONE_BLOB_BYTES) return this.add(await prepared(hash, await content.bytes()));
    if (isNew) for (const blob of [earlier, stored]) this.noteNearby((await this.listOf(blob))?.chunks ?? []);
    const isText = isNew ? !looksBinary(await content.slice(0, MIN_CHUNK_BYTES)) : kept.lines !== undefined;
    // Hashing takes this thread, while compressing takes others.
    const hashed = isText || content.starts.length > 0 ? content.hashAll() : undefined;
    hashed?.catch(() => {});
    const rest = await this.placeChunks(content, lengthOfAll(kept.chunks), isText);
    const chunks = [...kept.chunks, ...rest.chunks];
    this.noteNearby(chunks);
    return this.addList(hash, {
      chunks,
      start: await content.slice(0, EDGE_BYTES),
      end: await content.slice(content.size - EDGE_BYTES, content.size),
      hashed: await hashed,
      lines: rest.lines && kept.lines?.concat(rest.lines),
    });
  }

  /** Whether placing a content would take no room. */
  has({ knownHash = "", size }: Content): boolean {
    return size === 0 || this.known(knownHash) !== undefined;
  }

  /** Where this try or an earlier one put a content, if a collection can't have taken it since. */
  uploaded(hash: string): Blob | undefined {
    const earlier = this.uploads.blobs.get(hash);
    const isSafe = (pack: string): boolean =>
      Number.parseInt(pack, 10) >= this.floor || this.store.locations.keeps(pack, this.floor);
    return this.added.get(hash) ?? (earlier && packsOf(earlier).every(isSafe) ? earlier : undefined);
  }

  /** Copies a blob's bytes, as they lie in its pack, into a new one. */
  move(blob: Blob, bytes: Uint8Array): Promise<Blob> {
    return this.add({ hash: blob.hash, length: lengthOf(blob), bytes });
  }

  async addList(hash: string, list: ChunkList): Promise<Blob> {
    const uses = new Map<string, number>();
    for (const { pack, size } of new Set(list.chunks)) uses.set(pack, (uses.get(pack) ?? 0) + size);
    const place = await this.writer.add(await encodeChunkList(list));
    const length = lengthOfAll(list.chunks);
    const blob = { ...place, hash, length, list: { hash: place.hash, uses: [...uses] } };
    this.store.contents.remember(blob, list);
    this.added.set(hash, blob);
    return blob;
  }

  /** Once the packs are complete, a later try may use what is in them. */
  finished(): void {
    for (const [hash, blob] of this.added) this.uploads.blobs.set(hash, blob);
  }

  private known(hash: string): Blob | undefined {
    return this.uploaded(hash) ?? this.store.locations.usable(hash, this.floor);
  }

  private async add({ hash, length, bytes }: Prepared): Promise<Blob> {
    const place = await this.writer.add(bytes, hash);
    const blob = length === bytes.length ? place : { ...place, length };
    this.added.set(hash, blob);
    this.store.contents.vouchFor(blob);
    return blob;
  }

  /** The chunks that a content which was appended to can keep. */
  private async keptOfStart(content: Content): Promise<Chunks> {
    const { starts, size } = content;
    const start = size > ONE_GROWING_BLOB_BYTES ? starts.map((hash) => this.known(hash)).find(Boolean) : undefined;
    const all = start?.list ? await this.listOf(start) : start?.size ? await asOneChunk(start, content) : undefined;
    const chunks = [...(all?.chunks ?? [])];
    let added = size - lengthOfAll(chunks);
    for (let last = chunks.at(-1); last; last = chunks.at(-1)) {
      if (lengthOf(last) >= MIN_CHUNK_BYTES || lengthOf(last) > added * JOINED_RATIO) break;
      added += lengthOf(last);
      chunks.pop();
    }
    return chunks.length > 0 ? { chunks, lines: all?.lines?.slice(0, chunks.length) } : NOTHING_KEPT;
  }

  /** Undefined if it has none that can be read. */
  private async listOf(blob: Blob | undefined): Promise<ChunkList | undefined> {
    return blob?.list && this.store.contents.list(blob).catch(unlessDamaged);
  }

  private noteNearby(chunks: readonly Blob[]): void {
    for (const chunk of chunks) this.nearby.set(chunk.hash, chunk);
  }

  private async placeChunks(content: Content, from: number, isText: boolean): Promise<Chunks> {
    const chunks: Blob[] = [];
    const lines: number[] | undefined = isText ? [] : undefined;
    const waiting: Array<Promise<Prepared | Blob>> = [];
    const share = !isText && content.size > LARGE_BINARY.bytes ? LARGE_BINARY.share : undefined;
    const placeNext = async (): Promise<void> => {
      const next = (await waiting.shift()) as Prepared | Blob;
      chunks.push("bytes" in next ? (this.uploadedChunk(next.hash) ?? (await this.add(next))) : next);
    };
    for await (const bytes of cutIntoChunks(content.pieces({ from }))) {
      const hash = await sha256(bytes);
      lines?.push(countByte(LINE_FEED, bytes));
      waiting.push(this.storedChunk(hash).then<Prepared | Blob>((stored) => stored ?? prepared(hash, bytes, share)));
      // Its failure is met when its turn comes.
      waiting.at(-1)?.catch(() => {});
      if (waiting.length > CHUNKS_AHEAD) await placeNext();
    }
    while (waiting.length > 0) await placeNext();
    return { chunks, lines };
  }

  /** What `uploaded` gives, if that is in one piece. */
  uploadedChunk(hash: string): Blob | undefined {
    const blob = this.uploaded(hash);
    return blob?.list ? undefined : blob;
  }

  private async storedChunk(hash: string): Promise<Blob | undefined> {
    const { contents, locations } = this.store;
    const own = this.uploadedChunk(hash);
    const stored = own ?? this.nearby.get(hash) ?? locations.newest(hash);
    if (own || !stored || stored.list || !locations.isRetained(stored, this.floor)) return own;
    return (await contents.isSoundCopy(stored)) ? stored : undefined;
  }
}

async function prepared(hash: string, bytes: Uint8Array, share?: number): Promise<Prepared> {
  return { hash, length: bytes.length, bytes: (await compressedIfSmaller(bytes, share)) ?? bytes };
}

/** The blob that a content begins with, as its first chunk. */
async function asOneChunk(blob: Blob, content: Content): Promise<Chunks> {
  let lines = 0;
  for await (const piece of content.pieces({ to: lengthOf(blob) })) lines += countByte(LINE_FEED, piece);
  return { chunks: [blob], lines: [lines] };
}

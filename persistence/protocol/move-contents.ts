// Moves contents out of packs that are mostly unused, so that collection can delete them.
import { mapPaced, pace } from "../../src/support/pace.js";
import { unlessDamaged } from "../errors.js";
import { type Blob, packsOf, usesOf } from "../format/blob.js";
import type { ChunkList } from "../format/chunk-list.js";
import type { VersionDraft } from "./draft.js";
import type { Repository } from "./repository.js";

/** A pack with less than this share in use is rewritten, which keeps the store within twice the live data. */
const DENSE_SHARE = 0.6;
/** Packs this small cost a request each and hold little, so they are joined once there are more than a few. */
const SMALL_PACK_BYTES = 256 * 1024;
const TOLERATED_SMALL_PACKS = 8;
/** Each is held whole while its contents are moved. */
const CONCURRENT_PACKS = 8;

export interface MostMoved {
  /** The most packs and lists of chunks to read. */
  readonly packs: number;
  readonly bytes: number;
}

interface Use {
  readonly pack: string;
  readonly size: number;
  used: number;
  /** The chunked files that have something in it. */
  readonly lists: Set<Blob>;
}

/** The packs worth rewriting, emptiest first. `live` has each content once, and `usedInAll` covers any that it lacks. */
export function sparsePacks(
  live: Iterable<Blob>,
  sizes: ReadonlyMap<string, number>,
  most: MostMoved,
  usedInAll: (pack: string) => number = () => 0,
): Set<string> {
  const uses = new Map<string, Use>();
  /** By a pack and some bytes of it, whether a file that uses that much has all its chunks there. */
  const counted = new Map<string, boolean>();
  for (const blob of live) {
    for (const [index, [pack, bytes]] of usesOf(blob).entries()) {
      const size = sizes.get(pack);
      if (!size) continue;
      const use = uses.get(pack) ?? { pack, size, used: 0, lists: new Set() };
      uses.set(pack, use);
      if (blob.list) use.lists.add(blob);
      // Files that use as much of a pack are almost surely versions with the same chunks, unless both have no others.
      const [share, isWhole] = [`${pack} ${bytes}`, blob.list?.uses.length === 1];
      const earlier = index > 0 ? counted.get(share) : undefined;
      if (earlier === undefined || (earlier && isWhole)) use.used += bytes;
      if (index > 0) counted.set(share, earlier || isWhole);
    }
  }
  const isSmall = ({ size }: Use): boolean => size < SMALL_PACK_BYTES;
  const joinsSmall = [...uses.values()].filter(isSmall).length > TOLERATED_SMALL_PACKS;
  const sparse = [...uses.values()]
    .filter((use) => Math.max(use.used, usedInAll(use.pack)) < use.size * DENSE_SHARE || (joinsSmall && isSmall(use)))
    .sort((a, b) => a.used / a.size - b.used / b.size);
  const [chosen, read] = [new Set<string>(), new Set<Blob>()];
  let moved = 0;
  for (const { pack, used, lists } of sparse) {
    const unread = [...lists].filter((blob) => !read.has(blob));
    if (chosen.size + read.size + unread.length >= most.packs || moved + used > most.bytes) continue;
    moved += used;
    chosen.add(pack);
    for (const blob of unread) read.add(blob);
  }
  return chosen;
}

/** Gives, by hash, the new place of each content that had something in one of the packs. What is damaged stays. */
export async function moveContents(
  { packs, contents }: Repository,
  { contents: writer }: VersionDraft,
  live: Iterable<Blob>,
  sparse: ReadonlySet<string>,
): Promise<Map<string, Blob>> {
  const affected = [...live].filter((blob) => packsOf(blob).some((pack) => sparse.has(pack)));
  const lists = new Map<Blob, ChunkList>();
  await mapPaced(
    affected.filter((blob) => blob.list),
    (blob) => contents.list(blob).then((list) => lists.set(blob, list), unlessDamaged),
  );
  const byPack = new Map(Array.from(sparse, (pack) => [pack, new Map<number, Blob>()]));
  for (const blobs of [affected.filter((blob) => !blob.list), ...Array.from(lists.values(), ({ chunks }) => chunks)]) {
    await pace();
    for (const blob of blobs) byPack.get(blob.pack)?.set(blob.offset, blob);
  }

  const moved = new Map<string, Blob>();
  const empty = async ([pack, blobs]: [string, Map<number, Blob>]): Promise<void> => {
    let whole: Uint8Array | null | undefined;
    const move = async (blob: Blob): Promise<Blob> => {
      if (whole === undefined) whole = await packs.whole(pack);
      await packs.slice(blob, whole);
      return writer.move(blob, (whole as Uint8Array).subarray(blob.offset, blob.offset + blob.size));
    };
    for (const blob of blobs.values()) {
      await pace();
      const place = writer.uploadedChunk(blob.hash) ?? (await move(blob).catch(unlessDamaged));
      if (place) moved.set(blob.hash, place);
    }
  };
  await mapPaced([...byPack], empty, CONCURRENT_PACKS);
  const places = new Map(moved);
  for (const [{ hash }, list] of lists) {
    const chunks = list.chunks.map((chunk) => (sparse.has(chunk.pack) && moved.get(chunk.hash)) || chunk);
    places.set(hash, await writer.addList(hash, { ...list, chunks }));
  }
  return places;
}

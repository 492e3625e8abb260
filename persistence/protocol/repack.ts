import { mapPaced } from "../../src/support/pace.js";
import { hasCode } from "../errors.js";
import { FILES } from "../format/commit.js";
import { randomHex } from "../format/names.js";
import { type Blob, eachBlob, liveRows, type Row } from "../format/rows.js";
import { eachEntry } from "../pace.js";
import { Draft } from "./draft.js";
import type { Repository } from "./repository.js";

/** A pack with less than this share in use is rewritten, which keeps the store within twice the live data. */
const DENSE_SHARE = 0.6;
/** Packs this small cost a request each and hold little, so they are joined once there are more than a few. */
const SMALL_PACK_BYTES = 256 * 1024;
const TOLERATED_SMALL_PACKS = 8;
/** Writers come first: after losing to them this often, repacking waits for the next collection. */
const MAX_ATTEMPTS = 3;

/** Commits the same tree with its tables written afresh, and up to `maxBytes` moved out of sparse packs. */
export async function repack(repository: Repository, maxBytes: number): Promise<void> {
  let attempts = 0;
  await repository.advance(async (tip) => {
    const { version } = tip;
    if (!version.commit || ++attempts > MAX_ATTEMPTS) return null;
    const tables = new Map<string, ReadonlyMap<string, Row>>();
    const places = new Map<string, Blob>();
    for (const name of new Set([FILES, ...version.tableNames])) {
      const table = await liveRows(await repository.table(version, name));
      tables.set(name, table);
      await eachBlob(table, (blob) => places.has(blob.hash) || places.set(blob.hash, blob));
    }
    const moving = sparseBlobs(places.values(), await repository.packs.list(), maxBytes);
    if (moving.length === 0 && version.commit.header.note.reason === "repack") return null;

    const draft = new Draft(repository, tip);
    await mapPaced(moving, async (blob) => {
      try {
        places.set(blob.hash, await draft.upload(repository.content(blob)));
      } catch (error) {
        // One damaged file stays where it is, and doesn't stop the rest from being collected.
        if (!hasCode(error, "damaged")) throw error;
      }
    });
    await draft.endContents();
    for (const [name, table] of tables) {
      const rows = new Map<string, Row>();
      await eachEntry(table, (key, { value, blobs }) => {
        rows.set(key, { value, blobs: blobs.map((blob) => places.get(blob.hash) ?? blob) });
      });
      await draft.replace(name, rows);
    }
    return draft.finish(randomHex(6), { reason: "repack", changed: 0, written: [], removed: [] });
  });
}

/** The live blobs of the packs worth rewriting, emptiest pack first. */
function sparseBlobs(live: Iterable<Blob>, sizes: ReadonlyMap<string, number>, maxBytes: number): Blob[] {
  const packs = new Map<string, { blobs: Blob[]; used: number; size: number }>();
  for (const blob of live) {
    const size = sizes.get(blob.pack);
    if (!size) continue;
    const pack = packs.get(blob.pack) ?? { blobs: [], used: 0, size };
    packs.set(blob.pack, pack);
    pack.blobs.push(blob);
    pack.used += blob.size;
  }
  const isSmall = ({ size }: { size: number }): boolean => size < SMALL_PACK_BYTES;
  const joinsSmall = [...packs.values()].filter(isSmall).length > TOLERATED_SMALL_PACKS;
  let moved = 0;
  return [...packs.values()]
    .filter((pack) => pack.used < pack.size * DENSE_SHARE || (joinsSmall && isSmall(pack)))
    .sort((a, b) => a.used / a.size - b.used / b.size)
    .flatMap(({ blobs, used }) => {
      moved += used;
      return moved <= maxBytes ? blobs : [];
    });
}

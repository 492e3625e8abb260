import { mapPaced, pace } from "../../src/support/pace.js";
import { UNDO_SHELF } from "../../src/vfs/changes.js";
import { hasCode } from "../errors.js";
import { FILES, tableOfShelf } from "../format/commit.js";
import { randomHex } from "../format/names.js";
import { type Blob, eachBlob, liveRows, type Row } from "../format/rows.js";
import { eachEntry } from "../pace.js";
import { Draft } from "./draft.js";
import { isOlderCopy } from "./locations.js";
import type { Repository } from "./repository.js";
import { Uploads } from "./uploads.js";

/** A pack with less than this share in use is rewritten, which keeps the store within twice the live data. */
const DENSE_SHARE = 0.6;
/** Packs this small cost a request each and hold little, so they are joined once there are more than a few. */
const SMALL_PACK_BYTES = 256 * 1024;
const TOLERATED_SMALL_PACKS = 8;
/** Writers come first: after losing to them this often, repacking waits for the next collection. */
const MAX_ATTEMPTS = 3;
/** Each is held whole while its contents are moved. */
const CONCURRENT_PACKS = 8;

export interface Repacking {
  /** The most to read from, and to move. */
  readonly packs: number;
  readonly bytes: number;
  readonly dropsUndo?: boolean;
}

/** Commits the same tree with its tables written afresh, and with contents moved out of sparse packs. */
export async function repack(repository: Repository, most: Repacking): Promise<void> {
  const { packs } = repository;
  const uploads = new Uploads(packs);
  let [attempts, mayHaveLanded] = [0, false];
  try {
    await repository.advance(async (tip) => {
      const { version } = tip;
      if (!version.commit || ++attempts > MAX_ATTEMPTS) return null;
      const tables = new Map<string, ReadonlyMap<string, Row>>();
      const places = new Map<string, Blob>();
      for (const name of new Set([FILES, ...version.tableNames])) {
        const isDropped = most.dropsUndo && name === tableOfShelf(UNDO_SHELF);
        const table = await liveRows(isDropped ? [] : await repository.table(version, name));
        tables.set(name, table);
        await eachBlob(
          table,
          (blob) => isOlderCopy(blob, places.get(blob.hash) ?? blob) || places.set(blob.hash, blob),
        );
      }
      const moving = sparsePacks(places.values(), await packs.list(), most);
      if (moving.length === 0 && version.commit.header.note.reason === "repack" && !most.dropsUndo) return null;

      const draft = new Draft(repository, tip, uploads);
      const move = async (blobs: Blob[]): Promise<void> => {
        const pending = blobs.find(({ hash }) => !draft.uploaded(hash));
        const bytes = pending ? await packs.whole(pending.pack) : null;
        for (const blob of blobs) {
          await pace();
          try {
            places.set(
              blob.hash,
              draft.uploaded(blob.hash) ?? (await draft.upload(blob.hash, await packs.slice(blob, bytes))),
            );
          } catch (error) {
            // One damaged file stays where it is, and doesn't stop the rest from being collected.
            if (!hasCode(error, "damaged", "collected")) throw error;
          }
        }
      };
      await mapPaced(moving, move, CONCURRENT_PACKS);
      await draft.endContents();
      for (const [name, table] of tables) {
        const rows = new Map<string, Row>();
        await eachEntry(table, (key, { value, blobs }) => {
          rows.set(key, { value, blobs: blobs.map((blob) => places.get(blob.hash) ?? blob) });
        });
        await draft.replace(name, rows);
      }
      const next = await draft.finish(randomHex(6), { reason: "repack", changed: 0, written: [], removed: [] });
      mayHaveLanded = true;
      return next;
    });
  } catch (error) {
    if (!mayHaveLanded || hasCode(error, "deleted")) await uploads.discard();
    throw error;
  }
}

/** The live blobs of each pack worth rewriting, emptiest pack first. */
function sparsePacks(live: Iterable<Blob>, sizes: ReadonlyMap<string, number>, most: Repacking): Blob[][] {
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
    .slice(0, most.packs)
    .flatMap(({ blobs, used }) => {
      moved += used;
      return moved <= most.bytes ? [blobs] : [];
    });
}

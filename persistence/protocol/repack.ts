import { UNDO_SHELF } from "../../src/vfs/changes.js";
import { hasCode } from "../errors.js";
import { FILES, tableOfShelf } from "../format/commit.js";
import { randomHex } from "../format/names.js";
import { type Blob, eachBlob, liveRows, type Row } from "../format/rows.js";
import { eachEntry } from "../pace.js";
import { Draft } from "./draft.js";
import { isOlderCopy } from "./locations.js";
import { type MostMoved, moveContents, sparsePacks } from "./move-contents.js";
import type { Repository } from "./repository.js";
import { Uploads } from "./uploads.js";

/** Writers come first: after losing to them this often, repacking waits for the next collection. */
const MAX_ATTEMPTS = 3;

export interface Repacking extends MostMoved {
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
      if (moving.size === 0 && version.commit.header.note.reason === "repack" && !most.dropsUndo) return null;

      const draft = new Draft(repository, tip, uploads);
      for (const [hash, blob] of await moveContents(repository, draft, places.values(), moving)) places.set(hash, blob);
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

import { UNDO_SHELF } from "../../src/vfs/changes.js";
import { hasCode } from "../errors.js";
import { tableOfShelf } from "../format/commit.js";
import { randomHex } from "../format/names.js";
import { type Blob, eachBlob, type ListRow } from "../format/rows.js";
import { eachEntry } from "../pace.js";
import { VersionDraft } from "./draft.js";
import { Ledger } from "./ledger.js";
import { isOlderCopy } from "./locations.js";
import { type MostMoved, moveContents, sparsePacks } from "./move-contents.js";
import type { TableLink, TablePage } from "./pages.js";
import type { Repository } from "./repository.js";
import { Uploads } from "./uploads.js";
import type { Version } from "./version.js";

/** Writers come first: after losing to them this often, repacking waits for the next collection. */
const MAX_ATTEMPTS = 3;
/** S3 takes a request for each of these. */
const PACKS_A_LISTING = 1000;

export interface Repacking extends MostMoved {
  /** The most pages to read. Each counts among the packs too. */
  readonly pages: number;
  readonly dropsUndo?: boolean;
}

/** Commits the same tree with contents moved out of sparse packs. Tables that it reads whole are written afresh. */
export async function repack(repository: Repository, most: Repacking): Promise<void> {
  const { packs } = repository;
  const uploads = new Uploads(packs);
  let [attempts, mayHaveLanded] = [0, false];
  try {
    await repository.advance(async (tip) => {
      const { version } = tip;
      if (!version.commit || ++attempts > MAX_ATTEMPTS) return null;
      const sizes = await packs.list();
      const requests = most.packs - Math.floor(sizes.size / PACKS_A_LISTING);
      const pages = most.pages === Number.POSITIVE_INFINITY ? most.pages : Math.min(most.pages, requests / 2);
      const { tables, pagesRead, isAll } = await someRows(repository, version, pages);
      if (most.dropsUndo) tables.get(tableOfShelf(UNDO_SHELF))?.clear();
      const places = new Map<string, Blob>();
      for (const table of tables.values()) {
        await eachBlob(
          table,
          (blob) => isOlderCopy(blob, places.get(blob.hash) ?? blob) || places.set(blob.hash, blob),
        );
      }
      const ledger = isAll ? undefined : await Ledger.read(repository, 0);
      const usedInAll = ledger && ((pack: string) => ledger.bytesUsed(pack) ?? Number.POSITIVE_INFINITY);
      const left = { ...most, packs: requests - pagesRead };
      const moving = sparsePacks(places.values(), sizes, left, usedInAll);
      const isTidy = !isAll || version.commit.header.note.reason === "repack";
      if (moving.size === 0 && isTidy && !most.dropsUndo) return null;

      const draft = new VersionDraft(repository, tip, uploads);
      for (const [hash, blob] of await moveContents(repository, draft, places.values(), moving)) places.set(hash, blob);
      await draft.endContents();
      for (const [name, table] of tables) {
        const rows = new Map<string, ListRow>();
        await eachEntry(table, (key, { value, blobs }) => {
          rows.set(key, { value, blobs: blobs.map((blob) => places.get(blob.hash) ?? blob) });
        });
        await (isAll ? draft.replace(name, rows) : draft.change(name, rows));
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

/** By table, the rows of its root and of up to `most` pages in all. They are drawn by lot, so each row's turn comes. */
async function someRows(
  repository: Repository,
  version: Version,
  most: number,
): Promise<{ tables: Map<string, Map<string, ListRow>>; pagesRead: number; isAll: boolean }> {
  const tables = new Map<string, Map<string, ListRow>>();
  if (most === Number.POSITIVE_INFINITY) {
    for (const name of version.tableNames) tables.set(name, await repository.table(version, name).load());
    return { tables, pagesRead: 0, isAll: true };
  }
  const unread: Array<{ rows: Map<string, ListRow>; link: TableLink }> = [];
  const take = async (rows: Map<string, ListRow>, page: TablePage): Promise<void> => {
    await repository.locations.learnAll(page.rows, version.seq);
    await eachEntry(page.rows, (key, row) => rows.set(key, row));
    const drawn = page.links.map((link) => ({ rows, link }));
    for (const each of drawn) unread.splice(Math.floor(Math.random() * (unread.length + 1)), 0, each);
  };
  for (const name of version.tableNames) {
    const rows = new Map<string, ListRow>();
    tables.set(name, rows);
    await take(rows, await version.root(name));
  }
  let pagesRead = 0;
  for (; pagesRead < most && unread.length > 0; pagesRead++) {
    const { rows, link } = unread.pop() as (typeof unread)[number];
    await take(rows, await link.load());
  }
  return { tables, pagesRead, isAll: unread.length === 0 };
}

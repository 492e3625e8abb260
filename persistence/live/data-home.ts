// Foundry's data adapter as a home. It has no compare-and-set, so a save reads it again, merges, and writes at once.
import { Turns } from "../../src/support/slots.js";
import type { TreeState } from "../../src/vfs/changes.js";
import { snapshotOf } from "../../src/vfs/snapshot-format.js";
import type { Snapshot } from "../../src/vfs/types.js";
import { REMEMBERED_SAVES } from "../format/head.js";
import { randomHex } from "../format/names.js";
import { isListOf, isString } from "../format/rows.js";
import { hashAll } from "../protocol/difference.js";
import { mergeTrees } from "../protocol/merge.js";
import type { Home, SaveOutcome } from "./home.js";
import { withChanges } from "./replica.js";

/** The latest saves' ids, by which a writer that lost its reply finds that it landed. */
const SAVES = { shelf: "notes", key: "saves" };

/** By home. Saves from one process never overlap, so the window is only between processes. */
const underWay = new Map<string, Turns>();

export interface WholeStorage {
  read(): Promise<TreeState>;
  write(snapshot: Snapshot): Promise<void>;
}

export function wholeHome(name: string, storage: WholeStorage): Home {
  return {
    name,
    isWhole: true,
    prepare(difference, author) {
      const id = randomHex(6);
      let tried: SaveOutcome | undefined;
      async function land(): Promise<SaveOutcome> {
        const stored = await storage.read();
        await hashAll(Array.from(stored.files.values(), ({ content }) => content));
        const merged = await mergeTrees(difference, stored, id.slice(0, 8), author);
        if (merged.nodes.size + difference.records.length === 0) return { merged, lost: [] };
        const saves = { ...SAVES, record: { value: [id, ...(await savesIn(stored))].slice(0, REMEMBERED_SAVES) } };
        const paths = Array.from(merged.nodes, ([path, to]) => ({ path, to }));
        const next = await snapshotOf(
          await withChanges(stored, paths, [...difference.records, ...merged.records, saves]),
        );
        tried = { merged, lost: [] };
        await storage.write(next);
        return tried;
      }
      return {
        land: () => inTurn(name, land),
        settle: async () => (tried && (await savesIn(await storage.read())).includes(id) ? tried : undefined),
      };
    },
  };
}

async function savesIn({ shelves }: TreeState): Promise<string[]> {
  const ids = (await shelves.get(SAVES.shelf)?.get(SAVES.key))?.value;
  return isListOf(ids, isString) ? ids : [];
}

async function inTurn<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
  const turns = underWay.get(name) ?? new Turns();
  underWay.set(name, turns);
  try {
    return await turns.take(work);
  } finally {
    if (turns.isIdle) underWay.delete(name);
  }
}

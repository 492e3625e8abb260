// Format 1 kept a table as segments, oldest first, with the commit's own rows on top, and a file under its plain path.
import { listKey } from "../../src/vfs/nodes.js";
import { FILES } from "../format/commit.js";
import type { Blob, ListRow, Rows } from "../format/rows.js";
import { eachEntry } from "../pace.js";
import type { Packs } from "./packs.js";
import { decodedAt, type TablePage } from "./pages.js";

export interface LayeredTable {
  readonly name: string;
  readonly segments: readonly Blob[];
  readonly top: Rows;
}

export async function segmentRows(packs: Packs, table: string, blob: Blob): Promise<Rows> {
  return (await decodedAt(packs, blob, await packs.read(blob))).tables.get(table) ?? new Map();
}

/** The whole table as one page. A row of `null` deletes a key from the layers below. */
export async function asOnePage(packs: Packs, { name, segments, top }: LayeredTable): Promise<TablePage> {
  const rows = new Map<string, ListRow>();
  for (const layer of [...(await Promise.all(segments.map((blob) => segmentRows(packs, name, blob)))), top]) {
    await eachEntry(layer, (stored, row) => {
      const key = name === FILES ? listKey(stored) : stored;
      return row ? rows.set(key, row) : rows.delete(key);
    });
  }
  return { rows, links: [] };
}

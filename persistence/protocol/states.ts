// Between a tree's state and a version's tables.

import { shown } from "../../src/support/options.js";
import { remembered } from "../../src/support/pace.js";
import type { Shelf, SystemRecord, TreeState } from "../../src/vfs/changes.js";
import { DIRECTORY, listedPath, listKey, NODE_GAUGE, type NodeList, type PresentNode } from "../../src/vfs/nodes.js";
import { type Gauge, linkAbove, type MapPage, PagedMap, type PageSummary } from "../../src/vfs/paged-map.js";
import { isSystemPath } from "../../src/vfs/paths.js";
import { isWellFormed } from "../../src/vfs/record-shapes.js";
import { RECORD_GAUGE } from "../../src/vfs/shelves.js";
import { damagedObject, hasCode } from "../errors.js";
import { FILES, shelvesAmong, tableOfShelf } from "../format/commit.js";
import type { ListRow } from "../format/rows.js";
import { eachEntry } from "../pace.js";
import type { Repository } from "./repository.js";
import type { Version } from "./version.js";

/** Looser than our own trees' rule, since another `Vfs` may have had any name. */
const NO_PATH = /^(?!\/)|\/\.{0,2}(?:\/|$)/;

export const EMPTY_STATE: TreeState = { files: new Map(), dirs: new Set(), shelves: new Map() };

export interface StateOptions {
  /** Whether a page that is collected or repaired before it is read comes from the latest version by then. */
  readonly follows?: boolean;
}

/** Fetches nothing until it is read. */
export function stateAt(repository: Repository, version: Version, options: StateOptions = {}): TreeState {
  const shelves = shelvesAmong(version.tableNames).map(
    (name) => [name, shelfAt(repository, version, name, options)] as const,
  );
  return { ...EMPTY_STATE, beneath: listAt(repository, version, options), shelves: new Map(shelves) };
}

function listAt(repository: Repository, version: Version, options: StateOptions): NodeList {
  const nodeOf = (key: string, { value, blobs: [blob] }: ListRow): PresentNode => {
    const path = listedPath(key);
    if (NO_PATH.test(path) || listKey(path) !== key || isSystemPath(path)) {
      throw damagedObject(`version ${version.seq} of ${repository.name}`, `it lists ${shown(path)}`);
    }
    return blob ? { content: repository.content(blob), mtime: typeof value === "number" ? value : 0 } : DIRECTORY;
  };
  return viewOf(repository, version, { table: FILES, gauge: NODE_GAUGE, decode: nodeOf, ...options });
}

/** A malformed record is left out, or it would fail whatever reads its shelf for good. */
export function shelfAt(repository: Repository, version: Version, shelf: string, options: StateOptions = {}): Shelf {
  const recordOf = (_key: string, { value, blobs }: ListRow): SystemRecord | undefined => {
    const record = blobs.length > 0 ? { value, contents: blobs.map((blob) => repository.content(blob)) } : { value };
    return isWellFormed(shelf, record) ? record : undefined;
  };
  return viewOf(repository, version, { table: tableOfShelf(shelf), gauge: RECORD_GAUGE, decode: recordOf, ...options });
}

interface View<Value> extends StateOptions {
  readonly table: string;
  readonly gauge: Gauge<Value>;
  decode(key: string, row: ListRow): Value | undefined;
}

function viewOf<Value>(repository: Repository, version: Version, view: View<Value>): PagedMap<Value> {
  const storedRoot = repository.table(version, view.table).root;
  const latest = async (range: PageSummary | undefined): Promise<MapPage<ListRow>> => {
    const all = await repository.atTip((tip) => repository.table(tip.version, view.table).load(sharedStart(range)));
    if (!range) return { rows: all, links: [] };
    const root = await storedRoot();
    const isBelow = (key: string): boolean => range.first <= key && key <= range.last && !!linkAbove(root, key);
    return { rows: new Map([...all].filter(([key]) => isBelow(key))), links: [] };
  };
  const lazily = (load: () => Promise<MapPage<ListRow>>, range?: PageSummary): (() => Promise<MapPage<Value>>) =>
    remembered(async () => {
      const page = await load().catch((error: unknown) =>
        view.follows && hasCode(error, "collected", "damaged") ? latest(range) : Promise.reject(error),
      );
      const rows = new Map<string, Value>();
      await eachEntry(page.rows, (key, row) => {
        const value = view.decode(key, row);
        if (value !== undefined) rows.set(key, value);
      });
      return { rows, gaps: page.gaps, links: page.links.map((link) => ({ ...link, load: lazily(link.load, link) })) };
    });
  return new PagedMap(view.gauge, lazily(storedRoot));
}

/** How all the keys of a range start. */
function sharedStart({ first, last }: Pick<PageSummary, "first" | "last"> = { first: "", last: "" }): string {
  let length = 0;
  while (length < first.length && first[length] === last[length]) length++;
  return first.slice(0, length);
}

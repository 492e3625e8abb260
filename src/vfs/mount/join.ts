// Between the mounts' states and that of the whole. The home's pages stay unfetched: the others' rows go on top of them.
import { eachOf, paced } from "../../support/pace.js";
import type { Shelf, SystemRecord, TreeState } from "../changes.js";
import { cutOut, DIRECTORY, type Node, withNodes } from "../nodes.js";
import { ancestors, isUnder } from "../paths.js";
import { EMPTY_SHELF } from "../shelves.js";
import type { CaptureOptions } from "../tree.js";
import type { Mount, MountTable } from "./table.js";

type Parts = ReadonlyMap<Mount, Shelf>;
type RecordEdits = Map<string, SystemRecord | null>;

export async function joinStates(table: MountTable, options: CaptureOptions = {}): Promise<TreeState> {
  const nodes = new Map<string, Node>();
  const parts = new Map<string, Map<Mount, Shelf>>();
  let home: TreeState | undefined;
  for (const mount of table.holders.filter(({ isReadOnly }) => options.whole || !isReadOnly)) {
    const isHome = mount === table.home;
    const state = await mount.ask((tree) => tree.capture({ ...options, paged: isHome && options.paged === true }));
    for (const [name, shelf] of state.shelves) parts.set(name, (parts.get(name) ?? new Map()).set(mount, shelf));
    if (isHome) {
      home = (await cutOut(state, table.mountPoints)).rest;
      continue;
    }
    const before = nodes.size;
    const take = (inner: string, node: Node): void => {
      const path = mount.outer(inner);
      if (table.mountOf(path) === mount && (node === DIRECTORY || !table.junctions.has(path))) nodes.set(path, node);
    };
    await paced(eachOf(state.files, take));
    for (const dir of state.dirs) take(dir, DIRECTORY);
    if (nodes.size > before) for (const dir of [...ancestors(mount.at), mount.at]) nodes.set(dir, DIRECTORY);
  }
  for (const dir of table.junctions.keys()) if (options.whole || home?.files.has(dir)) nodes.set(dir, DIRECTORY);
  nodes.delete("/");
  const shelves = new Map<string, Shelf>();
  for (const [name, each] of parts) shelves.set(name, await joinShelf(table, each));
  return { ...(await withNodes(home as TreeState, nodes)), shelves };
}

export async function joinShelf(table: MountTable, parts: Parts): Promise<Shelf> {
  const home = parts.get(table.home) ?? EMPTY_SHELF;
  const edits: RecordEdits = new Map();
  for (const [key] of await inOtherMounts(table, home)) {
    if (table.outerKey(table.home, key) === undefined) edits.set(key, null);
  }
  for (const [mount, part] of parts) {
    for (const [key, record] of mount === table.home ? [] : await part.load()) {
      const outer = table.outerKey(mount, key);
      // The home's record about a file in a read-only mount comes before that mount's own.
      if (outer !== undefined && !(mount.isReadOnly && (await home.get(outer)))) edits.set(outer, record);
    }
  }
  return home.with(edits);
}

/** Each mount's share of a shelf that is being restored. */
export async function splitShelf(table: MountTable, shelf: Shelf): Promise<Parts> {
  const { home } = table;
  const shares = new Map<Mount, RecordEdits>();
  const taken: RecordEdits = new Map();
  for (const [key, record] of await inOtherMounts(table, shelf)) {
    taken.set(key, null);
    const mount = table.holderOf(key);
    if (table.isRestorable(key)) shares.set(mount, (shares.get(mount) ?? new Map()).set(mount.inner(key), record));
  }
  const parts = new Map(Array.from(shares, ([mount, records]) => [mount, EMPTY_SHELF.with(records)]));
  return home.tree.isRestorable("/") ? parts.set(home, shelf.with(taken)) : parts;
}

/** The records whose keys are paths in a mount other than the home. */
async function inOtherMounts(table: MountTable, shelf: Shelf): Promise<Map<string, SystemRecord>> {
  const found = new Map<string, SystemRecord>();
  for (const { at } of table.mounts.filter((mount) => mount !== table.home)) {
    for (const [key, record] of await shelf.load(at)) if (isUnder(key, at)) found.set(key, record);
  }
  return found;
}

import { AccessError, isDirectory, PathError } from "../../support/errors.js";
import type { ChangeSet, FileChange, RecordChange, Shelf } from "../changes.js";
import type { Mount, MountTable } from "./table.js";

/** One mount's share of a change set, in its own paths. */
export interface Share {
  files: FileChange[];
  records: RecordChange[];
  shelves: Map<string, Shelf>;
}

export type Shares = Map<Mount, Share>;

export function shareOf(shares: Shares, mount: Mount): Share {
  const share = shares.get(mount) ?? { files: [], records: [], shelves: new Map() };
  shares.set(mount, share);
  return share;
}

export function splitChanges(table: MountTable, changes: ChangeSet): Shares {
  const shares: Shares = new Map();
  for (const change of changes.files ?? []) {
    if (table.junctions.has(change.path)) {
      if (change.op === "mkdir") continue;
      if (change.op === "write") throw isDirectory(change.path);
    }
    const mount = writableMount(table, change.path, change.op === "rm");
    shareOf(shares, mount).files.push(translate(table, mount, change));
  }
  for (const change of changes.records ?? []) {
    const mount = table.holderOf(change.key);
    shareOf(shares, mount).records.push({ ...change, key: mount.inner(change.key) });
  }
  return shares;
}

/** The mount that takes a change at a path, or the reason why none does. */
export function writableMount(table: MountTable, path: string, isRemoval: boolean): Mount {
  if (isRemoval && table.junctions.has(path)) {
    throw new AccessError(`${path} is a mount point, or holds one, and can't be removed. Remove what is inside it.`);
  }
  const mount = table.mountOf(path);
  if (!mount) throw outsideMounts(path);
  if (mount.isReadOnly) throw new AccessError(`${path} is read-only: it is in the read-only mount ${mount.at}`);
  return mount;
}

/** The mounts are not named, because a rule above may hide one. */
export function outsideMounts(path: string): PathError {
  return new PathError(`${path} is outside every mount. List / to see where files can be.`, "not_found");
}

function translate(table: MountTable, mount: Mount, change: FileChange): FileChange {
  const path = mount.inner(change.path);
  if (change.op === "rm" || change.movedFrom === undefined) return { ...change, path };
  const { movedFrom, ...rest } = change;
  return table.mountOf(movedFrom) === mount ? { ...rest, path, movedFrom: mount.inner(movedFrom) } : { ...rest, path };
}

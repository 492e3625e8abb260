import type { RecordChange, SystemRecord } from "../vfs/changes.js";
import type { Tree } from "../vfs/tree.js";

const SHELF = "provenance";

/** Not a bare path, which would put the record in that path's mount, where other tenants could read it. */
const keyOf = (path: string): string => `@${path}`;

/** A file's provenance record, to be carried along unopened. */
export async function originRecord(tree: Tree, path: string): Promise<SystemRecord | null> {
  return (await tree.record(SHELF, keyOf(path))) ?? null;
}

/** The record for a copy of the file at `from`. It notes where the run wrote it, which is where a rerun will. */
export function carried(origin: SystemRecord, from: string): SystemRecord {
  return { ...origin, value: { madeAs: from, ...(origin.value as object) } };
}

export function originChange(path: string, record: SystemRecord | null): RecordChange {
  return { shelf: SHELF, key: keyOf(path), record };
}

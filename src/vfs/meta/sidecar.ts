import { LOOSE_FILES, type RecordChange } from "../changes.js";
import { isNormalPath, isSystemPath } from "../paths.js";
import type { Tree } from "../tree.js";
import { assertPatch, META_SHELF, type MetaRecord, metaChange, newRecord } from "./record.js";

/** Where glove-vfs keeps every file's metadata, as one JSON file. */
export const SIDECAR_PATH = "/.vfs/meta.json";

/** Turns a sidecar into records and removes it. One that can't be read counts as empty, and is left where it is. */
export async function migrateSidecar(tree: Tree, path: string): Promise<void> {
  const isLoose = isSystemPath(path);
  const content = isLoose
    ? (await tree.record(LOOSE_FILES, path))?.contents?.[0]
    : (await tree.lookup(path))?.kind === "file" && (await tree.open(path)).content;
  const sidecar = content && parseSidecar(await content.bytes());
  if (!sidecar) return;
  const present = await tree.records(META_SHELF);
  const records: RecordChange[] = [...sidecar]
    .filter(([key]) => !present.has(key))
    .map(([key, meta]) => metaChange(key, meta));
  await tree.apply({ records });
  // Only now, so that a failure above loses nothing.
  if (isLoose) await tree.apply({ records: [{ shelf: LOOSE_FILES, key: path, record: null }] });
  else if (tree.access(path) === "write") await tree.rm(path);
}

/** A malformed record is left out. */
function parseSidecar(bytes: Uint8Array): Map<string, MetaRecord> | undefined {
  let sidecar: { version?: unknown; records?: Record<string, Partial<MetaRecord>> } | null;
  try {
    sidecar = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
  if (sidecar?.version !== 1 || !sidecar.records) return undefined;
  const records = new Map<string, MetaRecord>();
  for (const [path, record] of Object.entries(sidecar.records)) {
    if (!path.startsWith("/") || !isNormalPath(path) || !isSound(record)) continue;
    const blank = newRecord([]);
    records.set(path, { ...blank, ...record, metadata: { ...blank.metadata, ...record.metadata } });
  }
  return records;
}

function isSound(record: Partial<MetaRecord>): boolean {
  try {
    assertPatch(record.metadata ?? {});
    return Array.isArray(record.provenance ?? []) && Array.isArray(record.vector ?? []);
  } catch {
    return false;
  }
}

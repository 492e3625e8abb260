// Bookkeeping as files of a snapshot. docs/tree.md describes the form.

import { groupBy } from "../support/lists.js";
import { pace } from "../support/pace.js";
import { type FileEntry, LOOSE_FILES, type Records, type Shelf, type SystemRecord, type TreeState } from "./changes.js";
import { Content } from "./content.js";
import { isSystemPath, isUnder } from "./paths.js";
import { isWellFormed } from "./record-shapes.js";
import { lazyShelf } from "./shelves.js";
import type { Json } from "./types.js";

/** Everything that we write as bookkeeping files is below this. */
export const OWN_AREA = "/.env/workbench";
const RECORDS_FILE = `${OWN_AREA}/records.json`;
const FORMAT = 1;

interface PackedRecord {
  shelf: string;
  key: string;
  value: Json;
  contents?: string[];
}

interface Packed {
  version: number;
  /** For each SHA-256, the snapshot's files that hold those bytes. */
  contents: Record<string, string[]>;
  records: PackedRecord[];
}

/** The files that carry a state's records. A content that a live file holds is not repeated. */
export async function packRecords(state: TreeState): Promise<Map<string, FileEntry>> {
  const files = new Map<string, FileEntry>();
  const needed = new Map<string, Content>();
  const lines: Buffer[] = [];
  for (const [shelf, source] of state.shelves) {
    for (const [key, { value, contents }] of await source.load()) {
      await pace();
      if (shelf === LOOSE_FILES && isSystemPath(key) && contents?.[0]) {
        files.set(key, { content: contents[0], mtime: Number(value) || 0 });
        continue;
      }
      const hashes: string[] = [];
      for (const content of contents ?? []) {
        await pace();
        const hash = await content.hash();
        needed.set(hash, content);
        hashes.push(hash);
      }
      const packed: PackedRecord = { shelf, key, value, ...(contents && { contents: hashes }) };
      lines.push(Buffer.from(`${lines.length > 0 ? "," : ""}\n${JSON.stringify(packed)}`));
    }
  }
  if (lines.length === 0) return files;
  const holders = await liveHolders(state, needed);
  for (const [hash, content] of needed) {
    if (holders[hash]) continue;
    const path = `${OWN_AREA}/contents/${hash}`;
    holders[hash] = [path];
    files.set(path, { content, mtime: 0 });
  }
  const head = Buffer.from(`{"version":${FORMAT},"contents":${JSON.stringify(inOrder(holders))},"records":[`);
  return files.set(RECORDS_FILE, {
    content: Content.owning(Buffer.concat([head, ...lines, Buffer.from("]}")])),
    mtime: 0,
  });
}

/** So that one tree gives one snapshot, in whatever order its files were written. */
function inOrder(holders: Packed["contents"]): Packed["contents"] {
  return Object.fromEntries(
    Object.keys(holders)
      .sort()
      .map((hash) => [hash, holders[hash]?.sort() ?? []]),
  );
}

async function liveHolders(state: TreeState, needed: ReadonlyMap<string, Content>): Promise<Packed["contents"]> {
  const sizes = new Set(Array.from(needed.values(), (content) => content.size));
  const holders: Packed["contents"] = {};
  for (const [path, { content }] of state.files) {
    if (!sizes.has(content.size)) continue;
    await pace();
    const hash = await content.hash();
    if (!needed.has(hash)) continue;
    holders[hash] ??= [];
    holders[hash].push(path);
  }
  return holders;
}

/** Takes our bookkeeping files out of a snapshot's files, and gives the shelves that they carry. */
export function unpackRecords(files: Map<string, FileEntry>): Map<string, Shelf> {
  const bytes = files.get(RECORDS_FILE)?.content.held;
  if (!bytes) return new Map();
  const packed = parsePacked(bytes);
  const contents = new Map(Object.entries(packed.contents).map(([hash, paths]) => [hash, share(files, paths)]));
  for (const path of files.keys()) if (isUnder(path, OWN_AREA)) files.delete(path);
  const byShelf = groupBy(packed.records, ({ shelf }) => shelf);
  return new Map(Array.from(byShelf, ([name, records]) => [name, lazyShelf(() => resolve(records, contents))]));
}

function parsePacked(bytes: Uint8Array): Packed {
  let packed: Packed;
  try {
    packed = JSON.parse(new TextDecoder().decode(bytes));
  } catch (cause) {
    throw new Error(`${RECORDS_FILE} is not JSON`, { cause });
  }
  if (packed?.version !== FORMAT) {
    throw new Error(`${RECORDS_FILE} has version ${packed?.version}, and this release reads version ${FORMAT}`);
  }
  const isRecord = (record: PackedRecord): boolean =>
    typeof record?.shelf === "string" && typeof record.key === "string" && Array.isArray(record.contents ?? []);
  const sound = packed.contents && Object.values(packed.contents).every(Array.isArray) && Array.isArray(packed.records);
  if (!sound || !packed.records.every(isRecord)) throw new Error(`${RECORDS_FILE} is damaged`);
  return packed;
}

/** Makes files that held one content share it again. Returns the distinct contents at those paths. */
function share(files: Map<string, FileEntry>, paths: readonly string[]): Content[] {
  const distinct: Content[] = [];
  for (const path of paths) {
    const entry = files.get(path);
    if (!entry) continue;
    const [first] = distinct;
    if (first?.sameBytes(entry.content)) files.set(path, { content: first, mtime: entry.mtime });
    else distinct.push(entry.content);
  }
  return distinct;
}

/**
 * Another program may have edited or dropped a file since. A record that needed its old bytes is left out,
 * as is a malformed one.
 */
async function resolve(packed: readonly PackedRecord[], held: ReadonlyMap<string, Content[]>): Promise<Records> {
  const records = new Map<string, SystemRecord>();
  for (const { shelf, key, value, contents: hashes } of packed) {
    const contents: Content[] = [];
    for (const hash of hashes ?? []) {
      await pace();
      for (const candidate of held.get(hash) ?? []) {
        if ((await candidate.hash()) !== hash) continue;
        contents.push(candidate);
        break;
      }
    }
    const record = hashes ? { value, contents } : { value };
    if (contents.length === (hashes?.length ?? 0) && isWellFormed(shelf, record)) records.set(key, record);
  }
  return records;
}

import { pace } from "../support/pace.js";
import { clip } from "../support/wording.js";
import type { RecordChange, SystemRecord } from "../vfs/changes.js";
import type { Tree } from "../vfs/tree.js";
import type { Json } from "../vfs/types.js";
import { packDetails, unpackDetails } from "./details.js";
import { anyFenced } from "./fences.js";

const SHELF = "runs";
const MAX_ARGS_CHARACTERS = 500;
const MAX_PREVIEW_CHARACTERS = 200;
/** The lists of touched paths, together. A run over 10,000 files lists about 300 KB. */
const MAX_DETAIL_BYTES = 16 * 1024 * 1024;

export interface RunRecord {
  id: string;
  /** ISO time. */
  ts: string;
  script: string;
  args: Json;
  ok: boolean;
  durationMs: number;
  resultPreview: string | null;
  error?: string | undefined;
  kind?: "test" | undefined;
  /** How many files it changed. */
  changed: number;
}

export interface RunDetails {
  touched: string[];
  /** The directories that it made, which undoing it removes. */
  madeDirs: string[];
}

export function runRecord(run: RunRecord, details: RunDetails): RecordChange {
  const args = JSON.stringify(run.args);
  const packed = packDetails(details);
  const value = {
    ...run,
    ...packed.value,
    args: args.length > MAX_ARGS_CHARACTERS ? clip(args, MAX_ARGS_CHARACTERS) : JSON.parse(args),
    resultPreview: run.resultPreview && clip(run.resultPreview, MAX_PREVIEW_CHARACTERS),
    error: run.error && clip(run.error, MAX_PREVIEW_CHARACTERS),
  };
  // Through JSON, because a slice of a string keeps the whole of it alive.
  return { shelf: SHELF, key: run.id, record: { value: JSON.parse(JSON.stringify(value)), contents: packed.contents } };
}

/** The changes that add a run to the log and keep the log within its bounds. */
export async function appendRun(tree: Tree, added: RecordChange, maxRuns: number): Promise<RecordChange[]> {
  const shelf = await tree.shelf(SHELF);
  const weight = (record: SystemRecord | null): number => record?.contents?.[0]?.size ?? 0;
  let { count, bytes } = await shelf.totals();
  bytes += weight(added.record);
  // A full log is cut by a little more than it must be, so that most runs leave its old end alone.
  const keep = count < maxRuns ? maxRuns : maxRuns - 1 - Math.floor(maxRuns / 50);
  const isOver = (): boolean => count > keep || bytes > MAX_DETAIL_BYTES;
  const changes = [added];
  for await (const [key, record] of isOver() ? shelf.byTime("oldest") : []) {
    changes.push({ shelf: SHELF, key, record: null });
    count--;
    bytes -= weight(record);
    if (!isOver()) break;
  }
  return changes;
}

/** The latest runs, newest first, without those that touched a path that is now fenced. */
export async function recentRuns(tree: Tree, limit: number): Promise<RunRecord[]> {
  const runs: RunRecord[] = [];
  for await (const [, record] of (await tree.shelf(SHELF)).byTime("newest")) {
    // Those of one millisecond come in the order of their ids, which is oldest first.
    if (runs.length >= limit && (record.value as { ts: string }).ts !== runs.at(-1)?.ts) break;
    await pace();
    const found = await ifVisible(tree, record);
    if (found) runs.push(found.run);
  }
  return runs.sort((a, b) => (a.ts + a.id < b.ts + b.id ? 1 : -1)).slice(0, limit);
}

export async function findRun(tree: Tree, id: string): Promise<{ run: RunRecord; details: RunDetails } | null> {
  const record = await tree.record(SHELF, id);
  return record ? ifVisible(tree, record) : null;
}

async function ifVisible(tree: Tree, record: SystemRecord): Promise<{ run: RunRecord; details: RunDetails } | null> {
  const details = await unpackDetails<RunDetails>(record);
  if (await anyFenced(tree, details.touched)) return null;
  const { details: _inline, ...run } = record.value as unknown as RunRecord & { details?: Json };
  return { run, details };
}

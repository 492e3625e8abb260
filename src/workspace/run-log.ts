import { pace } from "../support/pace.js";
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

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…`;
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
  const records = await tree.records(SHELF);
  const weight = (record: SystemRecord | null): number => record?.contents?.[0]?.size ?? 0;
  if (records.size < maxRuns && weight(added.record) === 0) return [added];
  // A full log is cut by a little more than it must be, so that most runs don't sort it.
  const keep = records.size < maxRuns ? maxRuns : maxRuns - 1 - Math.floor(maxRuns / 50);
  let bytes = weight(added.record);
  const dropped = newestFirst(records).filter(([, record], index) => {
    bytes += weight(record);
    return index >= keep || bytes > MAX_DETAIL_BYTES;
  });
  return [added, ...dropped.map(([key]) => ({ shelf: SHELF, key, record: null }))];
}

/** The latest runs, newest first, without those that touched a path that is now fenced. */
export async function recentRuns(tree: Tree, limit: number): Promise<RunRecord[]> {
  const runs: RunRecord[] = [];
  for (const [, record] of newestFirst(await tree.records(SHELF))) {
    if (runs.length === limit) break;
    await pace();
    const found = await ifVisible(tree, record);
    if (found) runs.push(found.run);
  }
  return runs;
}

export async function findRun(tree: Tree, id: string): Promise<{ run: RunRecord; details: RunDetails } | null> {
  const record = (await tree.records(SHELF)).get(id);
  return record ? ifVisible(tree, record) : null;
}

async function ifVisible(tree: Tree, record: SystemRecord): Promise<{ run: RunRecord; details: RunDetails } | null> {
  const details = await unpackDetails<RunDetails>(record);
  if (await anyFenced(tree, details.touched)) return null;
  const { details: _inline, ...run } = record.value as unknown as RunRecord & { details?: Json };
  return { run, details };
}

function newestFirst(records: ReadonlyMap<string, SystemRecord>): Array<[string, SystemRecord]> {
  const order = ([key, { value }]: [string, SystemRecord]): string => (value as { ts: string }).ts + key;
  return [...records].sort((a, b) => (order(a) < order(b) ? 1 : -1));
}

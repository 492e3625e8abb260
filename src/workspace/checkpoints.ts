import { pace, paced, type Steps } from "../support/pace.js";
import { formatBytes } from "../support/sizes.js";
import type { FileChange, FileEntry, RecordChange, SystemRecord } from "../vfs/changes.js";
import type { Content } from "../vfs/content.js";
import { ancestors } from "../vfs/paths.js";
import { type WalkEntry, walk } from "../vfs/tree.js";
import { EnvLimitError } from "./limits.js";
import type { Workspace } from "./workspace.js";

const SHELF = "checkpoints";
const MAX_CHECKPOINTS = 20;

export interface Checkpoint {
  name: string;
  /** ISO time. */
  created: string;
  files: Map<string, Content>;
  dirs: string[];
  /** What was there but out of reach, so is neither held nor newer. */
  skipped: string[];
}

type StoredCheckpoint = { created: string; paths: string[]; dirs: string[]; skipped: string[] };

/** A checkpoint as it is stored: `contents` has one for each of `paths`. */
type Taken = StoredCheckpoint & { contents: Content[] };

export function checkpointRecord(name: string, { contents, ...value }: Taken): RecordChange {
  return { shelf: SHELF, key: name, record: { value, contents } };
}

/** A checkpoint without the files that are fenced now. */
function visibleCheckpoint({ tree }: Workspace, name: string, { value, contents = [] }: SystemRecord): Checkpoint {
  const { paths, ...rest } = value as StoredCheckpoint;
  const files = new Map<string, Content>();
  for (const [index, content] of contents.entries()) {
    const path = paths[index];
    if (path !== undefined && tree.access(path) !== "none") files.set(path, content);
  }
  return { name, files, ...rest };
}

/** Oldest first. */
export async function listCheckpoints(workspace: Workspace): Promise<Checkpoint[]> {
  const records = await workspace.tree.records(SHELF);
  const checkpoints = Array.from(records, ([name, record]) => visibleCheckpoint(workspace, name, record));
  return checkpoints.sort((a, b) => a.created.localeCompare(b.created));
}

export async function getCheckpoint(workspace: Workspace, name: string): Promise<Checkpoint> {
  const records = await workspace.tree.records(SHELF);
  const record = records.get(name);
  if (record) return visibleCheckpoint(workspace, name, record);
  const known = records.size > 0 ? `There are: ${[...records.keys()].join(", ")}.` : 'Make one with action "fork".';
  throw new Error(`no checkpoint is named "${name}". ${known}`);
}

/** Whether a checkpoint holds and rewinds a path. Shared and read-only places are not the agent's to rewind. */
export function isRewindable({ tree, zones }: Workspace, path: string): boolean {
  return zones.allows(path) && tree.access(path) === "write" && !tree.isShared(path);
}

/** Saves the tree under a name, by reference: no file bytes are copied. */
export async function forkCheckpoint(
  workspace: Workspace,
  name: string,
): Promise<{ files: number; replaced: boolean }> {
  const records: RecordChange[] = [];
  return workspace.transact({ op: "checkpoint", records: async () => records }, async () => {
    const others = new Map(await workspace.tree.records(SHELF));
    const replaced = others.delete(name);
    const checkpoint = await takeCheckpoint(workspace);
    assertRoom(workspace, others, checkpoint.contents);
    records.push(checkpointRecord(name, checkpoint));
    return { files: checkpoint.paths.length, replaced };
  });
}

async function takeCheckpoint(workspace: Workspace): Promise<Taken> {
  const { tree } = workspace;
  const state = await tree.capture();
  const taken: Taken = { created: new Date().toISOString(), paths: [], dirs: [], skipped: [], contents: [] };
  const { paths, dirs, skipped, contents } = taken;
  const keep = (path: string, { content }: FileEntry): void => {
    paths.push(path);
    contents.push(content);
  };
  const isKept = (path: string): boolean => {
    if (isRewindable(workspace, path)) return true;
    if (!tree.isShared(path)) skipped.push(path);
    return false;
  };
  function* sortCaptured(): Steps {
    for (const dir of state.dirs) if (isKept(dir)) dirs.push(dir);
    for (const [path, entry] of state.files) {
      if (isKept(path)) keep(path, entry);
      yield;
    }
  }
  await paced(sortCaptured());
  // What a capture leaves out, such as a host directory's own files.
  const rest = { children: async (dir: string) => (tree.isCaptured(dir) ? [] : tree.children(dir)) };
  for (const { path, kind } of await walk(rest, "/")) {
    await pace();
    if (state.files.has(path) || state.dirs.has(path) || !isKept(path)) continue;
    if (kind === "dir") dirs.push(path);
    else keep(path, await tree.open(path));
  }
  return taken;
}

function assertRoom({ limits }: Workspace, others: Map<string, SystemRecord>, added: readonly Content[]): void {
  if (others.size === 0) return;
  const advice = `Drop one first: ${[...others.keys()].join(", ")}.`;
  if (others.size >= MAX_CHECKPOINTS) {
    throw new EnvLimitError(`there are ${MAX_CHECKPOINTS} checkpoints, the most allowed. ${advice}`, "checkpoints");
  }
  // The same bytes can be one content, or two that were stored apart.
  const counted = new Set<Content | string>();
  const count = (content: Content): number => {
    const identity = content.knownHash ?? content;
    return counted.has(identity) ? 0 : counted.add(identity) && content.size;
  };
  for (const content of added) count(content);
  let bytes = 0;
  for (const { contents = [] } of others.values()) for (const content of contents) bytes += count(content);
  if (bytes > limits.maxVfsBytes) {
    throw new EnvLimitError(
      `the checkpoints hold ${formatBytes(bytes)} of earlier versions, over their limit (maxVfsBytes, ${formatBytes(limits.maxVfsBytes)}). ${advice}`,
      "maxVfsBytes",
    );
  }
}

export async function dropCheckpoint(workspace: Workspace, name: string): Promise<void> {
  const records = async (): Promise<RecordChange[]> => [{ shelf: SHELF, key: name, record: null }];
  await workspace.transact({ op: "checkpoint", records }, () => getCheckpoint(workspace, name));
}

/** Puts the tree back as a checkpoint has it. This is an ordinary change, so each file can be undone. */
export function restoreCheckpoint(
  workspace: Workspace,
  name: string,
): Promise<{ restored: string[]; removed: string[] }> {
  return workspace.transact({ op: "restore" }, async (session) => {
    const checkpoint = await getCheckpoint(workspace, name);
    const present = await walk(workspace.tree, "/");
    const newer = await newerEntries(workspace, checkpoint, present);
    const kinds = new Map(present.map(({ path, kind }) => [path, kind]));
    const changes = newer.map(({ path }): FileChange => ({ op: "rm", path }));
    for (const path of checkpoint.dirs) if (isRewindable(workspace, path)) changes.push({ op: "mkdir", path });
    const restored: string[] = [];
    for (const [path, content] of checkpoint.files) {
      await pace();
      const now: FileEntry | null = kinds.get(path) === "file" ? await workspace.tree.open(path) : null;
      if (!isRewindable(workspace, path) || (await now?.content.equals(content))) continue;
      changes.push({ op: "write", path, entry: { content, mtime: Date.now() } });
      restored.push(path);
    }
    await session.change(changes, { vet: false, byHost: true });
    // A checkpoint holds no provenance, but the step that replaced a file does.
    const log = await workspace.undoLog();
    for (const [path, content] of checkpoint.files) {
      await pace();
      for (const step of session.stored.written(path) ? log.stack(path, "undo") : [])
        if (step.origin && (await step.content?.equals(content))) session.origins.set(path, step.origin);
    }
    return { restored, removed: newer.filter(({ kind }) => kind === "file").map(({ path }) => path) };
  });
}

/** What was made since the checkpoint and may be removed. */
async function newerEntries(workspace: Workspace, checkpoint: Checkpoint, present: WalkEntry[]): Promise<WalkEntry[]> {
  const dirs = new Set(checkpoint.dirs);
  const kept = new Set(checkpoint.skipped);
  const isOlder = ({ path, kind }: WalkEntry): boolean =>
    kind === "dir" ? dirs.has(path) : checkpoint.files.has(path);
  const newer: WalkEntry[] = [];
  // Children first, so that a directory knows whether something in it stays.
  for (const entry of present.toReversed()) {
    await pace();
    const { path } = entry;
    if (isOlder(entry)) continue;
    const removable = !kept.has(path) && isRewindable(workspace, path) && (await canRemove(workspace, path));
    if (removable) newer.push(entry);
    else for (const dir of ancestors(path)) kept.add(dir);
  }
  return newer;
}

function canRemove({ tree }: Workspace, path: string): Promise<boolean> {
  return tree.assertWritable(path, { subtree: true }).then(
    () => true,
    () => false,
  );
}

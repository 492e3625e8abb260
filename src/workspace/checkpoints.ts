import { pace, paced, type Steps } from "../support/pace.js";
import { formatBytes } from "../support/sizes.js";
import type { FileEntry, RecordChange, SystemRecord } from "../vfs/changes.js";
import type { Content } from "../vfs/content.js";
import { walk } from "../vfs/tree.js";
import type { Signature } from "./conversation.js";
import type { Gateway } from "./gateway.js";
import { newStamp } from "./ids.js";
import { EnvLimitError } from "./limits.js";
import { followedCheckpoints, followedCount, followFrom, stopFollowing } from "./rewind.js";

const SHELF = "checkpoints";
const MAX_OWN_CHECKPOINTS = 20;
/** Of all conversations together. Their shelf is read whole. */
const MAX_CHECKPOINTS = 100;

export interface Checkpoint extends Signature {
  /** `<name>@<stamp>`, so that no two conversations' are the same record. One that names no conversation has no stamp. */
  key: string;
  /** What this conversation calls it: another's goes by its key. */
  name: string;
  isOwn: boolean;
  /** ISO time. */
  created: string;
  files: Map<string, Content>;
  dirs: string[];
  /** What was there but out of reach, so is neither held nor newer. */
  skipped: string[];
}

type StoredCheckpoint = { created: string; paths: string[]; dirs: string[]; skipped: string[]; by?: string };

/** A checkpoint as it is stored: `contents` has one for each of `paths`. */
type Taken = StoredCheckpoint & { contents: Content[] };

export function checkpointRecord(key: string, { contents, ...value }: Taken): RecordChange {
  return { shelf: SHELF, key, record: { value, contents } };
}

/** A checkpoint without the files that are fenced now. */
function visibleCheckpoint(
  { tree, conversation }: Gateway,
  key: string,
  { value, contents = [] }: SystemRecord,
): Checkpoint {
  const { paths, ...rest } = value as StoredCheckpoint;
  const files = new Map<string, Content>();
  for (const [index, content] of contents.entries()) {
    const path = paths[index];
    if (path !== undefined && tree.access(path) !== "none") files.set(path, content);
  }
  const ts = Date.parse(rest.created);
  const isOwn = conversation.owns({ by: rest.by, ts });
  return { ...rest, key, name: isOwn ? nameIn(key) : key, isOwn, ts, files };
}

function nameIn(key: string): string {
  return key.replace(/@\w+$/, "");
}

/** Oldest first. */
export async function listCheckpoints(gateway: Gateway): Promise<Checkpoint[]> {
  const records = await gateway.tree.records(SHELF);
  const checkpoints = Array.from(records, ([name, record]) => visibleCheckpoint(gateway, name, record));
  return checkpoints.sort((a, b) => a.created.localeCompare(b.created));
}

/** Oldest first. Their long lists of files are fetched only if some are from release 0.1.0, which noted no owners. */
export async function ownCheckpointNames(gateway: Gateway): Promise<string[]> {
  const { count } = await (await gateway.tree.shelf(SHELF)).totals();
  if (count === (await followedCount(gateway.tree))) return (await followedCheckpoints(gateway)).map(nameIn);
  return (await listCheckpoints(gateway)).filter(({ isOwn }) => isOwn).map(({ name }) => name);
}

/** The conversation's own of that name or, if it has none, the latest that another made. */
export async function getCheckpoint(gateway: Gateway, name: string): Promise<Checkpoint> {
  const all = await listCheckpoints(gateway);
  const named = all.filter(({ key }) => key === name || nameIn(key) === name);
  const found = named.findLast(({ isOwn }) => isOwn) ?? named.at(-1);
  if (found) return found;
  const known =
    all.length > 0 ? `There are: ${all.map((one) => one.name).join(", ")}.` : 'Make one with action "fork".';
  throw new Error(`no checkpoint is named "${name}". ${known}`);
}

/** Saves the tree under a name, by reference: no file bytes are copied. */
export async function forkCheckpoint(gateway: Gateway, name: string): Promise<{ files: number; replaced: boolean }> {
  const records: RecordChange[] = [];
  return gateway.transact({ op: "checkpoint", records: async () => records }, async () => {
    const { tree, conversation } = gateway;
    const others = new Map(await tree.records(SHELF));
    const isOwn = ({ value }: SystemRecord): boolean => {
      const { by, created } = value as StoredCheckpoint;
      return conversation.owns({ by, ts: Date.parse(created) });
    };
    const replaced = [...others].filter(([key, record]) => nameIn(key) === name && isOwn(record));
    for (const [key] of replaced) {
      others.delete(key);
      for (const change of await removalOf(gateway, key)) records.push(change);
    }
    const checkpoint = await takeCheckpoint(gateway);
    const own = [...others].filter(([, record]) => isOwn(record)).map(([key]) => nameIn(key));
    if (own.length >= MAX_OWN_CHECKPOINTS) throw tooMany(MAX_OWN_CHECKPOINTS, own);
    assertRoom(
      gateway,
      others,
      checkpoint.contents,
      Array.from(others, ([key, record]) => (isOwn(record) ? nameIn(key) : key)),
    );
    const [key, signature] = [`${name}@${newStamp()}`, conversation.sign()];
    records.push(checkpointRecord(key, { ...checkpoint, by: signature.by }), followFrom(key, signature));
    return { files: checkpoint.paths.length, replaced: replaced.length > 0 };
  });
}

async function removalOf({ tree }: Gateway, key: string): Promise<RecordChange[]> {
  return [{ shelf: SHELF, key, record: null }, ...(await stopFollowing(tree, key))];
}

function tooMany(most: number, names: readonly string[]): EnvLimitError {
  return new EnvLimitError(
    `there are ${most} checkpoints, the most allowed. Drop one first: ${names.join(", ")}.`,
    "checkpoints",
  );
}

async function takeCheckpoint(gateway: Gateway): Promise<Taken> {
  const { tree } = gateway;
  const state = await tree.capture();
  const taken: Taken = { created: new Date().toISOString(), paths: [], dirs: [], skipped: [], contents: [] };
  const { paths, dirs, skipped, contents } = taken;
  const keep = (path: string, { content }: FileEntry): void => {
    paths.push(path);
    contents.push(content);
  };
  const isKept = (path: string): boolean => {
    if (gateway.isRewindable(path)) return true;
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

function assertRoom(
  { limits }: Gateway,
  others: Map<string, SystemRecord>,
  added: readonly Content[],
  names: readonly string[],
): void {
  if (others.size === 0) return;
  if (others.size >= MAX_CHECKPOINTS) throw tooMany(MAX_CHECKPOINTS, names);
  const advice = `Drop one first: ${names.join(", ")}.`;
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

/** Another conversation's has to be named in full, so that it never goes by mistake. */
export async function dropCheckpoint(gateway: Gateway, name: string): Promise<void> {
  let records: RecordChange[] = [];
  await gateway.transact({ op: "checkpoint", records: async () => records }, async () => {
    const { key, isOwn } = await getCheckpoint(gateway, name);
    if (!isOwn && key !== name)
      throw new Error(`${name} is another conversation's checkpoint. To drop it all the same, name it ${key}`);
    records = await removalOf(gateway, key);
  });
}

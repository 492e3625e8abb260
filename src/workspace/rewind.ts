// Taking one conversation's changes out of a file that others may have changed too.
import { pace } from "../support/pace.js";
import type { RecordChange, Records, SystemRecord } from "../vfs/changes.js";
import type { Content } from "../vfs/content.js";
import { mergeContents, type ScriptCheck } from "../vfs/merge/contents.js";
import type { Tree } from "../vfs/tree.js";
import type { Conversation, Signature } from "./conversation.js";

/** Each checkpoint's signature, apart from its long list of files, since every change looks here. */
const OWNERS_SHELF = "checkpoint-owners";
/** For each checkpoint, what its conversation has done to each file since. The key is the checkpoint's and the path. */
const WORK_SHELF = "checkpoint-work";

/** What was done to a file. Null is no file. */
export interface Work {
  readonly before: Content | null;
  readonly after: Content | null;
}

interface Rewinder {
  readonly tree: Tree;
  readonly conversation: Conversation;
  readonly parses: ScriptCheck;
}

type StoredWork = Signature & { had: boolean; has: boolean };

export async function isSameContent(a: Content | null, b: Content | null): Promise<boolean> {
  return a && b ? a.equals(b) : a === b;
}

/** The file as it is `now`, without the work. Undefined if others have since built on it. */
export async function rewound(
  { parses }: Rewinder,
  path: string,
  { before, after }: Work,
  now: Content | null,
): Promise<Content | null | undefined> {
  if (await isSameContent(now, after)) return before;
  if ((await isSameContent(now, before)) || (await isSameContent(before, after))) return now;
  if (!before || !after || !now) return undefined;
  return (await mergeContents(path, { base: after, theirs: now, ours: before }, parses)) ?? undefined;
}

/** Starts following a conversation's work from a checkpoint. */
export function followFrom(checkpoint: string, signature: Signature): RecordChange {
  return { shelf: OWNERS_SHELF, key: checkpoint, record: { value: { ...signature } } };
}

export async function stopFollowing(tree: Tree, checkpoint: string): Promise<RecordChange[]> {
  const keys = [...(await workRecords(tree, checkpoint)).keys()];
  return [
    { shelf: OWNERS_SHELF, key: checkpoint, record: null },
    ...keys.map((key) => ({ shelf: WORK_SHELF, key, record: null })),
  ];
}

/** The keys of the conversation's checkpoints, oldest first. */
export async function followedCheckpoints({ tree, conversation }: Rewinder): Promise<string[]> {
  const owners = Array.from(await tree.records(OWNERS_SHELF), ([key, { value }]) => ({
    key,
    ...(value as unknown as Signature),
  }));
  return owners
    .filter((owner) => conversation.owns(owner))
    .sort((a, b) => a.ts - b.ts)
    .map(({ key }) => key);
}

/** Of every conversation's checkpoints. */
export async function followedCount(tree: Tree): Promise<number> {
  return (await tree.records(OWNERS_SHELF)).size;
}

/** Adds a change to what has been done since a checkpoint. */
export async function noteWork(
  rewinder: Rewinder,
  checkpoint: string,
  path: string,
  change: Work,
): Promise<RecordChange> {
  const key = `${checkpoint} ${path}`;
  const earlier = ownWork(rewinder, await rewinder.tree.record(WORK_SHELF, key));
  const without = earlier && (await rewound(rewinder, path, earlier, change.before));
  const [before, after] = [without === undefined ? change.before : without, change.after];
  const value = { ...rewinder.conversation.sign(), had: before !== null, has: after !== null };
  return { shelf: WORK_SHELF, key, record: { value, contents: [before, after].filter((content) => content !== null) } };
}

/** By path. */
export async function workSince(rewinder: Rewinder, checkpoint: string): Promise<Map<string, Work>> {
  const found = new Map<string, Work>();
  for (const [key, record] of await workRecords(rewinder.tree, checkpoint)) {
    await pace();
    const work = ownWork(rewinder, record);
    if (work) found.set(key.slice(checkpoint.length + 1), work);
  }
  return found;
}

async function workRecords(tree: Tree, checkpoint: string): Promise<Records> {
  return (await tree.shelf(WORK_SHELF)).load(`${checkpoint} `);
}

function ownWork({ conversation }: Rewinder, record: SystemRecord | undefined): Work | undefined {
  const stored = record?.value as unknown as StoredWork | undefined;
  if (!stored || !conversation.owns(stored)) return undefined;
  const contents = record?.contents ?? [];
  return { before: (stored.had && contents[0]) || null, after: (stored.has && contents.at(-1)) || null };
}

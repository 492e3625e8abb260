import { pace } from "../support/pace.js";
import type { FileChange } from "../vfs/changes.js";
import type { Content } from "../vfs/content.js";
import { ancestors, isNormalPath } from "../vfs/paths.js";
import { filePaths, walk } from "../vfs/tree.js";
import { type Checkpoint, getCheckpoint } from "./checkpoints.js";
import type { Gateway } from "./gateway.js";
import { fileAt } from "./overlay.js";
import { isSameContent, rewound, type Work, workSince } from "./rewind.js";
import type { Session } from "./session.js";
import { STANDARD_DIRS } from "./zones.js";

const AS_IT_WAS = { vet: false, byHost: true };

export interface Restored {
  restored: string[];
  removed: string[];
  /** The files that still differ from the checkpoint, by others' doing. */
  left: string[];
}

/** Takes back what the conversation has done since a checkpoint. This is an ordinary change, so each file can be undone. */
export function restoreCheckpoint(gateway: Gateway, name: string): Promise<Restored> {
  return gateway.transact({ op: "restore" }, async (session) => {
    const checkpoint = await getCheckpoint(gateway, name);
    if (!checkpoint.isOwn) {
      throw new Error(
        `checkpoint ${name} is another conversation's, and only that one can go back to it. diff compares with it.`,
      );
    }
    const differing = await differencesFrom(gateway, checkpoint);
    const work =
      checkpoint.by === undefined
        ? await presumedWork(gateway, checkpoint, differing)
        : await workSince(gateway, checkpoint.key);
    const removed: string[] = [];
    const goals = new Map<string, Content>();
    for (const [path, done] of work) {
      await pace();
      if (!isNormalPath(path) || !gateway.isRewindable(path)) continue;
      const now = (await fileAt(session, path))?.content ?? null;
      const goal = await rewound(gateway, path, done, now);
      if (goal === undefined || (await isSameContent(goal, now))) continue;
      if (goal) goals.set(path, goal);
      else removed.push(path);
    }
    await session.change(
      removed.map((path): FileChange => ({ op: "rm", path })),
      AS_IT_WAS,
    );
    await removeNewDirs(gateway, session, checkpoint);
    const restored = await putBack(gateway, session, checkpoint, goals);
    const left: string[] = [];
    for (const [path, { before }] of differing) {
      await pace();
      if (!(await isSameContent(before, (await fileAt(session.stored, path))?.content ?? null))) left.push(path);
    }
    return { restored: restored.sort(), removed: removed.sort(), left };
  });
}

/** Everyone's changes since a checkpoint, by path. */
async function differencesFrom(gateway: Gateway, { files, skipped }: Checkpoint): Promise<Map<string, Work>> {
  const differing = new Map<string, Work>();
  const outOfReach = new Set(skipped);
  for (const path of new Set([...files.keys(), ...filePaths(await walk(gateway.tree, "/"))])) {
    await pace();
    if (outOfReach.has(path) || !gateway.isRewindable(path)) continue;
    const work = { before: files.get(path) ?? null, after: (await fileAt(gateway.tree, path))?.content ?? null };
    if (!(await isSameContent(work.before, work.after))) differing.set(path, work);
  }
  return differing;
}

/** A checkpoint that names no conversation is anyone's, but for the files that another is known to have changed. */
async function presumedWork(
  gateway: Gateway,
  { ts }: Checkpoint,
  differing: Map<string, Work>,
): Promise<Map<string, Work>> {
  const log = await gateway.undoLog(differing.keys());
  const isOthers = (path: string): boolean =>
    log.versions(path).some((step) => step.ts >= ts && !gateway.conversation.owns(step));
  return new Map([...differing].filter(([path]) => !isOthers(path)));
}

async function removeNewDirs(gateway: Gateway, session: Session, { dirs, skipped }: Checkpoint): Promise<void> {
  const older = new Set([...dirs, ...skipped, ...STANDARD_DIRS]);
  for (const { path, kind } of (await walk(session.stored, "/")).reverse()) {
    await pace();
    if (kind !== "dir" || older.has(path) || !gateway.isRewindable(path)) continue;
    // One that holds fenced files, or is a mount point, only looks empty.
    if ((await session.stored.children(path)).length === 0)
      await session.change([{ op: "rm", path }], AS_IT_WAS).catch(() => {});
  }
}

/** Gives the files that it wrote. One whose place another's file or directory has taken is passed over. */
async function putBack(
  gateway: Gateway,
  session: Session,
  { dirs }: Checkpoint,
  goals: Map<string, Content>,
): Promise<string[]> {
  const kindAt = async (path: string): Promise<string | undefined> => (await session.stored.lookup(path))?.kind;
  const isBelowFile = async (path: string): Promise<boolean> =>
    (await Promise.all(ancestors(path).map(kindAt))).includes("file");
  const changes: FileChange[] = [];
  for (const path of dirs) {
    await pace();
    const isMissing = gateway.isRewindable(path) && !goals.has(path) && !(await kindAt(path));
    if (isMissing && !(await isBelowFile(path))) changes.push({ op: "mkdir", path });
  }
  const restored: string[] = [];
  for (const [path, content] of goals) {
    await pace();
    if ((await kindAt(path)) === "dir" || (await isBelowFile(path))) continue;
    changes.push({ op: "write", path, entry: { content, mtime: Date.now() } });
    restored.push(path);
  }
  await session.change(changes, AS_IT_WAS);
  // A checkpoint holds no provenance, but the step that replaced a file does.
  const log = await gateway.undoLog(restored);
  for (const path of restored) {
    await pace();
    for (const { origin, content } of log.versions(path)) {
      if (origin && (await isSameContent(content, goals.get(path) ?? null))) session.origins.set(path, origin);
    }
  }
  return restored;
}

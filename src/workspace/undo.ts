import { pace } from "../support/pace.js";
import type { FileChange } from "../vfs/changes.js";
import type { Content } from "../vfs/content.js";
import { isUnder } from "../vfs/paths.js";
import type { Gateway } from "./gateway.js";
import { timeOfStamp } from "./ids.js";
import { fileAt } from "./overlay.js";
import { isReplaced } from "./provenance.js";
import { rewound } from "./rewind.js";
import { findRun } from "./run-log.js";
import type { Session } from "./session.js";
import { commitOf, type Stack, type UndoLog, type UndoStep } from "./undo-log.js";

const EDIT_INSTEAD = "Change the files by editing them.";

export interface Reverted {
  steps: UndoStep[];
  /** Other files of the same change, which were left as they are. */
  left: string[];
}

/** Takes one step back or forward for a file, or for the files of the last change inside a directory. */
export async function revertPath(gateway: Gateway, stack: Stack, path: string): Promise<Reverted> {
  const used = new Map<string, UndoStep>();
  return gateway.transact({ op: stack, used }, async (session) => {
    gateway.zones.assertAllows({ op: "mkdir", path });
    await gateway.tree.assertWritable(path);
    const log = await gateway.undoLog([]);
    await log.includeUnder(path);
    const readable = (): UndoStep[] => log.steps(stack).filter((step) => gateway.tree.access(step.path) !== "none");
    const latest = readable().findLast((step) => gateway.conversation.owns(step) && isUnder(step.path, path));
    if (!latest) {
      const isOthers = stack === "undo" && readable().some((step) => isUnder(step.path, path));
      const why = isOthers
        ? `: only another conversation has changed it. ${EDIT_INSTEAD}`
        : ". history lists a file's versions.";
      throw new Error(`nothing to ${stack} for ${path}${why}`);
    }
    await log.includeSince(timeOfStamp(commitOf(latest)));
    const together = readable().filter((step) => commitOf(step) === commitOf(latest) && isLatest(log, step));
    const steps = together.filter((step) => isUnder(step.path, path));
    await take(gateway, session, steps, used);
    return { steps, left: together.filter((step) => !isUnder(step.path, path)).map((step) => step.path) };
  });
}

/** Takes back, or makes again, everything that a run changed. It does all of it or nothing. */
export async function revertRun(gateway: Gateway, stack: Stack, id: string): Promise<Reverted> {
  const used = new Map<string, UndoStep>();
  return gateway.transact({ op: stack, used }, async (session) => {
    const found = await findRun(gateway.tree, id);
    if (!found) throw new Error(`no run has the id ${id}. history lists the runs.`);
    const log = await gateway.undoLog(found.details.touched);
    const stepsOn = (from: Stack): UndoStep[] => log.steps(from).filter((step) => step.run === id);
    const steps = stepsOn(stack);
    if (!steps.every((step) => gateway.conversation.owns(step))) {
      throw new Error(`${id} is another conversation's run, and only that one can ${stack} it. ${EDIT_INSTEAD}`);
    }
    if (stack === "undo" && steps.length + stepsOn("redo").length < found.run.changed) {
      throw new Error(`${id} can't be undone whole: not all of its earlier versions are kept. Undo its files by path.`);
    }
    if (steps.length === 0) throw new Error(`nothing to ${stack} for ${id}.`);
    const overtaken: string[] = [];
    for (const step of steps) {
      await pace();
      if (!isLatest(log, step) || (step.after === undefined && (await isReplaced(gateway.tree, step.path))))
        overtaken.push(step.path);
    }
    if (overtaken.length > 0) {
      throw new Error(
        `can't ${stack} ${id}: these files have changed since. First ${stack} them by path: ${overtaken.join(", ")}`,
      );
    }
    await take(gateway, session, steps, used);
    if (stack === "undo") await removeIfEmpty(session, found.details.madeDirs);
    return { steps, left: [] };
  });
}

function isLatest(log: UndoLog, step: UndoStep): boolean {
  return log.stack(step.path, step.stack).at(-1) === step;
}

/** What a step brings back: its own version, with whatever others have changed since. */
async function goalOf(gateway: Gateway, session: Session, step: UndoStep): Promise<Content | null> {
  const { path, content: before, after, stack, key } = step;
  const now = (await fileAt(session, path))?.content ?? null;
  const isOvertaken = async (): Promise<boolean> =>
    (await gateway.undoLog([path]))
      .versions(path)
      .some((other) => other.key > key && !gateway.conversation.owns(other));
  const goal =
    after !== undefined
      ? await rewound(gateway, path, { before, after }, now)
      : (await isOvertaken())
        ? undefined
        : before;
  if (goal !== undefined) return goal;
  throw new Error(
    `can't ${stack} ${path}: it has changed since, by another's hand, and that would be lost. ${EDIT_INSTEAD}`,
  );
}

async function take(gateway: Gateway, session: Session, steps: UndoStep[], used: Map<string, UndoStep>): Promise<void> {
  const mtime = Date.now();
  const removals: FileChange[] = [];
  const writes: FileChange[] = [];
  for (const step of steps) {
    await pace();
    const { path } = step;
    const content = await goalOf(gateway, session, step);
    used.set(path, step);
    if (content) writes.push({ op: "write", path, entry: { content, mtime } });
    else if ((await session.lookup(path))?.kind === "file") removals.push({ op: "rm", path });
  }
  await session.change(removals);
  // A file may be coming back to where a directory has been.
  await removeIfEmpty(
    session,
    writes.map(({ path }) => path),
  );
  await session.change(writes, { vet: false });
  for (const { path, origin } of steps) session.origins.set(path, origin);
}

async function removeIfEmpty(session: Session, dirs: readonly string[]): Promise<void> {
  for (const path of dirs.toSorted().reverse()) {
    await pace();
    const isEmpty = (await session.lookup(path))?.kind === "dir" && (await session.children(path)).length === 0;
    if (isEmpty) await session.change([{ op: "rm", path }]);
  }
}

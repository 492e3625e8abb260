import { pace } from "../support/pace.js";
import type { FileChange } from "../vfs/changes.js";
import { isUnder } from "../vfs/paths.js";
import { isReplaced } from "./provenance.js";
import { findRun } from "./run-log.js";
import type { Session } from "./session.js";
import { commitOf, type Stack, type Step, type UndoLog } from "./undo-log.js";
import type { Workspace } from "./workspace.js";

export interface Reverted {
  steps: Step[];
  /** Other files of the same change, which were left as they are. */
  left: string[];
}

/** Takes one step back or forward for a file, or for the files of the last change inside a directory. */
export async function revertPath(workspace: Workspace, stack: Stack, path: string): Promise<Reverted> {
  const used = new Map<string, Step>();
  return workspace.transact({ op: stack, used }, async (session) => {
    workspace.zones.assertAllows({ op: "mkdir", path });
    await workspace.tree.assertWritable(path);
    const log = await workspace.undoLog();
    const visible = log.steps(stack).filter((step) => workspace.tree.access(step.path) !== "none");
    const latest = visible.findLast((step) => isUnder(step.path, path));
    if (!latest) throw new Error(`nothing to ${stack} for ${path}. history lists a file's versions.`);
    await pace();
    const together = visible.filter((step) => commitOf(step) === commitOf(latest) && isLatest(log, step));
    const steps = together.filter((step) => isUnder(step.path, path));
    await take(session, steps, used);
    return { steps, left: together.filter((step) => !isUnder(step.path, path)).map((step) => step.path) };
  });
}

/** Takes back, or makes again, everything that a run changed. It does all of it or nothing. */
export async function revertRun(workspace: Workspace, stack: Stack, id: string): Promise<Reverted> {
  const used = new Map<string, Step>();
  return workspace.transact({ op: stack, used }, async (session) => {
    const found = await findRun(workspace.tree, id);
    if (!found) throw new Error(`no run has the id ${id}. history lists the runs.`);
    const log = await workspace.undoLog();
    const stepsOn = (from: Stack): Step[] => log.steps(from).filter((step) => step.run === id);
    const steps = stepsOn(stack);
    if (stack === "undo" && steps.length + stepsOn("redo").length < found.run.changed) {
      throw new Error(`${id} can't be undone whole: not all of its earlier versions are kept. Undo its files by path.`);
    }
    if (steps.length === 0) throw new Error(`nothing to ${stack} for ${id}.`);
    const overtaken: string[] = [];
    for (const step of steps) {
      await pace();
      if (!isLatest(log, step) || (await isReplaced(workspace.tree, step.path))) overtaken.push(step.path);
    }
    if (overtaken.length > 0) {
      throw new Error(
        `can't ${stack} ${id}: these files have changed since. First ${stack} them by path: ${overtaken.join(", ")}`,
      );
    }
    await take(session, steps, used);
    if (stack === "undo") await removeIfEmpty(session, found.details.madeDirs);
    return { steps, left: [] };
  });
}

function isLatest(log: UndoLog, step: Step): boolean {
  return log.stack(step.path, step.stack).at(-1) === step;
}

async function take(session: Session, steps: Step[], used: Map<string, Step>): Promise<void> {
  const mtime = Date.now();
  const removals: FileChange[] = [];
  const writes: FileChange[] = [];
  for (const step of steps) {
    await pace();
    const { path, content } = step;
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

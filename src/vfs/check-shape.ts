import { bookkeepingOnly, isDirectory, notDirectory, PathError } from "../support/errors.js";
import { mapPaced, pace, paced, type Steps } from "../support/pace.js";
import type { FileChange } from "./changes.js";
import { ancestors, isSystemPath } from "./paths.js";
import type { EntryKind, VfsStat } from "./types.js";

type KindOf = (path: string) => EntryKind | undefined;

/** Plays changes over a tree's present shape, and throws at the first that would not fit. */
export function* checkShape(changes: readonly FileChange[], kindOf: KindOf): Steps {
  const made = new Map<string, { kind: EntryKind; step: number }>();
  const removedAt = new Map<string, number>();
  for (const [step, { op, path }] of changes.entries()) {
    yield;
    if (isSystemPath(path)) throw bookkeepingOnly(path);
    if (path === "/") {
      if (op === "mkdir") continue;
      throw op === "rm" ? new PathError("the root directory can't be removed") : isDirectory(path);
    }
    if (op === "rm") {
      removedAt.set(path, step);
      continue;
    }
    let cleared = -1;
    for (const at of [...ancestors(path), path]) {
      cleared = Math.max(cleared, removedAt.get(at) ?? -1);
      const earlier = made.get(at);
      const found = earlier && earlier.step > cleared ? earlier.kind : cleared === -1 ? kindOf(at) : undefined;
      const kind = at === path && op === "write" ? "file" : "dir";
      if (found === undefined) made.set(at, { kind, step });
      else if (found !== kind) throw found === "dir" ? isDirectory(at) : notDirectory(at);
    }
  }
}

/** `checkShape` for a tree that has to be asked. */
export async function checkShapeIn(
  tree: { lookup(path: string): Promise<VfsStat | null> },
  changes: readonly FileChange[],
): Promise<void> {
  const kinds = new Map<string, EntryKind | undefined>();
  for (const { op, path } of changes) {
    await pace();
    if (op !== "rm") for (const at of [...ancestors(path), path]) kinds.set(at, undefined);
  }
  await mapPaced([...kinds.keys()], async (path) => kinds.set(path, (await tree.lookup(path))?.kind));
  await paced(checkShape(changes, (path) => kinds.get(path)));
}

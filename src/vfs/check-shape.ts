import type { FileChange } from "./changes.js";
import { bookkeepingOnly, isDirectory, notDirectory, PathError } from "./errors.js";
import { mapPaced } from "./pace.js";
import { ancestors, isSystemPath } from "./paths.js";
import type { EntryKind, VfsStat } from "./types.js";

type KindOf = (path: string) => EntryKind | undefined;

/** Plays changes over a tree's present shape, and throws at the first that would not fit. */
export function checkShape(changes: readonly FileChange[], kindOf: KindOf): void {
  const made = new Map<string, { kind: EntryKind; step: number }>();
  const removedAt = new Map<string, number>();
  for (const [step, { op, path }] of changes.entries()) {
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
  const paths = new Set(changes.flatMap(({ op, path }) => (op === "rm" ? [] : [...ancestors(path), path])));
  const kinds = new Map(await mapPaced([...paths], async (path) => [path, (await tree.lookup(path))?.kind] as const));
  checkShape(changes, (path) => kinds.get(path));
}

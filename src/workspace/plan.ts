import { isDirectory, notDirectory } from "../support/errors.js";
import { pace } from "../support/pace.js";
import type { FileChange } from "../vfs/changes.js";
import { ancestors, dirname } from "../vfs/paths.js";
import { walk } from "../vfs/tree.js";
import { Overlay, type Reader } from "./overlay.js";

/** How much changes add to a tree. Negative when they free room. */
export interface Growth {
  bytes: number;
  entries: number;
}

export interface Plan {
  /** The changes that do something. */
  changes: FileChange[];
  growth: Growth;
  /** Every file that is written or removed. */
  files: Set<string>;
  after: Overlay;
}

/** Tries changes on a tree without making them. Throws if a file is where a directory must be, or the reverse. */
export async function planChanges(before: Reader, changes: readonly FileChange[]): Promise<Plan> {
  const result: Plan = { changes: [], growth: { bytes: 0, entries: 0 }, files: new Set(), after: new Overlay(before) };
  const { after, growth, files } = result;
  for (const change of changes) {
    await pace();
    const { op, path } = change;
    const old = await after.lookup(path);
    if (op === "rm") {
      if (!old) continue;
      for (const gone of [{ ...old, path }, ...(old.kind === "dir" ? await walk(after, path) : [])]) {
        growth.entries--;
        growth.bytes -= gone.size;
        if (gone.kind === "file") files.add(gone.path);
      }
    } else if (op === "mkdir") {
      if (old?.kind === "file") throw notDirectory(path);
      if (old) continue;
    } else {
      if (old?.kind === "dir") throw isDirectory(path);
      growth.bytes += change.entry.content.size - (old?.size ?? 0);
      files.add(path);
    }
    if (!old) growth.entries += 1 + (await missingParents(after, path));
    after.put(change);
    result.changes.push(change);
  }
  return result;
}

/** Narrows the removal of a directory that has gained files since: what wasn't `seen` was neither moved nor meant to go. */
export async function sparingUnseen(
  tree: Reader,
  changes: readonly FileChange[],
  seen: ReadonlySet<string>,
): Promise<FileChange[]> {
  const narrowed: FileChange[] = [];
  for (const change of changes) {
    await pace();
    const isDir = change.op === "rm" && (await tree.lookup(change.path))?.kind === "dir";
    const inside = isDir ? await walk(tree, change.path) : [];
    const unseen = inside.filter(({ kind, path }) => kind === "file" && !seen.has(path));
    const kept = new Set(unseen.flatMap(({ path }) => [path, ...ancestors(path)]));
    if (kept.size === 0) narrowed.push(change);
    else for (const { path } of inside) if (!kept.has(path)) narrowed.push({ op: "rm", path });
  }
  return narrowed;
}

async function missingParents(reader: Reader, path: string): Promise<number> {
  let missing = 0;
  for (let dir = dirname(path); dir !== "/"; dir = dirname(dir)) {
    const stat = await reader.lookup(dir);
    if (stat?.kind === "file") throw notDirectory(dir);
    if (stat) break;
    missing++;
  }
  return missing;
}

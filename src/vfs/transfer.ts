import { notFound, PathError } from "../support/errors.js";
import { mapPaced } from "../support/pace.js";
import type { FileChange } from "./changes.js";
import { hasMeta } from "./meta/capabilities.js";
import type { Provenance } from "./meta/types.js";
import { dirname, isUnder, normalizePath, rebase } from "./paths.js";
import { filesAt, type Tree, walk } from "./tree.js";

/** Copies a file or a directory as one change set. The copy shares its contents with the original. */
export async function copyPath(tree: Tree, from: string, to: string): Promise<void> {
  await tree.apply({ files: await planTransfer(tree, normalizePath(from), normalizePath(to), false) });
}

/** Moves a file or a directory as one change set, with its metadata. */
export async function movePath(tree: Tree, from: string, to: string, by?: Provenance): Promise<void> {
  const source = normalizePath(from);
  const target = normalizePath(to);
  await tree.assertWritable(source, { subtree: true });
  const files = await planTransfer(tree, source, target, true);
  if (!hasMeta(tree) || files.length === 0) return tree.apply({ files });
  const metas = await mapPaced(await filesAt(tree, source), (path) => tree.getMeta(path));
  await tree.apply({ files });
  for (const { path, metadata } of metas.filter((meta) => meta !== null)) {
    const moved = rebase(path, source, target);
    // A foreign tree sees only a write and a removal.
    const followed = JSON.stringify((await tree.getMeta(moved))?.metadata) === JSON.stringify(metadata);
    if (by || !followed) await tree.setMeta(moved, metadata, by);
  }
}

/** The changes that copy or move a path. */
export async function planTransfer(
  tree: Pick<Tree, "lookup" | "children" | "open">,
  source: string,
  target: string,
  isMove: boolean,
): Promise<FileChange[]> {
  const stat = await tree.lookup(source);
  if (!stat) throw notFound(source);
  if (source === target) return [];
  if (isUnder(target, source)) throw new PathError(`${source} can't go inside itself, at ${target}`);
  if (isUnder(source, target) || (stat.kind === "file" && (await tree.lookup(target))?.kind === "dir")) {
    const hint = isUnder(source, target) ? "" : `, such as ${rebase(source, dirname(source), target)}`;
    throw new PathError(`${target} is a directory that exists. Give the whole new path${hint}.`, "is_directory");
  }
  const entries = [{ path: source, kind: stat.kind }, ...(stat.kind === "dir" ? await walk(tree, source) : [])];
  const changes = await mapPaced(entries, async ({ path, kind }): Promise<FileChange> => {
    const place = { path: rebase(path, source, target), ...(isMove && { movedFrom: path }) };
    if (kind === "dir") return { op: "mkdir", ...place };
    const entry = await tree.open(path);
    return { op: "write", ...place, entry: isMove ? entry : { content: entry.content, mtime: Date.now() } };
  });
  return isMove ? [...changes, { op: "rm", path: source }] : changes;
}

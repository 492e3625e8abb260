import type { FileChange } from "../vfs/changes.js";
import { Content } from "../vfs/content.js";
import { notFound, PathError } from "../vfs/errors.js";
import { basename, childPath, isUnder } from "../vfs/paths.js";
import { type Tree, walk } from "../vfs/tree.js";
import { appended, encodeLike } from "./append.js";
import { originsOf } from "./origins.js";
import { fileAt } from "./overlay.js";
import type { ChangeOptions, Session } from "./session.js";

/** For what the host brings: held to the size limits and the tree's rules, but not checked, and not undoable. */
export const MOUNTED = { cause: { op: "mount", undoable: false }, options: { byHost: true, vet: false } } as const;

// Each of these takes normalised paths, and stages its whole change or none of it.

export function writeFile(session: Session, path: string, content: Content, options?: ChangeOptions): Promise<void> {
  return session.change([{ op: "write", path, entry: { content, mtime: Date.now() } }], options);
}

export async function appendFile(session: Session, path: string, data: string | Uint8Array): Promise<void> {
  const start = (await fileAt(session.stored, path))?.content;
  if (!start) return writeFile(session, path, Content.copyOf(data));
  const more = typeof data === "string" ? encodeLike(await start.bytes(), data) : data;
  return writeFile(session, path, await appended(start, more));
}

export async function remove(session: Session, path: string): Promise<void> {
  await assertStored(session, path);
  await session.change([{ op: "rm", path }]);
}

export async function copy(session: Session, tree: Tree, from: string, to: string, move: boolean): Promise<void> {
  const source = await session.lookup(from);
  if (!source) throw notFound(from);
  if (from === to) return;
  if (isUnder(to, from)) throw new PathError(`${from} can't go inside itself, to ${to}`);
  if (source.kind === "file" && (await session.lookup(to))?.kind === "dir") {
    throw new PathError(
      `${to} is a directory. Give the whole new path: ${childPath(to, basename(from))}`,
      "is_directory",
    );
  }
  if (move) await assertStored(session, from);
  // The .d.ts files that are generated beside scripts follow them by themselves.
  const reader = (await session.stored.lookup(from)) ? session.stored : session;
  const entries = [{ path: from, kind: source.kind }, ...(source.kind === "dir" ? await walk(reader, from) : [])];
  const changes: FileChange[] = move ? [{ op: "rm", path: from }] : [];
  const pairs: Array<[from: string, to: string]> = [];
  for (const { path, kind } of entries) {
    const target = to === "/" ? path.slice(from.length) || "/" : to + path.slice(from.length);
    const moved = move && { movedFrom: session.stored.written(path)?.movedFrom ?? path };
    if (kind === "dir") {
      changes.push({ op: "mkdir", path: target, ...moved });
      continue;
    }
    changes.push({
      op: "write",
      path: target,
      entry: { content: (await session.open(path)).content, mtime: Date.now() },
      ...moved,
    });
    pairs.push([path, target]);
  }
  await carryOrigins(session, tree, pairs, () => session.change(changes));
}

/** Makes a change that copies or moves files, and gives each new file the provenance of its source. */
export async function carryOrigins(
  session: Session,
  tree: Tree,
  pairs: ReadonlyArray<readonly [from: string, to: string]>,
  change: () => Promise<void>,
): Promise<void> {
  const originAt = await originsOf(tree);
  const origins = pairs.map(([from, to]) => ({
    to,
    origin: session.stored.written(from) ? session.origins.get(from) : originAt(from),
  }));
  await change();
  for (const { to, origin } of origins) if (origin) session.origins.set(to, origin);
}

/** Throws for a missing path, and for a generated one the refusal that its zone gives. */
async function assertStored(session: Session, path: string): Promise<void> {
  if (await session.stored.lookup(path)) return;
  if (!(await session.lookup(path))) throw notFound(path);
  await writeFile(session, path, Content.copyOf(""));
}

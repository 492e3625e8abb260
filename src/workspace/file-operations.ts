import type { FileChange } from "../vfs/changes.js";
import { Content } from "../vfs/content.js";
import { notFound, PathError } from "../vfs/errors.js";
import { basename, childPath, isUnder } from "../vfs/paths.js";
import { type Tree, walk } from "../vfs/tree.js";
import { appended, encodeLike } from "./append.js";
import { originsOf } from "./origins.js";
import { fileAt } from "./overlay.js";
import type { ChangeOptions, Session } from "./session.js";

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
  const originAt = await originsOf(tree);
  const origins: Session["origins"] = new Map();
  for (const { path, kind } of entries) {
    const target = to === "/" ? path.slice(from.length) || "/" : to + path.slice(from.length);
    if (kind === "dir") {
      changes.push({ op: "mkdir", path: target });
      continue;
    }
    const staged = session.stored.written(path);
    const entry = { content: (await session.open(path)).content, mtime: Date.now() };
    changes.push({ op: "write", path: target, entry, ...(move && { movedFrom: staged?.movedFrom ?? path }) });
    const origin = staged ? session.origins.get(path) : originAt(path);
    if (origin) origins.set(target, origin);
  }
  await session.change(changes);
  for (const [path, origin] of origins) session.origins.set(path, origin);
}

/** Throws for a missing path, and for a generated one the refusal that its zone gives. */
async function assertStored(session: Session, path: string): Promise<void> {
  if (await session.stored.lookup(path)) return;
  if (!(await session.lookup(path))) throw notFound(path);
  await writeFile(session, path, Content.copyOf(""));
}

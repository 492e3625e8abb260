import { notFound } from "../support/errors.js";
import { pace } from "../support/pace.js";
import { appended, encodeLike } from "../vfs/append.js";
import type { FileChange, SystemRecord } from "../vfs/changes.js";
import { Content } from "../vfs/content.js";
import { rebase } from "../vfs/paths.js";
import { planTransfer } from "../vfs/transfer.js";
import type { Tree } from "../vfs/tree.js";
import { carried, originRecord } from "./origins.js";
import { fileAt, type Reader } from "./overlay.js";
import type { ChangeOptions, Session } from "./session.js";

/** For what the host brings: held to the size limits and the tree's rules, but not checked, and not undoable. */
export const MOUNTED = { cause: { op: "mount", undoable: false }, options: { byHost: true, vet: false } } as const;

// Each of these takes normalised paths, and stages its whole change or none of it.

export function writeFile(session: Session, path: string, content: Content, options?: ChangeOptions): Promise<void> {
  return session.change([{ op: "write", path, entry: { content, mtime: Date.now() } }], options);
}

/** Bytes are taken over. */
export async function appendFile(session: Session, path: string, data: string | Uint8Array): Promise<void> {
  const start = (await fileAt(session, path))?.content;
  if (!start) return writeFile(session, path, Object.assign(await Content.taking(data), { appendedFrom: 0 }));
  const more = typeof data === "string" ? encodeLike(await start.slice(0, 2, session.signal), data) : data;
  return writeFile(session, path, await appended(start, more, session.signal));
}

export async function remove(session: Session, path: string): Promise<void> {
  await assertStored(session, path);
  await session.change([{ op: "rm", path }]);
}

export async function copy(session: Session, tree: Tree, from: string, to: string, move: boolean): Promise<void> {
  if (move) await assertStored(session, from);
  // The .d.ts files that are generated beside scripts follow them by themselves.
  const isStoredDir = (await session.stored.lookup(from))?.kind === "dir";
  const reader: Reader = {
    lookup: (path) => session.lookup(path),
    open: (path) => session.open(path),
    children: (path) => (isStoredDir ? session.stored : session).children(path),
  };
  const changes = await planTransfer(reader, from, to, move);
  await changeWithOrigins(session, tree, changes, (path) => rebase(path, to, from));
}

/** Stages changes that copy or move files, and gives each new file the provenance of its source. */
export async function changeWithOrigins(
  session: Session,
  tree: Tree,
  changes: readonly FileChange[],
  copiedFrom?: (path: string) => string,
): Promise<void> {
  const origins = new Map<string, SystemRecord | null>();
  for (const change of changes) {
    await pace();
    const from = change.op === "write" && (change.movedFrom ?? copiedFrom?.(change.path));
    if (!from) continue;
    const origin = session.stored.written(from) ? session.origins.get(from) : await originRecord(tree, from);
    if (origin) origins.set(change.path, carried(origin, from));
    // A run makes a copy of an input, but not the input that it only moves.
    else if (origin === null && change.movedFrom) origins.set(change.path, null);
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

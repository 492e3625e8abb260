import { isDirectory, notDirectory, notFound } from "../support/errors.js";
import type { FileEntry } from "../vfs/changes.js";
import type { Content } from "../vfs/content.js";
import { childPath, isUnder } from "../vfs/paths.js";
import type { VfsEntry } from "../vfs/types.js";
import { DIRECTORY_STAT, type Reader, statOf } from "./overlay.js";

/** Files that are made when they are read, by path. */
export type GeneratedFiles = ReadonlyMap<string, () => Content | Promise<Content>>;

/** Shown in the root's listing. `/.env` is not, so that `grep` and globs over `/` don't search the run log. */
const LISTED_ROOTS = ["skills", "std"];
const ROOTS = ["/.env", "/skills", "/std"];

export function isGenerated(path: string): boolean {
  return ROOTS.some((root) => isUnder(path, root));
}

/** Shows generated files at `/.env`, `/skills` and `/std`, in place of anything that is stored there. */
export function withGeneratedFiles(stored: Reader, files: () => GeneratedFiles): Reader {
  const below = (dir: string): string[] => [...files().keys()].filter((path) => isUnder(path, dir));

  async function open(path: string): Promise<FileEntry> {
    const make = files().get(path);
    if (make) return { content: await make(), mtime: 0 };
    throw below(path).length > 0 ? isDirectory(path) : notFound(path);
  }

  async function children(dir: string): Promise<VfsEntry[]> {
    if (files().has(dir)) throw notDirectory(dir);
    const names = new Set(below(dir).map((path) => path.slice(dir.length + 1).replace(/\/.*/, "")));
    if (names.size === 0) throw notFound(dir);
    return Promise.all(
      Array.from(names, async (name): Promise<VfsEntry> => {
        const content = await files().get(childPath(dir, name))?.();
        return { name, kind: content ? "file" : "dir", size: content?.size ?? 0 };
      }),
    );
  }

  return {
    async lookup(path) {
      if (!isGenerated(path)) return stored.lookup(path);
      if (files().has(path)) return statOf(await open(path));
      return below(path).length > 0 ? DIRECTORY_STAT : null;
    },
    open: (path) => (isGenerated(path) ? open(path) : stored.open(path)),
    async children(path) {
      if (path !== "/") return isGenerated(path) ? children(path) : stored.children(path);
      const entries = (await stored.children(path)).filter(({ name }) => !LISTED_ROOTS.includes(name));
      return [...entries, ...LISTED_ROOTS.map((name): VfsEntry => ({ name, kind: "dir", size: 0 }))];
    },
  };
}

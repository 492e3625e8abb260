import { constants, realpathSync, type Stats, statSync } from "node:fs";
import { chmod, lstat, mkdir, readdir, readFile, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { isAbsolute, join, relative, sep } from "node:path";
import { AccessError, codeOf, isDirectory, notFound, PathError } from "../../support/errors.js";
import { mapPaced } from "../../support/pace.js";
import type { FileEntry } from "../changes.js";
import { Content } from "../content.js";
import { ancestors, basename, childPath, dirname, isNormalPath, isSystemPath, rebase } from "../paths.js";
import type { VfsEntry, VfsStat } from "../types.js";

/** The longest name that common filesystems take. */
const MAX_NAME_BYTES = 255;
const ABSENT = new Set<unknown>(["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG"]);

/** A real directory, by the tree's paths. No link is followed out of it, and no error names a host path. */
export class Disk {
  private readonly root: string;

  constructor(root: string) {
    if (typeof root !== "string" || !statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
      throw new PathError(`hostDirectory needs a directory that exists, got ${JSON.stringify(root)}`, "not_found");
    }
    this.root = realpathSync.native(root);
  }

  async stat(path: string): Promise<VfsStat | null> {
    const real = await this.resolve(path);
    return statOf(real === undefined ? undefined : await attempt(path, stat(real)));
  }

  /** Leaves out devices, pipes, links that lead outside and links that lead back up, which would never end. */
  async list(dir: string): Promise<VfsEntry[]> {
    const real = await this.resolve(dir);
    if (real === undefined) return [];
    const found = (await attempt(dir, readdir(real, { withFileTypes: true }))) ?? [];
    const entries = await mapPaced(found, async (entry): Promise<VfsEntry[]> => {
      const { name } = entry;
      const path = childPath(dir, name);
      if (!isNormalPath(path) || isSystemPath(path)) return [];
      if (entry.isDirectory()) return [{ name, kind: "dir", size: 0 }];
      const isLink = entry.isSymbolicLink();
      const info = isLink ? await this.stat(path) : statOf(await attempt(path, lstat(join(real, name))));
      if (!info || (info.kind === "dir" && (await this.leadsUp(path)))) return [];
      return [{ name, kind: info.kind, size: info.size }];
    });
    return entries.flat();
  }

  async open(path: string): Promise<FileEntry> {
    const real = await this.resolve(path);
    const info = real === undefined ? null : statOf(await attempt(path, stat(real)));
    if (real === undefined || !info) {
      await this.assertInside(path);
      throw notFound(path);
    }
    if (info.kind === "dir") throw isDirectory(path);
    const bytes = await attempt(path, readFile(real, { flag: constants.O_RDONLY | constants.O_NOFOLLOW }));
    if (!bytes) throw notFound(path);
    return { content: Content.owning(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length)), mtime: info.mtime };
  }

  /**
   * The tree's path for what a path leads to, whether or not its last names exist yet. It blocks, because access rules
   * are also asked from places that can't wait, such as a search's ranking.
   */
  realPath(path: string): string {
    for (const at of [path, ...ancestors(path).reverse()]) {
      try {
        const reached = this.treePathOf(realpathSync.native(join(this.root, at)));
        return reached === undefined ? path : rebase(path, at, reached);
      } catch {
        // Nothing usable is there, but a directory above may be a link.
      }
    }
    return path;
  }

  /** Throws if a path goes through something that is there but may not be used. */
  async assertInside(path: string): Promise<void> {
    for (const at of [...ancestors(path), path]) {
      if (!(await attempt(at, lstat(join(this.root, at))))) return;
      if ((await this.resolve(at)) === undefined) {
        throw new AccessError(`${at} is a link that leads outside this directory, so it is not followed`);
      }
    }
  }

  /** Throws now what `write` or `mkdir` would throw at a commit. */
  async assertStorable(path: string): Promise<void> {
    if (path.split("/").some((name) => Buffer.byteLength(name) > MAX_NAME_BYTES)) {
      throw new PathError(`${path} has a name longer than the disk's ${MAX_NAME_BYTES} bytes. Shorten it.`);
    }
    await this.assertInside(path);
  }

  async mkdir(path: string): Promise<void> {
    await this.assertInside(path);
    await mkdir(join(this.root, path), { recursive: true });
  }

  /** Replaces the file in one step, so a reader never sees half of it and a link there is not written through. */
  async write(path: string, bytes: Uint8Array): Promise<void> {
    await this.mkdir(dirname(path));
    await this.assertInside(path);
    const target = join(this.root, path);
    const draft = join(this.root, dirname(path), `.${crypto.randomUUID()}.tmp`);
    const old = await attempt(path, stat(target));
    try {
      await writeFile(draft, bytes, { flag: "wx", mode: old?.mode, flush: true });
      if (old) await chmod(draft, old.mode);
      await rename(draft, target);
    } finally {
      await rm(draft, { force: true });
    }
  }

  async remove(path: string): Promise<void> {
    const parent = await this.resolve(dirname(path));
    if (parent !== undefined) await attempt(path, rm(join(parent, basename(path)), { recursive: true, force: true }));
  }

  /** The real path, if there is one and it is inside the root. */
  private async resolve(path: string): Promise<string | undefined> {
    const real = await attempt(path, realpath(join(this.root, path)));
    if (real === undefined) return undefined;
    const reached = this.treePathOf(real);
    if (reached === undefined) return undefined;
    // Where the disk ignores letter case, another spelling would get round an access rule.
    const isAlias = reached !== path && reached.toLowerCase() === path.toLowerCase();
    return isAlias || (reached !== path && isSystemPath(reached)) ? undefined : real;
  }

  private treePathOf(real: string): string | undefined {
    const inside = relative(this.root, real);
    const segments = inside.split(sep);
    return isAbsolute(inside) || segments[0] === ".." ? undefined : `/${segments.join("/")}`;
  }

  private async leadsUp(link: string): Promise<boolean> {
    const target = await this.resolve(link);
    const above = await Promise.all(["/", ...ancestors(link)].map((dir) => this.resolve(dir)));
    return above.includes(target);
  }
}

function statOf(stats: Stats | undefined): VfsStat | null {
  if (stats?.isFile()) return { kind: "file", size: stats.size, mtime: Math.floor(stats.mtimeMs) };
  return stats?.isDirectory() ? { kind: "dir", size: 0, mtime: 0 } : null;
}

/** The result of a disk call, or undefined if nothing is at the path. */
async function attempt<T>(path: string, call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (cause) {
    const code = codeOf(cause);
    if (ABSENT.has(code)) return undefined;
    const isDenied = code === "EACCES" || code === "EPERM";
    const message = `${path} can't be used: the host's disk answered ${code}`;
    throw isDenied ? new AccessError(message) : new Error(message, { cause });
  }
}

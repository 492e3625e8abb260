import { open, readdir, readFile, rename, rm, rmdir, stat, statfs } from "node:fs/promises";
import { dirname, join, resolve, sep } from "node:path";
import { messageOf, PathError } from "../../src/support/errors.js";
import { mapPaced } from "../../src/support/pace.js";
import { hasCode, StoreError, StoreFull } from "../errors.js";
import { randomName } from "../format/names.js";
import { createCell, readCell, swapCell } from "./directory-cell.js";
import { replaceFile } from "./directory-lock.js";
import { makeDirectorySynced, syncDirectory, unlessAbsent, writeSynced } from "./durable-files.js";
import { fillReserve, RESERVE, releaseReserve } from "./reserve.js";
import { type ByteRange, type ListedObject, ObjectStore, type Replaceable, type TaggedBytes } from "./store.js";

/** Where files are written before they are renamed into place. */
const STAGING = ".workbench-staging";
/** Stands for the key `dir/`, which is how `cachedRemote` keeps an empty directory. */
const FOLDER_MARK = ".workbench-folder";
const REFUSED_SEGMENTS = new Set(["", ".", "..", STAGING, RESERVE, FOLDER_MARK]);

/** A staged file this old was left by a process that died. */
const ABANDONED_MS = 60 * 60 * 1000;
/** Another process may prune a directory between our making it and moving a file into it. */
const PLACE_ATTEMPTS = 5;
/** A disk with less than this free can't be counted on to take a pack. */
const FULL_BYTES = 8 * 1024 * 1024;
/** A call on a disk that has stopped answering can't be ended, but it need not be waited for. */
const DEADLINE_MS = 120_000;

/**
 * A store in a local directory, which any number of processes may share. It is made at the first write.
 *
 * @example const workspace = await openWorkspace(directoryStore(".workbench"), "default");
 */
export function directoryStore(dir: string): ObjectStore {
  if (typeof dir !== "string" || dir === "") {
    throw new TypeError(`dir must be a directory's path, such as ".workbench", got ${JSON.stringify(dir)}`);
  }
  return new DirectoryStore(resolve(dir));
}

class DirectoryStore extends ObjectStore {
  readonly location: string;
  private hasReserve = false;

  constructor(root: string) {
    super();
    this.location = root;
  }

  async read(key: string, range?: ByteRange, signal?: AbortSignal): Promise<Uint8Array | null> {
    signal?.throwIfAborted();
    return this.at(key, "read", (path) => unlessAbsent(range ? readRange(path, range) : readFile(path)));
  }

  put(key: string, bytes: Uint8Array): Promise<void> {
    return this.at(key, "write", async (path) => {
      const staged = await this.stagingPath();
      try {
        await writeSynced(staged, bytes);
        await place(staged, path);
      } catch (error) {
        await rm(staged, { force: true });
        throw error;
      }
    });
  }

  async list(prefix: string): Promise<ListedObject[]> {
    const found: ListedObject[] = [];
    const folders = [prefix.slice(0, prefix.lastIndexOf("/") + 1)];
    for (const folder of folders) {
      await this.at(folder, "list", async (mark) => {
        const dir = dirname(mark);
        await mapPaced((await unlessAbsent(readdir(dir, { withFileTypes: true }))) ?? [], async (entry) => {
          const key = entry.name === FOLDER_MARK ? folder : folder + entry.name;
          if (entry.name === STAGING || entry.name === RESERVE || !key.startsWith(prefix)) return;
          if (entry.isDirectory()) folders.push(`${key}/`);
          const stats = entry.isFile() && (await unlessAbsent(stat(join(dir, entry.name))));
          if (stats) found.push({ key, size: stats.size, mtime: Math.floor(stats.mtimeMs) });
        });
      });
    }
    return found.sort((a, b) => (a.key < b.key ? -1 : 1));
  }

  folders(prefix: string): Promise<string[]> {
    return this.at(prefix, "list", async (mark) => {
      const entries = (await unlessAbsent(readdir(dirname(mark), { withFileTypes: true }))) ?? [];
      return entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
    });
  }

  async deleteAll(keys: readonly string[]): Promise<void> {
    const parents = new Set<string>();
    await mapPaced(keys, (key) =>
      this.at(key, "delete", async (path) => {
        // A directory here, or a file above, means that no object has this key.
        await rm(path, { force: true }).catch((error: unknown) => {
          if (!hasCode(error, "ERR_FS_EISDIR", "ENOTDIR")) throw error;
        });
        parents.add(dirname(path));
      }),
    );
    for (const parent of parents) await this.prune(parent);
    await this.sweepStaging();
    if (await unlessAbsent(stat(join(this.location, RESERVE)))) await fillReserve(this.location);
  }

  readTagged(key: string): Promise<TaggedBytes | null> {
    return this.at(key, "read", readCell);
  }

  swap(key: string, bytes: Uint8Array, tag: string | null): Promise<string | null> {
    return this.at(key, "write", async (cell) => {
      const next = await (tag === null
        ? createCell(cell, bytes, await this.stagingPath())
        : swapCell(cell, bytes, tag));
      // Not on a full disk, where the room has just been given up for a purpose.
      if (!this.hasReserve && !(await this.isFull())) await fillReserve(this.location);
      this.hasReserve = true;
      return next;
    });
  }

  override async isFull(): Promise<boolean> {
    const disk = await statfs(this.location).catch(() => undefined);
    return disk !== undefined && disk.blocks > 0 && disk.bavail * disk.bsize < FULL_BYTES;
  }

  override makeRoom(amount: "some" | "all"): Promise<void> {
    return releaseReserve(this.location, amount);
  }

  protected async readToReplace(key: string): Promise<Replaceable> {
    const bytes = await this.read(key);
    const replace: Replaceable["replace"] = (next) =>
      this.at(key, "write", async (path) =>
        (await replaceFile(path, next, bytes, await this.stagingPath())) ? "written" : "refused",
      );
    return { bytes, replace };
  }

  async server(): Promise<undefined> {
    return undefined;
  }

  /** Runs an operation on a key's file, and explains its failure. */
  private async at<T>(key: string, verb: string, operation: (path: string) => Promise<T>): Promise<T> {
    const segments = key.split("/");
    const name = segments.pop() ?? "";
    const named = name === "" ? segments : [...segments, name];
    const refused = named.find((segment) => REFUSED_SEGMENTS.has(segment) || segment.includes(sep));
    if (refused !== undefined) {
      throw new PathError(`a directory store's key can't have the segment "${refused}", got ${JSON.stringify(key)}`);
    }
    let timer: NodeJS.Timeout | undefined;
    try {
      return await new Promise<T>((resolve, reject) => {
        timer = setTimeout(() => reject(new Error(`no reply for ${DEADLINE_MS} ms`)), DEADLINE_MS);
        operation(join(this.location, ...segments, name || FOLDER_MARK)).then(resolve, reject);
      });
    } catch (cause) {
      if (cause instanceof StoreError) throw cause;
      const failure = `could not ${verb} "${key}" in ${this.location} (${messageOf(cause)}).`;
      if (hasCode(cause, "ENOSPC", "EDQUOT")) {
        const wayOut =
          "The disk is full: remove files and collect with no retention (gc --keep 0), or delete a workspace.";
        throw new StoreFull(`${failure} ${wayOut}`, { cause });
      }
      const isDenied = hasCode(cause, "EACCES", "EPERM", "EROFS");
      const wayOut = isDenied ? "Give this user access to it." : "Check that it is a directory.";
      throw new StoreError(`${failure} ${wayOut}`, isDenied ? "denied" : "unavailable", { cause });
    } finally {
      clearTimeout(timer);
    }
  }

  private async stagingPath(): Promise<string> {
    await makeDirectorySynced(join(this.location, STAGING));
    return join(this.location, STAGING, randomName(Date.now()));
  }

  /** Removes directories that have become empty, so that their names can be files again. */
  private async prune(start: string): Promise<void> {
    for (let dir = start; dir.length > this.location.length; dir = dirname(dir)) {
      try {
        await rmdir(dir);
      } catch {
        return;
      }
    }
  }

  private async sweepStaging(): Promise<void> {
    const staging = join(this.location, STAGING);
    for (const name of (await unlessAbsent(readdir(staging))) ?? []) {
      if (!(Number.parseInt(name, 10) <= Date.now() - ABANDONED_MS)) continue;
      await rm(join(staging, name), { recursive: true, force: true });
    }
  }
}

async function place(staged: string, path: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      await makeDirectorySynced(dirname(path));
      await rename(staged, path);
      return await syncDirectory(dirname(path));
    } catch (error) {
      if (!hasCode(error, "ENOENT") || attempt === PLACE_ATTEMPTS) throw error;
    }
  }
}

async function readRange(path: string, { offset, size }: ByteRange): Promise<Uint8Array> {
  const file = await open(path, "r");
  try {
    // A damaged reference can ask for any size.
    const bytes = new Uint8Array(Math.min(size, (await file.stat()).size));
    let filled = 0;
    while (filled < bytes.length) {
      const { bytesRead } = await file.read(bytes, filled, bytes.length - filled, offset + filled);
      if (bytesRead === 0) break;
      filled += bytesRead;
    }
    return bytes.subarray(0, filled);
  } finally {
    await file.close();
  }
}

// A conditional write of a plain file. The lock is a directory that holds the new file: renaming that file into place
// is both the write and the release. So a holder whose lock was broken has nothing left to rename, and can do no harm.
import { readdir, readFile, rename, rm, rmdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { hasCode } from "../errors.js";
import { fingerprint } from "../format/names.js";
import { makeDirectorySynced, syncDirectory, unlessAbsent, writeSynced } from "./durable-files.js";

/** A lock is held for one read and one rename, so one this old was left by a process that died. */
const STALE_MS = 5000;

/** False if the file is not as `expected`, or is being written by another. `staging` is unused, and starts with the time. */
export async function replaceFile(
  path: string,
  bytes: Uint8Array,
  expected: Uint8Array | null,
  staging: string,
): Promise<boolean> {
  const name = basename(staging);
  const lock = join(dirname(staging), `lock-${fingerprint(path.slice(dirname(dirname(staging)).length), 32)}`);
  try {
    await makeDirectorySynced(staging);
    await writeSynced(join(staging, name), bytes);
    await rename(staging, lock);
    const current = await unlessAbsent(readFile(path));
    if (current && expected ? !current.equals(expected) : current !== expected) return false;
    await makeDirectorySynced(dirname(path));
    await rename(join(lock, name), path);
    await syncDirectory(dirname(path));
    return true;
  } catch (error) {
    if (!hasCode(error, "ENOTEMPTY", "EEXIST", "ENOENT")) throw error;
    for (const held of (await unlessAbsent(readdir(lock))) ?? []) {
      if (Number.parseInt(held, 10) < Date.now() - STALE_MS) await rm(join(lock, held), { force: true });
    }
    return false;
  } finally {
    await rm(staging, { recursive: true, force: true });
    await rm(join(lock, name), { force: true });
    await rmdir(lock).catch(() => {});
  }
}

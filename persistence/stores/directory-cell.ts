// Compare-and-set on a file system, with no lock. A cell is a directory of values, each in a file named by its tag,
// and one marker, `current-<tag>`. Renaming the marker is the swap: it is atomic, and only one rival finds it there.
import { readdir, readFile, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { damagedObject, hasCode } from "../errors.js";
import { randomName } from "../format/names.js";
import { makeDirectorySynced, syncDirectory, unlessAbsent, writeSynced } from "./durable-files.js";
import type { TaggedBytes } from "./store.js";

const MARKER = "current-";

/** A listing can miss a marker that is being renamed, but not this many times in a row. */
const MAX_FRUITLESS_READS = 20;

export async function readCell(cell: string): Promise<TaggedBytes | null> {
  let previous: string | undefined;
  for (let fruitless = 0; fruitless < MAX_FRUITLESS_READS; ) {
    const names = await unlessAbsent(readdir(cell));
    if (!names) return null;
    const tag = names.find((name) => name.startsWith(MARKER))?.slice(MARKER.length);
    const bytes = tag && (await unlessAbsent(readFile(join(cell, tag))));
    if (tag && bytes) return { bytes, tag };
    if (tag === undefined || tag === previous) fruitless++;
    previous = tag;
  }
  throw damagedObject(cell, `it has no "${MARKER}" file, or not the file which that names`);
}

/** `staging` is an unused path on the same file system. */
export async function createCell(cell: string, bytes: Uint8Array, staging: string): Promise<string | null> {
  const tag = randomName(1);
  try {
    await makeDirectorySynced(staging);
    await writeSynced(join(staging, tag), bytes);
    await writeSynced(join(staging, MARKER + tag), "");
    await syncDirectory(staging);
    await makeDirectorySynced(dirname(cell));
    await rename(staging, cell);
  } catch (error) {
    await rm(staging, { recursive: true, force: true });
    if (await unlessAbsent(readdir(cell))) return null;
    throw error;
  }
  await syncDirectory(dirname(cell));
  return tag;
}

export async function swapCell(cell: string, bytes: Uint8Array, expected: string): Promise<string | null> {
  const generation = Number.parseInt(expected, 10) + 1;
  const tag = randomName(generation);
  try {
    await writeSynced(join(cell, tag), bytes);
    await syncDirectory(cell);
    await rename(join(cell, MARKER + expected), join(cell, MARKER + tag));
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOSPC", "EDQUOT")) await rm(join(cell, tag), { force: true });
    if (!hasCode(error, "ENOENT")) throw error;
    return null;
  }
  await syncDirectory(cell);
  // The old value, and those of rivals that lost or were killed. None of them can become current now.
  const stale = (await readdir(cell)).filter((name) => name !== tag && Number.parseInt(name, 10) <= generation);
  await Promise.all(stale.map((name) => rm(join(cell, name), { force: true })));
  return tag;
}

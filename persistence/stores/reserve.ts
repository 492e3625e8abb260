// Room that a directory store holds back. On a full disk it lets a removal be saved, and a collection move the head.
import { readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { makeDirectorySynced, unlessAbsent } from "./durable-files.js";

export const RESERVE = ".workbench-reserve";

const PARTS = ["1", "2", "3", "4"];
/** A commit and a head, several times over. */
const PART_BYTES = 128 * 1024;

/** Holds back as much as fits. The bytes are random, since a file system may compress them. */
export async function fillReserve(root: string): Promise<void> {
  const held = (await unlessAbsent(readdir(join(root, RESERVE)))) ?? [];
  for (const part of PARTS.filter((name) => !held.includes(name))) {
    const path = join(root, RESERVE, part);
    try {
      await makeDirectorySynced(join(root, RESERVE));
      await writeFile(path, process.getBuiltinModule("node:crypto").randomBytes(PART_BYTES), { mode: 0o600 });
    } catch {
      return rm(path, { force: true }).catch(() => {});
    }
  }
}

/** "some" is one part, and never the last, which is for collecting and deleting. */
export async function releaseReserve(root: string, amount: "some" | "all"): Promise<void> {
  const held = (await unlessAbsent(readdir(join(root, RESERVE)))) ?? [];
  for (const part of amount === "all" ? held : held.slice(1, 2)) await rm(join(root, RESERVE, part), { force: true });
}

// Fetching a large file takes longer than querying it, so its copy is kept for the next query. It is kept in the offload
// process's own folder, which goes when that process does, even if the host is killed.
import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { KEPT_FOLDER } from "./job.js";

const FOLDER = resolve(KEPT_FOLDER);
const KEPT_MS = 60_000;
const KEPT_BYTES = 4 * 1024 ** 3;

let timer: NodeJS.Timeout | undefined;

/** Removes the copies that were used longest ago if there are too many, and all of them a while later. */
export function tendKeptCopies(): void {
  mkdirSync(FOLDER, { recursive: true });
  const copies = readdirSync(FOLDER).map((name) => ({ file: join(FOLDER, name), ...statSync(join(FOLDER, name)) }));
  let total = 0;
  // Each use makes a link, which sets the time of change.
  for (const { file, size } of copies.sort((a, b) => b.ctimeMs - a.ctimeMs)) {
    total += size;
    if (total > KEPT_BYTES) rmSync(file);
  }
  clearTimeout(timer);
  timer = setTimeout(() => rmSync(FOLDER, { recursive: true, force: true, maxRetries: 3 }), KEPT_MS).unref();
}

/** A kept copy is linked to, and never changed, so the disk's own identity for it stands for its content. */
export function keptIdentity(file: string): string | undefined {
  const { ino, size, mtimeNs, nlink } = statSync(file, { bigint: true });
  return nlink > 1 ? `${ino} ${size} ${mtimeNs}` : undefined;
}

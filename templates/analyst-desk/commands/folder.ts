// A folder of work: seed.txt, and a folder for each task.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seedOf, UsageError } from "../options.js";

const SEED_FILE = "seed.txt";

export function save(dir: string, name: string, content: string | Uint8Array): void {
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, name), content);
}

/** The folder's own seed, else the given one. Against another seed every answer would be wrong, so they must agree. */
export function seedIn(dir: string, given: string | undefined): number | undefined {
  const path = join(dir, SEED_FILE);
  if (!existsSync(path)) return given === undefined ? undefined : seedOf(given);
  const seed = seedOf(readFileSync(path, "utf8").trim());
  if (given !== undefined && seedOf(given) !== seed) {
    throw new UsageError(`${dir} holds the work of seed ${seed}, not ${given}. Use that seed, or another folder.`);
  }
  return seed;
}

/** Marks the folder with its seed, and returns the seed. */
export function claim(dir: string, given: string | undefined): number {
  const seed = seedIn(dir, given) ?? seedOf();
  save(dir, SEED_FILE, `${seed}\n`);
  return seed;
}

// What the modules that take files out of other files have in common. It is light, so bindings may import it.
import { posix } from "node:path";
import { pace } from "../../src/support/pace.js";
import { matchGlob } from "../../src/vfs/glob.js";
import type { EnvFs } from "../../src/workspace/env-fs.js";

/** A relative name and its contents, or null for a folder. */
export type Unpacked = [name: string, bytes: Uint8Array | null];

/** Few enough for the slowest glob to leave the host's thread free. */
const NAMES_AT_ONCE = 20;

/** The name itself, then `name-2.ext`, `name-3.ext` and so on. */
function numbered(name: string, number: number): string {
  const extension = /\.tar\.\w+$/.exec(name)?.[0] ?? posix.extname(name);
  return number === 1 ? name : `${name.slice(0, name.length - extension.length)}-${number}${extension}`;
}

/** The names, with a number on each repeat. Two names are the same if `keyOf` makes them so. */
export function distinctNames(names: readonly string[], keyOf = (name: string): string => name): string[] {
  const taken = new Set(names.map(keyOf));
  const lastNumbers = new Map<string, number>();
  return names.map((name) => {
    let number = (lastNumbers.get(keyOf(name)) ?? 0) + 1;
    while (number > 1 && taken.has(keyOf(numbered(name, number)))) number++;
    lastNumbers.set(keyOf(name), number);
    taken.add(keyOf(numbered(name, number)));
    return numbered(name, number);
  });
}

/** The items whose names a glob matches, in any letter case, since scanners write `.PDF`. */
export async function namedByGlob<Item extends { name: string }>(
  glob: string,
  items: readonly Item[],
): Promise<Item[]> {
  const pathOf = ({ name }: Item): string => `/${name.toLowerCase()}`;
  const matched = new Set<string>();
  for (let at = 0; at < items.length; at += NAMES_AT_ONCE) {
    await pace();
    for (const path of matchGlob(glob.toLowerCase(), items.slice(at, at + NAMES_AT_ONCE).map(pathOf)))
      matched.add(path);
  }
  return items.filter((item) => matched.has(pathOf(item)));
}

async function holds(fs: EnvFs, path: string, bytes: Uint8Array): Promise<boolean> {
  const stat = await fs.stat(path);
  return stat?.kind === "file" && stat.size === bytes.length && Buffer.compare(await fs.readBytes(path), bytes) === 0;
}

/** Makes an empty folder wherever the tree allows one. `/tmp` comes last, since only there would it outlast a cancel. */
async function gatheringPlace(fs: EnvFs, dir: string): Promise<string> {
  let refusal: unknown;
  // A folder can't be moved onto its parent.
  for (const parent of ["", "/out", "/tmp"].filter((each) => each !== dir)) {
    const path = `${parent}/unpacking-${crypto.randomUUID()}`;
    try {
      await fs.mkdir(path);
      return path;
    } catch (error) {
      refusal = error;
    }
  }
  throw refusal;
}

/** The path, with a number if a different file has it or it is among `placed`. The same file again keeps its path. */
export async function freePath(
  fs: EnvFs,
  path: string,
  bytes: Uint8Array,
  placed: { has(path: string): boolean },
): Promise<string> {
  for (let number = 1; ; number++) {
    const free = numbered(path, number);
    if (!placed.has(free) && (!(await fs.exists(free)) || (await holds(fs, free, bytes)))) return free;
  }
}

/** The names in `dir` that a different file has. */
export async function takenNames(fs: EnvFs, dir: string, files: readonly Unpacked[]): Promise<string[]> {
  const taken: string[] = [];
  for (const [name, bytes] of (await fs.exists(dir)) ? files : []) {
    await pace();
    const path = `${dir}/${name}`;
    if (bytes && (await fs.stat(path))?.kind === "file" && !(await holds(fs, path, bytes))) taken.push(name);
  }
  return taken;
}

/**
 * Puts all of the files in `dir` or, if the tree refuses one, none of them. They are gathered elsewhere first,
 * because a move is the one change of many files that the tree accepts or refuses whole.
 */
export async function writeAll(fs: EnvFs, dir: string, files: readonly Unpacked[]): Promise<void> {
  if (files.length === 0) return;
  if (dir === "/") throw new Error(`the folder can't be "/". Give one such as "/tmp/files".`);
  const again = await fs.exists(dir);
  const gathered = await gatheringPlace(fs, dir);
  try {
    for (const [name, bytes] of files) {
      await pace();
      if (!bytes) await fs.mkdir(`${gathered}/${name}`);
      // So that a script which is run twice doesn't need twice the room.
      else if (!(again && (await holds(fs, `${dir}/${name}`, bytes)))) await fs.writeFile(`${gathered}/${name}`, bytes);
    }
    await fs.mv(gathered, dir);
  } catch (error) {
    await fs.rm(gathered);
    throw Object.assign(error as Error, { message: (error as Error).message.replaceAll(gathered, dir) });
  }
}

import { shown } from "../../src/support/arguments.js";
import { pace } from "../../src/support/pace.js";
import { normalizePath } from "../../src/vfs/paths.js";
import type { EnvFs } from "../../src/workspace/env-fs.js";
import { namedByGlob } from "../calls/unpack.js";
import type { CreateCall } from "./arguments.js";
import { faultOf, MAX_ENTRIES, type NewEntry, typedEntryName } from "./entries.js";
import { globAdvice } from "./select.js";

interface Found {
  name: string;
  path: string;
  directory: boolean;
}

/** The files below a folder, and the folders that are empty. */
async function* contentsOf(fs: EnvFs, dir: string, prefix = ""): AsyncGenerator<Found> {
  const children = await fs.readdir(dir);
  if (children.length === 0 && prefix) yield { name: prefix.slice(0, -1), path: dir, directory: true };
  for (const { name, kind } of children) {
    const path = normalizePath(`${dir}/${name}`);
    if (kind === "dir") yield* contentsOf(fs, path, `${prefix}${name}/`);
    else yield { name: prefix + name, path, directory: false };
  }
}

/** Reads what goes into a new archive. An earlier copy of the archive itself is left out. */
export async function gather(fs: EnvFs, call: CreateCall, warn: (message: string) => void): Promise<NewEntry[]> {
  const { dir, glob } = call;
  if ((await fs.stat(dir))?.kind === "file") {
    throw new Error(`${dir} is a file. Give its folder, and its name as { glob }.`);
  }
  const output = normalizePath(call.output);
  const all: Found[] = [];
  for await (const found of contentsOf(fs, dir)) {
    await pace();
    if (found.path !== output) all.push(found);
  }
  const taken = glob ? await namedByGlob(glob, all) : all;
  const advice = glob ? await globAdvice(glob, all, dir) : [];
  if (taken.length === 0) throw new Error(`there is nothing to pack: ${advice[0] ?? `${dir} is empty.`}`);
  if (taken.length > MAX_ENTRIES) {
    throw new Error(
      `${dir} has ${taken.length} entries, and an archive takes ${MAX_ENTRIES}. Pack parts with { glob }.`,
    );
  }
  advice.forEach(warn);
  const entries: NewEntry[] = [];
  for (const { name, path, directory } of taken) {
    await pace();
    // A backslash is an ordinary character in the tree, and a separator where the archive may be opened.
    const fault = faultOf({ name: typedEntryName(name), bytes: 0, directory });
    if (fault) throw new Error(`${shown(name)} in ${dir} ${fault} when it is extracted. Rename it.`);
    const mtime = (await fs.stat(path))?.mtime || Date.now();
    entries.push({ name, mtime, ...(!directory && { bytes: await fs.readBytes(path) }) });
  }
  return entries;
}

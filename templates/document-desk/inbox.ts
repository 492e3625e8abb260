import { posix } from "node:path";
import { safeName, type Vfs, type WorkingEnvironment } from "foundry-workbench";
import { Refusal } from "./refusal.js";

const MAX_LISTED_A_FOLDER = 200;

export interface ListedFile {
  path: string;
  size: number;
  mtime: number;
}

export interface Folder {
  path: string;
  /** The newest first. */
  files: ListedFile[];
  unlisted: number;
}

/** The tree's files, by their top folder. */
export async function foldersOf(tree: Vfs): Promise<Folder[]> {
  const folders = new Map<string, ListedFile[]>(["/inbox", "/out", "/scripts"].map((path) => [path, []]));
  for (const path of await tree.files()) {
    const top = /^\/[^/]+(?=\/)/.exec(path)?.[0] ?? "/";
    const stat = await tree.stat(path);
    if (!folders.has(top)) folders.set(top, []);
    if (stat) folders.get(top)?.push({ path, size: stat.size, mtime: stat.mtime });
  }
  return Array.from(folders, ([path, files]) => ({
    path,
    files: files.sort((a, b) => b.mtime - a.mtime).slice(0, MAX_LISTED_A_FOLDER),
    unlisted: Math.max(0, files.length - MAX_LISTED_A_FOLDER),
  }));
}

/** Puts an upload in /inbox and returns its path. A name that is taken gets a number. Call it for one file at a time. */
export async function receive(env: WorkingEnvironment, given: string, bytes: Uint8Array): Promise<string> {
  if (bytes.length === 0) throw new Refusal(400, "It is empty.");
  const { name, ext } = posix.parse(safeName(given));
  let path = `/inbox/${name}${ext}`;
  for (let number = 2; await env.fs.exists(path); number++) path = `/inbox/${name}-${number}${ext}`;
  await env.mount(bytes, path);
  return path;
}

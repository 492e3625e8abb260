import { childPath } from "../vfs/paths.js";
import type { Reader } from "./overlay.js";

/** What a run got when it listed a folder or matched a glob. More such files would have changed what it made. */
export interface Listing {
  by: "folder" | "glob";
  /** The folder, or the pattern. */
  of: string;
  paths: string[];
}

export async function folderPaths(reader: Reader, dir: string): Promise<string[]> {
  if ((await reader.lookup(dir))?.kind !== "dir") return [];
  return (await reader.children(dir)).map(({ name }) => childPath(dir, name));
}

import type { EnvFs } from "../../src/workspace/env-fs.js";
import type { TreeFile } from "../formats/image/open.js";

export const IMAGE_ENGINE = new URL("./images.offload.js", import.meta.url);

/** A path that is given many times is read, and sent to the engine, once. */
export async function readFiles(fs: EnvFs, paths: readonly string[]): Promise<TreeFile[]> {
  const files = new Map<string, TreeFile>();
  for (const path of new Set(paths)) files.set(path, { path, bytes: await fs.readBytes(path) });
  return paths.map((path) => files.get(path) as TreeFile);
}

import { pace } from "../support/pace.js";
import { isNormalPath } from "../vfs/paths.js";
import type { Tree } from "../vfs/tree.js";
import { isGenerated } from "./generated-files.js";

/**
 * Whether a record that names these paths must be withheld. A default of `none` also covers the generated files and
 * the directories that lead to a grant, but those are shown all the same.
 */
export async function anyFenced(tree: Tree, paths: Iterable<string>): Promise<boolean> {
  for (const path of paths) {
    await pace();
    if (tree.access(path) !== "none" || path === "/" || isGenerated(path)) continue;
    if (!isNormalPath(path) || !(await tree.lookup(path))) return true;
  }
  return false;
}

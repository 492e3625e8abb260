import { treeOf } from "../vfs/foreign.js";
import { capabilitiesOf } from "../vfs/meta/capabilities.js";
import type { Vfs } from "../vfs/types.js";
import { lazyFsFns } from "./fns/bind.js";
import type { FsFn, FsFnsOptions } from "./fns/types.js";

export type { FsFn, FsFnsOptions };

/**
 * A tree as REPL functions: `fs.read`, `fs.grep`, `fs.write` and the rest.
 *
 * @example session.registerAll(fsFns(tree))
 */
export function fsFns(fs: Vfs, options: FsFnsOptions = {}): FsFn[] {
  const tree = treeOf(fs);
  return lazyFsFns(async () => tree, capabilitiesOf(tree), options);
}

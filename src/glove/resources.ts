import { treeOf } from "../vfs/foreign.js";
import { capabilitiesOf } from "../vfs/meta/capabilities.js";
import type { Vfs } from "../vfs/types.js";
import { lazyResources } from "./resources/bind.js";
import type { DefaultSchema, ResourceBody, Resources, ResourcesOptions } from "./resources/types.js";

export type { ResourceBody, Resources, ResourcesOptions };

/**
 * A tree as glove-memory's resource store. A file is a resource at the same path, with no copy.
 *
 * @example vfsResources(tree, { root: "/memory" })
 */
export function vfsResources<Schema = DefaultSchema>(fs: Vfs, options?: ResourcesOptions<Schema>): Resources<Schema> {
  const tree = treeOf(fs);
  return lazyResources(async () => tree, capabilitiesOf(tree), options);
}

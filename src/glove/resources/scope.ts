import { AccessError } from "../../support/errors.js";
import { treeOf } from "../../vfs/foreign.js";
import { isUnder, normalizePath } from "../../vfs/paths.js";
import type { Tree } from "../../vfs/tree.js";
import type { Vfs } from "../../vfs/types.js";

/** The part of a tree that a resource store may use. */
export class ResourceScope {
  readonly root: string;
  private readonly open: () => Promise<Vfs>;

  constructor(open: () => Promise<Vfs>, root: string) {
    this.open = open;
    this.root = normalizePath(root);
  }

  async tree(): Promise<Tree> {
    return treeOf(await this.open());
  }

  has(path: string): boolean {
    return isUnder(normalizePath(path), this.root);
  }

  /** Where a listing or a search begins. glove-memory's tools tell the model to begin at `/`, which means the root. */
  start(path: string = this.root): string {
    return isUnder(this.root, normalizePath(path)) ? this.root : this.path(path);
  }

  /** The normalised path, if it is inside. */
  path(path: string): string {
    if (!this.has(path))
      throw new AccessError(`${path} is outside this resource store. Use a path under ${this.root}.`);
    return normalizePath(path);
  }
}

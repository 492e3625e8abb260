import { type Tree, walk } from "../vfs/tree.js";
import { EnvLimitError, formatBytes, type Limits } from "./limits.js";
import type { Growth } from "./plan.js";

/** Refuses growth past the limits. A change that frees room always passes, however full the tree is. */
export class Quota {
  private readonly tree: Tree;
  private readonly limits: Limits;
  /** Counting means a walk, so it is done once, kept up by our own changes, and redone before a refusal. */
  private entries: number | undefined;

  constructor(tree: Tree, limits: Limits) {
    this.tree = tree;
    this.limits = limits;
  }

  assertFileFits(path: string, size: number): void {
    const { maxFileBytes } = this.limits;
    if (size <= maxFileBytes) return;
    throw new EnvLimitError(
      `${path} would be ${formatBytes(size)}, over the limit for one file (maxFileBytes, ${formatBytes(maxFileBytes)}). ` +
        "Split it into smaller files.",
      "maxFileBytes",
    );
  }

  async assertRoom({ bytes, entries }: Growth): Promise<void> {
    const { maxVfsBytes, maxEntries } = this.limits;
    const total = bytes > 0 ? (await this.tree.totalSize()) + bytes : 0;
    if (total > maxVfsBytes) {
      throw new EnvLimitError(
        `the tree would hold ${formatBytes(total)}, over its limit (maxVfsBytes, ${formatBytes(maxVfsBytes)}). ` +
          "Make room with rm, starting in /tmp.",
        "maxVfsBytes",
      );
    }
    if (entries <= 0 || (this.entries ?? maxEntries) + entries <= maxEntries) return;
    this.entries = (await walk(this.tree, "/")).length;
    if (this.entries + entries > maxEntries) {
      throw new EnvLimitError(
        `the tree would hold more than ${maxEntries} files and directories (maxEntries). ` +
          "Write fewer, larger files, or make room with rm.",
        "maxEntries",
      );
    }
  }

  grew({ entries }: Growth): void {
    if (this.entries !== undefined) this.entries += entries;
  }
}

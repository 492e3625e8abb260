import { sum, sumBy } from "../../support/lists.js";
import { mapPaced } from "../../support/pace.js";
import type { FileChange } from "../changes.js";
import { type Tree, walk } from "../tree.js";

/** Up to this many entries, counting again is quick enough to do every time. */
const SMALL_TREE = 200;
/** How long a larger tree's total may miss what other programs do to the disk. */
const TRUSTED_MS = 10_000;

/** A host directory's size. Limits ask for it at every write, which must not walk a large disk each time. */
export class SizeTally {
  private readonly tree: Tree;
  private known: { bytes: number; until: number } | undefined;

  constructor(tree: Tree) {
    this.tree = tree;
  }

  async total(): Promise<number> {
    if (this.known && performance.now() < this.known.until) return this.known.bytes;
    const entries = await walk(this.tree, "/");
    const bytes = sumBy(entries, ({ size }) => size);
    this.known = entries.length > SMALL_TREE ? { bytes, until: performance.now() + TRUSTED_MS } : undefined;
    return bytes;
  }

  forget(): void {
    this.known = undefined;
  }

  /** Keeps the total right while `change` applies these changes. */
  async across(changes: readonly FileChange[], change: () => Promise<void>): Promise<void> {
    const { known } = this;
    if (!known || changes.some(({ op }) => op === "rm")) {
      this.forget();
      return change();
    }
    const sizes = new Map(
      changes.flatMap((each) => (each.op === "write" ? [[each.path, each.entry.content.size]] : [])),
    );
    const growth = await mapPaced(
      [...sizes],
      async ([path, size]) => size - ((await this.tree.lookup(path))?.size ?? 0),
    );
    await change();
    known.bytes += sum(growth);
  }
}

import { formatBytes } from "../support/sizes.js";
import type { Tree } from "../vfs/tree.js";
import { EnvLimitError, type Limits } from "./limits.js";
import { measuredUsage, notedUsage } from "./noted-usage.js";
import type { Growth } from "./plan.js";

/** Refuses growth past the limits. A change that frees room always passes, however full the tree is. */
export class Quota {
  private readonly tree: Tree;
  private readonly limits: Limits;
  /** Measuring can mean a walk, so it is done once, kept up by our own changes, and redone before a refusal. */
  private used: Growth | undefined;
  /** Whether `used` leaves out what is fenced. That is only worth finding out near a limit. */
  private isExact = false;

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

  /** Whether the tree holds more than this. */
  async exceeds(measure: keyof Growth, most: number): Promise<boolean> {
    return (await this.usage(measure, most)) > most;
  }

  async assertRoom(growth: Growth): Promise<void> {
    if (!(await this.refusal(growth))) return;
    [this.used, this.isExact] = [await measuredUsage(this.tree), true];
    const refusal = await this.refusal(growth);
    if (refusal) throw refusal;
  }

  grew({ bytes, entries }: Growth): void {
    this.used &&= { bytes: this.used.bytes + bytes, entries: this.used.entries + entries };
  }

  /** For when files have changed by some other way than ours. */
  forget(): void {
    this.used = undefined;
    this.isExact = false;
  }

  /** If it is over `most`, it leaves out what is fenced. */
  private async usage(measure: keyof Growth, most: number): Promise<number> {
    const rough = this.used ?? (await this.tree.mostUsage());
    this.used ??= rough;
    if (this.isExact || this.used[measure] <= most) return this.used[measure];
    const noted = await notedUsage(this.tree, this.limits);
    if (noted) return noted[measure];
    const exact = await measuredUsage(this.tree);
    [this.used, this.isExact] = [exact, true];
    return exact[measure];
  }

  private async refusal({ bytes, entries }: Growth): Promise<EnvLimitError | undefined> {
    const { maxVfsBytes, maxEntries } = this.limits;
    const total = bytes > 0 ? (await this.usage("bytes", maxVfsBytes - bytes)) + bytes : 0;
    if (total > maxVfsBytes) {
      return new EnvLimitError(
        `the tree would hold ${formatBytes(total)}, over its limit (maxVfsBytes, ${formatBytes(maxVfsBytes)}). ` +
          "Make room with rm, starting in /tmp.",
        "maxVfsBytes",
      );
    }
    if (entries <= 0 || !(await this.exceeds("entries", maxEntries - entries))) return undefined;
    return new EnvLimitError(
      `the tree would hold more than ${maxEntries} files and directories (maxEntries). ` +
        "Write fewer, larger files, or make room with rm.",
      "maxEntries",
    );
  }
}

import { AccessError } from "../../support/errors.js";
import { eachOf, pace, paced } from "../../support/pace.js";
import type { ChangeSet, FileEntry } from "../changes.js";
import { treeOf } from "../foreign.js";
import { Layer } from "../layer.js";
import type { MetaMethods, SearchMethods } from "../meta/types.js";
import type { DatedFile, Overview } from "../overview.js";
import { childPath } from "../paths.js";
import { type Tree, walk } from "../tree.js";
import type { Access, Vfs, VfsEntry, VfsStat } from "../types.js";
import { guardedMethods } from "./guard-meta.js";
import { type AccessPolicy, Policy } from "./policy.js";

class GuardedTree extends Layer {
  private readonly policy: Policy;

  constructor(inner: Tree, policy: Policy) {
    super(inner);
    this.policy = policy;
    Object.assign(this, guardedMethods(inner, policy));
  }

  override access(path: string): Access {
    const own = this.policy.accessAt(path);
    const inner = this.inner.access(path);
    return own === "write" || inner === "none" ? inner : own;
  }

  override policies(): AccessPolicy[] {
    return [...this.inner.policies(), this.policy.given];
  }

  override async lookup(path: string): Promise<VfsStat | null> {
    const stat = await this.inner.lookup(path);
    if (!stat || this.policy.accessAt(path) !== "none") return stat;
    return stat.kind === "dir" && (await this.isListed(path)) ? stat : null;
  }

  override async children(path: string): Promise<VfsEntry[]> {
    if (!this.policy.hides) return this.inner.children(path);
    if (this.policy.accessAt(path) === "none" && !(await this.lookup(path))) throw this.policy.refusal(path);
    const shown: VfsEntry[] = [];
    for (const entry of await this.inner.children(path)) {
      if (await this.shows(path, entry)) shown.push(entry);
      await pace();
    }
    return shown;
  }

  override async open(path: string): Promise<FileEntry> {
    if (this.policy.accessAt(path) === "none") throw this.policy.refusal(path);
    return this.inner.open(path);
  }

  override async overview(dir: string, most: number, isGlance = false): Promise<Overview | undefined> {
    if (this.showsAllBelow(dir) || (isGlance && !this.policy.hides)) return this.inner.overview(dir, most, isGlance);
    if (!isGlance) return undefined;
    // One more than is wanted tells whether there are more, and nothing of how many are hidden.
    for (let asked = most + 1; ; asked *= 4) {
      const known = await this.inner.overview(dir, asked, true);
      if (!known) return undefined;
      const shown: DatedFile[] = [];
      await paced(eachOf(known.newest, (_, file) => this.policy.accessAt(file.path) !== "none" && shown.push(file)));
      if (shown.length <= most && known.newest.length === asked) continue;
      const files = Math.min(shown.length, most + 1);
      return { count: files, files, bytes: 0, newest: shown.slice(0, most), isUncounted: files > most };
    }
  }

  override async assertWritable(path: string, options?: { subtree?: boolean }): Promise<void> {
    await this.assertAllowed(path, options?.subtree === true);
    await this.inner.assertWritable(path, options);
  }

  override async check(changes: ChangeSet): Promise<void> {
    await this.assertAllAllowed(changes);
    await this.inner.check(changes);
  }

  override async apply(changes: ChangeSet): Promise<void> {
    await this.assertAllAllowed(changes);
    await this.inner.apply(changes);
  }

  private async assertAllAllowed({ files = [] }: ChangeSet): Promise<void> {
    for (const [index, { op, path }] of files.entries()) {
      if (index > 0) await pace();
      await this.assertAllowed(path, op === "rm");
    }
  }

  private async assertAllowed(path: string, withSubtree: boolean): Promise<void> {
    const { policy, inner } = this;
    if (policy.accessAt(path) !== "write") throw policy.refusal(path);
    if (!withSubtree || !policy.restricts || (await inner.lookup(path))?.kind !== "dir") return;
    const refused = (await walk(inner, path)).filter((entry) => policy.accessAt(entry.path) !== "write");
    if (refused.length === 0) return;
    const culprit = refused.find((entry) => entry.kind === "file" && policy.accessAt(entry.path) === "read");
    const isHidden = refused.some((entry) => policy.accessAt(entry.path) === "none");
    const reason = culprit
      ? policy.refusal(culprit.path).message
      : `something in it is ${isHidden ? "not readable" : "read-only"}. Remove its files one by one.`;
    throw new AccessError(`${path} can't be removed: ${reason}`);
  }

  private showsAllBelow(dir: string): boolean {
    return this.policy.accessAt(dir) !== "none" && this.policy.isUniformBelow(dir);
  }

  private shows(dir: string, { name, kind }: VfsEntry): boolean | Promise<boolean> {
    const path = childPath(dir, name);
    return kind === "file" ? this.policy.accessAt(path) !== "none" : this.isListed(path);
  }

  /** A directory is not listed if all that it holds is hidden: its name may say as much as theirs. */
  private async isListed(dir: string): Promise<boolean> {
    // Where there may be links, a path's own rule is not the only one.
    if (this.policy.leadsToGrant(dir)) return true;
    if (this.inner.isCaptured(dir) && this.policy.isUniformBelow(dir)) return this.policy.accessAt(dir) !== "none";
    await pace();
    // A stored directory's newest files cost a page or two, where its entries may cost thousands.
    if (this.findKeeper()?.isInStore && (await this.overview(dir, 1, true))?.files) return true;
    const entries = await this.inner.children(dir);
    if (entries.length === 0) return this.policy.accessAt(dir) !== "none";
    for (const entry of entries) if (await this.shows(dir, entry)) return true;
    return false;
  }
}

/** A tree with the meta and search methods that `T` has. */
export type TreeLike<T> = Tree &
  (T extends MetaMethods ? MetaMethods : unknown) &
  (T extends SearchMethods ? SearchMethods : unknown);

/**
 * Makes paths read-only or hides them, for everyone who uses the tree.
 *
 * @example withAccess(tree, { rules: [{ path: "/corpus", access: "read" }, { path: "/hr", access: "none" }] })
 */
export function withAccess<T extends Vfs>(fs: T, policy: AccessPolicy = {}): TreeLike<T> {
  const inner = treeOf(fs);
  return new GuardedTree(inner, new Policy(policy, (path) => inner.realPath(path))) as Tree as TreeLike<T>;
}

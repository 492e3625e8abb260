import { setMaxListeners } from "node:events";
import { pace } from "../support/pace.js";
import type { FileChange, FileEntry, SystemRecord } from "../vfs/changes.js";
import type { Content } from "../vfs/content.js";
import { isUnder } from "../vfs/paths.js";
import type { Tree } from "../vfs/tree.js";
import type { VfsEntry, VfsStat } from "../vfs/types.js";
import type { HeldBytes } from "./held-bytes.js";
import type { Limits } from "./limits.js";
import type { Listing } from "./listings.js";
import { Overlay, type Reader } from "./overlay.js";
import { type Growth, planChanges } from "./plan.js";
import type { Quota } from "./quota.js";
import { tooLargeToHold } from "./whole-file.js";
import { STANDARD_DIRS, type Zones } from "./zones.js";

const OVER = new Error("the run that asked for this file has ended");

/** What every change is held to. */
export interface Rules {
  tree: Tree;
  zones: Zones;
  quota: Quota;
  limits: Limits;
  held: HeldBytes;
  /** Adds the generated files to the stored ones. */
  withViews(stored: Reader): Reader;
  /** Throws if a file may not be written with this content. `after` is the tree with the whole change made. */
  vet(path: string, content: Content, after: Reader): Promise<void> | undefined;
}

export interface ChangeOptions {
  /** From the host's `mount`, which may write under `readOnlyPaths`. */
  byHost?: boolean;
  /** False for contents that were in the tree before, or that the host brings. */
  vet?: boolean;
}

/** One transaction's view of the tree. It sees its own changes, and nobody else does until it is committed. */
export class Session implements Reader {
  /** The stored files, without the generated ones. */
  readonly stored: Overlay;
  /** The files that it read before writing them, as it first found them. */
  readonly inputs = new Map<string, Content>();
  /** Every path that it named or was shown, so that its run can be hidden if one is fenced later. */
  readonly touched = new Set<string>();
  /** The folders that it listed and the globs that it matched, as each first was. */
  readonly listings = new Map<string, Listing>();
  /** The provenance that written files bring with them. */
  readonly origins = new Map<string, SystemRecord | null>();
  private readonly rules: Rules;
  private readonly view: Reader;
  private readonly growth: Growth = { bytes: 0, entries: 0 };
  private ended = false;
  private reads: AbortController | undefined;

  constructor(rules: Rules) {
    this.rules = rules;
    this.stored = new Overlay(rules.tree);
    this.view = rules.withViews(this.stored);
  }

  /** Aborts when the session ends, and with it the requests for what the session was reading. */
  get signal(): AbortSignal {
    if (!this.reads) {
      this.reads = new AbortController();
      setMaxListeners(0, this.reads.signal);
    }
    if (this.ended) this.reads.abort(OVER);
    return this.reads.signal;
  }

  lookup(path: string): Promise<VfsStat | null> {
    this.touched.add(path);
    return this.view.lookup(path);
  }

  async children(path: string): Promise<VfsEntry[]> {
    this.touched.add(path);
    return this.view.children(path);
  }

  async open(path: string): Promise<FileEntry> {
    this.touched.add(path);
    const entry = await this.view.open(path);
    if (!this.stored.written(path) && !this.inputs.has(path)) this.inputs.set(path, entry.content);
    return entry;
  }

  /** Stages all of the changes or, if a zone, rule, limit or check refuses one, none of them. */
  async change(requested: readonly FileChange[], options: ChangeOptions = {}): Promise<void> {
    const { tree, zones, quota, held } = this.rules;
    for (const change of requested) {
      await pace();
      this.touched.add(change.path);
      zones.assertAllows(change, options);
      if (zones.readOnlyPaths.length > 0) zones.assertAllows({ ...change, path: tree.realPath(change.path) }, options);
      await tree.assertWritable(change.path, { subtree: change.op === "rm" });
      if (change.op === "write") this.assertFits(change.path, change.entry.content);
    }
    const { changes, growth, files, after } = await planChanges(this.stored, [...requested, ...keptDirs(requested)]);
    const total = { bytes: this.growth.bytes + growth.bytes, entries: this.growth.entries + growth.entries };
    await quota.assertRoom({
      bytes: growth.bytes > 0 ? total.bytes : 0,
      entries: growth.entries > 0 ? total.entries : 0,
    });
    for (const change of options.vet === false ? [] : changes) {
      await pace();
      if (change.op === "write") await this.rules.vet(change.path, change.entry.content, this.rules.withViews(after));
    }
    for (const change of tree.findKeeper()?.isInStore ? changes : []) {
      if (change.op === "write") await held.add(change.entry.content);
    }
    if (this.ended) throw new Error("the run that made this change has ended");
    for (const change of changes) this.stored.put(change);
    for (const path of files) {
      this.touched.add(path);
      this.origins.delete(path);
    }
    Object.assign(this.growth, total);
  }

  /** Refuses later changes, such as those of an adapter that is still working after a timeout. */
  end(): FileChange[] {
    this.ended = true;
    this.reads?.abort(OVER);
    return this.stored.changes();
  }

  private assertFits(path: string, { size }: Content): void {
    const { tree, quota, limits } = this.rules;
    quota.assertFileFits(path, size);
    if (size <= limits.maxWholeFileBytes || (tree.keepsByReference(path) && !isUnder(path, "/scripts"))) return;
    throw tooLargeToHold(path, size, limits, "A file in that place is held whole. Put it elsewhere, such as in /out.");
  }
}

function keptDirs(changes: readonly FileChange[]): FileChange[] {
  return STANDARD_DIRS.filter((dir) => changes.some(({ op, path }) => op === "rm" && isUnder(dir, path))).map(
    (path) => ({ op: "mkdir", path }),
  );
}

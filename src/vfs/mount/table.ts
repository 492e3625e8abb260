import { AccessError, PathError } from "../../support/errors.js";
import { assertKeys, assertOneOf, shown } from "../../support/options.js";
import { treeOf } from "../foreign.js";
import { InMemoryFs } from "../memory.js";
import { ancestors, basename, dirname, isSystemPath, isUnder, normalizePath, rebase } from "../paths.js";
import type { Tree } from "../tree.js";
import type { Vfs } from "../types.js";

export interface MountSpec {
  at: string;
  fs: Vfs;
  /** Default `write`. */
  access?: "write" | "read";
  /** With `false`, the tree is given whole paths and not ones relative to `at`. */
  rooted?: boolean;
}

export class Mount {
  readonly at: string;
  readonly tree: Tree;
  readonly isReadOnly: boolean;
  /** What `at` is called inside the tree. */
  private readonly base: string;

  constructor(spec: MountSpec) {
    assertKeys("a mount", spec, ["at", "fs", "access", "rooted"]);
    assertOneOf("a mount's access", spec.access ?? "write", ["write", "read"]);
    this.at = normalizePath(spec.at);
    if (isSystemPath(this.at)) throw new PathError(`nothing can be mounted at ${this.at}: it is kept for bookkeeping`);
    this.tree = treeOf(spec.fs);
    this.isReadOnly = spec.access === "read";
    this.base = spec.rooted === false ? this.at : "/";
  }

  /** A record key that is not a path stays as it is. */
  inner(path: string): string {
    return this.at === this.base || !path.startsWith("/") ? path : rebase(path, this.at, this.base);
  }

  outer(path: string): string {
    return this.at === this.base ? path : rebase(path, this.base, this.at);
  }

  /** Runs a call on the tree. A refusal then names the path that the caller used. */
  async ask<T>(call: (tree: Tree) => Promise<T>): Promise<T> {
    try {
      return await call(this.tree);
    } catch (error) {
      if (this.at === this.base || !(error instanceof PathError)) throw error;
      const message = error.message.replace(/(?<=^| )\//, () => `${this.at}/`);
      throw error instanceof AccessError ? new AccessError(message) : new PathError(message, error.code);
    }
  }
}

/** Which mount answers for a path or a record. */
export class MountTable {
  /** Longest path first. */
  readonly mounts: readonly Mount[];
  /** Holds the records that no other mount can: the root mount if it is writable, else a tree that holds only them. */
  readonly home: Mount;
  /** The mounts and the home, which is last. */
  readonly holders: readonly Mount[];
  /** Mount points and the directories above them, each with the names that it must list. */
  readonly junctions = new Map<string, Set<string>>([["/", new Set()]]);

  constructor(specs: readonly MountSpec[]) {
    if (!Array.isArray(specs) || specs.length === 0) {
      throw new TypeError(
        `mountFs takes a list of one or more { at, fs }, got ${Array.isArray(specs) ? "[]" : typeof specs}`,
      );
    }
    this.mounts = specs.map((spec) => new Mount(spec)).sort((a, b) => b.at.length - a.at.length);
    for (const mount of this.mounts) {
      if (this.mountOf(mount.at) !== mount) throw new PathError(`two mounts are at ${shown(mount.at)}`);
      for (const dir of mount.at === "/" ? [] : [...ancestors(mount.at), mount.at]) {
        this.junctions.get(dirname(dir))?.add(basename(dir));
        if (!this.junctions.has(dir)) this.junctions.set(dir, new Set());
      }
    }
    const root = this.mountOf("/");
    this.home = root && !root.isReadOnly ? root : new Mount({ at: "/", fs: new InMemoryFs() });
    this.holders = [...new Set([...this.mounts, this.home])];
  }

  /** Where the mounts other than the root are. */
  get mountPoints(): string[] {
    return this.mounts.map(({ at }) => at).filter((at) => at !== "/");
  }

  mountOf(path: string): Mount | undefined {
    for (const mount of this.mounts) if (isUnder(path, mount.at)) return mount;
    return undefined;
  }

  /** Where a change to a record goes. */
  holderOf(key: string): Mount {
    const mount = key.startsWith("/") ? this.mountOf(key) : undefined;
    return mount && !mount.isReadOnly ? mount : this.home;
  }

  /** Where a record may be found, in order. A read-only mount can bring records of its own. */
  sourcesOf(key: string): Mount[] {
    const mount = key.startsWith("/") ? this.mountOf(key) : undefined;
    return mount?.isReadOnly ? [this.home, mount] : [this.holderOf(key)];
  }

  /** The key under which a mount's record shows, unless another mount covers it. */
  outerKey(mount: Mount, key: string): string | undefined {
    const outer = key.startsWith("/") ? mount.outer(key) : key;
    return this.sourcesOf(outer).includes(mount) ? outer : undefined;
  }

  /** Whether `adopt` may change a path or record: read-only and shared mounts are left alone. */
  isRestorable(key: string): boolean {
    const mount = (key.startsWith("/") ? this.mountOf(key) : undefined) ?? this.home;
    return !mount.isReadOnly && mount.tree.isRestorable(key.startsWith("/") ? mount.inner(key) : "/");
  }
}

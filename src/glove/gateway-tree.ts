import { declarationPath, isRunnable } from "../scripts/kinds.js";
import type { ChangeSet, FileEntry, Records, Shelf, SystemRecord, TreeState } from "../vfs/changes.js";
import { forwardMeta, hasMeta } from "../vfs/meta/capabilities.js";
import type { MetaMethods } from "../vfs/meta/types.js";
import { normalizePath } from "../vfs/paths.js";
import { type ChangeListener, Tree } from "../vfs/tree.js";
import type { Access, VfsEntry, VfsStat } from "../vfs/types.js";
import { changeWithOrigins } from "../workspace/file-operations.js";
import type { Gateway } from "../workspace/gateway.js";
import { assertNotOutdated } from "../workspace/unread.js";

/** A workspace as a tree, so that memory and the REPL meet the same zones, limits, checks and undo as the verbs. */
export class GatewayTree extends Tree {
  private readonly gateway: Gateway;

  private described: Promise<GatewayTree> | undefined;

  /** `tree` is where metadata is kept: the workspace's own tree, or a layer over it. */
  constructor(gateway: Gateway, tree: Tree = gateway.tree) {
    super();
    this.gateway = gateway;
    if (hasMeta(tree)) Object.assign(this, guardedMeta(gateway, tree));
    forwardMeta(tree, this);
  }

  /** The same, with metadata even if the host added no `withMeta`. A note's summary and tags must not be dropped. */
  async withMeta(): Promise<GatewayTree> {
    if (hasMeta(this.gateway.tree)) return this;
    const { gateway } = this;
    this.described ??= import("../vfs/meta/index.js").then(
      ({ withMeta }) => new GatewayTree(gateway, withMeta(gateway.tree)),
    );
    return this.described;
  }

  lookup(path: string): Promise<VfsStat | null> {
    return this.gateway.view.lookup(path);
  }

  children(path: string): Promise<VfsEntry[]> {
    return this.gateway.view.children(path);
  }

  open(path: string): Promise<FileEntry> {
    return this.gateway.view.open(path);
  }

  totalSize(): Promise<number> {
    return this.gateway.tree.totalSize();
  }

  records(shelf: string): Promise<Records> {
    return this.gateway.tree.records(shelf);
  }

  override record(shelf: string, key: string): Promise<SystemRecord | undefined> {
    return this.gateway.tree.record(shelf, key);
  }

  override shelf(name: string): Promise<Shelf> {
    return this.gateway.tree.shelf(name);
  }

  async apply({ files = [] }: ChangeSet): Promise<void> {
    const { gateway } = this;
    const op = files.some((change) => change.op === "write" && change.movedFrom) ? "mv" : (files.at(-1)?.op ?? "write");
    await gateway.transact({ op }, async (session) => {
      // A directory's listing includes the .d.ts views, which follow their scripts by themselves.
      const views = new Set(
        files.filter(({ op, path }) => op === "write" && isRunnable(path)).map(({ path }) => declarationPath(path)),
      );
      const stored = files.filter(({ path }) => !views.has(path));
      await changeWithOrigins(session, gateway.tree, stored);
      for (const change of stored)
        if (change.op === "write" && !change.movedFrom)
          await assertNotOutdated(gateway, change.path, change.entry.content);
    });
  }

  async capture(): Promise<TreeState> {
    throw new Error("take a snapshot of the environment, not of a consumer's view of it");
  }

  async adopt(): Promise<void> {
    throw new Error("restore into the environment's filesystem, not into a consumer's view of it");
  }

  override access(path: string): Access {
    const access = this.gateway.tree.access(path);
    return access === "write" && !this.gateway.zones.allows(path) ? "read" : access;
  }

  override async assertWritable(path: string, options: { subtree?: boolean } = {}): Promise<void> {
    this.gateway.zones.assertAllows({ op: options.subtree ? "rm" : "mkdir", path });
    await this.gateway.tree.assertWritable(path, options);
  }

  override subscribe(listener: ChangeListener): () => void {
    return this.gateway.tree.subscribe(listener);
  }
}

function guardedMeta(gateway: Gateway, tree: MetaMethods): Pick<MetaMethods, "setMeta" | "replaceLinkTarget"> {
  const assertWritable = (path: string): void => {
    gateway.assertOpen();
    gateway.zones.assertAllows({ op: "mkdir", path: normalizePath(path) });
  };
  return {
    async setMeta(path, patch, provenance) {
      assertWritable(path);
      await tree.setMeta(path, patch, provenance);
    },
    async replaceLinkTarget(kind, from, to, provenance) {
      for (const { path } of await tree.linksFor(kind, from)) assertWritable(path);
      return tree.replaceLinkTarget(kind, from, to, provenance);
    },
  };
}

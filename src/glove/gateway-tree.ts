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
  private readonly workspace: Gateway;

  private described: Promise<GatewayTree> | undefined;

  /** `tree` is where metadata is kept: the workspace's own tree, or a layer over it. */
  constructor(workspace: Gateway, tree: Tree = workspace.tree) {
    super();
    this.workspace = workspace;
    if (hasMeta(tree)) Object.assign(this, guardedMeta(workspace, tree));
    forwardMeta(tree, this);
  }

  /** The same, with metadata even if the host added no `withMeta`. A note's summary and tags must not be dropped. */
  async withMeta(): Promise<GatewayTree> {
    if (hasMeta(this.workspace.tree)) return this;
    const { workspace } = this;
    this.described ??= import("../vfs/meta/index.js").then(
      ({ withMeta }) => new GatewayTree(workspace, withMeta(workspace.tree)),
    );
    return this.described;
  }

  lookup(path: string): Promise<VfsStat | null> {
    return this.workspace.view.lookup(path);
  }

  children(path: string): Promise<VfsEntry[]> {
    return this.workspace.view.children(path);
  }

  open(path: string): Promise<FileEntry> {
    return this.workspace.view.open(path);
  }

  totalSize(): Promise<number> {
    return this.workspace.tree.totalSize();
  }

  records(shelf: string): Promise<Records> {
    return this.workspace.tree.records(shelf);
  }

  override record(shelf: string, key: string): Promise<SystemRecord | undefined> {
    return this.workspace.tree.record(shelf, key);
  }

  override shelf(name: string): Promise<Shelf> {
    return this.workspace.tree.shelf(name);
  }

  async apply({ files = [] }: ChangeSet): Promise<void> {
    const { workspace } = this;
    const op = files.some((change) => change.op === "write" && change.movedFrom) ? "mv" : (files.at(-1)?.op ?? "write");
    await workspace.transact({ op }, async (session) => {
      // A directory's listing includes the .d.ts views, which follow their scripts by themselves.
      const views = new Set(
        files.filter(({ op, path }) => op === "write" && isRunnable(path)).map(({ path }) => declarationPath(path)),
      );
      const stored = files.filter(({ path }) => !views.has(path));
      await changeWithOrigins(session, workspace.tree, stored);
      for (const change of stored)
        if (change.op === "write" && !change.movedFrom)
          await assertNotOutdated(workspace, change.path, change.entry.content);
    });
  }

  async capture(): Promise<TreeState> {
    throw new Error("take a snapshot of the environment, not of a consumer's view of it");
  }

  async adopt(): Promise<void> {
    throw new Error("restore into the environment's filesystem, not into a consumer's view of it");
  }

  override access(path: string): Access {
    const access = this.workspace.tree.access(path);
    return access === "write" && !this.workspace.zones.allows(path) ? "read" : access;
  }

  override async assertWritable(path: string, options: { subtree?: boolean } = {}): Promise<void> {
    this.workspace.zones.assertAllows({ op: options.subtree ? "rm" : "mkdir", path });
    await this.workspace.tree.assertWritable(path, options);
  }

  override subscribe(listener: ChangeListener): () => void {
    return this.workspace.tree.subscribe(listener);
  }
}

function guardedMeta(workspace: Gateway, tree: MetaMethods): Pick<MetaMethods, "setMeta" | "replaceLinkTarget"> {
  const assertWritable = (path: string): void => {
    workspace.assertOpen();
    workspace.zones.assertAllows({ op: "mkdir", path: normalizePath(path) });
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

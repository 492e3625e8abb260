import { AccessError, bookkeepingOnly, notFound } from "../../support/errors.js";
import { assertOneOf, assertString } from "../../support/options.js";
import { Turns } from "../../support/slots.js";
import { assertRelinkable } from "../access/guard-meta.js";
import {
  type ChangeSet,
  type FileChange,
  type FileEntry,
  LOOSE_FILES,
  pathsOf,
  type RecordChange,
  type Shelf,
  type TreeState,
} from "../changes.js";
import { Layer } from "../layer.js";
import type { Overview } from "../overview.js";
import { basename, dirname, isSystemPath, isUnder, normalizePath } from "../paths.js";
import type { Tree } from "../tree.js";
import type { Access, VfsEntry, VfsStat } from "../types.js";
import { dropOrphans, followChanges } from "./follow.js";
import {
  assertPatch,
  LINK_KINDS,
  META_SHELF,
  type MetaRecord,
  metaChange,
  metaOf,
  newRecord,
  patched,
  relinked,
} from "./record.js";
import { migrateSidecar } from "./sidecar.js";
import { TextIndex } from "./text-index.js";
import type { EmbeddingStatus, FileMeta, Link, Metadata, MetaMethods, Provenance } from "./types.js";

export interface MetaSettings {
  sidecarPath: string;
  defaultProvenance: (() => Provenance) | undefined;
}

/** Keeps one record for each file, on a shelf of the tree beneath. The layer itself holds only caches. */
export class MetaTree extends Layer implements MetaMethods {
  protected readonly index: TextIndex;
  private readonly settings: MetaSettings;
  private readonly turns = new Turns();
  private isMigrated = false;
  /** Tells the paths of the change set that this layer is passing down, which brings its own records. */
  private isOwn: ((path: string) => boolean) | undefined;

  constructor(inner: Tree, settings: MetaSettings) {
    super(inner);
    this.settings = settings;
    this.index = new TextIndex(inner);
    MetaTree.listen(inner, new WeakRef(this));
  }

  /** Weakly, because a long-lived tree may get a new layer for every message. */
  private static listen(inner: Tree, reference: WeakRef<MetaTree>): void {
    const stop = inner.subscribe((paths) => {
      const layer = reference.deref();
      if (layer) layer.hear(paths);
      else stop();
    });
  }

  override access(path: string): Access {
    return path === this.settings.sidecarPath ? "none" : this.inner.access(path);
  }

  override async lookup(path: string): Promise<VfsStat | null> {
    return path === this.settings.sidecarPath ? null : this.inner.lookup(path);
  }

  override async children(path: string): Promise<VfsEntry[]> {
    const entries = await this.inner.children(path);
    const { sidecarPath } = this.settings;
    return path === dirname(sidecarPath) ? entries.filter(({ name }) => name !== basename(sidecarPath)) : entries;
  }

  override async open(path: string): Promise<FileEntry> {
    if (path === this.settings.sidecarPath) throw notFound(path);
    return this.inner.open(path);
  }

  override apply(changes: ChangeSet): Promise<void> {
    const { files = [] } = changes;
    if (files.length === 0) return this.inner.apply(changes);
    return this.inTurn(async () => {
      if (files.some(({ path }) => path === this.settings.sidecarPath))
        throw bookkeepingOnly(this.settings.sidecarPath);
      // What the caller sends comes last, so the records of a layer above win.
      const records = [...(await this.recordsFor(files)), ...(changes.records ?? [])];
      const paths = new Set(pathsOf(changes));
      await this.passDown(
        (path) => paths.has(path),
        () => this.inner.apply({ files, records }),
      );
    });
  }

  override async overview(dir: string, most: number, isGlance?: boolean): Promise<Overview | undefined> {
    const { sidecarPath } = this.settings;
    return isUnder(sidecarPath, dir) && !isSystemPath(sidecarPath)
      ? undefined
      : this.inner.overview(dir, most, isGlance);
  }

  override adopt(changes: ChangeSet, shelves?: ReadonlyMap<string, Shelf>): Promise<void> {
    return this.adopting(shelves, () => this.inner.adopt(changes, shelves));
  }

  override adoptState(state: TreeState): Promise<void> {
    return this.adopting(state.shelves, () => this.inner.adoptState(state));
  }

  async getMeta(path: string): Promise<FileMeta | null> {
    const target = normalizePath(path);
    if (this.access(target) === "none") throw new AccessError(`${target} is not readable`);
    await this.settled();
    const stat = await this.lookup(target);
    const meta = stat && metaOf(await this.record(META_SHELF, target));
    if (!meta) return null;
    const { metadata, provenance, createdAt, updatedAt } = meta;
    const embeddingStatus = await this.statusOf(target, stat, meta);
    return structuredClone({ path: target, metadata, provenance, embeddingStatus, createdAt, updatedAt });
  }

  async setMeta(path: string, patch: Partial<Metadata>, provenance?: Provenance): Promise<void> {
    assertPatch(patch);
    await this.update(path, async (meta) => patched(meta, patch, provenance ?? this.settings.defaultProvenance?.()));
  }

  async linksFor(kind: Link["kind"], id: string): Promise<Array<{ path: string; relation?: string }>> {
    await this.settled();
    return (await this.linking(kind, id))
      .filter(([path]) => this.access(path) !== "none")
      .flatMap(([path, { metadata }]) =>
        metadata.links
          .filter((link) => link.kind === kind && link.id === id)
          .map(({ relation }) => (relation === undefined ? { path } : { path, relation })),
      );
  }

  async replaceLinkTarget(kind: Link["kind"], from: string, to: string, provenance?: Provenance): Promise<number> {
    assertString("the new id", to);
    return this.inTurn(async () => {
      const affected = await this.linking(kind, from);
      assertRelinkable(
        affected.map(([path]) => path),
        (path) => this.access(path),
      );
      const by = provenance ?? this.settings.defaultProvenance?.();
      const records = affected.map(([path, meta]) => {
        const links = relinked(meta.metadata.links, kind, from, to);
        return metaChange(path, patched(meta, { links }, by));
      });
      await this.inner.apply({ records });
      return records.length;
    });
  }

  protected recordsFor(files: readonly FileChange[]): Promise<RecordChange[]> {
    const unattributed = (): Provenance => ({ source: "vfs", actor: "unknown", timestamp: new Date().toISOString() });
    return followChanges(this.inner, files, this.settings.defaultProvenance ?? unattributed);
  }

  /** Changes the record of a path that exists and is writable. */
  protected update(path: string, change: (meta: MetaRecord, target: string) => Promise<MetaRecord>): Promise<void> {
    return this.inTurn(async () => {
      const target = normalizePath(path);
      await this.assertWritable(target);
      const stat = await this.lookup(target);
      if (!stat) throw notFound(target);
      const meta = metaOf(await this.record(META_SHELF, target)) ?? newRecord([], stat.mtime || Date.now());
      await this.inner.apply({ records: [metaChange(target, await change(meta, target))] });
    });
  }

  /** A vector is fresh only for the content that it was made from, however the file was changed since. */
  protected async statusOf(path: string, stat: VfsStat, meta: MetaRecord | undefined): Promise<EmbeddingStatus> {
    if (meta?.embeddingStatus !== "fresh" || !meta.embedded) return meta?.embeddingStatus ?? "missing";
    return stat.kind === "file" && (await this.index.hashOf(path, stat)) === meta.embedded ? "fresh" : "stale";
  }

  /** Resolves once the records reflect every change made before the call. */
  protected settled(): Promise<void> {
    return this.inTurn(async () => {});
  }

  protected inTurn<T>(job: () => Promise<T>): Promise<T> {
    return this.turns.take(async () => {
      if (!this.isMigrated) await migrateSidecar(this.inner, this.settings.sidecarPath);
      this.isMigrated = true;
      return job();
    });
  }

  /** The files with a link, hidden ones included, sorted by path. */
  private async linking(kind: Link["kind"], id: string): Promise<Array<[string, MetaRecord]>> {
    assertOneOf("a link's kind", kind, LINK_KINDS);
    assertString("a link's id", id);
    const found: Array<[string, MetaRecord]> = [];
    for (const [path, record] of [...(await this.records(META_SHELF))]) {
      const meta = metaOf(record);
      if (!meta?.metadata.links.some((link) => link.kind === kind && link.id === id)) continue;
      if (this.access(path) === "none" || (await this.lookup(path))) found.push([path, meta]);
    }
    return found.sort(([a], [b]) => (a < b ? -1 : 1));
  }

  private adopting(shelves: ReadonlyMap<string, Shelf> | undefined, adopt: () => Promise<void>): Promise<void> {
    return this.turns.take(async () => {
      if (shelves?.has(LOOSE_FILES) || !isSystemPath(this.settings.sidecarPath)) this.isMigrated = false;
      await this.passDown(() => true, adopt);
    });
  }

  private async passDown(isOwn: (path: string) => boolean, change: () => Promise<void>): Promise<void> {
    this.isOwn = isOwn;
    try {
      await change();
    } finally {
      this.isOwn = undefined;
    }
  }

  private hear(paths: readonly string[]): void {
    this.index.forget(paths);
    const others = paths.filter((path) => !this.isOwn?.(path));
    if (others.length === 0) return;
    const tidy = async (): Promise<void> => {
      const records = await dropOrphans(this.inner, others);
      if (records.length > 0) await this.inner.apply({ records });
    };
    // If this fails a record stays behind, which every reader ignores because its file is gone.
    this.turns.take(tidy).catch(() => {});
  }
}

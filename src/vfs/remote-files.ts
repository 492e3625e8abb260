import { codeOf, notFound } from "../support/errors.js";
import { mapPaced, pace } from "../support/pace.js";
import { PathIndex } from "./path-index.js";
import { ancestors, isNormalPath, isSystemPath } from "./paths.js";
import type { Backing } from "./record-files.js";
import type { VfsEntry, VfsStat } from "./types.js";

/** Any store of bytes by key. */
export interface RemoteStore {
  get(key: string): Promise<Uint8Array | null | undefined>;
  put(key: string, bytes: Uint8Array): Promise<unknown>;
  /** Writes what `change` makes of the object as it is, and starts again if another writer comes between. */
  update?(key: string, change: (current: Uint8Array | null) => Promise<Uint8Array>): Promise<unknown>;
  /** May be called for a key that is absent. */
  delete(key: string): Promise<unknown>;
  /** Every object whose key starts with the prefix. */
  list(prefix: string): Promise<ReadonlyArray<{ key: string; size: number; mtime?: number | undefined }>>;
}

export interface RemoteSettings {
  prefix: string;
  maxCacheBytes: number;
  deleteConcurrency: number;
}

/** A store's objects as files. Their shape is listed once, and recently used contents are kept. */
export class RemoteFiles implements Backing {
  private readonly store: RemoteStore;
  private readonly settings: RemoteSettings;
  private readonly index = new PathIndex<{ size: number; mtime: number }>((file) => file.size);
  /** Directories that have an object of their own. */
  private readonly marked = new Set<string>();
  /** Least recently used first. */
  private readonly cache = new Map<string, Uint8Array>();
  private cachedBytes = 0;
  private systemBytes = 0;

  constructor(store: RemoteStore, settings: RemoteSettings) {
    this.store = store;
    this.settings = settings;
  }

  /** A key that no path can name is left out, and so is a file that has the name of a directory. */
  async load(): Promise<void> {
    const { prefix } = this.settings;
    for (const { key, size, mtime } of await this.store.list(prefix)) {
      await pace();
      const path = `/${key.slice(prefix.length).replace(/\/$/, "")}`;
      if (!key.startsWith(prefix) || !isNormalPath(path)) continue;
      const isMarker = key.endsWith("/");
      for (const dir of [...ancestors(path), ...(isMarker ? [path] : [])]) {
        if (this.index.files.has(dir)) this.forget(dir);
        this.index.mkdir(dir);
      }
      if (isMarker) this.marked.add(path);
      else if (!this.index.kindOf(path)) this.note(path, size, Number(mtime ?? 0));
    }
  }

  async stat(path: string): Promise<VfsStat | null> {
    return this.index.stat(path);
  }

  async list(path: string): Promise<VfsEntry[]> {
    return this.index.children(path);
  }

  /** Without bookkeeping. */
  async totalSize(): Promise<number> {
    return this.index.totalSize - this.systemBytes;
  }

  async read(path: string): Promise<Uint8Array> {
    const file = this.index.file(path);
    const bytes = this.cache.get(path) ?? (await this.store.get(this.keyOf(path)));
    if (!bytes) throw notFound(path);
    if (this.index.files.get(path) === file) this.remember(path, bytes);
    return bytes;
  }

  async write(path: string, bytes: Uint8Array): Promise<void> {
    await this.store.put(this.keyOf(path), bytes);
    this.note(path, bytes.byteLength, Date.now());
    this.remember(path, bytes);
  }

  /** Like `write`, on a store that has `update`. If `change` throws, the file is known as it was found. */
  async update(path: string, change: (current: Uint8Array | null) => Promise<Uint8Array>): Promise<void> {
    const last: { made?: Uint8Array } = {};
    const keep = (bytes: Uint8Array): void => {
      this.note(path, bytes.byteLength, Date.now());
      this.remember(path, bytes);
    };
    await this.store.update?.(this.keyOf(path), async (current) => {
      last.made = await change(current).catch((error: unknown) => {
        if (current) keep(current);
        throw error;
      });
      return last.made;
    });
    if (last.made) keep(last.made);
  }

  get prefix(): string {
    return this.settings.prefix;
  }

  get canUpdate(): boolean {
    return typeof this.store.update === "function";
  }

  /** The file as it is in the store now, whatever the cache has. */
  async readAfresh(path: string): Promise<Uint8Array | undefined> {
    this.evict(path);
    return this.read(path).catch((error: unknown) =>
      codeOf(error) === "not_found" ? undefined : Promise.reject(error),
    );
  }

  cached(path: string): Uint8Array | undefined {
    return this.cache.get(path);
  }

  async mkdir(path: string): Promise<void> {
    if (this.index.kindOf(path)) return;
    await this.store.put(`${this.keyOf(path)}/`, new Uint8Array());
    this.index.mkdir(path);
    this.marked.add(path);
  }

  async rm(path: string): Promise<void> {
    const remove = async (at: string): Promise<void> => {
      if (this.index.files.has(at)) {
        await this.store.delete(this.keyOf(at));
        this.forget(at);
      } else if (this.marked.has(at)) {
        await this.store.delete(`${this.keyOf(at)}/`);
        this.marked.delete(at);
      }
    };
    await mapPaced(this.index.subtree(path), remove, this.settings.deleteConcurrency);
    this.index.remove(path);
  }

  clearCache(): void {
    this.cache.clear();
    this.cachedBytes = 0;
  }

  private keyOf(path: string): string {
    return this.settings.prefix + path.slice(1);
  }

  private note(path: string, size: number, mtime: number): void {
    this.forget(path);
    this.index.put(path, { size, mtime });
    if (isSystemPath(path)) this.systemBytes += size;
  }

  private forget(path: string): void {
    if (isSystemPath(path)) this.systemBytes -= this.index.files.get(path)?.size ?? 0;
    this.index.remove(path);
    this.evict(path);
  }

  private remember(path: string, bytes: Uint8Array): void {
    const { maxCacheBytes } = this.settings;
    this.evict(path);
    if (maxCacheBytes === 0 || bytes.byteLength > maxCacheBytes) return;
    this.cache.set(path, bytes);
    this.cachedBytes += bytes.byteLength;
    for (const oldest of this.cache.keys()) {
      if (this.cachedBytes <= maxCacheBytes) break;
      this.evict(oldest);
    }
  }

  private evict(path: string): void {
    this.cachedBytes -= this.cache.get(path)?.byteLength ?? 0;
    this.cache.delete(path);
  }
}

import { assertCount, assertKeys, assertString } from "../support/options.js";
import type { TreeState } from "./changes.js";
import { RemoteFiles, type RemoteStore } from "./remote-files.js";
import type { CaptureOptions } from "./tree.js";
import { WriteThroughTree } from "./write-through.js";

export interface CachedRemoteOptions {
  /** Put before every key, exactly as given: end it with `/`. */
  prefix?: string;
  /** Whether to keep recently used contents in memory. Default true. */
  cacheContent?: boolean;
  /** Default 32 MiB. */
  maxCacheBytes?: number;
  /** Default 16. */
  deleteConcurrency?: number;
}

/** A tree whose files are a store's objects. Make one with `cachedRemote`. */
export class CachedRemoteFs extends WriteThroughTree {
  private readonly remote: RemoteFiles;

  private constructor(remote: RemoteFiles) {
    super(remote);
    this.remote = remote;
  }

  static async open(store: RemoteStore, options: CachedRemoteOptions = {}): Promise<CachedRemoteFs> {
    const missing = (["get", "put", "delete", "list"] as const).filter((name) => typeof store?.[name] !== "function");
    if (missing.length > 0)
      throw new TypeError(`cachedRemote takes a store, got a value without ${missing.join(", ")}`);
    assertKeys("cachedRemote", options, ["prefix", "cacheContent", "maxCacheBytes", "deleteConcurrency"]);
    const { prefix = "", cacheContent = true, maxCacheBytes = 32 * 1024 * 1024, deleteConcurrency = 16 } = options;
    assertString("prefix", prefix);
    assertCount("maxCacheBytes", maxCacheBytes);
    assertCount("deleteConcurrency", deleteConcurrency, 1);
    const remote = new RemoteFiles(store, {
      prefix,
      maxCacheBytes: cacheContent ? maxCacheBytes : 0,
      deleteConcurrency,
    });
    await remote.load();
    return new CachedRemoteFs(remote);
  }

  /** Frees the cached contents. The listing stays. */
  clearCache(): void {
    this.remote.clearCache();
  }

  override totalSize(): Promise<number> {
    return this.remote.totalSize();
  }

  override isShared(): boolean {
    return true;
  }

  override async capture(options?: CaptureOptions): Promise<TreeState> {
    return options?.whole ? super.capture(options) : { files: new Map(), dirs: new Set(), shelves: new Map() };
  }
}

/**
 * A tree that writes through to an object store. It lists the store once, and the last writer wins.
 *
 * @example await cachedRemote(s3Store({ bucket: "agents" }), { prefix: "memory/ada/" })
 */
export function cachedRemote(store: RemoteStore, options: CachedRemoteOptions = {}): Promise<CachedRemoteFs> {
  return CachedRemoteFs.open(store, options);
}

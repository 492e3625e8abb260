import { codeOf, PathError } from "../support/errors.js";
import { assertCount, assertKeys, assertString } from "../support/options.js";
import type { FileEntry, TreeState } from "./changes.js";
import { Content, type Incoming, sha256 } from "./content.js";
import { mergeContents } from "./merge/contents.js";
import { dirname, isSystemPath, isUnder } from "./paths.js";
import { RemoteFiles, type RemoteStore } from "./remote-files.js";
import type { CaptureOptions } from "./tree.js";
import { WriteThroughTree } from "./write-through.js";

export interface CachedRemoteOptions {
  /** A folder in the store, such as "memory/ada". */
  prefix?: string;
  /** Puts `prefix` before each key as it is, with no `/` after it. By default, only if it has such files already. */
  exactPrefix?: boolean;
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
  /** The version of each file that was last read or written here. It has an `incoming` if the writer has yet to see it. */
  private readonly known = new Map<string, { hash: string; incoming?: Incoming | undefined }>();

  private constructor(remote: RemoteFiles) {
    super(remote);
    this.remote = remote;
  }

  static async open(store: RemoteStore, options: CachedRemoteOptions = {}): Promise<CachedRemoteFs> {
    const missing = (["get", "put", "delete", "list"] as const).filter((name) => typeof store?.[name] !== "function");
    if (missing.length > 0)
      throw new TypeError(`cachedRemote takes a store, got a value without ${missing.join(", ")}`);
    assertKeys("cachedRemote", options, [
      "prefix",
      "exactPrefix",
      "cacheContent",
      "maxCacheBytes",
      "deleteConcurrency",
    ]);
    const { prefix = "", cacheContent = true, maxCacheBytes = 32 * 1024 * 1024, deleteConcurrency = 16 } = options;
    assertString("prefix", prefix);
    assertCount("maxCacheBytes", maxCacheBytes);
    assertCount("deleteConcurrency", deleteConcurrency, 1);
    const isExact =
      prefix === "" || prefix.endsWith("/") || (options.exactPrefix ?? (await wasUsedExactly(store, prefix)));
    const remote = new RemoteFiles(store, {
      prefix: isExact ? prefix : `${prefix}/`,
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

  override async open(path: string): Promise<FileEntry> {
    const entry = await super.open(path);
    if (!this.remote.canUpdate) return entry;
    const [hash, last] = [await entry.content.hash(), this.known.get(path)];
    const known = last?.hash === hash ? last : { hash, incoming: last && { lastSeen: null, isSeen: false } };
    this.known.set(path, known);
    entry.content.incoming = known.incoming;
    return entry;
  }

  /** Merges with what another writer has stored since the file was read here, or else refuses. */
  protected override async store(path: string, ours: Content): Promise<void> {
    if (!this.remote.canUpdate) return super.store(path, ours);
    const known = this.known.get(path);
    if (known?.incoming && !known.incoming.isSeen && ours.incoming !== known.incoming) throw changedByAnother(path);
    const [isListed, held] = [(await this.lookup(path)) !== null, this.remote.cached(path)];
    const base = held ? Content.owning(held) : null;
    let stored = ours;
    await this.remote.update(path, async (current) => {
      // A file that was never read here is simply replaced.
      const isAsKnown = !current || (known ? (await sha256(current)) === known.hash : isListed);
      const canMerge = !known || (await base?.hash()) === known.hash;
      const merged = isAsKnown
        ? ours
        : canMerge && (await mergeContents(path, { base, theirs: Content.owning(current), ours }));
      if (!merged) {
        this.known.set(path, known ?? { hash: "" });
        throw changedByAnother(path);
      }
      stored = merged;
      return merged.copy();
    });
    ours.appendedFrom = undefined;
    const incoming = stored === ours ? known?.incoming : { lastSeen: null, isSeen: false };
    this.known.set(path, { hash: await stored.hash(), incoming });
  }

  protected override async remove(root: string): Promise<void> {
    const inside = [...this.known].filter(([path]) => isUnder(path, root));
    for (const [path, { hash, incoming }] of inside) {
      const current = await this.remote.readAfresh(path);
      if (current && (incoming?.isSeen === false || (await sha256(current)) !== hash)) throw changedByAnother(path);
    }
    // So that `wasUsedExactly` still knows it once its last such file has gone.
    if (/[^/]$/.test(this.remote.prefix)) await this.remote.mkdir("/.env");
    await super.remove(root);
    for (const [path] of inside) this.known.delete(path);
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
 * Release 0.1.0 stored /a.md under the prefix "ada" as "adaa.md". Keys such as "adam/a.md" don't show that it did,
 * since they may be a neighbour's folder, unless the prefix ends in a separator of its own, as "ada-" does.
 */
async function wasUsedExactly(store: RemoteStore, prefix: string): Promise<boolean> {
  if ((await store.list(`${prefix}/`)).length > 0) return false;
  // Credentials may be good for the folder alone.
  const near = await store.list(prefix).catch((error) => (codeOf(error) === "denied" ? [] : Promise.reject(error)));
  const paths = near.filter(({ key }) => key.startsWith(prefix)).map(({ key }) => `/${key.slice(prefix.length)}`);
  const hasSeparator = /[^\p{L}\p{N}]$/u.test(prefix);
  return paths.some((path) => path !== "/" && (hasSeparator || dirname(path) === "/" || isSystemPath(path)));
}

function changedByAnother(path: string): PathError {
  return new PathError(`${path} was changed by another writer. Read it again, then make your change.`, "changed");
}

/**
 * A tree that writes through to an object store, which it lists once. On our stores, no write replaces another unseen.
 *
 * @example await cachedRemote(s3Store({ bucket: "agents" }), { prefix: "memory/ada/" })
 */
export function cachedRemote(store: RemoteStore, options: CachedRemoteOptions = {}): Promise<CachedRemoteFs> {
  return CachedRemoteFs.open(store, options);
}

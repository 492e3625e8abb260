import { notFound } from "../../src/support/errors.js";

export interface ByteRange {
  readonly offset: number;
  /** At least 1. */
  readonly size: number;
}

export interface ListedObject {
  key: string;
  size: number;
  mtime: number;
}

export interface TaggedBytes {
  bytes: Uint8Array;
  /** What `swap` must be given to replace these bytes. */
  tag: string;
}

/** Where workspaces are kept: a `directoryStore` or an `s3Store`. Either can also back `cachedRemote`. */
export abstract class ObjectStore {
  /** The directory, or `s3://bucket/prefix`. */
  abstract readonly location: string;

  /** `null` only if the object is certainly absent. A range that runs past the end comes back short. */
  abstract read(key: string, range?: ByteRange): Promise<Uint8Array | null>;
  /** Atomic, and durable once it resolves. */
  abstract put(key: string, bytes: Uint8Array): Promise<void>;
  abstract list(prefix: string): Promise<ListedObject[]>;
  /** The names one level below a prefix that ends with `/`. */
  abstract folders(prefix: string): Promise<string[]>;
  /** Absent keys are no error. */
  abstract deleteAll(keys: readonly string[]): Promise<void>;

  /** Reads an object that `swap` wrote. */
  abstract readTagged(key: string): Promise<TaggedBytes | null>;
  /**
   * Compare-and-set; a `null` tag means "only if absent". Returns the new tag, or `null` if it was refused. A write
   * whose reply was lost looks refused too, or throws, so only reading back tells.
   */
  abstract swap(key: string, bytes: Uint8Array, tag: string | null): Promise<string | null>;
  /** Names the server, if its `swap` has to be tried before it is trusted. */
  abstract server(): Promise<string | undefined>;

  async get(key: string): Promise<Uint8Array> {
    const bytes = await this.read(key);
    if (!bytes) throw notFound(`${this.location}/${key}`);
    return bytes;
  }

  delete(key: string): Promise<void> {
    return this.deleteAll([key]);
  }
}

import { notFound } from "../../src/support/errors.js";
import { StoreError } from "../errors.js";
import { backOff } from "../pace.js";

/** With the back-off between them, about a minute of losing to other writers. */
export const MAX_CONTESTED_TRIES = 250;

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

export interface Replaceable {
  bytes: Uint8Array | null;
  /** Writes only if the object is still as it was read. "unsure" is a refusal after a request whose reply was lost. */
  replace(bytes: Uint8Array): Promise<"written" | "refused" | "unsure">;
}

/** Where workspaces are kept: a `directoryStore` or an `s3Store`. Either can also back `cachedRemote`. */
export abstract class ObjectStore {
  /** The directory, or `s3://bucket/prefix`. */
  abstract readonly location: string;

  /** `null` only if the object is certainly absent. A range that runs past the end comes back short. */
  abstract read(key: string, range?: ByteRange, signal?: AbortSignal): Promise<Uint8Array | null>;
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

  /** Whether a pack would not fit. */
  async isFull(): Promise<boolean> {
    return false;
  }

  /** Gives up room that was held back for a full store. */
  async makeRoom(_amount: "some" | "all"): Promise<void> {}

  /** Replaces an object that `put` wrote with what `change` makes of it, unless another writer comes between. */
  async update(key: string, change: (current: Uint8Array | null) => Promise<Uint8Array>): Promise<void> {
    let sent: Uint8Array | undefined;
    for (let attempt = 1; attempt <= MAX_CONTESTED_TRIES; attempt++) {
      const { bytes, replace } = await this.readToReplace(key);
      if (sent && bytes && Buffer.compare(bytes, sent) === 0) return;
      const next = await change(bytes);
      const outcome = await replace(next);
      if (outcome === "written") return;
      sent = outcome === "unsure" ? next : undefined;
      await backOff(attempt);
    }
    throw new StoreError(
      `${this.location}/${key} was changed by others ${MAX_CONTESTED_TRIES} times running. Try again.`,
      "unavailable",
    );
  }

  protected abstract readToReplace(key: string): Promise<Replaceable>;

  async get(key: string): Promise<Uint8Array> {
    const bytes = await this.read(key);
    if (!bytes) throw notFound(`${this.location}/${key}`);
    return bytes;
  }

  delete(key: string): Promise<void> {
    return this.deleteAll([key]);
  }
}

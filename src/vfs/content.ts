import { eachPiece, PIECE_BYTES, pace } from "../support/pace.js";

type Fetch = (signal?: AbortSignal) => Promise<Uint8Array>;

/** Marks another writer's version of a file. Until it is read, a write over it is based on the version before. */
export interface Incoming {
  /** Null if the file was not there. */
  lastSeen: Content | null;
  isSeen: boolean;
}

/**
 * A file's bytes as an immutable value. Copies, checkpoints and undo steps share one by reference, and a stored
 * one is fetched when it is first read.
 */
export class Content {
  readonly size: number;
  /** Passed on to a content that an append or an edit makes from this one. */
  incoming: Incoming | undefined;
  /** Until it is saved: the offset from which all its bytes were appended. Two appends never count as one. */
  appendedFrom: number | undefined;
  private readonly source: Uint8Array | Fetch;
  private digest: string | undefined;

  private constructor(size: number, source: Uint8Array | Fetch, digest?: string) {
    this.size = size;
    this.source = source;
    this.digest = digest;
  }

  /** Takes the bytes over: the caller must hold the only reference, and drop it. */
  static owning(bytes: Uint8Array): Content {
    return new Content(bytes.byteLength, bytes);
  }

  static copyOf(data: Uint8Array | string): Content {
    return Content.owning(typeof data === "string" ? new TextEncoder().encode(data) : new Uint8Array(data));
  }

  /** Takes bytes over, or encodes text while letting the event loop turn. */
  static async taking(data: string | Uint8Array): Promise<Content> {
    return typeof data === "string" ? Content.ofText(data) : Content.owning(data);
  }

  private static async ofText(text: string): Promise<Content> {
    if (text.length <= PIECE_BYTES) return Content.copyOf(text);
    const bytes = new Uint8Array(Buffer.byteLength(text));
    for (let from = 0, to = 0; to < bytes.length; ) {
      await pace();
      // It stops before a character that would not fit whole, so no surrogate pair is cut.
      const { read, written } = new TextEncoder().encodeInto(
        text.slice(from, from + PIECE_BYTES + 2),
        bytes.subarray(to, to + PIECE_BYTES),
      );
      from += read;
      to += written;
    }
    return Content.owning(bytes);
  }

  /** Bytes kept elsewhere. `fetch` is called on every read, so it does its own caching. */
  static stored(size: number, sha256: string, fetch: Fetch): Content {
    return new Content(size, fetch, sha256);
  }

  /** The shared bytes. Never change them or hand them to a caller: use `copy` for that. */
  async bytes(signal?: AbortSignal): Promise<Uint8Array> {
    return typeof this.source === "function" ? this.source(signal) : this.source;
  }

  /** Notes that a writer is being shown this version, so that what it writes next is based on it. */
  seen(): this {
    if (this.incoming) this.incoming.isSeen = true;
    return this;
  }

  /** Whether appends alone can have made it from `base`, or from no file. */
  isAppendedTo(base: Content | null): boolean {
    const size = base?.size ?? 0;
    return this.appendedFrom !== undefined && this.appendedFrom <= size && size <= this.size;
  }

  async copy(signal?: AbortSignal): Promise<Uint8Array> {
    const bytes = await this.bytes(signal);
    const copy = new Uint8Array(bytes.length);
    await eachPiece(bytes, (piece, at) => copy.set(piece, at));
    return copy;
  }

  /** The shared bytes, if they are in memory. */
  get held(): Uint8Array | undefined {
    return typeof this.source === "function" ? undefined : this.source;
  }

  /** Whether both are in memory and equal. */
  sameBytes(other: Content): boolean {
    return this.held !== undefined && other.held !== undefined && Buffer.compare(this.held, other.held) === 0;
  }

  /** The SHA-256 in hex, if it is known without work. */
  get knownHash(): string | undefined {
    return this.digest;
  }

  async hash(): Promise<string> {
    this.digest ??= await sha256(await this.bytes());
    return this.digest;
  }

  async equals(other: Content): Promise<boolean> {
    return this === other || (this.size === other.size && (await this.hash()) === (await other.hash()));
  }
}

export async function sha256(bytes: Uint8Array): Promise<string> {
  // Loading node:crypto costs a few milliseconds that a cold start need not pay.
  const crypto = process.getBuiltinModule("node:crypto");
  if (bytes.byteLength <= PIECE_BYTES) return crypto.hash("sha256", bytes);
  // Handing it to the thread pool would first copy it whole.
  const hash = crypto.createHash("sha256");
  await eachPiece(bytes, (piece) => hash.update(piece));
  return hash.digest("hex");
}

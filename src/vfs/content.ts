import { eachPiece, PIECE_BYTES, pace } from "../support/pace.js";
import { HashProgress } from "./hash-progress.js";

/** So many of a stored file's first and last bytes can be read without fetching any of its chunks. */
export const EDGE_BYTES = 64;
const NO_STARTS: readonly string[] = [];

type Fetch = (signal?: AbortSignal) => Promise<Uint8Array>;

/** Bytes that are kept elsewhere and can be read in part. */
export interface ByteSource {
  /** Exactly the bytes of a range, in order. A piece is at most about a megabyte, and nobody changes it. */
  pieces(from: number, to: number, signal?: AbortSignal): AsyncIterable<Uint8Array>;
  /** The hash of all of it, if that was kept. */
  hashed?(signal?: AbortSignal): Promise<HashProgress | undefined>;
  /** In order, as far as its lines were counted. */
  lineMarks?(signal?: AbortSignal): Promise<readonly LineMark[]>;
}

/** How many lines have ended before an offset. */
export interface LineMark {
  readonly offset: number;
  readonly lines: number;
}

interface Range {
  from?: number;
  to?: number;
  signal?: AbortSignal | undefined;
}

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
  /** The hashes of contents that it was made from by appends, the latest first. */
  starts = NO_STARTS;
  /** The hash of some start of it, from which its own can be found without reading that start. */
  hashed: HashProgress | undefined;
  /** Whether a writer has been given its bytes, in this process. */
  isShown = false;
  /** Whether it came from a store, and not from a writer. */
  isStored = false;
  /** May be replaced by another with the same bytes, to free memory. */
  source: Uint8Array | Fetch | ByteSource;
  private digest: string | undefined;

  private constructor(size: number, source: Uint8Array | Fetch | ByteSource, digest?: string) {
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
  static stored(size: number, sha256: string, fetch: Fetch | ByteSource): Content {
    const content = new Content(size, fetch, sha256);
    content.isStored = true;
    return content;
  }

  static streamed(size: number, source: ByteSource, sha256?: string): Content {
    return new Content(size, source, sha256);
  }

  /** The shared bytes, or a range of them, a piece at a time. The event loop turns between pieces. */
  async *pieces({ from = 0, to = this.size, signal }: Range = {}): AsyncGenerator<Uint8Array> {
    const { source } = this;
    const end = Math.min(to, this.size);
    if (from >= end) return;
    const parts =
      "pieces" in source ? source.pieces(from, end, signal) : [(await this.bytes(signal)).subarray(from, end)];
    for await (const part of parts) {
      for (let at = 0; at < part.length; at += PIECE_BYTES) {
        await pace();
        signal?.throwIfAborted();
        yield part.subarray(at, at + PIECE_BYTES);
      }
    }
  }

  /** A range of the shared bytes, as far as there are any. */
  async slice(from: number, to: number, signal?: AbortSignal): Promise<Uint8Array> {
    if (!this.isStreamed) return (await this.bytes(signal)).subarray(from, to);
    const bytes = new Uint8Array(Math.max(0, Math.min(to, this.size) - from));
    let at = 0;
    for await (const piece of this.pieces({ from, to, signal })) {
      bytes.set(piece, at);
      at += piece.length;
    }
    return bytes;
  }

  /** A range of it as a content of its own, as far as there are bytes. */
  section(start: number, end: number): Content {
    return Content.streamed(Math.max(0, Math.min(end, this.size) - start), {
      pieces: (from, to, signal) => this.pieces({ from: start + from, to: start + to, signal }),
    });
  }

  /** The shared bytes. Never change them or hand them to a caller: use `copy` for that. */
  async bytes(signal?: AbortSignal): Promise<Uint8Array> {
    const { source } = this;
    if ("pieces" in source) return this.slice(0, this.size, signal);
    return typeof source === "function" ? source(signal) : source;
  }

  /** Notes that a writer is being shown this version, so that what it writes next is based on it. */
  seen(): this {
    this.isShown = true;
    if (this.incoming) this.incoming.isSeen = true;
    return this;
  }

  /** Whether appends alone can have made it from `base`, or from no file. */
  isAppendedTo(base: Content | null): boolean {
    const size = base?.size ?? 0;
    return this.appendedFrom !== undefined && this.appendedFrom <= size && size <= this.size;
  }

  async copy(signal?: AbortSignal): Promise<Uint8Array> {
    if (this.isStreamed) return this.bytes(signal);
    const bytes = await this.bytes(signal);
    const copy = new Uint8Array(bytes.length);
    await eachPiece(bytes, (piece, at) => copy.set(piece, at));
    return copy;
  }

  /** The shared bytes, if they are in memory. */
  get held(): Uint8Array | undefined {
    return ArrayBuffer.isView(this.source) ? this.source : undefined;
  }

  /** Whether a part of it can be read without the rest being in memory. */
  get isStreamed(): boolean {
    return "pieces" in this.source;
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
    this.digest ??= await (this.held ? sha256(this.held) : this.hashInPieces());
    return this.digest;
  }

  async lineMarks(signal?: AbortSignal): Promise<readonly LineMark[]> {
    return ("pieces" in this.source && (await this.source.lineMarks?.(signal))) || [];
  }

  async hashedSoFar(signal?: AbortSignal): Promise<HashProgress | undefined> {
    this.hashed ??= "pieces" in this.source ? await this.source.hashed?.(signal) : undefined;
    return this.hashed;
  }

  /** The hash of all of it, in the form that an append can go on from. */
  async hashAll(): Promise<HashProgress> {
    let hashed = (await this.hashedSoFar()) ?? HashProgress.NONE;
    for await (const piece of this.pieces({ from: hashed.size })) hashed = hashed.after(piece);
    this.hashed = hashed;
    return hashed;
  }

  private async hashInPieces(): Promise<string> {
    if (this.starts.length > 0) return (await this.hashAll()).digest();
    return hashOfPieces(this.pieces());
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

export async function hashOfPieces(pieces: AsyncIterable<Uint8Array>): Promise<string> {
  const hash = process.getBuiltinModule("node:crypto").createHash("sha256");
  for await (const piece of pieces) hash.update(piece);
  return hash.digest("hex");
}

// Contents that are too large for memory wait on the host's disk.
import type { FileHandle } from "node:fs/promises";
import { eachPiece, PIECE_BYTES } from "../support/pace.js";
import { type ByteSource, Content } from "./content.js";

/** Up to this size a content is kept in memory. */
const HELD_BYTES = 4 * 1024 * 1024;
/** Copying this much at once takes about as long as the event loop may be held. */
export const COPIED_BYTES: number = 32 * 1024 * 1024;

/** So much waits to be written while more is fetched, and then goes in one call. */
const WRITTEN_BYTES = 4 * 1024 * 1024;

const disk = (): typeof import("node:fs/promises") => process.getBuiltinModule("node:fs/promises");

const unused = new FinalizationRegistry<FileHandle>((handle) => void handle.close().catch(() => {}));

/** An open file that has no name, so the system frees it when nothing refers to it or the process ends, even by a kill. */
export class ScratchFile {
  size: number;
  private readonly handle: FileHandle;

  private constructor(handle: FileHandle, size: number) {
    this.handle = handle;
    this.size = size;
    unused.register(this, handle);
  }

  static create(): Promise<ScratchFile> {
    const name = `workbench-${process.getBuiltinModule("node:crypto").randomUUID()}`;
    const path = process.getBuiltinModule("node:path").join(process.getBuiltinModule("node:os").tmpdir(), name);
    return ScratchFile.taking(path, "wx+");
  }

  /** Takes a file's name away. */
  static async taking(path: string, flags = "r"): Promise<ScratchFile> {
    const handle = await disk().open(path, flags, 0o600);
    const file = new ScratchFile(handle, (await handle.stat()).size);
    await disk().unlink(path);
    return file;
  }

  /** Gives the offset at which the bytes were put. */
  async add(bytes: Uint8Array): Promise<number> {
    const offset = this.size;
    this.size += bytes.length;
    for (let at = 0; at < bytes.length; ) {
      at += (await this.handle.write(bytes, at, bytes.length - at, offset + at)).bytesWritten;
    }
    return offset;
  }

  /** What is there from an offset on. */
  from(offset: number): ByteSource {
    return { pieces: (from, to, signal) => this.read(offset + from, offset + to, signal) };
  }

  /** Frees it now, for a file that no content was made of. */
  close(): Promise<void> {
    return this.handle.close();
  }

  private async *read(from: number, to: number, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
    for (let at = from; at < to; ) {
      signal?.throwIfAborted();
      const piece = Buffer.allocUnsafeSlow(Math.min(PIECE_BYTES, to - at));
      const { bytesRead } = await this.handle.read(piece, 0, piece.length, at);
      if (bytesRead === 0) throw new Error("a scratch file was cut short");
      at += bytesRead;
      yield new Uint8Array(piece.buffer, 0, bytesRead);
    }
  }
}

/** A content of bytes that arrive in pieces, which their sender may reuse. `check` is told each size reached. */
async function gathered(pieces: AsyncIterable<Uint8Array>, check: (size: number) => void): Promise<Content> {
  const hash = process.getBuiltinModule("node:crypto").createHash("sha256");
  const waiting: Uint8Array[] = [];
  let [size, file] = [0, undefined as ScratchFile | undefined];
  try {
    for await (const piece of pieces) {
      if (!(piece instanceof Uint8Array)) throw new TypeError(`a stream must give bytes, got ${typeof piece}`);
      size += piece.length;
      check(size);
      await eachPiece(piece, (part) => hash.update(part));
      if (size <= HELD_BYTES) waiting.push(new Uint8Array(piece));
      else {
        file ??= await ScratchFile.create();
        for (const each of [...waiting.splice(0), piece]) await file.add(each);
      }
    }
  } catch (error) {
    await file?.close();
    throw error;
  }
  return file ? Content.streamed(size, file.from(0), hash.digest("hex")) : Content.copyOf(Buffer.concat(waiting));
}

/** A copy of what the host gives, which goes to the disk if it is large. */
export async function copied(
  given: Uint8Array | AsyncIterable<Uint8Array>,
  check: (size: number) => void,
): Promise<Content> {
  if (!(given instanceof Uint8Array)) return gathered(given, check);
  check(given.length);
  return given.length > COPIED_BYTES ? gathered(Content.owning(given).pieces(), check) : Content.copyOf(given);
}

/** Takes over a file on the host's disk, which is then gone from its folder. */
export async function takenFromDisk(path: string): Promise<Content> {
  const file = await ScratchFile.taking(path);
  const content = Content.streamed(file.size, file.from(0));
  if (file.size > HELD_BYTES) return content;
  return Content.owning(await content.bytes().finally(() => file.close()));
}

/** Writes a new file on the host's disk, and leaves none if it fails. */
export async function copyToDisk(content: Content, path: string, signal?: AbortSignal): Promise<void> {
  const handle = await disk().open(path, "wx", 0o600);
  try {
    const out = handle.createWriteStream({ highWaterMark: WRITTEN_BYTES });
    await process.getBuiltinModule("node:stream/promises").pipeline(content.pieces({ signal }), out);
  } catch (error) {
    await disk().rm(path, { force: true });
    throw error;
  } finally {
    await handle.close();
  }
}

import type { Readable, Writable } from "node:stream";
import { asBuffer } from "../../../../support/bytes.js";
import { encodingOf, withCallback } from "../values.js";
import { close, descriptorOf, isOpen, opened, READS, WRITES, write } from "./descriptors.js";
import { access } from "./directories.js";
import { appendFile, decoderFor, writeAt, writeFile } from "./files.js";
import { treePath } from "./paths.js";
import { READ_BYTES, readRange } from "./pieces.js";

export interface StreamOptions {
  /** A descriptor or a file handle, in place of the path. */
  fd?: unknown;
  autoClose?: boolean;
  encoding?: string;
  flags?: string;
  start?: number;
  end?: number;
  highWaterMark?: number;
}

/** As in Node. */
const CHUNK_SIZE = 64 * 1024;

const streams = (): typeof import("node:stream") => require("node:stream");
const settled = (options?: string | StreamOptions): StreamOptions => (typeof options === "object" && options) || {};

/** A stream closes the open file that it was given. */
function closing({ fd, autoClose = true }: StreamOptions): {
  destroy(error: Error | null, done: (error: Error | null) => void): void;
} {
  const descriptor = descriptorOf(fd);
  return {
    destroy(error, done): void {
      if (autoClose && descriptor !== undefined && isOpen(descriptor)) close(descriptor);
      done(error);
    },
  };
}

export function createReadStream(file: unknown, options?: string | StreamOptions): Readable {
  const { fd, start, end = Number.POSITIVE_INFINITY, highWaterMark = CHUNK_SIZE } = settled(options);
  const source = fd == null ? undefined : opened(descriptorOf(fd), "read", READS);
  const path = source?.path ?? treePath(file);
  /** With no `start`, an open file is read from its position, from which `end` then counts too. */
  const cursor = start === undefined ? source : undefined;
  const encoding = encodingOf(options);
  const decode = decoderFor(path, encoding);
  let content: Buffer | string = "";
  let [at, isLast] = [0, false];
  const load = (): void => {
    const done = (start ?? 0) + stream.bytesRead;
    const from = cursor?.position ?? done;
    const bytes = readRange(source?.path ?? path, from, from + Math.min(READ_BYTES, end + 1 - done));
    if (cursor) cursor.position += bytes.length;
    isLast = bytes.length < READ_BYTES;
    [content, at] = [decode(bytes, isLast), 0];
    stream.bytesRead += bytes.length;
  };
  const open = (): void => {
    load();
    queueMicrotask(() => announceOpen(stream));
  };
  const readable = new (streams().Readable)({
    highWaterMark,
    ...closing(settled(options)),
    // The text is decoded by the same rules as readFile, so the stream has only to pass strings on.
    ...(encoding && { encoding: "utf8" }),
    construct: (done) => withCallback(open)(done),
    read(): void {
      try {
        while (at >= content.length && !isLast) load();
      } catch (error) {
        this.destroy(error as Error);
        return;
      }
      const from = at;
      at += highWaterMark;
      if (from >= content.length) this.push(null);
      else if (typeof content !== "string") this.push(content.subarray(from, at));
      else {
        if ((content.codePointAt(at - 1) ?? 0) > 0xffff) at++;
        this.push(content.slice(from, at), "utf8");
      }
    },
  });
  const stream = Object.assign(readable, { path, bytesRead: 0, close: () => readable.destroy() });
  return stream;
}

/** Gathers writes, and passes them to the tree once the script yields. So a stream that is never ended loses nothing. */
export function createWriteStream(file: unknown, options?: string | StreamOptions): Writable {
  const { fd, flags = "w", start, highWaterMark = CHUNK_SIZE } = settled(options);
  const descriptor = descriptorOf(fd);
  const path = descriptor === undefined ? treePath(file) : opened(descriptor, "write", WRITES).path;
  const isInPlace = flags.startsWith("r");
  const appends = flags.includes("a") || (!isInPlace && start === undefined);
  let pending: Buffer[] = [];
  let [scheduled, flushed] = [false, 0];
  const flush = (): void => {
    const [chunks, at] = [pending, (start ?? 0) + flushed];
    flushed = stream.bytesWritten;
    pending = [];
    if (chunks.length === 0) return;
    if (descriptor !== undefined)
      write(descriptor, Buffer.concat(chunks), { position: start === undefined ? null : at });
    else if (appends) appendFile(path, Buffer.concat(chunks));
    else writeAt(path, at, Buffer.concat(chunks));
  };
  const flushLater = (): void => {
    scheduled = false;
    withCallback(flush)((error: Error | null) => error && stream.destroy(error));
  };
  const open = (): void => {
    if (isInPlace || descriptor !== undefined) access(path);
    else writeFile(path, "", { flag: flags });
    queueMicrotask(() => announceOpen(stream));
  };
  const writable = new (streams().Writable)({
    highWaterMark,
    ...closing(settled(options)),
    defaultEncoding: (encodingOf(options) ?? "utf8") as BufferEncoding,
    construct: (done) => withCallback(open)(done),
    write(chunk: Buffer, _encoding, done): void {
      // A copy, because the writer may reuse its buffer once it is told that this write is done.
      pending.push(asBuffer(new Uint8Array(chunk)));
      stream.bytesWritten += chunk.length;
      if (!scheduled) setImmediate(flushLater);
      scheduled = true;
      // An open file may be written to or closed as soon as it is told, so nothing waits then.
      if (descriptor === undefined && stream.bytesWritten - flushed < READ_BYTES) done();
      else withCallback(flush)(done);
    },
    final: (done) => withCallback(flush)(done),
  });
  const stream = Object.assign(writable, { path, bytesWritten: 0, close: (done?: () => void) => writable.end(done) });
  return stream;
}

function announceOpen(stream: Readable | Writable): void {
  stream.emit("open");
  stream.emit("ready");
}

import { asBytes } from "../values.js";
import { access, rename, stat } from "./directories.js";
import type { Stats } from "./entries.js";
import { systemError } from "./errors.js";
import { appendFile, readBytes, truncate, writeAt, writeFile } from "./files.js";
import { treePath, under } from "./paths.js";
import { READ_BYTES, readRange } from "./pieces.js";

interface OpenFile {
  path: string;
  flags: string;
  position: number;
  /** What was last fetched, so that reading in small pieces makes few calls. */
  cached?: { start: number; end: number; version: string; bytes: Uint8Array } | undefined;
}

type Position = number | null | undefined;

/** The flags that allow each. */
export const [READS, WRITES] = [/[r+]/, /[wa+]/];

const openFiles = new Map<unknown, OpenFile>();
/** The first three are the standard streams. */
let nextDescriptor = 3;

export function opened(descriptor: unknown, syscall: string, needs = /./): OpenFile {
  const file = openFiles.get(descriptor);
  if (file && needs.test(file.flags)) return file;
  throw systemError("EBADF", syscall, file?.path ?? String(descriptor));
}

/** Undefined for anything but a descriptor or a file handle, which is then taken to be a path. */
export function descriptorOf(file: unknown): number | undefined {
  const fd = typeof file === "object" && file && "fd" in file ? file.fd : file;
  return typeof fd === "number" ? fd : undefined;
}

export function isOpen(descriptor: number): boolean {
  return openFiles.has(descriptor);
}

/** An open file follows its new name. */
export function renameWithOpenFiles(source: unknown, target: unknown): void {
  rename(source, target);
  const [from, to] = [treePath(source), treePath(target)];
  for (const file of openFiles.values())
    if (file.path === from || file.path.startsWith(under(from, ""))) file.path = to + file.path.slice(from.length);
}

export function open(file: unknown, flags = "r"): number {
  const path = treePath(file);
  if (flags.startsWith("r")) access(path);
  else writeFile(path, "", { flag: flags });
  openFiles.set(nextDescriptor, { path, flags, position: 0 });
  return nextDescriptor++;
}

export function close(descriptor: number): void {
  opened(descriptor, "close");
  openFiles.delete(descriptor);
}

export function fstat(descriptor: number): Stats | undefined {
  return stat(opened(descriptor, "fstat").path);
}

/** Writes are never held back, so there is only the descriptor to check. */
export function fsync(descriptor: number): void {
  opened(descriptor, "fsync");
}

export function ftruncate(descriptor: number, length?: number): void {
  const file = opened(descriptor, "ftruncate");
  if (!WRITES.test(file.flags)) throw systemError("EINVAL", "ftruncate", file.path, "it was opened only for reading");
  truncate(file.path, length);
  file.cached = undefined;
}

/** Node takes these three either one by one or as an object. */
function span(bytes: Uint8Array, [first, ...rest]: unknown[]): { view: Uint8Array; position: Position } {
  const given = typeof first === "object" && first ? first : { offset: first, length: rest[0], position: rest[1] };
  const { offset, length, position } = given as Record<string, Position>;
  const view = bytes.subarray(offset ?? 0, (offset ?? 0) + (length ?? bytes.length));
  return { view, position: position == null || position < 0 ? null : Number(position) };
}

export function read(descriptor: number, buffer: Uint8Array, ...rest: unknown[]): number {
  const file = opened(descriptor, "read", READS);
  const { view, position } = span(asBytes(buffer, "the buffer"), rest);
  const version = JSON.stringify(stat(file.path));
  const start = position ?? file.position;
  let { cached } = file;
  const isThere = cached && start >= cached.start && start + view.length <= cached.end;
  if (!cached || !isThere || cached.version !== version) {
    const end = start + Math.max(view.length, READ_BYTES);
    cached = { start, end, version, bytes: readRange(file.path, start, end) };
  }
  file.cached = cached;
  const piece = cached.bytes.subarray(start - cached.start, start - cached.start + view.length);
  view.set(piece);
  if (position == null) file.position += piece.length;
  return piece.length;
}

export function write(descriptor: number, data: unknown, ...rest: unknown[]): number {
  const file = opened(descriptor, "write", WRITES);
  const { view, position } =
    typeof data === "string"
      ? { view: asBytes(data, "the data", rest[1] as string), position: rest[0] as Position }
      : span(asBytes(data, "the data"), rest);
  const start = position ?? file.position;
  const appends = file.flags.includes("a");
  if (appends) appendFile(file.path, view);
  else if (view.length > 0) writeAt(file.path, start, view);
  file.cached = undefined;
  // Only a read can show where a file that appends stands.
  if (position == null)
    file.position = appends && READS.test(file.flags) ? Number(stat(file.path)?.size) : start + view.length;
  return view.length;
}

/** All that follows the position. */
export function readRest(descriptor: number): Uint8Array {
  const file = opened(descriptor, "read", READS);
  const bytes = readBytes(file.path).subarray(file.position);
  file.position += bytes.length;
  return bytes;
}

export function readv(descriptor: number, buffers: Uint8Array[], position?: Position): number {
  return buffers.reduce(
    (count, buffer) => count + read(descriptor, buffer, { position: position == null ? null : position + count }),
    0,
  );
}

export function writev(descriptor: number, buffers: Uint8Array[], position?: Position): number {
  return write(descriptor, Buffer.concat(buffers.map((each) => asBytes(each, "the data"))), { position });
}

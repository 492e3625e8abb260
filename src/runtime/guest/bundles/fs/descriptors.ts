import { asBytes } from "../values.js";
import { access, stat } from "./directories.js";
import type { Stats } from "./entries.js";
import { systemError } from "./errors.js";
import { appendFile, writeAt, writeFile } from "./files.js";
import { treePath } from "./paths.js";
import { READ_BYTES, readRange } from "./pieces.js";

interface OpenFile {
  path: string;
  flags: string;
  position: number;
  /** What was last fetched, so that reading in small pieces makes few calls. */
  cached?: { start: number; end: number; version: string; bytes: Uint8Array } | undefined;
}

type Position = number | null | undefined;

const openFiles = new Map<unknown, OpenFile>();
/** The first three are the standard streams. */
let nextDescriptor = 3;

function opened(descriptor: unknown, syscall: string, needs = /./): OpenFile {
  const file = openFiles.get(descriptor);
  if (file && needs.test(file.flags)) return file;
  throw systemError("EBADF", syscall, file?.path ?? String(descriptor));
}

/** The path of a descriptor. Anything else is taken to be a path already. */
export function pathOf(file: unknown): unknown {
  return typeof file === "number" ? opened(file, "open").path : file;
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

/** The options of a stream that carries on where a descriptor's next write would go. */
export function carryingOn(descriptor: number): { flags: string; start?: number } {
  const { flags, position } = opened(descriptor, "write", /[wa+]/);
  return flags.includes("a") ? { flags: "a" } : { flags: "r+", start: position };
}

/** Node takes these three either one by one or as an object. */
function span(bytes: Uint8Array, [first, ...rest]: unknown[]): { view: Uint8Array; position: Position } {
  const given = typeof first === "object" && first ? first : { offset: first, length: rest[0], position: rest[1] };
  const { offset, length, position } = given as Record<string, Position>;
  const view = bytes.subarray(offset ?? 0, (offset ?? 0) + (length ?? bytes.length));
  return { view, position: position === -1 ? null : position };
}

export function read(descriptor: number, buffer: Uint8Array, ...rest: unknown[]): number {
  const file = opened(descriptor, "read", /[r+]/);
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
  const file = opened(descriptor, "write", /[wa+]/);
  const { view, position } =
    typeof data === "string"
      ? { view: asBytes(data, "the data", rest[1] as string), position: rest[0] as Position }
      : span(asBytes(data, "the data"), rest);
  const start = position ?? file.position;
  if (file.flags.includes("a")) appendFile(file.path, view);
  else writeAt(file.path, start, view);
  file.cached = undefined;
  if (position == null) file.position += view.length;
  return view.length;
}

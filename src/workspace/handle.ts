import { assertCount } from "../support/options.js";
import { Turns } from "../support/slots.js";
import { readTextFile } from "../support/text.js";
import { Content } from "../vfs/content.js";
import { globFiles } from "../vfs/find.js";
import { childPath, normalizePath } from "../vfs/paths.js";
import { sortEntries } from "../vfs/tree.js";
import type { EnvFs, FileRange } from "./env-fs.js";
import { appendFile, copy, remove, writeFile } from "./file-operations.js";
import type { Gateway } from "./gateway.js";
import type { Listing } from "./listings.js";
import type { Reader } from "./overlay.js";
import type { Session } from "./session.js";

/** A range of this size can always be read, so that streams work however low `maxWholeFileBytes` is. */
const ANY_RANGE_BYTES = 4 * 1024 * 1024;

/** Where a handle's calls go. */
export interface TreeChannel {
  read<Result>(work: (reader: Reader) => Promise<Result>): Promise<Result>;
  change(op: string, work: (session: Session) => Promise<void>): Promise<void>;
  /** The bytes of a file that the caller has opened, shared or as a copy. */
  bytes(content: Content, as: "bytes" | "copy"): Promise<Uint8Array>;
  /** For a file that the caller has opened, and will read by itself. */
  shown(content: Content): Content;
  /** Told the paths that a listing gave away. */
  showed(paths: readonly string[], listing?: Omit<Listing, "paths">): void;
}

/** Each change is committed by itself. */
export function directChannel(gateway: Gateway): TreeChannel {
  return {
    read: (work) => work(gateway.view),
    change: (op, work) => gateway.transact({ op }, work),
    bytes: (content, as) => content.seen()[as](),
    shown: (content) => content.seen(),
    showed: () => {},
  };
}

/** Changes stay in the session. Calls take effect in the order made, whether or not they are awaited. */
export function sessionChannel(session: Session): TreeChannel {
  const turns = new Turns();
  return {
    read: (work) => turns.take(() => work(session)),
    change: (_op, work) => turns.take(() => work(session)),
    bytes: (content, as) => content[as](content.held ? undefined : session.signal),
    shown: (content) => content,
    showed(paths, listing): void {
      for (const path of paths) session.touched.add(path);
      if (listing && !session.listings.has(listing.of))
        session.listings.set(listing.of, { ...listing, paths: [...paths] });
    },
  };
}

/**
 * The file handle that hosts, adapters and scripts use. `channel` is asked at each call. `sharesBytes` is for a caller
 * that keeps and alters no buffer, and spares it the copies.
 */
export function createHandle(gateway: Gateway, channel: () => TreeChannel, { sharesBytes = false } = {}): EnvFs {
  const read = <Result>(path: string, work: (reader: Reader, path: string) => Promise<Result>): Promise<Result> => {
    const target = normalizePath(path);
    return channel().read((reader) => work(reader, target));
  };
  const change = (op: string, path: string, work: (session: Session, path: string) => Promise<void>): Promise<void> => {
    const target = normalizePath(path);
    return channel().change(op, (session) => work(session, target));
  };
  const bytesAt = async (path: string, as: "bytes" | "copy", range?: FileRange): Promise<Uint8Array> => {
    const through = channel();
    const { content } = await read(path, (tree, at) => tree.open(at));
    const wanted = range ? sectionOf(through.shown(content), range) : content;
    const isPiece = range && wanted.size <= ANY_RANGE_BYTES;
    return through.bytes(isPiece ? wanted : gateway.whole(normalizePath(path), wanted), as);
  };
  const transfer = async (op: "mv" | "cp", from: string, to: string): Promise<void> =>
    change(op, from, (session, at) => copy(session, gateway.tree, at, normalizePath(to), op === "mv"));
  /** Bytes are copied at once, in case the caller goes on to change them. */
  const taken = (path: string, data: string | Uint8Array): string | Uint8Array => {
    const given = asWritable(data);
    gateway.quota.assertFileFits(path, given.length);
    return typeof given === "string" || sharesBytes ? given : new Uint8Array(given);
  };

  return {
    limits: gateway.limits,
    async readFile(path, options) {
      const encoding = typeof options === "string" ? options : options?.encoding;
      return readTextFile(await bytesAt(path, "bytes"), { path, encoding, instead: "Use readBytes." });
    },
    readBytes: (path, range) =>
      bytesAt(path, sharesBytes ? "bytes" : "copy", typeof range === "object" ? range : undefined),
    async writeFile(path, data) {
      const own = taken(path, data);
      await change("write", path, async (session, at) => writeFile(session, at, await Content.taking(own)));
    },
    async appendFile(path, data) {
      const own = taken(path, data);
      await change("append", path, (session, at) => appendFile(session, at, own));
    },
    async readdir(path) {
      const entries = sortEntries(await read(path, (reader, at) => reader.children(at)));
      const dir = normalizePath(path);
      channel().showed(
        entries.map(({ name }) => childPath(dir, name)),
        { by: "folder", of: dir },
      );
      return entries;
    },
    async glob(pattern) {
      const paths = await channel().read((reader) => globFiles(reader, pattern));
      channel().showed(paths, { by: "glob", of: pattern });
      return paths;
    },
    async stat(path) {
      const stat = await read(path, (reader, at) => reader.lookup(at));
      return stat && { ...stat };
    },
    exists: async (path) => (await read(path, (reader, at) => reader.lookup(at))) !== null,
    mkdir: async (path) =>
      change("mkdir", path, async (session, at) => {
        if ((await session.lookup(at))?.kind !== "dir") await session.change([{ op: "mkdir", path: at }]);
      }),
    rm: async (path) => change("rm", path, remove),
    mv: (from, to) => transfer("mv", from, to),
    cp: (from, to) => transfer("cp", from, to),
  };
}

function sectionOf(content: Content, { start = 0, end = content.size }: FileRange): Content {
  assertCount("start", start);
  assertCount("end", end);
  return content.section(start, end);
}

function asWritable(data: unknown): string | Uint8Array {
  if (typeof data === "string") return data;
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  const kind = data === null ? "null" : Array.isArray(data) ? "an array" : typeof data;
  const advice = data instanceof Promise ? "Put await before it." : "Use JSON.stringify(value) or String(value).";
  throw new TypeError(`a file's data must be a string or a Uint8Array, got ${kind}. ${advice}`);
}

// A gzip file, or a table in a zip, is expanded to the job's folder a piece at a time.
import { createHash } from "node:crypto";
import { createReadStream, createWriteStream, statSync } from "node:fs";
import { link } from "node:fs/promises";
import { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { shown } from "../../src/support/arguments.js";
import { messageOf } from "../../src/support/errors.js";
import { formatBytes } from "../../src/support/sizes.js";
import { type FileCopy, keptBeside, type SqlJob } from "./job.js";
import { keptIdentity } from "./kept-copies.js";
import { bytesAt } from "./large/text-file.js";

const PIECE_BYTES = 1024 * 1024;
const TABLE = /\.(csv|tsv|json|jsonl|ndjson|parquet|xls[xmb]?|ods)$/i;
/** What macOS adds to a zip. */
const LITTER = /(^|\/)(__MACOSX\/|\.)/;
const TAR_MARK = { at: 257, text: "ustar" };

/** A table that is compressed. */
interface Packed {
  /** What messages call it. */
  path: string;
  expandTo(out: Writable): Promise<unknown>;
}

function tooLarge(path: string, { limits }: SqlJob): RangeError {
  return new RangeError(
    `${path} expands to over ${formatBytes(limits.spillBytes)}, which is all the scratch space that a query has (spillBytes). Ask for it in parts.`,
  );
}

async function inZip({ path, file, size }: FileCopy, wanted: string | undefined, job: SqlJob): Promise<Packed> {
  const { Reader, ZipReader } = await import("@zip.js/zip.js");
  const reader = Object.assign(new Reader(file), {
    size,
    readUint8Array: async (at: number, length: number) => new Uint8Array(await bytesAt(file, at, length)),
  });
  const options = { filenameValidation: "tolerant", useWebWorkers: false, checkCrc32: true } as const;
  const entries = await new ZipReader(reader, options).getEntries().catch((cause: unknown) => {
    throw damaged(path, cause);
  });
  const files = entries.flatMap((entry) => (entry.directory || LITTER.test(entry.filename) ? [] : entry));
  const tables = files.filter(({ filename }) => (wanted === undefined ? TABLE.test(filename) : filename === wanted));
  const [entry, another] = wanted === undefined && files.length === 1 ? files : tables;
  if (!entry || another) {
    const names = (another ? tables : files).map(({ filename }) => filename);
    throw new RangeError(
      `${path} holds ${shown(names)}. Choose one, as in query("from t", { tables: { t: { path: ${shown(path)}, entry: ${shown(names[0] ?? "a.csv")} } } }).`,
    );
  }
  if (entry.encrypted) throw new RangeError(`${path} has a password, which SQL can't take. Unlock it first.`);
  if (entry.uncompressedSize > job.limits.spillBytes) throw tooLarge(path, job);
  return { path: `${path}/${entry.filename}`, expandTo: (out) => entry.getData(Writable.toWeb(out)) };
}

function damaged(path: string, cause: unknown): Error {
  return new Error(`${path} is damaged (${messageOf(cause)}). Ask for a fresh copy.`, { cause });
}

async function packedIn(source: FileCopy, entry: string | undefined, job: SqlJob): Promise<Packed | undefined> {
  const { path, file } = source;
  if (/\.zip$/i.test(path)) return inZip(source, entry, job);
  if (entry !== undefined) throw new TypeError(`${path} is not a .zip file, so it takes no { entry }.`);
  if ((await bytesAt(file, 0, 2)).toString("latin1") !== "\x1f\x8b") return undefined;
  const [pieces, chunkSize] = [{ highWaterMark: PIECE_BYTES }, PIECE_BYTES];
  return { path, expandTo: (out) => pipeline(createReadStream(file, pieces), createGunzip({ chunkSize }), out) };
}

async function write({ path, expandTo }: Packed, file: string, job: SqlJob, room: number): Promise<void> {
  const disk = createWriteStream(file, { flags: "wx" });
  let size = 0;
  const out = new Writable({
    write(piece: Buffer, _, done): void {
      size += piece.length;
      if (size > room) done(tooLarge(path, job));
      else disk.write(piece, done);
    },
    final: (done) => void disk.end(done),
  });
  disk.on("error", (error) => out.destroy(error));
  try {
    await expandTo(out);
  } catch (error) {
    disk.destroy();
    throw size > room ? tooLarge(path, job) : (disk.errored ?? damaged(path, error));
  }
}

/** Each source's files, with what is compressed expanded. A large one is kept for later queries, as its source is. */
export async function expandedFiles(job: SqlJob): Promise<FileCopy[][]> {
  let room = job.limits.spillBytes;
  const expanded = async (source: FileCopy, entry: string | undefined, at: number): Promise<FileCopy> => {
    const packed = await packedIn(source, entry, job);
    if (!packed) return source;
    const [file, identity] = [`${source.file}-expanded-${at}`, keptIdentity(source.file)];
    const kept =
      identity &&
      `${keptBeside(job.folder)}/${createHash("sha256").update(`${identity} ${packed.path}`).digest("hex")}`;
    if (!kept || (await link(kept, file).catch(() => "not kept"))) {
      await write(packed, file, job, room);
      if (kept) await link(file, kept).catch(() => {});
    }
    if ((await bytesAt(file, TAR_MARK.at, TAR_MARK.text.length)).toString() === TAR_MARK.text)
      throw new TypeError(`${source.path} is a tar archive. Extract it with env:archives, and query its files.`);
    const { size } = statSync(file);
    room -= size;
    return { path: packed.path, file, size };
  };
  const files: FileCopy[][] = [];
  for (const [at, { entry }] of job.sources.entries()) {
    const own: FileCopy[] = [];
    for (const source of job.files[at] ?? []) own.push(await expanded(source, entry, at));
    files.push(own);
  }
  return files;
}

import { asBuffer } from "../../../src/support/bytes.js";

/** Not imported, since this file is on the way to every start. `require` also works in the bundles for scripts. */
export const zlib = (): typeof import("node:zlib") => require("node:zlib");

/** An entry as it is stored, so that it can be copied to another zip without being expanded. */
export interface ZipEntry {
  name: string;
  method: number;
  encrypted: boolean;
  crc: number;
  size: number;
  stored: Uint8Array;
  /** To write it as a file or folder that people will see, with a time and the usual permissions. */
  modified?: Date;
}

const LOCAL = 0x04034b50;
const CENTRAL = 0x02014b50;
const END = 0x06054b50;
const END64_LOCATOR = 0x07064b50;
const STORED = 0;
const DEFLATED = 8;
/** About three times as fast as the default on sheet XML, for a tenth more bytes. */
const LEVEL = 3;
const UTF8_NAMES = 0x800;
/** 1 January 1980, so that the same parts always give the same bytes. */
const DOS_EPOCH = 0x21;
const MADE_ON_UNIX = 3;
const IN_ZIP64 = 0xffffffff;

export function isZip(bytes: Uint8Array): boolean {
  return bytes.length >= 4 && asBuffer(bytes).readUInt32LE(0) === LOCAL;
}

function findDirectory(zip: Buffer): { at: number; count: number } {
  let end = zip.length - 22;
  const earliest = Math.max(0, end - 0xffff);
  while (end >= earliest && zip.readUInt32LE(end) !== END) end--;
  if (end < earliest) throw new Error("its end is missing, as after an interrupted upload");
  if (end < 20 || zip.readUInt32LE(end - 20) !== END64_LOCATOR) {
    return { at: zip.readUInt32LE(end + 16), count: zip.readUInt16LE(end + 10) };
  }
  const end64 = Number(zip.readBigUInt64LE(end - 12));
  return { at: Number(zip.readBigUInt64LE(end64 + 48)), count: Number(zip.readBigUInt64LE(end64 + 32)) };
}

/** Replaces each field that says "see the zip64 record" with its value there. */
function widen(fields: number[], extra: Buffer): number[] {
  let at = 0;
  while (at + 4 <= extra.length && extra.readUInt16LE(at) !== 1) at += 4 + extra.readUInt16LE(at + 2);
  let taken = 0;
  return fields.map((field) => (field === IN_ZIP64 ? Number(extra.readBigUInt64LE(at + 4 + 8 * taken++)) : field));
}

/** The entries in the directory's order. Nothing is expanded. */
export function* zipEntries(bytes: Uint8Array): Generator<ZipEntry> {
  const zip = asBuffer(bytes);
  let { at, count } = findDirectory(zip);
  for (; count > 0; count--) {
    if (zip.readUInt32LE(at) !== CENTRAL) throw new Error("its list of parts is corrupt");
    const nameEnd = at + 46 + zip.readUInt16LE(at + 28);
    const extraEnd = nameEnd + zip.readUInt16LE(at + 30);
    const fields = [24, 20, 42].map((offset) => zip.readUInt32LE(at + offset));
    const [size = 0, storedSize = 0, header = 0] = widen(fields, zip.subarray(nameEnd, extraEnd));
    const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
    yield {
      name: zip.toString("utf8", at + 46, nameEnd).replaceAll("\\", "/"),
      method: zip.readUInt16LE(at + 10),
      encrypted: (zip.readUInt16LE(at + 8) & 1) === 1,
      crc: zip.readUInt32LE(at + 16),
      size,
      stored: zip.subarray(start, start + storedSize),
    };
    at = extraEnd + zip.readUInt16LE(at + 32);
  }
}

/** An entry's bytes. It never expands past the size that it declares. */
export function expand({ method, stored, size, crc }: ZipEntry): Uint8Array {
  if (method !== STORED && method !== DEFLATED) throw new Error(`compression method ${method} is not supported`);
  const options = { maxOutputLength: size + 1, chunkSize: Math.max(size + 1, 64) };
  const bytes = method === STORED || size === 0 ? stored.subarray(0, size) : zlib().inflateRawSync(stored, options);
  if (bytes.length !== size || zlib().crc32(bytes) !== crc) throw new Error("its checksum is wrong");
  return bytes;
}

function deflated(name: string, bytes: Uint8Array, stored: Uint8Array): ZipEntry {
  return { name, method: DEFLATED, encrypted: false, crc: zlib().crc32(bytes), size: bytes.length, stored };
}

export function compress(name: string, content: string | Uint8Array): ZipEntry {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  return deflated(name, bytes, zlib().deflateRawSync(bytes, { level: LEVEL }));
}

/** The same on another thread. Its buffer is large enough that it seldom has to wait for this one. */
export function compressAside(name: string, bytes: Uint8Array): Promise<ZipEntry> {
  const options = { level: LEVEL, chunkSize: Math.max(Math.ceil(bytes.length / 4), 1024) };
  return new Promise((resolve, reject) =>
    zlib().deflateRaw(bytes, options, (error, stored) =>
      error ? reject(error) : resolve(deflated(name, bytes, stored)),
    ),
  );
}

function dosTime(date: Date): number {
  const day = ((date.getFullYear() - 1980) << 9) | ((date.getMonth() + 1) << 5) | date.getDate();
  const time = (date.getHours() << 11) | (date.getMinutes() << 5) | (date.getSeconds() >> 1);
  return Math.min(0xffff, Math.max(DOS_EPOCH, day)) * 0x10000 + time;
}

export function writeZip(entries: readonly ZipEntry[]): Uint8Array {
  const body: Uint8Array[] = [];
  const directory: Buffer[] = [];
  let offset = 0;
  for (const entry of entries) {
    const name = Buffer.from(entry.name);
    const local = Buffer.alloc(30);
    local.writeUInt32LE(LOCAL, 0);
    local.writeUInt16LE(20, 4);
    local.writeUInt16LE(UTF8_NAMES, 6);
    local.writeUInt16LE(entry.method, 8);
    local.writeUInt16LE(DOS_EPOCH, 12);
    if (entry.modified) local.writeUInt32LE(dosTime(entry.modified), 10);
    local.writeUInt32LE(entry.crc, 14);
    local.writeUInt32LE(entry.stored.length, 18);
    local.writeUInt32LE(entry.size, 22);
    local.writeUInt16LE(name.length, 26);
    const central = Buffer.alloc(46);
    central.writeUInt32LE(CENTRAL, 0);
    central.writeUInt16LE(20, 4);
    local.copy(central, 6, 4);
    if (entry.modified) {
      central.writeUInt8(MADE_ON_UNIX, 5);
      central.writeUInt16LE(entry.name.endsWith("/") ? 0o40755 : 0o100644, 40);
    }
    central.writeUInt32LE(offset, 42);
    body.push(local, name, entry.stored);
    directory.push(central, name);
    offset += local.length + name.length + entry.stored.length;
  }
  const listing = Buffer.concat(directory);
  const end = Buffer.alloc(22);
  end.writeUInt32LE(END, 0);
  end.writeUInt16LE(entries.length, 8);
  end.writeUInt16LE(entries.length, 10);
  end.writeUInt32LE(listing.length, 12);
  end.writeUInt32LE(offset, 16);
  return new Uint8Array(Buffer.concat([...body, listing, end]));
}

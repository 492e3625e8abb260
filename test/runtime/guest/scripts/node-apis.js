// Each export runs in plain Node and in the sandbox, and must give the same result. `dir` is an empty directory.
import assert from "node:assert/strict";
import crypto from "node:crypto";
import { EventEmitter, once } from "node:events";
import fs from "node:fs";
import fsp from "node:fs/promises";
import path from "node:path";
import readline from "node:readline";
import { Readable, Transform } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import util from "node:util";
import zlib from "node:zlib";

const MIXED = "naïve 東京 🙂 ";

function outcome(run) {
  try {
    return run() ?? "fine";
  } catch (error) {
    return typeof error.code === "string" ? error.code : error.name;
  }
}

export function syncFiles(dir) {
  fs.mkdirSync(`${dir}/a/b`, { recursive: true });
  fs.writeFileSync(`${dir}/a/one.txt`, MIXED);
  fs.appendFileSync(`${dir}/a/one.txt`, new Uint8Array([33]));
  fs.writeFileSync(`${dir}/a/b/two.bin`, "00ff10", "hex");
  fs.copyFileSync(`${dir}/a/one.txt`, `${dir}/Copy.txt`);
  fs.cpSync(`${dir}/a`, `${dir}/c`, { recursive: true });
  fs.renameSync(`${dir}/c/b/two.bin`, `${dir}/c/one.txt`);
  fs.truncateSync(`${dir}/Copy.txt`, 2);
  const stats = fs.statSync(`${dir}/a/../a/one.txt`);
  return [
    ["utf8", "base64", "latin1"].map((encoding) => fs.readFileSync(`${dir}/a/one.txt`, { encoding })),
    [fs.readFileSync(`${dir}/c/one.txt`), fs.readFileSync(pathToFileURL(`${dir}/Copy.txt`), "utf-8")],
    [stats.size, stats.isFile(), stats.isDirectory(), stats.isSymbolicLink(), stats.mtime.getTime() > 0],
    fs.readdirSync(dir, { withFileTypes: true }).map((entry) => [entry.name, entry.isFile(), entry.parentPath === dir]),
    fs.readdirSync(dir, { recursive: true }).sort(),
    [fs.existsSync(`${dir}/a/b`), fs.existsSync(`${dir}/z`)],
  ];
}

export function errorCodes(dir) {
  const [file, folder, missing] = [`${dir}/file`, `${dir}/folder`, `${dir}/missing`];
  fs.mkdirSync(folder);
  for (const each of [file, `${folder}/inner`]) fs.writeFileSync(each, "x");
  const calls = "readFileSync readdirSync accessSync mkdirSync rmdirSync".split(" ");
  return [
    calls.map((call) => [folder, file].map((target) => outcome(() => void fs[call](target)))),
    ["readFileSync", "readdirSync", "statSync", "rmSync", "unlinkSync", "openSync"].map((call) =>
      outcome(() => fs[call](missing)),
    ),
    outcome(() => fs.rmSync(folder)),
    outcome(() => fs.rmSync(missing, { force: true })),
    outcome(() => fs.statSync(missing, { throwIfNoEntry: false })),
    outcome(() => fs.writeFileSync(folder, "x")),
    outcome(() => fs.writeFileSync(`${file}/below`, "x")),
    outcome(() => fs.writeFileSync(file, "x", { flag: "wx" })),
    outcome(() => fs.writeFileSync(file, { not: "text" })),
    outcome(() => fs.renameSync(file, folder)),
    outcome(() => fs.copyFileSync(file, `${folder}/inner`, fs.constants.COPYFILE_EXCL)),
    outcome(() => fs.closeSync(9999)),
  ];
}

export async function promisesAndCallbacks(dir) {
  await fsp.writeFile(`${dir}/a.txt`, "one");
  await util.promisify(fs.appendFile)(`${dir}/a.txt`, " two");
  const viaCallback = await new Promise((resolve) => fs.readFile(`${dir}/a.txt`, "utf8", (...args) => resolve(args)));
  const failed = await fsp.readFile(`${dir}/b.txt`).catch((error) => error);
  await fsp.rm(await fsp.mkdtemp(`${dir}/work-`), { recursive: true });
  return [viaCallback, failed.message.replace(dir, ""), failed.errno, failed.syscall, await fsp.readdir(dir)];
}

export async function descriptors(dir) {
  const fd = fs.openSync(`${dir}/a.txt`, "w+");
  fs.writeSync(fd, "hello ");
  fs.writeSync(fd, Buffer.from("xworldx"), 1, 5);
  fs.writeSync(fd, "J", 0);
  const piece = Buffer.alloc(8);
  const read = [fs.readSync(fd, piece, 1, 4, 6), fs.fstatSync(fd).size];
  fs.closeSync(fd);
  const handle = await fsp.open(`${dir}/a.txt`);
  const { bytesRead, buffer } = await handle.read(Buffer.alloc(5), 0, 5);
  await handle.close();
  return [read, piece, bytesRead, buffer.toString()];
}

export async function handles(dir) {
  const path = `${dir}/digits.txt`;
  const text = async (stream) => (await stream.toArray()).join("");
  const piece = ({ bytesRead, buffer }) => buffer.toString("utf8", 0, bytesRead);
  const uses = [
    async (h) => [await h.readFile("utf8"), await h.readFile("utf8")],
    (h) => fsp.readFile(h, "utf8"),
    (h) => fs.readFileSync(h.fd, "utf8"),
    async (h) => {
      const stream = h.createReadStream();
      const [read] = await Promise.all([text(stream), once(stream, "close")]);
      return [read, h.fd];
    },
    async (h) => [await text(h.createReadStream({ end: 2, autoClose: false })), await h.readFile("utf8")],
    async (h) => [await text(h.createReadStream({ start: 6, autoClose: false })), await h.readFile("utf8")],
    (h) => text(fs.createReadStream(null, { fd: h })),
    (h) => text(Readable.from(h.readLines())),
    async (h) => [piece(await h.read({ buffer: Buffer.alloc(4), length: 2 })), piece(await h.read())],
    async (h) => (await h.readv([Buffer.alloc(2), Buffer.alloc(2)], 1)).buffers.join(),
    async (h) => [(await h.writev([Buffer.from("a"), Buffer.from("b")])).bytesWritten, await h.readFile("utf8")],
    async (h) => [await h.writeFile(["a", "b"]), await fsp.appendFile(h, "c"), await h.datasync()],
    async (h) => [await h.truncate(5), await h.readFile("utf8")],
    async (h) => [await h.close(), await h.close(), await h.stat()],
    async (h) => [
      await fsp.rename(path, `${path}.old`),
      await h.appendFile("a"),
      await fsp.rename(`${path}.old`, path),
    ],
    async (h) => {
      await once(h.createWriteStream().end("ab"), "close");
    },
  ];
  const seen = [];
  for (const flags of ["r", "r+", "a+"]) {
    for (const use of uses.slice(0, flags === "r" ? -2 : undefined)) {
      fs.writeFileSync(path, "0123456789");
      const handle = await fsp.open(path, flags);
      await handle.read(Buffer.alloc(3), 0, 3);
      const result = await (async () => use(handle))().catch((error) => error.code);
      seen.push([flags, uses.indexOf(use), result, fs.readFileSync(path, "utf8")]);
      await handle.close();
    }
  }
  return seen;
}

export async function writesInPlace(dir) {
  const path = `${dir}/kept.txt`;
  const seen = [];
  const through = async (stream, text) => {
    await once(stream.end(text), "close");
    seen.push(fs.readFileSync(path, "utf8"));
  };
  fs.writeFileSync(path, "0123456789");
  fs.writeFileSync(path, "a", { flag: "r+" });
  await through(fs.createWriteStream(path, { flags: "r+", start: 4 }), "b");
  await through(fs.createWriteStream(path, { flags: "r+" }), "cd");
  await through((await fs.promises.open(path, "a")).createWriteStream(), "e");
  const handle = await fs.promises.open(path, "w");
  await handle.write("heading,");
  await through(handle.createWriteStream(), "row");
  return seen;
}

export async function streams(dir) {
  const upper = new Transform({ transform: (chunk, _encoding, done) => done(null, `${chunk}`.toUpperCase()) });
  await pipeline(
    Readable.from(["a\r\n", MIXED, "\nlast"]),
    upper,
    zlib.createGzip(),
    fs.createWriteStream(`${dir}/a.gz`),
  );
  await pipeline(fs.createReadStream(`${dir}/a.gz`), zlib.createGunzip(), fs.createWriteStream(`${dir}/a.txt`));
  await once(fs.createWriteStream(`${dir}/a.txt`, { flags: "a" }).end("!"), "close");
  const lines = [];
  const input = fs.createReadStream(`${dir}/a.txt`, { highWaterMark: 2 });
  for await (const line of readline.createInterface({ input, crlfDelay: Infinity })) lines.push(line);
  const reader = readline.createInterface({ input: fs.createReadStream(`${dir}/a.txt`, "utf8") });
  await once(
    reader.on("line", (line) => lines.push(line)),
    "close",
  );
  const text = await fs.createReadStream(`${dir}/a.txt`, { encoding: "utf8", highWaterMark: 1 }).toArray();
  const range = await fs.createReadStream(`${dir}/a.txt`, { start: 3, end: 4 }).toArray();
  const [error] = await once(fs.createReadStream(`${dir}/missing`), "error");
  return [lines, text.join(""), `${range}`, error.code];
}

export function buffers() {
  const encodings = ["utf8", "utf-8", "base64", "base64url", "hex", "latin1", "utf16le", "ascii"];
  const target = Buffer.alloc(6);
  return [
    [MIXED, MIXED.repeat(20)].map((text) => [
      Buffer.byteLength(text),
      encodings.map((encoding) => Buffer.from(text).toString(encoding, 1, 200)),
      encodings.map((encoding) => Buffer.from(Buffer.from(text).toString(encoding), encoding).toString("hex")),
    ]),
    [target.write("a東京", 1), target, Buffer.concat([target, new Uint8Array(1)]).readUInt32LE(1)],
    [btoa("ÿ"), atob(" /w== "), outcome(() => btoa("東")), outcome(() => atob("a"))],
  ];
}

export function textCodecs() {
  const bytes = new TextEncoder().encode(`\ufeff${MIXED}`);
  const decoder = new TextDecoder();
  const broken = new Uint8Array([97, 255]);
  return [
    [decoder.decode(bytes), decoder.decode(bytes.buffer), new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes)],
    Array.from(bytes, (byte) => decoder.decode(Uint8Array.of(byte), { stream: true })).join(""),
    [new TextDecoder().decode(broken), outcome(() => new TextDecoder("utf8", { fatal: true }).decode(broken)) !== "a"],
    [new TextDecoder("shift_jis").decode(Uint8Array.of(0x93, 0x8c)), new TextDecoder("latin1").encoding],
    [3, 4, 14, 16].map((size) => new TextEncoder().encodeInto(MIXED, new Uint8Array(size))),
  ];
}

export function urlsAndPaths() {
  const url = new URL("../b c?x=1&y=é#top", "https://user@münchen.example:443/a/deep/");
  url.searchParams.append("z", "a&b");
  return [
    [url.href, url.hostname, [...url.searchParams], URL.canParse("nope"), `${new URLSearchParams({ q: "a b" })}`],
    fileURLToPath(pathToFileURL("/a b/100%#.txt")),
    [path.join("/a", "../b", "c.txt"), path.parse("/a/b.tar.gz"), path.relative("/a/b", "/a/c"), path.posix.sep],
  ];
}

export function cloning() {
  const value = { when: new Date(0), names: new Map([["a", new Set([1])]]), bytes: Uint8Array.of(1), pattern: /a/g };
  value.self = value;
  const copy = structuredClone(value);
  return [copy.self === copy, copy.names !== value.names, util.inspect(copy), outcome(() => structuredClone(() => {}))];
}

export async function hashesAndCompression() {
  const packed = await util.promisify(zlib.deflate)(MIXED.repeat(9), { level: 9 });
  const digest = await globalThis.crypto.subtle.digest("SHA-256", Buffer.from(MIXED));
  return [
    ["md5", "sha1", "SHA256"].map((name) => crypto.createHash(name).update("a").update(MIXED).digest("hex")),
    [crypto.createHmac("sha256", "key").update(MIXED).digest("base64"), Buffer.from(digest).toString("hex")],
    [/^\w{8}-\w{4}-4\w{3}-[89ab]\w{3}-\w{12}$/.test(crypto.randomUUID()), crypto.randomInt(3, 4)],
    [zlib.inflateSync(packed).toString(), zlib.crc32(MIXED), outcome(() => zlib.gunzipSync(packed))],
    outcome(() => zlib.inflateSync(packed, { maxOutputLength: 5 })),
  ];
}

export async function utilities() {
  const emitter = new EventEmitter();
  delay(1).then(() => emitter.emit("ready", 7));
  return [
    await once(emitter, "ready"),
    [util.format("%s has %d: %j", "tea", 3, [1]), util.isDeepStrictEqual([{ a: 1 }], [{ a: "1" }])],
    [outcome(() => assert.deepEqual({ a: [1] }, { a: [1] })), outcome(() => assert.equal(1, "1"))],
  ];
}

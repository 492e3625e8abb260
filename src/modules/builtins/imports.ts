import type { ProvidedModule } from "../../scripts/types.js";

/** Calls of `fs` that come in three forms: with a callback, as `nameSync`, and in `fs/promises`. */
const FS_CALLS =
  "access appendFile chmod copyFile cp glob lstat mkdir mkdtemp open readFile readdir realpath rename rm rmdir stat " +
  "truncate unlink writeFile";
const FS_DESCRIPTOR_CALLS = "close exists fdatasync fstat fsync ftruncate read readv write writev";
const ZLIB_CALLS = "brotliDecompress deflate deflateRaw gunzip gzip inflate inflateRaw unzip";

const withSync = (names: string): string => `${names} ${names.replace(/\w+/g, "$&Sync")}`;

const ENV_MODULES = {
  fs: "readFile writeFile readBytes glob readdir exists stat appendFile mkdir cp mv rm limits",
  std: "bytes csv json sleep text",
  assert: "deepEqual equal fail match notEqual ok rejects throws",
};

const ASSERT =
  "AssertionError deepEqual deepStrictEqual doesNotMatch doesNotReject doesNotThrow equal fail ifError match " +
  "notDeepEqual notDeepStrictEqual notEqual notStrictEqual ok rejects strict strictEqual throws";

const NODE_MODULES = {
  assert: ASSERT,
  "assert/strict": ASSERT,
  buffer: "Buffer atob btoa isUtf8 kMaxLength",
  crypto: "createHash createHmac getHashes getRandomValues hash randomBytes randomFillSync randomInt randomUUID",
  events: "EventEmitter once",
  fs: `${withSync(`${FS_CALLS} ${FS_DESCRIPTOR_CALLS}`)} Dirent Stats constants createReadStream createWriteStream promises`,
  "fs/promises": `${FS_CALLS} constants`,
  path: "basename delimiter dirname extname format isAbsolute join normalize parse posix relative resolve sep",
  readline: "createInterface",
  stream: "Duplex PassThrough Readable Stream Transform Writable compose finished pipeline promises",
  "stream/promises": "finished pipeline",
  string_decoder: "StringDecoder",
  "timers/promises": "setImmediate setTimeout",
  url: "URL URLSearchParams fileURLToPath pathToFileURL",
  util: "TextDecoder TextEncoder callbackify debuglog deprecate format inherits inspect isDeepStrictEqual promisify types",
  zlib: `${withSync(ZLIB_CALLS)} constants crc32 createBrotliDecompress createDeflate createDeflateRaw createGunzip createGzip createInflate createInflateRaw createUnzip`,
};

const GROUPS: Record<string, ProvidedModule["groups"]> = {
  "env-std": {
    bytes: ["fromBase64", "fromText", "toBase64", "toText"],
    csv: ["parse", "rows", "stringify"],
    json: ["parse", "stringify"],
    text: ["dedent", "joinLines", "lines", "truncate"],
  },
};

function provided(specifier: string, bundle: string, names: string): ProvidedModule {
  return { specifier, exports: names.split(" "), groups: GROUPS[bundle], source: { kind: "bundle", bundle } };
}

/** What every script can import, whatever is mounted. A test compares the names with the bundles. */
export const BUILTIN_IMPORTS: readonly ProvidedModule[] = [
  ...Object.entries(ENV_MODULES).map(([name, names]) => provided(`env:${name}`, `env-${name}`, names)),
  ...Object.entries(NODE_MODULES).flatMap(([name, names]) =>
    [`node:${name}`, name].map((specifier) => provided(specifier, name.replace("/", "-"), names)),
  ),
];

import { Buffer, isUtf8 } from "node:buffer";
import { isUint8Array } from "node:util/types";
import { asBuffer } from "../../support/bytes.js";

/** Eight times the default file limit, and a quarter of the default memory limit. */
const MAX_INFLATED_BYTES = 256 * 1024 * 1024;
/** A native call can't be interrupted, so none may be asked for unbounded work. */
const MAX_RANDOM_BYTES = 16 * 1024 * 1024;

const ENCODINGS = ["utf8", "utf16le", "latin1", "base64", "base64url", "hex"] as const;
const COMPRESSORS = ["deflate", "deflateRaw", "gzip"] as const;
const DECOMPRESSORS = ["inflate", "inflateRaw", "gunzip", "unzip", "brotliDecompress"] as const;
const HASHES = ["md5", "sha1", "sha224", "sha256", "sha384", "sha512", "sha3-256", "sha3-512"] as const;

const { getBuiltinModule } = process;

/**
 * Native work that a bundle asks for as `service.<name>`. Arguments come from scripts, so each is checked, and no
 * service reads or changes anything outside them.
 */
export const services = {
  encode(text: unknown, encoding: unknown): Uint8Array {
    if (typeof text !== "string") throw new TypeError(`expected a string, got ${typeof text}`);
    return owned(Buffer.from(text, oneOf(ENCODINGS, encoding, "encoding")));
  },

  decode(bytes: unknown, encoding: unknown): string {
    return view(bytes).toString(oneOf(ENCODINGS, encoding, "encoding"));
  },

  /** `null` unless the bytes are valid UTF-8. A byte-order mark is kept. */
  strictUtf8(bytes: unknown): string | null {
    const source = view(bytes);
    return isUtf8(source) ? source.toString() : null;
  },

  compress(method: unknown, bytes: unknown, level: unknown): Uint8Array {
    const compress = getBuiltinModule("node:zlib")[`${oneOf(COMPRESSORS, method, "method")}Sync`];
    return owned(compress(view(bytes), typeof level === "number" ? { level } : {}));
  },

  /** `limit` can only lower the cap. */
  decompress(method: unknown, bytes: unknown, limit: unknown): Uint8Array {
    const decompress = getBuiltinModule("node:zlib")[`${oneOf(DECOMPRESSORS, method, "method")}Sync`];
    const maxOutputLength = typeof limit === "number" && limit < MAX_INFLATED_BYTES ? limit : MAX_INFLATED_BYTES;
    try {
      return owned(decompress(view(bytes), { maxOutputLength }));
    } catch (error) {
      const { code } = error as { code?: string };
      if (code !== "ERR_BUFFER_TOO_LARGE") throw error;
      throw Object.assign(new RangeError(`the data expands to more than ${maxOutputLength} bytes, the limit`), {
        code,
      });
    }
  },

  crc32(bytes: unknown, start: unknown): number {
    return getBuiltinModule("node:zlib").crc32(view(bytes), typeof start === "number" ? start : 0);
  },

  hashNames: (): string => HASHES.join(" "),

  /** An HMAC if there is a key. */
  hash(algorithm: unknown, bytes: unknown, key: unknown): Uint8Array {
    const { createHash, createHmac } = getBuiltinModule("node:crypto");
    const name = oneOf(HASHES, algorithm, "hash algorithm");
    return owned((key == null ? createHash(name) : createHmac(name, view(key))).update(view(bytes)).digest());
  },

  randomBytes(size: unknown): Uint8Array {
    if (typeof size !== "number" || !(size >= 0 && size <= MAX_RANDOM_BYTES)) {
      throw new RangeError(`the size must be a number from 0 to ${MAX_RANDOM_BYTES}`);
    }
    return owned(getBuiltinModule("node:crypto").randomBytes(size));
  },
} satisfies Record<string, (...args: never[]) => unknown>;

function oneOf<Name extends string>(names: readonly Name[], given: unknown, what: string): Name {
  const name = names.find((candidate) => candidate === given);
  if (name !== undefined) return name;
  const shown = typeof given === "string" ? JSON.stringify(given.slice(0, 40)) : typeof given;
  throw new RangeError(`unknown ${what} ${shown}: use one of ${names.join(", ")}`);
}

function view(bytes: unknown): Buffer {
  if (!isUint8Array(bytes)) throw new TypeError(`expected bytes, got ${typeof bytes}`);
  return asBuffer(bytes);
}

/** Node cuts small buffers from a pool, which holds other runs' data too. */
function owned(bytes: Buffer): Uint8Array {
  return bytes.byteLength === bytes.buffer.byteLength ? new Uint8Array(bytes.buffer) : new Uint8Array(bytes);
}

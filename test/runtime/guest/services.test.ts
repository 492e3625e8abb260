import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { services } from "../../../src/runtime/runner/services.js";

const bytes = Uint8Array.of(1, 2, 3);

test("results own their memory, so none shows Node's shared pool", () => {
  const packed = services.compress("gzip", bytes, 1);
  const results = [packed, services.decompress("gunzip", packed, undefined), services.encode("a", "utf8")];
  for (const result of results) expect(result.buffer.byteLength).toBe(result.length);
});

test("expanding is capped, whatever limit is asked for", () => {
  const megabyte = gzipSync(Buffer.alloc(1024 * 1024));
  const large = Buffer.concat(Array.from({ length: 257 }, () => megabyte));
  expect(() => services.decompress("gunzip", large, Number.MAX_SAFE_INTEGER)).toThrow("more than 268435456 bytes");
});

test("arguments of the wrong kind are refused", () => {
  expect(() => services.compress("createGzip", bytes, 1)).toThrow("use one of deflate");
  expect(() => services.decode({ buffer: bytes.buffer }, "utf8")).toThrow("expected bytes");
  expect(() => services.encode({ length: 9 }, "utf8")).toThrow("expected a string");
  expect(() => services.hash("md4", bytes, null)).toThrow('unknown hash algorithm "md4"');
  expect(() => services.randomBytes(2 ** 31)).toThrow("from 0 to");
});

import type { Transform } from "node:stream";
import { asBuffer } from "../../../../support/bytes.js";
import { service } from "../host.js";
import { asBytes, withCallback } from "../values.js";

interface Options {
  level?: number;
  maxOutputLength?: number;
}

type Codec = (data: unknown, options?: Options) => Buffer;

const compressor =
  (method: string): Codec =>
  (data, options) =>
    asBuffer(service("compress", method, asBytes(data, "the data"), options?.level));

const decompressor =
  (method: string): Codec =>
  (data, options) =>
    asBuffer(service("decompress", method, asBytes(data, "the data"), options?.maxOutputLength));

/** A stream that gathers its input and converts it at the end. */
function streamOf(codec: Codec, options?: Options): Transform {
  const { Transform }: typeof import("node:stream") = require("node:stream");
  const chunks: Buffer[] = [];
  return new Transform({
    transform(chunk, _encoding, done): void {
      chunks.push(chunk);
      done();
    },
    flush: (done) => withCallback(codec)(Buffer.concat(chunks), options, done),
  });
}

function forms(method: string, codec: Codec): Array<[string, unknown]> {
  return [
    [method, withCallback(codec)],
    [`${method}Sync`, codec],
    [`create${method.charAt(0).toUpperCase()}${method.slice(1)}`, (options?: Options) => streamOf(codec, options)],
  ];
}

export default {
  ...Object.fromEntries([
    ...["deflate", "deflateRaw", "gzip"].flatMap((method) => forms(method, compressor(method))),
    ...["inflate", "inflateRaw", "gunzip", "unzip", "brotliDecompress"].flatMap((method) =>
      forms(method, decompressor(method)),
    ),
  ]),
  crc32: (data: unknown, start?: number): number => service("crc32", asBytes(data, "the data"), start),
  constants: { Z_NO_COMPRESSION: 0, Z_BEST_SPEED: 1, Z_BEST_COMPRESSION: 9, Z_DEFAULT_COMPRESSION: -1 },
};

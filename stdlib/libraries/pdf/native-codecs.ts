// What fontkit uses of brotli and fflate. Unpacking their tables in JavaScript was most of its start, in every run.
import { brotliDecompressSync, deflateRawSync, inflateRawSync } from "node:zlib";

export const decompress = (bytes: Uint8Array): Uint8Array => brotliDecompressSync(bytes);
export const inflateSync = (bytes: Uint8Array): Uint8Array => inflateRawSync(bytes);
export const deflateSync = (bytes: Uint8Array): Uint8Array => deflateRawSync(bytes);

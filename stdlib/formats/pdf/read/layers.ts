import { inflateSync } from "node:zlib";
import { asBuffer } from "../../../../src/support/bytes.js";

/** Far more than a stream of objects holds. */
const MOST_INFLATED = 32 * 1024 * 1024;

/** Whether a file's catalog lists layers. PDFium doesn't say, and the catalog may be in a compressed stream. */
export function mentionsLayers(bytes: Uint8Array): boolean {
  const file = asBuffer(bytes);
  if (file.includes("/OCProperties")) return true;
  for (let at = file.indexOf("/ObjStm"); at >= 0; at = file.indexOf("/ObjStm", at + 1)) {
    const start = file.indexOf("\n", file.indexOf("stream", at)) + 1;
    try {
      if (inflateSync(file.subarray(start), { maxOutputLength: MOST_INFLATED }).includes("/OCProperties")) return true;
    } catch {
      // It is encrypted, or packed another way, so it may.
      return true;
    }
  }
  return false;
}

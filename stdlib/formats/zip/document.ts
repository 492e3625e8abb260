import { formatBytes } from "../../../src/support/sizes.js";
import { decodeText } from "../../../src/support/text.js";
import { damaged, passwordNeeded, reasonOf } from "../damage.js";
import { expand, isZip, type ZipEntry, zipEntries } from "./zip.js";

const MIB = 1024 * 1024;
/** A 32 MB workbook, the default limit on a file, expands to about 300 MB. A higher limit raises this in step. */
const [USUAL_FILE_BYTES, MAX_EXPANDED_BYTES] = [32 * MIB, 400 * MIB];
const MAX_PARTS = 20_000;

/** The files in a zipped document, unexpanded, if they are within the limits. `path` is only for messages. */
export function documentEntries(bytes: Uint8Array, path: string, maxFileBytes?: number): ZipEntry[] {
  if (!isZip(bytes)) throw damaged(path, bytes.length === 0 ? "it is empty" : "it is not a zip package");
  const entries: ZipEntry[] = [];
  let expanded = 0;
  try {
    for (const entry of zipEntries(bytes)) {
      expanded += entry.size;
      if (!entry.name.endsWith("/") && entries.push(entry) > MAX_PARTS) break;
    }
  } catch (cause) {
    throw damaged(path, cause);
  }
  const most = MAX_EXPANDED_BYTES * Math.max(1, (maxFileBytes ?? 0) / USUAL_FILE_BYTES);
  if (expanded > most || entries.length > MAX_PARTS) {
    const size = `${formatBytes(most)}${maxFileBytes ? " (it follows limits.maxFileBytes, or maxWholeFileBytes in a store)" : ""}`;
    const limit = expanded > most ? size : `${MAX_PARTS} parts`;
    throw new Error(`${path} is too large: it expands to more than ${limit}. Ask for it in smaller pieces.`);
  }
  if (entries.some((entry) => entry.encrypted)) throw passwordNeeded(path);
  return entries;
}

export function entryBytes(entry: ZipEntry, path: string): Uint8Array {
  try {
    return expand(entry);
  } catch (cause) {
    throw damaged(path, `in its part ${entry.name}, ${reasonOf(cause)}`);
  }
}

export function entryText(bytes: Uint8Array, name: string, path: string): string {
  try {
    return decodeText(bytes);
  } catch {
    if (bytes.length <= MAX_EXPANDED_BYTES) throw damaged(path, `its part ${name} is not text`);
    throw new Error(`${path} is too large: its part ${name} can't be held whole. Ask for it in smaller pieces.`);
  }
}

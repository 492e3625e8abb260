import { posix } from "node:path";
import type { Package } from "./package.js";
import { MAIN_TYPES } from "./part-kinds.js";
import { pruneParts } from "./prune.js";
import { newFaults } from "./validate/validate.js";

/** Office won't open a template or a file with macros under the other's extension. */
function suitExtension(file: Package, path: string): void {
  const extension = posix.extname(path).toLowerCase();
  const type = MAIN_TYPES[extension];
  if (!type || !Object.values(MAIN_TYPES).includes(file.main.contentType ?? "")) return;
  if (extension.slice(1, 2) !== file.format.slice(0, 1)) {
    throw new Error(
      `${path} would not open, since it holds a .${file.format} file. End its name with .${file.format}.`,
    );
  }
  if (!extension.endsWith("m") && file.main.related("vbaProject")) {
    const cure = `End its name with .${file.format.slice(0, 3)}m.`;
    throw new Error(`${path} would not open, since it has macros and a ${extension} file can't. ${cure}`);
  }
  file.contentTypes.set(file.main.name, type);
}

function assertOpens(file: Package, path: string): void {
  const [fault] = newFaults(file);
  if (fault)
    throw new Error(`${path} was not written, since it would not open: ${fault.part.name} ${fault.what}. ${fault.fix}`);
}

/**
 * The bytes to write at `path`: without what edits cut off, and refused if the edits made a file that won't open. With
 * `aside`, for parts that may be very large, they are compressed on other threads while they are checked.
 */
export function savePackage(file: Package, path?: string): Uint8Array;
export function savePackage(file: Package, path: string, how: { aside: true }): Promise<Uint8Array>;
export function savePackage(file: Package, path = file.path, how?: { aside: true }): Uint8Array | Promise<Uint8Array> {
  suitExtension(file, path);
  pruneParts(file);
  const compressing = how && file.toBytesAside();
  assertOpens(file, path);
  return compressing ?? file.toBytes();
}

import { posix } from "node:path";
import { compressAside, writeZip } from "../zip/zip.js";
import type { Package } from "./package.js";
import { MAIN_TYPES } from "./part-kinds.js";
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

/** The bytes to write at `path`: without what edits cut off, and refused if the edits made a file that won't open. */
export function savePackage(file: Package, path: string = file.path): Uint8Array {
  suitExtension(file, path);
  file.prune();
  assertOpens(file, path);
  return file.toBytes();
}

/** The same for a file whose parts may be very large: they are compressed while they are checked. */
export async function saveLargePackage(file: Package, path: string): Promise<Uint8Array> {
  suitExtension(file, path);
  file.prune();
  const entries = Promise.all(file.parts.map((part) => part.untouched ?? compressAside(part.name, part.bytes())));
  assertOpens(file, path);
  return writeZip(await entries);
}

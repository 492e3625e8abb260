import { isUtf8 } from "node:buffer";
import { hasBytes } from "../../modules/file-match.js";
import { PathError } from "../../vfs/errors.js";
import { pace } from "../../vfs/pace.js";
import { decodeText, looksBinary, newlineOf } from "../../vfs/text.js";
import type { VerbContext } from "../context.js";

/** How many lines to pass between looks at the clock. */
const STRIDE = 4096;

export interface LineWindow {
  /** The lines asked for that exist, decoded when called. */
  lines: Array<() => string>;
  total: number;
}

/** Throws for a binary file, naming what does read it. */
export function assertText({ modules }: VerbContext, path: string, bytes: Uint8Array): void {
  if (!isBinary(bytes)) return;
  const module = modules.moduleFor("handles", path, bytes);
  const inScript = module ? `env:${module.adapter.name}` : "readBytes from env:fs";
  throw new PathError(
    `${path} is a binary file, not text. Call describe {"path":${JSON.stringify(path)}}, ${module?.adapter.text ? "search it with grep, " : ""}or read it in a script with ${inScript}.`,
    "not_text",
  );
}

/** A PDF can go a long way without a NUL. */
export function isBinary(bytes: Uint8Array): boolean {
  return looksBinary(bytes) || hasBytes(bytes, "%PDF-");
}

export function isMarkedUtf16(bytes: Uint8Array): boolean {
  return hasBytes(bytes, "\xff\xfe") || hasBytes(bytes, "\xfe\xff");
}

/** Whether text can be read without being told its encoding. */
export function isUnicode(bytes: Uint8Array): boolean {
  return isMarkedUtf16(bytes) || isUtf8(bytes);
}

/** Some of a text file's lines, from 1, without decoding the rest. */
export async function lineWindow(
  file: Uint8Array,
  options: { path?: string; encoding?: string | undefined; first: number; count: number },
): Promise<LineWindow> {
  // In UTF-16 alone, a newline's byte can be half of another character.
  const isWide = isMarkedUtf16(file) || /^utf-?16/i.test(options.encoding ?? "");
  const bytes = isWide
    ? Buffer.from(decodeText(file, options))
    : Buffer.from(file.buffer, file.byteOffset, file.byteLength);
  const decoding = isWide ? {} : options;
  const lines: LineWindow["lines"] = [];
  const lineEnd = newlineOf(bytes).charCodeAt(0);
  let total = 0;
  for (let start = 0; start < bytes.length; ) {
    const newline = bytes.indexOf(lineEnd, start);
    const end = newline === -1 ? bytes.length : newline;
    if (++total >= options.first && lines.length < options.count) {
      const line = bytes.subarray(start, end);
      lines.push(() => decodeText(line, decoding).replace(/\r$/, ""));
    }
    start = end + 1;
    if (total % STRIDE === 0) await pace();
  }
  return { lines, total };
}

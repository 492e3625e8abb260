import { isUtf8 } from "node:buffer";
import { hasBytes } from "../../modules/file-match.js";
import type { Adapter } from "../../modules/types.js";
import { PathError } from "../../support/errors.js";
import { looksBinary } from "../../support/text.js";
import { clip } from "../../support/wording.js";
import type { Content } from "../../vfs/content.js";
import { startOf } from "../../vfs/large-text.js";
import { isMarkedUtf16, type LineWindow } from "../../vfs/lines.js";
import { extname } from "../../vfs/paths.js";
import type { VerbCall } from "../verb.js";

/** The documents whose text comes by page or slide. */
const PAGED = [".pdf", ".pptx"];

export function readsPages({ handles, text }: Adapter): boolean {
  return text !== undefined && PAGED.some((extension) => handles?.extensions?.includes(extension));
}

/** Throws for a binary file, naming what does read it. */
export async function assertText(
  { modules, gateway, signal }: VerbCall,
  path: string,
  content: Content,
): Promise<void> {
  const start = await startOf(content, signal);
  if (!isBinary(start)) return;
  if (gateway.isLarge(content))
    throw new PathError(`${path} is a binary file, not text. ${gateway.waysToStream(path, false)}`, "not_text");
  const adapter = modules.moduleFor("handles", path, await content.bytes(signal))?.adapter;
  const hasPages = adapter && readsPages(adapter) && PAGED.includes(extname(path).toLowerCase());
  const ways = [
    `Call describe ${JSON.stringify({ path })}`,
    hasPages && 'call read_file with "page":1',
    adapter?.text && "search it with grep",
    `or read it in a script with ${adapter ? `env:${adapter.name}` : "readBytes from env:fs"}`,
  ];
  throw new PathError(`${path} is a binary file, not text. ${ways.filter(Boolean).join(", ")}.`, "not_text");
}

/** A PDF can go a long way without a NUL. */
export function isBinary(bytes: Uint8Array): boolean {
  return looksBinary(bytes) || hasBytes(bytes, "%PDF-");
}

/** Whether text can be read without being told its encoding. */
export function isUnicode(bytes: Uint8Array): boolean {
  return isMarkedUtf16(bytes) || isUtf8(bytes);
}

/** A few lines, each of at most so many characters. */
export async function quotedLines({ lines }: LineWindow, characters: number): Promise<string> {
  const starts: string[] = [];
  for await (const { text } of lines(characters + 1)) starts.push(clip(text, characters));
  return starts.join("\n");
}

import { codeOf } from "../../support/errors.js";
import { eachPiece } from "../../support/pace.js";
import { Content } from "../content.js";
import { isUnder } from "../paths.js";

const LINE_FEED = 0x0a;
/** Merging holds each version as lines, in several times its size. Appends have no such limit. */
const MAX_MERGED_BYTES = 16 * 1024 * 1024;
/** Parsing this much takes about as long as the event loop may be held. */
const MAX_CHECKED_JSON_BYTES = 2 * 1024 * 1024;

/** One file, as two writers left it. `base` is what ours was made from, or null if it was made from nothing. */
export interface Versions {
  readonly base: Content | null;
  readonly theirs: Content;
  readonly ours: Content;
}

/** Whether a merged script is still one. Without such a check, scripts are not merged. */
export type ScriptCheck = (path: string, content: Content) => Promise<boolean>;

/** A content with both writers' changes, or null if they can't both be had. */
export async function mergeContents(path: string, versions: Versions, parses?: ScriptCheck): Promise<Content | null> {
  const { base, theirs, ours } = versions;
  if (await base?.equals(theirs)) return ours;
  if (await base?.equals(ours)) return theirs;
  const isAppend = ours.isAppendedTo(base);
  if (!isAppend && (await ours.equals(theirs))) return theirs;
  if (!isAppend && (!base || Math.max(base.size, theirs.size, ours.size) > MAX_MERGED_BYTES)) return null;
  const [old, other, own] = await Promise.all([base ? textOf(base) : Buffer.alloc(0), textOf(theirs), textOf(ours)]);
  if (!old || !other || !own) return null;
  const bytes =
    isAppend && old.equals(own.subarray(0, old.length))
      ? await withTail(other, own.subarray(old.length), old)
      : await (await import("./lines.js")).mergeLines(old, other, own);
  if (!bytes || (/\.json$/i.test(path) && !isStillJson(bytes, [other, own]))) return null;
  const merged = Content.owning(bytes);
  const isScript = /\.m?[jt]s$/.test(path) && (parses !== undefined || isUnder(path, "/scripts"));
  return !isScript || (await parses?.(path, merged)) ? merged : null;
}

/** How much of a text, from 0 to 1, is also in another. */
export async function likeness(content: Content, other: Content): Promise<number> {
  const [text, otherText] = await Promise.all([textOf(content), textOf(other)]);
  return text && otherText ? (await import("./lines.js")).shareKept(text, otherText) : 0;
}

/** Null unless its bytes can be had, and mean the same when lines are added. A PDF can be all ASCII, and has offsets. */
async function textOf(content: Content): Promise<Buffer | null> {
  try {
    const bytes = await content.bytes();
    const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    return text.includes(0) || text.toString("latin1", 0, 5) === "%PDF-" ? null : text;
  } catch (error) {
    if (codeOf(error) === "collected" || codeOf(error) === "damaged") return null;
    throw error;
  }
}

/** A tail that began a line after `old` begins one here too. */
async function withTail(text: Buffer, tail: Buffer, old: Buffer): Promise<Uint8Array> {
  const endsLine = (bytes: Buffer): boolean => bytes.length === 0 || bytes.at(-1) === LINE_FEED;
  const gap = endsLine(old) && !endsLine(text) ? (old.at(-2) === 0x0d ? "\r\n" : "\n") : "";
  const joined = Buffer.alloc(text.length + gap.length + tail.length);
  await eachPiece(text, (piece, at) => joined.set(piece, at));
  joined.write(gap, text.length);
  await eachPiece(tail, (piece, at) => joined.set(piece, text.length + gap.length + at));
  return joined;
}

function isStillJson(merged: Uint8Array, sides: readonly Uint8Array[]): boolean {
  return merged.length <= MAX_CHECKED_JSON_BYTES && (isJson(merged) || !sides.some(isJson));
}

function isJson(bytes: Uint8Array): boolean {
  try {
    JSON.parse(new TextDecoder().decode(bytes));
    return true;
  } catch {
    return false;
  }
}

import { asBuffer } from "../../support/bytes.js";
import { codeOf } from "../../support/errors.js";
import { appended } from "../append.js";
import { Content, EDGE_BYTES } from "../content.js";
import { LINE_FEED } from "../large-text.js";
import { isUnder } from "../paths.js";

/** Merging holds each version as lines, in several times its size. Appends have no such limit. */
const MAX_MERGED_BYTES = 16 * 1024 * 1024;
/** Whether two appends are to text is judged from this much of each file and of what was added. */
const PROBED_BYTES = 1024 * 1024;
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
  const merged = isAppend && (await beginsWith(ours, base)) ? await withTail(versions) : await byLines(versions);
  if (!merged || (/\.json$/i.test(path) && !(await isStillJson(merged, [theirs, ours])))) return null;
  const isScript = /\.m?[jt]s$/.test(path) && (parses !== undefined || isUnder(path, "/scripts"));
  return !isScript || (await parses?.(path, merged)) ? merged : null;
}

/** How much of a text, from 0 to 1, is also in another. */
export async function contentLikeness(content: Content, other: Content): Promise<number> {
  const [text, otherText] = await Promise.all([textOf(content), textOf(other)]);
  return text && otherText ? (await import("./lines.js")).shareKept(text, otherText) : 0;
}

async function byLines({ base, theirs, ours }: Versions): Promise<Content | null> {
  if (!base || Math.max(base.size, theirs.size, ours.size) > MAX_MERGED_BYTES) return null;
  const [old, other, own] = await Promise.all([textOf(base), textOf(theirs), textOf(ours)]);
  const bytes = old && other && own && (await (await import("./lines.js")).mergeLines(old, other, own));
  return bytes ? Content.owning(bytes) : null;
}

/** Null unless the bytes can be had, and mean the same when lines are added. A PDF can be all ASCII, and has offsets. */
async function textOf(content: Content, from = 0, to: number = content.size): Promise<Buffer | null> {
  const bytes = await content.slice(from, to).catch(unlessLost);
  const text = bytes && asBuffer(bytes);
  return !text || text.includes(0) || (from === 0 && text.toString("latin1", 0, 5) === "%PDF-") ? null : text;
}

function unlessLost(error: unknown): null {
  if (codeOf(error) === "collected" || codeOf(error) === "damaged") return null;
  throw error;
}

async function beginsWith(content: Content, start: Content | null): Promise<boolean> {
  if (!start) return true;
  const hash = await start.hash();
  if (content.starts.includes(hash)) return true;
  return (await content.section(0, start.size).hash().catch(unlessLost)) === hash;
}

/** Their version, and then what ours added. A tail that began a line after the base begins one here too. */
async function withTail({ base, theirs, ours }: Versions): Promise<Content | null> {
  const from = base?.size ?? 0;
  const [start, ourStart, end, oldEnd, added] = await Promise.all([
    textOf(theirs, 0, theirs.isStreamed ? EDGE_BYTES : PROBED_BYTES),
    textOf(ours, 0, ours.isStreamed ? EDGE_BYTES : PROBED_BYTES),
    textOf(theirs, Math.max(0, theirs.size - 1)),
    textOf(ours, Math.max(0, from - 2), from),
    textOf(ours, from, from + PROBED_BYTES),
  ]);
  if (!start || !ourStart || !end || !oldEnd || !added) return null;
  const endsLine = (bytes: Buffer): boolean => bytes.length === 0 || bytes.at(-1) === LINE_FEED;
  const gap = endsLine(oldEnd) && !endsLine(end) ? (oldEnd.at(-2) === 0x0d ? "\r\n" : "\n") : "";
  const tail = added.length < PROBED_BYTES ? added : ours.section(from, ours.size);
  const merged = await appended(await appended(theirs, Buffer.from(gap)), tail);
  merged.appendedFrom = undefined;
  return merged;
}

async function isStillJson(merged: Content, sides: readonly Content[]): Promise<boolean> {
  if (merged.size > MAX_CHECKED_JSON_BYTES) return false;
  return isJson(await merged.bytes()) || !(await Promise.all(sides.map((side) => side.bytes()))).some(isJson);
}

function isJson(bytes: Uint8Array): boolean {
  try {
    JSON.parse(new TextDecoder().decode(bytes));
    return true;
  } catch {
    return false;
  }
}

import { PathError } from "../../support/errors.js";
import { assertOneOf, assertString, shown } from "../../support/options.js";
import { decodeText, looksBinary } from "../../support/text.js";
import { lineWindow } from "../../vfs/lines.js";
import { extname } from "../../vfs/paths.js";
import type { ContentFilter, ResourceBody } from "./types.js";

const URL_MARKER = "$vfsUrlBody";
/** The marker is the first key, so it is within this many bytes however the JSON is spaced. */
const MARKER_PROBE_BYTES = 64;

export function encodeBody(body: ResourceBody): Uint8Array {
  assertOneOf("a body's type", body?.type, ["text", "markdown", "url"]);
  assertString(body.type === "url" ? "a body's url" : "a body's text", body.type === "url" ? body.url : body.text);
  const text =
    body.type === "url" ? JSON.stringify({ [URL_MARKER]: 1, url: body.url, cachedText: body.cachedText }) : body.text;
  return new TextEncoder().encode(text);
}

export function decodeBody(path: string, bytes: Uint8Array): ResourceBody {
  if (looksBinary(bytes)) {
    throw new PathError(`${path} is a binary file, and a resource is text. Keep a note with its path.`, "not_text");
  }
  try {
    return urlBody(bytes) ?? { type: textType(path), text: decodeText(bytes) };
  } catch (cause) {
    throw new PathError(`${path} is not UTF-8 text. Convert it with a script first.`, "not_text", { cause });
  }
}

/** None for a binary file. */
export function contentTypeOf(path: string, bytes: Uint8Array): ResourceBody["type"] | undefined {
  return looksBinary(bytes) ? undefined : (urlBody(bytes)?.type ?? textType(path));
}

/** What grep looks through: a URL's cached text and not the JSON around it, and nothing in a kind that is not wanted. */
export function searchedText(path: string, bytes: Uint8Array, wanted: ContentFilter["contentTypes"]): Uint8Array {
  const url = urlBody(bytes);
  if (wanted && !wanted.includes(url?.type ?? textType(path))) return new Uint8Array();
  return url ? new TextEncoder().encode(url.cachedText ?? "") : bytes;
}

export function resourceText(body: ResourceBody): string {
  return body.type === "url" ? (body.cachedText ?? body.url) : body.text;
}

export async function bodyInRange(body: ResourceBody, range: readonly [number, number]): Promise<ResourceBody> {
  const [first, last] = range;
  if (!Number.isInteger(first) || !Number.isInteger(last) || first < 1 || (last < first && last !== -1)) {
    throw new RangeError(`range is [first, last], in lines from 1 with -1 for the end, got ${shown(range)}`);
  }
  const count = last === -1 ? Number.POSITIVE_INFINITY : last - first + 1;
  if (body.type === "url") return body;
  return { ...body, text: await (await lineWindow(Buffer.from(body.text), { first, count })).text() };
}

export function edited(path: string, body: ResourceBody, oldText: string, newText: string): ResourceBody {
  assertString("the new text", newText);
  if (typeof oldText !== "string" || oldText === "")
    throw new TypeError(`give the text to replace, got ${shown(oldText)}`);
  const text = body.type === "url" ? (body.cachedText ?? "") : body.text;
  const at = text.indexOf(oldText);
  if (at === -1)
    throw new Error(`${shown(oldText)} was not found in ${path}. Read the file and copy the text exactly.`);
  if (text.includes(oldText, at + 1)) {
    throw new Error(`${shown(oldText)} occurs more than once in ${path}. Include more of the text around it.`);
  }
  const result = text.slice(0, at) + newText + text.slice(at + oldText.length);
  return body.type === "url" ? { ...body, cachedText: result } : { ...body, text: result };
}

function textType(path: string): "text" | "markdown" {
  return extname(path).toLowerCase() === ".md" ? "markdown" : "text";
}

function urlBody(bytes: Uint8Array): Extract<ResourceBody, { type: "url" }> | undefined {
  const decoder = new TextDecoder();
  if (!decoder.decode(bytes.subarray(0, MARKER_PROBE_BYTES)).includes(URL_MARKER)) return undefined;
  try {
    const { [URL_MARKER]: marker, url, cachedText } = JSON.parse(decoder.decode(bytes));
    if (marker !== 1 || typeof url !== "string") return undefined;
    return { type: "url", url, ...(typeof cachedText === "string" && { cachedText }) };
  } catch {
    return undefined;
  }
}

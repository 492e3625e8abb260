import { pace } from "../support/pace.js";
import { detached, looksBinary, newlineOf, searchableText } from "../support/text.js";
import type { Content } from "./content.js";
import { type TextBlock, textBlocks } from "./large-text.js";
import { type LineMatcher, regexMatcher } from "./line-matcher.js";
import { literalPrefilter, type Prefilter, regexPrefilter } from "./prefilter.js";

const MAX_PATTERN_LENGTH = 4096;
/** How much text the prefilter scans before the event loop may turn. */
const BLOCK = 256 * 1024;
/** Blocks overlap by more than a prefilter can match. */
const BLOCK_OVERLAP = 128;

export interface LineMatch {
  /** From 1. */
  line: number;
  /** The whole line, without its line ending. Of one over 32 MB it is a part, with `column` characters before it. */
  text: string;
  column?: number;
  before: string[];
  after: string[];
}

interface SearchOptions {
  context?: number;
  limit?: number;
  signal?: AbortSignal | undefined;
}

export interface LineSearch {
  /** The matching lines of a file. A binary file has none. */
  search(bytes: Uint8Array, options?: SearchOptions): Promise<LineMatch[]>;
  /** The same, for a file of any size. `start` is what `startOf` gives. A match holds on to nothing but its own lines. */
  matches(content: Content, start: Uint8Array, options: SearchOptions): AsyncIterable<LineMatch>;
}

/** Prepares a search that takes linear time. By default the pattern is plain text, in any letter case. */
export async function compileLineSearch(
  pattern: string,
  { regex = false, caseSensitive = false }: { regex?: boolean | undefined; caseSensitive?: boolean | undefined } = {},
): Promise<LineSearch> {
  if (typeof pattern !== "string" || pattern.length > MAX_PATTERN_LENGTH) {
    const got = typeof pattern === "string" ? `${pattern.length} characters` : typeof pattern;
    throw new TypeError(`a search pattern is a string of at most ${MAX_PATTERN_LENGTH} characters, got ${got}`);
  }
  const prefilter = regex ? regexPrefilter(pattern) : literalPrefilter(pattern);
  const matches = await matcherFor(pattern, prefilter, regex, caseSensitive);
  const candidates = prefilter?.source ? new RegExp(prefilter.source, caseSensitive ? "u" : "iu") : undefined;
  const inText = async (text: string, newline: string, context: number, limit: number): Promise<LineMatch[]> => {
    const found: LineMatch[] = [];
    let line = 1;
    let start = 0;
    while (start < text.length && found.length < limit) {
      const hit = candidates ? await nextCandidate(text, start, candidates) : start;
      if (hit === -1) break;
      let end = lineEnd(text, newline, start);
      for (; end < hit; end = lineEnd(text, newline, start)) {
        start = end + 1;
        line++;
      }
      const candidate = lineAt(text, start, end);
      const matched = matches(candidate);
      if (matched === true || (matched !== false && (await matched))) {
        found.push({ line, text: candidate, ...around(text, newline, start, end, context) });
      }
      start = end + 1;
      line++;
      const turn = pace();
      if (turn) await turn;
    }
    return found;
  };
  const search: LineSearch["search"] = async (bytes, { context = 0, limit = Number.POSITIVE_INFINITY } = {}) => {
    await pace();
    if (looksBinary(bytes)) return [];
    const text = await searchableText(bytes);
    return inText(text, newlineOf(text), context, limit);
  };
  return {
    search,
    async *matches(content, start, options) {
      if (start.length === content.size) yield* await search(start, options);
      else if (!looksBinary(start)) yield* inBlocks(textBlocks(content, start, options.signal), inText, options);
    },
  };
}

/** A match near the edge of a block takes its context from the blocks beside it. */
async function* inBlocks(
  blocks: AsyncIterable<TextBlock>,
  inText: (text: string, newline: string, context: number, limit: number) => Promise<LineMatch[]>,
  { context = 0, limit = Number.POSITIVE_INFINITY }: SearchOptions,
): AsyncGenerator<LineMatch> {
  const waiting: LineMatch[] = [];
  let [left, passed, latest, recent] = [limit, 0, 0, [] as string[]];
  for await (const { text, newline, column } of blocks) {
    const first = column > 0 ? lineEnd(text, newline, 0) : -1;
    const opening = waiting.length > 0 ? around(text, newline, 0, first, context).after : [];
    for (const { after } of waiting) after.push(...opening.slice(0, context - after.length).map(detached));
    for (const match of await inText(text, newline, context, left + Number(latest > passed))) {
      const line = passed + match.line;
      if (line === latest) continue;
      const before = lastOf([...recent, ...match.before], context).map(detached);
      const part = match.line === 1 && column > 0 && { column };
      if (left-- > 0)
        waiting.push({ line, text: detached(match.text), before, after: match.after.map(detached), ...part });
      latest = line;
    }
    while (waiting[0]?.after.length === context) yield waiting.shift() as LineMatch;
    if (left <= 0 && waiting.length === 0) return;
    left = Math.max(0, left);
    let end = 0;
    for (let at = text.indexOf(newline); at !== -1; at = text.indexOf(newline, end)) {
      end = at + 1;
      passed++;
    }
    recent = lastOf([...recent, ...around(text, newline, end, text.length, context).before], context);
  }
  yield* waiting;
}

function lastOf(lines: string[], count: number): string[] {
  return lines.slice(Math.max(0, lines.length - count));
}

async function matcherFor(
  pattern: string,
  prefilter: Prefilter | undefined,
  regex: boolean,
  caseSensitive: boolean,
): Promise<LineMatcher> {
  if (/[\r\n]/.test(pattern)) throw new SyntaxError("a search matches within one line: take the line break out");
  if (prefilter?.exact) return () => true;
  if (regex) return regexMatcher(pattern, caseSensitive);
  const lower = pattern.toLowerCase();
  return caseSensitive ? (line) => line.includes(pattern) : (line) => line.toLowerCase().includes(lower);
}

async function nextCandidate(text: string, from: number, candidates: RegExp): Promise<number> {
  for (let at = from; at < text.length; at += BLOCK) {
    if (at > from) await pace();
    const index = text.slice(at, at + BLOCK + BLOCK_OVERLAP).search(candidates);
    if (index !== -1) return at + index;
  }
  return -1;
}

function lineEnd(text: string, newline: string, start: number): number {
  const end = text.indexOf(newline, start);
  return end === -1 ? text.length : end;
}

function lineAt(text: string, start: number, end: number): string {
  return text.slice(start, end > start && text[end - 1] === "\r" ? end - 1 : end);
}

function around(
  text: string,
  newline: string,
  start: number,
  end: number,
  context: number,
): Pick<LineMatch, "before" | "after"> {
  const before: string[] = [];
  for (let next = start; next > 0 && before.length < context; ) {
    const from = next < 2 ? 0 : text.lastIndexOf(newline, next - 2) + 1;
    before.push(lineAt(text, from, next - 1));
    next = from;
  }
  const after: string[] = [];
  for (let from = end + 1; from < text.length && after.length < context; ) {
    const to = lineEnd(text, newline, from);
    after.push(lineAt(text, from, to));
    from = to + 1;
  }
  return { before: before.reverse(), after };
}

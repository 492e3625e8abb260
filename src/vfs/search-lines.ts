import { pace } from "../support/pace.js";
import { looksBinary, newlineOf, searchableText } from "../support/text.js";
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
  /** The whole line, however long, without its line ending. */
  text: string;
  before: string[];
  after: string[];
}

export interface LineSearch {
  /** The matching lines of a file. A binary file has none. */
  search(bytes: Uint8Array, options?: { context?: number; limit?: number }): Promise<LineMatch[]>;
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
  return {
    async search(bytes, { context = 0, limit = Number.POSITIVE_INFINITY } = {}) {
      await pace();
      if (looksBinary(bytes)) return [];
      const text = await searchableText(bytes);
      const newline = newlineOf(text);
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
    },
  };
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

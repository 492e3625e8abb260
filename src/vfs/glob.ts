import { PathError } from "../support/errors.js";
import { normalizePath } from "./paths.js";

const MAX_PATTERN_LENGTH = 1024;
const MAX_ALTERNATIVES = 64;
/** In all the alternatives together. Each may take a pass over the path, on the host's thread. */
const MAX_WILDCARDS = 256;

/**
 * A test of whole paths. `*` and `?` stay within a segment, `**` crosses segments, `{a,b}` is either, and a
 * leading `/` is implied. Matching never backtracks, so no pattern can stall the host.
 */
export function globMatcher(pattern: string): (path: string) => boolean {
  const matchers = alternativesOf(pattern).map(compile);
  return (path) => matchers.some((matches) => matches(path));
}

/** A test of whether a glob may match anything below a directory. A walk need enter no other. */
export function globReach(pattern: string): (dir: string) => boolean {
  const alternatives = alternativesOf(pattern).map(tokensOf);
  return (dir) => alternatives.some((tokens) => mayGoOnFrom(tokens, dir === "/" ? dir : `${dir}/`));
}

function mayGoOnFrom(tokens: readonly string[], start: string): boolean {
  let ends = [0];
  for (const token of tokens) {
    if (token.startsWith("**") || ends.some((at) => token.startsWith(start.slice(at)) && token !== start.slice(at)))
      return true;
    ends = advance(token, start, ends);
    if (ends.length === 0) return false;
  }
  return false;
}

function alternativesOf(pattern: string): string[] {
  if (typeof pattern !== "string" || pattern === "" || pattern.length > MAX_PATTERN_LENGTH) {
    throw new PathError(`a glob is a string of 1 to ${MAX_PATTERN_LENGTH} characters, such as "/inbox/**/*.csv"`);
  }
  const rooted = pattern.replace(/^(\.?\/)?/, "/");
  const alternatives = [...new Set([rooted, ...expandBraces(rooted)])];
  const wildcards = alternatives.join("/").match(/\*+|\?/g)?.length ?? 0;
  if (wildcards > MAX_WILDCARDS) {
    throw new PathError(
      `a glob has at most ${MAX_WILDCARDS} of * and ? in all its alternatives, got ${wildcards}. Use a simpler one.`,
    );
  }
  return alternatives;
}

/** The directory that all of a glob's matches are in. */
export function globRoot(pattern: string): string {
  return normalizePath(`/${/^([^*?{]*)\//.exec(pattern)?.[1] ?? ""}`);
}

/**
 * The paths that a glob matches.
 *
 * @example matchGlob("/out/*.pdf", ["/out/a.pdf", "/tmp/b.pdf"]) // ["/out/a.pdf"]
 */
export function matchGlob(pattern: string, paths: readonly string[]): string[] {
  return paths.filter(globMatcher(pattern));
}

function expandBraces(pattern: string): string[] {
  let patterns = [""];
  for (const [index, part] of pattern.split(/\{([^{},]*,[^{}]*)\}/).entries()) {
    const choices = index % 2 === 1 ? part.split(",") : [part];
    patterns = patterns.flatMap((start) => choices.map((choice) => start + choice));
    if (patterns.length > MAX_ALTERNATIVES) {
      throw new PathError(`glob "${pattern}" has more than ${MAX_ALTERNATIVES} alternatives; use * instead`);
    }
  }
  return patterns;
}

function tokensOf(pattern: string): string[] {
  return pattern.match(/\*{2,}\/?|[*?]|[^*?]+/g) ?? [];
}

function compile(pattern: string): (path: string) => boolean {
  const tokens = tokensOf(pattern);
  const fixed = tokens.filter((token) => !/^[*?]/.test(token));
  return (path) => {
    // Access rules test every path of a tree, and most fail here.
    if (!fixed.every((text) => path.includes(text))) return false;
    let ends = [0];
    for (const token of tokens) {
      ends = advance(token, path, ends);
      if (ends.length === 0) return false;
    }
    return ends.at(-1) === path.length;
  };
}

/** From the ascending offsets where a token may start, the ascending offsets where it may end. */
function advance(token: string, path: string, starts: number[]): number[] {
  const ends: number[] = [];
  if (token === "?") {
    for (const at of starts) {
      if (at < path.length && path[at] !== "/") ends.push(at + ((path.codePointAt(at) ?? 0) > 0xffff ? 2 : 1));
    }
    return ends;
  }
  if (!token.startsWith("*")) {
    for (const at of starts) if (path.startsWith(token, at)) ends.push(at + token.length);
    return ends;
  }
  const wholeSegments = token.endsWith("/");
  let next = 0;
  let open = false;
  for (let at = starts[0] ?? 0; at <= path.length; at++) {
    const isStart = starts[next] === at;
    while (starts[next] === at) next++;
    open ||= isStart;
    if (wholeSegments ? isStart || path[at - 1] === "/" : open) ends.push(at);
    if (token === "*" && path[at] === "/") open = false;
  }
  return ends;
}

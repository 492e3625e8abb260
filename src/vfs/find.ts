import { notFound } from "../support/errors.js";
import { assertCount } from "../support/options.js";
import { mapPaced, pace } from "../support/pace.js";
import type { Content } from "./content.js";
import { globMatcher, globRoot } from "./glob.js";
import { startOf } from "./large-text.js";
import { isUnder, normalizePath, rebase } from "./paths.js";
import { compileLineSearch } from "./search-lines.js";
import { filesAt, type Tree } from "./tree.js";

/** Files fetched together, so that a store's latency is paid once for all of them. */
const READ_AHEAD = 16;
/** A larger file is searched as it is, a piece at a time. */
const MAX_REWRITTEN_BYTES = 32 * 1024 * 1024;
const MAX_CONTEXT_LINES = 1000;

export interface GrepSpec {
  query: string;
  regex?: boolean | undefined;
  caseSensitive?: boolean | undefined;
  path?: string | undefined;
  glob?: string | undefined;
  /** Default 2. */
  contextLines?: number | undefined;
  /** Default 200. */
  limit?: number | undefined;
}

export interface GrepMatch {
  path: string;
  line: number;
  text: string;
  context?: { before: string[]; after: string[] };
}

/** The files at or below `path` that a glob matches. One with no leading `/` may also start from `path`. */
export async function globFiles(tree: Tree, pattern: string, path = "/"): Promise<string[]> {
  const root = normalizePath(path);
  const matches = globMatcher(pattern);
  const isRelative = !pattern.startsWith("/");
  const found: string[] = [];
  const fixed = isRelative ? root : globRoot(pattern);
  for (const file of await filesAt(tree, isUnder(fixed, root) ? fixed : root)) {
    await pace();
    if (matches(file) || (isRelative && matches(rebase(file, root, "/")))) found.push(file);
  }
  return found;
}

/** The order of a search: the user's files, and then the recipes and documentation, which could use up its matches. */
export function ownFilesFirst(paths: readonly string[]): string[] {
  const isReference = (path: string): boolean => isUnder(path, "/std") || isUnder(path, "/skills");
  return paths.filter((path) => !isReference(path)).concat(paths.filter(isReference));
}

/** `searched` gives what to search in place of a file's own bytes. */
export async function grepFiles(
  tree: Tree,
  spec: GrepSpec,
  searched?: (path: string, bytes: Uint8Array) => Uint8Array,
): Promise<GrepMatch[]> {
  const { query, path = "/", glob, contextLines = 2, limit = 200 } = spec;
  assertCount("contextLines", contextLines);
  assertCount("limit", limit);
  if (contextLines > MAX_CONTEXT_LINES) {
    throw new RangeError(`contextLines is at most ${MAX_CONTEXT_LINES}, got ${contextLines}. Read the file instead.`);
  }
  const searcher = await compileLineSearch(query, spec);
  if (!(await tree.exists(path))) throw notFound(normalizePath(path));
  // As with grep --include, a glob with no directory in it is about names.
  const files = ownFilesFirst(
    await (glob === undefined
      ? filesAt(tree, normalizePath(path))
      : globFiles(tree, glob.includes("/") ? glob : `**/${glob}`, path)),
  );
  const found: GrepMatch[] = [];
  for (let at = 0; at < files.length && found.length < limit; at += READ_AHEAD) {
    const read = async (file: string): Promise<[string, Content, Uint8Array]> => {
      const { content } = await tree.open(file);
      return [file, content, await startOf(content)];
    };
    for (const [file, content, start] of await mapPaced(files.slice(at, at + READ_AHEAD), read)) {
      const options = { context: contextLines, limit: limit - found.length };
      const isWhole = content.size <= MAX_REWRITTEN_BYTES;
      if (!isWhole && searched?.(file, start).length === 0) continue;
      const matches =
        searched && isWhole
          ? await searcher.search(searched(file, await content.bytes()), options)
          : searcher.matches(content, start, options);
      for await (const { line, text, before, after } of matches) {
        found.push({ path: file, line, text, ...(contextLines > 0 && { context: { before, after } }) });
      }
    }
  }
  return found;
}

import { notFound } from "../support/errors.js";
import { assertCount } from "../support/options.js";
import { mapPaced } from "../support/pace.js";
import type { Content } from "./content.js";
import { globMatcher, globReach, globRoot } from "./glob.js";
import { startOf } from "./large-text.js";
import { isUnder, normalizePath, rebase } from "./paths.js";
import { compileLineSearch } from "./search-lines.js";
import { eachFileBelow, type Tree } from "./tree.js";

/** Files fetched together, so that a store's latency is paid once for all of them. */
const READ_AHEAD = 16;
/** A larger file is searched as it is, a piece at a time. */
const MAX_REWRITTEN_BYTES = 32 * 1024 * 1024;
const MAX_CONTEXT_LINES = 1000;

type Listable = Pick<Tree, "lookup" | "children">;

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

/** The files at or below `path` that a glob matches, sorted. One with no leading `/` may also start from `path`. */
export async function globFiles(tree: Listable, pattern: string, path = "/", limit = Infinity): Promise<string[]> {
  const found: string[] = [];
  for await (const file of eachMatch(tree, pattern, path)) if (found.push(file) >= limit) break;
  return found.slice(0, limit);
}

async function* eachMatch(tree: Listable, pattern: string, path: string): AsyncGenerator<string> {
  const root = normalizePath(path);
  const isRelative = !pattern.startsWith("/");
  const eitherWay = (test: (path: string) => boolean) => (at: string) =>
    test(at) || (isRelative && test(rebase(at, root, "/")));
  const [matches, enters] = [eitherWay(globMatcher(pattern)), eitherWay(globReach(pattern))];
  const fixed = isRelative ? root : globRoot(pattern);
  const start = isUnder(fixed, root) ? fixed : root;
  const kind = (await tree.lookup(start))?.kind;
  for await (const file of kind === "dir" ? eachFileBelow(tree, start, enters) : kind ? [start] : []) {
    if (matches(file)) yield file;
  }
}

async function* inBatches(paths: AsyncIterable<string>): AsyncGenerator<string[]> {
  const batch: string[] = [];
  for await (const path of paths) if (batch.push(path) === READ_AHEAD) yield batch.splice(0);
  yield batch;
}

/** The order of a search: the user's files, and then the recipes and documentation, which could use up its matches. */
export async function* ownFilesFirst(paths: AsyncIterable<string>): AsyncGenerator<string> {
  const reference: string[] = [];
  for await (const path of paths) {
    if (isUnder(path, "/std") || isUnder(path, "/skills")) reference.push(path);
    else yield path;
  }
  yield* reference;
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
  const files = eachMatch(tree, glob === undefined ? "/**" : glob.includes("/") ? glob : `**/${glob}`, path);
  const found: GrepMatch[] = [];
  for await (const batch of inBatches(ownFilesFirst(files))) {
    const read = async (file: string): Promise<[string, Content, Uint8Array]> => {
      const { content } = await tree.open(file);
      return [file, content, await startOf(content)];
    };
    for (const [file, content, start] of await mapPaced(batch, read)) {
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
    if (found.length >= limit) break;
  }
  return found;
}

import * as z from "zod/mini";
import { notFound } from "../support/errors.js";
import { detached } from "../support/text.js";
import { plural } from "../support/wording.js";
import { Content } from "../vfs/content.js";
import { ownFilesFirst } from "../vfs/find.js";
import { globMatcher, globReach, globRoot } from "../vfs/glob.js";
import { startOf } from "../vfs/large-text.js";
import { basename } from "../vfs/paths.js";
import { compileLineSearch, type LineMatch, type LineSearch } from "../vfs/search-lines.js";
import { eachFileBelow } from "../vfs/tree.js";
import { type Budget, clipLine, head, less, lineBudget, Page, partOfBudget } from "./reply/budget.js";
import { assertText, isBinary, isUnicode } from "./reply/lines.js";
import { defineVerb, described, rootByDefault, type VerbCall, wholeNumber } from "./verb.js";

const MAX_MATCHES = 200;
/** Signs that prose has and a regular expression reads otherwise, with no backslash to show that one was meant. */
const LOOKS_LIKE_TEXT = /^(?!.*\\).*[$(+[]/;
const AS_TEXT = "As a regular expression it matches nothing. As plain text:\n";
/** About a quarter of a megabyte of a long line. */
const STRETCHES_AT_ONCE = 1000;

/** Text to search, and how a place in it is cited. */
interface Haystack {
  content: Content;
  /** All of a small content. */
  start: Uint8Array;
  place(line: number): string;
}

interface Search {
  paths(): AsyncIterable<string> | string[];
  /** The text of the one file that was named. */
  named: Haystack[] | undefined;
  context: number;
  most: number;
  /** Whether the pattern is, and so is found in a legacy encoding too. */
  isAscii: boolean;
}

export const grepVerb = defineVerb({
  name: "grep",
  description: "Search text files by regular expression. Name a document as path to search inside it.",
  input: z.strictObject({
    pattern: z.string().check(z.minLength(1)),
    path: rootByDefault,
    glob: z.optional(described(z.string(), "such as *.csv")),
    ignore_case: z.optional(z.boolean()),
    context: z.optional(wholeNumber(0, 10)),
    max_matches: z.optional(wholeNumber(1, MAX_MATCHES)),
  }),
  mutates: false,
  async run({ pattern, path, glob, ignore_case, context = 0, max_matches: most = 20 }, call) {
    const searcher = await compileLineSearch(pattern, { regex: true, caseSensitive: !ignore_case });
    const stat = await call.gateway.view.lookup(path);
    if (!stat) throw notFound(path);
    const isNamed = stat.kind === "file";
    const below = (): AsyncIterable<string> =>
      glob ? filesMatching(call, path, glob) : eachFileBelow(call.gateway.view, path);
    const paths: Search["paths"] = () => (isNamed ? [path] : path === "/" ? ownFilesFirst(below()) : below());
    const named = isNamed ? await haystacksOf(call, path, true) : undefined;
    const search = { paths, named, context, most, isAscii: /^\p{ASCII}*$/u.test(pattern) };
    const { found, reply } = await searchAll(call, searcher, search);
    if (found > 0 || !LOOKS_LIKE_TEXT.test(pattern)) return reply;
    // "No matches" for "$4.91" or "Total (net)" would be taken to mean that the files don't say it.
    const plain = await compileLineSearch(pattern, { caseSensitive: !ignore_case });
    const again = await searchAll({ ...call, budget: less(call.budget, AS_TEXT) }, plain, search);
    return again.found > 0 ? AS_TEXT + again.reply : reply;
  },
});

async function searchAll(
  call: VerbCall,
  searcher: LineSearch,
  { paths, named, context, most, isAscii }: Search,
): Promise<{ found: number; reply: string }> {
  const page = new Page(call.budget);
  const skipped: string[] = [];
  let legacy: string | undefined;
  let found = 0;
  let searched = 0;
  for await (const path of paths()) {
    call.signal?.throwIfAborted();
    const haystacks = named ?? (await haystacksOf(call, path, false));
    if (haystacks) searched++;
    else skipped.push(path);
    for (const haystack of haystacks ?? []) {
      if (!isAscii && !isUnicode(wholeLines(haystack))) legacy ??= path;
      for (const group of await matchLines(searcher, haystack, { context, limit: most + 1 - found }, call)) {
        if (found === most || !group.every((line) => page.add(line))) {
          const way = found === most && most < MAX_MATCHES ? "raise max_matches, or narrow" : "narrow";
          return {
            found: found + 1,
            reply: page.text(
              `stopped after ${plural(found, "match")}, and there are more: ${way} pattern, path or glob`,
            ),
          };
        }
        found++;
      }
    }
  }
  if (found === 0) page.add(`no matches in ${plural(searched, "file")}`);
  return {
    found,
    reply: page.text(
      await skippedNote(call, skipped),
      legacy && `${legacy} is not UTF-8, so only ASCII can match in it`,
    ),
  };
}

async function* filesMatching({ gateway }: VerbCall, dir: string, glob: string): AsyncGenerator<string> {
  const [matches, reaches] = [globMatcher(glob), globReach(glob)];
  // A glob that may match a bare name may match one anywhere.
  const isAboutNames = globRoot(glob) === "/";
  const enters = (below: string): boolean => isAboutNames || reaches(below) || reaches(below.slice(dir.length) || "/");
  for await (const path of eachFileBelow(gateway.view, dir, enters)) {
    if (matches(path) || matches(path.slice(dir.length)) || matches(`/${basename(path)}`)) yield path;
  }
}

/** Undefined for a binary file, unless it was named and a module can give its text. */
async function haystacksOf(call: VerbCall, path: string, named: boolean): Promise<Haystack[] | undefined> {
  const { content } = await call.gateway.view.open(path);
  const start = await startOf(content, call.signal);
  if (!isBinary(start)) return [{ content, start, place: (line) => `${path}:${line}` }];
  if (!named) return undefined;
  if (call.gateway.isLarge(content)) await assertText(call, path, content);
  const bytes = await content.bytes(call.signal);
  const sections = await call.withAdapters(call.signal, (scope) => call.checker.text(scope, path, bytes));
  if (!sections) throw new Error(`${path} is a binary file, and no mounted module gives its text. Use describe on it.`);
  if (sections.every(({ text }) => text.trim() === ""))
    throw new Error(`${path} has no text to search: it may be a scan. Use describe on it.`);
  return sections.map(({ where, text }) => {
    const start = Buffer.from(text);
    return { content: Content.owning(start), start, place: () => `${path}:${where}` };
  });
}

/** The start of a large file may end in the middle of a character. */
function wholeLines({ content, start }: Haystack): Uint8Array {
  return start.length === content.size ? start : start.subarray(0, start.findLastIndex((byte) => byte < 0x80) + 1);
}

async function matchLines(
  searcher: LineSearch,
  { content, start, place }: Haystack,
  options: { context: number; limit: number },
  { budget, signal }: VerbCall,
): Promise<string[][]> {
  // The lines around a match must leave room for it.
  const aside = (text: string): string => detached(clipLine(text, partOfBudget(budget, 1 / (options.context + 1))));
  const matches: LineMatch[] = [];
  for await (const match of searcher.matches(content, start, { ...options, signal })) {
    const text = detached(await excerpt(searcher, match, budget));
    matches.push({ line: match.line, text, before: match.before.map(aside), after: match.after.map(aside) });
  }
  let shownUpTo = 0;
  return matches.map((match, index) => {
    const next = matches[index + 1]?.line ?? Infinity;
    const around = (texts: string[], first: number): string[] =>
      texts.flatMap((text, at) =>
        first + at > shownUpTo && first + at < next ? [`${place(first + at)}- ${text}`] : [],
      );
    const lines = [
      ...around(match.before, match.line - match.before.length),
      `${place(match.line)}: ${match.text}`,
      ...around(match.after, match.line + 1),
    ];
    shownUpTo = match.line + match.after.length;
    return lines;
  });
}

/** Of a long line, the part with the match. It is found by searching overlapping stretches as if they were lines. */
async function excerpt(searcher: LineSearch, { text, column = 0 }: LineMatch, budget: Budget): Promise<string> {
  const step = Math.ceil(lineBudget(budget).bytes / 8);
  if (text.length <= step * 2) return clipLine(text, budget);
  const start = await firstMatchingStretch(searcher, text, step);
  if (column + start === 0 || head(text, lineBudget(budget)) === text) return clipLine(text, budget);
  return `[from column ${column + start + 1}] …${clipLine(text.slice(start), budget)}`;
}

async function firstMatchingStretch(searcher: LineSearch, text: string, step: number): Promise<number> {
  for (let from = 0; from < text.length; from += step * STRETCHES_AT_ONCE) {
    const length = Math.min(STRETCHES_AT_ONCE, Math.ceil((text.length - from) / step));
    const stretches = Array.from({ length }, (_, at) => text.slice(from + at * step, from + (at + 2) * step));
    const [hit] = await searcher.search(Buffer.from(stretches.join("\n")), { limit: 1 });
    if (hit) return from + (hit.line - 1) * step;
  }
  return 0;
}

async function skippedNote({ gateway, modules }: VerbCall, skipped: string[]): Promise<string | undefined> {
  const [first] = skipped;
  if (first === undefined) return undefined;
  const { content } = await gateway.view.open(first);
  const way =
    !gateway.isLarge(content) && modules.moduleFor("handles", first, await content.bytes())?.adapter.text
      ? `: to search a document, give it as path, as in ${first}`
      : "";
  return `${plural(skipped.length, "binary file")} not searched${way}`;
}

import { sumBy } from "../support/lists.js";

/** A native regular expression with no repetition takes at most this many steps for each character. */
const MAX_ATOMS = 32;
const MAX_BRANCHES = 32;

/** An escape, a class, a counted repeat or one character. */
const TOKEN =
  /\\[pPxu]\{[^}]*\}|\\[pP].|\\x..|\\u....|\\c.|\\\d+|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|\{\d+(?:,\d*)?\}|./gsu;
/** Classes that mean the same to RE2 and to JavaScript. */
const SIMPLE_CLASS = /^(?:\\[dw]|\[(?:[a-z]-[a-z]|[A-Z]-[A-Z]|\d-\d|[\w .,])+\])$/;
const REPEAT = /^(?:[*+?]|\{\d.*)$/;

/** A cheap test that every matching line passes. */
export interface Prefilter {
  source: string;
  /** Passing it is the same as matching. */
  exact: boolean;
}

export function literalPrefilter(text: string): Prefilter {
  const characters = [...text];
  return { source: characters.slice(0, MAX_ATOMS).map(literal).join(""), exact: characters.length <= MAX_ATOMS };
}

/** The longest fixed run that each branch of a valid pattern must contain, if every branch has one. */
export function regexPrefilter(pattern: string): Prefilter | undefined {
  // Inline flags and quoting change what the characters after them mean.
  if (/\(\?[-imsU]|\\Q/.test(pattern)) return undefined;
  const branches = branchesOf(pattern.match(TOKEN) ?? []);
  const filters = branches.map(longestRun);
  if (branches.length > MAX_BRANCHES || filters.some(({ source }) => source === "")) return undefined;
  return { source: filters.map(({ source }) => source).join("|"), exact: filters.every(({ exact }) => exact) };
}

/** Splits at each outermost `|`. A group is left as one token, `(`, unless it is the whole pattern. */
function branchesOf(tokens: readonly string[]): string[][] {
  const branches: string[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    if (depth === 0 && token === "|") branches.push([]);
    else if (depth === 0) branches.at(-1)?.push(token);
    if (token === "(") depth++;
    else if (token === ")") depth--;
  }
  const isOneGroup = branches.length === 1 && /^(?:\\b|\^)?\((?:\\b|\$)?$/.test(branches[0]?.join("") ?? "");
  const inside = tokens.slice(tokens.indexOf("(") + 1, tokens.lastIndexOf(")"));
  if (inside[0] === "?" && inside[1] === ":") inside.splice(0, 2);
  // The `^` that is added keeps the result from counting as exact.
  return isOneGroup && inside[0] !== "?" ? branchesOf(inside).map((branch) => ["^", ...branch]) : branches;
}

function longestRun(tokens: readonly string[]): Prefilter {
  const runs: string[][] = [[]];
  for (const [index, token] of tokens.entries()) {
    const atom = atomOf(token);
    const repeat = tokens[index + 1]?.match(REPEAT)?.[0];
    const isRepeatedTwice = repeat !== undefined && REPEAT.test(tokens[index + 2] ?? "");
    const least = repeat === undefined || repeat === "+" ? 1 : Number.parseInt(repeat.slice(1), 10) || 0;
    if (atom === undefined || isRepeatedTwice) runs.push([]);
    else runs.at(-1)?.push(...Array<string>(Math.min(least, MAX_ATOMS)).fill(atom));
  }
  const best = runs.reduce((longest, run) => (weightOf(run) > weightOf(longest) ? run : longest));
  return { source: best.slice(0, MAX_ATOMS).join(""), exact: runs.length === 1 && best.length <= MAX_ATOMS };
}

/** A class rules out fewer lines than a character does. */
function weightOf(run: readonly string[]): number {
  return sumBy(run, (atom) => (SIMPLE_CLASS.test(atom) ? 1 : 3));
}

function atomOf(token: string): string | undefined {
  if (SIMPLE_CLASS.test(token)) return token;
  if (/^\\[ -/:-@[-`{-~]$/.test(token)) return literal(token.slice(1));
  return /^[^\\[\](){}.*+?^$|]$/u.test(token) ? literal(token) : undefined;
}

function literal(character: string): string {
  return `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

import { posix } from "node:path";
import { expect, test } from "vitest";
import { PathError } from "../../src/support/errors.js";
import { globMatcher } from "../../src/vfs/glob.js";
import { ancestors, basename, childPath, dirname, isNormalPath, isUnder, normalizePath } from "../../src/vfs/paths.js";
import { fuzzRandom, rounds } from "../support/fuzz.js";

const PLAIN = ["/", "/", "/", "a", "a", "b", ".", "😀", " ", "é"];
const ODD = [
  "..",
  "/../",
  "/./",
  "\\",
  "\0",
  "\n",
  "\x7f",
  "\ud800",
  "%2e",
  "__proto__",
  "a".repeat(1400),
  "/a".repeat(700),
];
const NOT_TEXT = [undefined, null, 7, {}, ["/a"], Symbol("path"), Object.create(null)];
const WILD = ["*", "*", "**", "**/", "?", "{a,b}", "{,a/}", "{*,b}", "{", "}", ",", "[", "("];

function texts() {
  const { pick, below } = fuzzRandom();
  const textOf = (most: number, ...pools: string[][]) =>
    Array.from({ length: below(most + 1) }, () => pick(pick(pools))).join("");
  return { pick, below, textOf };
}

/** The result, or undefined for a `PathError`. Any other error fails the test. */
function orRefused<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof PathError)) throw error;
  }
}

test("any path is refused with a PathError, or collapses as Node's does and stays below the root", () => {
  const { pick, below, textOf } = texts();
  const count = rounds(3000, 50_000);
  let accepted = 0;
  for (let round = 0; round < count; round++) {
    const given = below(50) === 0 ? pick(NOT_TEXT) : pick(["/", "/", "/", ""]) + textOf(10, PLAIN, PLAIN, PLAIN, ODD);
    const path = orRefused(() => normalizePath(given));
    if (path === undefined) continue;
    accepted++;
    // Under a folder of its own, a climb above the root would show.
    const sound =
      posix.resolve(`/root${given}`) === posix.resolve(`/root${path}`) &&
      normalizePath(path) === path &&
      (path === "/" || (isNormalPath(path) && childPath(dirname(path), basename(path)) === path)) &&
      ancestors(path)
        .slice(-3)
        .every((dir) => isUnder(path, dir));
    if (!sound) expect.fail(`${JSON.stringify(given)} became ${JSON.stringify(path)}`);
  }
  expect(Math.min(accepted, count - accepted)).toBeGreaterThan(count / 5);
});

/** What the docs say of globs, as a regular expression. It backtracks, so it is for short patterns only. */
function reference(glob: string): RegExp {
  const expand = (text: string): string[] => {
    const [, before, choices, after] = /^(.*?)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(text) ?? [];
    return choices
      ? choices.split(",").flatMap((choice) => expand(after).map((rest) => before + choice + rest))
      : [text];
  };
  const meaning = (token: string) => {
    if (token.startsWith("**")) return token.endsWith("/") ? "(?:.*/)?" : ".*";
    return { "*": "[^/]*", "?": "[^/]" }[token] ?? `\\u{${token.codePointAt(0)?.toString(16)}}`;
  };
  const rooted = `/${glob.replace(/^\.?\//, "")}`;
  const choices = [rooted, ...expand(rooted)].map((each) => each.replace(/\*{2,}\/?|./gsu, meaning));
  return new RegExp(`^(?:${choices.join("|")})$`, "su");
}

test("a short glob matches what a regular expression of the same meaning does", () => {
  const { textOf } = texts();
  const count = rounds(1000, 20_000);
  let matched = 0;
  for (let round = 0; round < count; round++) {
    const glob = textOf(5, PLAIN, WILD, WILD) || "*";
    const [matches, expected] = [globMatcher(glob), reference(glob)];
    for (let tries = 0; tries < 10; tries++) {
      const path = `/${textOf(5, PLAIN)}`;
      if (matches(path) !== expected.test(path)) expect.fail(`${glob} on ${path} gives ${matches(path)}`);
      if (matches(path)) matched++;
    }
  }
  expect(matched).toBeGreaterThan(count / 2);
});

test("any glob is refused with a PathError, or answers for the longest paths", () => {
  const { pick, below, textOf } = texts();
  const count = rounds(100, 2000);
  let accepted = 0;
  for (let round = 0; round < count; round++) {
    const glob = below(20) === 0 ? pick(NOT_TEXT) : textOf(4, PLAIN, WILD, WILD, ODD).repeat(pick([1, 6, 60, 300]));
    const matches = orRefused(() => globMatcher(glob));
    if (!matches) continue;
    accepted++;
    expect(matches(`/${(textOf(3, PLAIN) || "a").repeat(4096)}`.slice(0, 4096))).toBeTypeOf("boolean");
  }
  expect(Math.min(accepted, count - accepted)).toBeGreaterThan(count / 10);
});

test("a glob is refused if its alternatives together would take too many passes over a path", () => {
  expect(() => globMatcher(`${"{a,b}".repeat(6)}${"*a".repeat(4)}`)).toThrow("at most 256 of * and ?");
  expect(globMatcher(`**/*${"{a,b}".repeat(6)}.*`)("/in/my-abbaab.csv")).toBe(true);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { compileLineSearch } from "../../src/vfs/search-lines.js";

const find = async (pattern, data, options = {}, searchOptions = {}) =>
  (await compileLineSearch(pattern, options)).search(Buffer.from(data), searchOptions);
const lines = async (pattern, data, options = {}) => (await find(pattern, data, options)).map(({ line }) => line);

test("gives numbered lines with their context, whatever the line ending", async () => {
  expect(await find("TWO", "\none\r\ntwo\r\nthree\r\n", {}, { context: 3 })).toEqual([
    { line: 3, text: "two", before: ["", "one"], after: ["three"] },
  ]);
  expect(await lines("o$", "two\r\nthree\r\n", { regex: true })).toEqual([1]);
  expect(await find("a", "a\na\na", {}, { limit: 2 })).toHaveLength(2);
});

test("plain text is not a pattern, at any length", async () => {
  expect(await lines("a.c", "abc\na.c")).toEqual([2]);
  const long = "x".repeat(40);
  expect(await lines(`${long}Y`, `${long}z\n${long}y`)).toEqual([2]);
});

test("reads UTF-16 and stray bytes, and skips binaries", async () => {
  expect(await lines("größe", Buffer.from("\ufeffa\nGRÖßE", "utf16le"))).toEqual([2]);
  expect(await lines("total", Buffer.from("café\ntotal", "latin1"))).toEqual([2]);
  expect(await lines("total", "total\0")).toEqual([]);
});

test("a pattern that would backtrack for ever ends", async () => {
  expect(await lines("(a+)+$", `${"a".repeat(5000)}!`, { regex: true })).toEqual([]);
});

test.each([
  ["a(?=b)", /lookahead and lookbehind are not supported\. Match/],
  ["(?<!a)b", /lookahead and lookbehind/],
  ["(a)\\1", /backreferences/],
  ["sum(", /put a backslash/],
  ["*.csv", /put a backslash/],
  ["a{1000}b{1000}c{1000}", /repeats too much/],
])("%s is refused with advice", async (pattern, message) => {
  await expect(compileLineSearch(pattern, { regex: true })).rejects.toThrow(message);
});

test("anchors keep their meaning in a very long line", async () => {
  const line = `b${"a".repeat(100_000)}needle${"a".repeat(100_000)}c`;
  for (const [pattern, count] of [
    ["^a", 0],
    ["a$", 0],
    ["^b", 1],
    ["c$", 1],
    ["ne+dle", 1],
  ] as const) {
    expect(await lines(pattern, line, { regex: true }), pattern).toHaveLength(count);
  }
});

test("agrees with JavaScript's own regular expressions", async () => {
  const atom = fc.constantFrom(
    "a",
    "b",
    "B",
    "1",
    "é",
    "\\.",
    ".",
    "\\d",
    "\\w",
    "[a-b]",
    "[^a]",
    "(a|b1)",
    "(?:ab)",
    "\\x61",
    "\\u0062",
  );
  const repeat = fc.constantFrom("", "", "", "*", "+", "?", "{2}", "{0,2}", "{1,}", "+?");
  const branch = fc
    .tuple(fc.constantFrom("", "", "^", "\\b"), fc.array(fc.tuple(atom, repeat), { minLength: 1, maxLength: 4 }))
    .map(([start, parts]) => start + parts.flat().join(""));
  const pattern = fc
    .tuple(fc.array(branch, { minLength: 1, maxLength: 2 }), fc.constantFrom("@", "@", "(@)", "^(?:@)$", "(@)?a"))
    .map(([branches, frame]) => frame.split("@").join(branches.join("|")));
  const text = fc.array(fc.string({ unit: fc.constantFrom(..."abB1.é "), maxLength: 8 }), {
    minLength: 1,
    maxLength: 12,
  });
  await fc.assert(
    fc.asyncProperty(pattern, text, fc.boolean(), async (source, rows, caseSensitive) => {
      const native = new RegExp(source, caseSensitive ? "u" : "iu");
      const expected = rows.flatMap((row, index) => (native.test(row) ? [index + 1] : []));
      expect(await lines(source, `${rows.join("\n")}\n`, { regex: true, caseSensitive })).toEqual(expected);
    }),
    { seed: 7, numRuns: 1500 },
  );
});

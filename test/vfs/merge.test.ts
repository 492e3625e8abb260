import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Content } from "../../src/vfs/content.js";
import { mergeContents } from "../../src/vfs/merge/contents.js";
import { fuzzRandom, rounds } from "../support/fuzz.js";
import { tempDir } from "../support/temp.js";

async function merged(texts: readonly string[], path = "/a.txt") {
  const [base, theirs, ours] = texts.map((text) => Content.copyOf(Buffer.from(text, "latin1")));
  const result = await mergeContents(path, { base, theirs, ours });
  return result && Buffer.from(await result.bytes()).toString("latin1");
}

// biome-ignore format: one case a line
test.for([
  ["neighbouring lines", "a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"],
  ["two additions at one place", "a\nz\n", "a\n1\nz\n", "a\n2\nz\n", "a\n1\n2\nz\n"],
  ["the same addition", "a\nz\n", "a\n1\nz\n", "a\n1\nz\n2\n", "a\n1\nz\n2\n"],
  ["a removal beside an addition", "a\nb\n", "a\n1\nb\n", "a\n", "a\n1\n"],
  ["no last line end", "a", "a\n1", "a\n2", "a\n1\n2"],
  ["CRLF with no last line end", "a\r\nb", "a\r\nb\r\n1", "A\r\nb", "A\r\nb\r\n1"],
  ["a legacy encoding", "\xe9\n\xe8\n", "\xc9\n\xe8\n", "\xe9\n\xe8\n\x80\n", "\xc9\n\xe8\n\x80\n"],
  ["an empty base", "", "1\n", "2\n", "1\n2\n"],
  ["one line changed twice", "a\n", "1\n", "2\n", null],
  ["an addition among removed lines", "a\nb\nc\n", "a\nb\n1\nc\n", "a\n", null],
  ["binary", "\0\na\n", "1\n\0\na\n", "\0\na\n2\n", null],
  ["a PDF that is all text", "%PDF-1\na\n", "%PDF-1\n1\na\n", "%PDF-1\na\n2\n", null],
])("%s", async ([, base, theirs, ours, expected]) => {
  expect(await merged([base, theirs, ours])).toBe(expected);
});

test("JSON merges only while it parses", async () => {
  expect(await merged(["[\n1,\n2\n]", "[\n0,\n2\n]", "[\n1,\n3\n]"], "/a.json")).toBe("[\n0,\n3\n]");
  expect(await merged(["[\n]", "[\n1\n]", "[\n2\n]"], "/a.json")).toBeNull();
});

test("a long file that both sides changed all through merges", async () => {
  const lines = (change) => Array.from({ length: 50_000 }, (_, n) => `${change(n)}\n`).join("");
  const marked = (...places) => lines((n) => (places.includes(n % 10) ? `${n}!` : n));
  expect((await merged([marked(), marked(2), marked(7)])) === marked(2, 7)).toBe(true);
});

test("whatever git merge-file merges, we merge alike", async () => {
  const [random, dir] = [fuzzRandom(), tempDir()];
  let [count, compared] = [0, 0];
  const base = Array.from({ length: 30 }, (_, n) => `line ${n}\n`);
  const change = (line) => [[], [`new ${count++}\n`], [line, `new ${count++}\n`]][Math.floor(random() * 40)] ?? [line];
  for (let round = 0; round < rounds(40, 3000); round++) {
    const texts = [base, base.flatMap(change), base.flatMap(change)].map((lines) => lines.join(""));
    const [old, theirs, ours] = texts.map((_text, n) => join(dir, `${n}`));
    for (const [n, path] of [old, theirs, ours].entries()) writeFileSync(path, texts[n]);
    let expected: string;
    try {
      expected = execFileSync("git", ["merge-file", "-p", ours, old, theirs], { encoding: "utf8" });
    } catch {
      continue;
    }
    expect(await merged(texts)).toBe(expected);
    compared++;
  }
  expect(compared).toBeGreaterThan(10);
});

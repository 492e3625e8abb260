import { inMemoryFs, withAccess, withMeta } from "foundry-workbench/vfs";
import { fsFns } from "foundry-workbench/vfs/fns";
import { JsSession } from "glove-js";
import { expect, test } from "vitest";
import { open } from "../support/workbench.js";
import { filled, get, realDirectory } from "../vfs/trees.js";

function repl(fs, options = {}) {
  const session = JsSession.create({ actor: "ada" });
  session.registerAll(fsFns(fs, options));
  return async (code) => (await session.execute(code)).value;
}

test.each([
  ["our tree", inMemoryFs],
  ["a foreign tree", realDirectory],
])("a session works with the files of %s", async (_, make: any) => {
  const run = repl(make());
  expect(await run(`fs.write({ path: "/n/a.md", content: "one\\nTwo\\nthree" })`)).toEqual({
    path: "/n/a.md",
    bytes: 13,
  });
  expect(await run(`fs.read({ path: "/n/a.md", offset: 2, limit: 1 })`)).toBe("Two");
  await run(`fs.cp({ from: "/n", to: "/c" }); fs.mv({ from: "/c/a.md", to: "/c/b.txt" }); fs.mkdir({ path: "/e" })`);
  expect(await run(`fs.ls({}).map((entry) => entry.name)`)).toEqual(["c", "e", "n"]);
  expect(await run(`[fs.glob({ pattern: "**/*.txt" }), fs.glob({ pattern: "*.md", path: "/n" })]`)).toEqual([
    ["/c/b.txt"],
    ["/n/a.md"],
  ]);
  expect(await run(`fs.grep({ query: "two", glob: "*.md" })`)).toEqual([
    { path: "/n/a.md", line: 2, text: "Two", context: { before: ["one"], after: ["three"] } },
  ]);
  expect(await run(`fs.grep({ query: "e$", regex: true, limit: 3 }).length`)).toBe(3);
  expect(await run(`fs.rm({ path: "/n" }); [fs.stat({ path: "/n" }), fs.stat({ path: "/c" }).kind]`)).toEqual([
    null,
    "dir",
  ]);
});

test("a search of a whole environment reaches the user's files before the recipes and the documentation", async () => {
  const { fs, ok } = await open();
  await fs.writeFile("/tmp/note.txt", "the import duty");
  const run = repl(
    await filled(inMemoryFs(), { "/skills/a.md": "import", "/std/a.md": "import", "/tmp/note.txt": "import" }),
  );
  expect(await run(`fs.grep({ query: "import", limit: 2 })`)).toMatchObject([{ path: "/tmp/note.txt" }, {}]);
  expect(await ok("grep", { pattern: "import", max_matches: 2 })).toMatch(/^\/tmp\/note.txt:1: .*\n\/skills/);
});

test("offers only what would work", () => {
  const offered = (fs, options) =>
    fsFns(fs, options)
      .map(({ name }) => name)
      .join(" ");
  expect(offered(inMemoryFs(), { readOnly: true })).toBe("fs__read fs__ls fs__stat fs__glob fs__grep");
  expect(offered(withMeta(inMemoryFs()), { namespace: "t" })).toMatch(/t__cp t__meta t__links_for t__set_meta$/);
});

test("tags, searches and credits the session's actor", async () => {
  const provenance = ({ actor }) => ({ source: "repl", actor, timestamp: "now" });
  const run = repl(withMeta(inMemoryFs(), { lexical: true }), { provenance });
  await run(`fs.write({ path: "/a", content: "pricing" }); fs.set_meta({ path: "/a", summary: "s" })`);
  await run(`fs.set_meta({ path: "/a", links: [{ kind: "entity", id: "e" }] }); fs.mv({ from: "/a", to: "/b" })`);
  expect(await run(`fs.search({ query: "pricing" })`)).toMatchObject([{ path: "/b", summary: "s" }]);
  expect(await run(`fs.links_for({ kind: "entity", id: "e" })`)).toEqual([{ path: "/b" }]);
  expect(await run(`fs.meta({ path: "/b" }).provenance.at(-1).actor`)).toBe("ada");
});

test("reads a slice of a large file, writes an empty one, and survives a move onto itself", async () => {
  const fs = await filled(inMemoryFs(), { "/big": "line\n".repeat(100) });
  const run = repl(fs, { maxReadBytes: 20 });
  await expect(run(`fs.read({ path: "/big" })`)).rejects.toThrow("offset and limit");
  await expect(run(`fs.read({ path: "/big", limit: 50 })`)).rejects.toThrow("smaller limit");
  expect(await run(`fs.read({ path: "/big", offset: 99, limit: 2 })`)).toBe("line\nline");
  await run(`fs.write({ path: "/empty", content: "" }); fs.mv({ from: "/big", to: "//big" })`);
  expect([await fs.files(), await get(fs, "/empty")]).toEqual([["/big", "/empty"], ""]);
});

test("moves bytes as base64, and never guesses at text", async () => {
  const run = repl(inMemoryFs());
  await run(
    `fs.write({ path: "/bin", content: "AAH/", encoding: "base64" }); fs.write({ path: "/w", content: "gA==", encoding: "base64" })`,
  );
  expect(
    await run(`[fs.read({ path: "/bin", encoding: "base64" }), fs.read({ path: "/w", encoding: "windows-1252" })]`),
  ).toEqual(["AAH/", "€"]);
  await expect(run(`fs.read({ path: "/bin" })`)).rejects.toThrow("base64");
  await expect(run(`fs.read({ path: "/w" })`)).rejects.toThrow("encoding option");
});

test.each([
  [`fs.write({ path: "/x", content: { a: 1 } })`, "content of fs.write must be a string"],
  [`fs.write({ path: "/x", content: "not base64!", encoding: "base64" })`, "not base64"],
  [`fs.read({ path: "/d/a", offset: 0 })`, "from 1 up"],
  [`fs.mv({ from: "/e", to: "/e/f" })`, "inside itself"],
  [`fs.mv({ from: "/d/a", to: "/e" })`, "such as /e/a"],
  [`fs.mv({ from: "/d", to: "/f" })`, "not readable"],
  [`fs.mv({ from: "/d/a", to: "/ro/a" })`, "read-only"],
  [`fs.grep({ query: "x", path: "/nope" })`, "no such file"],
])("%s is refused and changes nothing", async (code, message) => {
  const inner = await filled(inMemoryFs(), { "/d/a": "a", "/d/secret": "s", "/e/b": "b" });
  const run = repl(
    withAccess(inner, {
      rules: [
        { path: "/d/secret", access: "none" },
        { path: "/ro", access: "read" },
      ],
    }),
  );
  await expect(run(code)).rejects.toThrow(message);
  expect(await inner.files()).toEqual(["/d/a", "/d/secret", "/e/b"]);
});

test("base64 that is cut short is refused, though it may be wrapped", async () => {
  const tree = inMemoryFs();
  const write = fsFns(tree).find(({ name }) => name.endsWith("write"));
  await expect(write.call({ path: "/a", content: "YWJjZG", encoding: "base64" }, {})).rejects.toThrow("not base64");
  expect(await tree.exists("/a")).toBe(false);
  await write.call({ path: "/a", content: "YWJj\nZGVm", encoding: "base64" }, {});
  expect(Buffer.from(await tree.read("/a")).toString()).toBe("abcdef");
});

import { inMemoryFs, withAccess, withMeta } from "foundry-workbench/vfs";
import { vfsResources } from "foundry-workbench/vfs/resources";
import { expect, test } from "vitest";
import { filled, get, put, realDirectory } from "../vfs/trees.js";

const by = { source: "memory", actor: "ada", timestamp: "2026-01-01T00:00:00.000Z" };
const text = (value) => ({ type: "text" as const, text: value });

function store() {
  const fs = withMeta(inMemoryFs(), { lexical: true });
  return { fs, memory: vfsResources(fs, { schema: "schema", root: "/memory" }) };
}

test("a file is a resource at the same path", async () => {
  const { fs, memory } = store();
  expect(memory).toMatchObject({ identifier: "vfs-resources:/memory", schema: "schema", supportsSemanticSearch: true });
  expect(await memory.list("/memory")).toEqual([]);
  await put(fs, "/memory/n/x.md", Array.from({ length: 60 }, (_, n) => n + 1).join("\n"));
  await memory.setMetadata("/memory/n/x.md", { summary: "numbers", tags: ["t"] }, by);
  const file: any = await memory.read("/memory/n/x.md");
  expect([file.body.type, file.body.text.split("\n").length, file.provenance.at(-1)]).toEqual(["markdown", 50, by]);
  expect((await memory.read("/memory/n/x.md", { range: [59, -1] })).body).toMatchObject({ text: "59\n60" });
  expect(await memory.list("/memory")).toEqual([{ name: "n", path: "/memory/n", kind: "directory" }]);
  expect(await memory.list("/memory", { recursive: true })).toMatchObject([
    { name: "x.md", kind: "file", contentType: "markdown", size: 170, summary: "numbers", tags: ["t"] },
  ]);
});

test("a URL body round-trips, and a binary is refused", async () => {
  const { fs, memory } = store();
  const body = { type: "url" as const, url: "https://example.com", cachedText: "page" };
  await memory.write("/memory/u", body, {}, by);
  expect(JSON.parse(await get(fs, "/memory/u"))).toEqual({ $vfsUrlBody: 1, url: body.url, cachedText: "page" });
  expect([(await memory.read("/memory/u")).body, (await memory.stat("/memory/u"))?.contentType]).toEqual([body, "url"]);
  await put(fs, "/memory/b.png", "\0");
  await expect(memory.read("/memory/b.png")).rejects.toThrow("binary");
  await fs.write("/memory/c.txt", Buffer.from("café", "latin1"));
  await expect(memory.read("/memory/c.txt")).rejects.toThrow("not UTF-8 text. Convert");
  expect(await memory.findFilesNeedingEmbedding?.({ limit: 1 })).toEqual([{ path: "/memory/u", content: "page" }]);
});

test("an edit needs one match, takes its text literally, and loses no other edit", async () => {
  const { fs, memory } = store();
  await memory.write("/memory/a", text("one two two three"));
  await expect(memory.edit("/memory/a", "two", "2")).rejects.toThrow("more than once");
  await expect(memory.edit("/memory/a", "four", "4")).rejects.toThrow("not found");
  await Promise.all([memory.edit("/memory/a", "one", "$&"), memory.edit("/memory/a", "three", "")]);
  expect(await get(fs, "/memory/a")).toBe("$& two two ");
});

test("a move keeps metadata, and a directory is removed only on request", async () => {
  const { memory } = store();
  await memory.write("/memory/d/a", text("a"), { tags: ["t"] }, by);
  await memory.move("/memory/d", "/memory/e", by);
  expect((await memory.stat("/memory/e/a"))?.metadata?.tags).toEqual(["t"]);
  await expect(memory.remove("/memory/e", false, by)).rejects.toThrow("not empty");
  await memory.remove("/memory/e", true, by);
  expect(await memory.list("/memory")).toEqual([]);
});

test("nothing outside the root is seen or changed", async () => {
  const { fs, memory } = store();
  await filled(fs, { "/memory/a": "word", "/memory2/b": "word" });
  for (const path of await fs.files()) await fs.setMeta(path, { links: [{ kind: "entity", id: "e" }] });
  const paths = (hits) => hits.map(({ path }) => path);
  const seen = [
    paths(await memory.grep({ query: "word" })),
    paths(await memory.searchSemantic?.("word")),
    paths(await memory.findFilesNeedingEmbedding?.()),
    await memory.glob("**"),
    await memory.linksFor("entity", "e"),
  ];
  expect(seen).toEqual(Array(5).fill(["/memory/a"]));
  expect(await memory.exists("/memory2/b")).toBe(false);
  await expect(memory.read("/memory/../memory2/b")).rejects.toThrow("Use a path under /memory");
  await expect(memory.move("/memory/a", "/a")).rejects.toThrow("outside");
  expect(await memory.replaceLinkTarget("entity", "e", "f", by)).toEqual({ updated: 1 });
  expect(await fs.linksFor("entity", "e")).toEqual([{ path: "/memory2/b" }]);
});

test("access rules bind it", async () => {
  const inner = await filled(withMeta(inMemoryFs()), { "/a/open/x": "x", "/a/MARKER": "x" });
  const memory = vfsResources(withAccess(inner, { default: "none", rules: [{ path: "/a/open", access: "read" }] }), {
    schema: null,
  });
  expect(JSON.stringify([await memory.list("/"), await memory.list("/a"), await memory.grep({ query: "x" })])).toMatch(
    /^(?!.*MARKER).*open\/x/,
  );
  await expect(memory.write("/a/open/y", text(""))).rejects.toThrow("read-only");
});

test("works over a plain nine-method tree, without metadata or search", async () => {
  const memory = vfsResources(realDirectory(), { schema: null });
  await memory.write("/a", text("a"), { tags: [] }, by);
  expect(await memory.read("/a")).toMatchObject({
    body: text("a"),
    metadata: { tags: [], links: [] },
    embeddingStatus: "missing",
  });
  expect([memory.supportsSemanticSearch, memory.searchSemantic]).toEqual([false, undefined]);
  await expect(memory.setMetadata("/a", {})).rejects.toThrow("withMeta");
  await expect(memory.write("/b", text("b"), { summary: "would be lost" })).rejects.toThrow("Nothing was written");
});

test("with no schema its root is the one resource root, and a listing or search of / begins there", async () => {
  const fs = await filled(withMeta(inMemoryFs(), { lexical: true }), { "/out/b.md": "word" });
  const memory = vfsResources(fs, { root: "/memory/notes" });
  expect(memory.schema.listResourceRoots()).toEqual([{ path: "/memory/notes" }]);
  expect([await memory.list("/"), await memory.grep({ query: "word", path: "/" })]).toEqual([[], []]);
  await memory.write("/memory/notes/a.md", text("word"));
  const found = [
    await memory.list("/"),
    await memory.list("/memory", { recursive: true }),
    await memory.grep({ query: "word", path: "/" }),
    await memory.searchSemantic?.("word", { path: "/" }),
  ];
  expect(found).toMatchObject(Array(4).fill([{ path: "/memory/notes/a.md" }]));
  expect(await memory.glob("**/*.md", { path: "/" })).toEqual(["/memory/notes/a.md"]);
  await expect(memory.remove("/", true)).rejects.toThrow("outside");
});

test("a move never replaces a note, alone or within a folder", async () => {
  const { fs, memory } = store();
  await filled(fs, { "/memory/d/a": "one", "/memory/d/b": "two", "/memory/e/b": "three" });
  await expect(memory.move("/memory/d/a", "/memory/e/b")).rejects.toThrow("/memory/e/b exists");
  await expect(memory.move("/memory/d", "/memory/e")).rejects.toThrow("/memory/e/b exists");
  expect(await fs.files()).toEqual(["/memory/d/a", "/memory/d/b", "/memory/e/b"]);
  expect(await get(fs, "/memory/e/b")).toBe("three");
});

test("a write replaces metadata, and an edit keeps it", async () => {
  const { memory } = store();
  await memory.write("/memory/a", text("one"), { summary: "old", tags: ["t"], extra: 1 });
  await memory.edit("/memory/a", "one", "two");
  expect((await memory.read("/memory/a")).metadata).toEqual({ summary: "old", tags: ["t"], links: [], extra: 1 });
  await memory.write("/memory/a", text("three"), { tags: ["u"] });
  expect((await memory.read("/memory/a")).metadata).toEqual({ tags: ["u"], links: [] });
});

test("grep reads a URL's cached text, and grep and search take contentTypes before their limit", async () => {
  const { fs, memory } = store();
  await filled(fs, { "/memory/a.md": "word", "/memory/b.txt": "word" });
  await memory.write("/memory/u", { type: "url", url: "https://example.com/word", cachedText: "first\nsecond word" });
  expect(await memory.grep({ query: "word", contentTypes: ["url"], limit: 1, contextLines: 0 })).toEqual([
    { path: "/memory/u", line: 2, text: "second word" },
  ]);
  expect(await memory.grep({ query: "example.com" })).toEqual([]);
  expect(await memory.searchSemantic?.("word", { contentTypes: ["text"], limit: 1 })).toMatchObject([
    { path: "/memory/b.txt" },
  ]);
});

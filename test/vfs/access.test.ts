import { inMemoryFs, mountFs, withAccess, withMeta } from "foundry-workbench/vfs";
import { expect, test } from "vitest";
import { filled, found, get, names, put } from "./trees.js";

const FILES = {
  "/docs/a.md": "alpha",
  "/docs/MARKER.key": "alpha",
  "/docs/MARKER-deal/b.key": "x",
  "/corpus/c.md": "c",
};
const POLICY: any = {
  rules: [
    { path: "**/*.key", access: "none" },
    { path: "/corpus", access: "read", note: "curated" },
  ],
};
const guarded = async () => withAccess(await filled(inMemoryFs(), FILES), POLICY);
const failure = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );

test("a hidden file is absent, and so is the name of a directory that holds nothing else", async () => {
  const fs = await guarded();
  expect([await fs.files(), await names(fs, "/docs")]).toEqual([["/corpus/c.md", "/docs/a.md"], ["a.md"]]);
  expect([await fs.exists("/docs/MARKER.key"), await fs.stat("/docs/MARKER.key")]).toEqual([false, null]);
});

test("a refusal is the same whether or not the hidden file is there", async () => {
  const [full, empty] = [await guarded(), withAccess(inMemoryFs(), POLICY)];
  for (const act of [get, put, names, (fs, path) => fs.rm(path), (fs, path) => fs.mkdir(path)]) {
    const error = await failure(act(full, "/docs/MARKER.key"));
    expect(error).toMatchObject({
      name: "AccessError",
      code: "access_denied",
      message: expect.stringContaining("not readable"),
    });
    expect((await failure(act(empty, "/docs/MARKER.key"))).message).toBe(error.message);
  }
});

test("a read-only path gives its note, and a removal is refused whole without naming what is hidden", async () => {
  const fs = await guarded();
  await expect(put(fs, "/corpus/new.md")).rejects.toThrow("/corpus/new.md is read-only (curated)");
  expect((await failure(fs.rm("/docs"))).message).not.toContain("MARKER");
  expect(await get(fs, "/docs/a.md")).toBe("alpha");
});

test("the last rule wins, and directories that lead to a grant stay listable", async () => {
  const inner = await filled(inMemoryFs(), {
    "/a/b/ok": "",
    "/a/b/no": "",
    "/a/other": "",
    "/c/x.md": "",
    "/d/x.txt": "",
  });
  const fs = withAccess(inner, {
    default: "none",
    rules: [
      { path: "/a/b/", access: "write" },
      { path: "/a/b/no", access: "none" },
      { path: "/*/*.md", access: "read" },
    ],
  });
  expect([await names(fs, "/"), await fs.files()]).toEqual([
    ["a", "c"],
    ["/a/b/ok", "/c/x.md"],
  ]);
});

test("a glob that hides a directory hides what is in it", async () => {
  const inner = await filled(inMemoryFs(), { "/c/x/private/pay": "" });
  await expect(
    get(withAccess(inner, { rules: [{ path: "/c/*/private", access: "none" }] }), "/c/x/private/pay"),
  ).rejects.toThrow("not readable");
});

test("rules inside a mount answer through the layers above", async () => {
  const fs = withMeta(
    mountFs([
      { at: "/", fs: inMemoryFs() },
      { at: "/m", fs: await guarded() },
    ]),
    { lexical: true },
  );
  expect(["/x", "/m/corpus/x", "/m/x.key"].map((path) => fs.access(path))).toEqual(["write", "read", "none"]);
  await expect(fs.assertWritable("/m/corpus/x")).rejects.toThrow("/m/corpus/x is read-only (curated)");
  await expect(fs.rm("/m/docs")).rejects.toThrow("/m/docs can't be removed");
  expect(await found(fs, "alpha")).toEqual(["/m/docs/a.md"]);
});

test("a mistyped policy is refused, never ignored", () => {
  const tryWith = (policy) => () => withAccess(inMemoryFs(), policy);
  expect(tryWith({ rule: [] })).toThrow('no option "rule"');
  expect(tryWith({ rules: [{ path: "/a", access: "deny" }] })).toThrow('got "deny"');
  expect(tryWith({ rules: [{ path: "hr", access: "none" }] })).toThrow('did you mean "/hr"');
});

test.each([
  ["access over meta", (fs, policy) => withAccess(withMeta(fs, { lexical: true }), policy)],
  ["meta over access", (fs, policy) => withMeta(withAccess(fs, policy), { lexical: true })],
])("%s: metadata and search give nothing hidden away", async (_, stack) => {
  const policy: any = { rules: [{ path: "/hr", access: "none" }] };
  const open = { "/a.md": "budget notes and more words", "/b.md": "other" };
  const base = inMemoryFs();
  const before = await filled(withMeta(base), { ...open, "/hr/MARKER.md": "budget budget", "/hr/2.md": "budget" });
  for (const path of ["/a.md", "/hr/MARKER.md"]) await before.setMeta(path, { links: [{ kind: "entity", id: "e" }] });
  const fs = stack(base, policy);
  const without = stack(await filled(inMemoryFs(), open), policy);
  expect(await fs.searchSemantic("budget notes", { limit: 1 })).toEqual(await without.searchSemantic("budget notes"));
  expect([await fs.linksFor("entity", "e"), await fs.findNeedingEmbedding()]).toEqual([
    [{ path: "/a.md" }],
    ["/a.md", "/b.md"],
  ]);
  for (const call of [fs.getMeta("/hr/2.md"), fs.setMeta("/hr/2.md", {}), fs.setEmbedding("/hr/2.md", [1])].map(
    failure,
  )) {
    expect((await call).code).toBe("access_denied");
  }
  expect((await failure(fs.replaceLinkTarget("entity", "e", "f"))).message).toMatch(/^no link was changed(?!.*MARKER)/);
  expect(await before.linksFor("entity", "e")).toHaveLength(2);
});

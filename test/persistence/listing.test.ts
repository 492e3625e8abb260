// A message's usual path fetches a few pages of the list of files, however many there are.
import { randomBytes } from "node:crypto";
import { createWorkingEnvironment } from "foundry-workbench";
import { openWorkspace } from "foundry-workbench/persistence";
import { withAccess, withMeta } from "foundry-workbench/vfs";
import { vfsResources } from "foundry-workbench/vfs/resources";
import { expect, test } from "vitest";
import { useStores, writeTexts } from "./support/stores.js";

const fresh = useStores();
const FILES = 4000;
const FILE_BYTES = 100;
/** The whole list is over 100 KB. */
const FEW_PAGES_BYTES = 30_000;

/** Gives the inputs, oldest first, of which every other is a `.pay` file, and a way to count what some work fetches. */
async function crowded(context) {
  const place = await fresh("directory", context);
  const workspace = await place.open();
  await writeTexts(workspace.fs, { "/memory/acme.md": "Acme renews in March", "/a.txt": "x".repeat(FILE_BYTES) });
  const { content } = await workspace.fs.open("/a.txt");
  const paths = Array.from({ length: FILES }, () => `/inbox/${randomBytes(24).toString("hex")}`)
    .sort()
    .map((path, n) => `${path}.${n % 2 ? "pay" : "txt"}`);
  await workspace.fs.apply({ files: paths.map((path, mtime) => ({ op: "write", path, entry: { content, mtime } })) });
  await workspace.close();
  async function fetchedBy(work) {
    const store = place.store();
    const read = store.read.bind(store);
    let bytes = 0;
    store.read = async (...args) => {
      const result = await read(...args);
      bytes += result?.length ?? 0;
      return result;
    };
    const opened = await openWorkspace(store, "w");
    await work(opened.fs);
    await opened.close();
    return bytes;
  }
  return { paths, fetchedBy };
}

const inEnvironment =
  (work, { rules = [], limits = {} }: any = {}) =>
  async (fs) => {
    const env = await createWorkingEnvironment({ filesystem: withAccess(fs, { rules }), limits });
    const call = async (verb, input) => {
      const { data, message } = await env.tools.find(({ name }) => name === verb).do(input);
      return data ?? message;
    };
    await work(call, env);
    await env.close();
  };

const ORIENTATION = { path: "/.env/orientation.md" };

test("a search of / lists only the folders that it has to look in", async (context) => {
  const { fetchedBy } = await crowded(context);
  const searches = inEnvironment(async (call, env) => {
    expect(await call("grep", { pattern: "Acme", glob: "memory/*.md" })).toContain("/memory/acme.md:1");
    expect(await env.fs.glob("/{memory,out}/*.md")).toEqual(["/memory/acme.md"]);
    expect(await env.fs.glob("/*.txt")).toEqual(["/a.txt"]);
    await env.fs.writeFile("/b.txt", "Acme\nAcme\n");
    expect(await call("grep", { pattern: "Acme", max_matches: 1 })).toContain("there are more");
  });
  expect(await fetchedBy(searches)).toBeLessThan(FEW_PAGES_BYTES);

  const remembering = async (fs) => {
    const tree = withAccess(withMeta(fs, { lexical: true }));
    const [all, memory] = [vfsResources(tree), vfsResources(tree, { root: "/memory" })];
    expect(await all.glob("memory/*.md")).toEqual(["/memory/acme.md"]);
    expect(await all.list("/", { recursive: true, limit: 1 })).toMatchObject([{ path: "/a.txt" }]);
    expect(await memory.grep({ query: "acme", path: "/" })).toMatchObject([{ path: "/memory/acme.md" }]);
    expect(await memory.searchSemantic("acme", { path: "/" })).toMatchObject([{ path: "/memory/acme.md" }]);
    expect(await memory.findFilesNeedingEmbedding()).toMatchObject([{ path: "/memory/acme.md" }]);
  };
  expect(await fetchedBy(remembering)).toBeLessThan(FEW_PAGES_BYTES);

  const everywhere = inEnvironment(async (call) => {
    expect(await call("grep", { pattern: "March", glob: "*.md", max_matches: 1 })).toContain("/memory/acme.md:1");
  });
  expect(await fetchedBy(everywhere)).toBeGreaterThan(3 * FEW_PAGES_BYTES);
});

test("a rule's glob doesn't make live context list /inbox, nor count what it hides", async (context) => {
  const { paths, fetchedBy } = await crowded(context);
  const under = (access, work) => fetchedBy(inEnvironment(work, { rules: [{ path: "/**/*.pay", access }] }));
  const hidden = await under("none", async (call) => {
    const shown = paths.filter((path) => path.endsWith(".txt")).reverse();
    const lines = shown.slice(0, 20).map((path) => `- ${path} (100 B)\n`);
    const text = (await call("read_file", ORIENTATION)).replace(/^.*?(?=- )/gm, "");
    expect(text).toContain(`${lines.join("")}- more: ls /inbox`);
    expect(await call("ls", {})).toContain("/inbox/");
  });
  const readOnly = await under("read", async (call) => {
    expect(await call("read_file", ORIENTATION)).toContain(`${FILES - 20} more: ls /inbox`);
  });
  expect(Math.max(hidden, readOnly)).toBeLessThan(FEW_PAGES_BYTES);
});

test("near its limit, the quota lists a tree with rules once, and again only before it refuses", async (context) => {
  const { fetchedBy } = await crowded(context);
  const used = (FILES / 2 + 1) * FILE_BYTES + 20;
  const within = (maxVfsBytes, work) =>
    fetchedBy(inEnvironment(work, { rules: [{ path: "/**/*.pay", access: "none" }], limits: { maxVfsBytes } }));
  const message = (name, isNear) => async (call) => {
    expect(await call("write_file", { path: `/out/${name}`, content: "x".repeat(100) })).toContain("/out/");
    expect((await call("read_file", ORIENTATION)).includes("near its limit")).toBe(isNear);
  };
  expect(await within(used + 5000, message("first", true))).toBeGreaterThan(3 * FEW_PAGES_BYTES);
  expect(await within(used + 5000, message("second", true))).toBeLessThan(FEW_PAGES_BYTES);
  expect(await within(used * 1.5, message("third", false))).toBeLessThan(FEW_PAGES_BYTES);
  await within(used + 5000, async (_call, env) => {
    await expect(env.fs.writeFile("/out/over", "x".repeat(4701))).rejects.toThrow("maxVfsBytes");
    await env.fs.writeFile("/out/fits", "x".repeat(4700));
  });

  // Someone with other rights frees what was hidden, which gives this writer no room.
  await fetchedBy(async (fs) => {
    for (const path of (await fs.files()).filter((each) => each.endsWith(".pay")).slice(0, 100)) await fs.rm(path);
  });
  await within(used + 5000, (_call, env) => expect(env.fs.writeFile("/out/x", "x")).rejects.toThrow("maxVfsBytes"));
});

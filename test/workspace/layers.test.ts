import { inMemoryFs, mountFs, withAccess } from "foundry-workbench/vfs";
import { expect, test } from "vitest";
import { bytes, open } from "../support/workbench.js";

const METHODS = ["read", "write", "rm", "mkdir", "exists", "stat", "list", "files", "totalSize"];

/** A foreign tree that counts the calls made to it. */
function counted() {
  const inner = inMemoryFs();
  const calls = { count: 0 };
  const counting =
    (name) =>
    (...args) => {
      calls.count++;
      // A tree of ours would refuse the records that are kept in /.env.
      return inner[name](...args.map((arg) => (typeof arg === "string" ? arg.replace(/^\/\.env/, "/env") : arg)));
    };
  const filesystem = Object.fromEntries(METHODS.map((name) => [name, counting(name)]));
  const list = filesystem.list;
  filesystem.list = async (path) =>
    (await list(path)).map((entry) => (path === "/" && entry.name === "env" ? { ...entry, name: ".env" } : entry));
  return { filesystem: filesystem as never, calls };
}

test("a read-only mount takes none of the room, since rm could not free it", async () => {
  const corpus = inMemoryFs();
  for (let n = 0; n < 30; n++) await corpus.write(`/${n}.txt`, bytes("x".repeat(100)));
  const { ok, refused } = await open({
    filesystem: mountFs([
      { at: "/", fs: inMemoryFs() },
      { at: "/corpus", fs: corpus, access: "read" },
    ]),
    limits: { maxVfsBytes: 1000, maxEntries: 20 },
  });
  await ok("write_file", { path: "/out/a.txt", content: "x".repeat(600) });
  expect(await ok("read_file", { path: "/.env/orientation.md" })).not.toContain("near its limit");
  expect(await refused("write_file", { path: "/out/b.txt", content: "x".repeat(600) })).toContain("maxVfsBytes");
});

test("what is written to the raw tree takes room", async () => {
  const filesystem = inMemoryFs();
  const { ok, refused } = await open({ filesystem, limits: { maxVfsBytes: 1000 } });
  await ok("write_file", { path: "/out/a.txt", content: "x" });
  await filesystem.write("/raw.txt", bytes("x".repeat(900)));
  expect(await refused("write_file", { path: "/out/b.txt", content: "x".repeat(200) })).toContain("maxVfsBytes");
});

test("a run's writes to a foreign tree don't each measure it", async () => {
  const { filesystem, calls } = counted();
  const { env, fs, save } = await open({ filesystem });
  for (let n = 0; n < 50; n++) await fs.mkdir(`/inbox/${n}`);
  const path = await save('for (let n = 0; n < 100; n++) await fs.writeFile("/tmp/" + n, "x");');
  calls.count = 0;
  expect((await env.runScript(path)).error).toBeUndefined();
  expect(calls.count).toBeLessThan(100 * 25);
});

test("outputs of one run share one look at its inputs", async () => {
  const { filesystem, calls } = counted();
  const { env, fs, save } = await open({ filesystem });
  for (let n = 0; n < 50; n++) await fs.writeFile(`/inbox/${n}`, "x");
  const body = `for (const path of await fs.glob("/inbox/*")) await fs.writeFile(path.replace("inbox", "out"), await fs.readFile(path));`;
  await env.runScript(await save(body));
  calls.count = 0;
  await fs.readFile("/.env/orientation.md");
  expect(calls.count).toBeLessThan(50 * 20);
});

test("where all is fenced but a few directories, a run that lists / or uses a skill keeps its records", async () => {
  const rules = ["/inbox", "/scripts", "/out", "/tmp"].map((path) => ({ path, access: "write" as const }));
  const { env, fs, ok, save } = await open({
    filesystem: withAccess(inMemoryFs(), { default: "none", rules }),
    skills: [{ name: "house", files: { "SKILL.md": "House style" } }],
  });
  await fs.writeFile("/inbox/a.txt", "one");
  const body = `const [path] = await fs.glob("**/a.txt");
    await fs.writeFile("/out/b.txt", (await fs.readFile(path)) + (await fs.readFile("/skills/house/SKILL.md")));`;
  const { runId } = await env.runScript(await save(body));
  await fs.writeFile("/inbox/a.txt", "two");
  expect(await ok("history")).toContain(runId);
  expect(await ok("history", { path: "/out/b.txt" })).toContain("It is stale");
});

test("a run is not undone over a file that was changed in the raw tree since", async () => {
  const filesystem = inMemoryFs();
  const { env, refused, save } = await open({ filesystem });
  const { runId } = await env.runScript(await save('await fs.writeFile("/memory/a.md", "ours")'));
  await filesystem.write("/memory/a.md", bytes("theirs"));
  expect(await refused("undo", { run_id: runId })).toContain("changed since");
});

test("the host is told of stored files that the generated ones hide", async () => {
  const skills = inMemoryFs();
  await skills.write("/house/SKILL.md", bytes("House style"));
  const mounts = [
    { at: "/", fs: inMemoryFs() },
    { at: "/skills", fs: skills },
  ];
  const { env } = await open({ filesystem: mountFs(mounts) });
  expect(env.warnings).toEqual([expect.stringMatching(/\/skills .*skills option/)]);
});

test.each([
  ["/scripts/lib/zebra7.js", 'await import("./lib/zebra" + ".js")'],
  ["/data/zebra7.js", 'await fs.rm("/data")'],
])("a run whose error names %s is hidden once that is fenced", async (path, body) => {
  const inner = inMemoryFs();
  await inner.write(path, bytes("export default 1"));
  const under = (access) => open({ filesystem: withAccess(inner, { rules: [{ path, access }] }) });
  const before = await under("read");
  expect(await before.refused("run_script", { path: await before.save(body) })).toContain("zebra7");
  expect(await before.fs.readFile("/.env/history.jsonl")).toContain("zebra7");
  expect(await (await under("none")).fs.readFile("/.env/history.jsonl")).toBe("");
});

test("orientation doesn't walk a read-only mount", async () => {
  const { filesystem: corpus, calls } = counted();
  const mounts = [
    { at: "/", fs: inMemoryFs() },
    { at: "/corpus", fs: corpus, access: "read" as const },
  ];
  for (let n = 0; n < 100; n++) await (corpus as any).mkdir(`/${n}`);
  const { fs } = await open({ filesystem: mountFs(mounts) });
  await fs.readFile("/.env/orientation.md");
  calls.count = 0;
  await fs.readFile("/.env/orientation.md");
  expect(calls.count).toBeLessThan(50);
});

import { defineAdapter, EnvLimitError } from "foundry-workbench";
import { cachedRemote, inMemoryFs, mountFs } from "foundry-workbench/vfs";
import { expect, test } from "vitest";
import { bytes, open, text } from "../support/workbench.js";

const writer = defineAdapter({
  name: "writer",
  description: "Writes",
  types: "write",
  create: (fs) => ({ write: fs.writeFile }),
});

test.each([
  ["/std/fs/index.d.ts", "x", /read-only/],
  ["/skills/mine.md", "x", /read-only/],
  ["/.env/history.jsonl", "x", /read-only/],
  ["/.vfs/meta.json", "x", /read-only/],
  ["/scripts/a.d.ts", "x", /read-only/],
  ["/corpus/a", "x", /read-only/],
  ["/out/../corpus/a", "x", /read-only/],
  ["/out/big", "x".repeat(1001), /maxFileBytes/],
])("case %#: verbs, scripts, adapters and the host's handle are all refused at %s", async (path, content, reason) => {
  const { env, fs, refused, save } = await open({
    stdlib: [writer],
    readOnlyPaths: ["/corpus"],
    limits: { maxFileBytes: 1000 },
  });
  expect(await refused("write_file", { path, content })).toMatch(reason);
  await expect(fs.writeFile(path, content)).rejects.toThrow(reason);
  for (const write of [
    "fs.writeFile",
    '(await import("env:writer")).write',
    '(await import("node:fs")).writeFileSync',
  ]) {
    const run = await env.runScript(await save(`await ${write}(args.path, args.content)`), { path, content });
    expect(run.error).toMatch(reason);
  }
});

test("mount writes under readOnlyPaths and skips checks, but not the limits or the generated zones", async () => {
  const { env, fs, refused } = await open({ readOnlyPaths: ["/data/corpus"], limits: { maxFileBytes: 10 } });
  await env.mount({ text: "a" }, "/data/corpus/a");
  await env.mount(bytes("broken("), "/scripts/a.js");
  await expect(env.mount(new URL(import.meta.url), "/inbox/a")).rejects.toBeInstanceOf(EnvLimitError);
  await expect(env.mount({ text: "a" }, "/std/a")).rejects.toThrow(/read-only/);
  expect(await refused("rm", { path: "/data" })).toMatch(/holds \/data\/corpus/);
  expect(await refused("undo", { path: "/scripts/a.js" })).toMatch(/nothing to undo/);
  expect(await fs.readFile("/data/corpus/a")).toBe("a");
});

test("a flood of empty files meets maxEntries, and the run changes nothing", async () => {
  const { env, fs, save } = await open({ limits: { maxEntries: 50 } });
  const run = await env.runScript(await save("for (let i = 0; ; i++) await fs.writeFile(`/out/${i}`, '')"));
  expect(run.error).toMatch(/maxEntries/);
  expect([await fs.readdir("/out"), env.counters.limitHits]).toEqual([[], 1]);
});

test("no buffer that goes in or comes out can change a stored file", async () => {
  const { env, fs } = await open();
  const given = bytes("abc");
  const pending = [fs.writeFile("/out/a", given), fs.appendFile("/out/a", given), env.mount(given, "/out/b")];
  given.fill(0);
  await Promise.all(pending);
  (await fs.readBytes("/out/a")).fill(0);
  for (const file of await env.export("/out/*")) file.bytes.fill(0);
  expect((await env.export("/out/*")).map((file) => text(file.bytes))).toEqual(["abcabc", "abc"]);
});

test("appending to a copy leaves the original as it was", async () => {
  const { fs } = await open();
  await fs.writeFile("/tmp/a", "x".repeat(100));
  await fs.appendFile("/tmp/a", "1");
  await fs.cp("/tmp/a", "/tmp/b");
  await fs.appendFile("/tmp/a", "A");
  await fs.appendFile("/tmp/b", "B");
  expect([(await fs.readFile("/tmp/a")).slice(-2), (await fs.readFile("/tmp/b")).slice(-2)]).toEqual(["1A", "1B"]);
});

test("writes to the raw tree are seen at once, and /std, /skills and .d.ts files are never stored", async () => {
  const filesystem = inMemoryFs();
  const { env, fs, ok } = await open({ filesystem });
  await filesystem.write("/scripts/a.js", bytes("/** Says one. */ export default () => 1"));
  expect((await env.runScript("/scripts/a.js")).result).toBe(1);
  await filesystem.write("/scripts/a.js", bytes("/** Says two. */ export default () => 2"));
  expect((await env.runScript("/scripts/a.js")).result).toBe(2);
  expect(await fs.readFile("/scripts/a.d.ts")).toMatch(/Says two/);
  expect(await ok("read_file", { path: "/skills/README.md" })).toMatch(/scripts\.md/);
  expect(await filesystem.files()).toEqual(["/scripts/a.js"]);
  expect(await filesystem.exists("/.env")).toBe(false);
});

test("a foreign nine-method tree gets runs, undo and checkpoints, which outlive the environment", async () => {
  const files = new Map();
  const real = (path) => `/base${path === "/" ? "" : path}`;
  const inner = inMemoryFs();
  await inner.mkdir("/base");
  for (const method of ["read", "write", "rm", "mkdir", "exists", "stat", "list"])
    files.set(method, (path, data) => inner[method](real(path), data));
  const foreign = () => ({
    ...Object.fromEntries(files),
    files: async () => (await inner.files()).map((path) => path.slice(5)),
    totalSize: () => inner.totalSize(),
  });
  const first = await open({ filesystem: foreign() });
  await first.fs.writeFile("/out/a", "one");
  await first.ok("checkpoint", { action: "fork", name: "c" });
  const { runId: run_id } = await first.env.runScript(await first.save('await fs.writeFile("/out/a", "two")'));
  const second = await open({ filesystem: foreign() });
  await second.ok("undo", { run_id });
  expect(await second.fs.readFile("/out/a")).toBe("one");
  await second.ok("checkpoint", { action: "restore", name: "c" });
  expect(await second.fs.glob("/{out,scripts}/*")).toEqual(["/out/a"]);
});

test("on a write-through mount, a failure part-way lists what landed", async () => {
  const objects = new Map();
  const store = {
    get: async (key) => objects.get(key),
    put: async (key, data) =>
      void (key === "b" ? await Promise.reject(new Error("the bucket is down")) : objects.set(key, data)),
    delete: async (key) => void objects.delete(key),
    list: async () => [],
  };
  const filesystem = mountFs([
    { at: "/", fs: inMemoryFs() },
    { at: "/remote", fs: await cachedRemote(store) },
  ]);
  const { refused, save } = await open({ filesystem });
  await refused("run_script", { path: await save('await fs.writeFile("/remote/a", "a"); throw new Error("no")') });
  expect([...objects.keys()]).toEqual([]);
  const message = await refused("run_script", {
    path: await save('await fs.writeFile("/remote/a", "a"); await fs.writeFile("/remote/b", "b")'),
  });
  expect(message).toMatch(/the bucket is down.*already landed: \/remote\/a/);
  expect(message).not.toMatch(/only its writes to \/tmp/);
});

import { defineAdapter } from "foundry-workbench";
import { expect, test } from "vitest";
import { gate, open } from "../support/workbench.js";

/** A module whose `pause()` waits for the test, and whose `save` writes through the adapter's own handle. */
function stepper() {
  const stops = new Map();
  const stop = (name) => stops.get(name) ?? stops.set(name, { reached: gate<any>(), go: gate() }).get(name);
  const adapter = defineAdapter({
    name: "step",
    description: "Steps",
    types: "pause",
    create: (fs, ctx) => ({
      async pause(name, path) {
        stop(name).reached.open({ signal: ctx.signal });
        await stop(name).go.opened;
        if (path)
          await fs.writeFile(path, name).then(stop(`${name}-wrote`).reached.open, stop(`${name}-wrote`).reached.open);
      },
    }),
  });
  return { adapter, reached: (name) => stop(name).reached.opened, go: (name) => stop(name).go.open() };
}
const PAUSE = 'const { pause } = await import("env:step");';

test("the reply has the result, then stdout, then stderr, and progress is streamed", async () => {
  const progress = [];
  const { ok, save } = await open({ execution: { onProgress: (event) => progress.push(event) } });
  const path = await save('console.log("out"); console.error("err"); return { n: 1 }');
  expect(await ok("run_script", { path })).toMatch(/^ok \(\d+ms\)\nresult: \{"n":1\}\nstdout:\nout\nstderr:\nerr$/);
  expect(progress).toMatchObject([
    { runId: expect.stringMatching(/^run_/), script: path, stream: "stdout", text: "out\n" },
    { stream: "stderr", text: "err\n" },
  ]);
});

test("long output spills whole, without crowding out the result, and old spills are pruned", async () => {
  const { env, fs, ok, save } = await open();
  const path = await save('for (let i = 0; i < 3000; i++) console.log("line " + i); return "short"');
  const reply = await ok("run_script", { path });
  expect(reply).toMatch(/result: "short"\nstdout:\nline 0\n/);
  const [spill] = /\/tmp\/run-\w+\.log/.exec(reply);
  expect((await fs.readFile(spill)).split("\n")).toHaveLength(3000);
  expect(JSON.parse(await fs.readFile("/.env/history.jsonl")).spill).toBe(spill);
  await save('return "x".repeat(20000)');
  for (let run = 0; run < 25; run++) await ok("run_script", { path });
  expect(await fs.readdir("/tmp")).toHaveLength(20);
  expect([await fs.exists(spill), env.counters.spillovers]).toEqual([false, 26]);
});

test("a failed run keeps only its /tmp writes, loses no file that it moved, and says so", async () => {
  const { fs, call, save } = await open();
  await fs.writeFile("/out/a", "old");
  await fs.writeFile("/tmp/draft", "draft");
  const path = await save(`await fs.writeFile("/out/a", "new"); await fs.writeFile("/tmp/log", "kept");
    await fs.mv("/tmp/draft", "/out/final"); console.log("so far"); throw new Error("boom")`);
  const { message, data } = await call("run_script", { path });
  expect(message).toMatch(/boom[\s\S]*job\.js:4[\s\S]*only its writes to \/tmp are kept: \/tmp\/log\.$/);
  expect(data).toBe("stdout:\nso far");
  expect(await fs.glob("/{out,tmp}/*")).toEqual(["/out/a", "/tmp/draft", "/tmp/log"]);
  expect(await fs.readFile("/out/a")).toBe("old");
});

test("others see a run's writes all at once, and so does a snapshot", async () => {
  const { adapter, reached, go } = stepper();
  const { env, fs, save } = await open({ stdlib: [adapter] });
  const path = await save(
    `${PAUSE} await fs.writeFile("/out/a", "a"); await pause("x", "/out/b"); return fs.glob("/out/*")`,
  );
  const run = env.runScript(path);
  await reached("x");
  expect(await fs.glob("/out/*")).toEqual([]);
  expect((await env.snapshot()).files.filter((file) => file.path.startsWith("/out"))).toEqual([]);
  go("x");
  expect((await run).result).toEqual(["/out/a", "/out/b"]);
  expect(await fs.glob("/out/*")).toEqual(["/out/a", "/out/b"]);
});

test("of two concurrent runs the later wins a file, undoably, and an adapter writes for its own run", async () => {
  const { adapter, reached, go } = stepper();
  const { env, fs, ok, save } = await open({ stdlib: [adapter], execution: { size: 3 } });
  const path = await save(`${PAUSE} await pause(args.name, args.to); if (args.fail) throw new Error("no")`);
  const [first, second, failing] = [
    env.runScript(path, { name: "first", to: "/out/a" }),
    env.runScript(path, { name: "second", to: "/out/a" }),
    env.runScript(path, { name: "failing", to: "/out/b", fail: true }),
  ];
  await Promise.all(["first", "second", "failing"].map(reached));
  for (const [name, run] of [
    ["failing", failing],
    ["first", first],
    ["second", second],
  ] as const) {
    go(name);
    await run;
  }
  expect([await fs.readFile("/out/a"), await fs.exists("/out/b")]).toEqual(["second", false]);
  await ok("undo", { path: "/out/a" });
  expect(await fs.readFile("/out/a")).toBe("first");
});

test("a cancel aborts the adapter's signal, and what the adapter writes afterwards is refused", async () => {
  const { adapter, reached, go } = stepper();
  const { fs, call, save } = await open({ stdlib: [adapter] });
  const controller = new AbortController();
  const reply = call("run_script", { path: await save(`${PAUSE} await pause("x", "/tmp/late")`) }, controller.signal);
  const { signal } = await reached("x");
  controller.abort();
  expect((await reply).message).toMatch(/cancelled/);
  expect(signal.aborted).toBe(true);
  go("x");
  expect(String(await reached("x-wrote"))).toMatch(/has ended/);
  expect(await fs.exists("/tmp/late")).toBe(false);
});

test("runs take turns, a waiting one can be cancelled, and close stops the rest", async () => {
  const { adapter, reached } = stepper();
  const { env, fs, save } = await open({ stdlib: [adapter] });
  const path = await save(`${PAUSE} await fs.writeFile("/tmp/" + args.name, ""); await pause(args.name)`);
  const running = env.runScript(path, { name: "a" });
  await reached("a");
  const controller = new AbortController();
  const waiting = env.runScript(path, { name: "b" }, { signal: controller.signal });
  controller.abort();
  expect((await waiting).error).toMatch(/cancelled/);
  await env.close({ graceMs: 0 });
  expect((await running).ok).toBe(false);
  expect(await fs.glob("/tmp/*")).toEqual(["/tmp/a"]);
  await expect(fs.writeFile("/tmp/c", "")).rejects.toThrow(/closed/);
  await expect(env.runScript(path)).rejects.toThrow(/closed/);
});

test("what scripts don't have is answered with what to use", async () => {
  const { refused, save } = await open();
  expect(await refused("run_script", { path: await save("return process.env.HOME") })).toMatch(
    /Take input from .*args/,
  );
  expect(await refused("run_script", { path: await save('return fetch("x")') })).toMatch(/no network here/);
});

test("run_tests reports each test, and fails if one does or there are none", async () => {
  const { fs, call, ok, refused } = await open();
  expect(await refused("run_tests")).toMatch(/no \*\.test\.js/);
  await fs.writeFile(
    "/scripts/a.test.ts",
    'import { equal } from "env:assert"; export default (): void => equal(1, 1);',
  );
  expect(await ok("run_tests")).toMatch(/^PASS \/scripts\/a.test.ts .*\n1 of 1 test passed$/);
  await fs.writeFile("/scripts/b.test.js", 'import { equal } from "env:assert"; export default () => equal(1, 2);');
  expect(await call("run_tests")).toMatchObject({
    message: "1 of 2 tests passed",
    data: expect.stringMatching(/^FAIL \/scripts\/b.test.js\n {2}AssertionFailed[\s\S]*PASS/),
  });
});

test("the run log keeps the latest runs, in upstream's shape", async () => {
  const { env, fs, ok, save } = await open({ limits: { maxHistoryLines: 3 } });
  const path = await save("return args.n");
  for (const n of [1, 2, 3, 4, "x".repeat(600)]) await env.runScript(path, { n });
  const log = (await fs.readFile("/.env/history.jsonl"))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(log).toMatchObject([
    { script: path, args: { n: 3 }, ok: true, resultPreview: "3", spill: null },
    { args: { n: 4 } },
    { args: expect.any(String) },
  ]);
  expect((await ok("history", { limit: 2 })).split("\n").map((line) => line.split(" ")[0])).toEqual([
    log[2].id,
    log[1].id,
  ]);
});

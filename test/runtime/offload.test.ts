import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { needs } from "../support/programs.js";
import { tempDir } from "../support/temp.js";
import { EVENTUALLY, isAlive, probe, sandbox } from "./support.js";

const engine = new URL("./fixtures/engine.js", import.meta.url);
const offloading = (memoryMb) =>
  sandbox({
    execution: { memoryMb },
    stdlib: [probe((_fs, ctx) => ({ call: (name, ...args) => ctx.offload(engine, name, args) }))],
  });

test("calls share a warm process, which has a folder of its own and none of the host's secrets", async () => {
  vi.stubEnv("SOME_API_KEY", "secret");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { result } = await offloading(200);
  const [first, second] = await result(`return [await probe.call("about"), await probe.call("about")];`);
  expect(second).toEqual(first);
  expect(first.pid).not.toBe(process.pid);
  expect(first.folder).toMatch(/workbench-\w+$/);
  expect(first.variables).toContain("PATH");
  expect(first.variables).not.toContain("SOME_API_KEY");
});

test("large and odd values make the round trip", async () => {
  const { result } = await offloading(512);
  const seen = await result(`
    const rows = Array.from({ length: 5000 }, (_, id) => ({ id, at: new Date(id) }));
    const back = await probe.call("echo", { rows, bytes: new Uint8Array(3e6).fill(7), text: "é".repeat(1e6) });
    return [back.rows.at(-1).at.getTime(), back.bytes.length, back.bytes.at(-1), back.text === "é".repeat(1e6)];`);
  expect(seen).toEqual([4999, 3e6, 7, true]);
});

test("errors keep their name, message and code, and lose their host paths", async () => {
  const { result } = await offloading(200);
  const errors = await result(`
    const errors = [];
    for (const name of ["readMissing", "importMissing", "absent", "throwLater"]) {
      await probe.call(name).catch(({ name, code = null, message }) => errors.push([name, code, message]));
    }
    return errors;`);
  expect(errors).toEqual([
    ["Error", "ENOENT", "env:probe.call: ENOENT: no such file or directory, open 'input.pdf'"],
    ["Error", "ERR_MODULE_NOT_FOUND", "env:probe.call: Cannot find module 'missing.js' imported from engine.js"],
    ["TypeError", null, "env:probe.call: the offloaded module exports no function named absent"],
    ["Error", null, "env:probe.call: from a callback"],
  ]);
});

test.for([
  ["spin", /cancelled/],
  ["buffers", /memory limit of 64 MB \(execution.memoryMb\)/],
  ["heap", /memory limit of 64 MB \(execution.memoryMb\)/],
  ["crash", /stopped unexpectedly \(SIGKILL\)/],
])("a call that ends badly (%s) leaves no process or file, and harms no other", async ([how, error], context) => {
  needs(context, "ps", "sleep");
  const report = join(tempDir(), "report.json");
  const [guilty, innocent] = [await offloading(64), await offloading(64)];
  const stop = new AbortController();
  const outcome = guilty.run(`await probe.call("misbehave", ${JSON.stringify(report)}, "${how}");`, {
    signal: stop.signal,
  });
  await expect.poll(() => existsSync(report), EVENTUALLY).toBe(true);
  expect(await innocent.result(`return probe.call("echo", 1);`)).toBe(1);
  if (how === "spin") stop.abort();

  expect((await outcome).error).toMatch(error);
  const { folder, pids } = JSON.parse(readFileSync(report, "utf8"));
  await expect.poll(() => [existsSync(folder), pids.filter(isAlive)], EVENTUALLY).toEqual([false, []]);
  expect(await guilty.result(`return probe.call("echo", 2);`)).toBe(2);
});

test("a repeatable module's call is made again if its process is killed, but not for ever", async () => {
  const call = (_fs, ctx) => ({ call: (...args) => ctx.offload(engine, "dieAtFirst", args) });
  const calling = async (repeatable, deaths) => {
    const log = join(tempDir(), "log");
    const { run } = await sandbox({ execution: { memoryMb: 64 }, stdlib: [probe(call, { repeatable })] });
    const { ok } = await run(`await probe.call(${JSON.stringify(log)}, ${deaths});`);
    return [ok, readFileSync(log).length];
  };
  const outcomes = await Promise.all([calling(true, 1), calling(true, 9), calling(false, 1)]);
  expect(outcomes).toEqual([
    [true, 2],
    [false, 3],
    [false, 1],
  ]);
});

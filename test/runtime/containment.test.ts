import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import { describe, expect, test } from "vitest";
import { needs } from "../support/programs.js";
import { bystander, EVENTUALLY, gate, isAlive, probe, runnersOf, sandbox } from "./support.js";

const TIME = /time limit of 300 ms .*runTimeoutMs/;
const memory = (memoryMb) => new RegExp(`memory limit of ${memoryMb} MB \\(execution.memoryMb\\)`);
const UNKILLABLE = "Array.prototype.indexOf.call({ length: 2 ** 53 - 1 }, 1);";

describe("a runaway script fails by name, spares a concurrent run, and leaves the next one working", () => {
  test.for([
    { name: "a sync loop", body: "for (;;);", error: TIME },
    { name: "a microtask loop", body: "for (;;) await 0;", error: TIME },
    { name: "a timer loop", body: "await new Promise(() => setInterval(() => {}, 1));", error: TIME },
    { name: "a catastrophic regex", body: `/(a+)+$/.test("a".repeat(60) + "!");`, error: TIME },
    { name: "the unkillable indexOf", body: UNKILLABLE, error: TIME },
    {
      name: "heap growth",
      body: "const a = []; for (;;) a.push(Array(1000).fill(0.5));",
      memoryMb: 32,
      error: memory(32),
    },
    { name: "one huge array", body: "return new Array(5e7).fill(0).length;", memoryMb: 24, error: memory(24) },
    {
      name: "a growing Map",
      body: "const m = new Map(); for (let i = 0; ; i++) m.set(i, i);",
      memoryMb: 32,
      error: memory(32),
    },
    {
      name: "gigabytes of typed arrays",
      body: "const a = []; while (a.length < 400) a.push(new Uint8Array(1e7).fill(1));",
      error: memory(64),
    },
    {
      name: "gigabytes of untouched typed arrays",
      body: "globalThis.a = []; while (a.length < 4) a.push(new Uint8Array(1e9));",
      error: memory(64),
    },
    { name: "a flood of output", body: `for (;;) console.log("x".repeat(200));`, error: /printed .* limit of 16 MB/ },
    { name: "a huge result", body: `return "x".repeat(17 * 2 ** 20);`, memoryMb: 256, error: /returned .* of 16 MB/ },
    {
      name: "a flood of writes",
      body: "for (let i = 0; ; i++) await fs.writeFile(`/out/${i}`, new Uint8Array(1e5));",
      error: /maxVfsBytes/,
    },
    {
      name: "a flood of un-awaited writes",
      body: "for (let i = 0; i < 600; i++) fs.writeFile(`/out/${i}`, new Uint8Array(2e4));",
      error: /maxVfsBytes/,
    },
  ])("$name", async ({ body, error, memoryMb = 64 }) => {
    const execution = { memoryMb };
    const innocent = await bystander(execution);
    const { env, run, result } = await sandbox({ execution, limits: { maxVfsBytes: 4e6 } });

    const guilty = await run(body, error === TIME ? { timeoutMs: 300 } : {});
    innocent.release();

    expect(guilty).toMatchObject({ ok: false, error: expect.stringMatching(error) });
    expect(await env.fs.readdir("/out")).toEqual([]);
    expect(await innocent.outcome).toMatchObject({ ok: true, result: "unharmed", stdout: "began\n" });
    expect(await innocent.env.fs.readFile("/out/log.txt")).toBe("once");
    expect(await result("return 1 + 1;")).toBe(2);
  });
});

test("one run's garbage is not counted against the next", async () => {
  const { run, result } = await sandbox({ execution: { memoryMb: 64 } });
  expect((await run("globalThis.a = new Uint8Array(1e8);")).error).toMatch(memory(64));
  expect(await result("return 1;")).toBe(1);
});

test("a runner with a thread that won't stop is ended, but only after a run with outside effects is done", async (context) => {
  needs(context, "ps");
  const execution = { memoryMb: 65, graceMs: 0 };
  const innocent = await bystander(execution, { repeatable: false });
  const [stuck] = runnersOf(65);
  const { run, result } = await sandbox({ execution });
  await run(UNKILLABLE, { timeoutMs: 300 });

  await expect.poll(() => result("return 1;").then(() => runnersOf(65).length), EVENTUALLY).toBe(2);
  innocent.release();
  expect(await innocent.outcome).toMatchObject({ ok: true });
  await expect.poll(() => isAlive(stuck), EVENTUALLY).toBe(false);
});

test("when the runner is killed, a run is repeated unless it has made an outside call", async (context) => {
  needs(context, "ps");
  const execution = { memoryMb: 66 };
  const repeatable = await bystander(execution);
  const outside = await bystander(execution, { repeatable: false });
  process.kill(runnersOf(66)[0], "SIGKILL");

  expect((await outside.outcome).error).toMatch(/runner stopped.*may have taken effect/);
  expect(await outside.env.fs.exists("/out/log.txt")).toBe(false);
  repeatable.release();
  expect(await repeatable.outcome).toMatchObject({ ok: true, stdout: "began\n" });
  expect(await repeatable.env.fs.readFile("/out/log.txt")).toBe("once");
});

test("a run that is being repeated survives a second kill", async (context) => {
  needs(context, "ps");
  let calls = 0;
  const kill = () => {
    if (++calls <= 2) for (const pid of runnersOf(69)) process.kill(pid, "SIGKILL");
  };
  const { result } = await sandbox({ execution: { memoryMb: 69 }, stdlib: [probe({ kill }, { repeatable: true })] });
  expect(await result(`await probe.kill(); return "unharmed";`)).toBe("unharmed");
  expect(calls).toBe(3);
});

const WORKERS = Math.min(64, Math.max(16, 4 * availableParallelism()));

test("runs that wait on outside calls hold up nobody, even when they are more than the workers", async () => {
  const execution = { memoryMb: 73 };
  const waiting = await Promise.all(
    Array.from({ length: WORKERS + 2 }, () => bystander(execution, { repeatable: false })),
  );
  expect(await (await sandbox({ execution })).result(`return "through";`)).toBe("through");
  for (const { release } of waiting) release();
  for (const { env, outcome } of waiting) {
    expect(await outcome).toMatchObject({ ok: true, stdout: "began\n" });
    expect(await env.fs.readFile("/out/log.txt")).toBe("once");
  }
});

describe("a quick run gets through", () => {
  async function spin(environments: number, runsEach: number, awaited: number) {
    const stop = new AbortController();
    setMaxListeners(0, stop.signal);
    const spinning = gate();
    const runs: Promise<any>[] = [];
    let started = 0;
    const onProgress = () => ++started >= awaited && spinning.open();
    for (let count = 0; count < environments; count++) {
      const { run } = await sandbox({ execution: { memoryMb: 67, size: runsEach, onProgress } });
      for (let each = 0; each < runsEach; each++) {
        const body = `console.log(); ${runsEach === 1 ? "for (;;);" : "await new Promise((r) => setTimeout(r, 1e6));"}`;
        runs.push(run(body, { signal: stop.signal }));
      }
    }
    await spinning.opened;
    const { result } = await sandbox({ execution: { memoryMb: 67 } });
    expect(await result(`return "through";`)).toBe("through");
    stop.abort();
    for (const { error } of await Promise.all(runs)) expect(error).toMatch(/cancelled/);
  }

  const cores = Math.min(availableParallelism(), 32);
  test("while more environments spin than there are cores", () => spin(cores + 1, 1, cores + 1));
  test("while one environment asks for more workers than there are", () => spin(1, 70, 8));
});

test("a cancel aborts the run's adapter call, and a timeout names it", async () => {
  const entered = gate();
  const signals: AbortSignal[] = [];
  const hang = (_fs, ctx) => ({
    hang() {
      signals.push(ctx.signal);
      entered.open();
      return new Promise(() => {});
    },
  });
  const { run } = await sandbox({ stdlib: [probe(hang)] });
  const stop = new AbortController();
  const cancelled = run("await probe.hang();", { signal: stop.signal });
  await entered.opened;
  stop.abort();

  expect((await cancelled).error).toMatch(/cancelled/);
  expect(signals[0].aborted).toBe(true);
  const timedOut = async () => (await run("await probe.hang();", { timeoutMs: 300 })).error;
  await expect.poll(timedOut, EVENTUALLY).toMatch(/A call to env:probe.hang had not finished/);
});

test("runs go on working after more cancels than a runner has pipes", async () => {
  let stop = new AbortController();
  const { run, result } = await sandbox({ execution: { memoryMb: 68, onProgress: () => stop.abort() } });
  for (let count = 0; count < 18; count++) {
    stop = new AbortController();
    const cancelled = await run("console.log(); await new Promise((r) => setTimeout(r, 1e6));", {
      signal: stop.signal,
    });
    expect(cancelled.error).toMatch(/cancelled/);
  }
  expect(await result("return 1;")).toBe(1);
});

test("a call that would swamp the host is refused, and the script can go on", async () => {
  const { result } = await sandbox({ stdlib: [probe({ size: (value) => JSON.stringify(value).length })] });
  const refusals = await result(`
    let doubled = [1];
    for (let i = 0; i < 50; i++) doubled = [doubled, doubled];
    const refusal = (value) => probe.size(value).catch((error) => error.message);
    return [await refusal(doubled), await refusal(new Uint8Array(129 * 2 ** 20)), await refusal([1])];`);
  expect(refusals).toEqual([expect.stringMatching(/at most 6,000,000 values/), expect.stringMatching(/128 MB/), 3]);
});

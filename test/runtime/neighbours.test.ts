import { availableParallelism } from "node:os";
import { expect, onTestFinished, test, vi } from "vitest";
import { askModel } from "../../src/net/abort.js";
import { Slots } from "../../src/support/slots.js";
import { TimeLimit } from "../../src/support/time-limit.js";
import { gate, probe, sandbox } from "./support.js";

const PROCESSES = Math.min(16, Math.max(6, 2 * availableParallelism()));
const napping = `data:text/javascript,export const nap = (ms) => new Promise((done) => setTimeout(done, ms, "rested"))`;

function fakeTimers() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
}

function tenant({ repeatable = true, onCall = () => {}, ...options } = {}) {
  const bindings = (_fs, ctx) => ({
    nap(ms) {
      onCall();
      return ctx.offload(napping, "nap", [ms]);
    },
  });
  return sandbox({ ...options, stdlib: [probe(bindings, { repeatable })] });
}

test("behind others' slow module calls, a quick call gets through, and one that must wait is not charged", async () => {
  const [stop, full] = [new AbortController(), gate()];
  let calls = 0;
  const slow = [];
  while (slow.length < PROCESSES) {
    const { run } = await tenant({ repeatable: false, onCall: () => ++calls === PROCESSES && full.open() });
    slow.push(run("await probe.nap(1e6)", { signal: stop.signal }));
  }
  await full.opened;
  const [called, limits] = [gate(), { runTimeoutMs: 3000 }];
  const patient = (await tenant({ repeatable: false, limits, onCall: called.open })).run("return probe.nap(0)");
  await called.opened;
  const pastItsLimit = new Promise((done) => setTimeout(done, limits.runTimeoutMs));

  expect(await (await tenant()).result("return probe.nap(0)")).toBe("rested");
  await pastItsLimit;
  stop.abort();
  expect(await patient).toMatchObject({ ok: true, result: "rested" });
  for (const outcome of slow) expect(await outcome).toMatchObject({ error: expect.stringContaining("cancelled") });
});

test("a time limit counts the wait behind a run's own calls, and ends a wait that never does", async () => {
  fakeTimers();
  const limited = () => {
    const [{ signal }, passed] = [new AbortController(), vi.fn()];
    const limit = new TimeLimit(1000, signal, passed);
    void TimeLimit.queued(signal, gate().opened);
    return { signal, passed, limit };
  };
  const [own, others] = [limited(), limited()];
  void TimeLimit.served(own.signal, gate().opened);
  vi.advanceTimersByTime(1000);
  expect([own.passed.mock.calls.length, own.limit.starved, others.passed.mock.calls.length]).toEqual([1, false, 0]);
  vi.advanceTimersByTime(300_000);
  expect([others.passed.mock.calls.length, others.limit.starved]).toEqual([1, true]);
});

test("runs that share a module's slots take turns, however many calls one has queued", async () => {
  const [slots, order] = [new Slots(1), []];
  const [a, b] = [new AbortController().signal, new AbortController().signal];
  await Promise.all(
    [a, a, a, a, b].map((signal) => slots.take(async () => order.push(signal === a ? "a" : "b"), signal)),
  );
  expect(order.join("")).toBe("aabaa");
});

test("a cancel ends view_image's request", async () => {
  const [asked, cancel] = [gate(), new AbortController()];
  const { env } = await sandbox({ vision: { describe: ({ signal }) => new Promise(() => asked.open(signal)) } });
  await env.fs.writeFile("/inbox/a.gif", "GIF89a");
  const verb = env.tools.find(({ name }) => name === "view_image");
  const reply = verb.do({ path: "/inbox/a.gif", prompt: "What?" }, undefined, undefined, cancel.signal);
  const signal: any = await asked.opened;
  cancel.abort();
  expect([(await reply).status, signal.aborted]).toEqual(["error", true]);
});

test("a host's model that never answers is given up", async () => {
  fakeTimers();
  const refused = expect(askModel("the model", undefined, () => gate().opened)).rejects.toThrow("did not answer");
  await vi.advanceTimersByTimeAsync(120_000);
  await refused;
});

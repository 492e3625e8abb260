import { createSessionManager } from "foundry-workbench";
import { expect, test } from "vitest";
import { gate } from "../support/workbench.js";

function manager(options = {}) {
  const state = { time: 0, made: 0, evicted: [] };
  const sessions = createSessionManager({
    create: async (id) => ({ id, serial: ++state.made }),
    dispose: () => {},
    onEvict: ({ id, reason }) => state.evicted.push(`${id} ${reason}`),
    now: () => state.time,
    ...options,
  });
  return { sessions, state };
}

test("a session is made once, and again after a failure", async () => {
  let failures = 1;
  const { sessions } = manager({ create: async () => (failures-- > 0 ? Promise.reject(new Error("no")) : {}) });
  await expect(sessions.get("a")).rejects.toThrow("no");
  expect(sessions.size).toBe(0);
  const [first, second] = await Promise.all([sessions.get("a"), sessions.get("a")]);
  expect(first).toBe(second);
  expect([sessions.peek("a"), sessions.peek("b"), sessions.ids()]).toEqual([first, undefined, ["a"]]);
});

test("reap ends the old, the idle and the least recently used, and spares the held", async () => {
  const { sessions, state } = manager({ idleMs: 50, maxAgeMs: 100, max: 2 });
  await sessions.get("old");
  await sessions.get("held");
  const release = sessions.hold("held");
  state.time = 30;
  await sessions.get("idle");
  state.time = 100;
  for (const id of ["old", "used", "spare", "used"]) await sessions.get(id);
  expect(await sessions.reap()).toBe(3);
  expect(state.evicted).toEqual(["idle idle", "old age", "spare capacity"]);
  release();
  expect([await sessions.end("used"), await sessions.end("used")]).toEqual([true, false]);
  await sessions.endAll();
  expect(state.evicted.slice(3)).toEqual(["used explicit", "held shutdown"]);
});

test("a new session waits until the old one has been disposed of, even if that fails", async () => {
  const saving = gate();
  const warnings = [];
  const dispose = () => saving.opened.then(() => Promise.reject(new Error("disk full")));
  const { sessions, state } = manager({ dispose, onWarning: (message) => warnings.push(message) });
  await sessions.get("a");
  const ended = sessions.end("a");
  const next = sessions.get("a");
  await new Promise(setImmediate);
  expect(state.made).toBe(1);
  saving.open();
  await ended;
  expect([(await next).serial, warnings]).toEqual([2, ["session a failed to close: disk full"]]);
});

test("managers with one globalKey share their sessions", async () => {
  const first = await manager({ globalKey: "test" }).sessions.get("a");
  expect(await manager({ globalKey: "test" }).sessions.get("a")).toBe(first);
  expect(await manager().sessions.get("a")).not.toBe(first);
});

test("idleMs: 0 means never", async () => {
  let now = 0;
  const sessions = createSessionManager({ create: () => ({}), dispose() {}, idleMs: 0, now: () => now });
  await sessions.get("a");
  now = 1e12;
  expect([await sessions.reap(), sessions.size]).toEqual([0, 1]);
});

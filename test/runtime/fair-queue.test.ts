import { expect, test } from "vitest";
import { FairQueue } from "../../src/runtime/host/fair-queue.js";

const { signal } = new AbortController();

test("owners take turns, however many jobs each has queued", async () => {
  const queue = new FairQueue({ eager: 1, patienceMs: 1000, most: 2 });
  const owners = { a: {}, b: {}, c: {} };
  let order = "";
  const job = async (name) => {
    const turn = await queue.take(owners[name], signal);
    order += name;
    turn?.release();
  };
  await Promise.all([..."aaaaabbc"].map(job));
  expect(order).toBe("aabcabaa");
});

test("a cancelled wait leaves the queue", async () => {
  const queue = new FairQueue({ eager: 1, patienceMs: 1000, most: 2 });
  const held = await queue.take({}, signal);
  const stop = new AbortController();
  const waiting = queue.take({}, stop.signal);
  stop.abort();
  expect([await waiting, queue.waiting]).toEqual([undefined, 0]);
  held?.release();
  expect(await queue.take({}, signal)).toBeDefined();
});

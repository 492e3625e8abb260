import { setImmediate } from "node:timers/promises";
import { getHeapCodeStatistics } from "node:v8";
import { listProcesses } from "../support/processes.js";

const MIB = 1024 * 1024;

/**
 * How far each figure may rise from the middle third of the soak to the last, in MB. Idle workers and offload processes
 * come and go, so the children's size is the least steady.
 */
const ALLOWED_MB = { heap: 2, host: 32, children: 128 };
const TITLES = { heap: "the host's heap", host: "the host's resident size", children: "the children's resident size" };

/** A process or timer remembers the call that started it, so a few closed environments may linger. */
export const MAX_LINGERING = 12;

export async function measure() {
  for (let pass = 0; pass < 2; pass++) {
    await setImmediate();
    globalThis.gc();
  }
  const { heapUsed, external, rss } = process.memoryUsage();
  // V8 goes on compiling for minutes, which is no leak.
  const { code_and_metadata_size: code } = getHeapCodeStatistics();
  const own = listProcesses().filter(({ parent, group }) => parent === process.pid && group !== process.pid);
  const children = own.reduce((sum, { residentMb }) => sum + residentMb, 0);
  return { heap: (heapUsed + external - code) / MIB, host: rss / MIB, children };
}

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** What has not levelled off. `closed` has a `WeakRef` to the tree of each environment that was closed. */
export function* growth(samples, closed) {
  const third = Math.floor(samples.length / 3);
  for (const [figure, allowed] of Object.entries(ALLOWED_MB)) {
    const values = samples.map((sample) => sample[figure]);
    const [middle, last] = [values.slice(-2 * third, -third), values.slice(-third)].map(median);
    if (last - middle <= allowed) continue;
    yield [
      figure,
      `${TITLES[figure]} rose from ${middle.toFixed(1)} to ${last.toFixed(1)} MB, by more than ${allowed}`,
    ];
  }
  const held = closed.filter((tree) => tree.deref()).length;
  if (held > MAX_LINGERING) yield ["closed", `${held} of ${closed.length} closed environments are still in memory`];
}

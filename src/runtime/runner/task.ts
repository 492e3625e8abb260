// What piscina runs in each worker.
import { threadId, workerData } from "node:worker_threads";
import { type Ending, memoryMessage } from "../wire/protocol.js";
import { Channel } from "./channel.js";
import { runToEnd } from "./event-loop.js";
import { hardenRealm } from "./realm.js";
import { Sandbox } from "./sandbox.js";
import { installStackTraces, scriptFiles } from "./stack-traces.js";

const MIB = 1024 * 1024;
/** A worker left with more than this ends, which is the one sure way to hand its memory back. */
const MAX_KEPT_BYTES = 160 * MIB;

export interface Footprint {
  threadId: number;
  bytes: number;
}

// A worker can lose the permission model without a word, so it checks.
if (process.permission?.has("fs.write") !== false) throw new Error("the worker is not under Node's permission model");

const { memoryMb } = workerData as { memoryMb: number };
let spare: Sandbox | undefined = new Sandbox();
/** Earlier runs' typed arrays may not have been collected yet, and are not this run's fault. */
let externalBefore = 0;

installStackTraces();
hardenRealm(spare.globalNames);

/** Loading this file is all the warming up there is. */
export function ready(): void {}

export async function runTask(pipe: number): Promise<Footprint> {
  const sandbox = spare ?? new Sandbox();
  spare = undefined;
  const channel = new Channel(pipe, sandbox.allocate);
  const [, start] = channel.awaitNotice("start");
  channel.notify(["started"]);
  const ending = await runToEnd(sandbox, channel, start);
  scriptFiles.clear();

  const { heapTotal, external } = process.memoryUsage();
  try {
    channel.notify(["end", withinMemory(ending, external - externalBefore)]);
    channel.awaitNotice("bye");
  } catch {
    // The run was stopped, or its pipe broke. The host won't use that pipe again, and the worker is as good as before.
  }
  if (sandbox.overflowed || heapTotal + external > MAX_KEPT_BYTES) process.exit(0);
  externalBefore = external;
  setImmediate(() => {
    spare ??= new Sandbox();
  });
  return { threadId, bytes: heapTotal + external };
}

/** Typed arrays are outside the heap's limit, and until they are written to, outside the watchdog's sight. */
function withinMemory(ending: Ending, externalBytes: number): Ending {
  const refused = !ending.ok && ending.error.includes("Array buffer allocation failed");
  if (!refused && externalBytes <= memoryMb * MIB) return ending;
  return { ok: false, failure: "memory", error: memoryMessage(memoryMb) };
}

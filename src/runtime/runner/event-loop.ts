import { type Ending, NOTICE, type RunStart } from "../wire/protocol.js";
import type { Channel } from "./channel.js";
import { createOperations } from "./operations.js";
import type { Sandbox } from "./sandbox.js";

const BROKEN: Ending = {
  ok: false,
  failure: "error",
  error: "the script's runtime broke down, most likely because the script altered a built-in such as Array.prototype",
};

/** The current run's rejections that have no handler so far, by promise. */
const unhandled = new Map<unknown, unknown>();

process.on("unhandledRejection", (reason, promise) => unhandled.set(promise, reason));
process.on("rejectionHandled", (promise) => unhandled.delete(promise));

/** By the next immediate every microtask has run, and Node has reported the rejections. */
const microtasks = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

/** Runs a script until it fails, its pipe closes, or nothing more can happen. */
export async function runToEnd(sandbox: Sandbox, channel: Channel, start: RunStart): Promise<Ending> {
  const { guest } = sandbox;
  let ending: Ending | undefined;
  let timersFirst = true;
  sandbox.operations = createOperations(sandbox, channel, start, (given) => {
    ending ??= given;
  });

  /** Timers and replies take turns, so that neither starves the other. */
  function step(): void {
    const calling = channel.unanswered.size + channel.replies.size > 0;
    // A script may start several calls and await them in turn, so a rejection is judged only when none is out.
    if (!calling && unhandled.size > 0) {
      guest.reject(unhandled.values().next().value);
      return;
    }
    const timerMs = Number(guest.nextTimerMs());
    timersFirst = !timersFirst;
    if (timerMs === 0 && (timersFirst || !calling)) guest.fireTimer();
    else if (!calling && !(timerMs > 0)) guest.finish();
    else {
      if (channel.replies.size === 0) {
        if (timerMs >= 0) channel.notify(["wake", Math.ceil(timerMs)]);
        channel.receive();
      }
      const [id = NOTICE] = channel.replies.keys();
      if (id !== NOTICE) guest.deliver(id);
      channel.replies.delete(id);
    }
  }

  try {
    guest.start(start.entry, start.args);
    for (await microtasks(); !ending && !channel.closed; await microtasks()) step();
  } catch {
    await microtasks();
  } finally {
    sandbox.operations = undefined;
    unhandled.clear();
  }
  return ending ?? BROKEN;
}

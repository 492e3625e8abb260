import { nextTurn } from "../../support/pace.js";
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

/** Node runs a tick queued from a microtask only when no microtask is left. */
const microtasks = (): Promise<void> => new Promise((resolve) => process.nextTick(resolve));

/** Runs a script until it fails, its pipe closes, or nothing more can happen. */
export async function runToEnd(sandbox: Sandbox, channel: Channel, start: RunStart): Promise<Ending> {
  const { guest } = sandbox;
  let ending: Ending | undefined;
  let timersFirst = true;
  sandbox.operations = createOperations(sandbox, channel, start, (given) => {
    ending ??= given;
  });

  /** Timers and replies take turns, so that neither starves the other. */
  function step(calling: boolean): void {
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
    for (;;) {
      await microtasks();
      const calling = channel.unanswered.size + channel.replies.size > 0;
      // Node reports rejections only on a whole turn of its loop, which costs more.
      if (!calling) await nextTurn();
      if (ending || channel.closed) break;
      step(calling);
    }
  } catch {}
  // The last rejections must be reported now, or they would be taken for the next run's.
  await nextTurn();
  sandbox.operations = undefined;
  unhandled.clear();
  return ending ?? BROKEN;
}

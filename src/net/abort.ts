/** Settles as `work` does, or rejects as soon as the signal aborts. For work that can't be stopped. */
export function unlessAborted<Result>(work: Result | Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((succeed, fail) => {
    const stop = (): void => fail(signal.reason);
    if (signal.aborted) stop();
    else signal.addEventListener("abort", stop, { once: true });
    Promise.resolve(work)
      .then(succeed, fail)
      .finally(() => signal.removeEventListener("abort", stop));
  });
}

/**
 * Runs `work` with a signal that aborts when any of these does, and when the work has ended. Unlike with
 * `AbortSignal.any`, a long-lived signal keeps nothing of it afterwards.
 */
export async function withSignals<Result>(
  signals: ReadonlyArray<AbortSignal | undefined>,
  work: (controller: AbortController) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  process.getBuiltinModule("node:events").setMaxListeners(0, controller.signal);
  const stop = (event: Event): void => controller.abort((event.target as AbortSignal).reason);
  for (const signal of signals) signal?.throwIfAborted();
  for (const signal of signals) {
    // Any number of calls may be waiting on one signal.
    if (signal) process.getBuiltinModule("node:events").setMaxListeners(0, signal);
    signal?.addEventListener("abort", stop);
  }
  try {
    return await work(controller);
  } finally {
    for (const signal of signals) signal?.removeEventListener("abort", stop);
    controller.abort(new Error("it has ended"));
  }
}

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

/** Several times what a model takes over one picture or page. */
const MODEL_TIMEOUT_MS = 120_000;

/** Calls a model of the host's. The call is given up on a cancel or after a deadline, even if it ignores its signal. */
export function askModel<Result>(
  what: string,
  signal: AbortSignal | undefined,
  call: (signal: AbortSignal) => Result | Promise<Result>,
): Promise<Result> {
  return withSignals([signal], async (controller) => {
    const late = (): void =>
      controller.abort(new Error(`${what} did not answer in ${MODEL_TIMEOUT_MS} ms. Ask again.`));
    const timer = setTimeout(late, MODEL_TIMEOUT_MS);
    try {
      return await unlessAborted(call(controller.signal), controller.signal);
    } finally {
      clearTimeout(timer);
    }
  });
}

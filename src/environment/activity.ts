/** The runs and adapter work under way in one environment, so that closing can wait for them and then stop them. */
export class Activity {
  private readonly underWay = new Map<AbortController, Promise<unknown>>();

  /** `work` gets a controller that aborts when the caller's signal does, when it is stopped, and when it ends. */
  track<Result>(
    signal: AbortSignal | undefined,
    work: (controller: AbortController) => Promise<Result>,
  ): Promise<Result> {
    const controller = new AbortController();
    const cancel = (): void => controller.abort(new Error("it was cancelled"));
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    const result = work(controller).finally(() => {
      signal?.removeEventListener("abort", cancel);
      this.underWay.delete(controller);
      controller.abort(ENDED);
    });
    this.underWay.set(controller, result);
    return result;
  }

  /** Lets what is under way finish for a while, then cancels it and waits for it to end. */
  async stop(graceMs: number): Promise<void> {
    const timer = setTimeout(() => {
      for (const controller of this.underWay.keys()) controller.abort(new Error("the environment was closed"));
    }, graceMs);
    await Promise.allSettled(this.underWay.values());
    clearTimeout(timer);
  }
}

/** Shared, because making an error for every run that ends well would cost more than the rest of its bookkeeping. */
export const ENDED = new Error("the run has ended");

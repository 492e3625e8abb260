/** One request for several callers. It is cancelled once all of them have been. */
export class SharedRequest<Result> {
  readonly result: Promise<Result>;
  private readonly controller = new AbortController();
  private callers = 0;
  private state: "open" | "done" | "failed" = "open";

  constructor(send: (signal: AbortSignal) => Promise<Result>) {
    this.result = send(this.controller.signal);
    this.result.then(
      () => (this.state = "done"),
      () => (this.state = "failed"),
    );
  }

  /** Whether a new caller has to make a request of its own. */
  get hasFailed(): boolean {
    return this.state === "failed" || this.controller.signal.aborted;
  }

  join(signal: AbortSignal | undefined): Promise<Result> {
    this.callers++;
    if (!signal || this.state !== "open") return this.result;
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        reject(signal.reason);
        if (--this.callers === 0) this.controller.abort(signal.reason);
      };
      if (signal.aborted) return leave();
      signal.addEventListener("abort", leave, { once: true });
      this.result.then(resolve, reject).finally(() => signal.removeEventListener("abort", leave));
    });
  }
}

/** Lets a fixed number of tasks run at once. The others wait in the order that they came. */
export class Slots {
  private free: number;
  private readonly waiting = new Set<() => void>();

  constructor(size: number) {
    this.free = size;
  }

  /** If `signal` aborts during the wait, the task starts at once, so that it can report that it was cancelled. */
  async take<Result>(task: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    if (this.free > 0) this.free--;
    else if (signal?.aborted || !(await this.wait(signal))) return task();
    try {
      return await task();
    } finally {
      const [next] = this.waiting;
      if (next) next();
      else this.free++;
    }
  }

  private wait(signal: AbortSignal | undefined): Promise<boolean> {
    return new Promise((resolve) => {
      const leave = (abort?: Event): void => {
        this.waiting.delete(leave);
        signal?.removeEventListener("abort", leave);
        resolve(abort === undefined);
      };
      this.waiting.add(leave);
      signal?.addEventListener("abort", leave);
    });
  }
}

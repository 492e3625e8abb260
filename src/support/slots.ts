import { TimeLimit } from "./time-limit.js";

/** Lets a fixed number of tasks run at once. Those with one signal wait in one line, and the lines take turns. */
export class Slots {
  private readonly size: number;
  private free: number;
  private readonly lines = new Map<AbortSignal | undefined, Set<() => void>>();

  constructor(size: number) {
    this.size = size;
    this.free = size;
  }

  get isIdle(): boolean {
    return this.free === this.size;
  }

  /** If `signal` aborts during the wait, the task starts at once, so that it can report that it was cancelled. */
  async take<Result>(task: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    if (this.free > 0) this.free--;
    else if (signal?.aborted || !(await TimeLimit.queued(signal, this.wait(signal)))) return task();
    try {
      return await task();
    } finally {
      this.passOn();
    }
  }

  private passOn(): void {
    for (const [signal, line] of this.lines) {
      this.lines.delete(signal);
      this.lines.set(signal, line);
      line.values().next().value?.();
      return;
    }
    this.free++;
  }

  private wait(signal: AbortSignal | undefined): Promise<boolean> {
    return new Promise((resolve) => {
      const line = this.lines.get(signal) ?? new Set();
      const leave = (abort?: Event): void => {
        line.delete(leave);
        if (line.size === 0) this.lines.delete(signal);
        signal?.removeEventListener("abort", leave);
        resolve(abort === undefined);
      };
      this.lines.set(signal, line.add(leave));
      signal?.addEventListener("abort", leave);
    });
  }
}

/** Runs tasks one at a time, in the order that they were given. */
export class Turns extends Slots {
  constructor() {
    super(1);
  }

  /** The task never starts inside this call, so a caller may take a turn while its own state is half set. */
  override take<Result>(task: () => Promise<Result>): Promise<Result> {
    return super.take(() => Promise.resolve().then(task));
  }
}

import { unlessAborted } from "../../src/net/abort.js";

/** Lets a number of calls work at once, and the others in their order. */
export class Slots {
  private free: number;
  private readonly waiting = new Set<() => void>();

  constructor(size: number) {
    this.free = size;
  }

  /** Resolves when it is the caller's turn, which lasts until the signal aborts. */
  hold(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const turn = new Promise<void>((start) => {
      this.waiting.add(start);
      signal.addEventListener("abort", () => this.leave(start), { once: true });
    });
    this.admit();
    return unlessAborted(turn, signal);
  }

  private leave(start: () => void): void {
    if (!this.waiting.delete(start)) this.free++;
    this.admit();
  }

  private admit(): void {
    for (const start of this.waiting) {
      if (this.free === 0) return;
      this.free--;
      this.waiting.delete(start);
      start();
    }
  }
}

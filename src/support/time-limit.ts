import { MAX_TIMER_MS } from "./options.js";

/** The most waiting that is not counted, so that work on a host which is always busy still ends. */
const MAX_EXCUSED_MS = 5 * 60_000;

const limits = new WeakMap<AbortSignal, TimeLimit>();

/**
 * The time limit of a run, or of a verb's module call. Its clock stops while the work is queued for something that
 * environments share and has none of it, since that time goes to others. Queues find it by the work's signal.
 */
export class TimeLimit {
  readonly #onPassed: () => void;
  #leftMs: number;
  #excusableMs = MAX_EXCUSED_MS;
  #since = performance.now();
  #queued = 0;
  #served = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(ms: number, signal: AbortSignal, onPassed: () => void) {
    this.#leftMs = ms;
    this.#onPassed = onPassed;
    this.#arm();
    limits.set(signal, this);
  }

  /** Says that the work with this signal is in a queue, until `turn` settles. */
  static queued<Result>(signal: AbortSignal | undefined, turn: Promise<Result>): Promise<Result> {
    return TimeLimit.#during(signal, turn, [1, 0]);
  }

  /** Says that it is being served, so that its other calls are waiting behind its own. */
  static served<Result>(signal: AbortSignal, call: Promise<Result>): Promise<Result> {
    return TimeLimit.#during(signal, call, [0, 1]);
  }

  static #during<Result>(
    signal: AbortSignal | undefined,
    work: Promise<Result>,
    [queued, served]: [number, number],
  ): Promise<Result> {
    const limit = signal && limits.get(signal);
    if (!limit) return work;
    limit.#count(queued, served);
    return work.finally(() => limit.#count(-queued, -served));
  }

  /** Whether the work has waited for as long as it may. */
  get starved(): boolean {
    return this.#isPaused && performance.now() - this.#since >= this.#excusableMs;
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  get #isPaused(): boolean {
    return this.#queued > 0 && this.#served === 0;
  }

  #count(queued: number, served: number): void {
    if (!this.#timer) return;
    const now = performance.now();
    const excused = this.#isPaused ? Math.min(now - this.#since, this.#excusableMs) : 0;
    this.#excusableMs -= excused;
    this.#leftMs -= now - this.#since - excused;
    this.#since = now;
    this.#queued += queued;
    this.#served += served;
    this.#arm();
  }

  #arm(): void {
    clearTimeout(this.#timer);
    const ms = this.#leftMs + (this.#isPaused && this.#leftMs > 0 ? this.#excusableMs : 0);
    this.#timer = setTimeout(this.#onPassed, Math.min(Math.max(0, ms), MAX_TIMER_MS));
  }
}

import { availableParallelism } from "node:os";
import { messageOf } from "../../support/errors.js";
import type { RunFailure, Runner, RunnerOptions, RunOutcome, RunRequest } from "../types.js";
import { memoryMessage } from "../wire/protocol.js";
import { Attempt, after, CANCELLED, type Interrupted, notReadyMessage } from "./attempt.js";
import { FairQueue, type Turn } from "./fair-queue.js";
import { RunnerProcess } from "./runner-process.js";

const CORES = availableParallelism();
/** Well above the cores, so that scripts that spin or wait leave threads for the others. */
const MAX_WORKERS = Math.min(64, Math.max(16, 4 * CORES));
/** About what a new worker costs to start. A shorter wait for a warm one is the better deal. */
const PATIENCE_MS = 40;

/**
 * When workers run out, a run that is only waiting is parked: it keeps its thread, and the pool gets another. This
 * many may be, since each thread holds 10 MB or more.
 */
const MAX_PARKED = 128;
/** A run that has lasted this long may have to give its worker to an environment that has none. */
const LONG_RUN_MS = 1000;
/** At most one does so this often, since what it has done so far is thrown away. */
const STEP_ASIDE_MS = 250;
/** The runs that have stepped aside queue as this one owner, so together they get at most half of the workers. */
const LONG_RUNS = {};
/** One in the shared runner and the rest apart, where only a kill from outside can cost an innocent run its try. */
const MAX_TRIES = 3;

const NOT_STARTED: Interrupted = { started: false, outOfMemory: false, alone: false, durationMs: 0 };

const pools = new Map<number, RunnerPool>();

/** Starts the runner for this `memoryMb` in the background, unless the host has one already. */
export function connectRunner(options: RunnerOptions): Runner {
  const pool = pools.get(options.memoryMb) ?? new RunnerPool(options.memoryMb);
  pools.set(options.memoryMb, pool);
  pool.prestart(options);
  return { run: (request) => pool.run(request, options), warmup: () => pool.warmup(options) };
}

/** The runs of every environment with one `memoryMb`, and the runner that takes them at present. */
class RunnerPool {
  readonly #memoryMb: number;
  readonly #queue = new FairQueue({ eager: Math.min(CORES, MAX_WORKERS), patienceMs: PATIENCE_MS, most: MAX_WORKERS });
  /** Those that could be parked or asked to step aside, oldest first. */
  readonly #attempts = new Map<Attempt, Turn>();
  #crowdTimer: NodeJS.Timeout | undefined;
  #current: RunnerProcess | undefined;
  #users = 0;
  #keepUntil = 0;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(memoryMb: number) {
    this.#memoryMb = memoryMb;
  }

  prestart(options: RunnerOptions): void {
    try {
      this.#shared();
      this.#keep(options);
    } catch (error) {
      options.onWarning(`the script runner could not start: ${messageOf(error)}`);
    }
  }

  async warmup(options: RunnerOptions): Promise<void> {
    this.#users++;
    try {
      await untilReady(this.#shared(), options);
    } finally {
      this.#users--;
      this.#keep(options);
    }
  }

  async run(request: RunRequest, options: RunnerOptions): Promise<RunOutcome> {
    this.#users++;
    try {
      let outcome = await this.#runInTurn(request, options);
      while (!outcome) outcome = await this.#runInTurn({ ...request, owner: LONG_RUNS }, options);
      return outcome;
    } catch (error) {
      options.onWarning(`the script runner could not start: ${messageOf(error)}`);
      return failed("runner", "the script runner could not start.");
    } finally {
      this.#users--;
      this.#keep(options);
    }
  }

  /** Resolves to undefined if the run has stepped aside. */
  async #runInTurn(request: RunRequest, options: RunnerOptions): Promise<RunOutcome | undefined> {
    const queued = this.#queue.take(request.owner, request.signal);
    if (this.#queue.waiting > 0) this.#crowdTimer ??= setInterval(() => this.#makeRoom(), STEP_ASIDE_MS).unref();
    const turn = await queued;
    if (!turn) return failed("cancelled", CANCELLED);
    try {
      for (let tries = 1; ; tries++) {
        const result = await this.#try(request, options, turn, tries).catch((error) => {
          if (tries === MAX_TRIES) throw error;
          return NOT_STARTED;
        });
        if (!result || "ok" in result) return result;
        const guilty = result.started && result.outOfMemory && result.alone;
        if (guilty || tries === MAX_TRIES || (result.started && !request.host.restart())) return this.#lost(result);
      }
    } finally {
      turn.release();
    }
  }

  async #try(
    request: RunRequest,
    options: RunnerOptions,
    turn: Turn,
    tries: number,
  ): Promise<Awaited<Attempt["result"]>> {
    // In a runner of its own, running out of memory can only be this script's doing.
    const runner = tries === 1 ? this.#shared() : new RunnerProcess(this.#memoryMb, 1);
    let attempt: Attempt | undefined;
    try {
      if (request.signal.aborted) return failed("cancelled", CANCELLED);
      // The run waits in its pipe while a new runner starts.
      attempt = new Attempt(runner, request, options, turn.begin);
      if (request.owner !== LONG_RUNS) this.#attempts.set(attempt, turn);
      const result = await attempt.result;
      const problem = result && "started" in result ? await runner.ready : undefined;
      if (problem !== undefined) throw new Error(problem);
      return result;
    } finally {
      if (attempt) this.#attempts.delete(attempt);
      if (tries > 1) runner.retire();
    }
  }

  #makeRoom(): void {
    if (this.#queue.waiting === 0) {
      clearInterval(this.#crowdTimer);
      this.#crowdTimer = undefined;
      return;
    }
    const isWanted = (): boolean => this.#queue.shutOut.some((owner) => owner !== LONG_RUNS);
    const park = (attempt: Attempt | undefined): void => {
      if (!attempt || this.#queue.parked >= MAX_PARKED || !isWanted()) return;
      this.#attempts.get(attempt)?.park();
      this.#attempts.delete(attempt);
    };
    const oldEnough = (ms: number): Attempt[] => [...this.#attempts.keys()].filter(({ elapsedMs }) => elapsedMs >= ms);
    for (const attempt of oldEnough(STEP_ASIDE_MS)) if (attempt.isWaiting) park(attempt);
    // The youngest is asked first, as it has the least to lose. If none can be made again, one is parked as it computes.
    const long = oldEnough(LONG_RUN_MS);
    if (isWanted() && !long.findLast((attempt) => attempt.stepAside())) park(long[0]);
  }

  #lost({ outOfMemory, alone, durationMs }: Interrupted): RunOutcome {
    if (outOfMemory && alone) return failed("memory", memoryMessage(this.#memoryMb), durationMs);
    const cause = outOfMemory
      ? `this script or another went over the memory limit of ${this.#memoryMb} MB (execution.memoryMb)`
      : "it crashed or was killed";
    const advice = "Calls that it had made to the outside may have taken effect: check them, then run it again.";
    return failed("runner", `the script's runner stopped, because ${cause}. ${advice}`, durationMs);
  }

  /** A stopped run takes its pipe with it and a parked one keeps its own, so a runner is replaced when it has none left. */
  #shared(): RunnerProcess {
    if (this.#current?.hasRoom) return this.#current;
    this.#current?.retire();
    this.#current = new RunnerProcess(this.#memoryMb, MAX_WORKERS);
    return this.#current;
  }

  /** The runner stays for as long as the most patient of its users asked. */
  #keep({ idleTimeoutMs }: RunnerOptions): void {
    this.#keepUntil = Math.max(this.#keepUntil, performance.now() + (idleTimeoutMs || Number.POSITIVE_INFINITY));
    clearTimeout(this.#idleTimer);
    if (this.#users > 0 || !Number.isFinite(this.#keepUntil)) return;
    this.#idleTimer = after(Math.max(1, this.#keepUntil - performance.now()), () => {
      if (this.#users === 0) this.#current?.retire();
    }).unref();
  }
}

/** The timer is also what keeps the host alive meanwhile. */
function untilReady(runner: RunnerProcess, options: RunnerOptions): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = after(options.readyTimeoutMs, () => {
      reject(new Error(notReadyMessage(options)));
      runner.retire();
    });
    void runner.ready.then((problem) => {
      clearTimeout(timer);
      if (problem === undefined) resolve();
      else reject(new Error(problem));
    });
  });
}

function failed(failure: RunFailure, error: string, durationMs = 0): RunOutcome {
  return { ok: false, failure, error, durationMs };
}

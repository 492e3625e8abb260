import { availableParallelism } from "node:os";
import { messageOf } from "../../vfs/errors.js";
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
    const turn = await this.#queue.take(request.owner, request.signal);
    try {
      return turn ? await this.#runInTurn(request, options, turn) : failed("cancelled", CANCELLED);
    } catch (error) {
      options.onWarning(`the script runner could not start: ${messageOf(error)}`);
      return failed("runner", error instanceof NotReady ? error.message : "the script runner could not start.");
    } finally {
      turn?.release();
      this.#users--;
      this.#keep(options);
    }
  }

  async #runInTurn(request: RunRequest, options: RunnerOptions, turn: Turn): Promise<RunOutcome> {
    const first = await attempt(this.#shared(), request, options, turn).catch((error) => {
      if (error instanceof NotReady) throw error;
      return NOT_STARTED;
    });
    if ("ok" in first) return first;
    if (first.started && ((first.outOfMemory && first.alone) || !request.host.restart())) return this.#lost(first);

    // In a runner of its own, a second death can only be this script's doing.
    const apart = new RunnerProcess(this.#memoryMb, 1);
    try {
      const second = await attempt(apart, request, options, turn);
      return "ok" in second ? second : this.#lost(second);
    } finally {
      apart.retire();
    }
  }

  #lost({ outOfMemory, alone, durationMs }: Interrupted): RunOutcome {
    if (outOfMemory && alone) return failed("memory", memoryMessage(this.#memoryMb), durationMs);
    const cause = outOfMemory
      ? `this script or another went over the memory limit of ${this.#memoryMb} MB (execution.memoryMb)`
      : "it crashed or was killed";
    const advice = "Calls that it had made to the outside may have taken effect: check them, then run it again.";
    return failed("runner", `the script's runner stopped, because ${cause}. ${advice}`, durationMs);
  }

  /** A stopped run takes its pipe with it, so a runner is replaced when it has none left. */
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

class NotReady extends Error {}

async function attempt(
  runner: RunnerProcess,
  request: RunRequest,
  options: RunnerOptions,
  turn: Turn,
): Promise<RunOutcome | Interrupted> {
  await untilReady(runner, options, request.signal);
  if (request.signal.aborted) return failed("cancelled", CANCELLED);
  if (!runner.hasRoom) return NOT_STARTED;
  return new Attempt(runner, request, options, turn.begin).result;
}

/** The timer is also what keeps the host alive meanwhile. */
function untilReady(runner: RunnerProcess, options: RunnerOptions, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const finish = (error?: Error): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", giveUp);
      if (error) reject(error);
      else resolve();
    };
    const giveUp = (): void => finish();
    const timer = after(options.readyTimeoutMs, () => {
      finish(new NotReady(notReadyMessage(options)));
      runner.retire();
    });
    signal?.addEventListener("abort", giveUp);
    void runner.ready.then((problem) => finish(problem === undefined ? undefined : new Error(problem)));
  });
}

function failed(failure: RunFailure, error: string, durationMs = 0): RunOutcome {
  return { ok: false, failure, error, durationMs };
}

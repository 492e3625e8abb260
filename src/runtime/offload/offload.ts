import { availableParallelism } from "node:os";
import { isAbsolute } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { withSignals } from "../../net/abort.js";
import { TimeLimit } from "../../support/time-limit.js";
import { EnvLimitError } from "../../workspace/limits.js";
import { FairQueue, type Turn } from "../host/fair-queue.js";
import { type FolderUse, Killed, OffloadProcess } from "./offload-process.js";
import type { OffloadCall } from "./protocol.js";

const CORES = availableParallelism();
const MAX_PROCESSES = Math.min(16, Math.max(6, 2 * CORES));
/** A waiting call holds its arguments in the host's memory. */
const MAX_WAITING = 4096;
/** A call that has run this long is slow, and one that has waited this long is behind slow ones. */
const PATIENCE_MS = 1000;
/** How long a call may have a spare process: enough to start one, load an engine and do a small job on a busy host. */
const SPARE_MS = 3000;
const MAX_SPARES = Math.ceil(MAX_PROCESSES / 2);
const IDLE_MS = 30_000;
/** The first may go to an idle process that has just been killed, and whose death is not known yet. */
const MAX_TRIES = 3;

export interface OffloadOptions {
  signal: AbortSignal;
  memoryMb: number;
  /** Calls with one owner share one turn in the queue. By default, those with one signal do. */
  owner?: object;
  /** The call has no effects, so it is made again if its process is killed from outside. */
  repeatable: boolean;
}

const queue = new FairQueue({ eager: Math.min(CORES, MAX_PROCESSES), patienceMs: PATIENCE_MS, most: MAX_PROCESSES });
/** Processes beyond the pool that no call can keep for long, so quick calls get through however many slow ones wait. */
const spares = new FairQueue({ eager: MAX_SPARES, patienceMs: PATIENCE_MS, most: MAX_SPARES });
/** Each with the timer that ends it, the longest idle first. */
const idle = new Map<OffloadProcess, NodeJS.Timeout>();

/**
 * Calls an ES module's export in a process that it has to itself meanwhile. After a cancel or a memory breach, it
 * rejects once that process, its children and its temporary folder are gone.
 */
export async function offload<Result = unknown>(
  moduleUrl: URL | string,
  name: string,
  args: readonly unknown[] | FolderUse,
  { signal, memoryMb, owner = signal, repeatable }: OffloadOptions,
): Promise<Result> {
  const url = typeof moduleUrl === "string" && isAbsolute(moduleUrl) ? pathToFileURL(moduleUrl) : new URL(moduleUrl);
  if (queue.waiting >= MAX_WAITING) {
    throw new EnvLimitError(`the host is busy, with ${MAX_WAITING} calls waiting. Try again shortly.`, "offloadQueue");
  }
  const [given, use] = typeof args === "function" ? [[], args] : [args, undefined];
  const job: Job = { call: [url.href, name, given], use, memoryMb, owner, repeatable };
  let queued: Promise<Turn | undefined> | undefined;
  try {
    return (await withSignals([signal], async (waiting) => {
      queued = TimeLimit.queued(signal, queue.take(owner, waiting.signal));
      const early = repeatable && queue.waiting > 0 ? await trySpare(job, queued, signal) : undefined;
      if (early) return early.result;
      (await queued)?.begin();
      return TimeLimit.served(signal, perform(job, signal));
    })) as Result;
  } finally {
    (await queued)?.release();
  }
}

interface Job extends Required<Omit<OffloadOptions, "signal">> {
  call: OffloadCall;
  use: FolderUse | undefined;
}

/**
 * Makes a call in a spare process while it waits for its turn, if its owner is shut out of the pool. Gives nothing if
 * the turn comes before a spare does, or if the call is too slow and was stopped.
 */
function trySpare(
  job: Job,
  queued: Promise<Turn | undefined>,
  signal: AbortSignal,
): Promise<{ result: unknown } | undefined> {
  return withSignals([signal], async (trial) => {
    const turnCame = new AbortController();
    void queued.then(() => turnCame.abort());
    do await Promise.race([queued, sleep(PATIENCE_MS, undefined, { ref: false })]);
    while (!turnCame.signal.aborted && !queue.isShutOut(job.owner));
    const spare = await spares.take(job.owner, turnCame.signal);
    if (!spare) return undefined;
    const timer = setTimeout(() => trial.abort(), SPARE_MS);
    let isHeld = true;
    const release = (): void => {
      clearTimeout(timer);
      if (isHeld) spare.release();
      isHeld = false;
    };
    // With its turn, the call goes on as one of the pool's.
    void queued.then((turn) => {
      turn?.begin();
      release();
    });
    try {
      return { result: await perform(job, trial.signal) };
    } catch (error) {
      if (trial.signal.aborted && !signal.aborted) return undefined;
      throw error;
    } finally {
      release();
    }
  });
}

async function perform({ call, use, memoryMb, repeatable }: Job, signal: AbortSignal): Promise<unknown> {
  for (let tries = 1; ; tries++) {
    signal.throwIfAborted();
    const worker = (tries === 1 && takeIdle(call[0], memoryMb)) || new OffloadProcess(memoryMb);
    try {
      return await (use ? worker.callInFolder(call, use, signal) : worker.call(call, signal));
    } catch (error) {
      if (!(error instanceof Killed && repeatable && tries < MAX_TRIES)) throw error;
    } finally {
      if (worker.usable) rest(worker);
    }
  }
}

/** The most recently used, and if possible one that has the module loaded. */
function takeIdle(url: string, memoryMb: number): OffloadProcess | undefined {
  const fitting = [...idle.keys()].filter((worker) => worker.usable && worker.memoryMb === memoryMb);
  const worker = fitting.findLast(({ loaded }) => loaded.has(url)) ?? fitting.at(-1);
  if (worker) wake(worker);
  return worker;
}

function rest(worker: OffloadProcess): void {
  const [oldest] = idle.keys();
  if (oldest && idle.size >= MAX_PROCESSES) dismiss(oldest);
  idle.set(worker, setTimeout(dismiss, IDLE_MS, worker).unref());
}

function wake(worker: OffloadProcess): void {
  clearTimeout(idle.get(worker));
  idle.delete(worker);
}

function dismiss(worker: OffloadProcess): void {
  wake(worker);
  worker.end();
}

import { availableParallelism } from "node:os";
import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { EnvLimitError } from "../../workspace/limits.js";
import { FairQueue } from "../host/fair-queue.js";
import { Killed, OffloadProcess } from "./offload-process.js";

const CORES = availableParallelism();
const MAX_PROCESSES = Math.min(16, Math.max(6, 2 * CORES));
/** A waiting call holds its arguments in the host's memory. */
const MAX_WAITING = 4096;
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

const queue = new FairQueue({ eager: Math.min(CORES, MAX_PROCESSES), patienceMs: 1000, most: MAX_PROCESSES });
/** Each with the timer that ends it, the longest idle first. */
const idle = new Map<OffloadProcess, NodeJS.Timeout>();

/**
 * Calls an ES module's export in a process that it has to itself meanwhile. After a cancel or a memory breach, it
 * rejects once that process, its children and its temporary folder are gone.
 */
export async function offload<Result = unknown>(
  moduleUrl: URL | string,
  name: string,
  args: readonly unknown[],
  { signal, memoryMb, owner = signal, repeatable }: OffloadOptions,
): Promise<Result> {
  const url = typeof moduleUrl === "string" && isAbsolute(moduleUrl) ? pathToFileURL(moduleUrl) : new URL(moduleUrl);
  if (queue.waiting >= MAX_WAITING) {
    throw new EnvLimitError(`the host is busy, with ${MAX_WAITING} calls waiting. Try again shortly.`, "offloadQueue");
  }
  const turn = await queue.take(owner, signal);
  try {
    for (let tries = 1; ; tries++) {
      signal.throwIfAborted();
      const worker = (tries === 1 && takeIdle(url.href, memoryMb)) || new OffloadProcess(memoryMb);
      turn?.begin();
      try {
        return (await worker.call([url.href, name, args], signal)) as Result;
      } catch (error) {
        if (!(error instanceof Killed && repeatable && tries < MAX_TRIES)) throw error;
      } finally {
        if (worker.usable) rest(worker);
      }
    }
  } finally {
    turn?.release();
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

// The runner's main thread. It runs no script, so it is always free to watch memory and to notice the host's death.
import { writeSync } from "node:fs";
import { join } from "node:path";
import { Writable } from "node:stream";
import type { Worker } from "node:worker_threads";
import { Piscina } from "piscina";
import type { RunnerCommand, RunnerReport } from "../wire/protocol.js";
import type { Footprint } from "./task.js";

const MIB = 1024 * 1024;
const CHECK_MS = 10;
/** Node itself, with piscina. */
const BASE_BYTES = 64 * MIB;
/** A thread's stack, code and native memory. */
const THREAD_BYTES = 16 * MIB;
/** V8's young generation, which `memoryMb` leaves out. */
const YOUNG_BYTES = 48 * MIB;
const SPARE_WORKER_MS = 10_000;

// A worker's output is piped to these. It has none to give, and the real ones would load `net` before it could start.
const nowhere = { value: new Writable({ write: (_chunk, _encoding, done) => done() }).setMaxListeners(0) };
Object.defineProperties(process, { stdout: nowhere, stderr: nowhere });

const memoryMb = Number(process.argv[2]);
const pool = new Piscina({
  filename: join(__dirname, "task.js"),
  name: "runTask",
  minThreads: 1,
  maxThreads: Number(process.argv[3]),
  idleTimeout: SPARE_WORKER_MS,
  atomics: "disabled",
  recordTiming: false,
  resourceLimits: { maxOldGenerationSizeMb: memoryMb },
  workerData: { memoryMb },
  // No `execArgv`: any value, even an empty list, takes the permission model off the workers.
});
/** A run that came sooner would make the pool start a second worker. */
const ready = pool.run(undefined, { name: "ready" });
/** By pipe, until the run's worker is free or gone. */
const running = new Map<number, AbortController>();
/** What each thread held after its last run. */
const footprints = new Map<number, number>();
let watchdog: NodeJS.Timeout | undefined;

function report(message: RunnerReport): void {
  writeSync(1, `${JSON.stringify(message)}\n`);
}

/** `process.exit` would wait for the workers, and one may never stop. */
function die(): void {
  process.kill(process.pid, "SIGKILL");
}

/** What the process holds beyond its idle threads. */
function bytesInUse(): number {
  const kept = pool.threads.reduce((sum, { threadId }) => sum + THREAD_BYTES + (footprints.get(threadId) ?? 0), 0);
  return process.memoryUsage.rss() - BASE_BYTES - kept;
}

function checkMemory(): void {
  if (bytesInUse() <= running.size * (memoryMb * MIB + YOUNG_BYTES)) return;
  report({ overMemory: true });
  die();
}

async function run(pipe: number): Promise<void> {
  const controller = new AbortController();
  running.set(pipe, controller);
  watchdog ??= setInterval(checkMemory, CHECK_MS);
  try {
    await ready;
    const { threadId, bytes }: Footprint = await pool.run(pipe, { signal: controller.signal });
    if (footprints.size > pool.maxThreads) forgetEnded();
    footprints.set(threadId, bytes);
    free(pipe, {});
  } catch (thrown) {
    const { code, message } = thrown as NodeJS.ErrnoException;
    if (controller.signal.aborted) return;
    if (code === "ERR_WORKER_OUT_OF_MEMORY") free(pipe, { outOfMemory: true });
    else free(pipe, message === "worker exited with code: 0" ? {} : { error: message });
  }
}

function forgetEnded(): void {
  const live = new Set(pool.threads.map(({ threadId }) => threadId));
  for (const threadId of footprints.keys()) if (!live.has(threadId)) footprints.delete(threadId);
}

function free(pipe: number, { outOfMemory = false, error }: { outOfMemory?: boolean; error?: string }): void {
  running.delete(pipe);
  if (running.size === 0) {
    clearInterval(watchdog);
    watchdog = undefined;
  }
  // The allocator may keep what a run has freed, and the next run must not be blamed for that.
  report({ freed: pipe, outOfMemory, error, bloated: running.size === 0 && bytesInUse() > YOUNG_BYTES });
}

/** piscina forgets a worker as soon as it has asked it to stop, but the pipe is free only when it has. */
function terminate(pipe: number): void {
  const controller = running.get(pipe);
  if (!controller) return;
  const before: Worker[] = pool.threads;
  controller.abort();
  const victim = before.find((thread) => !pool.threads.includes(thread));
  if (victim) victim.once("exit", () => free(pipe, {}));
  else free(pipe, {});
}

// A worker that fails while idle is replaced, and one that can't start fails `ready`.
pool.on("error", () => {});
process.on("uncaughtException", (error) => {
  try {
    writeSync(2, `${error.message}\n`);
  } finally {
    die();
  }
});
void ready.then(() => report({ ready: true }));

let unread = "";
process.stdin.setEncoding("utf8").on("close", die);
process.stdin.on("data", (text: string) => {
  const lines = (unread + text).split("\n");
  unread = lines.pop() ?? "";
  for (const command of lines.map((line): RunnerCommand => JSON.parse(line))) {
    if ("run" in command) void run(command.run);
    else terminate(command.terminate);
  }
});

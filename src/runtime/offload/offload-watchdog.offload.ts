// A thread of the offload process, so that it acts even while an engine holds the main one.
import { rmSync, writeSync } from "node:fs";
import { Socket } from "node:net";
import { parentPort, workerData } from "node:worker_threads";
import { descendants, kill, privateBytes } from "./processes.js";
import { LIFELINE, OVERHEAD_MB } from "./protocol.js";

const CHECK_MS = 20;
/** Listing processes is dearer than reading our own size. */
const CHECKS_PER_LISTING = 25;

const { memoryMb, folder } = workerData as { memoryMb: number; folder: string };
let checking: NodeJS.Timeout | undefined;

function endEverything(): void {
  try {
    // Stopped first, so that none starts another, or orphans one, between the listing and the kill.
    const stopped = new Set<number>();
    for (let found = descendants(); found.length > 0; found = descendants().filter((pid) => !stopped.has(pid))) {
      for (const pid of found) {
        kill(pid, "SIGSTOP");
        stopped.add(pid);
      }
      if (process.platform !== "linux") break;
    }
    for (const pid of stopped) kill(pid);
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  } finally {
    kill(-process.pid);
    kill(process.pid);
  }
}

function watchMemory(): NodeJS.Timeout {
  let checks = 0;
  let childBytes = 0;
  return setInterval(() => {
    if (++checks % CHECKS_PER_LISTING === 0 && process.platform === "linux") {
      childBytes = descendants().reduce((sum, pid) => sum + privateBytes(pid), 0);
    }
    if (process.memoryUsage.rss() + childBytes <= (memoryMb + OVERHEAD_MB) * 1024 * 1024) return;
    try {
      writeSync(LIFELINE, "memory");
    } finally {
      endEverything();
    }
  }, CHECK_MS);
}

new Socket({ fd: LIFELINE }).on("error", endEverything).on("close", endEverything).resume();
parentPort?.on("message", (busy: boolean) => {
  clearInterval(checking);
  if (busy) checking = watchMemory();
});

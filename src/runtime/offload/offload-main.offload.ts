// The offload process: it takes one call at a time from the host.
import type { ChildProcess } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { Socket } from "node:net";
import { Worker } from "node:worker_threads";
import { asError, PipeLink, reply } from "../wire/link.js";
import { NOTICE } from "../wire/protocol.js";
import { hideHostPaths } from "./host-paths.js";
import { CALL_PIPE, type OffloadCall, type OffloadNotice, OVERHEAD_MB } from "./protocol.js";

/** A process that has been sent this much has long loops to run. */
const LARGE_WORK_BYTES = 2 * 1024 * 1024;

const memoryMb = Number(process.argv[2]);
const folder = String(process.argv[3]);
const watchdog = new Worker(new URL("./offload-watchdog.offload.js", import.meta.url), {
  workerData: { memoryMb, folder },
});
const socket = new Socket({ fd: CALL_PIPE });
const link = new PipeLink(socket, { unseals: true });
let failCall: ((error: unknown) => void) | undefined;
let damaged = false;

function notify(notice: OffloadNotice): void {
  void link.send(NOTICE, notice);
}

async function callExport([url, name, args]: OffloadCall): Promise<unknown> {
  const exported = (await import(url))[name];
  if (typeof exported !== "function") throw new TypeError(`the offloaded module exports no function named ${name}`);
  return exported(...args);
}

async function serve(call: OffloadCall): Promise<unknown> {
  try {
    return await new Promise((resolve, reject) => {
      failCall = reject;
      callExport(call).then(resolve, reject);
    });
  } finally {
    failCall = undefined;
    if (damaged || process.memoryUsage.rss() > (OVERHEAD_MB + memoryMb / 2) * 1024 * 1024) notify(["spent"]);
  }
}

link.handler = {
  async message(id, value): Promise<void> {
    const call = value as OffloadCall;
    const explain = (thrown: unknown): Error => {
      const error = asError(thrown);
      return Object.assign(error, { message: hideHostPaths(error.message, [folder, call[0], import.meta.url]) });
    };
    watchdog.postMessage(true);
    await reply(link, id, () => serve(call), explain);
    watchdog.postMessage(false);
  },
  unreadable: (id, error) => void link.send(id, [false, error]),
};

// It may have been started to optimise late, which suits small calls and costs a large one a fifth of its time.
socket.on("data", function optimiseLargeWork(): void {
  if (socket.bytesRead < LARGE_WORK_BYTES) return;
  socket.off("data", optimiseLargeWork);
  if (process.execArgv.some((flag) => flag.startsWith("--interrupt-budget")))
    process.getBuiltinModule("node:v8").setFlagsFromString("--interrupt-budget=67584");
});

// An engine that throws from a callback fails its call with that error, and the process is not used again.
process.on("uncaughtException", (error) => {
  damaged = true;
  failCall?.(error);
});
watchdog.on("exit", () => process.exit(1));

// If this process crashes, the host has no other way to find a child that leads a group of its own.
subscribe("child_process", (message) => {
  const child = (message as { process: ChildProcess }).process;
  child.once("spawn", () => notify(["spawned", child.pid as number]));
  child.once("exit", () => notify(["exited", child.pid as number]));
});

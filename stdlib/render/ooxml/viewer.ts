import { SHARE_ENV, Worker } from "node:worker_threads";
import { damaged } from "../../formats/damage.js";
import type { ViewerCalls, ViewerReply } from "./protocol.js";

let thread: Worker | undefined;
/** How many calls have been made. The thread sleeps on it. */
const calls = new Int32Array(new SharedArrayBuffer(4));

/** The viewer has a thread to itself, since other engines would take its globals for a browser's. */
export function startViewer(): Worker {
  thread ??= new Worker(new URL("./ooxml-viewer.offload.js", import.meta.url), { env: SHARE_ENV, workerData: calls });
  return thread;
}

/** `path` is for messages. */
export async function askViewer<Name extends keyof ViewerCalls>(
  path: string,
  name: Name,
  ...args: Parameters<ViewerCalls[Name]>
): Promise<Awaited<ReturnType<ViewerCalls[Name]>>> {
  const viewer = startViewer();
  viewer.postMessage([Atomics.add(calls, 0, 1) + 1, name, args]);
  Atomics.notify(calls, 0);
  // An error that ends the thread is left uncaught, which fails the call and retires the process.
  const reply = await new Promise<ViewerReply>((resolve) => viewer.once("message", resolve));
  if ("value" in reply) return reply.value as Awaited<ReturnType<ViewerCalls[Name]>>;
  const reason = reply.failure.replace(/\.$/, "");
  if (/limit/.test(String(reply.code))) throw new RangeError(`${path} is too large to draw: ${reason}.`);
  if (name !== "draw") throw damaged(path, reason);
  throw new Error(`${path} has a page that can't be drawn: ${reason}. Use the describe tool to see what is in it.`);
}

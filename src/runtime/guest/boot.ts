// The first code to run in each context. The worker evaluates this bundle afresh for every run.
import type { ResolvedImport } from "../../scripts/types.js";
import { guard, installAwaitGuard } from "./await-guard.js";
import { callHost, callSync, deliver } from "./bridge.js";
import { installConsole } from "./console.js";
import { installGlobals } from "./globals.js";
import { inspectWith } from "./inspect.js";
import { createLinker, type Linker } from "./linker.js";
import { failRun, resultJson } from "./outcome.js";
import { connect, port } from "./port.js";
import { createProvider } from "./provided.js";
import { fireTimer, nextTimerMs, timerGlobals } from "./timers.js";
import type { Guest, Port } from "./types.js";

/** Each could run code after the run has ended, block the thread, or share memory. */
const REMOVED = ["FinalizationRegistry", "WeakRef", "Atomics", "SharedArrayBuffer", "WebAssembly"];
/** Deep enough that a library's frames, which are left out, don't crowd out the script's. */
const STACK_FRAMES = 40;
const NEVER_SETTLES =
  "the script is waiting for a promise that can never settle: no call, timer or stream is left to resolve it. " +
  "Check that each `new Promise` calls resolve or reject, and that each stream is ended, as with `doc.end()`.";

let result: { json: string | undefined } | undefined;

export function boot(outside: Port): Guest {
  connect(outside);
  for (const name of REMOVED) Reflect.deleteProperty(globalThis, name);
  lockStackTraces();
  installAwaitGuard();
  installConsole();
  Object.assign(globalThis, timerGlobals, { performance: clock() });
  const provider = createProvider({ call: callHost, callSync, guard, fail: (error) => failRun(error) });
  installGlobals(provider.require);
  inspectWith(provider.require);
  const linker = createLinker({
    resolve: (specifier, from) => callSync("resolve", [specifier, from]) as ResolvedImport,
    evaluate: (code, path) => port("evaluate", code, path),
    provide: provider.provide,
  });

  return {
    start: (entry, argsJson) => void runEntry(linker, entry, JSON.parse(argsJson)),
    deliver,
    nextTimerMs: () => nextTimerMs(result === undefined ? "all" : "immediate"),
    fireTimer,
    reject: (reason) => failRun(reason, "unhandled rejection, from a promise with no `await` or `.catch`: "),
    finish: () => (result ? port("succeed", result.json) : port("fail", NEVER_SETTLES)),
  };
}

async function runEntry(linker: Linker, entry: string, args: unknown): Promise<void> {
  try {
    const { default: main } = await linker.import(entry, "/");
    if (typeof main !== "function") {
      const found = main === undefined ? "has no default export" : `has a default export of type ${typeof main}`;
      throw new TypeError(`${entry} ${found}. To run it, write: export default async function (args) { … }`);
    }
    result = { json: resultJson(await main(args)) };
  } catch (error) {
    failRun(error);
  }
}

function clock(): { now(): number; readonly timeOrigin: number } {
  let origin: number | undefined;
  return {
    now: () => port("now"),
    get timeOrigin(): number {
      origin ??= Date.now() - port("now");
      return origin;
    },
  };
}

/** Node would hand a script's own `Error.prepareStackTrace` the worker's frames, with their host paths. */
function lockStackTraces(): void {
  Error.stackTraceLimit = STACK_FRAMES;
  Object.defineProperty(Error, "prepareStackTrace", { get() {}, set() {}, configurable: false });
  Object.defineProperty(globalThis, "Error", { writable: false, configurable: false });
}

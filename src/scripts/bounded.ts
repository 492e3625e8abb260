import { readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { type Context, createContext, Script } from "node:vm";
import { ScriptError, tooDeep } from "./errors.js";

/** The processor time that one attempt may take from the host's event loop. */
const SLICE_MS = 45;
/** Later attempts at a step are several times faster, as V8 has optimised the parser by then. */
const MAX_ATTEMPTS = 12;
/** However little of the processor the host gets, an attempt ends after this long. */
const MAX_WAIT_MS = 2000;

let caller: { script: Script; context: Context } | undefined;

/** This thread's processor time where Linux tells it. Elsewhere the process's, which includes V8's compiler threads. */
function processorMs(): number {
  try {
    const nanoseconds = Number.parseInt(readFileSync("/proc/thread-self/schedstat", "latin1"), 10);
    if (nanoseconds > 0) return nanoseconds / 1e6;
  } catch {}
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function within<Result>(timeout: number, work: () => Result): Result {
  caller ??= { script: new Script("work()"), context: createContext() };
  caller.context.work = work;
  try {
    return caller.script.runInContext(caller.context, { timeout, displayErrors: false });
  } finally {
    caller.context.work = undefined;
  }
}

/**
 * Does one step of parsing without stalling the host, which gets a turn first. An attempt that outlasts its slice is
 * interrupted and made again, so `work` must have no effects. Only processor time counts: a busy machine waits longer.
 */
export async function bounded<Result>(path: string, work: () => Result): Promise<Result> {
  for (let attempt = 0, timeout = SLICE_MS; attempt < MAX_ATTEMPTS; attempt++) {
    await setImmediate();
    // Nearly every step ends at its first attempt, which therefore isn't measured.
    const before = attempt === 0 ? undefined : processorMs();
    try {
      return within(timeout, work);
    } catch (error) {
      if (error instanceof RangeError) throw tooDeep(path);
      if ((error as { code?: string }).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    }
    const used = before === undefined ? timeout : Math.min(processorMs() - before, timeout);
    // It grows by steps, in case the load was brief.
    timeout = Math.min(Math.ceil((timeout * SLICE_MS) / Math.max(used, SLICE_MS / 3)), MAX_WAIT_MS);
  }
  const advice = "Split it into smaller files, nest its expressions less deeply, or move its data to a .json file.";
  throw new ScriptError(`${path} takes too long to parse. ${advice}`, path);
}

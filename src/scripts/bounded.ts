import { setImmediate } from "node:timers/promises";
import { type Context, createContext, Script } from "node:vm";
import { ScriptError, tooDeep } from "./errors.js";

/** The processor time that one attempt may take from the host's event loop. */
const SLICE_MS = 45;
/** The processor time of all attempts at one step. Later attempts are faster, as the parser has been optimised. */
const BUDGET_MS = 400;
/** However little of the processor the host gets, an attempt ends after this long. */
const MAX_WAIT_MS = 2000;

let caller: { script: Script; context: Context } | undefined;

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
  for (let spent = 0, timeout = SLICE_MS; spent < BUDGET_MS; ) {
    await setImmediate();
    const before = process.cpuUsage();
    try {
      return within(timeout, work);
    } catch (error) {
      if (error instanceof RangeError) throw tooDeep(path);
      if ((error as { code?: string }).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    }
    const { user, system } = process.cpuUsage(before);
    // The count includes the host's other threads, so it can exceed the time that passed.
    const used = Math.min((user + system) / 1000, timeout);
    spent += Math.min(used, SLICE_MS);
    timeout = Math.min(Math.ceil((timeout * SLICE_MS) / Math.max(used, 1)), MAX_WAIT_MS);
  }
  const advice = "Split it into smaller files, nest its expressions less deeply, or move its data to a .json file.";
  throw new ScriptError(`${path} takes too long to parse. ${advice}`, path);
}

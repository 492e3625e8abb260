// Parsing that can't stall the host: in short slices on its thread, or else in another process.

import { setImmediate } from "node:timers/promises";
import { type Context, createContext, Script } from "node:vm";
import { codeOf, WorkbenchError } from "../support/errors.js";
import { ScriptError, type ScriptSource, tooDeep } from "./errors.js";
import type { Apart } from "./types.js";

/** Some 800 lines, and about as much as a parser that has just been loaded gets through in one slice. */
const MAX_HOST_CHARACTERS = 32 * 1024;
/** Leaves room within the host's 50 ms for a collection of garbage, which can't be interrupted. */
const SLICE_MS = 25;
/** A slice may be lost to a busy machine, or to code that V8 has not compiled yet. */
const HOST_ATTEMPTS = 3;

/** The processor time for a step in another process: several times what any ordinary text needs. */
const BASE_MS = 200;
const MS_PER_KB = 2;

/** Does one piece of a job. It may be interrupted and made again, so `work` must have no effects. */
export type ParseStep = <Result>(work: () => Result) => Promise<Result>;

/** Work on a script's text. Its input and result are plain data, so that another process can do it. */
export interface ParseJob<Input, Result> {
  name: string;
  perform(step: ParseStep, source: ScriptSource, input: Input): Promise<Result>;
}

/** What a job comes to in another process, where an error would lose its class and fields. */
type Outcome<Result> = { result: Result } | { fault: Pick<ScriptError, "message" | "line" | "column"> };

class TooSlowForHost extends WorkbenchError {}

let caller: { script: Script; context: Context } | undefined;

/** Undefined if the time runs out. */
function within<Result>(timeout: number, path: string, work: () => Result): { result: Result } | undefined {
  caller ??= { script: new Script("work()"), context: createContext() };
  caller.context.work = work;
  try {
    return { result: caller.script.runInContext(caller.context, { timeout, displayErrors: false }) };
  } catch (error) {
    if (codeOf(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error instanceof RangeError ? tooDeep(path) : error;
  } finally {
    caller.context.work = undefined;
  }
}

function inSlices({ path }: ScriptSource): ParseStep {
  return async (work) => {
    for (let attempt = 0; attempt < HOST_ATTEMPTS; attempt++) {
      await setImmediate();
      const done = within(SLICE_MS, path, work);
      if (done) return done.result;
    }
    throw new TooSlowForHost();
  };
}

/** Only processor time counts against a step: on a busy machine it is given longer. */
function inAllowance({ path, text }: ScriptSource): ParseStep {
  const allowedMs = BASE_MS + (MS_PER_KB * text.length) / 1024;
  return async (work) => {
    for (let timeout = Math.ceil(1.25 * allowedMs); ; timeout *= 2) {
      const before = process.cpuUsage();
      const done = within(timeout, path, work);
      if (done) return done.result;
      const { user, system } = process.cpuUsage(before);
      if ((user + system) / 1000 < allowedMs) continue;
      const advice = "Split it into smaller files, nest its expressions less deeply, or move its data to a .json file.";
      throw new ScriptError(`${path} takes too long to parse. ${advice}`, path);
    }
  };
}

/** The other process's side of `bounded`. */
export async function performApart<Input, Result>(
  job: ParseJob<Input, Result>,
  source: ScriptSource,
  input: Input,
): Promise<Outcome<Result>> {
  try {
    return { result: await job.perform(inAllowance(source), source, input) };
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    return { fault: { message: error.message, line: error.line, column: error.column } };
  }
}

/** Does a job on the host's thread if the text is short and each step is quick, and otherwise `apart`. */
export async function bounded<Input, Result>(
  job: ParseJob<Input, Result>,
  source: ScriptSource,
  input: Input,
  apart: Apart,
): Promise<Result> {
  try {
    if (source.text.length <= MAX_HOST_CHARACTERS) return await job.perform(inSlices(source), source, input);
  } catch (error) {
    if (!(error instanceof TooSlowForHost)) throw error;
  }
  const outcome = (await apart(job.name, source, input)) as Outcome<Result>;
  if ("result" in outcome) return outcome.result;
  throw new ScriptError(outcome.fault.message, source.path, outcome.fault);
}

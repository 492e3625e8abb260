// What the workloads share. Plain JavaScript, so that a measured process loads no compiler.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { fileURLToPath, pathToFileURL } from "node:url";

export const PEER_DIR = fileURLToPath(new URL("../../.tools/just-bash", import.meta.url));
const GIB = 1024 ** 3;

/** The limits for ten times a row's size. At its own size a row runs under the defaults. */
export const roomFor = (scale) =>
  scale === 1
    ? {}
    : { limits: { runTimeoutMs: 600_000, maxVfsBytes: 4 * GIB, maxFileBytes: GIB }, execution: { memoryMb: 8192 } };

export async function workbench(options) {
  const { createWorkingEnvironment } = await import("foundry-workbench");
  const env = await createWorkingEnvironment(options);
  async function verb(name, input) {
    const { data, message } = await env.tools.find((tool) => tool.name === name).do(input);
    if (message) throw new Error(message);
    return data;
  }
  /** Saves a script, and gives a function that runs it. */
  async function script(source) {
    await verb("write_file", { path: "/scripts/job.js", content: source });
    await env.warmup();
    return async (args) => {
      const { ok, result, error } = await env.runScript("/scripts/job.js", args);
      if (!ok) throw new Error(error);
      return result;
    };
  }
  return { env, verb, script };
}

/** A just-bash shell with these files, and a function that runs a command in it. */
export async function justBash(files) {
  const entry = createRequire(`${PEER_DIR}/`)
    .resolve("just-bash")
    .replace(/\.cjs$/, ".js");
  const { Bash } = await import(pathToFileURL(entry));
  const bash = new Bash({ javascript: true, files });
  async function run(command) {
    const { exitCode, stdout, stderr } = await bash.exec(command);
    if (exitCode !== 0) throw new Error(stderr);
    return stdout.trim();
  }
  return Object.assign(run, { fs: bash.fs });
}

/** Times some work, and the longest that it held the event loop. */
export async function timed(work) {
  const turn = () => new Promise((resolve) => setTimeout(resolve, 3));
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  await turn();
  const start = performance.now();
  const answer = await work();
  const value = performance.now() - start;
  await turn();
  delays.disable();
  return { value, answer, stallMs: delays.max / 1e6 };
}

const peaks = new Map();

/** A field of a process's status, where Linux tells it. */
export function statusOf(pid, field) {
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(procFile(`${pid}/status`))?.[1] ?? 0);
}

function procFile(path) {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

/** The peak memory of a process and of all that it started, added up. Those that an earlier call saw count still. */
export function peakMb(pid) {
  const family = [String(pid)];
  for (const member of family) {
    peaks.set(member, Math.max(peaks.get(member) ?? 0, statusOf(member, "VmHWM") / 1024));
    family.push(...(procFile(`${member}/task/${member}/children`).match(/\d+/g) ?? []));
  }
  return [...peaks.values()].reduce((sum, peak) => sum + peak);
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median of many tries, after a few that warm up. */
export async function warm(tries, work) {
  const times = [];
  let answer;
  for (let index = 0; index < tries * 2; index++) {
    const start = performance.now();
    answer = await work();
    times.push(performance.now() - start);
  }
  return { value: median(times.slice(tries)), answer };
}

export const range = (length) => Array.from({ length }, (_, index) => index);

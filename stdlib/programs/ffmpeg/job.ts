import { mkdtemp, readFile, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { HeldLimits } from "../../../src/support/held-limits.js";
import { formatBytes } from "../../../src/support/sizes.js";
import { EnvLimitError } from "../../../src/workspace/limits.js";
import { type ProgramResult, runProgram } from "../run.js";

export interface JobSettings {
  ffmpeg: string;
  timeoutMs: number;
  limits: HeldLimits;
}

/** One call's work, in a folder of its own. Every file there has a name that we chose. */
export interface FfmpegJob extends JobSettings {
  folder: string;
  /** When `timeoutMs` is up, as `performance.now()` tells. */
  deadline: number;
  env?: Record<string, string>;
}

const SHOWN_LINES = 3;

export async function inJob<Result>(settings: JobSettings, work: (job: FfmpegJob) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), "job-"));
  try {
    return await work({ ...settings, folder, deadline: performance.now() + settings.timeoutMs });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export function timeIsUp({ timeoutMs }: FfmpegJob): Error {
  return new EnvLimitError(`stopped after ${timeoutMs} ms (timeoutMs). Make it shorter or smaller.`, "timeoutMs");
}

/** Runs a program in the job's folder, for the time that the job has left. */
export async function runInJob(job: FfmpegJob, program: string, args: readonly string[]): Promise<ProgramResult> {
  const { folder, env } = job;
  const timeoutMs = Math.max(1, Math.ceil(job.deadline - performance.now()));
  try {
    return await runProgram(program, args, { timeoutMs, timeoutOption: "timeoutMs", folder, env });
  } catch (error) {
    throw (error as Error).message.includes("(timeoutMs)") ? timeIsUp(job) : error;
  }
}

/** The errors in a log, without the names and addresses of ffmpeg's parts. */
export function complaints(log: string): string {
  const lines = Array.from(log.matchAll(/\[(?:error|fatal)\] +(?:input-\d+: )?(.{1,200})/g), ([, line]) =>
    line?.trim(),
  );
  return [...new Set(lines)].slice(0, SHOWN_LINES).join("; ");
}

/** Runs ffmpeg and gives its log. */
export async function ffmpeg(job: FfmpegJob, args: readonly string[]): Promise<string> {
  const quiet = ["-nostdin", "-hide_banner", "-nostats", "-loglevel", "level+info", "-y"];
  const { code, stderr } = await runInJob(job, job.ffmpeg, [...quiet, ...args]);
  if (code !== 0) throw new Error(`ffmpeg failed: ${complaints(stderr) || "it gave no reason"}`);
  return stderr;
}

export function tooLarge(job: FfmpegJob, limit: keyof FfmpegJob["limits"]): Error {
  const { name, bytes } = job.limits[limit];
  return new EnvLimitError(
    `the result would be over ${formatBytes(bytes)} (limits.${name}). Make it shorter or smaller.`,
    name,
  );
}

export interface Made {
  /** Empty if ffmpeg had nothing to write. */
  bytes: Uint8Array;
  log: string;
}

/** Has ffmpeg write one file, the same each time, and stops it when that outgrows the tree's limit. */
export async function makeFile(job: FfmpegJob, args: readonly string[], extension: string): Promise<Made> {
  const maxFileBytes = job.limits.file.bytes;
  const name = `output.${extension}`;
  const cap = Number.isSafeInteger(maxFileBytes + 1) ? ["-fs", `${maxFileBytes + 1}`] : [];
  const log = await ffmpeg(job, [...args, "-fflags", "+bitexact", "-flags", "+bitexact", ...cap, name]);
  const path = join(job.folder, name);
  const { size } = await stat(path).catch(() => ({ size: 0 }));
  if (size > maxFileBytes) throw tooLarge(job, "file");
  return { bytes: size ? await readFile(path) : new Uint8Array(), log };
}

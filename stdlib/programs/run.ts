import { tmpdir } from "node:os";
import { basename } from "node:path";

export interface ProgramOptions {
  timeoutMs: number;
  /** The host's option that sets `timeoutMs`, to name in the error. */
  timeoutOption: string;
  /** Its working directory, home and temporary folder. By default the offload call's private one. */
  folder?: string;
  /** Added to its environment, which otherwise holds nothing of the host's but where to find programs and libraries. */
  env?: Readonly<Record<string, string>>;
}

export interface ProgramResult {
  /** Null if a signal ended it. */
  code: number | null;
  stdout: Buffer;
  /** The end of it, which is where the cause of a failure is. */
  stderr: string;
}

/** Anything larger should be written to a file. */
const MAX_STDOUT_BYTES = 64 * 2 ** 20;
const KEPT_STDERR_CHARACTERS = 64 * 1024;

function endGroup(leader: number | undefined): void {
  try {
    if (leader) process.kill(-leader, "SIGKILL");
  } catch {
    // All of it has ended already.
  }
}

/**
 * Runs a program, with no shell and no input, and resolves whatever its exit code. Nothing that it started outlives it.
 * For engines only, where a cancel ends it too.
 */
export async function runProgram(
  path: string,
  args: readonly string[],
  options: ProgramOptions,
): Promise<ProgramResult> {
  const { spawn } = await import("node:child_process");
  const { timeoutMs, timeoutOption, folder = tmpdir() } = options;
  const { PATH, LD_LIBRARY_PATH } = process.env;
  const env = { PATH, LD_LIBRARY_PATH, HOME: folder, TMPDIR: folder, LANG: "C.UTF-8", TZ: "UTC", ...options.env };
  const child = spawn(path, args, { cwd: folder, env, stdio: ["ignore", "pipe", "pipe"], detached: true });
  return new Promise((succeed, fail) => {
    const stdout: Buffer[] = [];
    let [stdoutBytes, stderr] = [0, ""];
    const stop = (reason: string): void => {
      clearTimeout(timer);
      endGroup(child.pid);
      fail(new Error(`${basename(path)} ${reason}`));
    };
    const timer = setTimeout(
      stop,
      timeoutMs,
      `was stopped after ${timeoutMs} ms (${timeoutOption}). Give it less to do.`,
    );
    child.stdout.on("data", (chunk: Buffer) => {
      stdout.push(chunk);
      stdoutBytes += chunk.length;
      if (stdoutBytes <= MAX_STDOUT_BYTES) return;
      child.stdout.destroy();
      stop(`printed more than ${MAX_STDOUT_BYTES / 2 ** 20} MB.`);
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      stderr = (stderr + text).slice(-KEPT_STDERR_CHARACTERS);
    });
    child.on("error", (error: NodeJS.ErrnoException) => stop(`could not be started (${error.code}).`));
    child.on("exit", () => endGroup(child.pid));
    child.on("close", (code) => {
      clearTimeout(timer);
      succeed({ code, stdout: Buffer.concat(stdout), stderr });
    });
  });
}

import { spawn } from "node:child_process";
import { kill } from "../../runtime/offload/processes.js";
import { newStamp } from "../../workspace/ids.js";
import type { Launch } from "./confine.js";

export type Status = "running" | "exited" | "timed_out" | "output_limit" | "cancelled";

export interface CommandLimits {
  /** None for a service. */
  timeoutMs?: number | undefined;
  /** It is stopped once it has printed more. */
  maxOutputBytes: number;
  /** Of each stream: half from its start, and half from its end. */
  keptBytes: number;
}

/** The start and the end of a stream. */
class Output {
  size = 0;
  private readonly half: number;
  private readonly head: Buffer[] = [];
  private tail = Buffer.alloc(0);

  constructor(keptBytes: number) {
    this.half = Math.ceil(keptBytes / 2);
  }

  add(chunk: Buffer): void {
    const room = Math.max(0, this.half - this.size);
    if (room > 0) this.head.push(chunk.subarray(0, room));
    if (chunk.length > room) this.tail = Buffer.concat([this.tail, chunk.subarray(room)]).subarray(-this.half);
    this.size += chunk.length;
  }

  bytes(): Buffer {
    const left = this.size - 2 * this.half;
    return Buffer.concat([...this.head, Buffer.from(left > 0 ? `\n… ${left} bytes left out …\n` : ""), this.tail]);
  }
}

/** One confined command. When it ends or is stopped, so does everything that it started. */
export class ShellCommand {
  readonly runId = `cmd_${newStamp()}`;
  readonly startedAt = new Date().toISOString();
  readonly stdout: Output;
  readonly stderr: Output;
  /** Never rejects. */
  readonly ended: Promise<void>;
  status: Status = "running";
  exitCode: number | null = null;
  finishedAt: string | undefined;
  private leader: number | undefined;

  constructor({ argv: [file = "", ...args], env }: Launch, limits: CommandLimits, input?: Uint8Array) {
    [this.stdout, this.stderr] = [new Output(limits.keptBytes), new Output(limits.keptBytes)];
    // Detached, it has no terminal to type into, and its group holds the first process of its namespace.
    const child = spawn(file, args, { env, cwd: "/", detached: true });
    this.leader = child.pid;
    const timer = limits.timeoutMs && setTimeout(() => this.stop("timed_out"), limits.timeoutMs);
    child.stdin?.on("error", () => {}).end(input);
    for (const name of ["stdout", "stderr"] as const) {
      child[name]?.on("data", (chunk: Buffer) => {
        this[name].add(chunk);
        if (this.stdout.size + this.stderr.size > limits.maxOutputBytes) this.stop("output_limit");
      });
    }
    child.on("error", ({ code }: NodeJS.ErrnoException) => this.stderr.add(Buffer.from(`could not start (${code})`)));
    child.on("exit", () => {
      this.killAll();
      this.leader = undefined;
    });
    this.ended = new Promise((resolve) => {
      child.on("close", (code) => {
        clearTimeout(timer);
        if (this.status === "running") [this.status, this.exitCode] = ["exited", code];
        this.finishedAt = new Date().toISOString();
        resolve();
      });
    });
  }

  stop(status: Status = "cancelled"): Promise<void> {
    if (this.status === "running") this.status = status;
    this.killAll();
    return this.ended;
  }

  /** Waits for its end. If the signal aborts first, it is stopped and this throws. */
  async wait(signal: AbortSignal): Promise<this> {
    const cancel = (): void => void this.stop();
    if (signal.aborted) cancel();
    signal.addEventListener("abort", cancel);
    await this.ended;
    signal.removeEventListener("abort", cancel);
    signal.throwIfAborted();
    return this;
  }

  private killAll(): void {
    if (this.leader) kill(-this.leader);
  }
}

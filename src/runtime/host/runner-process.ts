import { type ChildProcess, spawn } from "node:child_process";
import { realpathSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { MAX_CALL_VALUES } from "../wire/decode.js";
import { PipeLink } from "../wire/link.js";
import { FIRST_PIPE, type Freed, type RunnerCommand, type RunnerReport } from "../wire/protocol.js";

/** Added to the grace before a terminated worker counts as stuck, since freeing a large heap takes a while. */
const TERMINATE_MS = 500;
const STDERR_KEPT = 8192;

export interface Death {
  outOfMemory: boolean;
  /** No other script has been in the runner beside this one. */
  alone: boolean;
}

/** A run, as its runner knows it. */
export interface Tenant {
  freed(report: Freed): void;
  died(death: Death): void;
}

export interface Lease {
  link: PipeLink;
  /** Takes the pipe from the script, which ends it if it is waiting, and terminates its worker after `graceMs`. */
  stop(graceMs: number): void;
  /** The pipe is clean, and may serve another run. */
  giveBack(): void;
}

/** One runner, from the host's side. It never keeps the host alive, and it exits when its stdin closes. */
export class RunnerProcess {
  /** Resolves when a worker is ready, or to the reason why none will be. */
  readonly ready: Promise<string | undefined>;
  /** False once it is dead, or is only seeing its last runs out. */
  open = true;
  readonly #child: ChildProcess;
  readonly #free: number[];
  readonly #links = new Map<number, PipeLink>();
  readonly #tenants = new Map<number, Tenant>();
  /** Workers whose run has been stopped, with the timer of the next step against each. */
  readonly #stopping = new Map<number, NodeJS.Timeout>();
  /** Whether two scripts have been in it together since it was last empty. */
  #crowded = false;
  #overMemory = false;
  #stderr = "";

  constructor(memoryMb: number, pipes: number) {
    const folder = realpathSync(fileURLToPath(new URL("./runner", import.meta.url)));
    this.#free = Array.from({ length: pipes }, (_, index) => FIRST_PIPE + pipes - 1 - index);
    this.#child = spawn(process.execPath, [...flagsFor(folder), join(folder, "main.js"), `${memoryMb}`, `${pipes}`], {
      cwd: folder,
      // Nothing of the host's. In UTC, a stored script gives the same dates on every machine.
      env: { TZ: "UTC" },
      stdio: Array(FIRST_PIPE + pipes).fill("pipe"),
      // Out of the terminal's process group, so that a host that handles Ctrl-C can let its runs finish.
      detached: true,
      windowsHide: true,
    });
    this.ready = new Promise((resolve) => this.#listen(resolve));
  }

  get hasRoom(): boolean {
    return this.open && this.#free.length > 0;
  }

  /** Sets a worker to read a run from a free pipe, once there is one ready. */
  lease(tenant: Tenant): Lease {
    const pipe = this.#free.pop() as number;
    const link =
      this.#links.get(pipe) ?? new PipeLink(this.#child.stdio[pipe] as Socket, { maxValues: MAX_CALL_VALUES });
    this.#links.set(pipe, link);
    this.#crowded = this.#tenants.size + this.#stopping.size > 0;
    this.#tenants.set(pipe, tenant);
    this.#command({ run: pipe });
    return {
      link,
      stop: (graceMs) => {
        link.close();
        if (this.#tenants.delete(pipe)) this.#escalate(pipe, graceMs);
        this.#leaveIfDone();
      },
      giveBack: () => {
        link.handler = undefined;
        this.#free.push(pipe);
      },
    };
  }

  /** Takes no more runs, and ends with the last of those that it has. */
  retire(): void {
    this.open = false;
    this.#leaveIfDone();
  }

  #leaveIfDone(): void {
    if (!this.open && this.#tenants.size === 0) this.#child.kill("SIGKILL");
  }

  #escalate(pipe: number, graceMs: number): void {
    const after = (ms: number, step: () => void): void => void this.#stopping.set(pipe, setTimeout(step, ms).unref());
    after(graceMs, () => {
      this.#command({ terminate: pipe });
      // Some native loops ignore termination. Only the end of the process stops them.
      after(graceMs + TERMINATE_MS, () => this.retire());
    });
  }

  #command(command: RunnerCommand): void {
    this.#child.stdin?.write(`${JSON.stringify(command)}\n`);
  }

  #listen(settleReady: (problem: string | undefined) => void): void {
    const child = this.#child;
    let unread = "";
    child.unref();
    for (const stream of child.stdio ?? []) (stream as Socket | null)?.on("error", () => {}).unref();
    child.stdout?.setEncoding("utf8").on("data", (text: string) => {
      const lines = (unread + text).split("\n");
      unread = lines.pop() ?? "";
      for (const report of lines.filter((line) => line.startsWith("{")).map((line): RunnerReport => JSON.parse(line))) {
        if ("ready" in report) settleReady(undefined);
        else if ("freed" in report) this.#freed(report);
        else this.#overMemory = true;
      }
    });
    child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_KEPT);
      this.#overMemory ||= /out of memory|invalid (size|array length|table size)|Fatal .*OOM/i.test(this.#stderr);
    });
    const died = (reason: string): void => {
      settleReady(`${reason} ${this.#stderr}`.trim());
      this.#died();
    };
    child.on("error", (error) => died(error.message));
    child.on("exit", () => {
      this.open = false;
    });
    child.on("close", (code, signal) => died(`it exited with ${signal ?? `code ${code}`}.`));
  }

  #freed(report: Freed): void {
    clearTimeout(this.#stopping.get(report.freed));
    this.#stopping.delete(report.freed);
    const tenant = this.#tenants.get(report.freed);
    this.#tenants.delete(report.freed);
    if (report.bloated) this.open = false;
    tenant?.freed(report);
    this.#leaveIfDone();
  }

  #died(): void {
    this.open = false;
    const tenants = [...this.#tenants.values()];
    const death = { outOfMemory: this.#overMemory, alone: !this.#crowded };
    for (const timer of this.#stopping.values()) clearTimeout(timer);
    this.#tenants.clear();
    for (const tenant of tenants) tenant.died(death);
  }
}

function flagsFor(folder: string): string[] {
  return [
    process.allowedNodeEnvironmentFlags.has("--permission") ? "--permission" : "--experimental-permission",
    `--allow-fs-read=${folder}`,
    "--allow-worker",
    "--disallow-code-generation-from-strings",
    // Lets the worker answer a stray `import()` itself. Node's own refusal is an object of the worker's realm.
    "--experimental-vm-modules",
    "--no-warnings",
  ];
}

import { heldLimits } from "../../support/held-limits.js";
import { MAX_TIMER_MS } from "../../support/options.js";
import { formatBytes } from "../../support/sizes.js";
import { TimeLimit } from "../../support/time-limit.js";
import type { OutputStream, RunFailure, RunnerOptions, RunOutcome, RunRequest } from "../types.js";
import type { LinkHandler } from "../wire/link.js";
import {
  type Ending,
  type Freed,
  type HostNotice,
  memoryMessage,
  NOTICE,
  outputMessage,
  type WorkerNotice,
} from "../wire/protocol.js";
import { CallServer } from "./calls.js";
import type { Death, Lease, RunnerProcess, Tenant } from "./runner-process.js";

/** One call may always carry this much, and more where files may be larger. */
const MIN_CALL_BYTES = 128 * 1024 * 1024;

export const CANCELLED = "the run was cancelled";
const STARVED =
  "the script timed out waiting for a module, because the host is too busy. It is not at fault: run it again later.";

/** The runner died with the run in it. */
export interface Interrupted extends Death {
  started: boolean;
  durationMs: number;
}

/** One try at a run, in one runner. */
export class Attempt implements Tenant, LinkHandler {
  /** Undefined if it has stepped aside. */
  readonly result: Promise<RunOutcome | Interrupted | undefined>;
  readonly #request: RunRequest;
  readonly #options: RunnerOptions;
  readonly #onStart: () => void;
  readonly #lease: Lease;
  readonly #calls: CallServer;
  #resolve: (result: RunOutcome | Interrupted | undefined) => void = () => {};
  readonly #readyTimer: NodeJS.Timeout;
  #limit: TimeLimit | undefined;
  #alarm: NodeJS.Timeout | undefined;
  #startedAt: number | undefined;
  #ending: Ending | undefined;
  #printed = 0;
  #wakesAt = 0;

  constructor(runner: RunnerProcess, request: RunRequest, options: RunnerOptions, onStart: () => void) {
    const { entry, maxOutputBytes, host, signal } = request;
    const args = JSON.stringify(request.args) ?? "{}";
    const maxCallBytes = Math.max(MIN_CALL_BYTES, 2 * heldLimits(host.fs.limits).file.bytes);
    this.result = new Promise((resolve) => {
      this.#resolve = resolve;
    });
    this.#request = request;
    this.#options = options;
    this.#onStart = onStart;
    this.#lease = runner.lease(this);
    this.#lease.link.handler = this;
    this.#calls = new CallServer(host, this.#lease.link);
    this.#readyTimer = after(options.readyTimeoutMs, () => {
      this.#stop("runner", notReadyMessage(options));
      options.onWarning(notReadyMessage(options));
      runner.retire();
    });
    signal.addEventListener("abort", this.#cancel);
    this.#notify(["start", { entry, args, maxOutputBytes, maxCallBytes }]);
  }

  message(id: number, value: unknown): void {
    if (id !== NOTICE) {
      this.#calls.accept(id, value);
      return;
    }
    const notice = value as WorkerNotice;
    if (notice[0] === "started") this.#start();
    else if (notice[0] === "output") this.#print(notice[1], notice[2]);
    else if (notice[0] === "wake") this.#wakeAfter(notice[1]);
    else {
      this.#ending = notice[1];
      this.#quieten();
      this.#notify(["bye"]);
    }
  }

  unreadable(id: number, error: Error): void {
    this.#calls.refuse(id, error);
  }

  freed({ outOfMemory, error }: Freed): void {
    if (this.#ending) {
      if (outOfMemory || error) this.#lease.stop(0);
      else this.#lease.giveBack();
      this.#end(this.#ending);
    } else if (outOfMemory) this.#stop("memory", memoryMessage(this.#options.memoryMb));
    else {
      this.#stop("runner", "the script's worker stopped unexpectedly. Run it again.");
      this.#options.onWarning(`a script worker stopped unexpectedly: ${error ?? "its pipe broke"}`);
    }
  }

  died(death: Death): void {
    this.#lease.stop(0);
    if (this.#ending) this.#end(this.#ending);
    else this.#settle({ ...death, started: this.#startedAt !== undefined, durationMs: this.elapsedMs });
  }

  get elapsedMs(): number {
    return this.#startedAt === undefined ? 0 : Math.round(performance.now() - this.#startedAt);
  }

  /** For a call or a timer. */
  get isWaiting(): boolean {
    return this.#calls.isBusy || performance.now() < this.#wakesAt;
  }

  /** Stops a run that can be made again from the start, unless a module is at work for it. */
  stepAside(): boolean {
    if (this.#ending || this.#calls.awaited || !this.#request.host.restart()) return false;
    this.#lease.stop(0);
    this.#settle(undefined);
    return true;
  }

  #start(): void {
    const { timeoutMs, host } = this.#request;
    this.#startedAt = performance.now();
    clearTimeout(this.#readyTimer);
    this.#limit = new TimeLimit(timeoutMs, host.signal, () =>
      this.#stop("timeout", this.#limit?.starved ? STARVED : timeoutMessage(timeoutMs, this.#calls.awaited)),
    );
    this.#onStart();
  }

  #print(stream: OutputStream, text: string): void {
    const { host, maxOutputBytes } = this.#request;
    const room = maxOutputBytes - this.#printed;
    this.#printed += Buffer.byteLength(text);
    if (this.#printed <= maxOutputBytes) {
      host.output(stream, text);
      return;
    }
    const { read } = new TextEncoder().encodeInto(text, new Uint8Array(room));
    if (read > 0) host.output(stream, text.slice(0, read));
    this.#stop("output", outputMessage("printed", formatBytes(maxOutputBytes)));
  }

  #wakeAfter(ms: number): void {
    clearTimeout(this.#alarm);
    this.#wakesAt = performance.now() + ms;
    if (ms > 0) this.#alarm = after(ms, () => this.#notify(["wake"]));
    else this.#notify(["wake"]);
  }

  #notify(notice: HostNotice): void {
    void this.#lease.link.send(NOTICE, notice);
  }

  readonly #cancel = (): void => this.#stop("cancelled", CANCELLED);

  #stop(failure: RunFailure, error: string): void {
    this.#lease.stop(this.#request.graceMs);
    this.#end({ ok: false, failure, error });
  }

  #end(ending: Ending): void {
    this.#settle({ ...ending, durationMs: this.elapsedMs });
  }

  #settle(result: RunOutcome | Interrupted | undefined): void {
    this.#quieten();
    clearTimeout(this.#readyTimer);
    this.#limit?.clear();
    this.#request.signal.removeEventListener("abort", this.#cancel);
    this.#resolve(result);
  }

  #quieten(): void {
    this.#calls.close();
    clearTimeout(this.#alarm);
  }
}

/** A longer delay would make Node fire the timer at once. */
export function after(ms: number, action: () => void): NodeJS.Timeout {
  return setTimeout(action, Math.min(ms, MAX_TIMER_MS));
}

export function notReadyMessage({ readyTimeoutMs }: RunnerOptions): string {
  return `no script worker was ready within ${readyTimeoutMs} ms (execution.readyTimeoutMs). Run it again.`;
}

function timeoutMessage(timeoutMs: number, awaited: string | undefined): string {
  const advice = awaited
    ? `A call to ${awaited} had not finished: give it less to do,`
    : "Look for a loop or a regular expression that never ends,";
  return (
    `the script timed out: it passed its time limit of ${timeoutMs} ms (timeout_ms, at most limits.runTimeoutMs). ` +
    `${advice} or split the work into several runs.`
  );
}

import { type ChildProcess, spawn } from "node:child_process";
import { mkdtempSync, realpathSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { WorkbenchError } from "../../support/errors.js";
import { EnvLimitError } from "../../workspace/limits.js";
import { PipeLink, type Reply } from "../wire/link.js";
import { kill } from "./processes.js";
import { CALL_ID, CALL_PIPE, LIFELINE, type OffloadCall, type OffloadNotice } from "./protocol.js";

/** What programs need to find their libraries, fonts and locale. The host's other variables may hold secrets. */
const INHERITED = /^(PATH|PATHEXT|HOME|TZ|LANG|LANGUAGE|(LC|XDG|FONTCONFIG|PLAYWRIGHT)_\w+|(DY)?LD_LIBRARY_PATH)$/i;
/** Node 20 optimises much that runs only once, which is a fifth of a first report's CPU. Later ones lack this flag. */
const OPTIMISE_LATER = process.version.startsWith("v20.") ? ["--interrupt-budget=1000000"] : [];
/** How long the watchdog gets to clear up before the host does it instead. */
const WATCHDOG_MS = 3000;
/** How long after an exit to wait for last words, since a surviving child can hold stderr open. */
const LAST_WORDS_MS = 200;

/** A heap that starts small is collected each time it doubles, though nearly all of a file that is being read lives on. */
function heapFlags(memoryMb: number): string[] {
  return [`--initial-old-space-size=${Math.floor(memoryMb / 8)}`, `--max-old-space-size=${memoryMb}`];
}

/** The process was ended by someone else, such as the kernel when the machine is short of memory. */
export class Killed extends WorkbenchError {}

/** Puts files in a folder, makes the call, and takes what it left there. */
export type FolderUse = (folder: string, call: (args: readonly unknown[]) => Promise<unknown>) => Promise<unknown>;

/** One offload process, from the host's side. It keeps the host alive only during a call. */
export class OffloadProcess {
  readonly memoryMb: number;
  readonly loaded = new Set<string>();
  usable = true;
  readonly #folder: string;
  readonly #child: ChildProcess;
  readonly #link: PipeLink;
  readonly #children = new Set<number>();
  /** Resolves when nothing is left of it. */
  readonly #gone: Promise<void>;
  #answer: ((reply: Reply | undefined) => void) | undefined;
  #overMemory = false;
  #spent = false;
  #isLending = false;

  constructor(memoryMb: number) {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), "workbench-")));
    const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name));
    const entry = fileURLToPath(new URL("./offload-main.offload.js", import.meta.url));
    this.memoryMb = memoryMb;
    this.#folder = folder;
    this.#child = spawn(process.execPath, [...OPTIMISE_LATER, ...heapFlags(memoryMb), entry, `${memoryMb}`, folder], {
      cwd: folder,
      env: { ...Object.fromEntries(inherited), TMPDIR: folder, TMP: folder, TEMP: folder },
      stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"],
      detached: true,
      windowsHide: true,
    });
    this.#gone = this.#exit().then(() => this.#clearUp(folder));
    for (const stream of this.#child.stdio ?? []) (stream as Socket | null)?.on("error", () => {}).unref();
    this.#child.stderr?.on("data", (text: Buffer) => {
      this.#overMemory ||= /heap out of memory|Fatal JavaScript (invalid|out of memory)/.test(String(text));
    });
    this.#child.stdio[LIFELINE]?.on("data", () => {
      this.#overMemory = true;
    });
    this.#link = new PipeLink(this.#child.stdio[CALL_PIPE] as Socket);
    this.#link.handler = {
      message: (id, value) => (id === CALL_ID ? this.#answer?.(value as Reply) : this.#note(value as OffloadNotice)),
      unreadable: (_id, error) => this.#answer?.([false, error]),
    };
  }

  async call(call: OffloadCall, signal: AbortSignal): Promise<unknown> {
    const cancel = (): void => this.end();
    signal.addEventListener("abort", cancel);
    this.#child.ref();
    this.loaded.add(call[0]);
    try {
      const reply = await new Promise<Reply | undefined>((resolve, reject) => {
        this.#answer = resolve;
        this.#link.send(CALL_ID, call).catch(reject);
      });
      if (!reply || signal.aborted) {
        await this.#gone;
        throw signal.aborted ? signal.reason : this.#causeOfDeath();
      }
      if (!reply[0]) throw reply[1];
      return reply[1];
    } finally {
      this.#answer = undefined;
      signal.removeEventListener("abort", cancel);
      this.#child.unref();
      if (this.#spent && !this.#isLending) this.end();
    }
  }

  /** Lends `use` a folder inside its own, which therefore goes even if the host is killed. */
  async callInFolder([url, name]: OffloadCall, use: FolderUse, signal: AbortSignal): Promise<unknown> {
    const call = async (args: readonly unknown[]): Promise<unknown> => {
      signal.throwIfAborted();
      if (!this.usable) throw this.#causeOfDeath();
      return this.call([url, name, args], signal);
    };
    let folder: string | undefined;
    this.#isLending = true;
    try {
      folder = await mkdtemp(join(this.#folder, "call-"));
      return await use(folder, call);
    } catch (error) {
      // The folder went with the process.
      throw !this.usable && !signal.aborted ? this.#causeOfDeath() : error;
    } finally {
      if (folder) await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
      this.#isLending = false;
      if (this.#spent) this.end();
    }
  }

  end(): void {
    if (!this.usable) return;
    this.usable = false;
    this.#child.stdio[LIFELINE]?.destroy();
    const timer = setTimeout(() => this.#child.kill("SIGKILL"), WATCHDOG_MS).unref();
    void this.#gone.then(() => clearTimeout(timer));
  }

  #note(notice: OffloadNotice): void {
    if (notice[0] === "spent") this.#spent = true;
    else if (notice[0] === "spawned") this.#children.add(notice[1]);
    else this.#children.delete(notice[1]);
  }

  #exit(): Promise<void> {
    return new Promise((resolve) => {
      this.#child.on("error", () => resolve());
      this.#child.on("exit", () => {
        this.usable = false;
        const timer = setTimeout(resolve, LAST_WORDS_MS);
        this.#child.on("close", () => resolve(clearTimeout(timer)));
      });
    });
  }

  /** The watchdog has usually done this already, but not after a crash. */
  async #clearUp(folder: string): Promise<void> {
    this.usable = false;
    if (this.#child.pid) kill(-this.#child.pid);
    for (const pid of this.#children) kill(-pid);
    for (const stream of this.#child.stdio ?? []) stream?.destroy();
    await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
    this.#answer?.(undefined);
  }

  #causeOfDeath(): Error {
    if (this.#overMemory) {
      const message = `this call went over the memory limit of ${this.memoryMb} MB (execution.memoryMb). Use a smaller file, or take it in parts.`;
      return new EnvLimitError(message, "memoryMb");
    }
    const how = this.#child.signalCode ?? `exit code ${this.#child.exitCode}`;
    const message = `the process doing this work stopped unexpectedly (${how}). The input may be damaged.`;
    return how === "SIGKILL" || how === "SIGTERM" ? new Killed(message) : new Error(message);
  }
}

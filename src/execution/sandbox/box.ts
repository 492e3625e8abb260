import { rm } from "node:fs/promises";
import { join } from "node:path";
import { OperationError } from "../operation.js";
import { type CommandLimits, ShellCommand } from "./command.js";
import { confined, type Grants, prepareFolder } from "./confine.js";
import { type Loopback, openLoopback } from "./loopback.js";

/** Commands and services together. */
const MAX_RUNNING = 8;
const KEPT_COMMANDS = 50;
/** For our own scripts, which read at most one chunk of a file or one folder's names. */
const CHORE = { timeoutMs: 120_000, maxOutputBytes: 16 * 2 ** 20, keptBytes: 32 * 2 ** 20 };
/** Both can hold folders that a command has made unreadable. */
const EMPTY = "chmod -R u+rwX /workspace /tmp; find /workspace /tmp -mindepth 1 -delete";

/** One sandbox: a folder on the host, and the commands that run confined to it. */
export class ShellBox {
  readonly id: string;
  /** The agent's, by run id. */
  readonly commands = new Map<string, ShellCommand>();
  private readonly folder: string;
  private readonly grants: Grants;
  private readonly running = new Set<ShellCommand>();
  private preparing: Promise<void> | undefined;
  private opening: Promise<Loopback> | undefined;
  private loopback: Loopback | undefined;
  private stopped = false;

  constructor(id: string, dir: string, grants: Grants) {
    this.id = id;
    this.folder = join(dir, id);
    this.grants = grants;
  }

  /** Makes its folder if need be, and throws unless bubblewrap works here. */
  async ready(): Promise<this> {
    this.preparing ??= this.prepare();
    await this.preparing.catch((error: unknown) => {
      this.preparing = undefined;
      throw error;
    });
    return this;
  }

  /** From now on its commands share a network, so that they can reach a service. */
  async shareLoopback(): Promise<void> {
    if (this.grants.network || this.stopped) return;
    this.opening ??= openLoopback(this.grants.bwrap);
    this.loopback = await this.opening;
  }

  /** Starts a command of the agent's. */
  start(command: string, cwd: string, limits: CommandLimits): ShellCommand {
    const all = [...this.commands.values()];
    if (all.filter(({ finishedAt }) => !finishedAt).length >= MAX_RUNNING) {
      throw new OperationError("limit", `${MAX_RUNNING} commands are running already. Stop one, or wait for one.`);
    }
    const started = this.spawn(['cd -- "$1" && exec bash -c "$2"', cwd, command], limits);
    this.commands.set(started.runId, started);
    for (const old of all.filter(({ finishedAt }) => finishedAt).slice(0, -KEPT_COMMANDS))
      this.commands.delete(old.runId);
    return started;
  }

  /** Runs a script of ours inside, so that a link which a command has planted leads nowhere on the host. */
  chore(script: [text: string, ...args: string[]], signal: AbortSignal, input?: Uint8Array): Promise<ShellCommand> {
    return this.spawn(script, CHORE, input).wait(signal);
  }

  /** Ends its commands and services for good. Its files stay. */
  async stop(): Promise<void> {
    this.stopped = true;
    await Promise.all([...this.running].map((command) => command.stop()));
    await (await this.opening?.catch(() => undefined))?.close();
  }

  async destroy(): Promise<void> {
    await this.stop();
    await new ShellCommand(confined(this.grants, this.folder, ["/bin/bash", "-c", EMPTY]), CHORE).ended;
    await rm(this.folder, { recursive: true, force: true });
  }

  private spawn([text = "", ...args]: string[], limits: CommandLimits, input?: Uint8Array): ShellCommand {
    if (this.stopped) throw new OperationError("not_found", `the sandbox ${this.id} has been closed.`);
    const argv = ["/bin/bash", "-c", text, "bash", ...args];
    const command = new ShellCommand(confined(this.grants, this.folder, argv, this.loopback?.enter), limits, input);
    this.running.add(command);
    void command.ended.then(() => this.running.delete(command));
    return command;
  }

  private async prepare(): Promise<void> {
    await prepareFolder(this.folder);
    const probe = this.spawn(["true"], CHORE);
    await probe.ended;
    if (probe.exitCode === 0) return;
    const said = String(probe.stderr.bytes()).trim() || probe.status;
    throw new OperationError("unavailable", `bubblewrap can't run here, so no command can. Tell the user. (${said})`);
  }
}

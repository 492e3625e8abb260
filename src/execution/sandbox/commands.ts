import * as z from "zod/mini";
import { formatBytes } from "../../support/sizes.js";
import { someText, wholeNumber } from "../../verbs/verb.js";
import { linkedOperation, OperationError, type OperationScope } from "../operation.js";
import type { Operation } from "../types.js";
import type { ShellBox } from "./box.js";
import type { ShellCommand } from "./command.js";
import { HOME } from "./confine.js";
import { sandboxPath } from "./files.js";

/** Of each stream, so that both fit in one reply. */
const KEPT_BYTES = 14_000;
/** Linux takes 128 KiB in one argument. */
const MAX_COMMAND_CHARACTERS = 32_768;
const USUAL_TIMEOUT_MS = 60_000;
const AWAIT_PORT =
  'until (: < "/dev/tcp/localhost/$1") 2> /dev/null; do [ $SECONDS -lt "$2" ] || exit 1; sleep 0.1; done';

export interface CommandSettings {
  maxTimeoutMs: number;
  maxOutputBytes: number;
  network: boolean;
}

/** Running commands and services. A service is a command that isn't waited for, and has no time limit. */
export function commandOperations(
  scope: OperationScope,
  boxFor: (id: string) => Promise<ShellBox>,
  { maxTimeoutMs, maxOutputBytes, network }: CommandSettings,
): Operation[] {
  const limits = { maxOutputBytes, keptBytes: KEPT_BYTES };
  const usualMs = Math.min(USUAL_TIMEOUT_MS, maxTimeoutMs);
  const notes: Partial<Record<ShellCommand["status"], string>> = {
    timed_out: `It ran out of time and was stopped. timeoutMs can be up to ${maxTimeoutMs}; for a server, use startService.`,
    output_limit: `It printed over ${formatBytes(maxOutputBytes)} (maxOutputBytes) and was stopped. Send output to a file.`,
  };
  function report({ runId, status, exitCode, stdout, stderr, startedAt, finishedAt }: ShellCommand): object {
    const output = { stdout: String(stdout.bytes()), stderr: String(stderr.bytes()) };
    const note = notes[status];
    return { runId, status, exitCode, ...(note && { note }), ...output, startedAt, ...(finishedAt && { finishedAt }) };
  }
  async function commandAt({ id, runId }: { id: string; runId: string }): Promise<ShellCommand> {
    const found = (await boxFor(id)).commands.get(runId);
    if (!found)
      throw new OperationError("not_found", `there is no command ${runId}. get lists those that are running.`);
    return found;
  }
  const start = {
    id: z.string(),
    command: someText.check(z.maxLength(MAX_COMMAND_CHARACTERS)),
    cwd: z.optional(someText),
  };
  const started = { id: z.string(), runId: z.string() };
  const stopping = (name: string, description: string): Operation =>
    linkedOperation(scope, {
      ...{ name, description, input: started },
      async run(at) {
        const command = await commandAt(at);
        await command.stop();
        return report(command);
      },
    });

  return [
    linkedOperation(scope, {
      name: "exec",
      description: `Runs a bash command in ${HOME} and waits, by default for ${usualMs} ms. Gives { status, exitCode, stdout, stderr }: check exitCode. Only ${HOME} and /tmp are writable, and both last. Whatever it starts ends with it.${network ? "" : " There is no network, so nothing can be installed."}`,
      input: { ...start, timeoutMs: z.optional(wholeNumber(1, maxTimeoutMs)) },
      async run({ id, command, cwd = ".", timeoutMs = usualMs }, { signal }) {
        const box = await boxFor(id);
        signal.throwIfAborted();
        return report(await box.start(command, sandboxPath(cwd), { ...limits, timeoutMs }).wait(signal));
      },
    }),
    linkedOperation(scope, {
      name: "command",
      description: "Gives the status and output so far of a command or service.",
      input: started,
      run: async (at) => report(await commandAt(at)),
    }),
    stopping("cancel", "Stops a command."),
    linkedOperation(scope, {
      name: "startService",
      description:
        "Starts a command that goes on until it is stopped or this run ends, and gives its runId. With port, it waits until that is listening. Later commands reach it on localhost.",
      input: { ...start, port: z.optional(wholeNumber(1, 65_535)) },
      async run({ id, command, cwd = ".", port }, { signal }) {
        const box = await boxFor(id);
        await box.shareLoopback();
        signal.throwIfAborted();
        const service = box.start(command, sandboxPath(cwd), limits);
        if (port === undefined || (await listens(box, service, port, usualMs, signal))) return report(service);
        await service.stop();
        signal.throwIfAborted();
        const said = String(Buffer.concat([service.stdout.bytes(), service.stderr.bytes()]).subarray(-2000));
        throw new OperationError(
          "failed",
          `the service never listened on port ${port}, and has ended. It printed: ${said}`,
        );
      },
    }),
    stopping("stopService", "Stops a service."),
  ];
}

async function listens(
  box: ShellBox,
  service: ShellCommand,
  port: number,
  withinMs: number,
  signal: AbortSignal,
): Promise<boolean> {
  const ended = new AbortController();
  void service.ended.then(() => ended.abort());
  const script: [string, ...string[]] = [AWAIT_PORT, String(port), String(Math.ceil(withinMs / 1000))];
  const waited = await box.chore(script, AbortSignal.any([signal, ended.signal])).catch(() => undefined);
  return waited?.exitCode === 0;
}

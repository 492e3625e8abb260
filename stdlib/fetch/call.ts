import { randomUUID } from "node:crypto";
import type { AdapterContext } from "../../src/modules/types.js";
import { withSignals } from "../../src/net/abort.js";
import { shownOrigin } from "../../src/net/policy.js";
import { heldLimits } from "../../src/support/held-limits.js";
import type { Slots } from "../../src/support/slots.js";
import type { EnvFs } from "../../src/workspace/env-fs.js";
import { EnvLimitError } from "../../src/workspace/limits.js";
import type { Result } from "./api.js";
import { callOf, type FetchCall, type FetchFunction } from "./arguments.js";
import { requestBodyOf } from "./body.js";
import { exchange, type HttpAnswer } from "./exchange.js";
import { Mask } from "./mask.js";
import type { FetchSettings } from "./options.js";

/** One environment's `env:fetch`. */
export interface Client {
  settings: FetchSettings;
  fs: EnvFs;
  ctx: AdapterContext;
  slots: Slots;
}

/** Does one call of a script. Whatever leaves here, as a file, a result or an error, has been masked. */
export async function performFetch(client: Client, name: FetchFunction, args: unknown[]): Promise<Result> {
  const asked = callOf(name, args);
  const mask = new Mask();
  await assertFree(client.fs, asked);
  try {
    return await withSignals([client.ctx.signal, client.settings.signal], (controller) =>
      client.slots.take(async () => {
        controller.signal.throwIfAborted();
        return save(client, asked, await answerTo(client, asked, mask, controller), mask);
      }, controller.signal),
    );
  } catch (error) {
    const message = error instanceof Error ? mask.text(error.message) : "the request was cancelled.";
    throw error instanceof EnvLimitError ? new EnvLimitError(message, error.limit) : new Error(message);
  }
}

async function assertFree(fs: EnvFs, { output, overwrite }: FetchCall): Promise<void> {
  const there = output === undefined ? null : await fs.stat(output);
  if (there?.kind === "dir") throw new Error(`${output} is a directory. Give the whole path of the new file.`);
  if (there && !overwrite) throw new Error(`${output} exists. Give another path, or pass { overwrite: true }.`);
}

async function answerTo(
  { settings, fs }: Client,
  call: FetchCall,
  mask: Mask,
  stop: AbortController,
): Promise<HttpAnswer> {
  const body = await requestBodyOf(call, fs, settings.maxUploadBytes);
  const { file } = heldLimits(fs.limits);
  const cap =
    file.bytes < settings.maxResponseBytes ? file : { name: "maxResponseBytes", bytes: settings.maxResponseBytes };
  const timeoutMs = Math.min(call.timeoutMs ?? Infinity, settings.timeoutMs);
  const late = `${shownOrigin(call.url)} took longer than ${timeoutMs} ms (timeoutMs). It may still have acted on the request.`;
  const timer = setTimeout(() => stop.abort(new EnvLimitError(late, "timeoutMs")), timeoutMs);
  return exchange({ settings, call, body, mask, cap, signal: stop.signal }).finally(() => clearTimeout(timer));
}

async function save({ settings, fs, ctx }: Client, call: FetchCall, answer: HttpAnswer, mask: Mask): Promise<Result> {
  const { status, bytes } = answer;
  const answered = `${shownOrigin(answer.url)} answered HTTP ${status}`;
  if (!mask.isEmpty && bytes.length > 0 && !/^(identity|utf-8|)$/i.test(answer.headers.get("content-encoding") ?? "")) {
    throw new Error(`${answered} in an encoding that can't be checked for credentials. Leave out Accept-Encoding.`);
  }
  const ok = status >= 200 && status < 300;
  const failed = !ok && call.throwOnHttpError;
  // An error page must not take the place of the file that was wanted.
  const path = (failed ? undefined : call.output) ?? `/tmp/fetch/${randomUUID()}.bin`;
  if (await mask.bytes(bytes)) ctx.warn(`the reply repeats a credential, which is replaced by * in ${path}.`);
  try {
    if (!failed) await assertFree(fs, call);
    await fs.writeFile(path, bytes);
  } catch (error) {
    const message = `${answered}, but its body could not be saved: ${(error as Error).message}`;
    throw error instanceof EnvLimitError ? new EnvLimitError(message, error.limit) : new Error(message);
  }
  if (failed) throw new Error(`${answered}. What it said is in ${path}.`);
  const headers = new Map(Array.from(answer.headers, ([name, value]) => [name, mask.text(value)]));
  const shown = [...headers].filter(([name]) => settings.responseHeaders.includes(name));
  const contentType = headers.get("content-type") ?? null;
  return { path, status, ok, bytes: bytes.length, contentType, headers: Object.fromEntries(shown) };
}

import { codeOf, messageOf } from "../../src/support/errors.js";
import { StoreError } from "../errors.js";
import { backOff } from "../pace.js";

/** On top of the SDK's own, which don't cover a 409, a stall or a download that is cut short. */
const ATTEMPTS = 3;

/** A transfer is given the time that it takes at 128 KB a second, on top of the timeout. */
export const SLOWEST_BYTES_PER_MS = 128;
/** Cloudflare R2 takes one write a second to a key, and answers 429 to more. */
const THROTTLED_WAIT_MS = 1000;
const THROTTLED_ATTEMPTS = 8;

export interface RequestAttempt {
  readonly abortSignal: AbortSignal;
  /** Puts the deadline off, because bytes have arrived. */
  progress(bytes: number): void;
}

export function statusOf(error: unknown): number | undefined {
  return (error as { $metadata?: { httpStatusCode?: number } }).$metadata?.httpStatusCode;
}

export function nameOf(error: unknown): string {
  return (error as Error).name;
}

/** Makes a request that is safe to repeat. An attempt ends after `timeoutMs` of silence, or when it is too slow. */
export async function requestWithRetries<T>(
  action: string,
  { timeoutMs, signal }: { timeoutMs: number; signal?: AbortSignal | undefined },
  send: (attempt: RequestAttempt) => Promise<T>,
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    signal?.throwIfAborted();
    try {
      return await withDeadline(timeoutMs, signal, send);
    } catch (cause) {
      signal?.throwIfAborted();
      const error = explain(action, cause);
      const isThrottled = statusOf(cause) === 429;
      if (error.code !== "unavailable" || attempt >= (isThrottled ? THROTTLED_ATTEMPTS : ATTEMPTS)) throw error;
      if (isThrottled) await new Promise((resume) => setTimeout(resume, THROTTLED_WAIT_MS));
    }
    await backOff(attempt + 2);
  }
}

function withDeadline<T>(
  timeoutMs: number,
  signal: AbortSignal | undefined,
  send: (attempt: RequestAttempt) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  let deadline = performance.now() + timeoutMs;
  return new Promise((resolve, reject) => {
    // Rejects by itself, because the signal doesn't reach the SDK's search for credentials.
    const end = (reason: unknown): void => {
      reject(reason);
      controller.abort();
      stopWatching();
    };
    const timer = setTimeout(() => end(new Error(`no reply for ${Math.round(timeoutMs)} ms`)), timeoutMs);
    const cancel = (): void => end(signal?.reason);
    const stopWatching = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
    };
    const progress = (bytes: number): void => {
      deadline += bytes / SLOWEST_BYTES_PER_MS;
      if (performance.now() > deadline) end(new Error("the reply came too slowly"));
      else timer.refresh();
    };
    signal?.addEventListener("abort", cancel);
    send({ abortSignal: controller.signal, progress }).then(resolve, reject).finally(stopWatching);
  });
}

function explain(action: string, cause: unknown): StoreError {
  const [status, name, text] = [statusOf(cause) ?? 0, nameOf(cause), messageOf(cause) || codeOf(cause)];
  const failure = (code: StoreError["code"], wayOut: string): StoreError =>
    new StoreError(`could not ${action} (${status ? `${status} ${name}: ` : ""}${text}). ${wayOut}`, code, { cause });
  if (name === "NoSuchBucket") return failure("no_bucket", "Create the bucket, or correct its name.");
  if (status === 401 || status === 403 || /Credentials|Token|AccessDenied/.test(name)) {
    const actions = "s3:GetObject, s3:PutObject, s3:DeleteObject and s3:ListBucket";
    return failure("denied", `Check the credentials, and that they allow ${actions}.`);
  }
  const isTransient = status < 300 || status >= 500 || [408, 409, 429].includes(status) || name === "RequestTimeout";
  if (status === 501 || !isTransient || text === "Region is missing") {
    return failure("unsupported", "Check the client's region and endpoint, and that the store has conditional writes.");
  }
  return failure("unavailable", "Check the endpoint and the network, then try again.");
}

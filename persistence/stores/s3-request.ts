import { codeOf, messageOf } from "../../src/support/errors.js";
import { StoreError } from "../errors.js";
import { backOff } from "../pace.js";

/** On top of the SDK's own, which don't cover a 409, a stall or a download that is cut short. */
const ATTEMPTS = 3;

export interface Attempt {
  readonly abortSignal: AbortSignal;
  /** Restarts the clock, because bytes have arrived. */
  progress(): void;
}

export function statusOf(error: unknown): number | undefined {
  return (error as { $metadata?: { httpStatusCode?: number } }).$metadata?.httpStatusCode;
}

export function nameOf(error: unknown): string {
  return (error as Error).name;
}

/** Makes a request that is safe to repeat, giving up on each attempt after `timeoutMs` of silence. */
export async function request<T>(
  action: string,
  timeoutMs: number,
  send: (attempt: Attempt) => Promise<T>,
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await withTimeout(timeoutMs, send);
    } catch (cause) {
      const error = explain(action, cause);
      if (error.code !== "unavailable" || attempt === ATTEMPTS) throw error;
    }
    await backOff(attempt + 2);
  }
}

function withTimeout<T>(timeoutMs: number, send: (attempt: Attempt) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  return new Promise((resolve, reject) => {
    // Rejects by itself, because the signal doesn't reach the SDK's search for credentials.
    const timer = setTimeout(() => {
      reject(new Error(`no reply for ${Math.round(timeoutMs)} ms`));
      controller.abort();
    }, timeoutMs);
    send({ abortSignal: controller.signal, progress: () => timer.refresh() })
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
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

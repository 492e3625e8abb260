import { codeOf } from "../src/vfs/errors.js";

export type StoreErrorCode =
  | "denied"
  | "no_bucket"
  | "unavailable"
  | "unsupported"
  | "damaged"
  | "newer_format"
  | "collected"
  | "deleted"
  | "exists";

/**
 * A store or a stored workspace can't be used as asked. Branch on `code`.
 *
 * @example if (error instanceof StoreError && error.code === "unavailable") await tryLater();
 */
export class StoreError extends Error {
  override name = "StoreError";
  readonly code: StoreErrorCode;

  constructor(message: string, code: StoreErrorCode, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function damaged(key: string, how: string, cause?: unknown): StoreError {
  const wayOut = "Put that object back from a backup, or restore a version that doesn't need it.";
  return new StoreError(`the stored object ${key} is damaged: ${how}. ${wayOut}`, "damaged", { cause });
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes(codeOf(error) as string);
}

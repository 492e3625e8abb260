import { codeOf, messageOf, WorkbenchError } from "../src/support/errors.js";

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
export class StoreError extends WorkbenchError {
  override name = "StoreError";
  readonly code: StoreErrorCode;

  constructor(message: string, code: StoreErrorCode, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function damagedObject(key: string, how: string, cause?: unknown): StoreError {
  const wayOut = "Put that object back from a backup.";
  return new StoreError(`the stored object ${key} is damaged: ${how}. ${wayOut}`, "damaged", { cause });
}

/** A pack that isn't there. That is collection's doing, unless the latest version needs it. */
export class MissingPack extends StoreError {
  private readonly key: string;

  constructor(key: string) {
    const why = "A collection removed it while this process held a version that was past the retention.";
    super(`the stored object ${key} is missing. ${why} Open the workspace again.`, "collected");
    this.key = key;
  }

  asDamage(): StoreError {
    return damagedObject(this.key, "it is missing");
  }
}

/** A disk with no room. */
export class StoreFull extends StoreError {
  constructor(message: string, options?: ErrorOptions) {
    super(message, "unavailable", options);
  }
}

/** For a failure in the background, which has no caller to throw to. */
export function warnOfFailure(what: string, error: unknown): void {
  process.emitWarning(`${what}: ${messageOf(error)}`, "WorkbenchWarning");
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes(codeOf(error) as string);
}

/** For work that can do without a stored object which is damaged or gone. */
export function unlessDamaged(error: unknown): undefined {
  if (!hasCode(error, "damaged", "collected")) throw error;
}

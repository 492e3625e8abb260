import { messageOf, WorkbenchError } from "../support/errors.js";
import { firstFew } from "../support/wording.js";

/** Enough names to act on, in a message that stays short. */
const MOST_NAMED = 20;

/** A change set failed part-way, on storage that can't take it back. */
export class PartialWriteError extends WorkbenchError {
  override name = "PartialWriteError";
  /** The paths that were changed before the failure. */
  readonly landed: readonly string[];

  constructor(landed: readonly string[], cause: unknown) {
    const named = firstFew(landed, MOST_NAMED);
    super(`${messageOf(cause)}. These changes had already landed: ${named}. The rest did not.`, { cause });
    this.landed = landed;
  }
}

/** What to throw for a failure after these paths were changed. */
export function failureAfter(landed: readonly string[], error: unknown): unknown {
  if (landed.length === 0) return error;
  return new PartialWriteError(landed, error instanceof PartialWriteError ? error.cause : error);
}

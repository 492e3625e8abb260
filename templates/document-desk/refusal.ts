// The library's errors are written for a model. These say the same to a person, with a step that they can take.
import { EnvLimitError, PathError } from "foundry-workbench";
import { StoreError } from "foundry-workbench/persistence";

export const MIB = 1024 * 1024;
export const UNSAVED = "Your latest changes could not be saved. Check that the disk has room: the desk keeps trying.";
export const FULL = "The desk has no room for this. Delete some files under Files, or add fewer at a time.";

/** A request that the desk turns down, with the HTTP status for it. The page shows the message. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function refusalFor(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof EnvLimitError) return new Refusal(413, FULL);
  if (error instanceof PathError)
    return new Refusal(404, "That file is no longer among your files. Look for it under History.");
  if (error instanceof RangeError) return new Refusal(404, "That version is no longer kept. Pick a later one.");
  console.error(error);
  if (error instanceof StoreError)
    return new Refusal(500, "The desk can't read or save its files. Check the disk, and see its terminal for why.");
  return new Refusal(500, "Something went wrong. Try again, and see the desk's terminal for why.");
}

/** Why a turn failed. Providers' clients put the HTTP status on their errors. */
export function whyTurnFailed(error: unknown): string {
  if (error instanceof StoreError) return UNSAVED;
  const { status = 0, message } = error as Error & { status?: number };
  console.error(`The turn failed: ${message}`);
  if (status === 401 || status === 403) return "The provider refused the API key. Correct it, and restart the desk.";
  if (status === 404) return "The provider doesn't know this model. Correct WORKBENCH_MODEL, and restart the desk.";
  if (status === 402 || status === 429) return "The provider's limit or your credit is used up. Ask again later.";
  if (status >= 500) return "The provider has a fault. Ask again in a moment.";
  if (status >= 400) return "The provider refused the request. See the desk's terminal for why.";
  return "The model gave no answer. Check your connection and ask again, or see the desk's terminal for why.";
}

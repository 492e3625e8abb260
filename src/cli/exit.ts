import { CommanderError } from "commander";
import { StoreError } from "foundry-workbench/persistence";
import { WorkbenchError } from "../support/errors.js";

export const EXIT = { done: 0, failed: 1, usage: 2, store: 3, interrupted: 130 } as const;

/** The command was typed wrongly, in a way that the parser can't see. */
export class UsageError extends WorkbenchError {
  override name = "UsageError";
}

export function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
  if (error instanceof UsageError) return EXIT.usage;
  return error instanceof StoreError ? EXIT.store : EXIT.failed;
}

/** Aborts at the first Ctrl-C or SIGTERM, so that work can be stopped and saved. A second one ends the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  const stop = (): void => {
    process.off("SIGINT", stop).off("SIGTERM", stop);
    controller.abort();
  };
  process.on("SIGINT", stop).on("SIGTERM", stop);
  return controller.signal;
}

import { WorkbenchError } from "../support/errors.js";

const MIB = 1024 * 1024;

export interface Limits {
  runTimeoutMs: number;
  /** The files in the tree, together. Undo data and checkpoints have budgets of their own, of this size. */
  maxVfsBytes: number;
  maxFileBytes: number;
  /** The largest file that a call may hold in memory. A larger one can only be streamed. */
  maxWholeFileBytes: number;
  /** Files and directories, together. Without it, empty files could fill the host's memory. */
  maxEntries: number;
  maxToolResponseBytes: number;
  maxToolResponseLines: number;
  maxVersionsPerFile: number;
  /** Runs kept in the run log. */
  maxHistoryLines: number;
}

/** For a tree that is held in memory. */
export const DEFAULT_LIMITS: Readonly<Limits> = Object.freeze({
  runTimeoutMs: 30_000,
  maxVfsBytes: 128 * MIB,
  maxFileBytes: 32 * MIB,
  maxWholeFileBytes: 256 * MIB,
  maxEntries: 200_000,
  maxToolResponseBytes: 8192,
  maxToolResponseLines: 200,
  maxVersionsPerFile: 10,
  maxHistoryLines: 5000,
});

/** A tree in a store holds more, since large files stream. Whoever sets `maxFileBytes` means to read such files, too. */
export function defaultLimits({ maxFileBytes }: Partial<Limits>, isInStore: boolean): Limits {
  const asked = Math.max(Number(maxFileBytes) || 0, DEFAULT_LIMITS.maxFileBytes);
  const { maxWholeFileBytes } = DEFAULT_LIMITS;
  if (!isInStore) return { ...DEFAULT_LIMITS, maxWholeFileBytes: Math.max(asked, maxWholeFileBytes) };
  const stored = { maxVfsBytes: 16 * 1024 * MIB, maxFileBytes: 2 * 1024 * MIB };
  return { ...DEFAULT_LIMITS, ...stored, maxWholeFileBytes: Math.min(asked, maxWholeFileBytes) };
}

/** An operation would pass a limit. `limit` is the option's name. */
export class EnvLimitError extends WorkbenchError {
  override name = "EnvLimitError";
  readonly limit: string;

  constructor(message: string, limit: string) {
    super(message);
    this.limit = limit;
  }
}

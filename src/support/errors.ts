export type PathErrorCode =
  "invalid_path" | "not_found" | "is_directory" | "not_directory" | "not_text" | "access_denied" | "changed";

/** What every error class of ours extends. A wrong argument is a plain `TypeError` or `RangeError`. */
export class WorkbenchError extends Error {}

/** A path that can't be used as asked. Branch on `code`. */
export class PathError extends WorkbenchError {
  override name = "PathError";
  readonly code: PathErrorCode;

  constructor(message: string, code: PathErrorCode = "invalid_path", options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** A rule, zone or read-only mount refuses the operation. */
export class AccessError extends PathError {
  override name = "AccessError";

  constructor(message: string) {
    super(message, "access_denied");
  }
}

export function notFound(path: string): PathError {
  return new PathError(`no such file or directory: ${path}`, "not_found");
}

export function isDirectory(path: string): PathError {
  return new PathError(`${path} is a directory, not a file`, "is_directory");
}

export function notDirectory(path: string): PathError {
  return new PathError(`${path} is a file, not a directory`, "not_directory");
}

export function bookkeepingOnly(path: string): AccessError {
  return new AccessError(`${path} is read-only: it is kept for bookkeeping`);
}

/** The `code` of anything thrown, from any realm or library. */
export function codeOf(error: unknown): unknown {
  return (error as { code?: unknown } | null | undefined)?.code;
}

/** The text of anything thrown, from any realm. */
export function messageOf(error: unknown): string {
  const message = (error as { message?: unknown } | null | undefined)?.message;
  return typeof message === "string" ? message : String(error);
}

import { posix } from "node:path";

export function reasonOf(cause: unknown): unknown {
  return cause instanceof RangeError
    ? "its contents don't match their recorded sizes"
    : ((cause as Error).message ?? cause);
}

/** The error for a file that can't be read. */
export function damaged(path: string, cause: unknown): Error {
  return new Error(`${path} is damaged: ${reasonOf(cause)}. Ask for a fresh copy, or make it again.`, { cause });
}

export function passwordNeeded(path: string): Error {
  const call = `unlock(${JSON.stringify(path)}, "/tmp/unlocked${posix.extname(path)}", { password })`;
  return new Error(`${path} is encrypted and needs a password. Ask for it, call ${call} and open that copy.`);
}

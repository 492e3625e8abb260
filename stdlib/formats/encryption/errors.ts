import { WorkbenchError } from "../../../src/support/errors.js";

/** A fault that already names its file and cause, as against a parser's. */
export class UnlockError extends WorkbenchError {}

export function wrongPassword(path: string): UnlockError {
  return new UnlockError(`the password is wrong for ${path}. It is case-sensitive; ask for it again, don't guess.`);
}

export function notEncrypted(path: string): UnlockError {
  return new UnlockError(`${path} is not encrypted, so it needs no password. Open it as it is.`);
}

export function unsupported(path: string, scheme: string): UnlockError {
  return new UnlockError(`${path} is protected by ${scheme}, which can't be unlocked here. Ask for a copy without it.`);
}

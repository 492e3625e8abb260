import { mkdir, open } from "node:fs/promises";
import { dirname } from "node:path";
import { hasCode } from "../errors.js";

/** Tenants' files are for the account that runs the host. */
const FILE_MODE = 0o600;
const DIRECTORY_MODE = 0o700;

export async function writeSynced(path: string, bytes: Uint8Array | string): Promise<void> {
  const file = await open(path, "wx", FILE_MODE);
  try {
    await file.writeFile(bytes);
    await file.sync();
  } finally {
    await file.close();
  }
}

/** Makes the names in a directory durable. Windows has no such call. */
export async function syncDirectory(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const directory = await open(path, "r");
  try {
    await directory.sync();
  } finally {
    await directory.close();
  }
}

export async function makeDirectorySynced(path: string): Promise<void> {
  const first = await mkdir(path, { recursive: true, mode: DIRECTORY_MODE });
  if (first === undefined) return;
  for (let made = path; made.length >= first.length; made = dirname(made)) await syncDirectory(dirname(made));
}

/** The result, or `null` if nothing is at the path. */
export function unlessAbsent<T>(operation: Promise<T>): Promise<T | null> {
  return operation.catch((error: unknown) => {
    if (hasCode(error, "ENOENT")) return null;
    throw error;
  });
}

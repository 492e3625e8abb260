import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const TIMEOUT_MS = 100_000;
const MOST_OUTPUT_BYTES = 64 * 2 ** 20;
const PACKAGES = { pdftotext: "Poppler (poppler-utils)", soffice: "LibreOffice" };

/** The fault is the machine's, so it must not count against the answer. */
export class MissingProgramError extends Error {}

export async function runProgram(program: keyof typeof PACKAGES, args: string[]): Promise<string> {
  try {
    return (await promisify(execFile)(program, args, { timeout: TIMEOUT_MS, maxBuffer: MOST_OUTPUT_BYTES })).stdout;
  } catch (cause) {
    const { code, stderr } = cause as { code?: unknown; stderr?: string };
    if (code === "ENOENT") {
      throw new MissingProgramError(
        `Grading needs ${program}, which is not on the PATH. Install ${PACKAGES[program]}.`,
      );
    }
    throw new Error(stderr?.trim().split("\n").at(-1) || `${program} did not finish`, { cause });
  }
}

/** Lends `use` the bytes as a file, in a folder of its own. */
export async function withFile<Result>(
  name: string,
  bytes: Uint8Array,
  use: (path: string, dir: string) => Promise<Result>,
): Promise<Result> {
  const dir = await mkdtemp(join(tmpdir(), "analyst-desk-"));
  try {
    await writeFile(join(dir, name), bytes);
    return await use(join(dir, name), dir);
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

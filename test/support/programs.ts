import { spawnSync } from "node:child_process";
import type { TestContext } from "vitest";

/** Skips the test, naming the program, unless each one is on the PATH. */
export function needs(context: TestContext, ...programs: string[]) {
  for (const program of programs) {
    if (spawnSync("sh", ["-c", 'command -v "$0"', program]).status !== 0) context.skip(`needs ${program}`);
  }
}

// What the soak's module offloads.
import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** Goes by way of a file, so that two calls in one folder would get each other's text. */
export async function sign(text, waitMs) {
  const file = join(tmpdir(), "work");
  writeFileSync(file, text);
  await sleep(waitMs);
  return `${readFileSync(file, "utf8")} signed`;
}

export function spin() {
  spawn("sleep", ["60"], { stdio: "ignore" });
  for (;;);
}

export function hoard() {
  for (const kept = []; ; ) kept.push(Buffer.alloc(1e7, 1));
}

// Starts the host, and checks from outside that it ends by itself and leaves nothing.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { listProcesses } from "../support/processes.js";

/** For the host to exit once its work is done, and then for its processes to follow it. */
const LEAVING_MS = 5000;
const MAX_FAILURES = 20;
/** Left to itself, Node 24 doubles its young generation at any time, up to a size that would pass for a leak. */
const HOST_FLAGS = ["--expose-gc", "--max-semi-space-size=8"];

/** Resolves to the failures, each `{ check, text }`. */
export async function soak(settings, say) {
  const root = mkdtempSync(join(tmpdir(), "workbench-soak-"));
  const temporary = join(root, "tmp");
  mkdirSync(temporary);
  const file = fileURLToPath(new URL("./host.js", import.meta.url));
  const host = spawn(
    process.execPath,
    [...HOST_FLAGS, file, JSON.stringify({ ...settings, dir: join(root, "store") })],
    {
      env: { ...process.env, TMPDIR: temporary },
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  const clearUp = () => {
    host.kill("SIGKILL");
    rmSync(root, { recursive: true, force: true, maxRetries: 3 });
  };
  process.on("exit", clearUp);

  const failures = [];
  const stop = (check, text) => {
    failures.push({ check, text });
    host.kill("SIGKILL");
  };
  // Each process that the host starts leads a group. An empty one is forgotten, since its number may be used again.
  const groups = new Set();
  const survivors = () => {
    const alive = listProcesses().filter(({ group }) => groups.has(group));
    for (const group of groups) if (!alive.some((each) => each.group === group)) groups.delete(group);
    return alive;
  };
  const pruning = setInterval(survivors, 2000);
  let deadline = setTimeout(stop, settings.minutes * 60_000, "time", `it took over ${settings.minutes} min`);
  let done = false;
  createInterface(host.stdout).on("line", (line) => {
    const report = JSON.parse(line);
    if (report.say) say(report.say);
    else if (report.started) groups.add(report.started);
    else if (report.failure && failures.length < MAX_FAILURES) failures.push(report.failure);
    else if (report.done) {
      done = true;
      clearTimeout(deadline);
      deadline = setTimeout(stop, LEAVING_MS, "exit", `the host was still there ${LEAVING_MS} ms after its work`);
    }
  });
  const [code, signal] = await once(host, "close");
  clearTimeout(deadline);
  clearInterval(pruning);
  if (!host.killed && (code !== 0 || !done)) {
    failures.push({
      check: "exit",
      text: `the host ended ${done ? "badly" : "early"}, with ${signal ?? `code ${code}`}`,
    });
  }

  const until = performance.now() + LEAVING_MS;
  while (survivors().length + readdirSync(temporary).length > 0 && performance.now() < until) await sleep(50);
  for (const { pid, command } of survivors()) {
    failures.push({ check: "processes", text: `${pid} outlived the host: ${command}` });
    process.kill(pid, "SIGKILL");
  }
  const left = readdirSync(temporary);
  if (left.length > 0) failures.push({ check: "folders", text: `left in the temporary folder: ${left.join(", ")}` });
  process.off("exit", clearUp);
  clearUp();
  return failures;
}

// The processes that this host starts, and no others.
import { subscribe } from "node:diagnostics_channel";
import { report } from "./report.js";

const live = new Set();
export const tally = { started: 0, killed: 0 };

subscribe("child_process", ({ process: child }) => {
  child.once("spawn", () => {
    live.add(child);
    tally.started++;
    report({ started: child.pid });
  });
  child.once("exit", () => live.delete(child));
});

const ENTRIES = { runner: "runner/main.js", offload: "offload-main.offload.js" };

/** Kills every runner or offload process that serves one `memoryMb`. */
export function killAll(kind, memoryMb) {
  for (const child of live) {
    if (child.spawnargs.join(" ").includes(`${ENTRIES[kind]} ${memoryMb} `) && child.kill("SIGKILL")) tally.killed++;
  }
}

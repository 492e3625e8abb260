import { execFileSync } from "node:child_process";

/** Live processes. One that has ended stays listed until something reaps it. */
export function listProcesses() {
  return execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,pgid=,rss=,stat=,args="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([pid, , , , state]) => pid && !state.startsWith("Z"))
    .map(([pid, parent, group, kilobytes, , ...args]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      residentMb: Number(kilobytes) / 1024,
      command: args.join(" "),
    }));
}

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

interface Listed {
  pid: number;
  parent: number;
  group: number;
}

/** Signals a process, or with a negative id a group, that may have gone already. */
export function kill(pid: number, signal: NodeJS.Signals = "SIGKILL"): void {
  try {
    process.kill(pid, signal);
  } catch {}
}

/** What this process has started, at any remove, and the orphans left in its group or in a group of theirs. */
export function descendants(): number[] {
  const family = new Set([process.pid]);
  const all = listProcesses();
  for (let known = 0; known < family.size; ) {
    known = family.size;
    for (const { pid, parent, group } of all) if (family.has(parent) || family.has(group)) family.add(pid);
  }
  family.delete(process.pid);
  return [...family];
}

/** The memory that a process shares with no file, where the system tells: on Linux. */
export function privateBytes(pid: number): number {
  return Number(/^RssAnon:\s*(\d+)/m.exec(readProc(`${pid}/status`))?.[1] ?? 0) * 1024;
}

function listProcesses(): Listed[] {
  const listed = (pid?: string, parent?: string, group?: string): Listed => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
  });
  if (process.platform === "win32") return [];
  if (process.platform !== "linux") {
    const table = execFileSync("/bin/ps", ["-A", "-o", "pid=,ppid=,pgid="], { encoding: "utf8" });
    return table.split("\n").map((line) => listed(...line.trim().split(/\s+/)));
  }
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => {
      // The program's name comes first, in brackets, and may hold anything.
      const stat = readProc(`${pid}/stat`);
      const [, parent, group] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      return listed(pid, parent, group);
    });
}

function readProc(file: string): string {
  try {
    return readFileSync(`/proc/${file}`, "utf8");
  } catch {
    return "";
  }
}

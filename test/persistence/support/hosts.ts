import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

const HOST = fileURLToPath(new URL("./host.js", import.meta.url));

/** Starts `host.js` in one of its roles. `said` has the words of each line that it prints. */
export function startHost(role, place, id, name, env = process.env) {
  const child = spawn(process.execPath, [HOST, role, JSON.stringify(place.spec), id, String(name)], { env });
  onTestFinished(() => void child.kill("SIGKILL"));
  const said: string[][] = [];
  const lines = createInterface(child.stdout).on("line", (line) => said.push(line.split(" ")));
  const ended = Promise.all([once(child, "close"), text(child.stderr)]).then(([[code], stderr]) => ({ code, stderr }));
  return { child, said, ended, started: Promise.race([once(lines, "line"), ended]) };
}

// Sends an agent two messages, each in a process of its own, as Foundry would.
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { commandLine } from "./command-line.js";
import type { Job } from "./job.js";
import { writeSamples } from "./samples.js";

/** glove-core comes before the TypeScript loader, which would spend seconds on its thousand modules. */
const START_MESSAGE = [
  ...["--import", import.meta.resolve("glove-core"), ...process.execArgv],
  fileURLToPath(import.meta.resolve("./message.js")),
];

const { files, out, options } = commandLine();
const dir = out ?? resolve(".workbench", `first-brief-${new Date().toISOString().replace(/\D/g, "")}`);
mkdirSync(dir, { recursive: true });
const [first = "", second = first] = files.length > 0 ? files : await writeSamples(dir);

const requests = [
  {
    file: first,
    text: "Write me a one-page PDF brief on this table, with its totals. Keep the script: there will be more of these.",
  },
  {
    file: second,
    text: second === first ? "The same brief once more, please." : "The same brief for this one, please.",
  },
];
const delivered: string[] = [];
for (const [index, request] of requests.entries()) {
  const job: Job = {
    ...request,
    number: index + 1,
    store: join(dir, "store"),
    outbox: join(dir, `message-${index + 1}`),
    options,
  };
  const { status, output } = spawnSync(process.execPath, [...START_MESSAGE, JSON.stringify(job)], {
    stdio: ["ignore", "inherit", "inherit", "pipe"],
  });
  const paths = String(output[3] ?? "")
    .split("\n")
    .filter(Boolean);
  if (status !== 0 || paths.length === 0) {
    console.error("\nNothing was delivered. `npm start -- --help` lists the options.");
    process.exit(1);
  }
  delivered.push(...paths);
}
console.log(`\nThe PDFs:\n${delivered.map((path) => `  ${path}`).join("\n")}`);

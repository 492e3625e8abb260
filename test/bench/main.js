// npm run bench -- [ROW...] [--tries N] [--no-large] [--no-peer]
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { HEADING, lineOf } from "./report.js";
import { ROWS } from "./rows.js";
import { PEER_DIR, range } from "./tools.js";

const options = {
  tries: { type: "string", default: "3" },
  "no-large": { type: "boolean" },
  "no-peer": { type: "boolean" },
};
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const unknown = positionals.find((name) => !(name in ROWS));
if (unknown) throw new Error(`there is no row ${unknown}. There are: ${Object.keys(ROWS).join(", ")}`);

// just-bash is 90 MB, so it is installed for the benchmark alone.
if (!values["no-peer"] && !existsSync(join(PEER_DIR, "node_modules"))) {
  mkdirSync(PEER_DIR, { recursive: true });
  execFileSync("npm", ["install", "--prefix", PEER_DIR, "--ignore-scripts", "--omit=optional", "just-bash@3.6"], {
    stdio: "inherit",
  });
}

const cache = mkdtempSync(join(tmpdir(), "workbench-bench-"));
process.on("exit", () => rmSync(cache, { recursive: true, force: true }));

function measure(name, side, scale) {
  const dir = mkdtempSync(join(cache, "try-"));
  const heap = scale > 1 ? ["--max-old-space-size=12000"] : [];
  const args = [
    "--expose-gc",
    ...heap,
    fileURLToPath(new URL("./measure.js", import.meta.url)),
    JSON.stringify({ name, side, scale, dir, cache }),
  ];
  // Extra certificates would add 90 ms to every start.
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    encoding: "utf8",
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
  });
  rmSync(dir, { recursive: true });
  if (status === 0) return JSON.parse(stdout);
  console.error(`${name}, ${side}: ${/^\w*Error.*/m.exec(stderr)?.[0] ?? stderr}`);
  if (side !== "justBash") process.exitCode = 1;
  return { value: Number.NaN };
}

function report(name, row, scale) {
  if (row.prepare) measure(name, "prepare", scale);
  const sides = ["ours", "plain", "justBash"].filter(
    (side) => row[side] && (side !== "justBash" || (scale === 1 && !values["no-peer"])),
  );
  // The sides take turns, so that a change in the machine's load falls on all of them.
  const rounds = range(scale > 1 ? 1 : Number(values.tries)).map(() => sides.map((side) => measure(name, side, scale)));
  const tries = Object.fromEntries(sides.map((side, index) => [side, rounds.map((round) => round[index])]));
  console.log(lineOf(row, scale, tries));
}

const machine = `Node ${process.version}, ${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}`;
console.log(`${machine}, medians of ${values.tries} (one try at × 10), in ms\n\n${HEADING}`);
for (const [name, row] of Object.entries(ROWS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  for (const scale of row.scales && !values["no-large"] ? [1, 10] : [1]) report(name, row, scale);
}

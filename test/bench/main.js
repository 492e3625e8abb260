// npm run bench -- [ROW...] [--tries N] [--large] [--no-peer]
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { ROWS } from "./rows.js";
import { median, PEER_DIR, range } from "./tools.js";

const options = { tries: { type: "string", default: "5" }, large: { type: "boolean" }, "no-peer": { type: "boolean" } };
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
  if (side === "ours") process.exitCode = 1;
  return { value: Number.NaN };
}

const shown = (value) =>
  value === undefined ? "" : Number.isNaN(value) ? "fails" : Number(value.toPrecision(3)).toLocaleString("en");

function report(name, row, scale) {
  if (row.prepare) measure(name, "prepare", scale);
  const sides = ["ours", "plain", "justBash"].filter(
    (side) => row[side] && (side !== "justBash" || (scale === 1 && !values["no-peer"])),
  );
  // The sides take turns, so that a change in the machine's load falls on all of them.
  const rounds = range(Number(values.tries)).map(() =>
    Object.fromEntries(sides.map((side) => [side, measure(name, side, scale)])),
  );
  const figure = (side, key = "value") => {
    if (!sides.includes(side)) return undefined;
    const finished = rounds.map((round) => round[side]).filter(({ value }) => !Number.isNaN(value));
    return finished.length > 0 ? median(finished.map((figures) => figures[key])) : Number.NaN;
  };
  const { against, ratio, most, of } = row.target;
  const got = against ? figure("ours") / (figure(against) ?? Number.NaN) : figure("ours", of);
  const verdict = Number.isNaN(got)
    ? "not measured"
    : `${against ? `${shown(got)}×, ` : ""}${got <= (ratio ?? most) ? "met" : "**missed**"}`;
  const title = `${row.title}${scale > 1 ? `, × ${scale}` : ""}${row.unit ? ` (${row.unit})` : ""}`;
  const target = against ? `${shown(ratio)}× ${against === "plain" ? "plain" : "just-bash"}` : shown(most);
  const cells = [title, ...["ours", "plain", "justBash"].map((side) => shown(figure(side))), target, verdict];
  console.log(`| ${[...cells, shown(figure("ours", "stallMs")), shown(figure("ours", "memoryMb"))].join(" | ")} |`);
}

console.log(
  `Node ${process.version}, ${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}, medians of ${values.tries}, in ms\n`,
);
console.log("| Work | Ours | Plain | just-bash | Target | Result | Longest stall | Peak MB |");
console.log(`|${" --- |".repeat(8)}`);
for (const [name, row] of Object.entries(ROWS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  for (const scale of values.large && row.scales ? [1, 10] : [1]) report(name, row, scale);
}

// npm run soak -- [--seed N] [--tenants N] [--operations N] [--minutes N] [--no-fuzz] [--fault NAME|all]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { FAULTS } from "./faults.js";
import { soak } from "./supervise.js";

const FUZZ_HEAP_MB = 1024;
/** Enough for every planted fault to show. */
const SMALL = { tenants: 4, operations: 30 };

const { values } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    tenants: { type: "string", default: "200" },
    operations: { type: "string", default: "5000" },
    minutes: { type: "string", default: "5" },
    "no-fuzz": { type: "boolean" },
    fault: { type: "string" },
  },
});
const settings = Object.fromEntries(
  ["seed", "tenants", "operations", "minutes"].map((name) => {
    if (!/^[1-9]\d{0,8}$/.test(values[name])) throw new Error(`--${name} takes a whole number, got ${values[name]}`);
    return [name, Number(values[name])];
  }),
);
if (![undefined, "all", ...Object.keys(FAULTS)].includes(values.fault)) {
  throw new Error(`there is no fault ${values.fault}. There are: all, ${Object.keys(FAULTS).join(", ")}`);
}
// So that the handlers of "exit" clear up.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

async function fuzz({ seed, minutes }) {
  const root = new URL("../../", import.meta.url);
  const vitest = spawn(process.execPath, ["node_modules/vitest/vitest.mjs", "run", "fuzz.test.ts"], {
    cwd: fileURLToPath(root),
    env: {
      ...process.env,
      WORKBENCH_LONG_TESTS: "1",
      FUZZ_SEED: `${seed}`,
      NODE_OPTIONS: `--max-old-space-size=${FUZZ_HEAP_MB}`,
    },
    stdio: ["ignore", "inherit", "inherit"],
    // A parser that hangs takes its worker with it, so the whole group has to be ended.
    detached: true,
  });
  const end = () => process.kill(-vitest.pid, "SIGKILL");
  const timer = setTimeout(end, minutes * 60_000);
  process.on("exit", end);
  const [code] = await once(vitest, "exit");
  process.off("exit", end);
  clearTimeout(timer);
  if (code === 0) return [];
  return [{ check: "fuzz", text: code === null ? `the fuzz tests were stopped (cap: ${minutes} min)` : "see above" }];
}

async function proveChecks() {
  const failures = [];
  for (const [fault, { check, what }] of Object.entries(FAULTS)) {
    const found = (await soak({ ...settings, ...SMALL, fault }, () => {})).find((failure) => failure.check === check);
    if (found) console.log(`caught ${what}\n  ${check}: ${found.text}`);
    else failures.push({ check: "proof", text: `the check "${check}" missed ${what}` });
  }
  return failures;
}

function show(failures) {
  for (const { check, text } of failures) console.error(`FAILED ${check}: ${text}`);
  return failures;
}

const began = performance.now();
const { fault } = values;
const failures = fault === "all" ? await proveChecks() : await soak({ ...settings, fault }, console.log);
show(failures);
if (!fault && !values["no-fuzz"]) failures.push(...show(await fuzz(settings)));
const seconds = Math.round((performance.now() - began) / 1000);
console.log(`The soak ${failures.length > 0 ? "failed" : "passed"} in ${seconds} s, with seed ${settings.seed}.`);
process.exitCode = failures.length > 0 ? 1 : 0;

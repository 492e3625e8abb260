import { createWorkingEnvironment, defineAdapter } from "foundry-workbench";
import { onTestFinished } from "vitest";
import { listProcesses } from "../support/processes.js";

/** `env:probe`, whose functions are whatever the test gives. */
export function probe(bindings, extra = {}) {
  const create = typeof bindings === "function" ? bindings : () => bindings;
  return defineAdapter({ name: "probe", description: "For tests.", types: "export {};", create, ...extra });
}

/** An environment that closes with the test. `run` takes the body of a default export, which starts on line 2. */
export async function sandbox(options: any = {}) {
  const env = await createWorkingEnvironment({ ...options, limits: { runTimeoutMs: 100_000, ...options.limits } });
  onTestFinished(() => env.close());
  const imports = `import fs from "env:fs"; ${options.stdlib ? 'import probe from "env:probe";' : ""}`;
  let count = 0;
  const run = async (body: string, runOptions = {}): Promise<any> => {
    const path = `/scripts/s${++count}.js`;
    await env.fs.writeFile(path, `${imports} export default async function main(args) {\n${body}\n}`);
    return env.runScript(path, {}, runOptions);
  };
  const result = async (body: string) => {
    const outcome = await run(body);
    if (!outcome.ok) throw new Error(outcome.error);
    return outcome.result;
  };
  return { env, run, result };
}

export function gate() {
  let open: (value?: unknown) => void = () => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/** A run that has started and waits inside an adapter call until it is released. */
export async function bystander(execution, { repeatable = true } = {}) {
  const [entered, released] = [gate(), gate()];
  const wait = () => {
    entered.open();
    return released.opened;
  };
  const { env, run } = await sandbox({ execution, stdlib: [probe({ wait }, { repeatable })] });
  const outcome = run(`
    console.log("began");
    await fs.appendFile("/out/log.txt", "once");
    await probe.wait();
    return "unharmed";`);
  await entered.opened;
  return { env, outcome, release: released.open };
}

export const isAlive = (pid: number) => listProcesses().some((each) => each.pid === pid);

/** The runners that `host` has started for one `memoryMb`. */
export function runnersOf(memoryMb: number, host = process.pid) {
  return listProcesses()
    .filter(({ parent, command }) => parent === host && command.includes(`main.js ${memoryMb} `))
    .map(({ pid }) => pid);
}

export const EVENTUALLY = { timeout: 60_000, interval: 50 };

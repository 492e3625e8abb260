import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { needs } from "../support/programs.js";
import { tempDir } from "../support/temp.js";
import { EVENTUALLY, isAlive, runnersOf, sandbox } from "./support.js";

function startHost(body: string, flags: string[] = []) {
  const file = fileURLToPath(new URL("./fixtures/host.js", import.meta.url));
  const host = spawn(process.execPath, [...flags, file, body], {
    env: { ...process.env, NODE_OPTIONS: flags.join(" ") || "--no-deprecation", SOME_API_KEY: "secret" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void host.kill("SIGKILL"));
  return host;
}

test("a host started with --import tsx runs a script, exits by itself, and leaves nothing", async (context) => {
  needs(context, "ps");
  const host = startHost(`return call("about");`, ["--import", "tsx"]);
  const [output, [code]] = await Promise.all([text(host.stdout), once(host, "exit")]);
  expect(code).toBe(0);
  const { pid, folder } = JSON.parse(output);
  await expect.poll(() => [isAlive(pid), existsSync(folder)], EVENTUALLY).toEqual([false, false]);
});

test("a killed host takes its runner, offload process, children and files with it", async (context) => {
  needs(context, "ps", "sleep");
  const report = join(tempDir(), "report.json");
  const host = startHost(`
    call("misbehave", ${JSON.stringify(report)}, "spin");
    Array.prototype.indexOf.call({ length: 2 ** 53 - 1 }, 1);`);
  await expect.poll(() => existsSync(report), EVENTUALLY).toBe(true);
  const runners = runnersOf(70, host.pid);
  expect(runners).toHaveLength(1);
  if (process.platform === "linux") expect(readFileSync(`/proc/${runners[0]}/environ`, "utf8")).toBe("TZ=UTC\0");

  host.kill("SIGKILL");
  const { folder, pids } = JSON.parse(readFileSync(report, "utf8"));
  await expect.poll(() => [existsSync(folder), [...runners, ...pids].filter(isAlive)], EVENTUALLY).toEqual([false, []]);
});

test("the runner starts from a symlinked folder with an awkward name, as pnpm installs it", () => {
  const root = tempDir();
  const real = join(root, "a store, v1", "package");
  cpSync(fileURLToPath(new URL("../../dist", import.meta.url)), real, {
    recursive: true,
    filter: (path) => !/dist.(libraries|fonts|types|cli|motion)|\.offload\.js$/.test(path),
  });
  writeFileSync(join(real, "package.json"), '{ "type": "module" }');
  symlinkSync(real, join(root, "link"));
  const program = `
    const env = await (await import("./link/index.js")).createWorkingEnvironment();
    await env.fs.writeFile("/scripts/a.js", "export default () => Buffer.from('ran').toString();");
    const { result, error } = await env.runScript("/scripts/a.js");
    console.log(error ?? result);`;
  const flags = ["--preserve-symlinks", "--input-type=module", "-e", program];
  expect(execFileSync(process.execPath, flags, { cwd: root, encoding: "utf8" })).toBe("ran\n");
});

test("environments share one runner, which goes when idle and comes back when needed", async (context) => {
  needs(context, "ps");
  const execution = { memoryMb: 71, idleTimeoutMs: 500 };
  const [first] = await Promise.all([sandbox({ execution }), sandbox({ execution }), sandbox({ execution })]);
  expect(runnersOf(71).length).toBeLessThanOrEqual(1);
  expect(await first.result("return 1;")).toBe(1);
  await expect.poll(() => runnersOf(71), EVENTUALLY).toEqual([]);
  expect(await first.result("return 2;")).toBe(2);
});

test("a runner that is not ready in time fails the run by name", async () => {
  const { run } = await sandbox({ execution: { memoryMb: 72, readyTimeoutMs: 1, idleTimeoutMs: 1, onWarning() {} } });
  await expect.poll(async () => (await run("return 1;")).error, EVENTUALLY).toMatch(/execution.readyTimeoutMs/);
});

import { defineTools } from "foundry-workbench";
import { expect, test } from "vitest";
import { gate, open } from "../support/workbench.js";

/** Runs a script that stops at `await pause()` while something else changes the tree. */
async function paused(body: string, meanwhile: (env) => Promise<unknown>) {
  const [reached, resumed] = [gate(), gate()];
  const pause = () => {
    reached.open();
    return resumed.opened;
  };
  const bench = await open({ stdlib: [defineTools({ name: "step", fns: [{ name: "pause", call: pause }] })] });
  await bench.fs.writeFile("/inbox/2025/old.txt", "old");
  await bench.fs.writeFile("/inbox/2024/older.txt", "older");
  const path = await bench.save(`const { pause } = await import("env:step"); ${body}`);
  const running = bench.env.runScript(path);
  await reached.opened;
  await meanwhile(bench.env);
  resumed.open();
  return { ...bench, run: await running };
}

test.each(['fs.mv("/inbox", "/done")', 'fs.rm("/inbox")'])("%s spares a file that arrives later", async (call) => {
  const { fs, run } = await paused(`await ${call}; await pause();`, (env) =>
    env.mount({ text: "upload" }, "/inbox/2025/new.txt"),
  );
  expect(run.error).toBeUndefined();
  expect(await fs.glob("/inbox/**")).toEqual(["/inbox/2025/new.txt"]);
  expect(await fs.exists("/inbox/2024")).toBe(false);
});

test("a file that changes between two reads of one run leaves its output stale", async () => {
  const read = 'await fs.readFile("/inbox/2025/old.txt")';
  const { ok } = await paused(
    `const a = ${read}; await pause(); await fs.writeFile("/out/a.txt", a + ${read});`,
    (env) => env.fs.writeFile("/inbox/2025/old.txt", "new"),
  );
  expect(await ok("history", { path: "/out/a.txt" })).toContain("/inbox/2025/old.txt changed");
});

test("a run is not undone over a file that the host has mounted since", async () => {
  const { env, ok, refused, save } = await open();
  const { runId } = await env.runScript(await save('await fs.writeFile("/inbox/rates.txt", "guessed")'));
  await env.mount({ text: "real" }, "/inbox/rates.txt");
  expect(await refused("undo", { run_id: runId })).toContain("changed since");
  expect(await ok("diff", { path: "/inbox/rates.txt" })).toContain("-guessed");
});

test("a run's change is merged into a file that changed meanwhile, or else the run fails", async () => {
  const path = "/inbox/2025/old.txt";
  const merged = await paused(`await fs.appendFile("${path}", "\\nrun"); await pause();`, (env) =>
    env.fs.appendFile(path, "\nhost"),
  );
  expect(await merged.fs.readFile(path)).toBe("old\nhost\nrun");
  const { fs, run } = await paused(
    `await fs.writeFile("${path}", await fs.readFile("${path}") + "!"); await pause();`,
    (env) => env.fs.writeFile(path, "host"),
  );
  expect([run.error, await fs.readFile(path)]).toEqual([expect.stringContaining("Run it again"), "host"]);
});

import { expect, test } from "vitest";
import { open } from "../support/workbench.js";

const SHOUT = "await fs.writeFile(args.to, (await fs.readFile(args.from)).toUpperCase());";

async function made(to: string, more = {}) {
  const bench = await open({ onPresent: () => {} });
  await bench.fs.writeFile("/inbox/a.txt", "one");
  await bench.ok("run_script", { path: await bench.save(SHOUT), args: { from: "/inbox/a.txt", to, ...more } });
  const refusal = () => bench.refused("present", { path: "/out/a.txt", caption: "A" });
  /** Makes the calls that the refusal gives, as they are written, and returns what can then be presented. */
  async function rebuilt() {
    const calls = (await refusal()).split("Rebuild it: ")[1].split(", then ");
    for (const call of calls) await bench.ok(call.split(" ", 1)[0], JSON.parse(call.slice(call.indexOf("{"))));
    await bench.ok("present", { path: "/out/a.txt", caption: "A" });
    return bench.fs.readFile("/out/a.txt");
  }
  return { ...bench, refusal, rebuilt };
}

test.each(["cp", "mv"])("the calls given rebuild a file that came to /out by %s", async (verb) => {
  const { fs, ok, rebuilt } = await made("/tmp/draft.txt");
  await ok(verb, { from: "/tmp/draft.txt", to: "/out/a.txt" });
  await fs.writeFile("/inbox/a.txt", "two");
  expect(await rebuilt()).toBe("TWO");
});

test("the calls given have the whole of long arguments", async () => {
  const { fs, rebuilt } = await made("/out/a.txt", { note: "n".repeat(600) });
  await fs.writeFile("/inbox/a.txt", "two");
  expect(await rebuilt()).toBe("TWO");
});

test("a file that a second run updated in place still goes stale with the first run's inputs", async () => {
  const { fs, ok, save, rebuilt } = await made("/out/a.txt");
  await ok("run_script", {
    path: await save('await fs.writeFile("/out/a.txt", await fs.readFile("/out/a.txt") + "!")', "b"),
  });
  await ok("run_script", { path: await save('await fs.appendFile("/out/a.txt", "?")', "c") });
  await ok("present", { path: "/out/a.txt", caption: "A" });
  await fs.writeFile("/inbox/a.txt", "two");
  expect(await rebuilt()).toBe("TWO!?");
});

test("a script that reads and replaces its own output is rebuilt by running it again", async () => {
  const { fs, ok, save, rebuilt } = await made("/out/a.txt");
  const args = { from: "/inbox/a.txt", to: "/out/a.txt" };
  await ok("run_script", { path: await save(`await fs.readFile(args.to); ${SHOUT}`), args });
  await ok("present", { path: "/out/a.txt", caption: "A" });
  await fs.writeFile("/inbox/a.txt", "two");
  expect(await rebuilt()).toBe("TWO");
});

test.each(["/inbox/a.txt", "/scripts/job.js"])("no call is given that would fail for want of %s", async (path) => {
  const { fs, refusal } = await made("/out/a.txt");
  await fs.rm(path);
  expect(await refusal()).toContain(`${path} was removed`);
  expect(await refusal()).not.toContain("run_script {");
});

test("an input that a run only moved is not that run's output", async () => {
  const { ok, save } = await made("/out/a.txt");
  await ok("run_script", { path: await save('await fs.mv("/inbox/a.txt", "/filed/a.txt")', "file") });
  expect(await ok("history", { path: "/filed/a.txt" })).not.toContain("made by");
});

test("a file that takes the place of one which its run filed away owes it nothing", async () => {
  const { fs, ok, save } = await made("/out/a.txt");
  await fs.writeFile("/inbox/a.txt", "two");
  const body = 'await fs.mv("/out/a.txt", "/filed/a.txt"); await fs.writeFile("/out/a.txt", "new")';
  await ok("run_script", { path: await save(body, "next") });
  await ok("present", { path: "/out/a.txt", caption: "A" });
});

test("a file that a checkpoint puts back can go stale again", async () => {
  const { fs, ok, rebuilt } = await made("/out/a.txt");
  await ok("checkpoint", { action: "fork", name: "good" });
  await fs.writeFile("/out/a.txt", "spoilt");
  await ok("checkpoint", { action: "restore", name: "good" });
  await fs.writeFile("/inbox/a.txt", "two");
  expect(await rebuilt()).toBe("TWO");
});

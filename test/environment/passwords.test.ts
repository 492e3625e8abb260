import { archives } from "foundry-workbench/stdlib";
import { expect, test } from "vitest";
import { open } from "../support/workbench.js";

const SCRIPT = `import { create, unlock } from "env:archives";
export default async (args) => {
  if (args.fail) throw new Error("stopped with " + args.password);
  const password = String(args.key ?? args.password);
  await create("/inbox", "/tmp/a.zip", { password });
  await unlock("/tmp/a.zip", "/out/a.zip", { password });
  return { used: password };
};`;

test.each([
  [{ key: 'hunter"2zq' }, "2zq"],
  [{ key: "q~z" }, "q~z"],
  [{ key: 987654321987 }, "987654321987"],
  [{ password: "hunter2zq", fail: true }, "2zq"],
])("a password is in the reply, and in nothing that is stored: %j", async (args, mark) => {
  const { env } = await open({ stdlib: [archives()] });
  await env.fs.writeFile("/inbox/a.txt", "one");
  await env.fs.writeFile("/scripts/a.js", SCRIPT);
  const run = await env.runScript("/scripts/a.js", { ...args, note: "kept" });
  expect([run.ok, JSON.stringify(run)]).toEqual([!("fail" in args), expect.stringContaining(mark)]);
  const { files } = await env.snapshot();
  const records = files.filter(({ path }) => path.startsWith("/.env")).map(({ data }) => atob(data));
  expect(records.join()).toMatch(/\[secret].*kept/);
  expect(records.join()).not.toContain(mark);
});

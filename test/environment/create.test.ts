import { createWorkingEnvironment, DEFAULT_LIMITS, defineAdapter, fromSnapshot } from "foundry-workbench";
import { expect, test } from "vitest";
import { open, text } from "../support/workbench.js";

const module = (fields = {}) =>
  defineAdapter({ name: "crm", description: "The CRM", types: "one", create: () => ({ one: () => 1 }), ...fields });

test.each([
  [{ limits: { maxVFSBytes: 1 } }, /limits has no option "maxVFSBytes". It takes .*maxVfsBytes/],
  [{ limits: { runTimeoutMs: "30s" } }, /runTimeoutMs must be a number of at least 1, got "30s"/],
  [{ execution: { size: 0 } }, /execution: size must be a number of at least 1/],
  [{ readOnlyPaths: ["/"] }, /readOnlyPaths/],
  [{ stdlib: [module(), module()] }, /two modules named "crm"/],
  [{ stdlib: [function documents() {}] }, /documents\(\), not documents/],
  [{ filesystem: Promise.resolve({}) }, /Await it first/],
])("options that can't work are refused at the door: case %#", async (options, message) => {
  await expect(createWorkingEnvironment(options)).rejects.toThrow(message);
});

test("limits default to the documented ones, and an undefined one is not given", async () => {
  const { env } = await open({ limits: { maxFileBytes: 5, runTimeoutMs: undefined } });
  expect(env.limits).toEqual({ ...DEFAULT_LIMITS, maxFileBytes: 5 });
  expect(env.fs.limits).toBe(env.limits);
});

test("after close, adapters are closed once, and reading, export and snapshot still work", async () => {
  let closed = 0;
  const { env, fs, ok, refused } = await open({ stdlib: [module({ close: () => closed++ })] });
  await fs.writeFile("/out/a.txt", "a");
  await Promise.all([env.close(), env.close()]);
  expect(closed).toBe(1);
  expect((await env.export("/out/**")).map((file) => [file.path, text(file.bytes)])).toEqual([["/out/a.txt", "a"]]);
  expect(await ok("read_file", { path: "/out/a.txt" })).toBe("1\ta");
  expect(await refused("rm", { path: "/out/a.txt" })).toMatch(/closed/);
  expect(text(await fromSnapshot(await env.snapshot()).read("/out/a.txt"))).toBe("a");
});

test("when opening fails, the adapters that were mounted are closed", async () => {
  let closed = 0;
  const broken = module({ name: "broken", create: () => JSON.parse("{") });
  await expect(createWorkingEnvironment({ stdlib: [module({ close: () => closed++ }), broken] })).rejects.toThrow(
    SyntaxError,
  );
  expect(closed).toBe(1);
});

test("a stored script whose module has gone or changed is warned of, or refused under strictAdapters", async () => {
  const first = await open({ stdlib: [module({ version: "1" })] });
  await first.fs.writeFile("/scripts/a.js", 'import { one } from "env:crm"; export default one');
  const saved = await first.env.snapshot();
  const without = await open({ filesystem: fromSnapshot(saved) });
  expect(without.env.warnings).toEqual(["/scripts/a.js imports env:crm, which is not mounted, so it can't run"]);
  expect(await without.fs.readFile("/.env/orientation.md")).toMatch(/Warnings:\n- \/scripts\/a.js imports env:crm/);
  await expect(createWorkingEnvironment({ filesystem: fromSnapshot(saved), strictAdapters: true })).rejects.toThrow(
    /env:crm/,
  );
  const newer = await open({ filesystem: fromSnapshot(saved), stdlib: [module({ version: "2" })] });
  expect(newer.env.warnings).toEqual([expect.stringMatching(/was version 1 and is now 2/)]);
});

test("a module that can't work here is hidden from the model, and the host gets the install line", async () => {
  const needy = module({ name: "needy", skills: [{ name: "both", summary: "Both", body: "x", needs: ["crm"] }] });
  const { env, fs } = await open({ stdlib: [module({ unavailable: "apt-get install crm" }), needy] });
  expect(env.warnings).toEqual(["env:crm is left out: apt-get install crm"]);
  expect([...env.moduleDescriptions.keys()]).toEqual(["fs", "std", "assert", "needy"]);
  expect(await fs.glob("/{std,skills}/**/{crm,both}*")).toEqual([]);
  expect(await fs.exists("/std/crm")).toBe(false);
});

test("a misspelt option is warned of", async () => {
  expect((await open({ onpresent: () => {} })).env.warnings).toEqual([
    expect.stringMatching(/^onpresent is not an option.*onPresent/),
  ]);
});

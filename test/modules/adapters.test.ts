import { defineAdapter, defineTools } from "foundry-workbench";
import { assertAdapterOk, auditAdapter, createAdapterTestEnv, createTestFsHandle } from "foundry-workbench/testing";
import { defineFn } from "glove-js";
import { expect, test } from "vitest";
import { z } from "zod";
import { codeBlocks, runExample } from "../support/examples.js";
import { open } from "../support/workbench.js";

const base = { name: "demo", description: "A demo", types: "export {};", create: () => ({}) };

test.each(["Demo", "fs", "1st", ""])("%j is no name for a module", (name) => {
  expect(() => defineAdapter({ ...base, name })).toThrow(TypeError);
});

test("bindings keep their state and `this`, data is copied both ways, and errors name the function", async () => {
  const kept = { calls: 0 };
  const create = (_fs, ctx) => ({
    version: 3,
    tally: {
      step: 2,
      add(list) {
        list.push("changed");
        kept.calls += this.step;
        ctx.warn("mind the gap");
        return kept;
      },
    },
    fail: () => Promise.reject(new Error("it broke")),
  });
  const { runScript } = await createAdapterTestEnv(defineAdapter({ ...base, create }));
  const source = `import demo, { tally } from "env:demo";
    export default async () => { const list = []; const got = await tally.add(list); got.calls += 100; return [demo.version, list, got.calls] }`;
  expect(await runScript(source)).toMatchObject({ result: [3, [], 102], stderr: "env:demo: mind the gap\n" });
  expect((await runScript(source)).result).toEqual([3, [], 104]);
  expect((await runScript('import { fail } from "env:demo"; export default () => fail()')).error).toMatch(
    /env:demo\.fail: it broke/,
  );
});

test("describe goes by detect, then magic, then extension, and stays JSON when it is cut", async () => {
  const reader = (name, handles, summary = async () => ({})) =>
    defineAdapter({ ...base, name, handles, create: () => ({ describe: summary }) });
  const { fs, ok } = await open({
    stdlib: [
      reader("named", { extensions: [".x"] }, async () => ({
        rows: Array.from({ length: 5000 }, (_, n) => ({ n })),
        count: 5000,
      })),
      reader("magic", { magic: [{ bytes: [0x50, 0x4b], offset: 1 }] }),
      reader("deep", { detect: (bytes) => bytes.at(-1) === 0x21 }, () => Promise.reject(new Error("damaged"))),
    ],
  });
  const described = async (content) => {
    await fs.writeFile("/inbox/a.X", content);
    return JSON.parse(await ok("describe", { path: "/inbox/a.X" }));
  };
  expect(await described("plain")).toMatchObject({
    module: "env:named",
    count: 5000,
    cut: expect.stringMatching(/describe from env:named/),
  });
  expect(await described("-PK")).toEqual({ path: "/inbox/a.X", module: "env:magic" });
  expect(await described("-PK!")).toMatchObject({ bytes: 4, moduleError: "env:deep: damaged" });
});

test("a describe that hangs is ended by the run time limit", async () => {
  const stuck = defineAdapter({
    ...base,
    handles: { extensions: [".x"] },
    create: () => ({ describe: () => new Promise(() => {}) }),
  });
  const { fs, ok } = await open({ stdlib: [stuck], limits: { runTimeoutMs: 20 } });
  await fs.writeFile("/inbox/a.x", "a");
  expect(JSON.parse(await ok("describe", { path: "/inbox/a.x" })).moduleError).toMatch(/runTimeoutMs/);
});

test("defineTools takes glove-js functions, writes their types and checks required arguments", async () => {
  const input = z.object({ id: z.string().describe("The account"), tier: z.enum(["a", "b"]).optional() });
  const crm = defineTools({
    name: "crm",
    fns: [
      defineFn({ name: "get_account", description: "One account", input, handler: ({ id }) => ({ id }) }),
      { name: "export-all", call: (_args, { fs }) => fs.writeFile("/out/all.txt", "all") },
    ],
  });
  const { fs, script, audit } = await createAdapterTestEnv(crm);
  expect(await fs.readFile("/std/crm/index.d.ts")).toContain(
    '/** One account */\nexport function get_account(args: { /** The account */ id: string; tier?: "a" | "b" }): Promise<unknown>;',
  );
  expect(
    await script(
      'import crm from "env:crm"; export default async () => (await crm.export_all(), crm.get_account({ id: "7" }))',
    ),
  ).toEqual({ id: "7" });
  await expect(script('import crm from "env:crm"; export default () => crm.get_account({})')).rejects.toThrow(
    /id must be given/,
  );
  expect([await fs.readFile("/out/all.txt"), (await audit()).problems]).toEqual(["all", []]);
});

test("an audit finds what the types leave out and what they promise in vain", async () => {
  const adapter = defineAdapter({ ...base, types: "export function gone(): void;", create: () => ({ hidden() {} }) });
  expect((await auditAdapter(adapter)).problems).toEqual([
    "env:demo binds hidden, which its types don't mention",
    "env:demo declares gone, but doesn't bind it",
  ]);
  await expect(assertAdapterOk(adapter)).rejects.toThrow(/hidden/);
  await expect((await createTestFsHandle()).writeFile("/std/a", "")).rejects.toThrow(/read-only/);
});

test("the scripts of the first recipe run", async () => {
  const { env, fs } = await open();
  await env.mount({ text: "region\nNorth\nSouth\nNorth" }, "/inbox/sales.csv");
  for (const [index, block] of codeBlocks(await fs.readFile("/skills/scripts.md"), "js").entries())
    await runExample(env, `${index}`, block);
  expect(await fs.readFile("/out/counts.csv")).toMatch(/North,2\r?\nSouth,1/);
});

import { spreadsheets, sql } from "foundry-workbench/stdlib";
import { expect, test } from "vitest";
import { open } from "../../support/workbench.js";

const SCRIPT = `import { writeFile } from "env:fs";
import { query } from "env:sql";
export default async ({ typed }) => {
  const { rows } = await query("select sum(amount) as total from '/inbox/*.csv'");
  await query("from '/inbox/*.csv'", { output: "/out/all.csv" });
  await writeFile("/out/note.md", "Sales were $" + (typed ?? rows[0].total.toLocaleString("en")) + " in all.");
};`;

test("a query's files are inputs: in provenance, for staleness and in the checks", async () => {
  const presented = [];
  const { fs, ok, call } = await open({
    stdlib: [sql(), spreadsheets()],
    onPresent: (file) => void presented.push(file),
  });
  await fs.writeFile("/inbox/jan.csv", "item,amount\nDesk,12000.5\nLamp,2750.25\nMat,310\n");
  await fs.writeFile("/scripts/total.js", SCRIPT);
  await ok("run_script", { path: "/scripts/total.js" });
  await ok("present", { path: "/out/note.md", caption: "Sales" });
  await ok("present", { path: "/out/all.csv", caption: "Sales" });
  expect(presented[1].provenance.inputs.map(({ path }) => path)).toContain("/inbox/jan.csv");

  await fs.writeFile("/inbox/feb.csv", "item,amount\nDesk,900\n");
  const reply = async () => JSON.stringify(await call("present", { path: "/out/note.md", caption: "Sales" }));
  expect(await reply()).toContain("/inbox/feb.csv, which matches /inbox/*.csv, was added");

  await ok("run_script", { path: "/scripts/total.js", args: { typed: "18,342.75" } });
  expect(await reply()).toMatch(/"error".*18,342\.75/);
});

test("the kept copy of a large file is not used once the file has changed", async () => {
  const { env, fs } = await open({ stdlib: [sql()], limits: { maxWholeFileBytes: 50_000 } });
  const text = `import { query } from "env:sql"; export default async () => (await query("select max(n) as n from '/inbox/a.csv'")).rows;`;
  await fs.writeFile("/scripts/most.js", text);
  for (const n of [1, 2, 1]) {
    const bytes = Buffer.from(`word,n\n${`${"x".repeat(200)},${n}\n`.repeat(6000)}`);
    await env.mount(bytes, "/inbox/a.csv");
    for (const _ of [1, 2]) expect((await env.runScript("/scripts/most.js")).result).toEqual([{ n }]);
  }
});

test("the checks name an input that is too large for them, and don't load it", async () => {
  const presented = [];
  const { env, fs, ok } = await open({
    stdlib: [sql(), spreadsheets()],
    limits: { maxWholeFileBytes: 50_000 },
    onPresent: (file) => void presented.push(file),
  });
  await env.mount(Buffer.from(`item,amount\n${"Desk,12.5\n".repeat(9000)}`), "/inbox/jan.csv");
  expect(JSON.parse(await ok("describe", { path: "/inbox/jan.csv" }))).toMatchObject({ module: "env:sql", rows: 9000 });
  await fs.writeFile("/scripts/total.js", SCRIPT);
  await ok("run_script", { path: "/scripts/total.js" });
  await ok("present", { path: "/out/note.md", caption: "Sales" });
  expect(presented[0].unchecked.join()).toContain("/inbox/jan.csv");
});

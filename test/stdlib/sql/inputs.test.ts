import { gzipSync } from "node:zlib";
import { spreadsheets, sql } from "foundry-workbench/stdlib";
import { expect, test } from "vitest";
import { withModule } from "../../support/module-calls.js";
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
  const { env, fs, ok } = await open({ stdlib: [sql()], limits: { maxWholeFileBytes: 50_000 } });
  const text = `import { query } from "env:sql"; export default async () => (await query("select max(n) as n from '/inbox/a.csv'")).rows;`;
  await fs.writeFile("/scripts/most.js", text);
  for (const n of [1, 2, 1]) {
    const bytes = Buffer.from(`word,n\n${`${"x".repeat(200)},${n}\n`.repeat(6000)}`);
    await env.mount(bytes, "/inbox/a.csv");
    for (const _ of [1, 2]) expect((await env.runScript("/scripts/most.js")).result).toEqual([{ n }]);
  }
  expect(JSON.parse(await ok("describe", { path: "/inbox/a.csv" }))).toMatchObject({ module: "env:sql", rows: 6000 });
});

const SALES = Array.from({ length: 4000 }, (_, at) => ({
  day: `2024-0${1 + (at % 3)}-${10 + (at % 17)}`,
  region: ["North", "South", "Far East", "West"][at % 4],
  units: 1 + (at % 7),
  price: at % 50 === 9 ? null : (((at * 7919) % 250_000) + 1) / 100,
}));
const money = (amount) => `$${amount.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 })}`;
const priced = SALES.filter(({ price }) => price !== null);
const sumOf = (rows, of = ({ price }) => price) => rows.reduce((sum, row) => sum + of(row), 0);
const TRUE = [
  `Sales were ${money(sumOf(SALES))}.`,
  `Far East sales were ${money(sumOf(SALES.filter(({ region }) => region === "Far East")))}.`,
  `In February, North made ${money(sumOf(SALES.filter(({ region, day }) => region === "North" && day[6] === "2")))}.`,
  `The average price was ${money(sumOf(priced) / priced.length)}.`,
  `Revenue was ${money(sumOf(SALES, ({ units, price }) => units * price))}.`,
  `Large orders came to ${money(sumOf(SALES.filter(({ price }) => price > 1500)))}.`,
  `Late sales were ${money(sumOf(SALES.filter(({ day }) => day >= "2024-02-20")))}.`,
  `One order was ${money(SALES[2345].price)}.`,
].join("\n");

test.each([
  ["a small CSV file", "csv", {}],
  ["a large one", "csv", { maxWholeFileBytes: 50_000 }],
  ["Parquet", "parquet", {}],
  ["a compressed file", "csv.gz", {}],
])("true figures pass and an invented one is refused, for %s", async (_, extension, limits) => {
  const presented = [];
  const { env, fs, ok, call } = await open({
    stdlib: [sql(), spreadsheets()],
    limits,
    onPresent: (file) => void presented.push(file),
  });
  const path = `/inbox/sales.${extension}`;
  const other = await withModule(sql());
  const output = `/out/sales.${extension.replace(".gz", "")}`;
  await other.call("query", "from rows", { tables: { rows: SALES }, output });
  const bytes = await other.fs.readBytes(output);
  await env.mount(extension.endsWith(".gz") ? gzipSync(bytes) : bytes, path);
  await fs.writeFile(
    "/scripts/note.js",
    `import { writeFile } from "env:fs"; import { query } from "env:sql";
     export default async ({ text }) => {
       await query("select count(*) from '${path}' where price > 1500 or day >= '2024-02-20'");
       await writeFile("/out/note.md", text);
     };`,
  );
  const presenting = async (text) => {
    await ok("run_script", { path: "/scripts/note.js", args: { text } });
    return JSON.stringify(await call("present", { path: "/out/note.md", caption: "Sales" }));
  };
  expect(await presenting(TRUE)).not.toContain('"error"');
  expect(presented[0].checked).toContain("typed amounts against the inputs");
  expect(/repeated rows/.test(presented[0].unchecked.join())).toBe(_ !== "a small CSV file");
  expect(await presenting(`${TRUE}\nSouth sales were $1,418,342.75.`)).toMatch(/"error".*1,418,342\.75 is typed/);
  await fs.writeFile("/out/typed.md", "West sales were $1,518,342.75.");
  expect(JSON.stringify(await call("present", { path: "/out/typed.md", caption: "Sales" }))).toContain("was typed");
});

test("without env:sql, the checks name an input that is too large for them", async () => {
  const presented = [];
  const { env, fs, ok } = await open({
    stdlib: [spreadsheets()],
    limits: { maxWholeFileBytes: 50_000 },
    onPresent: (file) => void presented.push(file),
  });
  await env.mount(Buffer.from(`item,amount\n${"Desk,12.5\n".repeat(9000)}`), "/inbox/jan.csv");
  await fs.writeFile("/out/note.md", "Sales were $18,342.75.");
  await ok("present", { path: "/out/note.md", caption: "Sales" });
  expect(presented[0].unchecked.join()).toContain("/inbox/jan.csv (too large to check)");
});

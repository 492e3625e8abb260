import { gzipSync } from "node:zlib";
import { archives, sql } from "foundry-workbench/stdlib";
import { expect, test } from "vitest";
import { withModule } from "../../support/module-calls.js";
import { zipped } from "../../support/zipped.js";

const CSV = `Sales\n\nitem;amount\n${"Desk;1.200,50\nLamp;20,25\n".repeat(5000)}`;
const TOTALS = [{ n: 10_000, sum: 6_103_750 }];
const totalling = (path) => `select count(*) as n, sum(amount) as sum from '${path}'`;

test("a table that is too large to extract is queried where it is, and the refusal says so", async () => {
  const files = {
    "/inbox/a.csv.gz": gzipSync(CSV),
    "/inbox/a.zip": zipped({ "export/a.csv": CSV, "__MACOSX/._a.csv": "x", "readme.txt": "Sales" }),
    "/inbox/two.zip": zipped({ "a.csv": CSV, "b.jsonl": '{"amount":5}\n' }),
  };
  const { call, script, verb } = await withModule([sql(), archives()], files, {
    limits: { maxWholeFileBytes: 50_000 },
  });
  expect(JSON.stringify(await verb("describe", { path: "/inbox/a.csv.gz" }))).toMatch(/env:sql.*10000/);
  expect((await call("query", totalling("/inbox/a.csv.gz"))).rows).toEqual(TOTALS);
  expect((await call("query", totalling("/inbox/a.zip"))).rows).toEqual(TOTALS);
  await expect(call("query", totalling("/inbox/two.zip"))).rejects.toThrow(
    /holds \["a.csv", ?"b.jsonl"\].*entry: "a.csv"/,
  );
  const tables = { t: { path: "/inbox/two.zip", entry: "b.jsonl" } };
  expect((await call("query", "from t", { tables })).rows).toEqual([{ amount: 5 }]);
  await expect(
    script(`import { extract } from "env:archives"; export default () => extract("/inbox/a.zip", "/tmp/a");`),
  ).rejects.toThrow(/query it where it is/);
});

test("a damaged file, and one that expands past the scratch space, are errors", async () => {
  const flipped = Buffer.from(zipped({ "a.csv": CSV.slice(0, 5000) }));
  flipped[flipped.indexOf("PK\x01\x02") + 16] ^= 1;
  const { call } = await withModule(sql({ spillBytes: 100_000 }), {
    "/inbox/cut.csv.gz": gzipSync(CSV.slice(0, 5000)).subarray(0, -12),
    "/inbox/flipped.zip": flipped,
    "/inbox/large.csv.gz": gzipSync(CSV),
    "/inbox/large.zip": zipped({ "a.csv": CSV }),
  });
  for (const name of ["cut.csv.gz", "flipped.zip"])
    await expect(call("query", `from '/inbox/${name}'`)).rejects.toThrow(/is damaged/);
  for (const name of ["large.csv.gz", "large.zip"])
    await expect(call("query", `from '/inbox/${name}'`)).rejects.toThrow(/expands to over .*spillBytes/);
});

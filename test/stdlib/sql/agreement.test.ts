// Whatever its mess, a table that is scanned gives the records that `read` gives of it whole.
import { spreadsheets, sql } from "foundry-workbench/stdlib";
import { expect, test } from "vitest";
import { rounds } from "../../support/fuzz.js";
import { withModule } from "../../support/module-calls.js";
import { messyTable } from "./messy-tables.js";

const SEEDS = rounds(6, 300);
const PATH = "/inbox/a.csv";
const LINES = `.rows.map((row) => Object.values(row).join("|")).join("\\n")`;

test("a scan and read agree on messy tables", { timeout: SEEDS * 20_000 }, async () => {
  const whole = await withModule(spreadsheets());
  const scanned = await withModule(sql(), {}, { limits: { maxWholeFileBytes: 10_000 } });
  for (let seed = 1; seed <= SEEDS; seed++) {
    const { style, text } = messyTable(seed, 3000);
    for (const { env } of [whole, scanned]) await env.mount(Buffer.from(text), PATH);
    const [expected, found] = await Promise.all([
      whole.script<string>(
        `import { read } from "env:spreadsheets"; export default async () => (await read("${PATH}"))${LINES}`,
      ),
      scanned.script<string>(
        `import { query } from "env:sql"; export default async () => (await query("from '${PATH}'"))${LINES}`,
      ),
    ]);
    const [ours, theirs] = [found.split("\n"), expected.split("\n")];
    const at = theirs.findIndex((line, index) => line !== ours[index]);
    expect([ours.length, ours[at]], `seed ${seed}: ${JSON.stringify(style)}`).toEqual([theirs.length, theirs[at]]);
  }
});

import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { excel, openDesk } from "../desk.js";

const desk = await openDesk();
const corpus = new URL("../../../../../shared/corpus/", import.meta.url);
const cases = existsSync(corpus) ? JSON.parse(readFileSync(new URL("expected.json", corpus), "utf8")) : [];

test("dates keep their wall-clock time west of Greenwich, even in the hour that clocks skip", async () => {
  const dates = ["2024-01-05T00:00:00.000Z", "2024-03-10T02:30:00.000Z"];
  const sources = [
    await desk.put(excel([["When"], ...dates.map((date) => [new Date(date)])]), "xlsx"),
    await desk.put("When\n2024-01-05\n2024-03-10 02:30\n"),
    await desk.call("write", "/tmp/dates.xlsx", [["When"], ["2024-01-05"], ["2024-03-10T02:30:00"]]),
  ];
  for (const path of sources) expect((await desk.call("readRows", path)).slice(1).flat()).toEqual(dates);
});

for (const { file, expect: facts } of cases.filter(({ file }) => /^(xlsx?|ods|csv)\//.test(file))) {
  test(file, async () => {
    const path = await desk.put(readFileSync(new URL(file, corpus)), file.split(".").at(-1));
    if (facts.refusal) return expect(desk.call("read", path)).rejects.toThrow(new RegExp(facts.refusal, "i"));
    if (facts.sheets) expect(await desk.call("sheets", path)).toEqual(facts.sheets);
    for (const { sheet, ref, value } of facts.cells ?? []) {
      const rows = await desk.call("readRows", path, { sheet });
      expect(rows[Number(ref.slice(1)) - 1][ref.charCodeAt(0) - 65], ref).toBe(value);
    }
    if (facts.encoding) await expect(desk.call("read", path)).rejects.toThrow("encoding option");
    if (facts.rows)
      expect((await desk.call("read", path, { raw: true, encoding: facts.encoding })).rows).toEqual(facts.rows);
  });
}

import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { desk, squeezed } from "./desk.js";

const CORPUS = "../shared/corpus";
const entries = existsSync(CORPUS) ? JSON.parse(readFileSync(`${CORPUS}/expected.json`, "utf8")) : [];

test("a file that is not there is named", async () => {
  await expect((await desk()).call("describe", "/inbox/none.pdf")).rejects.toThrow("/inbox/none.pdf");
});

for (const { file, expect: facts } of entries.filter(({ file }) => /^(pdf|docx)\//.test(file))) {
  test(`the facts of ${file} hold, and it has no findings`, async () => {
    const path = `/out/${file}`;
    const { call, findings } = await desk({ [path]: readFileSync(`${CORPUS}/${file}`) });
    const extracted = call(`${file.split("/")[0]}.extractText`, path);
    if (facts.refusal) return expect(extracted).rejects.toThrow(new RegExp(facts.refusal, "i"));
    const text = squeezed((await extracted).text);
    for (const wanted of facts.textIncludes) expect(text).toContain(wanted);
    expect((await call("describe", path)).pages).toBe(facts.pages);
    expect(await findings(path)).toEqual([]);
  });
}

import { readFileSync } from "node:fs";
import { createAdapterTestEnv } from "foundry-workbench/testing";
import { expect, test } from "vitest";
import { tempDir } from "../../support/temp.js";

const file = new URL("./scripts/node-apis.js", import.meta.url);
const cases: Record<string, (dir: string) => unknown> = await import(file.href);

test.for(Object.keys(cases))("%s: the same as in plain Node", async (name) => {
  const { fs, script } = await createAdapterTestEnv([]);
  await fs.writeFile("/scripts/lib/cases.js", readFileSync(file, "utf8"));
  const inside = await script(`
    import { ${name} } from "/scripts/lib/cases.js";
    export default async () => JSON.stringify(await ${name}("/out"));`);
  expect(JSON.parse(inside as string)).toEqual(JSON.parse(JSON.stringify(await cases[name]?.(tempDir()))));
});

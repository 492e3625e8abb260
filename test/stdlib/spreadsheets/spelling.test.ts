import { spreadsheets } from "foundry-workbench/stdlib";
import { createAdapterTestEnv } from "foundry-workbench/testing";
import { expect, test } from "vitest";

test("clean joins a name that is written with combining accents or wide letters", async () => {
  const { fs, script } = await createAdapterTestEnv(spreadsheets());
  const names = ["Zürich", "Zürich", "Zürich".normalize("NFD"), "North", "North", "Ｎｏｒｔｈ"];
  await fs.writeFile("/inbox/a.csv", `Region,Units\n${names.map((name, index) => `${name},${index}`).join("\n")}`);
  const source = `import { read } from "env:spreadsheets";
    export default async () => (await read("/inbox/a.csv", { clean: true })).rows.map((row) => row.Region)`;
  expect(await script(source)).toEqual(["Zürich", "Zürich", "Zürich", "North", "North", "North"]);
});

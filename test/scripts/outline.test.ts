import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { outlineScript } from "../../src/scripts/outline.js";
import { perform } from "../../src/scripts/script-jobs.offload.js";
import { Content } from "../../src/vfs/content.js";
import { tempDir } from "../support/temp.js";
import { OUTLINES } from "./outlines.js";

const outline = (name: string, text: string) => outlineScript(`/scripts/${name}`, Content.copyOf(text), perform);

test.each(Object.entries(OUTLINES))("%s", async (name, [text, ...expected]) => {
  const { declaration } = await outline(name, text);
  for (const part of expected) expect(declaration.replace(/\s+/g, " ")).toContain(part);
  expect(declaration).not.toContain("Unused");
});

test("the TypeScript compiler accepts every declaration", async () => {
  const dir = tempDir();
  writeFileSync(join(dir, "other.d.ts"), "export type Args = 1; export const sum: 1;");
  writeFileSync(
    join(dir, "tsconfig.json"),
    JSON.stringify({ compilerOptions: { strict: true, noEmit: true, lib: ["es2023"], types: [] } }),
  );
  for (const [name, [text]] of Object.entries(OUTLINES)) {
    writeFileSync(join(dir, `${name.slice(0, -3)}.d.ts`), (await outline(name, text)).declaration);
  }
  const { stdout, status } = spawnSync(resolve("node_modules/.bin/tsc"), ["-p", dir], { encoding: "utf8" });
  expect({ stdout, status }).toEqual({ stdout: "", status: 0 });
});

test.each([
  [
    "/**\n * Totals a table, e.g. q3.xlsx,\n * by region. More.\n */\nexport default () => {}",
    "Totals a table, e.g. q3.xlsx, by region.",
  ],
  [`/** At the top */\nimport "env:fs";\nexport default () => {}`, "At the top"],
  ["/** A helper. */\nfunction help() {}\nexport default () => {}", ""],
  ["/** Sums. */\nexport const sum = 1", "Sums."],
])("the summary of %j", async (text, summary) => {
  for (const name of ["a.js", "a.ts"]) expect((await outline(name, text)).summary).toBe(summary);
});

test("imports are the static ones that remain at run time", async () => {
  const text = `import type A from "a"; import "b"; export * from "./c.js"; export { d } from "b"; import("e")`;
  expect((await outline("a.ts", text)).imports).toEqual(["b", "./c.js"]);
});

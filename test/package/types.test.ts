import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

test("the published types import only what a user has installed", () => {
  const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  const files = readdirSync("dist/types", { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".ts"));
  const foreign = files.flatMap((file) => {
    const checked = readFileSync(`dist/types/${file}`, "utf8").replace(/\/\*\* @ts-ignore \*\/\n.*/g, "");
    const code = checked.replace(/\/\*.*?\*\//gs, "");
    const packages = Array.from(code.matchAll(/(?:from |import[ (])"(?!\.|node:)([^"]+)"/g), ([, name]) => name);
    return packages.filter((name) => !(name in dependencies)).map((name) => `${file}: ${name}`);
  });
  // A host that imports one of these entry points has its peer.
  expect(foreign.sort()).toEqual([
    "src/ai-sdk/settings.d.ts: ai",
    "src/ai-sdk/tool.d.ts: ai",
    "src/execution/types.d.ts: glove-js",
  ]);
});

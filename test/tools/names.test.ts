import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sourcesEnding } from "../../tools/build/bundle.js";

test("no two files export a type or class of one name", () => {
  // A module's `.d.ts` is a namespace of its own, which the model reads.
  const files = sourcesEnding(".ts").filter((file) => !file.endsWith(".d.ts"));
  const exported = /^export (?:abstract )?(?:interface|type|class) (\w+)/gm;
  const names = files.flatMap((file) => Array.from(readFileSync(file, "utf8").matchAll(exported), ([, name]) => name));
  expect(names.length).toBeGreaterThan(500);
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});

import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { sourcesEnding } from "../../tools/build/bundle.js";

// A module's `.d.ts` is a namespace of its own, which the model reads.
const FILES = sourcesEnding(".ts").filter((file) => !file.endsWith(".d.ts"));
const TYPE = /^export (?:abstract )?(?:interface|type|class) (\w+)/gm;
const VALUE = /^export (?:declare )?(?:async )?(?:function\*?|const|let) (\w+)/gm;

/** Each name once, though a function may have overloads. */
function exportsOf(file: string, pattern: RegExp): string[] {
  return existsSync(file)
    ? [...new Set(Array.from(readFileSync(file, "utf8").matchAll(pattern), ([, name]) => name))]
    : [];
}

/** Whether a contract chose the name, so that several parts rightly share it. */
function isByContract(file: string, name: string): boolean {
  // An engine's functions are called by name, and a script's `fs` has Node's names.
  if (file.endsWith(".offload.ts") || file.includes(join("guest", "bundles"))) return true;
  if (dirname(file).endsWith(join("xlsx", "operations"))) return readFileSync(file, "utf8").includes(`op: "${name}"`);
  const scriptFunctions = exportsOf(join(dirname(file), "api.d.ts"), VALUE);
  return scriptFunctions.length > 0 && [...scriptFunctions, "bindings", "check"].includes(name);
}

function repeated(names: string[]): string[] {
  expect(names.length).toBeGreaterThan(500);
  return names.filter((name, at) => names.indexOf(name) !== at);
}

test("no two files export a type or class of one name", () => {
  expect(repeated(FILES.flatMap((file) => exportsOf(file, TYPE)))).toEqual([]);
});

test("no two files export a function or constant of one name", () => {
  const names = FILES.flatMap((file) => exportsOf(file, VALUE).filter((name) => !isByContract(file, name)));
  expect(repeated(names)).toEqual([]);
});

import { expect, test } from "vitest";
import { BUILTIN_DOCS, BUILTIN_IMPORTS } from "../../../src/modules/builtins/index.js";
import { runExamples } from "../../support/examples.js";
import { sandbox } from "./sandbox.js";

test.for(BUILTIN_IMPORTS)("$specifier has every export that is listed for it", async (module) => {
  const { value } = await sandbox();
  const body = `
    const { default: whole } = await import(args.specifier);
    const groups = Object.keys(args.groups ?? {}).map((name) => [name, Object.keys(whole[name]).sort()]);
    return { missing: args.exports.filter((name) => whole[name] === undefined), groups: Object.fromEntries(groups), names: Object.keys(whole) };`;
  const { specifier, exports, groups = {} } = module;
  const found = (await value(body, { specifier, exports, groups })) as { names: string[] };
  expect(found).toMatchObject({ missing: [], groups });
  // The bundles that wrap a package have that package's private names too.
  if (!/(assert(\/strict)?|events|path|stream|util)$/.test(specifier) || specifier === "env:assert") {
    expect(found.names.sort()).toEqual(exports?.toSorted());
  }
});

test.for(BUILTIN_DOCS)("the examples for env:$name run", async (module) => {
  await runExamples((await sandbox()).env, module);
});

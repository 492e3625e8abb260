import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runProgram } from "../support/project.js";

/** Upstream's guide to working environments is not ours to copy, so its code is taken from it where it is at hand. */
const GUIDES = "../shared/seeds";

const IMPORTS = `
import { defineRepl, defineWorkingEnvironment } from "foundry-workbench";
import { mountFs, inMemoryFs, cachedRemote, withAccess, withMeta } from "foundry-workbench/vfs";
import { vfsResources } from "foundry-workbench/vfs/resources";
import { fsFns } from "foundry-workbench/vfs/fns";
import { directoryStore } from "foundry-workbench/persistence";
import { runFoundryTurn, scriptedModel } from "foundry-workbench/testing";
import { defineFn, JsSession } from "glove-js";
import { z } from "zod";
const store = directoryStore("objects");
`;

/** Uses the guide's three definitions as its text says to. */
const USE = `
const script = 'import fs from "fs"; export default () => { console.log("hi"); fs.writeFileSync("/memory/a.md", "quokka"); return fs.readdirSync("/memory") }';
const calls = [{ tool: "write_file", input: { path: "/scripts/a.js", content: script } }, { tool: "run_script", input: { path: "/scripts/a.js" } }];
const { events } = await runFoundryTurn({ model: scriptedModel(calls), workingEnvironment: makerWorkspace }, { message: "Go" });

const tree = await makerTree("one");
const repl = makerRepl("maker", { goal: "launch" });
repl.session.registerAll(fsFns(tree));
const model = scriptedModel([...calls, { tool: "execute_js", input: { code: '[brief.current({}).goal, fs.search({ query: "quokka", path: "/memory" })[0].path]' } }]);
await runFoundryTurn({ model, repl, workingEnvironment: defineWorkingEnvironment({ options: { filesystem: tree } }) }, { message: "Go" });
console.log(JSON.stringify({
  events: [...new Set(events.map(({ type }) => type).filter((type) => type.startsWith("maker.")))],
  repl: model.results[2].data.value,
  memory: (await vfsResources(await makerTree("one"), { root: "/memory" }).read("/memory/a.md")).body.text,
  otherInstance: await (await makerTree("two")).exists("/memory/a.md"),
}));
`;

test("a definition needs no options and no persistence", async () => {
  const { defineWorkingEnvironment } = await import("foundry-workbench");
  expect(Object.keys(defineWorkingEnvironment()).sort()).toEqual(["configure", "create", "repl", "resources"]);
});

if (existsSync(GUIDES)) {
  test("the code of upstream's guide runs with only its imports changed and its missing async added", async () => {
    const guide = readFileSync(
      join(
        GUIDES,
        readdirSync(GUIDES).find((name) => name.startsWith("001")),
      ),
      "utf8",
    );
    const snippets = guide.match(/^export [\s\S]*?^\}.*$/gm);
    expect(snippets).toHaveLength(3);
    const stdout = await runProgram(
      IMPORTS + snippets.join("\n").replace("function makerTree", "async function makerTree") + USE,
    );
    expect(JSON.parse(stdout)).toEqual({
      events: ["maker.workspace.verb", "maker.workspace.progress"],
      repl: ["launch", "/memory/a.md"],
      memory: "quokka",
      otherInstance: false,
    });
  });
}

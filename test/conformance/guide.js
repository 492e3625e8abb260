// Upstream's guide to working environments is not ours to copy, so its code is taken from it here.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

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

export async function guide(data) {
  const name = readdirSync(`${data}/seeds`).find((each) => each.startsWith("001"));
  const snippets = readFileSync(`${data}/seeds/${name}`, "utf8").match(/^export [\s\S]*?^\}.*$/gm);
  // Inside the checkout, where the package's own name resolves.
  mkdirSync(".workbench", { recursive: true });
  const cwd = mkdtempSync(join(".workbench", "guide-"));
  try {
    const code = snippets.join("\n").replace("function makerTree", "async function makerTree");
    writeFileSync(join(cwd, "main.ts"), IMPORTS + code + USE);
    assert.deepEqual(JSON.parse(execFileSync(process.execPath, ["--import", "tsx", "main.ts"], { cwd })), {
      events: ["maker.workspace.verb", "maker.workspace.progress"],
      repl: ["launch", "/memory/a.md"],
      memory: "quokka",
      otherInstance: false,
    });
    return `${snippets.length} snippets run, with one missing \`async\` added`;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

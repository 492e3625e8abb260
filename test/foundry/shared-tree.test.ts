import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { defineRepl, defineWorkingEnvironment } from "foundry-workbench";
import { runFoundryTurn, scriptedModel } from "foundry-workbench/testing";
import { inMemoryFs, withMeta } from "foundry-workbench/vfs";
import { defineFn, JsSession } from "glove-js";
import { expect, test } from "vitest";
import { z } from "zod";
import { tempDir } from "../support/temp.js";
import { bytes } from "../support/workbench.js";
import { memoryFields } from "./memory.js";

const js = (code) => ({ tool: "execute_js", input: { code } });
const WHO = { source: "test", actor: "test", timestamp: "2026-01-01T00:00:00.000Z" };

test("a script's file is tagged by memory and found by the REPL, now and in a new process", async () => {
  const dir = tempDir();
  const seen = { text: "Quokkas pricing", tags: ["animals"], hits: ["/memory/notes/x.md"] };
  for (const which of ["first", "next"]) {
    const { stdout } = await promisify(execFile)(process.execPath, ["test/foundry/shared-turn.js", dir, which]);
    expect(JSON.parse(stdout)).toEqual({ memory: seen, remote: seen });
  }
});

test("the REPL and memory go through the gateway: zones, limits, script checks and undo", async () => {
  const filesystem = withMeta(inMemoryFs());
  await filesystem.write("/corpus/a.md", bytes("curated"));
  const workbench = defineWorkingEnvironment({
    options: { filesystem, readOnlyPaths: ["/corpus"], limits: { maxFileBytes: 30 } },
  });
  let resources;
  const model = scriptedModel(async function* () {
    await expect(resources.write("/corpus/b.md", { type: "text", text: "x" }, {}, WHO)).rejects.toThrow(/read-only/);
    await expect(resources.setMetadata("/corpus/a.md", { summary: "mine" }, WHO)).rejects.toThrow(/read-only/);
    await resources.write("/out/a.md", { type: "markdown", text: "one" }, { tags: ["kept"] }, WHO);
    yield js('fs.write({ path: "/std/a", content: "x" })');
    yield js('fs.write({ path: "/out/big", content: "x".repeat(31) })');
    yield js('fs.write({ path: "/scripts/a.js", content: "broken(" })');
    yield js(
      'fs.write({ path: "/scripts/d/a.js", content: "export default () => 1" }); fs.mv({ from: "/scripts/d", to: "/scripts/e" }); fs.cp({ from: "/scripts/e", to: "/scripts/f" })',
    );
    yield js('fs.write({ path: "/out/a.md", content: "two" })');
    yield { tool: "undo", input: { path: "/out/a.md" } };
    yield { tool: "mv", input: { from: "/out/a.md", to: "/out/b.md" } };
  });
  const memory = memoryFields((context) => (resources = workbench.resources(context)));
  await runFoundryTurn(
    { model, workingEnvironment: workbench, ...memory, repl: (_agent, assembly) => workbench.repl(assembly) },
    { message: "Go" },
  );
  expect(model.results.map(({ message }) => message)).toEqual(
    [/read-only/, /maxFileBytes/, /\/scripts\/a.js:1/]
      .map((reason) => expect.stringMatching(reason))
      .concat(Array(4).fill(undefined)),
  );
  expect(await resources.read("/out/b.md")).toMatchObject({ body: { text: "one" }, metadata: { tags: ["kept"] } });
  expect(await filesystem.files()).toEqual(["/corpus/a.md", "/out/b.md", "/scripts/e/a.js", "/scripts/f/a.js"]);
});

test("overlapping runs each get their own tree, and only the functions that it can serve", async () => {
  const workbench = defineWorkingEnvironment();
  const run = async (name) => {
    const whoami = defineFn({ name: "me__name", description: "My name", input: z.object({}), handler: () => name });
    const model = scriptedModel([
      js('fs.write({ path: "/out/" + me.name({}), content: "" }); fs.glob({ pattern: "/out/*" })'),
      js('fs.search({ query: "x" })'),
    ]);
    await runFoundryTurn(
      { model, workingEnvironment: workbench, repl: (_agent, assembly) => workbench.repl(assembly, { fns: [whoami] }) },
      { message: "Go" },
    );
    return [model.results[0].data.value, model.results[1].status];
  };
  expect(await Promise.all([run("a"), run("b")])).toEqual([
    [["/out/a"], "error"],
    [["/out/b"], "error"],
  ]);
});

test("defineRepl brands a session, and refuses what is not one", () => {
  expect(defineRepl({ language: "javascript", session: JsSession.create() })[Symbol.for("glove-foundry-repl")]).toBe(
    true,
  );
  expect(() => defineRepl({ language: "javascript", session: {} })).toThrow(/JsSession.create/);
  expect(() => defineRepl({ language: "ruby", session: JsSession.create() })).toThrow(/language must be/);
});

import { defineWorkingEnvironment } from "foundry-workbench";
import { directoryPersistence } from "foundry-workbench/persistence";
import { runFoundryTurn, scriptedModel } from "foundry-workbench/testing";
import { expect, test } from "vitest";
import { tempDir } from "../support/temp.js";
import { memoryFields } from "./memory.js";

const workbench = defineWorkingEnvironment();
const sound = () => ({
  ...{ description: "An agent", systemPrompt: "Work.", model: scriptedModel([]), workingEnvironment: workbench },
  ...memoryFields((context) => workbench.resources(context)),
});
const { memory, components } = sound();
const selecting = (select) => (_agent, assembly) => workbench.repl(assembly, { programmaticTools: { select } });
const describeVerb = ({ tools }) => tools.find(({ name }) => name === "describe");

test.each([
  [{ input: () => "x" }, "a field called input"],
  [{ output: undefined }, "a field called output"],
  [{ model: undefined }, "neither a model nor a run handler"],
  [{ description: undefined }, "description must be a string"],
  [{ systemPrompt: undefined }, "a model and no systemPrompt"],
  [{ runTimeoutMs: 0 }, "runTimeoutMs must be a whole number above 0, got 0"],
  [{ builtins: { only: [] } }, "builtins is a list of names"],
  [{ workingEnvironment: {} }, "must come from defineWorkingEnvironment"],
  [{ components: memory }, "composeAgent(...parts) returns, got a list"],
  [{ components: undefined }, '"notes" is not in components'],
  [{ memory: components }, "memory must be a plain list"],
  [{ memory: [...memory, ...memory] }, "twice"],
  [{ memory: [{ resources: {} }] }, "has no id"],
  [{ memory: [{ id: "notes", resources: { adapter: async () => ({}) } }] }, "must return an Effect"],
  [memoryFields((context) => workbench.resources(context, { schema: {} })), "no listResourceRoots()"],
  [{ repl: selecting((context) => [describeVerb(context)]) }, "can't take the tool describe"],
])("what Foundry would refuse is refused before the model is called: %#", async (fault, reason) => {
  const agent = { ...sound(), ...fault };
  await expect(runFoundryTurn(agent, { message: "Go" })).rejects.toThrow(reason);
  expect(agent.model?.requests ?? []).toEqual([]);
});

test("a renamed verb is a function of the REPL", async () => {
  const model = scriptedModel([{ tool: "execute_js", input: { code: 'summarise({ path: "/out" })' } }]);
  const repl = selecting((context) => [{ tool: describeVerb(context), name: "summarise" }]);
  await runFoundryTurn({ ...sound(), model, repl }, { message: "Go" });
  expect(JSON.parse(model.results[0].data.value)).toMatchObject({ path: "/out", kind: "dir" });
});

test("a run handler owns the turn, with or without a model", async () => {
  const agent = { ...sound(), run: async (_agent, { defaultRun }) => `${await defaultRun("Other")}!` };
  expect((await runFoundryTurn(agent, { message: "Go" })).text).toBe("Done.!");
  expect(agent.model.requests[0].messages[0].text).toBe("Other");
  const run = (_agent, { request }) => request.payload;
  expect((await runFoundryTurn({ description: "Echo", run }, { message: "Go", payload: { a: 1 } })).text).toBe(
    '{"a":1}',
  );
});

test("loop settings are flat, and compaction_config is ignored", async () => {
  const compacts = async (settings) => {
    const scripted = scriptedModel(function* () {
      while (scripted.requests.length < 4) yield { tool: "ls" };
    });
    const model = {
      ...scripted,
      prompt: async (...args) => ({ ...(await scripted.prompt(...args)), tokens_in: 1000 }),
    };

    await runFoundryTurn({ ...sound(), model, ...settings }, { message: "Go" });
    return JSON.stringify(scripted.requests).includes("Sum it up");
  };
  expect(await compacts({ compactionLimit: 2000, compactionInstructions: "Sum it up" })).toBe(true);
  const nested = { compaction_context_limit: 2000, compaction_instructions: "Sum it up" };
  expect(await compacts({ compaction_config: nested })).toBe(false);
});

test("a note keeps its summary from one message to the next on the default tree", async () => {
  const workingEnvironment = defineWorkingEnvironment({ persistence: directoryPersistence({ dir: tempDir() }) });
  async function withNotes(work) {
    let notes;
    const fields = memoryFields((context) => (notes = workingEnvironment.resources(context)));
    return (await runFoundryTurn({ ...fields, workingEnvironment, run: () => work(notes) }, { message: "Go" })).text;
  }
  await withNotes(async (notes) => {
    await notes.write("/memory/a.md", { type: "markdown", text: "one" }, { summary: "The first" });
    await notes.move("/memory/a.md", "/memory/b.md");
  });
  expect(await withNotes(async (notes) => (await notes.list("/memory"))[0].summary)).toBe("The first");
});

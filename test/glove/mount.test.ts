import { mountWorkingEnvironment } from "foundry-workbench";
import { scriptedModel } from "foundry-workbench/testing";
import { Displaymanager } from "glove-core/display-manager";
import { Glove } from "glove-core/glove";
import { expect, test } from "vitest";
import { open } from "../support/workbench.js";

function agentFor(script, options) {
  const model = scriptedModel(script);
  const agent = new Glove({
    model,
    displayManager: new Displaymanager(),
    systemPrompt: "You are an analyst.",
    compaction_config: { compaction_instructions: "Be brief." },
  }).build();
  expect(mountWorkingEnvironment(agent, options)).toBe(agent);
  const contexts = () =>
    model.requests.map(({ messages }) => messages.find((message) => message.framework_context)?.text);
  return { agent, model, contexts };
}

test("a real agent works through the verbs, with one system prompt and fresh context for every call", async () => {
  const { env } = await open();
  const content =
    'import fs from "fs";\n/** Writes a note. */ export default () => fs.writeFileSync("/out/a.txt", "hi")';
  const { agent, model, contexts } = agentFor(
    [
      { tool: "ws_write_file", input: { path: "/scripts/a.js", content } },
      { tool: "ws_run_script", input: { path: "/scripts/a.js" } },
    ],
    { env, toolPrefix: "ws_" },
  );
  await agent.processRequest("Go");
  expect(await env.fs.readFile("/out/a.txt")).toBe("hi");
  const prompts = new Set(model.requests.map(({ systemPrompt }) => systemPrompt));
  expect([...prompts]).toEqual([
    expect.stringMatching(/^# Your working environment[\s\S]*ws_run_script[\s\S]*You are an analyst\.$/),
  ]);
  expect([...prompts][0]).not.toMatch(/present|view_image|ask_user/);
  expect(contexts()).toEqual([
    undefined,
    expect.stringMatching(/Your scripts:\n- \/scripts\/a.js: Writes a note\.$/),
    expect.stringMatching(/Deliverables:\n- \/out\/a.txt \(2 B\)$/),
  ]);
});

test("live context stays near 400 tokens whatever the tree holds, and shows the newest of each kind", async () => {
  const { env, fs } = await open();
  for (let index = 0; index < 150; index++) {
    const name = `${index}-${"報告".repeat(index % 40)}`;
    await Promise.all([fs.writeFile(`/inbox/${name}`, "x"), fs.writeFile(`/out/${name}`, "x")]);
    if (index % 10 === 0)
      await fs.writeFile(`/scripts/${name}.js`, `/** ${"Does a thing ".repeat(30)} */ export default () => 1`);
  }
  await fs.writeFile("/inbox/0-latest.csv", "x");
  await fs.writeFile("/out/a.conflict-0123abcd.txt", "x");
  const { agent, contexts } = agentFor([], { env });
  await agent.processRequest("Hello");
  const [context] = contexts();
  expect(Buffer.byteLength(context)).toBeLessThanOrEqual(1200);
  expect(context).toMatch(
    /Inputs:\n- \/inbox\/0-latest.csv \(1 B, new\)\n[\s\S]*more: ls \/inbox\nYour scripts:[\s\S]*Warnings:\n.*conflict-0123abcd/,
  );
});

test("priming and live context can be turned off", async () => {
  const { env, fs } = await open();
  await fs.writeFile("/out/a", "a");
  const { agent, model, contexts } = agentFor([], { env, prime: false, liveContext: false });
  await agent.processRequest("Hello");
  expect([model.requests[0].systemPrompt, contexts()]).toEqual(["You are an analyst.", [undefined]]);
});

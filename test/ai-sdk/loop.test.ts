import { generateText, jsonSchema, streamText, ToolLoopAgent } from "ai";
import { forAiSdk } from "foundry-workbench/ai-sdk";
import { spreadsheets } from "foundry-workbench/stdlib";
import sharp from "sharp";
import { expect, test } from "vitest";
import { sdkModel } from "../support/sdk-model.js";
import { open, text } from "../support/workbench.js";

const script = (body) => [
  [
    "write_file",
    {
      path: "/scripts/job.js",
      content: `import * as fs from "env:fs";\nimport { read } from "env:spreadsheets";\nexport default async () => {${body}};`,
    },
  ],
  ["run_script", { path: "/scripts/job.js" }],
];
const TOTAL = `const { rows } = await read("/inbox/sales.csv");
  const total = rows.reduce((sum, row) => sum + row.amount, 0);`;
const PRESENT = [["present", { path: "/out/total.md", caption: "The total" }]];

async function desk(options = {}) {
  const presented = [];
  const { env } = await open({ stdlib: [spreadsheets()], onPresent: (file) => presented.push(file), ...options });
  await env.mount({ text: "region,amount\nNorth,1200.5\nSouth,275\n" }, "/inbox/sales.csv");
  return { env, presented };
}

/** The tools' results as the provider last got them. */
const resultsSeenBy = (model) =>
  [...model.doGenerateCalls, ...model.doStreamCalls]
    .at(-1)
    .prompt.flatMap(({ role, content }) => (role === "tool" ? content.map(({ output }) => output) : []));

test.each([
  ["generateText", async (settings, prompt) => (await generateText({ ...settings, prompt })).text],
  ["streamText", (settings, prompt) => streamText({ ...settings, prompt }).text],
  ["ToolLoopAgent", async (settings, prompt) => (await new ToolLoopAgent(settings).generate({ prompt })).text],
])("%s writes a script and runs it in one step, and presents its file", async (_name, ask) => {
  const { env, presented } = await desk();
  const model = sdkModel(script(`${TOTAL} await fs.writeFile("/out/total.md", "Total: " + total);`), PRESENT);
  expect(await ask({ model, ...forAiSdk(env) }, "Total the sales")).toBe("Done.");
  expect(presented.map(({ bytes }) => text(bytes))).toEqual(["Total: 1475.5"]);
});

test("the model is told how to work, and once a request what is in the tree", async () => {
  const { env } = await desk();
  const model = sdkModel([["w_ls", {}]]);
  await generateText({ model, prompt: "Hello", ...forAiSdk(env, { instructions: "Be brief.", toolPrefix: "w_" }) });
  const { prompt, tools } = model.doGenerateCalls[1];
  expect(prompt[0].content).toMatch(/^# Your working environment.*w_run_script.*w_view_image.*\n\nBe brief\.$/s);
  expect(JSON.stringify(prompt).match(/Your workspace now[^"]*sales\.csv/g)).toHaveLength(1);
  expect(tools.find(({ name }) => name === "w_read_file").inputSchema.required).toEqual(["path"]);
});

test("a wrong call is an error result in the verb's own words, and the loop goes on", async () => {
  const { env } = await desk();
  const model = sdkModel([["read_file", { path: "/inbox/sale.csv" }]], [["ls", { depth: "all" }]]);
  expect((await generateText({ model, prompt: "Look", ...forAiSdk(env) })).text).toBe("Done.");
  expect(resultsSeenBy(model)).toMatchObject([
    { type: "error-text", value: expect.stringContaining("/inbox/sales.csv") },
    { type: "error-text", value: expect.stringContaining("depth") },
  ]);
});

test("a picture reaches the model as a picture, unless pictures are off or the host has its own vision", async () => {
  const png = await sharp({ create: { width: 4, height: 4, channels: 3, background: "red" } })
    .png()
    .toBuffer();
  async function look(options) {
    const { env } = await desk(options);
    await env.mount(png, "/inbox/a.png");
    const model = sdkModel([["view_image", { path: "/inbox/a.png", prompt: "Which colour?" }]]);
    await generateText({ model, prompt: "Look", ...forAiSdk(env) });
    return { env, seen: resultsSeenBy(model)[0] };
  }
  const { env, seen } = await look({});
  expect(seen.value[1]).toMatchObject({ type: "file", mediaType: "image/png", data: { data: png.toString("base64") } });
  expect((await look({ vision: { describe: () => "Red." } })).seen).toMatchObject({ type: "text", value: "Red." });
  const blind = forAiSdk(env, { pictures: false });
  expect(Object.keys(blind.tools)).not.toContain("view_image");
  expect(blind.instructions).not.toContain("view_image");
});

test("an abort stops the script, and nothing that it wrote or that came after it is kept", async () => {
  const controller = new AbortController();
  const { env } = await desk({ execution: { onProgress: () => controller.abort() } });
  const endless = script(`await fs.writeFile("/out/half.txt", "x"); console.log("on"); for (;;) await fs.exists("/");`);
  const model = sdkModel([...endless, ["write_file", { path: "/out/after.txt", content: "x" }]]);
  const request = generateText({ model, prompt: "Go", abortSignal: controller.signal, ...forAiSdk(env) });
  await expect(request).rejects.toMatchObject({ name: "AbortError" });
  expect(await env.fs.readdir("/out")).toEqual([]);
  expect(model.doGenerateCalls).toHaveLength(1);
});

test("a figure from the person or from another tool is not taken for made up", async () => {
  const job = script(`${TOTAL} await fs.writeFile("/out/total.md", "Sales: " + total + "\\n\\nTarget: $48,250.75");`);
  const target = { inputSchema: jsonSchema({ type: "object" }), execute: () => ({ target: 48250.75 }) };
  async function handsOver(prompt, ...first) {
    const { env, presented } = await desk();
    const settings = forAiSdk(env);
    const model = sdkModel(...first, job, PRESENT);
    await generateText({ model, prompt, ...settings, tools: { ...settings.tools, target } });
    return presented.length === 1;
  }
  expect(await handsOver("Compare sales with the target")).toBe(false);
  expect(await handsOver("Compare sales with the target of $48,250.75")).toBe(true);
  expect(await handsOver("Compare sales with the target", [["target", {}]])).toBe(true);
});

test("maxSteps ends the loop, and a misspelt option is refused", async () => {
  const { env } = await desk();
  const model = sdkModel(...Array(5).fill([["ls", {}]]));
  expect((await generateText({ model, prompt: "Go", ...forAiSdk(env, { maxSteps: 2 }) })).steps).toHaveLength(2);
  expect(() => forAiSdk(env, { prefix: "w_" })).toThrow('no option "prefix"');
});

import { randomBytes } from "node:crypto";
import { mountBrowser, mountSandbox, withClassifier } from "foundry-workbench/execution";
import { JsSession } from "glove-js";
import { expect, test, vi } from "vitest";
import { runProgram } from "../support/project.js";
import { gate, open } from "../support/workbench.js";
import { agentWith } from "./agent.js";
import { adapterOf, mounted } from "./setup.js";

const picture = (text) => ({ mimeType: "image/png", base64: btoa(text) });
const camera = () => adapterOf({ screenshot: ({ of }) => ({ data: { width: 9 }, images: [picture(of)] }) });

test("mounting opens nothing, and a failed program is not replayed", async () => {
  const create = vi.fn(() => ({ data: { id: "s1" } }));
  const exec = () => ({ status: "error", error: { code: "lost", message: "no reply.", outcome: "unknown" } });
  const { agent, model } = agentWith([
    { tool: "execute_sandbox", input: { code: "const box = sandbox.create({}); sandbox.exec({ id: box.id })" } },
    { tool: "execute_sandbox", input: { code: "box.id" } },
  ]);
  const sandbox = mountSandbox(agent, { adapter: adapterOf({ create, exec }) as any });
  expect(create).not.toHaveBeenCalled();
  await agent.processRequest("Go.");
  expect(create).toHaveBeenCalledOnce();
  expect(model.results[0].message).toMatch(/lost: no reply\. It may have taken effect/);
  expect(model.results[1].data).toEqual({ value: "s1" });
  expect(model.requests[0].systemPrompt).toMatch(/^# The sandbox\n[\s\S]*Be brief\.$/);
  expect(sandbox.session).toBeInstanceOf(JsSession);
  expect([sandbox.resourceIds(), sandbox.uncertainCreations()]).toEqual([["r1"], 0]);
});

test("the tools surface has a tool for each operation, which never throws and is bounded", async () => {
  const thrower = vi.fn(() => Promise.reject(new Error("down")));
  const adapter: any = adapterOf({ open: thrower, observe: () => ({ data: "x".repeat(500) }) });
  const { agent, model } = agentWith([{ tool: "glove_browser_open" }, { tool: "glove_browser_observe" }]);
  mountBrowser(agent, { adapter, surface: "tools", prime: false, maxResultChars: 100 });
  await agent.processRequest("Go.");
  expect(thrower).toHaveBeenCalledOnce();
  expect(model.results).toMatchObject([{ message: "failed: down" }, { data: { truncated: true } }]);
  expect((model.results[1].data as any).text).toHaveLength(101);
  expect(model.requests[0].systemPrompt).toBe("Be brief.");
});

test("a second program is refused while one runs, and close stops the first and reports the adapter's failure", async () => {
  const began = gate();
  const wait = (_input, { signal }) =>
    new Promise((_resolve, reject) => began.open(signal.addEventListener("abort", () => reject(signal.reason))));
  const close = vi.fn(() => Promise.reject(new Error("a creation is uncertain")));
  const tools = [];
  const handle = mountSandbox({ fold: (tool) => tools.push(tool) }, { adapter: adapterOf({ wait }, { close }) as any });
  const first = tools[0].do({ code: "sandbox.wait({})" });
  await began.opened;
  expect((await tools[0].do({ code: "1" })).message).toContain("another program is still running");
  for (const closing of [handle.close(), handle.close()]) await expect(closing).rejects.toThrow("uncertain");
  expect(close).toHaveBeenCalledOnce();
  expect((await first).status).toBe("error");
  await expect(handle.functions[0].call({})).rejects.toThrow(/^closed: /);
});

test("the session can be had at once, with its options", async () => {
  const { handle } = mounted(mountBrowser, { adapter: camera(), session: { fuel: 50 } });
  expect(handle.session.list().map(({ name }) => name)).toEqual(["browser__screenshot"]);
  await expect(handle.session.execute("while (true) {}")).rejects.toThrow(/fuel|budget/);
});

test("a mount needs no optional package until it is used, and then names it", async () => {
  const program = `import assert from "node:assert";
    import { register } from "node:module";
    const refuse = "export const resolve = (name, from, next) => /^(glove-|playwright)/.test(name) ? Promise.reject(new Error(name)) : next(name, from)";
    register("data:text/javascript," + encodeURIComponent(refuse));
    const { localBrowser, mountBrowser } = await import("foundry-workbench/execution");
    const tools = [];
    const { functions } = mountBrowser({ fold: (tool) => tools.push(tool) }, { adapter: localBrowser({ allowedDomains: [], browserPath: process.execPath }) });
    assert.match((await tools[0].do({ code: "1" })).message, /npm install glove-js/);
    await assert.rejects(functions[0].call({}), /npm install playwright-core/);`;
  await runProgram(program, {});
});

test("on glove-core 4.1 a screenshot is a path for view_image, and its bytes are in no message or event", async () => {
  const { env, fs } = await open({ vision: { describe: async () => "a page" } as any });
  const code = 'browser.screenshot({ of: "the picture itself" })';
  const { agent, model, store, events } = agentWith([{ tool: "execute_browser", input: { code } }]);
  mountBrowser(agent, { adapter: camera() as any, env });
  await agent.processRequest("Go.");
  const { value } = model.results[0].data as any;
  expect(value).toMatchObject({ width: 9, note: "Look at it with view_image." });
  expect(await fs.readFile(value.path)).toBe("the picture itself");
  expect(JSON.stringify([model.requests, events, await store.getMessages()])).not.toContain(btoa("the picture itself"));
});

test("where a provider may give parts, only the newest screenshot goes, once, if it is within the bound", async () => {
  const [providers, subscribers] = [new Set<any>(), new Set<any>()];
  const agent = {
    fold() {},
    addContextProvider: (provider) => providers.add(provider) && (() => providers.delete(provider)),
    addSubscriber: (subscriber) => subscribers.add(subscriber),
    removeSubscriber: (subscriber) => subscribers.delete(subscriber),
  };
  const browser = mountBrowser(agent, { adapter: camera() as any, inlineImages: true, maxImageBytes: 6 });
  const [[provide], [subscriber], shoot] = [providers, subscribers, (of) => browser.functions[0].call({ of })];
  await shoot("first");
  expect(await shoot("second")).toEqual({ width: 9, note: "You will see it after this call." });
  expect(provide()[1]).toEqual({
    type: "image",
    source: { type: "base64", media_type: "image/png", data: btoa("second") },
  });
  await subscriber.record("token_consumption");
  expect(provide()).toBeNull();
  await shoot("third");
  expect(await shoot("too large")).toMatchObject({ note: expect.stringContaining("maxImageBytes") });
  expect(provide()).toBeNull();
  await browser.close();
  expect([providers.size, subscribers.size]).toEqual([0, 0]);
});

test("files are copied through any sandbox with the contract's operations, even one that cuts large results", async () => {
  const held = new Map();
  const given = [];
  const adapter = adapterOf({
    writeFile: ({ path, options }, call) =>
      given.push(Object.keys(call)) && void held.set(path, Buffer.from(options.base64, "base64")),
    readFile({ path, options: { offset, length } }) {
      const base64 = held
        .get(path)
        .subarray(offset, offset + length)
        .toString("base64");
      return { data: base64.length > 32_768 ? { truncated: true } : { base64, totalBytes: held.get(path).length } };
    },
  });
  expect(mounted(mountSandbox, { adapter }).ops.copyIn).toBeUndefined();
  const { env, fs } = await open();
  const { ops } = mounted(mountSandbox, { adapter, env });
  const data = randomBytes(70_001);
  await fs.writeFile("/tmp/a.bin", data);
  await ops.copyIn({ id: "r1", from: "/tmp/a.bin" });
  expect(await ops.copyOut({ id: "r1", from: "a.bin", to: "/out/b.bin" })).toEqual({
    path: "/out/b.bin",
    files: 1,
    bytes: 70_001,
  });
  expect(data.equals(await fs.readBytes("/out/b.bin"))).toBe(true);
  await fs.writeFile("/tmp/big.bin", new Uint8Array(4 * 2 ** 20 + 1));
  await expect(ops.copyIn({ id: "r1", from: "/tmp/big.bin" })).rejects.toThrow("over the 4 MiB");
  expect(given).toEqual([["signal"]]);
});

test("judge gives typed answers, and nothing of the page even if the classifier quotes it", async () => {
  const page = "Welcome back, Ada. ".repeat(10);
  const classify = vi.fn(async ({ state }) => ({
    model: "small",
    answers: {
      wall: { type: "noul", noul: 0.1, reason: state },
      kind: { type: "choice", choice: "home page", probabilities: { "home page": 0.9, [state]: 0.1 } },
      unasked: state,
    },
  }));
  const observing: any = adapterOf({ observe: () => ({ data: { content: page }, images: [picture("x")] }) });
  const options = { classifier: { classify }, state: (seen) => seen.content, maxStateChars: 40 };
  const { ops } = mounted(mountBrowser, { adapter: withClassifier(observing, options) });
  const questions = {
    wall: { type: "noul", instructions: "Is this a login wall?" },
    kind: { type: "choice", instructions: "Which page?", criteria: { "home page": "Greets", cart: "Lists items" } },
  };
  expect(await ops.judge({ sessionId: "r1", questions })).toEqual({
    model: "small",
    answers: {
      wall: { type: "noul", noul: 0.1 },
      kind: { type: "choice", choice: "home page", probabilities: { "home page": 0.9 } },
    },
  });
  expect(classify.mock.calls[0][0]).toEqual({ state: page.slice(0, 40), questions });
  classify.mockRejectedValueOnce(new Error(page));
  await expect(ops.judge({ sessionId: "r1", questions })).rejects.toThrow(/^classifier_failed: (?!.*Ada)/);
  await expect(ops.judge({ sessionId: "r1", questions: { a: { type: "essay" } } })).rejects.toThrow(/^invalid_input/);
});

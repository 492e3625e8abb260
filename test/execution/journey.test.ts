import { defineWorkingEnvironment, mountWorkingEnvironment } from "foundry-workbench";
import { localBrowser, localSandbox, mountBrowser, mountSandbox } from "foundry-workbench/execution";
import { runFoundryTurn, scriptedModel } from "foundry-workbench/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { site } from "../net/site.js";
import { needs } from "../support/programs.js";
import { tempDir } from "../support/temp.js";
import { open } from "../support/workbench.js";
import { agentWith } from "./agent.js";
import { reaching } from "./setup.js";

const ORDERS = "customer,region,amount\nQuillfeather,North,1200.5\nAbara,South,275\nMoss,North,55\n";
const LOGIN = `<form method="post"><label>Email <input name="email"></label>
  <label>Password <input name="password" type="password"></label><button>Log in</button></form>`;

function portal({ url, headers }, response, body) {
  response.setHeader("content-type", "text/html");
  if (String(body) === "email=ada%40a.test&password=sesame") {
    return response.writeHead(303, { location: "/", "set-cookie": "session=1; HttpOnly" }).end();
  }
  if (headers.cookie !== "session=1") return response.end(LOGIN);
  if (url !== "/export") return response.end('<title>Orders</title><a href="/export">Export</a>');
  response
    .writeHead(200, { "content-type": "text/csv", "content-disposition": "attachment; filename=orders.csv" })
    .end(ORDERS);
}

const SUMMARISE = `import { readFile, writeFile } from "env:fs";
import { csv } from "env:std";
export default async function ({ path }) {
  const totals = {};
  for (const row of csv.parse(await readFile(path))) totals[row.region] = (totals[row.region] ?? 0) + Number(row.amount);
  await writeFile("/tmp/totals.json", JSON.stringify(totals));
}`;
const SHARES = `import json
totals = json.load(open("totals.json"))
for region, amount in totals.items(): print(f"{region}: {amount / sum(totals.values()):.1%}")`;

test("an agent logs in, downloads, summarises and runs Python, and the data never passes through the model", async (context) => {
  needs(context, "chromium", "bwrap", "/usr/bin/python3");
  const [{ origin }, { env, fs }] = [await site(portal), await open()];
  const { agent, model, events } = agentWith(function* () {
    const code = `const sessionId = browser.open({}).id;
      browser.navigate({ sessionId, url: "${origin}" });
      browser.interact({ sessionId, command: { op: "fill", target: { label: "Email" }, value: "ada@a.test" } });
      browser.interact({ sessionId, command: { op: "fill", target: { label: "Password" }, value: "sesame" } });
      const page = browser.interact({ sessionId, command: { op: "click", target: { role: "button", name: "Log in" } } });
      ({ page, file: browser.download({ sessionId, target: { text: "Export" } }) })`;
    const { data } = yield { tool: "execute_browser", input: { code } };
    yield { tool: "write_file", input: { path: "/scripts/summarise.js", content: SUMMARISE } };
    yield { tool: "run_script", input: { path: "/scripts/summarise.js", args: { path: data?.value.file.path } } };
    const python = `const { id } = sandbox.create({});
      sandbox.copyIn({ id, from: "/tmp/totals.json" });
      sandbox.writeText({ id, path: "shares.py", text: ${JSON.stringify(SHARES)} });
      sandbox.exec({ id, command: "python3 shares.py > shares.txt" });
      sandbox.copyOut({ id, from: "shares.txt", to: "/out/shares.txt" })`;
    yield { tool: "execute_sandbox", input: { code: python } };
  });
  const resolver = vi.fn(() => []);
  mountWorkingEnvironment(agent, { env });
  const browser = mountBrowser(agent, { adapter: localBrowser({ ...reaching(origin), resolver }), env });
  const sandbox = mountSandbox(agent, { adapter: localSandbox({ dir: tempDir() }), env });
  onTestFinished(async () => void (await Promise.all([browser.close(), sandbox.close()])));
  await agent.processRequest("What share of our orders does each region have?");

  expect(model.results.map(({ message }) => message)).toEqual(Array(4).fill(undefined));
  expect((model.results[0].data as any).value.page).toEqual({ url: `${origin}/`, title: "Orders" });
  expect(await fs.readFile("/inbox/orders.csv")).toBe(ORDERS);
  expect(await fs.readFile("/out/shares.txt")).toBe("North: 82.0%\nSouth: 18.0%\n");
  // Chromium told nobody about the form or the password.
  expect(resolver.mock.calls).toEqual([]);
  expect(JSON.stringify([model.requests, events])).not.toMatch(/Quillfeather|1255\.5/);
});

test("under Foundry's lifecycle, a conversation's sandbox lasts from one message to the next", async (context) => {
  needs(context, "bwrap");
  const [dir, workbench] = [tempDir(), defineWorkingEnvironment({})];
  const code = `const [{ id }] = sandbox.list({});
    sandbox.exec({ id, command: "echo again >> log" });
    sandbox.copyOut({ id, from: "log", to: "/out/log.txt" }).bytes`;
  const model = scriptedModel([{ tool: "execute_sandbox", input: { code } }]);
  function configure(glove, ctx) {
    workbench.configure(glove, ctx);
    const adapter = localSandbox({ dir, sandboxIds: [ctx.conversationId] });
    const sandbox = mountSandbox(glove, { adapter, env: ctx.workingEnvironment });
    ctx.onCleanup(() => sandbox.close());
  }
  for (const message of ["One.", "Two."]) {
    await runFoundryTurn({ workingEnvironment: workbench, model, configure }, { message });
  }
  expect(model.results.map(({ data, message }) => message ?? data)).toEqual([{ value: 6 }, { value: 12 }]);
});

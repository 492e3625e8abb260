import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { scriptedModel } from "foundry-workbench/testing";
import { expect, onTestFinished, test } from "vitest";
import { installedTemplate } from "../../support/installed-template.js";
import { needs } from "../../support/programs.js";
import { tempDir } from "../../support/temp.js";

const desk = installedTemplate("analyst-desk");
const { attempt } = await import(join(desk, "attempt.js"));
const { TASKS } = await import(join(desk, "tasks.js"));
const { capsOf, seedOf, tasksNamed } = await import(join(desk, "options.js"));
const { claim } = await import(join(desk, "commands/folder.js"));
const { gradeFolder } = await import(join(desk, "commands/grade.js"));
const totals = TASKS.find(({ name }) => name === "totals");

/** Runs the application with no provider's key but those given. */
function start(args: string[], env = {}, program = ["main.js"]): Promise<{ code: unknown; output: string }> {
  const options = { cwd: desk, env: { PATH: process.env.PATH, AWS_EC2_METADATA_DISABLED: "true", ...env } };
  return new Promise((resolve) => {
    execFile(process.execPath, [...program, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, output: (stdout + stderr).replace(/ +/g, " ") }),
    );
  });
}

test("the reference scripts pass all five graders, with no errored call and no finding", async (context) => {
  needs(context, "pdftotext");
  const dir = tempDir();
  const { code, output } = await start(["run", "--seed", "7", "--out", dir]);
  expect(output).toContain("This is no model's score");
  expect(output).toMatch(/^all 5\/5 5\/5 \d+ 0 \$0\.000$/m);
  expect(code).toBe(0);
  for (const { name } of TASKS) {
    expect(JSON.parse(readFileSync(join(dir, name, "attempt.json"), "utf8")).findings).toEqual([]);
  }
});

test("inputs writes a task to a folder, and grade marks what an agent leaves there", async () => {
  const dir = tempDir();
  expect((await start(["inputs", dir, "totals", "--seed", "3"], {}, ["--import", "tsx", "main.ts"])).code).toBe(0);
  expect(readdirSync(join(dir, "totals")).sort()).toEqual(["TASK.md", "orders.csv"]);
  expect(readFileSync(join(dir, "totals/TASK.md"), "utf8")).toContain("Work from orders.csv. Deliver totals.csv.");

  writeFileSync(join(dir, "totals/totals.csv"), "Region,Revenue\nNorth,1\n");
  writeFileSync(join(dir, "board.pptx"), "not a deck");
  const { code, output } = await start(["grade", dir]);
  expect(output).toContain("Seed 3.");
  expect(output).toMatch(/^totals yes no\n - \w+ should be \$/m);
  expect(output).toMatch(/^deck yes no\n - board.pptx does not open/m);
  expect(output).toMatch(/^summary no no\n - there is no summary.pdf/m);
  expect(output).toContain("all 2/5 0/5");
  expect(code).toBe(1);
});

test("a provider's model is charged by its tokens, and stopped at the cost cap", async () => {
  const requests: any[] = [];
  const server = createServer(async (request, response) => {
    requests.push(await json(request));
    const call = { id: `c${requests.length}`, type: "function", function: { name: "ls", arguments: "{}" } };
    const choices = [{ message: { role: "assistant", content: null, tool_calls: [call] } }];
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices, usage: { prompt_tokens: 10_000, completion_tokens: 1000 } }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());

  const model = ["--provider", "openai", "--model", "m", "--base-url", `http://127.0.0.1:${server.address().port}`];
  const caps = ["--price", "3,15", "--max-cost", "0.1"];
  const { code, output } = await start(["run", "totals", "--out", tempDir(), ...model, ...caps], {
    OPENAI_API_KEY: "test",
  });
  expect(output).toContain("totals no no 3 0 $0.135\n - stopped by the cost cap");
  expect(code).toBe(1);
  expect(requests).toHaveLength(3);
  expect(JSON.stringify(requests[0].messages)).toContain("Deliver /out/totals.csv.");
});

test("turns and errored calls are counted, and the turn cap ends an attempt", async () => {
  const model = scriptedModel(function* () {
    yield { tool: "bash", input: { command: "ls" } };
    yield { tool: "read_file", input: { path: "/inbox/missing.csv" } };
    yield { tool: "write_file", input: { path: "/out/totals.csv", content: "Region,Revenue\n" } };
    for (;;) yield { tool: "ls" };
  });
  const made = await attempt(totals, 1, model, capsOf({ "max-turns": "5" }));
  expect(made).toMatchObject({ turns: 5, erroredCalls: 2, stoppedBy: "the turn cap", findings: null });
  expect(Buffer.from(made.bytes).toString()).toBe("Region,Revenue\n");
  expect(model.requests).toHaveLength(5);
});

test("a provider's failure is told apart from the model's", async () => {
  const model = { ...scriptedModel([]), prompt: () => Promise.reject(new Error("401 bad key")) };
  expect(await attempt(totals, 1, model, capsOf({}))).toMatchObject({ turns: 0, providerError: "Error: 401 bad key" });
});

test("a mistaken command says what to do, and writes nothing", async () => {
  expect(() => capsOf({ provider: "openai" })).toThrow("--price 3,15");
  expect(() => capsOf({ "max-turns": "0" })).toThrow('above 0, not "0"');
  expect(() => capsOf({ "max-cost": "$1" })).toThrow('not "$1"');
  expect(() => seedOf("abc")).toThrow("whole number");
  expect(() => tasksNamed(["slides"])).toThrow("There are: briefing, totals, deck, summary, workbook");

  const dir = tempDir();
  await expect(gradeFolder(dir, TASKS, {})).rejects.toThrow("has no seed.txt");
  expect(() => claim(dir, "x")).toThrow("whole number");
  expect(existsSync(join(dir, "seed.txt"))).toBe(false);
  claim(dir, "2");
  await expect(gradeFolder(dir, TASKS, { seed: "5" })).rejects.toThrow("holds the work of seed 2, not 5");
});

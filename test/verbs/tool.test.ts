import fc from "fast-check";
import { expect, test } from "vitest";
import { open } from "../support/workbench.js";

const wired = { vision: { describe: () => "a cat" }, onPresent: () => {}, onAsk: () => "yes" };

test("view_image, present and ask_user exist only when wired", async () => {
  const names = async (options) => (await open(options)).env.tools.map((tool) => tool.name);
  const always = await names({});
  expect(always.toSorted().join(" ")).toBe(
    "checkpoint cp describe diff edit_file grep history ls mv read_file redo rm run_script run_tests undo write_file",
  );
  expect(await names(wired)).toEqual([...always, "view_image", "present", "ask_user"]);
});

test("wrong input is named field by field, with the signature", async () => {
  const { refused } = await open();
  expect(await refused("write_file", { file: "/a", content: 3 })).toBe(
    "path is missing. content must be of type string, got 3. There is no field file. " +
      'write_file takes { path: string; content: string; append?: boolean; encoding?: "utf8" | "base64" }.',
  );
  expect(await refused("ls", { depth: 11 })).toMatch(/^depth must be at most 10, got 11\./);
  expect(await refused("read_file", { path: "inbox/a" })).toBe(
    'path "inbox/a" must be absolute: did you mean "/inbox/a"?',
  );
});

test("nulls, and numbers and objects sent as text, are taken as meant", async () => {
  const { ok, save } = await open();
  const path = await save("return args.n + 1");
  expect(await ok("run_script", { path, args: '{"n":1}', timeout_ms: "9000" })).toMatch(/^ok \(\d+ms\)\nresult: 2$/);
  expect(await ok("ls", { path: "/out", depth: null })).toBe("(/out is empty)");
});

test("a missing file gets the nearest name", async () => {
  const { env, refused } = await open();
  await env.mount({ text: "x" }, "/inbox/Sales Q3.csv");
  expect(await refused("describe", { path: "/inbox/sales-q3.csv" })).toMatch(/Did you mean \/inbox\/Sales Q3\.csv\?$/);
  expect(await refused("read_file", { path: "/inbox/deep/report.pdf" })).toMatch(/\/inbox holds Sales Q3\.csv\.$/);
});

test("no input makes a verb throw or pass the reply's bounds", async () => {
  const limits = { maxToolResponseBytes: 600, maxToolResponseLines: 12 };
  const { env, fs, call } = await open({ ...wired, limits });
  await fs.writeFile("/out/long.txt", `${"é".repeat(3000)}\n${"line\n".repeat(500)}`);
  for (let index = 0; index < 40; index++) await fs.writeFile(`/tmp/${"n".repeat(100)}${index}`, "line");
  const paths = fc.constantFrom(
    "/",
    "/out/long.txt",
    "/tmp",
    "/std",
    "/.env/orientation.md",
    "/a/../..",
    `/${"x".repeat(3000)}`,
  );
  const value = fc.oneof(paths, paths, fc.constantFrom("line", "fork", "é", 1, 3, true), fc.jsonValue({ maxDepth: 1 }));
  for (const tool of env.tools) {
    const fields = Object.fromEntries(Object.keys(tool.jsonSchema.properties).map((name) => [name, value]));
    const inputs = fc.oneof(
      { weight: 9, arbitrary: fc.record(fields, { requiredKeys: tool.jsonSchema.required ?? [] }) },
      { weight: 1, arbitrary: fc.anything() },
    );
    for (const input of fc.sample(inputs, { seed: 7, numRuns: 60 })) {
      const { data, message } = await call(tool.name, input);
      const reply = [message, data].filter(Boolean).join("\n");
      expect(reply).not.toBe("");
      expect(Buffer.byteLength(reply), `${tool.name}: ${reply}`).toBeLessThanOrEqual(600);
      expect(reply.split("\n").length).toBeLessThanOrEqual(12);
    }
  }
});

test("onVerb hears of each call by its unprefixed name, and may throw", async () => {
  const events = [];
  const onVerb = (event) => {
    events.push(event);
    throw new Error("the observer is broken");
  };
  const { env } = await open({ onVerb });
  const tool = (name) => env.toolsWithPrefix("env_").find((one) => one.name === `env_${name}`);
  expect((await tool("write_file").do({ path: "/tmp/a", content: "a" })).status).toBe("success");
  await tool("rm").do({ path: "/tmp/b" });
  expect(events).toMatchObject([
    { name: "write_file", ok: true, mutated: true, durationMs: expect.any(Number) },
    { name: "rm", ok: false, mutated: false },
  ]);
});

test("ask_user passes the options on, and an empty answer is an error", async () => {
  const { ok, refused } = await open({ onAsk: ({ options }) => options?.[1] ?? " " });
  expect(await ok("ask_user", { question: "Which?", options: ["Q3", "Q4"] })).toBe("Q4");
  expect(await refused("ask_user", { question: "Well?" })).toMatch(/no answer/);
});

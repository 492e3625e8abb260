import { Effect } from "effect";
import { createWorkingEnvironment, defineAdapter, defineWorkingEnvironment, fromSnapshot } from "foundry-workbench";
import { directoryPersistence, foundryDataEnvironmentPersistence } from "foundry-workbench/persistence";
import { runFoundryTurn, scriptedModel } from "foundry-workbench/testing";
import { inMemoryFs, mountFs, withMeta } from "foundry-workbench/vfs";
import { describe, expect, test } from "vitest";
import { tempDir } from "../support/temp.js";
import { gate } from "../support/workbench.js";

const write = (path, content) => ({ tool: "write_file", input: { path, content } });
const read = (path) => ({ tool: "read_file", input: { path } });

async function turn(workbench, calls, options = {}) {
  const model = scriptedModel(calls);
  const { events } = await runFoundryTurn(
    { model, workingEnvironment: workbench, configure: workbench.configure },
    { message: "Go", ...options },
  );
  return { model, events, replies: model.results.map(({ data, message }) => message ?? data) };
}

/** Foundry's data adapter: it returns Effects, and stores JSON. */
function dataAdapter() {
  const stored = new Map();
  const keyOf = (owner) =>
    JSON.stringify({ ...owner, conversationId: owner.scope === "conversation" && owner.conversationId });
  return {
    getWorkingEnvironmentSnapshot: (owner) => Effect.sync(() => JSON.parse(stored.get(keyOf(owner)) ?? "null")),
    putWorkingEnvironmentSnapshot: (owner, snapshot) =>
      Effect.sync(() => void stored.set(keyOf(owner), JSON.stringify(snapshot))),
  };
}

describe.each([
  ["directoryPersistence", (scope) => directoryPersistence({ dir: tempDir(), scope })],
  ["foundryDataEnvironmentPersistence", (scope) => foundryDataEnvironmentPersistence({ scope })],
])("with %s", (_name, persistenceFor) => {
  test("what was saved is restored into a custom filesystem, with its undo data", async () => {
    const data = dataAdapter();
    const filesystem = () =>
      withMeta(
        mountFs([
          { at: "/", fs: inMemoryFs() },
          { at: "/memory", fs: inMemoryFs() },
        ]),
      );
    const workbench = defineWorkingEnvironment({
      persistence: persistenceFor(),
      options: () => Effect.succeed({ filesystem: filesystem() }),
    });
    await turn(workbench, [write("/memory/a", "one"), write("/memory/a", "two")], { data });
    await turn(workbench, [], { data });
    const { replies } = await turn(
      workbench,
      [read("/memory/a"), { tool: "undo", input: { path: "/memory/a" } }, read("/memory/a")],
      { data },
    );
    expect([replies[0], replies[2]]).toEqual(["1\ttwo", "1\tone"]);
  });

  test.each([
    ["agent", [true, false, false]],
    ["conversation", [false, false, false]],
    ["workspace", [true, true, false]],
  ])("scope %s shares a tree with those it should", async (scope, expected) => {
    const data = dataAdapter();
    const workbench = defineWorkingEnvironment({ persistence: persistenceFor(scope) });
    await turn(workbench, [write("/out/a", "mine")], { data });
    const seen = [];
    for (const other of ["conversationId", "agentId", "workspaceId"]) {
      seen.push((await turn(workbench, [read("/out/a")], { data, [other]: "../default" })).replies[0] === "1\tmine");
    }
    expect(seen).toEqual(expected);
  });

  test("a cancel during a script still saves: the earlier work and the script's /tmp, but not half its output", async () => {
    const [data, reached, controller] = [dataAdapter(), gate(), new AbortController()];
    const slow = defineAdapter({
      name: "slow",
      description: "Slow",
      types: "wait",
      create: () => ({ wait: () => new Promise(() => reached.open()) }),
    });
    const workbench = defineWorkingEnvironment({ persistence: persistenceFor(), options: { stdlib: [slow] } });
    const script = `import fs from "fs"; import { wait } from "env:slow";
      export default async () => { fs.writeFileSync("/out/half", ""); fs.writeFileSync("/tmp/note", ""); await wait() }`;
    const cancelled = turn(
      workbench,
      [write("/scripts/a.js", script), { tool: "run_script", input: { path: "/scripts/a.js" } }],
      { data, signal: controller.signal },
    );
    await reached.opened;
    controller.abort();
    await expect(cancelled).rejects.toThrow(/abort/i);
    const { replies } = await turn(
      workbench,
      ["/out", "/tmp", "/scripts"].map((path) => ({ tool: "ls", input: { path } })),
      { data },
    );
    expect(replies).toEqual(["(/out is empty)", "/tmp/note (0 B)", expect.stringContaining("/scripts/a.js")]);
  });

  test("a host's own create applies the snapshot itself", async () => {
    const data = dataAdapter();
    const create = ({ snapshot }) =>
      createWorkingEnvironment({ filesystem: snapshot ? fromSnapshot(snapshot) : undefined });
    const workbench = defineWorkingEnvironment({ persistence: persistenceFor(), create });
    await turn(workbench, [write("/out/a", "one")], { data });
    await turn(workbench, [write("/out/b", "two")], { data });
    expect((await turn(workbench, [read("/out/a"), read("/out/b")], { data })).replies).toEqual(["1\tone", "1\ttwo"]);
  });
});

test("the definition has Foundry's brand and no options, which would build upstream's environment", () => {
  const workbench = defineWorkingEnvironment({ options: {}, close: false });
  expect([workbench[Symbol.for("glove-foundry-working-environment")], "options" in workbench, workbench.close]).toEqual(
    [true, false, false],
  );
  expect(() => defineWorkingEnvironment({ options: {}, create: () => {} })).toThrow(/not both/);
  expect(() => defineWorkingEnvironment({ stdlib: [] })).toThrow(/stdlib belong inside options/);
});

test("one filesystem object can't carry an agent's files to another, whatever the adapter is called", async () => {
  const persistence = { ...directoryPersistence({ dir: tempDir() }), identifier: "our own" };
  const workbench = defineWorkingEnvironment({ persistence, options: { filesystem: inMemoryFs() } });
  await turn(workbench, [write("/out/a.txt", "one")], { agentId: "a" });
  expect((await turn(workbench, [read("/out/a.txt")], { agentId: "a", conversationId: "2" })).replies).toEqual([
    "1\tone",
  ]);
  await expect(turn(workbench, [read("/out/a.txt")], { agentId: "b" })).rejects.toThrow("another agent's files");
});

test("a failed save is emitted, since Foundry hides its cause, and the environment is still closed", async () => {
  const events = [];
  let closed = false;
  const adapter = defineAdapter({
    name: "a",
    description: "",
    types: "x",
    create: () => ({}),
    close: () => (closed = true),
  });
  const persistence = {
    identifier: "broken",
    load: () => Effect.succeed(null),
    save: () => Effect.fail(new Error("the disk is full")),
  };
  const workbench = defineWorkingEnvironment({ persistence, options: { stdlib: [adapter] } });
  await expect(turn(workbench, [], { runId: "r1", onEvent: (event) => events.push(event) })).rejects.toThrow(
    "Foundry agent cleanup failed.",
  );
  expect(events).toContainEqual({
    type: "workbench.error",
    data: { runId: "r1", stage: "save", message: "the disk is full" },
  });
  expect(closed).toBe(true);
});

test("when create fails it cleans up after itself, and what was stored is untouched", async () => {
  let closed = 0;
  const adapter = defineAdapter({ name: "a", description: "", types: "x", create: () => ({}), close: () => closed++ });
  const options = ({ assembly }) => ({
    stdlib: [adapter],
    skills: assembly.messageText === "bad" ? [{ name: "x", files: {} }] : [],
  });
  const workbench = defineWorkingEnvironment({ persistence: directoryPersistence({ dir: tempDir() }), options });
  await turn(workbench, [write("/out/a", "kept")]);
  await expect(turn(workbench, [], { message: "bad" })).rejects.toThrow(/skill "x" is refused/);
  expect(closed).toBe(2);
  expect((await turn(workbench, [read("/out/a")])).replies).toEqual(["1\tkept"]);
});

test("events carry the run's id and never a file's contents, and present comes after a save", async () => {
  const heard = [];
  const options = {
    onPresent: () => heard.push("present"),
    onVerb: ({ name }) => heard.push(name),
    execution: { onProgress: ({ text }) => heard.push(text) },
  };
  const workbench = defineWorkingEnvironment({ persistence: directoryPersistence({ dir: tempDir() }), options });
  const script = 'import fs from "fs"; export default () => console.log(fs.readFileSync("/out/a.txt", "utf8"))';
  const calls = [
    write("/out/a.txt", "CONTENTS"),
    write("/scripts/a.js", script),
    { tool: "run_script", input: { path: "/scripts/a.js" } },
    { tool: "present", input: { path: "/out/a.txt", caption: "CONTENTS" } },
  ];
  const ours = (await turn(workbench, calls, { runId: "r7" })).events.filter(({ type }) =>
    type.startsWith("workbench."),
  );
  const kinds = ours.map(({ type }) => type.slice("workbench.".length));
  expect(new Set(kinds)).toEqual(new Set(["restore", "verb", "progress", "save", "present"]));
  expect(kinds.lastIndexOf("save")).toBeLessThan(kinds.indexOf("present"));
  expect(new Set(ours.map(({ data }) => data.runId))).toEqual(new Set(["r7"]));
  expect(JSON.stringify(ours)).not.toContain("CONTENTS");
  expect(heard).toEqual(["write_file", "write_file", "CONTENTS\n", "run_script", "present", "present"]);
});

test.each([[undefined], [false]])(
  "with mount.prime %s the preamble is there once, the same in every turn",
  async (prime) => {
    const workbench = defineWorkingEnvironment({
      persistence: directoryPersistence({ dir: tempDir() }),
      mount: { prime },
    });
    const turns = [await turn(workbench, [write("/out/a", "a")]), await turn(workbench, [])];
    const prompts = new Set(turns.flatMap(({ model }) => model.requests.map(({ systemPrompt }) => systemPrompt)));
    expect([...prompts].map((prompt) => prompt.split("# Your working environment").length)).toEqual([2]);
    expect(turns[1].model.requests[0].messages.at(-1).text).toContain("/out/a (1 B)");
  },
);

describe("attachments", () => {
  const attached = (name, text, media_type = "text/plain") => ({
    type: "document",
    name,
    source: { type: "base64", media_type, data: btoa(text) },
  });
  const send = async (workbench, ...parts) => {
    const { replies, ...rest } = await turn(workbench, [{ tool: "grep", input: { pattern: ".", path: "/inbox" } }], {
      message: [{ type: "text", text: "Here" }, ...parts],
    });
    return { inbox: replies[0].split("\n"), ...rest };
  };

  test("land in /inbox under safe names", async () => {
    const names = [
      "../../scripts/a.js",
      "C:\\Users\\me\\Q3 sales.csv",
      ".env",
      "a\n\u202eb*.txt",
      `${"é".repeat(300)}.txt`,
      "..",
    ];
    const { inbox } = await send(
      defineWorkingEnvironment(),
      ...names.map((name, index) => attached(name, `${index}`)),
      attached(undefined, "6", "text/csv"),
    );
    expect(
      inbox.toSorted((a, b) => a.at(-1) - b.at(-1)).map((line) => line.replace(/^\/inbox\/|:1: \d$/g, "")),
    ).toEqual([
      "a.js",
      "Q3 sales.csv",
      "attachment.env",
      "ab_.txt",
      `${"é".repeat(80)}.txt`,
      "attachment.txt",
      "attachment.csv",
    ]);
  });

  test("a data: URL is inline too, and any other is not fetched", async () => {
    const linked = (name, url) => ({ type: "document", name, source: { type: "url", media_type: "text/plain", url } });
    const parts = [linked("a.txt", `data:text/plain;base64,${btoa("one")}`), linked("b.txt", "http://127.0.0.1/b.txt")];
    expect((await send(defineWorkingEnvironment(), ...parts)).inbox).toEqual(["/inbox/a.txt:1: one"]);
  });

  test("a different file of one name never overwrites, and a retry makes no duplicate", async () => {
    const workbench = defineWorkingEnvironment({ persistence: directoryPersistence({ dir: tempDir() }) });
    await send(workbench, attached("a.txt", "one"));
    await send(workbench, attached("a.txt", "two"));
    const { inbox, model } = await send(workbench, attached("a.txt", "two"));
    expect(inbox).toEqual(["/inbox/a-2.txt:1: two", "/inbox/a.txt:1: one"]);
    expect(model.requests[0].messages.at(-1).text).toContain("- /inbox/a-2.txt (3 B, new)\n- /inbox/a.txt (3 B)");
  });

  test("a bad one is reported to the host and the model, and the rest land", async () => {
    const workbench = defineWorkingEnvironment({ options: { limits: { maxFileBytes: 10 } } });
    const damaged = { ...attached("b.txt", ""), source: { type: "base64", media_type: "text/plain", data: "%%%" } };
    const { inbox, events } = await send(
      workbench,
      attached("a.txt", "x".repeat(11)),
      damaged,
      attached("c.txt", "fine"),
    );
    expect(inbox).toEqual([
      "/inbox/c.txt:1: fine",
      expect.stringMatching(/^Note: The attachment a.txt .*maxFileBytes/),
      expect.stringMatching(/b.txt .*not base64/),
    ]);
    expect(
      events.filter(({ type }) => type === "workbench.attachment").map(({ data }) => data.path ?? "refused"),
    ).toEqual(["refused", "refused", "/inbox/c.txt"]);
  });
});

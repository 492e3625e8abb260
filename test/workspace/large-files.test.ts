import { createHash, randomBytes } from "node:crypto";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createWorkingEnvironment, DEFAULT_LIMITS, defineWorkingEnvironment } from "foundry-workbench";
import { directoryPersistence, directoryStore, openWorkspace } from "foundry-workbench/persistence";
import { runFoundryTurn, scriptedModel } from "foundry-workbench/testing";
import { hostDirectory, mountFs } from "foundry-workbench/vfs";
import { expect, onTestFinished, test } from "vitest";
import { seeded } from "../support/random.js";
import { tempDir } from "../support/temp.js";

const [KB, MB, GB] = [2 ** 10, 2 ** 20, 2 ** 30];
const sha = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** An environment on a cold store, in which a file over a megabyte counts as large. */
async function opened(dir, options = {}) {
  const store = directoryStore(dir);
  const traffic = { fetched: 0 };
  const read = store.read.bind(store);
  store.read = async (...args) => {
    const bytes = await read(...args);
    traffic.fetched += bytes?.length ?? 0;
    return bytes;
  };
  const workspace = await openWorkspace(store, "w");
  const env = await createWorkingEnvironment({
    filesystem: workspace.fs,
    limits: { maxWholeFileBytes: MB },
    ...options,
  });
  onTestFinished(() => env.close());
  const call = async (verb, input) => {
    const { data, message } = await env.tools.find(({ name }) => name === verb).do(input);
    return message ?? data;
  };
  const run = async (source) => {
    await env.fs.writeFile("/scripts/s.js", source);
    const { result, error } = await env.runScript("/scripts/s.js");
    return error ?? result;
  };
  return { env, workspace, traffic, call, run };
}

async function storing(bytes, path = "/inbox/a.log") {
  const dir = tempDir();
  const { env } = await opened(dir);
  await env.mount(Readable.from([bytes.subarray(0, 999), bytes.subarray(999)]), path);
  await env.close();
  return dir;
}

/** Long enough that few are needed. U+0A0A has a line feed's byte in UTF-16. */
const LINES = Array.from({ length: 9000 }, (_, n) => `row ${n + 1} é€ਊ😀 ${randomBytes(n % 400).toString("hex")}`);
const FORMS = {
  "line feeds": Buffer.from(`${LINES.join("\n")}\n`),
  "CRLF, a byte-order mark and no last ending": Buffer.from(`\ufeff${LINES.join("\r\n")}`),
  "carriage returns": Buffer.from(LINES.join("\r")),
  "UTF-16": Buffer.from(`\ufeff${LINES.join("\r\n")}\r\n`, "utf16le"),
  "big-endian UTF-16": Buffer.from(`\ufeff${LINES.join("\n")}`, "utf16le").swap16(),
};

test.each(Object.keys(FORMS))("a large file with %s is read by lines, searched and streamed", async (form) => {
  const { call, run } = await opened(await storing(FORMS[form]));
  const path = "/inbox/a.log";
  expect(JSON.parse(await call("describe", { path }))).toMatchObject({
    lines: LINES.length,
    preview: LINES.slice(0, 5).join("\n"),
    note: expect.stringContaining("grep"),
  });
  const random = seeded(7);
  for (const first of [1, 8998, ...Array.from({ length: 6 }, () => 1 + random.below(8990))]) {
    const expected = LINES.slice(first - 1, first + 2).map((line, at) => `${first + at}\t${line}`);
    expect(await call("read_file", { path, start_line: first, end_line: first + 2 })).toBe(expected.join("\n"));
  }
  expect(await call("grep", { path, pattern: "^row (1|5000|9000) " })).toBe(
    [1, 5000, 9000].map((n) => `${path}:${n}: ${LINES[n - 1]}`).join("\n"),
  );
  const streamed = await run(`
    import fs from "node:fs"; import readline from "node:readline";
    export default async () => {
      const out = fs.createWriteStream("/out/copy.txt");
      for await (const line of readline.createInterface({ input: fs.createReadStream("${path}") })) out.write(line + "\\n");
      await new Promise((done) => out.end(done));
      const hash = (await import("node:crypto")).createHash("sha256");
      for await (const text of fs.createReadStream("/out/copy.txt", "utf8")) hash.update(text);
      return hash.digest("hex");
    };`);
  expect(streamed).toBe(sha(FORMS["line feeds"]));
});

test("every line of a large file is found with the lines around it", async () => {
  const { fsFns } = await import("foundry-workbench/vfs/fns");
  const { workspace } = await opened(await storing(FORMS["line feeds"]));
  const fn = (name) => fsFns(workspace.fs).find((each) => each.name.endsWith(name));
  expect(await fn("grep").call({ query: "row", path: "/inbox", contextLines: 2, limit: 9000 })).toEqual(
    LINES.map((text, at) => ({
      ...{ path: "/inbox/a.log", line: at + 1, text },
      context: { before: LINES.slice(Math.max(0, at - 2), at), after: LINES.slice(at + 1, at + 3) },
    })),
  );
  expect(await fn("read").call({ path: "/inbox/a.log", offset: 7000, limit: 2 })).toBe(
    LINES.slice(6999, 7001).join("\n"),
  );
});

test("the last lines of a large file cost a small part of it, after an append too", async () => {
  const dir = await storing(FORMS["line feeds"]);
  const writer = await opened(dir);
  await writer.env.fs.appendFile("/inbox/a.log", "added\n");
  expect(await writer.call("read_file", { path: "/inbox/a.log", start_line: 9001 })).toBe("9001\tadded");
  await writer.env.close();
  const { env, call, traffic } = await opened(dir);
  expect(await call("read_file", { path: "/inbox/a.log", start_line: 9000 })).toBe(`9000\t${LINES[8999]}\n9001\tadded`);
  expect(traffic.fetched).toBeLessThan(FORMS["line feeds"].length / 3);
  const range = await env.fs.readBytes("/inbox/a.log", { start: 2 * MB, end: 2 * MB + 9 });
  expect([...range]).toEqual([...FORMS["line feeds"].subarray(2 * MB, 2 * MB + 9)]);
});

test("a call that needs a whole large file says so before it fetches it, and names what works", async () => {
  const { env, call, run, traffic } = await opened(await storing(FORMS["line feeds"]));
  const refusal =
    /\/inbox\/a\.log is 3\.\d MB, too large to hold whole \(maxWholeFileBytes, 1 MB\)\. .*grep.*read_file.*createReadStream/;
  expect(await call("edit_file", { path: "/inbox/a.log", old_str: "row 7 ", new_str: "" })).toMatch(refusal);
  expect(await run('import fs from "node:fs"; export default () => fs.readFileSync("/inbox/a.log");')).toMatch(refusal);
  await expect(env.fs.readFile("/inbox/a.log")).rejects.toMatchObject({ limit: "maxWholeFileBytes" });
  await expect(env.export("/inbox/*")).rejects.toThrow("{ start, end }");
  await expect(env.fs.cp("/inbox/a.log", "/scripts/a.js")).rejects.toThrow("Put it elsewhere");
  await env.fs.appendFile("/inbox/a.log", "more\n");
  expect(await call("diff", { path: "/inbox/a.log" })).toContain("too large to compare by lines");
  expect(traffic.fetched).toBeLessThan(32 * KB);
});

test("a large file is presented as a stream, and the reply says that it was not checked", async () => {
  const bytes = randomBytes(5 * MB);
  const got = [];
  const onPresent = async (file) => got.push({ ...file, sha: sha(await buffer(file.stream())) });
  const dir = await storing(bytes, "/out/a.parquet");
  const input = { path: "/out/a.parquet", caption: "All of it" };
  expect(await (await opened(dir, { onPresent })).call("present", input)).toContain(
    "Not checked: its form and its figures",
  );
  expect(got).toMatchObject([{ size: 5 * MB, sha: sha(bytes) }]);
  expect(await (await opened(dir, { onPresent: (file) => file.bytes })).call("present", input)).toContain(
    "file.stream()",
  );
});

test("only a tree in a store has the large limits", async () => {
  const large = { maxFileBytes: 2 * GB, maxVfsBytes: 16 * GB, maxWholeFileBytes: 32 * MB };
  expect((await opened(tempDir(), { limits: {} })).env.limits).toMatchObject(large);
  expect((await opened(tempDir(), { limits: { maxFileBytes: 100 * MB } })).env.limits.maxWholeFileBytes).toBe(100 * MB);
  expect((await opened(tempDir(), { limits: {}, filesystem: undefined })).env.limits).toEqual(DEFAULT_LIMITS);

  const workbench = defineWorkingEnvironment({
    persistence: directoryPersistence({ dir: tempDir() }),
    attachments: () => [
      { name: "export", bytes: async () => Readable.from(Array(33).fill(Buffer.alloc(MB, "a line\n"))) },
    ],
  });
  const model = scriptedModel([{ tool: "ls", input: { path: "/inbox" } }, "Done"]);
  const { events } = await runFoundryTurn(
    { workingEnvironment: workbench, model, systemPrompt: "Help" },
    { message: "Here" },
  );
  expect(events.find(({ type }) => type === "workbench.attachment").data).toMatchObject({
    path: "/inbox/export.txt",
    size: 33 * MB,
  });
});

test("a mount that is held in memory takes no large file", async () => {
  const { workspace } = await opened(await storing(FORMS["line feeds"]));
  const folder = tempDir();
  const filesystem = mountFs([
    { at: "/", fs: workspace.fs },
    { at: "/host", fs: hostDirectory(folder) },
  ]);
  const { env } = await opened(tempDir(), { filesystem });
  await expect(env.fs.cp("/inbox/a.log", "/host/a.log")).rejects.toThrow("Put it elsewhere");
});

test("what is written past the host's share of memory moves to the disk, and reads and saves the same", async () => {
  const dir = tempDir();
  const { env, workspace } = await opened(dir, { limits: {} });
  const files = [0, 1, 2].map((n) => Buffer.alloc(24 * MB, randomBytes(1000 + n)));
  for (const [n, bytes] of files.entries()) await env.fs.writeFile(`/out/${n}`, bytes);
  const isHeld = async (n) => (await (workspace.fs as any).open(`/out/${n}`)).content.held !== undefined;
  expect([await isHeld(0), await isHeld(2)]).toEqual([false, true]);
  expect(sha(await env.fs.readBytes("/out/0"))).toBe(sha(files[0]));
  await env.close();
  expect(sha(await (await opened(dir)).workspace.fs.read("/out/0"))).toBe(sha(files[0]));
});

test("a stream that fails or passes the limit mounts nothing", async () => {
  const { env } = await opened(tempDir(), { limits: { maxFileBytes: 6 * MB } });
  async function* endless(failure?) {
    for (let count = 0; !failure || count < 5; count++) yield Buffer.alloc(MB);
    throw failure;
  }
  await expect(env.mount(endless(), "/inbox/a")).rejects.toMatchObject({ limit: "maxFileBytes" });
  await expect(env.mount(endless(new Error("cut off")), "/inbox/a")).rejects.toThrow("cut off");
  expect(await env.fs.exists("/inbox/a")).toBe(false);
});

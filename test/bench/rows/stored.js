// What a stored tree costs in requests and bytes. They are counted at a directory store. S3 adds headers and listings.
import { randomBytes, randomUUID } from "node:crypto";
import { median, range } from "../tools.js";

const [KB, MB] = [1024, 1024 * 1024];

/** One message, on a store with a cold cache. Gives its reply, and what it moved. */
async function message(dir, verb, input, ...earlier) {
  const { createWorkingEnvironment } = await import("foundry-workbench");
  const { directoryStore, openWorkspace } = await import("foundry-workbench/persistence");
  const store = directoryStore(dir);
  const cost = { requests: 0, bytes: 0 };
  for (const name of ["read", "readTagged", "put", "swap", "list", "deleteAll"]) {
    const original = store[name].bind(store);
    store[name] = async (key, sent, ...rest) => {
      const result = await original(key, sent, ...rest);
      // S3 lists a thousand keys a request.
      cost.requests += name === "list" ? Math.floor(result.length / 1000) + 1 : 1;
      cost.bytes += (sent?.byteLength ?? 0) + ((result?.bytes ?? result)?.byteLength ?? 0);
      return result;
    };
  }
  const workspace = await openWorkspace(store, "w");
  const env = await createWorkingEnvironment({ filesystem: workspace.fs, conversation: "one" });
  const call = (name, given) => env.tools.find((tool) => tool.name === name).do(given);
  for (const [name, given] of earlier) await call(name, given);
  const { data } = await call(verb, input);
  await env.close();
  await workspace.close();
  return { ...cost, reply: data };
}

const storedGrep = {
  title: "grep a stored tree of 100 MB in 10,000 files",
  unit: "times its size fetched",
  target: { most: 1.5 },
  answer: () => "no matches in 10000 files",
  async ours({ dir }) {
    const { directoryStore, openWorkspace } = await import("foundry-workbench/persistence");
    const [files, size] = [10_000, 10_000];
    const workspace = await openWorkspace(directoryStore(dir), "w");
    // The names are in no order of arrival, so reading by name goes through every pack at once.
    for (const n of range(files)) {
      await workspace.fs.write(`/inbox/${randomUUID()}.txt`, Buffer.from(randomBytes(size / 2).toString("hex")));
      if (n % 400 === 399) await workspace.flush();
    }
    await workspace.close();
    const { requests, bytes, reply } = await message(dir, "grep", { pattern: "zzz", path: "/inbox" });
    return {
      value: bytes / (files * size),
      answer: reply,
      detail: `${requests} requests, ${Math.round(bytes / MB)} MB`,
    };
  },
};

const MESSAGES = 2000;
const LINE_BYTES = 200;

const line = () =>
  `${randomBytes(LINE_BYTES / 2)
    .toString("hex")
    .slice(1)}\n`;
const append = (dir, path) => message(dir, "write_file", { path, content: line(), append: true });

const kb = (bytes) => Math.round(bytes / KB);

/** Some messages host a step of collection, or move rows out of a root. */
function averagesOf(costs) {
  const mean = (some) => some.reduce((sum, { bytes }) => sum + bytes, 0) / some.length;
  const [first, last] = [costs.slice(0, 200), costs.slice(-200)].map(mean);
  const detail = `with collection, the first 200 move ${kb(first)} KB each, and the last 200 ${kb(last)} KB`;
  return { ratio: last / first, detail };
}

const growingLog = {
  title: "The most requests of 2,000 messages that each add to a log (the last may move twice the bytes of message 20)",
  scales: true,
  unit: "requests",
  target: { most: 40 },
  answer: (scale) => `appended to /memory/log.md (${scale > 1 ? "3.8 MB" : "390.6 KB"})`,
  async ours({ dir, scale }) {
    const costs = [];
    for (const _ of range(MESSAGES * scale)) costs.push(await append(dir, "/memory/log.md"));
    const [early, late] = [costs[19], costs.at(-1)];
    const averages = averagesOf(costs);
    return {
      value: Math.max(...costs.map(({ requests }) => requests)),
      answer: late.reply,
      detail: `message 20 moves ${kb(early.bytes)} KB, and the last ${kb(late.bytes)} KB; ${averages.detail}`,
      ...((late.bytes > 2 * early.bytes || averages.ratio > 2) && { missed: "the bytes" }),
    };
  },
};

const NOTE_SCRIPT = `import { writeFile } from "env:fs";
export default async ({ n, text }) => { await writeFile("/out/note-" + n + ".txt", text); };`;

const growingHistory = {
  title: "Message 2,000 over message 20, when each runs a script that makes a new file, after a checkpoint",
  scales: true,
  unit: "times the bytes",
  target: { most: 2 },
  answer: () => true,
  async ours({ dir, scale }) {
    const script = { path: "/scripts/note.js", content: NOTE_SCRIPT };
    await message(dir, "checkpoint", { action: "fork", name: "start" }, ["write_file", script]);
    const costs = [];
    for (const n of range(MESSAGES * scale + 5)) {
      costs.push(await message(dir, "run_script", { path: script.path, args: { n, text: line() } }));
    }
    // A root fills and empties over some messages, so those on either side count too.
    const [early, late] = [costs.slice(14, 25), costs.slice(-11)].map((some) => median(some.map(({ bytes }) => bytes)));
    const averages = averagesOf(costs);
    const most = Math.max(...costs.map(({ requests }) => requests));
    return {
      value: late / early,
      answer: costs.every(({ reply }, n) => reply.includes(`/out/note-${n}.txt`)),
      detail: `${kb(early)} KB and ${kb(late)} KB; ${averages.detail}; ${most} requests at most`,
      ...(averages.ratio > 2 && { missed: "the average" }),
      ...(most > 40 && { missed: "over 40 requests" }),
    };
  },
};

/** The text is random, so that compression plays little part. */
const tenAppends = {
  title: "Ten small appends to a stored 20 MB file",
  scales: true,
  unit: "MB stored",
  target: { most: 3 },
  answer: (scale) => scale * 20 * MB + 10 * LINE_BYTES,
  async ours({ dir, scale }) {
    const { directoryStore, openWorkspace } = await import("foundry-workbench/persistence");
    const stored = async () => (await directoryStore(dir).list("")).reduce((sum, { size }) => sum + size, 0);
    const workspace = await openWorkspace(directoryStore(dir), "w");
    await workspace.fs.write("/inbox/big.log", Buffer.from(randomBytes(scale * 15 * MB).toString("base64")));
    await workspace.close();
    const before = await stored();
    let moved = 0;
    for (const _ of range(10)) moved += (await append(dir, "/inbox/big.log")).bytes;
    return {
      value: ((await stored()) - before) / MB,
      answer: (await (await openWorkspace(directoryStore(dir), "w")).fs.stat("/inbox/big.log")).size,
      detail: `each message moves ${Math.round(moved / 10 / KB)} KB`,
    };
  },
};

export const STORED_ROWS = { storedGrep, growingLog, growingHistory, tenAppends };

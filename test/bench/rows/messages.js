// Messages to stored trees. Each is a whole process, from its start to its exit, and is then looked for in the store.
import { execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { text as textOf } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { median, range, timed } from "../tools.js";

const KB = 1024;
const HOST = fileURLToPath(new URL("./message-host.js", import.meta.url));
const RESTLESS_HOST = fileURLToPath(new URL("../../persistence/support/host.js", import.meta.url));
const env = { ...process.env, AWS_EC2_METADATA_DISABLED: "true" };
const run = (args) => promisify(execFile)(process.execPath, args, { env });

/** Each is stored once for a whole run of the benchmark. The ids are those of Foundry's workspace scope. */
const BASE = { id: "workspace:base", count: 1000, size: 50 * KB };
const MORE_FILES = { id: "workspace:more", count: 10_000, size: 50 * KB };
const LARGER_FILES = { id: "workspace:larger", count: 1000, size: 500 * KB };
const FOR_FOUNDRY = { ...BASE, id: "workspace:foundry" };
const FOR_COLLECTING = { ...BASE, id: "workspace:collecting" };
const MANY_FILES = { id: "workspace:many", count: 100_000, size: 32 };
const FEW_FILES = { ...MANY_FILES, id: "workspace:few", count: 1000 };

// Imported on use, so that other rows' processes load none of this.
const persistence = () => import("foundry-workbench/persistence");

async function open(spec, id) {
  const { directoryStore, openWorkspace, s3Store } = await persistence();
  return openWorkspace(spec.dir ? directoryStore(spec.dir) : s3Store(spec), id);
}

/** Does some work with the options for a store whose data is in the benchmark's cache. */
async function withStore(kind, { cache }, work) {
  if (kind === "directory") return work({ dir: join(cache, "directory-store") });
  const { startMinio } = await import("../../persistence/support/minio-server.js");
  const { spec, stop } = await startMinio(join(cache, "minio"));
  return work(spec).finally(stop);
}

const storing = (kind, trees) => (given) =>
  withStore(kind, given, async (spec) => {
    for (const { id, count, size } of trees) {
      const workspace = await open(spec, id);
      if (workspace.version > 0) continue;
      for (const n of range(count)) await workspace.fs.write(`/data/${n % (count / 50)}/${n}.bin`, randomBytes(size));
      await workspace.close();
    }
    return {};
  });

/** Sends a message by way of `route`, and asks the store itself whether its 1 KB is there. */
async function send(kind, { id }, spec, route = spec) {
  const text = randomBytes(KB / 2).toString("hex");
  const start = performance.now();
  const { stdout } = await run([HOST, kind, JSON.stringify(route), id, text]);
  const value = performance.now() - start;
  const stored = await (await open(spec, id)).fs.read("/out/note.txt");
  return { value, answer: Buffer.from(stored).toString() === text, memoryMb: Number(stdout) || undefined };
}

/** A server that has just started is slow, so a first message is not counted. */
async function typicalOf(message) {
  await message();
  const tries = [await message(), await message(), await message()];
  const value = median(tries.map((each) => each.value));
  return { ...tries.find((each) => each.value === value), answer: tries.every(({ answer }) => answer) };
}

/** Gives `work` a function that sends a message to MinIO through a proxy, and adds what the proxy counted. */
function withProxy(given, { kind, tree, delayMs = 0 }, work) {
  return withStore("s3", given, async (spec) => {
    const { startProxy } = await import("../../persistence/support/proxy.js");
    const proxy = Object.assign(await startProxy(spec), { delayMs });
    async function message() {
      proxy.reset();
      const figures = await send(kind, tree, spec, proxy.spec);
      const [requests, up, down] = [proxy.requests.length, proxy.up / KB, proxy.down / KB];
      const detail = `${requests} requests, ${up.toFixed(0)} KB up, ${down.toFixed(0)} KB down`;
      return { ...figures, requests, up, down, detail };
    }
    return work(message, spec).finally(proxy.close);
  });
}

const MOST_REQUESTS = 10;

function overBudget({ requests, up, down }, mostKb) {
  if (Math.max(up, down) > mostKb) return { missed: `over ${mostKb} KB` };
  return requests > MOST_REQUESTS ? { missed: `over ${MOST_REQUESTS} requests` } : {};
}

const costTree = (scale) => (scale > 1 ? MORE_FILES : BASE);

const messageCost = {
  title: "A message that reads 50 KB and changes 1 KB of a stored 50 MB, 1,000-file tree, on MinIO (64 KB each way)",
  scales: true,
  unit: "requests",
  target: { most: MOST_REQUESTS },
  answer: () => true,
  prepare: (given) => storing("s3", [costTree(given.scale)])(given),
  ours: (given) =>
    withProxy(given, { kind: "change", tree: costTree(given.scale) }, async (message) => {
      // The proxy is a new server to the workspace, so the first save through it tries its conditional writes.
      await message();
      const figures = await message();
      return { ...figures, value: figures.requests, ...overBudget(figures, 64) };
    }),
};

const manyTree = (scale) => ({ ...MANY_FILES, id: `${MANY_FILES.id}-${scale}`, count: MANY_FILES.count * scale });

const messageAmongMany = {
  title: "That message among 100,000 small files, on MinIO (128 KB each way; plain: among 1,000)",
  scales: true,
  target: { against: "plain", ratio: 1.3 },
  answer: () => true,
  prepare: (given) => storing("s3", [FEW_FILES, manyTree(given.scale)])(given),
  async ours(given) {
    const figures = await withProxy(given, { kind: "change", tree: manyTree(given.scale) }, typicalOf);
    return { ...figures, ...overBudget(figures, 128) };
  },
  plain: (given) => withProxy(given, { kind: "change", tree: FEW_FILES }, typicalOf),
};

function tenTimes(kind, tree) {
  const timing = (which) => (given) => withStore(kind, given, (spec) => typicalOf(() => send("change", which, spec)));
  const where = kind === "s3" ? "on MinIO" : "in a directory";
  return {
    title: `That message at 500 MB in ${tree.count.toLocaleString("en")} files, ${where} (plain: at 50 MB)`,
    target: { against: "plain", ratio: 1.5 },
    answer: () => true,
    prepare: storing(kind, [BASE, tree]),
    ours: timing(tree),
    plain: timing(BASE),
  };
}

const foundryMessage = (title, delayMs) => ({
  title,
  answer: () => true,
  prepare: storing("s3", [FOR_FOUNDRY]),
  ours: (given) => withProxy(given, { kind: "foundry", tree: FOR_FOUNDRY, delayMs }, typicalOf),
});

const VERSIONS_BETWEEN_REPACKS = 96;

const collectingMessage = {
  title: "The same when it hosts a repack, the longest step of collection",
  answer: () => true,
  prepare: storing("s3", [FOR_COLLECTING]),
  ours: (given) =>
    withProxy(given, { kind: "foundry", tree: FOR_COLLECTING, delayMs: 30 }, async (message, spec) => {
      await message();
      const workspace = await open(spec, FOR_COLLECTING.id);
      for (let n = 0; (workspace.version + 1) % VERSIONS_BETWEEN_REPACKS !== 0; n++) {
        await workspace.fs.write(`/notes/${n % 20}.txt`, randomBytes(KB));
        await workspace.flush();
      }
      await workspace.close();
      const figures = await message();
      const latest = await workspace.versions({ limit: 5 });
      return { ...figures, answer: figures.answer && latest.some(({ reason }) => reason === "repack") };
    }),
};

const manyFiles = {
  title: "Open a stored tree of 100,000 files, change one and save (the target is for the stall)",
  target: { most: 50, of: "stallMs" },
  answer: () => true,
  prepare: storing("directory", [MANY_FILES]),
  ours: (given) =>
    withStore("directory", given, async (spec) => {
      const bytes = randomBytes(KB);
      await persistence();
      const figures = await timed(async () => {
        const workspace = await open(spec, MANY_FILES.id);
        await workspace.fs.write("/out/note.txt", bytes);
        await workspace.close();
      });
      const { fs } = await open(spec, MANY_FILES.id);
      const answer = bytes.equals(await fs.read("/out/note.txt")) && (await fs.files()).length === MANY_FILES.count + 1;
      return { ...figures, answer };
    }),
};

/** Kills a host that makes a change every 100 ms, and gives the age of the oldest change that was not stored. */
async function lostToKill(spec, afterMs) {
  const id = crypto.randomUUID();
  const args = [RESTLESS_HOST, "idler", JSON.stringify(spec), id, "1"];
  const child = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "ignore"] });
  await once(child.stdout, "readable");
  await sleep(afterMs);
  const killedAt = Date.now();
  const [said] = await Promise.all([textOf(child.stdout), child.kill("SIGKILL")]);
  const reached = (await (await open(spec, id)).fs.list("/steps")).length;
  const changedAt = said.match(/\d+$/gm)[reached] ?? killedAt;
  return killedAt - Number(changedAt);
}

const killedHost = {
  title: "The oldest change that killing a host loses, of five kills, on MinIO",
  target: { most: 2000 },
  answer: () => true,
  ours: (given) =>
    withStore("s3", given, async (spec) => {
      const ages = await Promise.all(range(5).map((n) => lostToKill(spec, 2100 + n * 100)));
      return { value: Math.max(...ages), answer: ages.every((age) => age >= 0), memoryMb: undefined };
    }),
};

export const MESSAGE_ROWS = {
  messageCost,
  messageAmongMany,
  moreFilesOnS3: tenTimes("s3", MORE_FILES),
  largerFilesOnS3: tenTimes("s3", LARGER_FILES),
  moreFiles: tenTimes("directory", MORE_FILES),
  largerFiles: tenTimes("directory", LARGER_FILES),
  foundryMessage: {
    ...foundryMessage("A whole Foundry message on MinIO: write, run a script, present (plain: loading glove-core)", 0),
    async plain() {
      const { value } = await timed(() => run(["-e", 'import("glove-core/glove")']));
      return { value, answer: true, memoryMb: undefined };
    },
  },
  delayedMessage: foundryMessage("The same with 30 ms added to each request", 30),
  collectingMessage,
  manyFiles,
  killedHost,
};

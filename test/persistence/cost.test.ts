import { randomBytes } from "node:crypto";
import { createWorkingEnvironment, defineWorkingEnvironment } from "foundry-workbench";
import { directoryPersistence, openWorkspace } from "foundry-workbench/persistence";
import { runFoundryTurn, scriptedModel } from "foundry-workbench/testing";
import { inMemoryFs, mountFs, withAccess, withMeta } from "foundry-workbench/vfs";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { SAVE_DELAY_MS } from "../../persistence/live/keeper.js";
import { seeded } from "../support/random.js";
import { KINDS, LONG, placeAt, proxyTo, storedBytes, useStores } from "./support/stores.js";

const fresh = useStores();
const KB = 1024;
const pathOf = (n) => `/data/${n % 20}/${n}.bin`;

// On a slow machine a timed save would fall inside a message, and add to its count. So only closing saves.
beforeEach(() => {
  const { setTimeout } = globalThis;
  const timers = vi.spyOn(globalThis, "setTimeout");
  timers.mockImplementation((work, ms, ...args) => setTimeout(work, ms === SAVE_DELAY_MS ? 3_600_000 : ms, ...args));
  return () => timers.mockRestore();
});

/** Returns a function that gives what some work cost on a store with a cold cache. On S3, headers count too. */
async function meter(place, options = {}) {
  const traffic = place.spec.dir ? { requests: [], up: 0, down: 0, spec: place.spec } : await proxyTo(place.spec);
  const store = () => {
    const plain: any = placeAt(traffic.spec).store();
    for (const name of place.spec.dir ? ["read", "readTagged", "put", "swap", "list", "deleteAll"] : []) {
      const original = plain[name].bind(plain);
      plain[name] = async (key, sent, ...rest) => {
        const result = await original(key, sent, ...rest);
        traffic.requests.push(name);
        traffic.up += sent?.byteLength ?? 0;
        traffic.down += (result?.bytes ?? result)?.byteLength ?? 0;
        return result;
      };
    }
    return plain;
  };
  const cost = async (work) => {
    Object.assign(traffic, { requests: [], up: 0, down: 0 });
    const workspace = await openWorkspace(store(), "w", options);
    await work(workspace.fs);
    await workspace.close();
    return { requests: traffic.requests.length, up: traffic.up, down: traffic.down, version: workspace.version };
  };
  // The proxy is another server, which is probed at its first save.
  await cost((fs) => fs.mkdir("/probed"));
  return cost;
}

async function filled(place, count, size, read = size) {
  const workspace = await openWorkspace(place.store(), "w");
  for (let n = 0; n < count; n++) await workspace.fs.write(pathOf(n), randomBytes(n === 7 ? read : size));
  await workspace.close();
  return place;
}

async function inEnvironment(filesystem, work) {
  const env = await createWorkingEnvironment({ filesystem, limits: { maxVfsBytes: 2 ** 30 } });
  await work(env);
  await env.close();
}

const message = (fs) =>
  inEnvironment(fs, async (env) => {
    await env.fs.readBytes(pathOf(7));
    await env.fs.writeFile("/out/note.txt", randomBytes(512).toString("hex"));
  });

function expectWithinBudget(cost) {
  expect(cost.requests).toBeLessThanOrEqual(10);
  expect(cost.up).toBeLessThanOrEqual(64 * KB);
  // It reads a file of 50 KB.
  expect(cost.down).toBeLessThanOrEqual((64 + 50) * KB);
}

function report(kind, what, figures) {
  if (LONG) console.log(kind, what, JSON.stringify(figures));
}

test("collection is spread so that no message makes over 40 requests, and still keeps up", async (context) => {
  const place = await fresh("directory", context);
  const cost = await meter(place, { retentionMs: 200 });
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const requests: number[] = [];
  for (let n = 0; n < 110; n++) {
    vi.setSystemTime(Date.now() + 10);
    const write = (fs) => Promise.all([fs.write(`/out/${n}`, randomBytes(99)), fs.write("/log", randomBytes(999))]);
    requests.push((await cost(write)).requests);
  }
  expect(Math.max(...requests)).toBeLessThanOrEqual(40);
  const workspace = await place.open();
  expect((await workspace.versions()).at(-1).version).toBeGreaterThan(60);
  expect((await workspace.verify()).problems).toEqual([]);
});

test("a Foundry message reads few pages of a large /inbox, under every layer", async (context) => {
  const place = await fresh("directory", context);
  const workspace = await place.open("workspace:w");
  await workspace.fs.write("/inbox/first.txt", randomBytes(9));
  const { content } = await workspace.fs.open("/inbox/first.txt");
  const paths = Array.from({ length: 3000 }, (_, n) => `/inbox/${randomBytes(16).toString("hex")}-${n}.txt`).sort();
  await workspace.fs.apply({
    files: paths.map((path, mtime) => ({ op: "write", path, entry: { content, mtime } })),
    records: paths.map((path) => ({ shelf: "provenance", key: `@${path}`, record: { value: { hash: path } } })),
  });
  await inEnvironment(workspace.fs, ({ tools }) =>
    tools.find(({ name }) => name === "checkpoint").do({ action: "fork", name: "c" }),
  );
  await workspace.close();

  const reads = vi.spyOn(Object.getPrototypeOf(place.store()), "read");
  onTestFinished(() => reads.mockRestore());
  const mounts = () => ["/", "/scratch"].map((at) => ({ at, fs: inMemoryFs() }));
  const rules = [{ path: "/hr/**/*.pay", access: "none" as const }];
  const workbench = defineWorkingEnvironment({
    persistence: directoryPersistence({ dir: place.spec.dir, scope: "workspace" }),
    options: () => ({ filesystem: withAccess(withMeta(mountFs(mounts()), { lexical: true }), { rules }) }),
  });
  const model = scriptedModel([
    { tool: "write_file", input: { path: "/out/note.txt", content: "note" } },
    { tool: "read_file", input: { path: "/.env/orientation.md" } },
    { tool: "present", input: { path: "/out/note.txt", caption: "A note" } },
    { tool: "undo", input: { path: "/out/note.txt" } },
  ]);
  await runFoundryTurn(
    { model, workingEnvironment: workbench, configure: workbench.configure },
    { message: "Go", workspaceId: "w" },
  );
  const orientation = JSON.stringify(model.results[1]);
  expect(orientation).toContain(paths.at(-1));
  expect(orientation).toMatch(/29\d\d more: ls \/inbox/);
  const fetched = await Promise.all(reads.mock.results.map(({ value }) => value));
  expect(fetched.length).toBeLessThanOrEqual(10);
  expect(Buffer.concat(fetched).length).toBeLessThan((await storedBytes(place.store())) / 10);
});

describe.each(KINDS)("costs on the %s store", (kind) => {
  test("a message moves what it touches, however much bookkeeping there is", async (context) => {
    const cost = await meter(await filled(await fresh(kind, context), 1000, (LONG ? 50 : 2) * KB, 50 * KB));
    const first = await cost(message);
    expectWithinBudget(first);

    await cost((fs) =>
      inEnvironment(fs, async (env) => {
        for (let n = 0; n < (LONG ? 1200 : 600); n++) await env.fs.writeFile(`/out/${n % 150}.txt`, `draft ${n}`);
        const checkpoint = env.tools.find(({ name }) => name === "checkpoint");
        for (let n = 0; n < (LONG ? 20 : 5); n++) {
          expect(await checkpoint.do({ action: "fork", name: `c${n}` })).toMatchObject({ status: "success" });
        }
        const record = () => ({ value: randomBytes(150).toString("hex") });
        await fs.apply({
          records: Array.from({ length: 5000 }, (_, n) => ({ shelf: "log", key: `${n}`, record: record() })),
        });
      }),
    );
    const later = await cost(message);
    expectWithinBudget(later);
    const rules = [{ path: "/private", access: "none" as const }];
    const layered = (fs) =>
      withAccess(
        mountFs([
          { at: "/", fs },
          { at: "/scratch", fs: inMemoryFs() },
        ]),
        { rules },
      );
    expectWithinBudget(await cost((fs) => message(layered(fs))));
    // The first message without those rules saves that they are gone.
    await cost(message);
    const idle = await cost((fs) => inEnvironment(fs, async () => {}));
    expect(idle.requests).toBeLessThanOrEqual(3);

    const oneRun = await cost((fs) => fs.apply({ records: [{ shelf: "log", key: "new", record: { value: 1 } }] }));
    expect(oneRun.up).toBeLessThan(32 * KB);
    const everything = await cost(async (fs) => {
      for (const path of await fs.files()) await fs.read(path);
    });
    expect(everything.requests).toBeLessThan(80);
    report(kind, "50 MB", { first, later, idle, oneRun, everything });
  });

  test("many messages and a collection leave it as cheap as it began", { timeout: 1_800_000 }, async (context) => {
    const [files, size, messages] = LONG ? [1000, 50 * KB, 1000] : [300, 4 * KB, 20];
    const place = await filled(await fresh(kind, context), files, size);
    const cost = await meter(place);
    const first = await cost(async () => {});
    const random = seeded(7);
    const costs: Array<Awaited<ReturnType<typeof cost>>> = [];
    for (let n = 0; n < messages; n++) {
      await cost((fs) => fs.write(pathOf(Math.floor(random() * files)), randomBytes(size)));
      if (LONG) costs.push(await cost(message));
    }
    const workspace = await place.open();
    const repacks = (await workspace.versions()).filter(({ reason }) => reason === "repack");
    await workspace.collect({ retentionMs: 0 });
    const ratio = (await storedBytes(place.store())) / (await workspace.fs.totalSize());
    expect(ratio).toBeLessThan(2);
    const last = await cost(async () => {});
    expect(last.requests).toBeLessThanOrEqual(first.requests);
    // The head's list of recent saves has filled, and the last commit lists the packs that it emptied.
    expect(last.down).toBeLessThan(first.down + 2 * KB);
    expect((await workspace.verify()).problems).toEqual([]);
    const over = costs.filter(({ requests, up, down }) => requests > 10 || Math.max(up, down - size) > 64 * KB).length;
    report(kind, `${messages} messages`, { ratio, first, last, repacks: repacks.length, messagesOverBudget: over });
  });

  test("reading every file by name fetches each about once, however they were packed", async (context) => {
    const place = await fresh(kind, context);
    const workspace = await place.open();
    const [files, size] = LONG ? [10_000, 10 * KB] : [600, KB];
    for (let n = 1; n <= files; n++) {
      await workspace.fs.write(`/inbox/${randomBytes(8).toString("hex")}`, randomBytes(size));
      if (n % (files / 5) === 0) await workspace.flush();
    }
    const cost = await meter(place);
    const random = seeded(3);
    const inOrder = await cost(async (fs) => {
      for (const path of await fs.files()) await fs.read(path);
    });
    expect([inOrder.down < 1.5 * files * size, inOrder.requests < files / 10]).toEqual([true, true]);
    const atRandom = await cost(async (fs) => {
      for (const path of (await fs.files()).sort(() => random() - 0.5).slice(0, 50)) await fs.read(path);
    });
    expect(atRandom.down).toBeLessThan(0.3 * files * size);
  });

  if (!LONG) return;
  test.for([
    [1000, 500 * KB],
    [10_000, 50 * KB],
  ])(
    "a tree of %i files of %i bytes takes no more requests",
    { timeout: 1_800_000 },
    async ([count, size], context) => {
      const cost = await (await meter(await filled(await fresh(kind, context), count, size)))(message);
      expect(cost.requests).toBeLessThanOrEqual(10);
      report(kind, `${count} files of ${size} bytes`, cost);
    },
  );
});

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { createWorkingEnvironment } from "foundry-workbench";
import { openWorkspace, s3Store } from "foundry-workbench/persistence";
import { cachedRemote } from "foundry-workbench/vfs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { fingerprint, folderOf } from "../../persistence/format/names.js";
import { Turns } from "../../src/support/slots.js";
import { KINDS, placeAt, proxyTo, storedBytes, textsOf, useStores, writeTexts } from "./support/stores.js";

const fresh = useStores();
const PACKS = `${folderOf("w")}packs/`;

/** A directory store on a disk of this size. The refusal is raised inside the store, as the system's would be. */
function smallDisk(place, capacity: number) {
  const store: any = place.store();
  const put = store.put.bind(store);
  const refuse = () => Promise.reject(Object.assign(new Error("no space"), { code: "ENOSPC" }));
  const turns = new Turns();
  store.put = (key, bytes) =>
    turns.take(async () =>
      (await storedBytes(store)) + bytes.length <= capacity ? put(key, bytes) : store.at(key, "write", refuse),
    );
  store.isFull = async () => true;
  return store;
}

test("a save that fills the disk strands nothing, and rm and a collection make room", async (context) => {
  const store = smallDisk(await fresh("directory", context), 6e6);
  const workspace = await openWorkspace(store, "w");
  const { fs, close } = await createWorkingEnvironment({ filesystem: workspace.fs });
  await fs.writeFile("/out/old", randomBytes(1e6));
  await workspace.flush();
  for (const n of [1, 2]) await fs.writeFile(`/tmp/${n}`, randomBytes(3e6));
  await expect(workspace.flush()).rejects.toThrow("The disk is full");
  expect(await storedBytes(store)).toBeLessThan(1.1e6);
  await fs.rm("/tmp");
  await fs.rm("/out/old");
  await fs.writeFile("/out/small", "small");
  await close();
  await workspace.collect({ retentionMs: 0 });
  await workspace.close();
  expect(await storedBytes(store)).toBeLessThan(1e4);
  expect(await textsOf((await openWorkspace(store, "w")).fs)).toEqual({ "/out/small": "small" });
});

test("a directory store holds room back, keeps the last of it from saves, and takes it again", async (context) => {
  const place = await fresh("directory", context);
  const workspace = await place.open();
  await writeTexts(workspace.fs, { "/a": "a" });
  await workspace.flush();
  const held = () => readdirSync(join(place.spec.dir, ".workbench-reserve")).length;
  const seen = [held()];
  for (const amount of ["some", "some", "some", "some", "all"] as const) {
    await place.store().makeRoom(amount);
    seen.push(held());
  }
  await workspace.delete();
  expect([...seen, held()]).toEqual([4, 3, 2, 1, 1, 0, 4]);
});

describe.each(KINDS)("on the %s store", (kind) => {
  test("a first version whose head is missing is damage", async (context) => {
    const place = await fresh(kind, context);
    await (await place.open("source")).import({
      version: 1,
      dirs: [],
      files: [{ path: "/a", data: "YQ==", mtime: 1 }],
    });
    await (await place.open("source")).fork("w");
    await place.store().deleteAll((await place.store().list(`${folderOf("w")}head`)).map(({ key }) => key));
    await expect(place.open()).rejects.toMatchObject({ code: "damaged" });
  });

  test("a good copy repairs damage that nobody has noticed, wherever those bytes are used", async (context) => {
    const place = await fresh(kind, context);
    const first = await place.open();
    await writeTexts(first.fs, { "/a": "good", "/twin": "good" });
    await first.close();
    const [{ key }] = await place.store().list(PACKS);
    await place.store().put(key, Buffer.from(await place.store().get(key)).fill(0, 0, 1));
    const second = await place.open();
    await writeTexts(second.fs, { "/a": "good" });
    await second.collect({ retentionMs: 0 });
    expect(await textsOf((await place.open()).fs)).toEqual({ "/a": "good", "/twin": "good" });
    expect((await second.verify()).problems).toEqual([]);
  });

  test("cachedRemote's prefix is a folder", async (context) => {
    const store = (await fresh(kind, context)).store();
    for (const user of ["1", "10"])
      await writeTexts(await cachedRemote(store, { prefix: `users/${user}` }), { "/a": user });
    expect(await textsOf(await cachedRemote(store, { prefix: "users/1" }))).toEqual({ "/a": "1" });
    expect((await store.list("")).map(({ key }) => key)).toEqual(["users/1/a", "users/10/a"]);
  });

  test("cachedRemote opens what release 0.1.0 stored under a prefix with no last slash", async (context) => {
    const store = (await fresh(kind, context)).store();
    for (const key of ["adaa.md", "adanotes/b.md", "bo-notes/b.md", "cynotes/b.md"])
      await store.put(key, Buffer.from("x"));
    const ada = await cachedRemote(store, { prefix: "ada" });
    expect(await textsOf(ada)).toEqual({ "/a.md": "x", "/notes/b.md": "x" });
    await ada.rm("/a.md");
    for (const options of [{ prefix: "ada" }, { prefix: "bo-" }, { prefix: "cy", exactPrefix: true }]) {
      expect(await textsOf(await cachedRemote(store, options))).toEqual({ "/notes/b.md": "x" });
    }
  });

  test("cachedRemote merges overlapping writes, and refuses those that would lose another's", async (context) => {
    const place = await fresh(kind, context);
    await writeTexts(await cachedRemote(place.store()), { "/log": "0\n", "/one": "0", "/gone": "0" });
    const trees = await Promise.all(Array.from({ length: 6 }, () => cachedRemote(place.store())));
    for (const tree of trees) await textsOf(tree);
    await Promise.all(trees.map((tree, n) => writeTexts(tree, { "/log": `0\nline ${n}\n` })));
    const [first, second] = trees;
    await writeTexts(first, { "/one": "1", "/new": "1", "/gone": "1" });
    for (const change of [{ "/one": "2" }, { "/new": "2" }, { "/one": "2" }]) {
      await expect(writeTexts(second, change)).rejects.toMatchObject({ code: "changed" });
    }
    await expect(second.rm("/gone")).rejects.toMatchObject({ code: "changed" });
    expect(await textsOf(second)).toMatchObject({ "/one": "1", "/new": "1", "/gone": "1" });
    await writeTexts(second, { "/one": "12" });
    const texts = await textsOf(await cachedRemote(place.store()));
    expect([texts["/log"].match(/line/g).length, texts["/one"]]).toEqual([6, "12"]);
  });
});

test("a directory store takes over the lock of a writer that died", async (context) => {
  const place = await fresh("directory", context);
  const lock = join(place.spec.dir, ".workbench-staging", `lock-${fingerprint("/a", 32)}`);
  mkdirSync(lock, { recursive: true });
  writeFileSync(join(lock, "1000-dead"), "half");
  await writeTexts(await cachedRemote(place.store()), { "/a": "a" });
  expect(readdirSync(join(lock, ".."))).toEqual([]);
  expect(() => renameSync(join(lock, "1000-dead"), join(place.spec.dir, "a"))).toThrow("ENOENT");
});

test("a cancel ends a run's requests, and a stalled workspace holds only a few", async (context) => {
  const direct = await fresh("s3", context);
  const filler = await direct.open();
  for (let n = 0; n < 40; n++) await filler.fs.write(`/inbox/${n}`, randomBytes(9));
  await filler.close();
  const proxy = await proxyTo(direct.spec);
  const env = await createWorkingEnvironment({ filesystem: (await placeAt(proxy.spec).open()).fs });
  const script = `import { glob, readBytes } from "env:fs";
    export default async () => Promise.all((await glob("/inbox/*")).reverse().map((path) => readBytes(path)));`;
  await env.fs.writeFile("/scripts/all.js", script);
  const held = { now: 0, most: 0 };
  proxy.fault = ({ method, url, socket }) => {
    if (method !== "GET" || !url.includes("/packs/0-")) return undefined;
    held.most = Math.max(held.most, ++held.now);
    socket.once("close", () => held.now--);
    return "stall";
  };
  const cancel = new AbortController();
  const run = env.runScript("/scripts/all.js", {}, { signal: cancel.signal });
  await vi.waitFor(() => expect(held.now).toBe(16), { timeout: 30_000 });
  cancel.abort();
  expect((await run).ok).toBe(false);
  await vi.waitFor(() => expect(held).toEqual({ now: 0, most: 16 }), { timeout: 10_000 });
  await env.close();
});

test("a reply that never falls silent still meets a deadline", async () => {
  const server = createServer((_request, reply) => {
    const drip = setInterval(() => reply.write("x"), 10);
    reply.writeHead(200, { "content-length": 1e6 }).on("close", () => clearInterval(drip));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  vi.stubEnv("AWS_EC2_METADATA_DISABLED", "true");
  const endpoint = `http://127.0.0.1:${(server.address() as any).port}`;
  const credentials = { accessKeyId: "test", secretAccessKey: "test" };
  const client = { endpoint, region: "us-east-1", forcePathStyle: true, credentials };
  await expect(s3Store({ bucket: "b", client, requestTimeoutMs: 300 }).read("a")).rejects.toMatchObject({
    code: "unavailable",
  });
});

test("deletes carry an MD5, and a server that takes one write a second is waited for", async (context) => {
  const proxy = await proxyTo((await fresh("s3", context)).spec);
  const store = placeAt({ ...proxy.spec, client: { ...proxy.spec.client, maxAttempts: 1 } }).store();
  let [writtenAt, md5] = [0, ""];
  proxy.fault = ({ method, headers }) => {
    md5 ||= headers["content-md5"];
    if (method !== "PUT") return undefined;
    if (Date.now() - writtenAt < 1000) return 429;
    writtenAt = Date.now();
  };
  const tag = await store.swap("head", Buffer.from("1"), null);
  expect(await store.swap("head", Buffer.from("2"), tag)).not.toBeNull();
  await store.deleteAll(["head"]);
  expect([md5, await store.list("")]).toEqual([expect.stringMatching(/==$/), []]);
});

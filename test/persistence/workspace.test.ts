import { randomBytes } from "node:crypto";
import { listWorkspaces, openWorkspace } from "foundry-workbench/persistence";
import { inMemoryFs, snapshot } from "foundry-workbench/vfs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { newHead, seal } from "../../persistence/format/head.js";
import { folderOf } from "../../persistence/format/names.js";
import { mapPaced } from "../../src/support/pace.js";
import { clientThat, KINDS, LONG, placeAt, storedBytes, textsOf, useStores, writeTexts } from "./support/stores.js";

const fresh = useStores();
const DAY = 24 * 60 * 60 * 1000;

async function saved(workspace, ...versions) {
  for (const texts of versions) {
    await writeTexts(workspace.fs, texts);
    await workspace.flush();
  }
  return workspace;
}

/** Overwrites the packs that were saved on top of a version, or only their start. */
async function spoil(place, seq, length?) {
  const store = place.store();
  for (const { key } of await store.list(`${folderOf("w")}packs/${seq}-`)) {
    await store.put(key, Buffer.from(await store.get(key)).fill(0, 0, length));
  }
}

describe.each(KINDS)("a workspace on the %s store", (kind) => {
  test("comes back with its files, times and empty directories", async (context) => {
    const place = await fresh(kind, context);
    const first = await saved(await place.open(), { "/a.txt": "a", "/é/日本 \ud800.md": "b", "/none": "" });
    await first.fs.mkdir("/empty/inner");
    await first.fs.write("/large.bin", randomBytes(5_000_000));
    await first.close();
    const [before, after] = [await snapshot(first.fs), await snapshot((await place.open()).fs)];
    expect(JSON.stringify(after) === JSON.stringify(before)).toBe(true);
  });

  test("writes nothing while it is unchanged, and stores equal contents once", async (context) => {
    const place = await fresh(kind, context);
    await (await place.open()).close();
    expect(await place.store().list("")).toEqual([]);
    const text = randomBytes(50_000).toString("hex");
    await saved(await place.open(), { "/a": text, "/b": text });
    const listing = await place.store().list("");
    const again = await saved(await place.open(), { "/a": text });
    expect(await place.store().list("")).toEqual(listing);
    const { content } = await again.fs.open("/a");
    await again.fs.apply({ records: [{ shelf: "steps", key: "1", record: { value: 1, contents: [content] } }] });
    await saved(again, { "/c": text });
    expect(await storedBytes(place.store())).toBeLessThan(105_000);
  });

  test("saves by itself shortly after a change", async (context) => {
    const place = await fresh(kind, context);
    const workspace = await place.open();
    const notice = new Promise((resolve) => workspace.onNotice(resolve));
    await writeTexts(workspace.fs, { "/a": "a", "/b": "b" });
    expect(await notice).toEqual({ type: "saved", version: 1, changed: 2 });
    expect(await textsOf((await place.open()).fs)).toEqual({ "/a": "a", "/b": "b" });
  });

  test("lists, opens and restores its versions", async (context) => {
    const place = await fresh(kind, context);
    const workspace = await saved(await place.open("w", { run: "r7" }), { "/a": "1" }, { "/a": "2", "/d/b": "b" });
    expect(await textsOf(await workspace.openVersion(1))).toEqual({ "/a": "1" });
    const notices: unknown[] = [];
    workspace.onNotice((notice) => notices.push(notice));
    await workspace.restore(1);
    expect(notices).toEqual([{ type: "saved", version: 3, changed: 2 }]);
    expect(await textsOf(workspace.fs)).toEqual({ "/a": "1" });
    expect(await (await place.open()).versions()).toMatchObject([
      { version: 3, reason: "restore", changed: 2, written: ["/a"], removed: ["/d/b"] },
      { version: 2, reason: "save", run: "r7", time: expect.any(Number), written: ["/a", "/d/b"] },
      { version: 1 },
    ]);
    expect(await workspace.versions({ limit: 2 })).toHaveLength(2);
    await expect(workspace.restore(9)).rejects.toThrow("has no version 9. It keeps versions 1 to 3.");
  });

  test("forks into a workspace that outlives it", async (context) => {
    const place = await fresh(kind, context);
    const workspace = await saved(await place.open(), { "/a": "1" }, { "/a": "2" });
    await workspace.fork("now");
    await workspace.fork("then", { version: 1 });
    await expect(workspace.fork("now")).rejects.toMatchObject({ code: "exists" });
    await workspace.delete();
    expect(await listWorkspaces(place.store())).toEqual(["now", "then"]);
    expect(await textsOf((await place.open("now")).fs)).toEqual({ "/a": "2" });
    expect(await textsOf((await place.open("then")).fs)).toEqual({ "/a": "1" });
  });

  test("imports and exports portable snapshots, bookkeeping included", async (context) => {
    const place = await fresh(kind, context);
    const source = inMemoryFs();
    await writeTexts(source, { "/in/x.csv": "x" });
    await source.apply({ records: [{ shelf: "log", key: "r1", record: { value: { ok: true } } }] });
    const portable = JSON.parse(JSON.stringify(await snapshot(source)));
    const workspace = await saved(await place.open(), { "/old": "old" });
    await workspace.import(portable);
    expect(await textsOf(workspace.fs)).toEqual({ "/in/x.csv": "x" });
    expect(await (await place.open()).export()).toEqual(portable);
    await expect(workspace.import({ version: 2 })).rejects.toThrow("version 2");
  });

  test("keeps the versions within the retention, and no others", async (context) => {
    const place = await fresh(kind, context);
    const workspace = await place.open();
    const now = Date.now();
    const clock = vi.spyOn(Date, "now");
    onTestFinished(() => clock.mockRestore());
    // In minutes, because a server refuses a request that is signed far from its own time.
    for (const age of [10, 8, 2, 1]) {
      clock.mockReturnValue(now - age * 60_000);
      await saved(workspace, { "/a": `${age} minutes old` });
    }
    clock.mockRestore();
    expect(await workspace.collect({ retentionMs: DAY })).toMatchObject({ oldestVersion: 1, deletedObjects: 0 });
    expect(await workspace.collect({ retentionMs: 5 * 60_000 })).toMatchObject({ oldestVersion: 2, deletedObjects: 1 });
    expect(await textsOf(await (await place.open()).openVersion(2))).toEqual({ "/a": "8 minutes old" });
    await expect(workspace.openVersion(1)).rejects.toThrow("has no version 1");
    expect((await workspace.verify()).problems).toEqual([]);
    await expect(workspace.collect({ retentionMs: -1 })).rejects.toThrow("from 0 up, got -1");
  });

  test("lets a reader find contents and shelves that a collection has moved", async (context) => {
    const place = await fresh(kind, context);
    const writer = await place.open();
    const records = Array.from({ length: 300 }, (_, n) => ({ shelf: "log", key: `r${n}`, record: { value: n } }));
    await writer.fs.apply({ records });
    await saved(writer, { "/kept": "kept", "/gone": randomBytes(9000).toString("hex") });
    const reader = await place.open();
    // No save is due now, so nothing brings the reader up to date.
    await reader.flush();
    await writer.fs.rm("/gone");
    await writer.collect({ retentionMs: 0 });
    expect(Buffer.from(await reader.fs.read("/kept")).toString()).toBe("kept");
    expect((await reader.fs.records("log")).size).toBe(300);
    await expect(reader.fs.read("/gone")).rejects.toMatchObject({ code: "collected" });

    await reader.fs.apply({ files: [{ op: "write", path: "/copy", entry: await reader.fs.open("/gone") }] });
    await expect(saved(reader, { "/new": "new" })).rejects.toThrow("everything was saved but /copy");
    await reader.refresh();
    expect(await textsOf(reader.fs)).toEqual({ "/kept": "kept", "/new": "new" });
  });

  test("lists its versions while another process collects the older ones", async (context) => {
    const place = await fresh(kind, context);
    const collector = await saved(await place.open(), { "/a": "1" }, { "/a": "2" });
    await collector.collect();
    const store: any = place.store();
    const workspace = await openWorkspace(store, "w");
    const read = store.read.bind(store);
    vi.spyOn(store, "read").mockImplementationOnce(async (...args) => {
      await collector.collect({ retentionMs: 0 });
      return read(...args);
    });
    expect(await workspace.versions()).toMatchObject([{ reason: "repack" }]);
    await workspace.close();
  });

  test("frees a pack of which only an empty file is left", async (context) => {
    const place = await fresh(kind, context);
    const workspace = await saved(await place.open(), { "/empty": "", "/large": "x".repeat(100_000) });
    await workspace.fs.rm("/large");
    await workspace.collect({ retentionMs: 0 });
    expect(await storedBytes(place.store())).toBeLessThan(2000);
  });

  test("collects safely after its head is put back from a backup", async (context) => {
    const place = await fresh(kind, context);
    const [store, key] = [place.store(), `${folderOf("w")}head`];
    const before = await saved(await place.open(), { "/a": "a" });
    const backup = await store.readTagged(key);
    await (await saved(before, { "/b": "b" }, { "/c": "c" }, { "/d": "d" })).collect();
    await store.swap(key, backup.bytes, (await store.readTagged(key)).tag);
    const after = await saved(await place.open(), { "/e": "e" });
    await after.collect({ retentionMs: 0 });
    expect(await textsOf((await place.open()).fs)).toEqual({ "/a": "a", "/e": "e" });
  });

  test("is deleted for good, even under a run that still has it open", async (context) => {
    const place = await fresh(kind, context);
    const workspace = await saved(await place.open(), { "/secret": "secret" });
    const straggler = await place.open();
    await workspace.collect();
    await workspace.delete();
    expect((await place.store().list("")).filter(({ key }) => !key.includes("/head"))).toEqual([]);
    await expect(saved(straggler, { "/late": "late" })).rejects.toMatchObject({ code: "deleted" });
    expect(await place.store().list(`${folderOf("w")}packs/`)).toEqual([]);
    expect(await listWorkspaces(place.store())).toEqual([]);
    const reborn = await saved(await place.open(), { "/new": "new" });
    await expect(straggler.flush()).rejects.toMatchObject({ code: "deleted" });
    expect(await textsOf((await place.open()).fs)).toEqual({ "/new": "new" });
    expect(await reborn.versions()).toHaveLength(1);
  });

  test("names damage, and never opens as empty", async (context) => {
    const place = await fresh(kind, context);
    const store = place.store();
    const workspace = await saved(await place.open(), { "/a": "the first file" }, { "/b": "the second" });
    const [first, second] = (await store.list(`${folderOf("w")}packs/`)).map(({ key }) => key).sort();
    await store.put(first, Buffer.from(await store.get(first)).fill(0, 0, 1));
    await expect((await place.open()).fs.read("/a")).rejects.toMatchObject({ code: "damaged" });
    expect((await workspace.verify()).problems).toMatchObject([{ version: 2, path: "/a" }]);
    await store.delete(second);
    await expect(place.open()).rejects.toMatchObject({ code: "damaged", message: expect.stringContaining(second) });

    const key = `${folderOf("w")}head`;
    const head = Buffer.from((await store.readTagged(key)).bytes).toString();
    for (const [text, code] of [
      [head.replace('"floor":0', '"floor":2'), "damaged"],
      [head.slice(0, 40), "damaged"],
      ['{"format":3}', "newer_format"],
    ]) {
      await store.swap(key, Buffer.from(text), (await store.readTagged(key)).tag);
      await expect(place.open()).rejects.toMatchObject({ code });
    }
    await store.put(second, Buffer.from("anything"));
    await store.deleteAll((await store.list(key)).map((object) => object.key));
    await expect(place.open()).rejects.toThrow("it is missing, though the workspace has been saved");
  });

  test("whose latest commit is damaged can be verified, and restored to the version before", async (context) => {
    const place = await fresh(kind, context);
    await saved(await place.open(), { "/a": "1" }, { "/a": "2", "/b": "b" }, { "/a": "3" });
    await spoil(place, 2);
    await expect(place.open()).rejects.toThrow(/is damaged.*allowDamaged/);
    const workspace = await place.open("w", { allowDamaged: true });
    expect(() => workspace.fs).toThrow("is damaged");
    expect(await workspace.verify()).toMatchObject({ versions: 2, problems: [{ version: 3 }] });
    expect(await workspace.versions()).toMatchObject([{ version: 2 }, { version: 1 }]);
    expect(await textsOf(await workspace.openVersion(1))).toEqual({ "/a": "1" });
    const listing = await place.store().list("");
    await expect(workspace.collect({ retentionMs: 0 })).rejects.toMatchObject({ code: "damaged" });
    await expect(workspace.restore(3)).rejects.toMatchObject({ code: "damaged" });
    expect(await place.store().list("")).toEqual(listing);

    await workspace.restore(2);
    await (await saved(workspace, { "/c": "c" })).collect();
    expect(await workspace.verify()).toMatchObject({ problems: [] });
    expect((await workspace.versions()).map(({ version }) => version)).toEqual([6, 5, 4, 2, 1]);
    expect(await workspace.collect({ retentionMs: 1 })).toMatchObject({ oldestVersion: 6 });
    expect(await textsOf((await place.open()).fs)).toEqual({ "/a": "2", "/b": "b", "/c": "c" });
  });

  test("is listed among more than a page of others", async (context) => {
    const { spec } = await fresh(kind, context);
    // A real page has 1,000 entries, which only the long form waits for.
    const shortPages = ({ input }) => Object.assign(input, { MaxKeys: 7 });
    const store = placeAt(spec.dir || LONG ? spec : { ...spec, client: await clientThat(spec, shortPages) }).store();
    const ids = Array.from({ length: LONG ? 1005 : 20 }, (_, n) => `tenant ${n}`);
    const commit = { hash: "", pack: "", offset: 0, size: 0 };
    await mapPaced(ids, (id) => store.swap(`${folderOf(id)}head`, seal({ ...newHead(id), commit }), null));
    expect(await listWorkspaces(store)).toEqual(ids.sort());
    const keys = (await store.list("")).map(({ key }) => key);
    await store.deleteAll(keys);
    expect(await store.list("")).toEqual([]);
  });
});

test.for(["files", "records"])("a damaged page of %s gives way to a restore", async (table, context) => {
  const place = await fresh("directory", context);
  const first = await saved(await place.open(), { "/a": "a" });
  const keys = Array.from({ length: 300 }, (_, n) => `/${n}`);
  const change = (key) => (table === "files" ? { op: "mkdir", path: key } : { shelf: "s", key, record: { value: 1 } });
  await first.fs.apply({ [table]: keys.map(change) });
  await first.close();
  await spoil(place, 1, 8);
  const workspace = await place.open("w", { allowDamaged: true });
  expect((await workspace.verify()).problems).toMatchObject([{ version: 2 }]);
  await workspace.restore(1);
  expect([await workspace.fs.list("/"), (await workspace.fs.records("s")).size]).toMatchObject([[{ name: "a" }], 0]);
  expect(await workspace.verify()).toMatchObject({ versions: 2, problems: [] });
});

test.for(["delete", "import"])("a workspace with no sound version left still takes %s", async (method, context) => {
  const place = await fresh("directory", context);
  await saved(await place.open(), { "/a": "a" });
  await spoil(place, 0);
  const workspace = await place.open("w", { allowDamaged: true });
  expect(await workspace.versions()).toEqual([]);
  await workspace[method]({ version: 1, dirs: [], files: [] });
  expect(await listWorkspaces(place.store())).toEqual(method === "delete" ? [] : ["w"]);
  expect(await (await place.open()).fs.files()).toEqual([]);
});

test("a commit that is spoiled in one transfer doesn't stop later saves", async (context) => {
  const place = await fresh("directory", context);
  const store = place.store();
  const workspace = await openWorkspace(store, "w");
  await saved(await place.open(), { "/a": "a" });
  vi.spyOn(store, "read").mockResolvedValueOnce(Buffer.from("spoiled"));
  await (await saved(workspace, { "/b": "b" })).close();
  expect(await textsOf((await place.open()).fs)).toEqual({ "/a": "a", "/b": "b" });
});

test("a damaged older version is got rid of by a collection with no retention", async (context) => {
  const place = await fresh("directory", context);
  await saved(await place.open(), { "/a": "1" }, { "/a": "2" });
  await spoil(place, 0);
  const workspace = await place.open();
  await workspace.collect();
  expect((await workspace.verify()).problems).toMatchObject([{ version: 1 }]);
  await workspace.collect({ retentionMs: 0 });
  expect([(await workspace.verify()).problems, await textsOf(workspace.fs)]).toEqual([[], { "/a": "2" }]);
});

test("a rival's commit that never landed is not taken for a version", async (context) => {
  const place = await fresh("directory", context);
  const winner = await saved(await place.open(), { "/a": "1" });
  const rival = await place.open();
  await saved(winner, { "/a": "2" });
  await saved(rival, { "/b": "b" });
  await spoil(place, 2);
  expect(await (await place.open("w", { allowDamaged: true })).versions()).toMatchObject([{ version: 1 }]);
});

test("a host that only flushes gets its collections", async (context) => {
  const place = await fresh("directory", context);
  const versions = Array.from({ length: 24 }, (_, n) => ({ "/a": `${n}` }));
  await saved(await place.open("w", { retentionMs: 0 }), ...versions);
  const packs = () => place.store().list(`${folderOf("w")}packs/`);
  await vi.waitFor(async () => expect(await packs()).toHaveLength(1), { timeout: 20_000 });
});

test("a store or an id of the wrong kind is refused", async (context) => {
  await expect(openWorkspace(".workbench" as any, "w")).rejects.toThrow("store must be a directoryStore(dir)");
  await expect((await fresh("directory", context)).open("")).rejects.toThrow("a workspace id is a string");
});

test("a misspelt option is refused, and doesn't give the latest version", async (context) => {
  const workspace = await (await fresh("directory", context)).open("a");
  await expect(workspace.export({ at: 1 })).rejects.toThrow('no option "at"');
  await expect(workspace.fork("b", { at: 1 })).rejects.toThrow('no option "at"');
  await expect(workspace.versions({ at: 1 })).rejects.toThrow('no option "at"');
});

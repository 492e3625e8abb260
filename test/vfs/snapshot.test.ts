import { writeFileSync } from "node:fs";
import {
  cachedRemote,
  fromSnapshot,
  hostDirectory,
  inMemoryFs,
  mountFs,
  restore,
  snapshot,
  withAccess,
  withMeta,
} from "foundry-workbench/vfs";
import { expect, test } from "vitest";
import { tempDir } from "../support/temp.js";
import { filled, get, mapStore, put, STACKS, travelled } from "./trees.js";

const file = (path, text) => ({ path, data: Buffer.from(text).toString("base64"), mtime: 1234 });
const v1 = (...files) => ({ version: 1 as const, dirs: ["/"], files });

test("a snapshot is sorted v1 JSON, with empty directories and times", async () => {
  const saved = { version: 1 as const, dirs: ["/", "/d", "/empty"], files: [file("/a", ""), file("/d/b", "héllo")] };
  expect(await snapshot(fromSnapshot(saved))).toEqual(saved);
});

test.each(STACKS)("files and metadata travel from %s and back into it", async (name, make) => {
  const source = withMeta(await filled(await make(), { "/d/a.md": "a" }));
  await source.setMeta("/d/a.md", { summary: "kept" });
  const saved = travelled(await snapshot(source));
  const target = withMeta(await make());
  const isSharedMount = /^remote.*mount/.test(name);
  await restore(target, saved);
  for (const fs of [withMeta(fromSnapshot(saved)), ...(isSharedMount ? [] : [target])]) {
    expect([await fs.files(), (await fs.getMeta("/d/a.md"))?.metadata.summary]).toEqual([["/d/a.md"], "kept"]);
  }
  if (isSharedMount) expect(await target.files()).toEqual([]);
});

test("metadata from a layer inside a mount reopens under another order of layers", async () => {
  const inner = withMeta(inMemoryFs());
  await put(inner, "/a");
  await inner.setMeta("/a", { tags: ["t"] });
  const saved = await snapshot(
    mountFs([
      { at: "/", fs: inMemoryFs() },
      { at: "/m", fs: inner },
    ]),
  );
  expect((await withMeta(fromSnapshot(saved)).getMeta("/m/a"))?.metadata.tags).toEqual(["t"]);
  const again = withMeta(inMemoryFs());
  await restore(mountFs([{ at: "/m", fs: again }]), saved);
  expect((await again.getMeta("/a"))?.metadata.tags).toEqual(["t"]);
});

test("a content that files and records share is stored once, and shared again", async () => {
  const fs = await filled(inMemoryFs(), { "/live": "live bytes", "/old": "old bytes" });
  const contents = [(await fs.open("/live")).content, (await fs.open("/old")).content];
  const records = ["one", "other"].map((shelf) => ({ shelf, key: "k", record: { value: 1, contents } }));
  await fs.apply({ files: [{ op: "rm", path: "/old" }], records });
  const saved = travelled(await snapshot(fs));
  const texts = saved.files.map(({ data }) => Buffer.from(data, "base64").toString());
  expect(texts.filter((text) => text.includes("bytes")).sort()).toEqual(["live bytes", "old bytes"]);
  const opened = fromSnapshot(saved);
  const [one, other] = [await opened.record("one", "k"), await opened.record("other", "k")];
  expect(one?.contents?.[0]).toBe((await opened.open("/live")).content);
  expect(one?.contents?.[1]).toBe(other?.contents?.[1]);

  saved.files.find(({ path }) => path === "/live").data = file("", "edited").data;
  expect(await fromSnapshot(saved).record("one", "k")).toBeUndefined();
});

test("another program's bookkeeping is hidden, and travels on", async () => {
  const saved = v1(file("/.env/history.jsonl", "{}"), file("/std/x.md", "x"));
  const fs = fromSnapshot(saved);
  expect([await fs.files(), await fs.exists("/.env")]).toEqual([["/std/x.md"], false]);
  expect((await snapshot(fs)).files).toEqual(saved.files);
});

test.each([
  [null, "got null"],
  ["{}", "JSON.parse"],
  [{ ...v1(), version: 2 }, "version 2"],
  [{ version: 1 }, "must be arrays"],
  [v1({ path: "/a" }), "files[0]"],
  [v1({ ...file("/a", ""), data: "not base64!!" }), "/a is not base64"],
  [v1({ ...file("/a", ""), data: "YWJjZG" }), "/a is not base64"],
  [v1({ ...file("/a", ""), data: "YWJj    ZGVm" }), "/a is not base64"],
  [v1(file("/a", ""), file("/a/b", "")), "/a is a"],
  [v1(file("/a", ""), file("//a", "")), "twice"],
  [v1(file("/../a", "")), "above the root"],
  [v1(file("/.env/workbench/records.json", "{")), "not JSON"],
  [v1(file("/.env/workbench/records.json", '{"version":9}')), "version 9"],
])("a malformed snapshot is refused: %#", async (bad: any, message) => {
  expect(() => fromSnapshot(bad)).toThrow(message);
  const fs = await filled(inMemoryFs(), { "/kept": "x" });
  await expect(restore(fs, bad, { clear: true })).rejects.toThrow(message);
  expect(await fs.files()).toEqual(["/kept"]);
});

test("restore goes beneath access rules, keeps times, and leaves shared and read-only mounts alone", async () => {
  const root = await filled(inMemoryFs(), { "/extra": "x", "/hr/extra": "x" });
  const mounts = mountFs([
    { at: "/", fs: root },
    { at: "/shared", fs: await filled(await cachedRemote(mapStore()), { "/a": "now", "/b": "now" }) },
    { at: "/ro", fs: await filled(inMemoryFs(), { "/a": "now" }), access: "read" },
  ]);
  const fs = withAccess(mounts, { rules: [{ path: "/hr", access: "none" }] });
  const saved = v1(file("/hr/pay", "then"), file("/ro/a", "then"), file("/shared/a", "then"));
  expect(["/hr/pay", "/ro/a", "/shared/a"].map((path) => fs.isRestorable(path))).toEqual([true, false, false]);
  await restore(fs, saved);
  expect(await root.files()).toEqual(["/extra", "/hr/extra", "/hr/pay"]);
  await restore(fs, saved, { clear: true });
  expect(await mounts.files()).toEqual(["/hr/pay", "/ro/a", "/shared/a", "/shared/b"]);
  expect([await get(fs, "/ro/a"), await get(fs, "/shared/a"), (await root.stat("/hr/pay"))?.mtime]).toEqual([
    "now",
    "now",
    1234,
  ]);
});

test("a file that no mount can take is refused, not dropped", async () => {
  await expect(restore(mountFs([{ at: "/m", fs: inMemoryFs() }]), v1(file("/a", "")))).rejects.toThrow(
    "outside every mount",
  );
});

test("a host directory's snapshot is all that it shows, and clearing it is pending like any change", async () => {
  const root = tempDir();
  for (const name of ["base", "removed"]) writeFileSync(`${root}/${name}`, name);
  const fs = await filled(hostDirectory(root), { "/new": "n" });
  await fs.rm("/removed");
  const saved = await snapshot(fs);
  expect(await fromSnapshot(saved).files()).toEqual(["/base", "/new"]);
  const second = hostDirectory(root);
  await restore(second, saved);
  expect(await second.files()).toEqual(["/base", "/new"]);
  await restore(second, v1(), { clear: true });
  expect(second.pending()).toEqual({ written: [], removed: ["/base", "/removed"] });
});

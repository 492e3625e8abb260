import { execFileSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { cachedRemote, hostDirectory, inMemoryFs, mountFs, withMeta } from "foundry-workbench/vfs";
import { describe, expect, test } from "vitest";
import { tempDir } from "../support/temp.js";
import { filled, get, mapStore, names, put, realDirectory } from "./trees.js";

/** A write change, which needs an entry of the built package's own classes. */
async function writing(path, text = "x") {
  return { op: "write" as const, path, entry: await (await filled(inMemoryFs(), { "/f": text })).open("/f") };
}

describe("inMemoryFs", () => {
  test("applies a change set whole or not at all, and announces it once", async () => {
    const fs = await filled(inMemoryFs(), { "/a": "old" });
    const heard: unknown[] = [];
    fs.subscribe((paths) => heard.push(paths));
    await expect(fs.apply({ files: [await writing("/b"), await writing("/b/c")] })).rejects.toThrow("/b is a file");
    await fs.apply({ files: [{ op: "rm", path: "/a" }, await writing("/a/b")] });
    expect([await fs.files(), heard]).toEqual([["/a/b"], [["/a", "/a/b"]]]);
  });

  test.each([
    ["bare", (fs) => fs],
    [
      "under layers",
      (fs) =>
        withMeta(
          mountFs([
            { at: "/", fs },
            { at: "/m", fs: inMemoryFs() },
          ]),
        ),
    ],
  ])("%s, keeps a captured shelf as it was", async (_, wrap) => {
    const source = inMemoryFs();
    await source.apply({ records: ["a", "/m/b"].map((key, n) => ({ shelf: "runs", key, record: { value: n + 1 } })) });
    const fs = wrap(inMemoryFs());
    await fs.adopt({}, (await source.capture()).shelves);
    await fs.apply({ records: [{ shelf: "runs", key: "a", record: null }] });
    const changed = (await fs.capture()).shelves.get("runs");
    expect([...(await fs.records("runs"))]).toEqual([["/m/b", { value: 2 }]]);
    await fs.apply({ records: [{ shelf: "runs", key: "c", record: { value: 3 } }] });
    expect([...(await changed.load()).keys()]).toEqual(["/m/b"]);
  });
});

describe("a foreign tree", () => {
  test("has its overrides honoured, even as a Proxy round one of ours", async () => {
    const written: string[] = [];
    const inner = inMemoryFs();
    const spy = (path, bytes) => inner.write(path, bytes).then(() => written.push(path));
    const fs = withMeta(new Proxy(inner, { get: (target, key) => (key === "write" ? spy : target[key]) }));
    await put(fs, "/a");
    await fs.setMeta("/a", { tags: ["t"] });
    expect([written, (await fs.getMeta("/a"))?.metadata.tags]).toEqual([["/a"], ["t"]]);
  });

  test("keeps a record's contents, and they stay readable once the record is gone", async () => {
    const root = tempDir();
    const open = () => mountFs([{ at: "/", fs: realDirectory(root) }]);
    const contents = [(await writing("/a", "before")).entry.content];
    await open().apply({ records: [{ shelf: "undo", key: "/a", record: { value: 1, contents } }] });
    const fs = open();
    const record = (await fs.records("undo")).get("/a");
    await fs.apply({ records: [{ shelf: "undo", key: "/a", record: null }] });
    expect(Buffer.from((await record?.contents?.[0]?.bytes()) ?? []).toString()).toBe("before");
    expect(await realDirectory(root).files()).toEqual([]);
  });

  test("is refused with the methods that it lacks", () => {
    expect(() => withMeta({ read() {} } as any)).toThrow(/without write, rm/);
    expect(() => withMeta(cachedRemote(mapStore()) as any)).toThrow("Await it first");
  });
});

describe("cachedRemote", () => {
  test("stores files under its prefix, lists once and caches within its budget", async () => {
    const store = mapStore();
    await filled(await cachedRemote(store, { prefix: "p/" }), { "/d/a": "1234", "/b": "5678" });
    const fs = await cachedRemote(store, { prefix: "p/", maxCacheBytes: 6 });
    await fs.mkdir("/d");
    await fs.mkdir("/e");
    expect([...store.objects.keys()]).toEqual(["p/d/a", "p/b", "p/e/"]);
    store.calls.length = 0;
    for (const path of ["/b", "/b", "/d/a", "/b"]) await fs.read(path);
    expect(store.calls).toEqual(["get p/b", "get p/d/a", "get p/b"]);
    await fs.rm("/e");
    expect([store.objects.has("p/e/"), (await fs.capture()).files.size]).toEqual([false, 0]);
  });

  test("leaves out keys that no path can name", async () => {
    const store = mapStore();
    for (const key of ["a", "a/b", "c//d", "../e", "f\n", "/g"]) store.objects.set(key, Uint8Array.of(1));
    expect(await (await cachedRemote(store)).files()).toEqual(["/a/b"]);
  });

  test("keeps metadata with its files, and changes one record with two requests", async () => {
    const store = mapStore();
    const open = async () =>
      withMeta(
        mountFs([
          { at: "/", fs: inMemoryFs() },
          { at: "/m", fs: await cachedRemote(store) },
        ]),
      );
    await filled(await open(), Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`/m/${n}`, "x"])));
    const fs = await open();
    store.calls.length = 0;
    await fs.setMeta("/m/7", { summary: "seven" });
    expect(store.calls.map((call) => call.slice(0, 3))).toEqual(["get", "put"]);
    const direct = withMeta(await cachedRemote(store));
    expect([(await direct.getMeta("/7"))?.metadata.summary, await direct.totalSize()]).toEqual(["seven", 50]);
  });

  test("a failure part-way lists what landed, and leaves memory mounts alone", async () => {
    const store = mapStore();
    const failing = {
      ...store,
      put: (key, bytes) => (key === "b" ? Promise.reject(new Error("503")) : store.put(key, bytes)),
    };
    const fs = mountFs([
      { at: "/", fs: inMemoryFs() },
      { at: "/m", fs: await cachedRemote(failing) },
    ]);
    const files = await Promise.all(["/x", "/m/a", "/m/b"].map((path) => writing(path)));
    await expect(fs.apply({ files })).rejects.toMatchObject({
      landed: ["/m/a"],
      message: expect.stringMatching(/^503.*\/m\/a/),
    });
    expect(await fs.files()).toEqual(["/m/a"]);
  });
});

describe("hostDirectory", () => {
  function project() {
    const outside = tempDir();
    const root = `${outside}/root`;
    mkdirSync(`${root}/src`, { recursive: true });
    writeFileSync(`${root}/src/a.txt`, "a");
    writeFileSync(`${root}/b.txt`, "b");
    writeFileSync(`${outside}/secret.txt`, "secret");
    return { root, outside };
  }

  test("changes the disk only at a commit", async () => {
    const { root } = project();
    chmodSync(`${root}/b.txt`, 0o755);
    const fs = hostDirectory(root);
    await put(fs, "/gone.txt");
    fs.discard();
    await put(fs, "/b.txt", "new");
    await fs.rm("/src");
    expect([readFileSync(`${root}/b.txt`, "utf8"), existsSync(`${root}/src`)]).toEqual(["b", true]);
    expect(await fs.commit()).toEqual({ written: ["/b.txt"], removed: ["/src"] });
    expect([readdirSync(root), await get(fs, "/b.txt"), statSync(`${root}/b.txt`).mode & 0o777]).toEqual([
      ["b.txt"],
      "new",
      0o755,
    ]);
    expect(fs.pending()).toEqual({ written: [], removed: [] });
  });

  test("never follows a link out of its root", async () => {
    const { root, outside } = project();
    symlinkSync(outside, `${root}/out`);
    symlinkSync("../secret.txt", `${root}/leak.txt`);
    symlinkSync("../new.txt", `${root}/dangling.txt`);
    symlinkSync("src/a.txt", `${root}/inside.txt`);
    symlinkSync("..", `${root}/src/up`);
    execFileSync("mkfifo", [`${root}/pipe`]);
    const fs = hostDirectory(root);
    expect(await fs.files()).toEqual(["/b.txt", "/inside.txt", "/src/a.txt"]);
    for (const path of ["/leak.txt", "/out/secret.txt", "/dangling.txt"]) {
      expect(await fs.exists(path)).toBe(false);
      await expect(fs.read(path)).rejects.toThrow("leads outside");
      await expect(put(fs, path)).rejects.toThrow("leads outside");
    }
  });

  test("nor one that appears between a write and its commit", async () => {
    const { root, outside } = project();
    const fs = await filled(hostDirectory(root), { "/src/secret.txt": "overwritten" });
    rmSync(`${root}/src`, { recursive: true });
    symlinkSync(outside, `${root}/src`);
    await expect(fs.commit()).rejects.toThrow("leads outside");
    expect([readFileSync(`${outside}/secret.txt`, "utf8"), fs.pending().written]).toEqual([
      "secret",
      ["/src/secret.txt"],
    ]);
  });

  test("what is saved is the overlay and its deletions, not the base", async () => {
    const { root } = project();
    const open = () => mountFs([{ at: "/p", fs: hostDirectory(root) }]);
    const first = await filled(open(), { "/p/new.txt": "n" });
    await first.rm("/p/b.txt");
    const { files, shelves } = await first.capture();
    expect([...files.keys()]).toEqual(["/p/new.txt"]);
    const second = open();
    await second.adopt({ files: [...files].map(([path, entry]) => ({ op: "write", path, entry })) }, shelves);
    expect(await second.files()).toEqual(["/p/new.txt", "/p/src/a.txt"]);
  });

  test("keeps an exact total for a large directory", async () => {
    const root = tempDir();
    for (let n = 0; n < 250; n++) writeFileSync(`${root}/${n}`, "xx");
    const fs = hostDirectory(root);
    expect(await fs.totalSize()).toBe(500);
    await filled(fs, { "/0": "12345", "/new": "1" });
    expect(await fs.totalSize()).toBe(504);
    await fs.rm("/1");
    expect(await fs.totalSize()).toBe(502);
  });

  test("refuses writes when read-only, hides a top-level .env, and needs a real root", async () => {
    const { root } = project();
    writeFileSync(`${root}/.env`, "KEY=1");
    const fs = hostDirectory(root, { mode: "readonly" });
    await expect(put(fs, "/c")).rejects.toThrow("/c is read-only");
    expect(await names(fs, "/")).toEqual(["src", "b.txt"]);
    expect(() => hostDirectory(`${root}/nope`)).toThrow("needs a directory that exists");
    expect(() => hostDirectory(root, { readonly: true } as any)).toThrow('no option "readonly"');
  });
});

describe("mountFs", () => {
  test("routes by the longest prefix, and speaks of the caller's paths", async () => {
    const [root, deep] = [await filled(inMemoryFs(), { "/a/b/covered": "x" }), inMemoryFs()];
    const fs = mountFs([
      { at: "/", fs: root },
      { at: "/a/b", fs: deep },
    ]);
    await put(fs, "/a/b/c");
    expect([await fs.files(), await deep.files()]).toEqual([["/a/b/c"], ["/c"]]);
    await expect(fs.read("/a/b/nope")).rejects.toThrow("no such file or directory: /a/b/nope");
    for (const path of ["/a", "/a/b"]) await expect(fs.rm(path)).rejects.toThrow("mount point");
  });

  test("refuses a bad table, and paths outside every mount", async () => {
    const fs = inMemoryFs();
    expect(() => mountFs([])).toThrow("one or more");
    expect(() =>
      mountFs([
        { at: "/a", fs },
        { at: "/a/", fs },
      ]),
    ).toThrow("two mounts");
    expect(() => mountFs([{ at: "/a", fs, access: "readonly" as any }])).toThrow('"write", "read"');
    await expect(put(mountFs([{ at: "/a", fs }]), "/b")).rejects.toThrow("outside every mount");
  });

  test("checks every mount before it changes any", async () => {
    const fs = mountFs([
      { at: "/", fs: await filled(inMemoryFs(), { "/file": "x" }) },
      { at: "/m", fs: await cachedRemote(mapStore()) },
      { at: "/ro", fs: inMemoryFs(), access: "read" },
    ]);
    for (const bad of ["/file/x", "/ro/x"]) {
      await expect(fs.apply({ files: [await writing("/m/a"), await writing(bad)] })).rejects.toThrow(
        /is a file|read-only/,
      );
    }
    expect(await fs.files()).toEqual(["/file"]);
  });

  test("captures a change set whole, announces it once, and passes on writes to a mount", async () => {
    const inner = inMemoryFs();
    const fs = mountFs([
      { at: "/", fs: realDirectory() },
      { at: "/m", fs: inner },
    ]);
    const heard: unknown[] = [];
    const stop = fs.subscribe((paths) => heard.push(paths));
    const applying = fs.apply({ files: [await writing("/a"), await writing("/m/b")] });
    expect([...(await fs.capture()).files.keys()].sort()).toEqual(["/a", "/m/b"]);
    await applying;
    await put(inner, "/c");
    stop();
    await put(inner, "/d");
    expect(heard).toEqual([["/a", "/m/b"], ["/m/c"]]);
  });
});

import { mkdirSync, writeFileSync } from "node:fs";
import { directoryStore, openWorkspace } from "foundry-workbench/persistence";
import {
  fromSnapshot,
  hasMeta,
  hasSearch,
  hostDirectory,
  inMemoryFs,
  mountFs,
  restore,
  snapshot,
  withAccess,
  withMeta,
} from "foundry-workbench/vfs";
import { fsFns } from "foundry-workbench/vfs/fns";
import { describe, expect, test, vi } from "vitest";
import { tempDir } from "../support/temp.js";
import { filled, found, put, realDirectory } from "./trees.js";

const by = (actor) => ({ source: "test", actor, timestamp: "2026-01-01T00:00:00.000Z" });
const searchable = (files) => filled(withMeta(inMemoryFs(), { lexical: true }), files);
const move = (fs, from, to) =>
  fsFns(fs)
    .find(({ name }) => name === "fs__mv")
    ?.call({ from, to });

describe("metadata", () => {
  test("is offered only by trees that have it", () => {
    const trees = [
      inMemoryFs(),
      withAccess(withMeta(inMemoryFs())),
      withAccess(withMeta(inMemoryFs(), { lexical: true })),
    ];
    expect(trees.map((fs) => [hasMeta(fs), hasSearch(fs)])).toEqual([
      [false, false],
      [true, false],
      [true, true],
    ]);
  });

  test("merges, deletes, credits, and goes with its file", async () => {
    const fs = withMeta(inMemoryFs(), { defaultProvenance: () => by("default") });
    await put(fs, "/d/a");
    const tags = ["t"];
    await fs.setMeta("/d/a", { summary: "s", tags, extra: 1 }, by("ada"));
    tags.push("later");
    (await fs.getMeta("/d/a"))?.metadata.tags.push("later");
    await fs.setMeta("/d/a", { summary: undefined }, by("bo"));
    const meta = await fs.getMeta("/d/a");
    expect(meta?.metadata).toStrictEqual({ tags: ["t"], links: [], extra: 1 });
    expect([meta?.embeddingStatus, meta?.provenance.map(({ actor }) => actor)]).toEqual([
      "missing",
      ["default", "ada", "bo"],
    ]);
    await expect(fs.setMeta("/nope", {})).rejects.toThrow("no such file");
    await expect(fs.setMeta("/d/a", { tags: "t" as any })).rejects.toThrow("list of strings");
    await fs.rm("/d");
    expect((await fs.records("meta")).size).toBe(0);
  });

  test("loses none of several changes made at once", async () => {
    const fs = await filled(withMeta(realDirectory()), { "/a": "" });
    await Promise.all([fs.setMeta("/a", { summary: "s" }), put(fs, "/a"), fs.setMeta("/a", { tags: ["t"] })]);
    expect((await fs.getMeta("/a")).metadata).toMatchObject({ summary: "s", tags: ["t"] });
  });

  test("follows a move, across mounts too", async () => {
    const fs = withMeta(
      mountFs([
        { at: "/", fs: inMemoryFs() },
        { at: "/m", fs: realDirectory() },
      ]),
      { lexical: true },
    );
    await put(fs, "/d/a", "words");
    await fs.setMeta("/d", { summary: "folder" });
    await fs.setMeta("/d/a", { links: [{ kind: "entity", id: "e", relation: "about" }] });
    await fs.setEmbedding("/d/a", [1]);
    await move(fs, "/d", "/m/e");
    expect(await fs.replaceLinkTarget("entity", "e", "f")).toBe(1);
    expect(await fs.linksFor("entity", "f")).toEqual([{ path: "/m/e/a", relation: "about" }]);
    expect([(await fs.getMeta("/m/e"))?.metadata.summary, await fs.findNeedingEmbedding()]).toEqual(["folder", []]);
  });

  test("sees what is done to the tree inside it", async () => {
    const inner = inMemoryFs();
    const fs = await filled(withMeta(inner, { lexical: true }), { "/a": "one", "/b": "one" });
    await fs.setEmbedding("/a", [1]);
    await fs.setMeta("/b", { summary: "old" });
    expect(await found(fs, "one")).toHaveLength(2);
    await put(inner, "/a", "two");
    await inner.rm("/b");
    expect([await found(fs, "one"), await found(fs, "two")]).toEqual([[], ["/a"]]);
    await put(inner, "/b");
    expect([(await fs.getMeta("/a")).embeddingStatus, await fs.getMeta("/b")]).toEqual(["stale", null]);
    await restore(fs, await snapshot(await filled(inMemoryFs(), { "/a": "six" })));
    expect(await found(fs, "six")).toEqual(["/a"]);
  });

  const date = "2025-01-01T00:00:00.000Z";
  const record = {
    metadata: { summary: "old summary", tags: ["t"], links: [] },
    provenance: [by("ada")],
    embeddingStatus: "fresh",
    createdAt: date,
    updatedAt: date,
  };
  const sidecar = JSON.stringify({ version: 1, records: { "/a": { ...record, vector: [1] } } });
  const onDisk = (path, text) => {
    const root = tempDir();
    mkdirSync(`${root}/.vfs`);
    writeFileSync(`${root}/a`, "a");
    writeFileSync(root + path, text);
    return root;
  };
  const fromDisk = async (text) => fromSnapshot(await snapshot(realDirectory(onDisk("/.vfs/meta.json", text))));

  test.each([
    ["a snapshot", async () => withMeta(await fromDisk(sidecar))],
    ["a foreign tree", async () => withMeta(realDirectory(onDisk("/.vfs/meta.json", sidecar)))],
    ["a host directory", async () => withMeta(hostDirectory(onDisk("/.vfs/meta.json", sidecar), { mode: "readonly" }))],
    ["another path", async () => withMeta(realDirectory(onDisk("/index.json", sidecar)), { indexPath: "/index.json" })],
  ])("opens a glove-vfs sidecar in %s", async (_, open) => {
    const fs = await open();
    expect([await fs.files(), await fs.exists("/.vfs/meta.json")]).toEqual([["/a"], false]);
    expect(await fs.getMeta("/a")).toEqual({ path: "/a", ...record });
  });

  test("reads a corrupt sidecar as empty", async () => {
    expect(await withMeta(await fromDisk("{oops")).getMeta("/a")).toBeNull();
  });
});

describe("search", () => {
  test("ranks rare words above common ones, and short texts above long ones", async () => {
    const fs = await searchable({
      "/common": "report report report",
      "/rare": "invoice and so on",
      "/long": `invoice ${"filler ".repeat(200)}`,
      "/both": "report invoice",
      ...Object.fromEntries(["/1", "/2", "/3", "/4"].map((path) => [path, "a report of some kind"])),
    });
    expect(await found(fs, "report invoice", { limit: 2 })).toEqual(["/both", "/rare"]);
    const hits = await fs.searchSemantic("invoice");
    expect(hits.at(-1).path).toBe("/long");
    for (const { score, distance } of hits)
      expect([score > 0 && score <= 1, score + distance]).toEqual([true, expect.closeTo(1)]);
  });

  test.each([
    ["東京", "明日は東京で会議です", "京都の天気"],
    ["预算", "这是第三季度预算报告", "计算预测"],
    ["猫", "我的猫很好", "我的狗很好"],
    ["회의", "내일 회의가 있습니다", "날씨가 좋다"],
    ["งบประมาณ", "รายงานงบประมาณปีนี้", "สวัสดี"],
    ["ОТЧЁТ", "годовой отчет", "погода"],
    ["बजट", "वार्षिक बजट रिपोर्ट", "मौसम"],
    ["cafe", "Le CAFÉ est prêt", "thé"],
    ["iphone", "新しいｉＰｈｏｎｅを買う", "電話"],
  ])("finds %s", async (query, text, other) => {
    expect(await found(await searchable({ "/hit": text, "/miss": other }), query)).toEqual(["/hit"]);
  });

  test("finds earlier files, summaries and tags, within a path", async () => {
    const fs = withMeta(await filled(inMemoryFs(), { "/a/old": "zebra", "/ab/x": "zebra", "/img": "\0zebra" }), {
      lexical: true,
    });
    expect([await found(fs, "zebra", { path: "/a" }), await found(fs, "zebra")]).toEqual([
      ["/a/old"],
      ["/a/old", "/ab/x"],
    ]);
    await fs.setMeta("/img", { summary: "a giraffe", tags: ["safari"] });
    expect(await fs.searchSemantic("giraffe")).toMatchObject([{ path: "/img", summary: "a giraffe" }]);
    expect([await found(fs, "safari"), await found(fs, "?!")]).toEqual([["/img"], []]);
  });

  test("can favour what is recent", async () => {
    const files = [
      ["/new", "plan and more", Date.now()],
      ["/old", "plan plan", 0],
    ].map(([path, text, mtime]) => ({ path, data: btoa(`${text}`), mtime }));
    const fs = withMeta(fromSnapshot({ version: 1, dirs: [], files } as any), { lexical: true });
    expect([await found(fs, "plan"), await found(fs, "plan", { recencyWeight: 0.5 })]).toEqual([
      ["/old", "/new"],
      ["/new", "/old"],
    ]);
    await expect(found(fs, "plan", { recencyWeight: 2 })).rejects.toThrow("from 0 to 1");
  });

  test("uses vectors once the host has drained the queue", async () => {
    const embedder = { dimensions: 2, embed: async () => [[1, 0]] };
    const fs = await filled(withMeta(inMemoryFs(), { embedder }), { "/a": "x", "/b": "x", "/c": "x" });
    expect(await fs.findNeedingEmbedding({ limit: 2 })).toEqual(["/a", "/b"]);
    await fs.setEmbedding("/a", [0, 3]);
    await fs.setEmbedding("/b", [2, 0]);
    expect(await fs.searchSemantic("q")).toEqual([
      { path: "/b", score: 1, distance: 0 },
      { path: "/a", score: 0.5, distance: 0.5 },
    ]);
    await put(fs, "/b");
    expect([await fs.findNeedingEmbedding(), await found(fs, "q")]).toEqual([["/b", "/c"], ["/a"]]);
    await expect(fs.setEmbedding("/a", [1])).rejects.toThrow("2 finite numbers");
  });

  test("over a stored workspace fetches no file that was indexed before", async () => {
    const store = directoryStore(tempDir());
    const first = await openWorkspace(store, "w");
    await filled(first.fs, { "/before": "zebra one" });
    const writer = withMeta(first.fs, { lexical: true });
    await found(writer, "zebra");
    await filled(writer, { "/written": "zebra two", "/other": "horse" });
    await first.close();

    const second = await openWorkspace(store, "w");
    const fs = withMeta(second.fs, { lexical: true });
    const reads = await Promise.all(
      (await fs.files()).map(async (path) => vi.spyOn((await fs.open(path)).content, "bytes")),
    );
    await move(fs, "/written", "/moved");
    expect(await found(fs, "zebra")).toEqual(["/before", "/moved"]);
    expect(reads.map((read) => read.mock.calls.length)).toEqual([0, 0, 0]);
    await second.close();
  });
});

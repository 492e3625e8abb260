import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { directoryStore, s3Store } from "foundry-workbench/persistence";
import { describe, expect, test } from "vitest";
import { tempDir } from "../support/temp.js";
import { KINDS, useStores } from "./support/stores.js";

const fresh = useStores();
const bytes = (text) => Buffer.from(text);
const text = (data) => Buffer.from(data).toString();

describe.each(KINDS)("the %s store", (kind) => {
  test("gives back what was put, whole or by range", async (context) => {
    const store = (await fresh(kind, context)).store();
    const large = randomBytes(3_000_000);
    await store.put("a/b é+%.bin", large);
    await store.put("empty", new Uint8Array());
    await store.put("word", bytes("first"));
    await store.put("word", bytes("abcdef"));
    expect(large.equals(await store.get("a/b é+%.bin"))).toBe(true);
    expect(await store.get("empty")).toHaveLength(0);
    expect(text(await store.read("word", { offset: 2, size: 3 }))).toBe("cde");
    expect(text(await store.read("word", { offset: 4, size: 9 }))).toBe("ef");
    expect(text(await store.read("word", { offset: 4, size: 2 ** 40 }))).toBe("ef");
    expect(await store.read("word", { offset: 9, size: 9 })).toHaveLength(0);
    expect(await store.read("absent")).toBeNull();
    await expect(store.get("absent")).rejects.toMatchObject({ code: "not_found" });
  });

  test("lists by any prefix, with the markers of empty directories", async (context) => {
    const store = (await fresh(kind, context)).store();
    expect(await store.list("")).toEqual([]);
    for (const key of ["t1/a", "t1/d/b", "t10/c"]) await store.put(key, bytes(key));
    await store.put("t1/empty/", new Uint8Array());
    const keys = async (prefix) => (await store.list(prefix)).map(({ key }) => key).sort();
    expect(await keys("t1/")).toEqual(["t1/a", "t1/d/b", "t1/empty/"]);
    expect(await keys("t1")).toEqual(["t1/a", "t1/d/b", "t1/empty/", "t10/c"]);
    expect(await store.list("t10/")).toEqual([{ key: "t10/c", size: 5, mtime: expect.any(Number) }]);
    expect((await store.folders("t1/")).sort()).toEqual(["d", "empty"]);
  });

  test("deletes absent keys quietly, and lets a directory's name become a file's", async (context) => {
    const store = (await fresh(kind, context)).store();
    await store.put("p/q/r", bytes("deep"));
    await store.delete("p");
    expect(await store.list("")).toHaveLength(1);
    await store.deleteAll(["p/q/r", "p/q/", "never"]);
    await store.put("p", bytes("file"));
    expect(await store.list("")).toMatchObject([{ key: "p" }]);
  });

  test("lets exactly one of many rivals swap, and never a stale one", async (context) => {
    const store = (await fresh(kind, context)).store();
    const tags: Array<string | null> = [null];
    for (let round = 0; round < 4; round++) {
      const tried = await Promise.all(
        Array.from({ length: 12 }, (_, rival) => store.swap("cell", bytes(`${round}.${rival}`), tags[round] ?? null)),
      );
      const winners = tried.filter(Boolean);
      expect(winners).toHaveLength(1);
      const stored = await store.readTagged("cell");
      expect([text(stored?.bytes), stored?.tag]).toEqual([`${round}.${tried.findIndex(Boolean)}`, winners[0]]);
      tags.push(...winners);
    }
    for (const stale of tags.slice(0, -1)) expect(await store.swap("cell", bytes("late"), stale)).toBeNull();
  });
});

test("a directory store keeps every key inside its directory", async () => {
  const dir = tempDir();
  const store = directoryStore(join(dir, "store"));
  for (const key of ["../out", "a/../../out", "/out", "a//b"]) {
    await expect(store.put(key, bytes("x"))).rejects.toThrow("can't have the segment");
  }
  expect(readdirSync(dir)).toEqual([]);
});

test("a directory store clears what a killed process left half written", async () => {
  const dir = tempDir();
  const staging = join(dir, ".workbench-staging");
  mkdirSync(staging);
  const recent = `${Date.now()}-b`;
  for (const name of ["1000-a", recent]) writeFileSync(join(staging, name), "half");
  expect(await directoryStore(dir).list("")).toEqual([]);
  await directoryStore(dir).deleteAll([]);
  expect(readdirSync(staging)).toEqual([recent]);
});

test("bad options are refused at once", () => {
  expect(() => directoryStore("")).toThrow("dir must be a directory's path");
  expect(() => s3Store({ bucket: "s3://agents" })).toThrow("bucket must be a bucket's name");
  expect(() => s3Store({ bucket: "agents", prefix: "a/../b" })).toThrow('".." segment');
  expect(() => s3Store({ bucket: "agents", requestTimeoutMs: 0 })).toThrow("from 1 up");
});

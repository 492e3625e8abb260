import { createHash, randomBytes } from "node:crypto";
import { createWorkingEnvironment } from "foundry-workbench";
import { openWorkspace } from "foundry-workbench/persistence";
import { describe, expect, test } from "vitest";
import { seeded } from "../support/random.js";
import { KINDS, LONG, storedBytes, useStores } from "./support/stores.js";

const fresh = useStores();
const [KB, MB] = [1024, 1024 * 1024];
const sha = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** Lines of hex, which compress to a little over half. */
const textOf = (size) =>
  Buffer.from(
    randomBytes(Math.ceil(size / 2))
      .toString("hex")
      .replace(/(.{63})./g, "$1\n")
      .slice(0, size),
  );

/** One message on a cold store. Gives the bytes that it fetched, and those that it added. */
async function message(place, work, options = {}) {
  const store = place.store();
  const before = await storedBytes(store);
  const read = store.read.bind(store);
  let fetched = 0;
  store.read = async (...args) => {
    const bytes = await read(...args);
    fetched += bytes?.length ?? 0;
    return bytes;
  };
  const workspace = await openWorkspace(store, "w", options);
  const env = await createWorkingEnvironment({ filesystem: workspace.fs });
  const result = await work(env.fs, env);
  await env.close();
  await workspace.close();
  return { result, fetched, added: (await storedBytes(store)) - before };
}

const hashAt = async (place, path) => sha(await (await place.open()).fs.read(path));

async function largestPack(store) {
  const packs = (await store.list("")).filter(({ key }) => key.includes("/packs/"));
  return packs.sort((a, b) => b.size - a.size)[0].key;
}

describe.each(KINDS)("on the %s store", (kind) => {
  test("a large file is compressed, and an append or an edit moves little of it", async (context) => {
    const place = await fresh(kind, context);
    const text = textOf(6 * MB);
    expect((await message(place, (fs) => fs.writeFile("/out/a.log", text))).added).toBeLessThan(4 * MB);

    const append = await message(place, (fs) => fs.appendFile("/out/a.log", "one more\n"));
    expect(Math.max(append.fetched, append.added)).toBeLessThan(16 * KB);
    const longer = Buffer.concat([text, Buffer.from("one more\n")]);
    expect(await hashAt(place, "/out/a.log")).toBe(sha(longer));
    // Its hash was found without its bytes, and is what the same bytes hash to when they are given whole.
    expect((await message(place, (fs) => fs.writeFile("/out/b.log", longer))).added).toBeLessThan(16 * KB);

    const edited = Buffer.concat([longer.subarray(0, 3 * MB), Buffer.from("inserted\n"), longer.subarray(3 * MB)]);
    expect((await message(place, (fs) => fs.writeFile("/out/a.log", edited))).added).toBeLessThan(1.3 * MB);
    expect(await hashAt(place, "/out/a.log")).toBe(sha(edited));
    expect((await (await place.open()).verify()).problems).toEqual([]);
  });
});

test("appends of every size, among saves and collections, give the file and hash of the same bytes", async (context) => {
  const place = await fresh("directory", context);
  const random = seeded(23);
  let expected = Buffer.alloc(0);
  for (let round = 0; round < (LONG ? 300 : 15); round++) {
    await message(place, async (fs) => {
      for (let count = 1 + Math.floor(random() * 3); count > 0; count--) {
        const more = textOf(Math.floor(2 ** (random() * (round < 6 ? 14 : 20))) - 1);
        expected = Buffer.concat([expected, more]);
        await fs.appendFile("/out/a.log", more);
      }
    });
    const workspace = await place.open();
    if (round % 7 === 6) await workspace.collect({ retentionMs: 0 });
    expect(sha(await workspace.fs.read("/out/a.log"))).toBe(sha(expected));
    const { version } = workspace;
    await workspace.fs.write("/out/a.log", expected);
    await workspace.close();
    expect(workspace.version).toBe(version);
  }
  expect((await (await place.open()).verify()).problems).toEqual([]);
});

test.for(["binary", "UTF-16"])("an append to a large %s file gives the right bytes", async (kind, context) => {
  const place = await fresh("directory", context);
  const isWide = kind === "UTF-16";
  const start = isWide ? Buffer.from(`\ufeff${textOf(MB)}`, "utf16le") : randomBytes(2 * MB);
  await message(place, (fs) => fs.writeFile("/out/a", start));
  await message(place, (fs) => fs.appendFile("/out/a", "é1"));
  expect((await message(place, (fs) => fs.appendFile("/out/a", "é2"))).fetched).toBeLessThan(16 * KB);
  const added = Buffer.from("é1é2", isWide ? "utf16le" : "utf8");
  expect(await hashAt(place, "/out/a")).toBe(sha(Buffer.concat([start, added])));
});

test("two conversations' appends to a large log are both kept, and neither fetches it", async (context) => {
  const place = await fresh("directory", context);
  const text = textOf(3 * MB);
  await message(place, (fs) => fs.writeFile("/out/a.log", text));
  const outer = await message(place, async (fs) => {
    await message(place, (other) => other.appendFile("/out/a.log", "theirs"));
    await fs.appendFile("/out/a.log", "ours\n");
  });
  expect(outer.fetched).toBeLessThan(32 * KB);
  expect(await hashAt(place, "/out/a.log")).toBe(sha(Buffer.concat([text, Buffer.from("theirs\nours\n")])));
});

test("an environment that stays open reads its log after the version that it opened is collected", async (context) => {
  const place = await fresh("directory", context);
  let text = textOf(600 * KB);
  await message(place, (fs) => fs.writeFile("/out/a.log", text));
  const workspace = await place.open();
  const env = await createWorkingEnvironment({ filesystem: workspace.fs, limits: { maxVersionsPerFile: 0 } });
  for (let count = 0; count < 20; count++) {
    text = Buffer.concat([text, textOf(100)]);
    await env.fs.appendFile("/out/a.log", text.subarray(-100));
    await workspace.collect({ retentionMs: 0 });
  }
  expect(sha(await env.fs.readBytes("/out/a.log"))).toBe(sha(text));
  await env.close();
});

test("collection frees the chunks that a file has dropped, and a reader follows those that it moves", async (context) => {
  const place = await fresh("directory", context);
  const bytes = randomBytes(8 * MB);
  const kept = Buffer.concat([bytes.subarray(0, 1.5 * MB), bytes.subarray(6.5 * MB)]);
  const writer = await place.open();
  for (const version of [bytes, kept]) {
    await writer.fs.write("/a.bin", version);
    await writer.flush();
  }
  const reader = await place.open();
  await writer.collect({ retentionMs: 0 });
  expect(await storedBytes(place.store())).toBeLessThan(kept.length * 1.7);
  expect(sha(await reader.fs.read("/a.bin"))).toBe(sha(kept));
  expect((await writer.verify()).problems).toEqual([]);
  await writer.fork("copy");
  expect(sha(await (await place.open("copy")).fs.read("/a.bin"))).toBe(sha(kept));

  await writer.fs.rm("/a.bin");
  await writer.collect({ retentionMs: 0 });
  await (await place.open("copy")).delete();
  expect(await storedBytes(place.store())).toBeLessThan(16 * KB);
});

test.for([
  ["a compressed chunk", () => textOf(2 * MB), () => 500 * KB],
  ["a plain chunk", () => randomBytes(2 * MB), () => 500 * KB],
  ["the list of chunks", () => randomBytes(2 * MB), () => 2 * MB + 20],
  ["a compressed file", () => textOf(100 * KB), () => 20 * KB],
] as const)("damage to %s is found, and the same bytes repair it", async ([, make, offset], context) => {
  const place = await fresh("directory", context);
  const [bytes, store] = [make(), place.store()];
  const first = await place.open();
  await first.fs.write("/a", bytes);
  await first.close();
  const key = await largestPack(store);
  const pack = await store.get(key);
  pack[offset()] ^= 1;
  await store.put(key, pack);

  const workspace = await place.open();
  await expect(workspace.fs.read("/a")).rejects.toMatchObject({ code: "damaged" });
  expect((await workspace.verify()).problems).toMatchObject([{ path: "/a", message: expect.stringContaining(key) }]);
  await workspace.fs.write("/a", bytes);
  await workspace.flush();
  expect(await hashAt(place, "/a")).toBe(sha(bytes));
});

test("collection leaves a pack of different files of one size where it is", async (context) => {
  const place = await fresh("directory", context);
  const workspace = await place.open();
  const files = [0, 1, 2].map((n) => workspace.fs.write(`/scans/${n}`, randomBytes(600_000)));
  await Promise.all(files);
  await workspace.flush();
  expect((await workspace.collect({ retentionMs: 0 })).freedBytes).toBeLessThan(600_000);
});

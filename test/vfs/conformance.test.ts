import { mkdirSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { ConformanceError, runVfsConformance } from "foundry-workbench/testing";
import { cachedRemote, hostDirectory, inMemoryFs, mountFs, withMeta } from "foundry-workbench/vfs";
import { expect, test } from "vitest";
import { tempDir } from "../support/temp.js";
import { get, mapStore, put, realDirectory, STACKS } from "./trees.js";

test.each(STACKS)("%s meets the contract", async (_, make) => {
  expect(await runVfsConformance(make)).toHaveLength(15);
});

test("the suite names the check that a faulty tree fails, and can skip it", async () => {
  const faulty = () => ({ ...realDirectory(), totalSize: async () => 0 });
  const error = await runVfsConformance(faulty).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ConformanceError);
  expect(error.check).toBe("total size");
  expect(await runVfsConformance(faulty, { skip: ["total size"] })).toHaveLength(14);
  await expect(runVfsConformance(faulty, { skip: ["size"] })).rejects.toThrow('no check "size"');
});

const path = fc
  .array(fc.constantFrom("a", "b", "é"), { minLength: 1, maxLength: 3 })
  .map((parts) => `/${parts.join("/")}`);
const operations = fc.array(
  fc.tuple(
    fc.constantFrom("write", "write", "write", "rm", "mkdir", "read", "list", "stat", "commit"),
    path,
    fc.string({ maxLength: 12 }),
  ),
  { minLength: 25, maxLength: 40 },
);

async function outcome(fs, [name, target, text]) {
  try {
    if (name === "commit") return void (await fs.commit?.());
    if (name === "write") return await put(fs, target, text);
    if (name === "read") return await get(fs, target);
    const result = await fs[name](target);
    return name === "stat" ? result && [result.kind, result.size] : result;
  } catch {
    return "refused";
  }
}

async function expectAlike(fs, real, steps) {
  for (const step of steps) expect(await outcome(fs, step), step.join(" ")).toEqual(await outcome(real, step));
  expect(await fs.files()).toEqual(await real.files());
  expect(await fs.totalSize()).toBe(await real.totalSize());
}

test.each(STACKS.map(([name, make], seed) => ({ name, make, seed })))(
  "$name behaves as a real directory",
  async ({ make, seed }) => {
    await fc.assert(
      fc.asyncProperty(operations, async (steps) => expectAlike(await make(), realDirectory(), steps)),
      { seed, numRuns: Number(process.env.VFS_RUNS ?? 2) },
    );
  },
);

test("nested mounts behave as a real directory", async () => {
  await fc.assert(
    fc.asyncProperty(operations, async (steps) => {
      const fs = mountFs([
        { at: "/", fs: inMemoryFs() },
        { at: "/a", fs: withMeta(await cachedRemote(mapStore())) },
        { at: "/a/b", fs: inMemoryFs(), rooted: false },
      ]);
      const real = realDirectory();
      await real.mkdir("/a/b");
      await expectAlike(
        fs,
        real,
        steps.filter(([name, target]) => name !== "rm" || !["/a", "/a/b"].includes(target)),
      );
    }),
    { seed: 1, numRuns: 15 },
  );
});

test("a host directory with files of its own commits to what a real one would hold", async () => {
  const seeded = () => {
    const root = tempDir();
    mkdirSync(`${root}/a/b`, { recursive: true });
    for (const file of ["a/a", "a/b/a", "b"]) writeFileSync(`${root}/${file}`, file);
    return root;
  };
  await fc.assert(
    fc.asyncProperty(operations, async (steps) => {
      const [root, real] = [seeded(), realDirectory(seeded())];
      const fs = hostDirectory(root);
      await expectAlike(fs, real, steps);
      await fs.commit();
      await expectAlike(
        realDirectory(root),
        real,
        steps.map(([, target]) => ["stat", target, ""]),
      );
    }),
    { seed: 2, numRuns: 15 },
  );
});

test.each(STACKS.filter(([name]) => !name.includes("<")))(
  "%s keeps its bytes from callers, and its bookkeeping too",
  async (name, make) => {
    const fs = await make();
    const bytes = Uint8Array.of(1, 2);
    await fs.write("/a", bytes);
    bytes[0] = 9;
    (await fs.read("/a"))[1] = 9;
    expect([...(await fs.read("/a"))]).toEqual([1, 2]);
    const guarded = name === "foreign" ? withMeta(fs) : fs;
    await expect(put(guarded, "/.env/x")).rejects.toMatchObject({ code: "access_denied" });
  },
);

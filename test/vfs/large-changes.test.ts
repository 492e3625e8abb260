import { setImmediate } from "node:timers/promises";
import { inMemoryFs, mountFs, restore } from "foundry-workbench/vfs";
import { expect, test } from "vitest";
import { bytes, text } from "../support/workbench.js";

const COUNT = 20_000;
const filesIn = (dir) => Array.from({ length: COUNT }, (_, n) => ({ path: `${dir}/${n}`, data: "YQ==", mtime: 1 }));

test("a change that lands over many turns is seen whole or not at all, across mounts too", async () => {
  const tree = mountFs(["/", "/b"].map((at) => ({ at, fs: inMemoryFs() })));
  let landed = false;
  const landing = restore(tree, { version: 1, dirs: [], files: [...filesIn("/a"), ...filesIn("/b")] }).then(() => {
    landed = true;
  });
  while (!landed) {
    await setImmediate();
    if (await tree.exists("/a/0")) expect(await tree.exists(`/b/${COUNT - 1}`)).toBe(true);
  }
  await landing;
  expect(await tree.totalSize()).toBe(2 * COUNT);
});

test("a write made while a large change lands comes after it, and a refused change leaves nothing", async () => {
  const tree = inMemoryFs();
  await tree.write("/a/first", bytes("first"));
  const { content } = await tree.open("/a/first");
  const files = filesIn("/a").map(({ path }) => ({ op: "write", path, entry: { content, mtime: 1 } }) as const);
  const refused = tree.apply({ files: [...files, { op: "mkdir", path: "/a/first" }] });
  await expect(refused).rejects.toThrow("/a/first");
  expect(await tree.files()).toEqual(["/a/first"]);
  await Promise.all([tree.apply({ files }), tree.write(`/a/${COUNT - 1}`, bytes("later"))]);
  expect(text(await tree.read(`/a/${COUNT - 1}`))).toBe("later");
});

test("a capture of a large tree has the writes before it, and none that come after", async () => {
  const tree = inMemoryFs();
  await restore(tree, { version: 1, dirs: [], files: filesIn("/a") });
  const opened = await tree.capture();
  await tree.write("/before", bytes(""));
  const [{ files }] = await Promise.all([tree.capture(), tree.write("/after", bytes(""))]);
  const sizes = [opened.files.size, files.size, (await tree.capture()).files.size];
  expect([sizes, files.has("/before")]).toEqual([[COUNT, COUNT + 1, COUNT + 2], true]);
});

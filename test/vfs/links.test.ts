import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hostDirectory, inMemoryFs, mountFs, withAccess, withMeta } from "foundry-workbench/vfs";
import { expect, test } from "vitest";
import { tempDir } from "../support/temp.js";
import { open } from "../support/workbench.js";
import { get, put } from "./trees.js";

/** A directory whose /pub has links to a file and a folder that rules will hide, and to a read-only folder. */
function linked() {
  const root = tempDir();
  for (const dir of ["hr", "corpus", "pub"]) {
    mkdirSync(join(root, dir));
    writeFileSync(join(root, dir, "a.txt"), `word ${dir}`);
  }
  const links = { "pay.txt": "../hr/a.txt", staff: "../hr", library: "../corpus", "twin.txt": "a.txt" };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, "pub", name));
  return hostDirectory(root);
}

const mounted = () =>
  mountFs([
    { at: "/", fs: inMemoryFs() },
    { at: "/docs", fs: linked() },
  ]);

test.each([
  ["", linked],
  ["/docs", mounted],
])("a link obeys the rules on its target too, under '%s'", async (at, make) => {
  const rules = [
    { path: `${at}/hr`, access: "none" },
    { path: `${at}/corpus`, access: "read" },
  ] as const;
  const fs = withAccess(withMeta(make(), { lexical: true }), { rules });
  const visible = ["corpus/a.txt", "pub/a.txt", "pub/library/a.txt", "pub/twin.txt"].map((path) => `${at}/${path}`);
  expect(await fs.files()).toEqual(visible);
  expect((await fs.searchSemantic("word")).map(({ path }) => path).sort()).toEqual(visible);
  for (const path of [`${at}/pub/pay.txt`, `${at}/pub/staff/a.txt`]) {
    await expect(fs.read(path)).rejects.toThrow(`${path} is not readable`);
    expect(await fs.stat(path)).toBeNull();
  }
  expect([await get(fs, `${at}/pub/twin.txt`), await get(fs, `${at}/pub/library/a.txt`)]).toEqual([
    "word pub",
    "word corpus",
  ]);
  await expect(put(fs, `${at}/pub/library/new/b.txt`, "x")).rejects.toThrow("read-only");
  await expect(fs.rm(`${at}/pub/library/a.txt`)).rejects.toThrow("read-only");
});

test("readOnlyPaths holds through a link", async () => {
  const { env } = await open({ filesystem: mounted(), readOnlyPaths: ["/docs/corpus"] });
  await expect(env.fs.writeFile("/docs/pub/library/a.txt", "x")).rejects.toThrow("read-only");
  await env.fs.writeFile("/docs/pub/b.txt", "x");
});

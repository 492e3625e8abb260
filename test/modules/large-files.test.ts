import { createHash, randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createWorkingEnvironment, defineAdapter } from "foundry-workbench";
import { inMemoryFs, withAccess } from "foundry-workbench/vfs";
import { expect, onTestFinished, test } from "vitest";
import { tempDir } from "../support/temp.js";

async function withMover(options = {}) {
  const dir = tempDir();
  const mover = defineAdapter({
    name: "mover",
    description: "Moves files",
    types: "export function out(path: string, name: string): Promise<void>;",
    create: (_fs, ctx) => ({
      out: (path, name) => ctx.toDisk(path, join(dir, name)),
      back: (name, path) => ctx.fromDisk(join(dir, name), path),
      start: async (path, bytes) => [...(await ctx.readStart(path, bytes))],
    }),
  });
  const env = await createWorkingEnvironment({ stdlib: [mover], ...options });
  onTestFinished(() => env.close());
  const run = async (body) => {
    await env.fs.writeFile("/scripts/s.js", `import * as m from "env:mover"; export default async () => { ${body} };`);
    return env.runScript("/scripts/s.js");
  };
  return { dir, env, run };
}

const sha = (bytes) => createHash("sha256").update(bytes).digest("hex");

test.each([0, 100, 5_000_001])("a module moves %i bytes to the disk and back, as part of its run", async (size) => {
  const { dir, env, run } = await withMover();
  const bytes = randomBytes(size);
  await env.mount(bytes, "/inbox/a.bin");
  const { result, error } = await run(`
    await m.out("/inbox/a.bin", "a"); await m.back("a", "/out/b.bin"); await m.out("/out/b.bin", "b");
    return m.start("/out/b.bin", 3);`);
  expect(error).toBeUndefined();
  expect(result).toEqual([...bytes.subarray(0, 3)]);
  expect([sha(readFileSync(join(dir, "b"))), sha(await env.fs.readBytes("/out/b.bin"))]).toEqual([
    sha(bytes),
    sha(bytes),
  ]);
  expect(existsSync(join(dir, "a"))).toBe(false);
  const history = await env.tools.find(({ name }) => name === "history").do({ path: "/out/b.bin" });
  expect(history.data).toContain("/inbox/a.bin");
});

test("moving a file meets the access rules and the limits", async () => {
  const tree = inMemoryFs();
  await tree.write("/secret/a.txt", Buffer.from("hidden"));
  const filesystem = withAccess(tree, { rules: [{ path: "/secret", access: "none" }] });
  const { dir, env, run } = await withMover({ filesystem, limits: { maxFileBytes: 1000 } });
  expect((await run('await m.out("/secret/a.txt", "a");')).error).toContain("/secret/a.txt");
  expect(existsSync(join(dir, "a"))).toBe(false);
  for (const [size, path, reason] of [
    [1, "/secret/b.txt", "/secret/b.txt"],
    [1001, "/out/b.txt", "maxFileBytes"],
  ]) {
    writeFileSync(join(dir, "b"), Buffer.alloc(size));
    expect((await run(`await m.back("b", "${path}");`)).error).toContain(reason);
    expect(await tree.exists(path)).toBe(false);
  }
  await env.close();
});

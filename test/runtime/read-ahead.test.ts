import { inMemoryFs, withAccess } from "foundry-workbench/vfs";
import { expect, test } from "vitest";
import { bytes } from "../support/workbench.js";
import { probe, sandbox } from "./support.js";

/** Enough reads that the host has sent the rest of the directory. */
const READ_SOME = `for (let n = 0; n < 20; n++) await fs.readFile("/inbox/many/" + n);`;

async function manyFiles({ rules = [], stdlib = undefined } = {}) {
  const tree = inMemoryFs();
  for (let n = 0; n < 60; n++) await tree.write(`/inbox/many/${n}`, bytes(`file ${n}`));
  return { tree, ...(await sandbox({ filesystem: withAccess(tree, { rules }), stdlib })) };
}

test("a script that reads many small files gets each as it is, in turn or all at once, and no fenced one", async () => {
  const { result } = await manyFiles({ rules: [{ path: "/inbox/many/50", access: "none" }] });
  const expected = Array.from({ length: 60 }, (_, n) => (n === 50 ? "refused" : `file ${n}`));
  const read = `const read = (n) => fs.readFile("/inbox/many/" + n).catch(() => "refused"); const all = [...Array(60).keys()];`;
  expect(await result(`${read} const got = []; for (const n of all) got.push(await read(n)); return got`)).toEqual(
    expected,
  );
  expect(await result(`${read} return Promise.all(all.map(read))`)).toEqual(expected);
});

test.each([
  ["its own write", `await fs.writeFile("/inbox/many/30", "new");`, "new"],
  ["a write that it didn't await", `fs.writeFile("/inbox/many/30", "new");`, "new"],
  ["a synchronous write", `(await import("node:fs")).appendFileSync("/inbox/many/30", "!");`, "file 30!"],
  ["a move", `await fs.mv("/inbox/many/31", "/inbox/many/30");`, "file 31"],
  ["the removal of a directory above", `await fs.rm("/inbox");`, "not there"],
  ["a module's write", "await probe.write();", "by the module"],
  ["a write from outside the run", "await probe.outside();", "from outside"],
])("a read after many others still sees %s", async (_what, change, expected) => {
  const bindings = (fs) => ({
    write: () => fs.writeFile("/inbox/many/30", "by the module"),
    outside: () => tree.write("/inbox/many/30", bytes("from outside")),
  });
  const { tree, result } = await manyFiles({ stdlib: [probe(bindings)] });
  const body = `${READ_SOME} ${change} return fs.readFile("/inbox/many/30").catch(() => "not there")`;
  expect(await result(body)).toBe(expected);
});

test("a script's changes to the bytes that it read reach no later read", async () => {
  const { result } = await manyFiles();
  const body = `${READ_SOME} const first = await fs.readBytes("/inbox/many/30"); new Uint8Array(first.buffer).fill(33);
    return [first.buffer.byteLength, await fs.readFile("/inbox/many/30"), await fs.readFile("/inbox/many/31")]`;
  expect(await result(body)).toEqual([7, "file 30", "file 31"]);
});

test("an output is stale for the files that the run read, and not for their neighbours", async () => {
  const { env, result } = await manyFiles();
  await result(`${READ_SOME} await fs.writeFile("/out/a.txt", "made")`);
  const orientation = () => env.fs.readFile("/.env/orientation.md");
  await env.fs.writeFile("/inbox/many/20", "changed");
  expect(await orientation()).not.toContain("/inbox/many/20 changed");
  await env.fs.writeFile("/inbox/many/19", "changed");
  expect(await orientation()).toContain("/inbox/many/19 changed");
});

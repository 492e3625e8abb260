import { expect, test } from "vitest";
import { sandbox } from "./sandbox.js";

const FILES = {
  "/inbox/bom.txt": "\ufeffé€",
  "/inbox/utf16.txt": Buffer.from("\ufeffé€", "utf16le"),
  "/inbox/legacy.txt": Uint8Array.of(0xe9, 0x80),
  "/inbox/image.bin": Uint8Array.of(1, 0, 2),
};

test.for([
  "await tree.readFile(path, encoding)",
  'fs.readFileSync(path, encoding ?? "utf8")',
  'await fs.promises.readFile(path, { encoding: encoding ?? "utf8" })',
  '(await fs.createReadStream(path, encoding ?? "utf8").toArray()).join("")',
  '(await Array.fromAsync((await import("readline")).createInterface(fs.createReadStream(path, encoding))))[0]',
  "bytes.toText(await tree.readBytes(path), encoding)",
])("%s honours a byte-order mark, takes an encoding and never guesses", async (read) => {
  const { run } = await sandbox(FILES);
  const reading = (name: string, encoding?: string) =>
    run(`const { path, encoding } = args; return ${read};`, { path: `/inbox/${name}`, encoding });
  expect((await reading("bom.txt")).result).toBe("é€");
  expect((await reading("utf16.txt")).result).toBe("é€");
  expect((await reading("legacy.txt", "windows-1252")).result).toBe("é€");
  expect((await reading("legacy.txt")).error).toContain("Give the encoding option");
});

test("reading binary as text refuses and names the right call", async () => {
  const { run } = await sandbox(FILES);
  expect((await run('await tree.readFile("/inbox/image.bin")')).error).toMatch(
    /^PathError: env:fs.readFile: \/inbox\/image.bin is a binary file.*readBytes\("\/inbox\/image.bin"\).*\n.*\/scripts\//,
  );
  expect((await run('fs.readFileSync("/inbox/image.bin", "utf8")')).error).toContain("Leave out the encoding");
});

test("env:fs has the contract's calls and shapes", async () => {
  const { value } = await sandbox();
  const result = await value(`
    await tree.writeFile("/tmp/a/one.txt", "1");
    await tree.appendFile("/tmp/a/one.txt", Buffer.from("23").subarray(1));
    await tree.mkdir("/tmp/a/empty");
    await tree.cp("/tmp/a", "/tmp/b");
    await tree.mv("/tmp/b/one.txt", "/out/two.txt");
    await tree.rm("/tmp/b");
    return [
      await tree.readdir("/tmp/a"),
      await tree.glob("/{tmp,out}/**/*.txt"),
      [await tree.readFile("out/two.txt"), await tree.exists("/tmp/b"), await tree.stat("/tmp/b")],
      tree.limits.maxFileBytes,
    ];`);
  expect(result).toEqual([
    [
      { name: "empty", kind: "dir", size: 0 },
      { name: "one.txt", kind: "file", size: 2 },
    ],
    ["/out/two.txt", "/tmp/a/one.txt"],
    ["13", false, null],
    32 * 1024 * 1024,
  ]);
});

test("paths resolve from the root of the tree, and writes make their parents", async () => {
  const { value } = await sandbox();
  const result = await value(`
    fs.writeFileSync("./out/deep/a.txt", "a");
    return [fs.readFileSync("../../out/deep/a.txt", "utf8"), fs.existsSync("../../etc"), fs.globSync("**/*.txt", { cwd: "out" })];`);
  expect(result).toEqual(["a", false, ["deep/a.txt"]]);
});

test("zones and limits come back with Node's codes and the tree's reasons", async () => {
  const { value } = await sandbox({}, { limits: { maxFileBytes: 1000 } });
  const result = await value(`
    const failed = (path, data) => fs.promises.writeFile(path, data).catch((error) => [error.code, error.message]);
    return [await failed("/std/a.txt", "a"), await failed("/out/a.txt", "a".repeat(1001))];`);
  expect(result).toEqual([
    ["EACCES", expect.stringContaining("read-only")],
    ["ENOSPC", expect.stringContaining("maxFileBytes")],
  ]);
});

test("writes that nothing awaits still land, even from a stream that is never ended", async () => {
  const { fs, value } = await sandbox();
  await value(`
    tree.writeFile("/out/a", "a");
    fs.promises.writeFile("/out/b", "b");
    fs.writeFile("/out/c", "c", () => fs.appendFileSync("/out/c", "c"));
    fs.createWriteStream("/out/d").write("d");`);
  expect(await Promise.all(["a", "b", "c", "d"].map((name) => fs.readFile(`/out/${name}`)))).toEqual([
    "a",
    "b",
    "cc",
    "d",
  ]);
});

test("a stream whose write is refused fails the run", async () => {
  const { run } = await sandbox({}, { limits: { maxFileBytes: 1000 } });
  expect((await run('fs.createWriteStream("/out/a").write("a".repeat(1001));')).error).toContain("maxFileBytes");
});

test.for([
  ['csv.parse(tree.readFile("/inbox/bom.txt"))', "`await`"],
  ['fs.writeFileSync("/out/a", tree.readFile("/inbox/bom.txt"))', "`await`"],
  ['fs.promises.readFile("/inbox/bom.txt", "utf8").split(",")', "Write `await` before fs.readFile(…)"],
  ['await fs.readFile("/inbox/bom.txt", "utf8")', "node:fs/promises"],
  ['await tree.writeFile("/out/a.json", { a: 1 })', "JSON.stringify"],
  ['csv.parse(fs.readFileSync("/inbox/bom.txt"))', '"utf8"'],
  ['csv.parse("/inbox/sales.csv")', "not a path"],
  ['csv.parse("a,b", { columns: true })', 'no option "columns"'],
  ["await tree.readFile(args.input)", "got undefined"],
  ["await sleep(60001)", "60000"],
])("%s is refused with its cure", async ([code, cure]) => {
  const { run } = await sandbox(FILES);
  expect((await run(`${code};`)).error).toContain(cure);
});

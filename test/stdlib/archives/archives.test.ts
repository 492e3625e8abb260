import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { archives, spreadsheets } from "foundry-workbench/stdlib";
import { inMemoryFs, withAccess } from "foundry-workbench/vfs";
import { expect, test } from "vitest";
import { runExamples } from "../../support/examples.js";
import { withModule } from "../../support/module-calls.js";
import { needs } from "../../support/programs.js";
import { tempDir } from "../../support/temp.js";
import { stampOf, tarOf, unzipped, zipOf } from "./python.js";

const FILES = {
  "a.txt": "one",
  "empty.txt": "",
  "Übersicht/請求書 €.csv": "n\n1\n",
  [`${"long folder/".repeat(12)}${"é".repeat(90)}.txt`]: "far",
};
const under = (dir, files) => Object.fromEntries(Object.entries(files).map(([name, text]) => [`${dir}/${name}`, text]));

async function textsIn(fs, dir) {
  const paths = await fs.glob(`${dir}/**`);
  return Object.fromEntries(await Promise.all(paths.map(async (path) => [path, await fs.readFile(path)])));
}

function replaced(bytes: Buffer, from: string, to: string) {
  return Buffer.from(bytes.toString("latin1").replaceAll(from, to), "latin1");
}

test.for([
  ["zip", () => zipOf(Object.entries(FILES))],
  ["tar", () => tarOf(Object.entries(FILES), "w", "GNU")],
  ["tgz", () => tarOf(Object.entries(FILES), "w:gz")],
] as const)("reads a %s by its content, with Unicode and long names", async ([format, make], context) => {
  needs(context, "python3");
  const { call, fs, verb } = await withModule(archives(), { "/inbox/upload": make() });
  expect(await call("extract", "/inbox/upload", "/tmp/x/")).toEqual(Object.keys(under("/tmp/x", FILES)));
  expect(await textsIn(fs, "/tmp")).toEqual(under("/tmp/x", FILES));
  expect((await call("list", "/inbox/upload"))[0]).toEqual({ name: "a.txt", bytes: 3, directory: false });
  expect(JSON.parse((await verb("describe", { path: "/inbox/upload" })).data)).toMatchObject({
    module: "env:archives",
    format,
    entries: 4,
    files: 4,
    directories: 0,
    uncompressedBytes: 10,
    findings: [],
  });
});

test("zipfile and GNU tar read back what is created", async (context) => {
  needs(context, "python3", "tar");
  const { call, fs } = await withModule(archives(), under("/tmp/in", FILES));
  await fs.mkdir("/tmp/in/none");
  await call("create", "/tmp/in", "/tmp/in/all.zip");
  const summary = await call("create", "/tmp/in", "/tmp/in/all.zip");
  expect(summary).toEqual(await call("describe", "/tmp/in/all.zip"));
  expect(unzipped(await fs.readBytes("/tmp/in/all.zip"))).toEqual({ ...FILES, "none/": "" });
  const [year, mode] = stampOf(await fs.readBytes("/tmp/in/all.zip"), "a.txt");
  expect([year, mode]).toEqual([new Date((await fs.stat("/tmp/in/a.txt")).mtime).getFullYear(), 0o100644]);
  await fs.rm("/tmp/in/all.zip");
  for (const [output, flags] of Object.entries({ "/out/a.tar": "-xf", "/out/a.TAR.GZ": "-xzf" })) {
    const cwd = tempDir();
    expect(await call("create", "/tmp/in", output)).toEqual(await call("describe", output));
    execFileSync("tar", [flags, "-"], { cwd, input: await fs.readBytes(output) });
    for (const [name, text] of Object.entries(FILES)) expect(readFileSync(join(cwd, name), "utf8")).toBe(text);
    expect(readdirSync(join(cwd, "none"))).toEqual([]);
  }
  expect(await call("create", "/tmp/in", "/out/b", { glob: "**/*.csv", format: "tgz" })).toMatchObject({ entries: 1 });
});

test("an encrypted zip is written, listed, and extracted once it is unlocked", async (context) => {
  needs(context, "python3");
  const { call, fs } = await withModule(archives(), under("/tmp/in", FILES));
  await call("create", "/tmp/in", "/out/a.zip", { password: "sésame" });
  expect(await call("describe", "/out/a.zip")).toMatchObject({
    encrypted: true,
    files: 4,
    note: expect.stringContaining("unlock"),
  });
  await expect(call("extract", "/out/a.zip", "/tmp/x")).rejects.toThrow('call unlock("/out/a.zip"');
  await call("unlock", "/out/a.zip", "/tmp/a.zip", { password: "sésame" });
  await call("extract", "/tmp/a.zip", "/tmp/x");
  expect(await textsIn(fs, "/tmp/x")).toEqual(under("/tmp/x", FILES));
});

test("archives from macOS and Windows give the same files as a clean one", async (context) => {
  needs(context, "python3");
  const [name, split] = ["café.pdf", "café.pdf".normalize("NFD")];
  const { call } = await withModule(archives(), {
    "/inbox/0": zipOf([
      ["/", ""],
      [`q/${split}`, "x"],
      [`__MACOSX/q/._${split}`, "y"],
      ["q/.DS_Store", "z"],
    ]),
    "/inbox/1": zipOf([
      ["q\\", ""],
      [`q\\${name}`, "x"],
    ]),
    "/inbox/2": tarOf([
      ["./", "", "5"],
      [`./q/._${name}`, "y"],
      [`./q/${name}`, "x"],
    ]),
  });
  for (const n of [0, 1, 2]) expect(await call("extract", `/inbox/${n}`, `/tmp/${n}`)).toEqual([`/tmp/${n}/q/${name}`]);
});

test("names in an unstated encoding are pointed out, and read with the option", async (context) => {
  needs(context, "python3");
  const { call } = await withModule(archives(), {
    "/inbox/a.zip": replaced(zipOf([["ABCD.txt", "x"]]), "ABCD", "\x95\x5c\x8e\x86"),
  });
  expect((await call("describe", "/inbox/a.zip")).note).toContain("{ encoding }");
  expect(await call("extract", "/inbox/a.zip", "/tmp", { encoding: "shift_jis" })).toEqual(["/tmp/表紙.txt"]);
  await expect(call("list", "/inbox/a.zip", { encoding: "japanese" })).rejects.toThrow('unknown encoding "japanese"');
});

test("a tar that is cut between two entries is pointed out", async (context) => {
  needs(context, "python3");
  const whole = tarOf(Object.entries({ a: "x", b: "y" }), "w", "GNU");
  const { call, run } = await withModule(archives(), {
    "/inbox/a.tar": whole,
    "/inbox/b.tar": whole.subarray(0, 1024),
  });
  expect((await call("describe", "/inbox/a.tar")).note).toBeUndefined();
  expect((await call("describe", "/inbox/b.tar")).note).toContain("cut short");
  expect((await run("extract", "/inbox/b.tar", "/tmp/b")).stderr).toContain("cut short");
});

test("Deflate64, which Windows uses for large files, is read", async (context) => {
  needs(context, "python3");
  // Without long repeats, a Deflate stream is a Deflate64 stream too.
  const zip = zipOf([["a.txt", "one two one two"]]);
  for (const at of [8, zip.indexOf("PK\x01\x02") + 10]) zip[at] = 9;
  const { call, fs } = await withModule(archives(), { "/inbox/a.zip": zip });
  await call("extract", "/inbox/a.zip", "/out/x");
  expect(await textsIn(fs, "/out")).toEqual({ "/out/x/a.txt": "one two one two" });
});

test("globs ignore case and say what they miss, and a repeated name loses no file", async (context) => {
  needs(context, "python3");
  const zip = zipOf([
    ["A.PDF", "1"],
    ["sub/b.pdf", "2"],
    ["sub/b.pdf", "3"],
    ["sub/b-2.pdf", "4"],
    ["c.txt", "5"],
  ]);
  const { run, fs } = await withModule(archives(), { "/inbox/a.zip": zip });
  const extract = (options) => run("extract", "/inbox/a.zip", "/tmp/x", options);
  expect(await extract({ include: "*.pdf" })).toMatchObject({
    result: ["/tmp/x/A.PDF"],
    stderr: expect.stringContaining('"**/*.pdf"'),
  });
  expect(await extract({ include: "*.doc" })).toMatchObject({
    result: [],
    stderr: expect.stringContaining("matches nothing"),
  });
  expect((await extract({ exclude: "*.txt" })).stderr).toContain("sub/b-3.pdf");
  expect(await textsIn(fs, "/tmp")).toEqual(
    under("/tmp/x", { "A.PDF": "1", "sub/b.pdf": "2", "sub/b-3.pdf": "3", "sub/b-2.pdf": "4" }),
  );
});

const GOOD = ["kept.txt", "new"];
const sized = (name, repeat) => [name, "x", { repeat }];
const flipped = (bytes: Buffer, at: number) =>
  bytes.map((byte, index) => (index === (at + bytes.length) % bytes.length ? byte ^ 1 : byte));
function understated() {
  const zip = zipOf([GOOD, sized("b", 5_000_000)]);
  zip.writeUInt32LE(10, zip.lastIndexOf("PK\x01\x02") + 24);
  return zip;
}

test.for([
  ["a name that climbs", () => zipOf([GOOD, ["a/../../b", "x"]]), /"a\/..\/..\/b" in \/inbox\/a would land outside/],
  ["one that climbs by backslashes", () => zipOf([GOOD, ["..\\b", "x"]]), /would land outside/],
  ["an absolute name", () => tarOf([GOOD, ["/out/b", "x"]]), /would land outside/],
  ["a drive letter", () => zipOf([GOOD, ["C:\\b", "x"]]), /would land outside/],
  ["a control character", () => tarOf([GOOD, ["a\nb", "x"]]), /control character/],
  ["a zip's link", () => zipOf([GOOD, ["b", "kept.txt", { mode: 0o120777 }]]), /is a link.*exclude/],
  ["a symbolic link", () => tarOf([GOOD, ["b", "kept.txt", "2"]]), /is a link/],
  ["a hard link", () => tarOf([GOOD, ["b", "kept.txt", "1"]]), /is a link/],
  [
    "a zip's bad checksum",
    () => replaced(zipOf([GOOD, ["b", "1200", { method: 0 }]]), "1200", "1300"),
    /"b" in .* checksum is wrong/,
  ],
  ["a tar's bad checksum", () => replaced(tarOf([GOOD, ["second", "x"]]), "second", "sekond"), /checksum is wrong/],
  ["a tgz's bad checksum", () => flipped(tarOf([GOOD], "w:gz"), -6), /checksum is wrong/],
  ["a zip cut short", () => zipOf([GOOD]).subarray(0, 60), /end is missing/],
  ["a tar cut short", () => tarOf([GOOD, ["b", "x".repeat(900)]], "w", "GNU").subarray(0, 2048), /end is missing/],
  ["a rare compression", () => zipOf([GOOD, ["b", "x", { method: 12 }]]), /method 12/],
  ["a file over the limit", () => zipOf([GOOD, sized("b", 100_001)]), /maxFileBytes/],
  ["a size that is understated", understated, /past the size that it declares/],
  [
    "more than a tree holds",
    () => zipOf([GOOD, ...["b", "c", "d", "e"].map((name) => sized(name, 90_000))]),
    /expands to .*maxVfsBytes/,
  ],
  [
    "more than the room left",
    () => zipOf([GOOD, ...["b", "c", "d"].map((name) => sized(name, 90_000))]),
    /tree would hold .*maxVfsBytes/,
  ],
  [
    "more entries than the tree takes",
    () => zipOf([GOOD, ...Array.from({ length: 60 }, (_, n) => [`${n}`, ""])]),
    /maxEntries/,
  ],
  ["a file where a folder must be", () => zipOf([GOOD, ["b", "x"], ["b/c", "x"]]), /\/tmp\/x\/b/],
  ["a folder where the tree has a file", () => zipOf([GOOD, ["filler/c", "x"]]), /\/tmp\/x\/filler/],
] as const)("%s is refused with nothing written, though the script carries on", async ([, make, message], context) => {
  needs(context, "python3");
  const before = { "/tmp/x/kept.txt": "old", "/tmp/x/filler": "f".repeat(90_000) };
  const limits = { maxFileBytes: 100_000, maxVfsBytes: 300_000, maxEntries: 50, runTimeoutMs: 110_000 };
  const { script, fs } = await withModule(archives(), { "/inbox/a": make(), ...before }, { limits });
  const source = `import { extract } from "env:archives";
    export default () => extract("/inbox/a", "/tmp/x", { overwrite: true }).catch((error) => error.message);`;
  expect(await script(source)).toMatch(message);
  expect(await textsIn(fs, "/tmp")).toEqual(before);
  expect(await fs.readdir("/tmp")).toHaveLength(1);
  expect(await fs.readdir("/out")).toEqual([]);
  expect(JSON.stringify(await fs.readdir("/"))).not.toContain("unpacking");
});

test.for([
  ["an open tree", undefined],
  ["one that takes files only in /tmp and /out", ["/tmp", "/out", "/scripts"]],
] as const)("in %s, a cancel during extraction leaves no file", async ([, writable], context) => {
  needs(context, "python3");
  const stored = inMemoryFs();
  await stored.write("/inbox/a.zip", zipOf([GOOD, ["b", "x"]]));
  const rules = writable?.map((path) => ({ path, access: "write" as const }));
  const cancel = new AbortController();
  const real = archives();
  // The real module, cancelled just when it has written its first file.
  const create = (fs, ctx) =>
    real.create(
      {
        ...fs,
        async writeFile(path, data) {
          await fs.writeFile(path, data);
          cancel.abort();
          await once(ctx.signal, "abort");
        },
      },
      ctx,
    );
  const filesystem = rules ? withAccess(stored, { default: "read", rules }) : stored;
  const { env, fs } = await withModule({ ...real, create }, {}, { filesystem });
  await fs.writeFile(
    "/scripts/a.js",
    'import { extract } from "env:archives"; export default () => extract("/inbox/a.zip", "/tmp/x");',
  );
  const before = await fs.readdir("/");
  expect(await env.runScript("/scripts/a.js", {}, { signal: cancel.signal })).toMatchObject({
    error: expect.stringContaining("cancelled"),
  });
  expect(await Promise.all(["/", "/tmp", "/out"].map((dir) => fs.readdir(dir)))).toEqual([before, [], []]);
});

test("a link is listed and reported, and the rest can be had without it, again and again", async (context) => {
  needs(context, "python3");
  const tgz = tarOf(
    [
      ["big", "x".repeat(60_000)],
      ["latest", "big", "2"],
    ],
    "w:gz",
  );
  const limits = { maxVfsBytes: 100_000, runTimeoutMs: 110_000 };
  const { call, verb } = await withModule(archives(), { "/inbox/a.tgz": tgz }, { limits });
  const { sample, findings } = JSON.parse((await verb("describe", { path: "/inbox/a.tgz" })).data);
  expect(sample[1]).toMatchObject({ name: "latest", link: true });
  expect(findings).toMatchObject([{ kind: "unsafe-entry", where: '"latest"' }]);
  for (const _ of [1, 2])
    expect(await call("extract", "/inbox/a.tgz", "/tmp/x", { exclude: "latest" })).toEqual(["/tmp/x/big"]);
});

test("other files and wrong calls are told what to do", async (context) => {
  needs(context, "python3");
  const { call } = await withModule(archives(), {
    "/inbox/a.csv.gz": gzipSync("a,b\n"),
    "/inbox/a.rar": "Rar!\x1a\x07",
    "/inbox/a.zip": "<html>",
    "/inbox/many.zip": zipOf(Array.from({ length: 20_001 }, (_, n) => [`${n}`, "", { method: 0 }])),
    "/tmp/odd/..\\b": "x",
  });
  await expect(call("list", "/inbox/a.csv.gz")).rejects.toThrow("gunzipSync");
  await expect(call("list", "/inbox/a.rar")).rejects.toThrow("RAR format");
  await expect(call("list", "/inbox/a.zip")).rejects.toThrow("is not a zip, tar or tgz");
  await expect(call("list", "/inbox/many.zip")).rejects.toThrow("more than 20000 entries");
  await expect(call("extract", "/inbox/a.zip")).rejects.toThrow("dir must be a string");
  await expect(call("extract", "/inbox/a.zip", "/tmp", { includes: "*" })).rejects.toThrow('Did you mean "include"');
  await expect(call("create", "/inbox", "/out/a.7z")).rejects.toThrow("must end in .zip");
  await expect(call("create", "/inbox", "/out/a.tar", { password: "x" })).rejects.toThrow("can't have a password");
  await expect(call("create", "/inbox/a.rar", "/out/a.zip")).rejects.toThrow("is a file");
  await expect(call("create", "/out", "/out/a.zip")).rejects.toThrow("nothing to pack");
  await expect(call("create", "/tmp/odd", "/out/a.zip")).rejects.toThrow("would land outside");
});

test("an Office file stays with its own module, even when it is damaged or misnamed", async (context) => {
  needs(context, "python3");
  const { script, fs, verb } = await withModule([archives(), spreadsheets()]);
  await script(`import { write } from "env:spreadsheets"; export default () => write("/inbox/a.xlsx", [{ n: 1 }]);`);
  const workbook = await fs.readBytes("/inbox/a.xlsx");
  await fs.writeFile("/inbox/a.zip", workbook);
  await fs.writeFile("/inbox/cut.xlsx", workbook.subarray(0, 900));
  await fs.writeFile("/inbox/words.zip", zipOf([["word/list.txt", "x"]]));
  const described = async (name) => JSON.parse((await verb("describe", { path: `/inbox/${name}` })).data);
  expect((await described("a.xlsx")).module).toBe("env:spreadsheets");
  expect((await described("a.zip")).module).toBe("env:spreadsheets");
  expect((await described("cut.xlsx")).moduleError).toMatch(/^env:spreadsheets/);
  expect((await described("words.zip")).module).toBe("env:archives");
});

test("the types match, and the README and recipe run", async (context) => {
  needs(context, "python3");
  const { env, call, fs, audit } = await withModule(archives(), { "/tmp/in/a.csv": "n\n1\n" });
  await fs.writeFile("/tmp/in/more.tgz", tarOf([["b.txt", "two"]], "w:gz"));
  await call("create", "/tmp/in", "/inbox/files.zip");
  expect((await audit()).problems).toEqual([]);
  expect((await runExamples(env, archives()))[1]).toContain("/tmp/unpacked/inbox/files.zip/more.tgz.files/b.txt");
});

test("a different file that is there is kept, unless overwrite is given", async (context) => {
  needs(context, "python3");
  const { fs, script } = await withModule(archives(), {
    "/inbox/a.zip": zipOf([
      ["new.txt", "new"],
      ["d/a.txt", "theirs"],
    ]),
    "/inbox/b.zip": zipOf([["d/a.txt", "others"]]),
    "/out/d/a.txt": "mine",
  });
  const run = (call) => script(`import { extract } from "env:archives"; export default () => ${call}`);
  await expect(run('extract("/inbox/a.zip", "/out")')).rejects.toThrow(/\/out\/d\/a.txt exists.*overwrite: true/);
  expect(await textsIn(fs, "/out")).toEqual({ "/out/d/a.txt": "mine" });
  await run('extract("/inbox/a.zip", "/out", { overwrite: true })');
  await run('extract("/inbox/a.zip", "/out")');
  expect(await textsIn(fs, "/out")).toEqual({ "/out/d/a.txt": "theirs", "/out/new.txt": "new" });
  const together = 'Promise.all(["a", "b"].map((name) => extract("/inbox/" + name + ".zip", "/tmp/both")))';
  await expect(run(together)).rejects.toThrow("/tmp/both/d/a.txt exists");
});

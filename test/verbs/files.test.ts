import { describe, expect, test } from "vitest";
import { open } from "../support/workbench.js";

const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

describe("read_file", () => {
  test("clips a 200,000-character line, shows the lines after it, and can go on in it", async () => {
    const { fs, ok } = await open();
    await fs.writeFile("/tmp/a", `first\n${"x".repeat(2000)}HERE${"y".repeat(197_996)}\nlast\n`);
    const reply = await ok("read_file", { path: "/tmp/a" });
    expect(reply).toMatch(/^1\tfirst\n2\tx{2000}… \[198000 more characters: .*\]\n3\tlast$/);
    const more = JSON.parse(`{${/characters: (.*)\]/.exec(reply)[1]}}`);
    expect(await ok("read_file", { path: "/tmp/a", ...more })).toMatch(/^2\tHEREy{6000}/);
  });

  test("pages through a long file without losing a line", async () => {
    const { fs, ok, refused } = await open();
    const lines = Array.from({ length: 1000 }, (_, index) => `row ${index} ${"·".repeat(index % 50)}`);
    await fs.writeFile("/tmp/a", lines.join("\r\n"));
    const seen = [];
    for (let start_line = 1; start_line; ) {
      const reply = await ok("read_file", { path: "/tmp/a", start_line });
      seen.push(...Array.from(reply.matchAll(/^\d+\t(.*)$/gm), (match) => match[1]));
      start_line = Number(/"start_line":(\d+)\]$/.exec(reply)?.[1]);
    }
    expect(seen).toEqual(lines);
    expect(await refused("read_file", { path: "/tmp/a", start_line: 1001 })).toMatch(/has 1000 lines/);
  });

  test("refuses binary, and names the call that reads it", async () => {
    const { fs, refused } = await open();
    await fs.writeFile("/inbox/a.bin", new Uint8Array([1, 0, 2]));
    expect(await refused("read_file", { path: "/inbox/a.bin" })).toMatch(
      /describe \{"path":"\/inbox\/a.bin"\}.*readBytes/,
    );
    await expect(fs.readFile("/inbox/a.bin")).rejects.toThrow(/readBytes/);
  });

  test("honours a byte-order mark, and names the encoding option where it would have to guess", async () => {
    const { fs, ok, refused } = await open();
    await fs.writeFile("/tmp/wide", utf16("Zürich\nਊ"));
    await fs.writeFile("/tmp/old", new Uint8Array([0x80, 0x35]));
    expect(await ok("read_file", { path: "/tmp/wide" })).toBe("1\tZürich\n2\tਊ");
    expect(await refused("read_file", { path: "/tmp/old" })).toMatch(/encoding option/);
    expect(await ok("read_file", { path: "/tmp/old", encoding: "windows-1252" })).toBe("1\t€5");
    await fs.writeFile("/tmp/old", new Uint8Array([0x93, 0x8c, 0x8b, 0x9e]));
    expect(await fs.readFile("/tmp/old", "shift_jis")).toBe("東京");
  });
});

describe("write_file and edit_file", () => {
  test.each([
    ["UTF-8", (text) => Buffer.from(text)],
    ["UTF-16", utf16],
  ])("a line of megabytes in %s is read and edited whole, wherever its pieces end", async (_name, encode) => {
    const { fs, ok } = await open();
    const line = "é😀".repeat(400_000);
    await fs.writeFile("/tmp/a", encode(`${line}end\r\nnext`));
    const end = { start_line: 1, end_line: 1, start_column: line.length - 2 };
    expect(await ok("read_file", { path: "/tmp/a", ...end })).toBe("1\té😀end");
    await ok("edit_file", { path: "/tmp/a", old_str: "next", new_str: "last" });
    expect(encode(`${line}end\r\nlast`).equals(await fs.readBytes("/tmp/a"))).toBe(true);
  });

  test("append, and base64 that is checked", async () => {
    const { fs, ok, refused } = await open();
    await ok("write_file", { path: "/tmp/a", content: "AAEC", encoding: "base64" });
    await Promise.all([3, 4, 5].map((byte) => fs.appendFile("/tmp/a", new Uint8Array([byte]))));
    expect(await refused("write_file", { path: "/tmp/a", content: "not, base64", encoding: "base64" })).toMatch(
      /holds ","/,
    );
    expect([...(await fs.readBytes("/tmp/a"))]).toEqual([0, 1, 2, 3, 4, 5]);
  });

  test.each([0, 1, 2, 2_000_001])("base64 of %i bytes, wrapped in lines, is decoded whole", async (size) => {
    const { fs, ok } = await open();
    const data = Buffer.alloc(size, "\xfb\xff\x00binary", "latin1");
    await ok("write_file", {
      path: "/tmp/a",
      content: `${data.toString("base64").replace(/.{75}(?!=)/g, "$&\r\n")}\n`,
      encoding: "base64",
    });
    expect(data.equals(await fs.readBytes("/tmp/a"))).toBe(true);
  });

  test("an edit needs exactly one match, and takes $ as it is", async () => {
    const { fs, ok, refused } = await open();
    await fs.writeFile("/tmp/a", "one\ntwo\none\n");
    expect(await refused("edit_file", { path: "/tmp/a", old_str: "one", new_str: "" })).toMatch(/lines 1 and 3/);
    expect(await refused("edit_file", { path: "/tmp/a", old_str: "two\nsix", new_str: "" })).toMatch(
      /first line is at line 2.*:\ntwo\none$/,
    );
    await ok("edit_file", { path: "/tmp/a", old_str: "two", new_str: "$& $1" });
    expect(await fs.readFile("/tmp/a")).toBe("one\n$& $1\none\n");
  });

  test.each([
    ["UTF-8 with a mark", (text) => Buffer.from(`\ufeff${text}`)],
    ["UTF-16LE", utf16],
    ["UTF-16BE", (text) => utf16(text).swap16()],
  ])("an edit and an append keep %s and its line ends", async (_name, encode) => {
    const { fs, ok } = await open();
    await fs.writeFile("/tmp/a", encode("a\r\nb\r\n"));
    await ok("edit_file", { path: "/tmp/a", old_str: "a\nb", new_str: "é\nc" });
    await ok("write_file", { path: "/tmp/a", content: "ü", append: true });
    expect(Buffer.from(await fs.readBytes("/tmp/a"))).toEqual(encode("é\r\nc\r\nü"));
  });

  test("a script that would not load is refused by every way in, and the old one stays", async () => {
    const { fs, refused, save } = await open();
    const path = await save("return 1");
    const before = await fs.readFile(path);
    await fs.writeFile("/tmp/bad.js", "export default (");
    await refused("write_file", { path, content: 'import { readText } from "env:fs"; export default () => 1' });
    await refused("edit_file", { path, old_str: "return 1", new_str: "return (" });
    await refused("cp", { from: "/tmp/bad.js", to: path });
    await refused("mv", { from: "/tmp/bad.js", to: path });
    expect([await fs.readFile(path), await fs.exists("/tmp/bad.js")]).toEqual([before, true]);
  });
});

describe("mv, cp and rm", () => {
  test("a directory moves whole, and a .d.ts follows its script", async () => {
    const { fs, ok, refused, save } = await open();
    await save("return 1", "old/a");
    await fs.mkdir("/scripts/old/empty");
    await ok("mv", { from: "/scripts/old", to: "/scripts/new" });
    expect(await fs.glob("/scripts/**")).toEqual(["/scripts/new/a.d.ts", "/scripts/new/a.js"]);
    expect(await fs.exists("/scripts/new/empty")).toBe(true);
    expect(await refused("rm", { path: "/scripts/new/a.d.ts" })).toMatch(/generated from the script/);
  });

  test("moves that would lose something are refused, or do nothing", async () => {
    const { fs, ok, refused } = await open();
    await fs.writeFile("/tmp/d/a", "a");
    await ok("mv", { from: "/tmp/d/a", to: "/tmp/d/./a" });
    expect(await refused("mv", { from: "/tmp/d", to: "/tmp/d/e" })).toMatch(/inside itself/);
    expect(await refused("mv", { from: "/tmp/d/a", to: "/out" })).toMatch(/whole new path, such as \/out\/a\.$/);
    expect(await refused("mv", { from: "/tmp/d/a", to: "/std/a" })).toMatch(/read-only/);
    expect(await fs.readFile("/tmp/d/a")).toBe("a");
  });

  test("removing a standard directory empties it", async () => {
    const { fs, ok, refused } = await open();
    await fs.writeFile("/tmp/a", "a");
    expect(await ok("rm", { path: "/tmp" })).toBe("emptied /tmp");
    expect(await fs.readdir("/tmp")).toEqual([]);
    await refused("rm", { path: "/" });
  });
});

describe("ls and describe", () => {
  test("ls shows what scripts and modules do, and pages", async () => {
    const { fs, ok } = await open();
    await fs.writeFile(
      "/scripts/a.ts",
      "/** Adds up. More. */\nexport default (args: { n: number }): number => args.n;",
    );
    expect(await ok("ls", { path: "/scripts" })).toMatch(/^\/scripts\/a\.ts \(\d+ B\): Adds up\.$/m);
    expect(await ok("ls", { path: "/std" })).toMatch(/^\/std\/fs\/: \w/m);
    for (let index = 100; index < 400; index++) await fs.writeFile(`/tmp/${index}`, "");
    expect(await ok("ls", { path: "/tmp" })).toMatch(/\/tmp\/297 \(0 B\)\n\[102 more of 300; go on with "skip":198\]$/);
    expect(await ok("ls", { path: "/tmp", skip: 198 })).toMatch(/^\/tmp\/298 /);
  });

  test("describe knows text, binary and directories with no module", async () => {
    const { fs, ok } = await open();
    await fs.writeFile("/inbox/a.txt", "one\ntwo\n");
    await fs.writeFile("/inbox/b.bin", new Uint8Array([255, 0]));
    const described = async (path) => JSON.parse(await ok("describe", { path }));
    expect(await described("/inbox/a.txt")).toEqual({
      path: "/inbox/a.txt",
      kind: "file",
      bytes: 8,
      binary: false,
      lines: 2,
      preview: "one\ntwo",
    });
    expect(await described("/inbox/b.bin")).toMatchObject({ binary: true, head: "ff00" });
    expect(await described("/inbox")).toEqual({ path: "/inbox", kind: "dir", entries: 2, files: 2, directories: 0 });
  });
});

describe("grep", () => {
  test("gives path, line and context, by glob, and says when there is more", async () => {
    const { fs, ok } = await open();
    await fs.writeFile("/inbox/deep/a.csv", "x\nTotal 1\nTotal 2\ny\n");
    await fs.writeFile("/inbox/b.txt", "total 3");
    expect(await ok("grep", { pattern: "Total \\d", glob: "*.csv", context: 1 })).toBe(
      "/inbox/deep/a.csv:1- x\n/inbox/deep/a.csv:2: Total 1\n/inbox/deep/a.csv:3: Total 2\n/inbox/deep/a.csv:4- y",
    );
    expect(await ok("grep", { pattern: "total", path: "/inbox", ignore_case: true, max_matches: 1 })).toMatch(
      /^\/inbox\/b.txt:1: total 3\n\[stopped after 1 match, and there are more: raise max_matches/,
    );
  });

  test("a sum of money is found, though $ is an anchor", async () => {
    const { fs, ok } = await open();
    await fs.writeFile("/tmp/a", "It cost $4.91 (net)");
    for (const pattern of ["$4.91", "4.91 (net)"])
      expect(await ok("grep", { pattern, path: "/tmp" })).toMatch(/As plain text:\n\/tmp\/a:1: It cost/);
  });

  test("shows the match that is far into a long line", async () => {
    const { fs, ok } = await open();
    await fs.writeFile("/tmp/a", `${"x".repeat(650_000)}needle${"y".repeat(50_000)}`);
    expect(await ok("grep", { pattern: "ne+dle", path: "/tmp" })).toMatch(
      /^\/tmp\/a:1: \[from column \d+\] …x+needley+… /,
    );
  });

  test("finishes on a pattern that would backtrack for ever", async () => {
    const { fs, ok } = await open();
    await fs.writeFile("/tmp/a", `${"a".repeat(50_000)}!`);
    expect(await ok("grep", { pattern: "^(a+)+$", path: "/tmp", glob: `${"*a".repeat(40)}b` })).toBe(
      "no matches in 0 files",
    );
    expect(await ok("grep", { pattern: "^(a+)+$", path: "/tmp" })).toBe("no matches in 1 file");
  });
});

describe("diff and history", () => {
  test("diff compares with the previous version and with a checkpoint", async () => {
    const { fs, ok } = await open();
    await fs.writeFile("/out/a", "one\ntwo\n");
    await fs.writeFile("/out/gone", "x");
    await ok("checkpoint", { action: "fork", name: "c" });
    await fs.writeFile("/out/a", "one\nsix\n");
    await fs.writeFile("/out/a", "one\nten\n");
    await fs.mv("/out/gone", "/out/new");
    expect(await ok("diff", { path: "/out/a" })).toMatch(/@@ -1,2 \+1,2 @@\n one\n-six\n\+ten$/);
    expect(await ok("diff", { path: "/out/a", checkpoint: "c" })).toMatch(/-two\n\+ten$/);
    expect(await ok("diff", { path: "/", checkpoint: "c" })).toBe("changed /out/a\nremoved /out/gone\nadded /out/new");
    expect(await ok("history", { path: "/out/a" })).toMatch(
      /^\/out\/a: 8 B now; 3 to undo, 0 to redo\n.* write; before it: 8 B\n/,
    );
  });
});

import { expect, test } from "vitest";
import { declarationPath, isLibraryPath, isScriptPath, isTestPath } from "../../src/scripts/kinds.js";
import { resolveImport } from "../../src/scripts/resolve.js";
import { Content } from "../../src/vfs/content.js";
import { linkerFor, scopeOf } from "./harness.js";

const NAMES = ["both.js", "both.ts", "typed.ts", "m.mts", "dir/index.ts", "index.js", "data.json", "a b.v2.js"];
const scope = scopeOf(Object.fromEntries(NAMES.map((name) => [`/scripts/${name}`, "1"])));

test.each([
  ["./both", "both.js"],
  ["./both.ts", "both.ts"],
  ["./typed.js", "typed.ts"],
  ["../scripts/m.mjs", "m.mts"],
  ["/scripts/dir", "dir/index.ts"],
  [".", "index.js"],
  ["./data", "data.json"],
  ["./a b.v2", "a b.v2.js"],
  ["file:///scripts/a%20b.v2.js", "a b.v2.js"],
])("%s is %s", async (specifier, name) => {
  expect(await resolveImport(specifier, "/scripts/main.js", scope)).toMatchObject({ path: `/scripts/${name}` });
});

test("a module that has gone since the script was saved is reported at its line, with the line to type", async () => {
  const files = { "/scripts/a.js": `\nimport { read } from "env:xlsx";` };
  await expect(resolveImport("env:xlsx", "/scripts/a.js", scopeOf(files))).rejects.toThrow(
    /^\/scripts\/a.js:2:22: [\s\S]*import \{ read \} from "env:spreadsheets";/,
  );
});

test("a content is read and compiled once, but again after a failed read", async () => {
  let reads = 0;
  const content = Content.stored(1, "", async () =>
    ++reads === 1 ? Promise.reject(new Error("offline")) : Buffer.from("1"),
  );
  const resolve = () => resolveImport("/a.js", "/", { ...scope, file: async () => content });
  await expect(resolve()).rejects.toThrow("offline");
  await Promise.all([resolve(), resolve()]);
  await resolve();
  expect(reads).toBe(2);
});

test.each(["utf8", "utf16le"] as const)(
  "a script saved as %s with a byte-order mark compiles alike",
  async (encoding) => {
    const text = "#!/usr/bin/env node\nexport default 'é'";
    const compile = (bytes) => resolveImport("/a.js", "/", { ...scope, file: async () => Content.copyOf(bytes) });
    expect(await compile(Buffer.from(`\ufeff${text}`, encoding))).toEqual(await compile(text));
  },
);

test("paths have kinds", () => {
  expect(["/a.js", "/a.mts", "/a.d.ts", "/a.json", "/a.cjs"].map(isScriptPath)).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
  expect(["/a.test.ts", "/latest.js"].map(isTestPath)).toEqual([true, false]);
  expect(["/scripts/lib/a/b.js", "/scripts/library.js"].map(isLibraryPath)).toEqual([true, false]);
  expect(declarationPath("/scripts/a.b.ts")).toBe("/scripts/a.b.d.ts");
});

test("a provided module is its own default, and only the members used are read", async () => {
  const { load } = await linkerFor(
    {
      "/a.js": `import fs, { rm } from "env:fs"; import * as all from "env:fs"; import Excel, { Workbook } from "exceljs";
        export * from "env:fs";
        export const seen = [rm(), fs.rm === rm, all.default === fs, Object.keys(all), Excel, Workbook, (await import("env:fs")) === all];`,
    },
    `{ "env:fs": { rm: () => "removed", get heavy() { throw new Error("loaded") } },
       exceljs: { __esModule: true, default: "own", Workbook: "book" } }`,
  );
  expect((await load("/a.js")).seen).toEqual(["removed", true, true, ["default", "heavy", "rm"], "own", "book", true]);
});

test("a missing export names those that there are", async () => {
  const { load } = await linkerFor({ "/a.js": `import { summ } from "./b.js"`, "/b.js": "export const sum = 1" });
  await expect(load("/a.js")).rejects.toThrow(
    `/a.js imports "summ" from "./b.js", which does not export it. It exports: sum.`,
  );
});

test("what would be an HTML comment outside a module stays an expression", async () => {
  const { load } = await linkerFor({ "/a.js": "let b = 1; export const v = 0 <!--b + `\n`.length;" });
  expect((await load("/a.js")).v).toBe(true);
});

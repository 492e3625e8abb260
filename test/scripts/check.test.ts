import { describe, expect, test } from "vitest";
import { checkScript } from "../../src/scripts/check.js";
import { ScriptError } from "../../src/scripts/errors.js";
import { Content } from "../../src/vfs/content.js";
import { BUILT_IN, type Files, MODULES, scopeOf } from "./harness.js";

const TREE = {
  "/scripts/lib/sum.js": "export const sum = 1;",
  "/scripts/lib/all.js": `export * from "./sum.js"; export * from "./all.js"; export * from "env:std";`,
  "/scripts/lib/only.ts": "export default function () {}\nexport interface Row {}",
  "/scripts/lib/broken.js": "\nlet let",
  "/inbox/a.csv": "a",
  "/inbox/a.json": "{}",
};
const MAIN = "\nexport default function () {}";

function check(text: string, path = "/scripts/a.js", files: Files = TREE, modules = MODULES) {
  return checkScript(path, Content.copyOf(text), scopeOf(files, modules));
}

async function refusal(...args: Parameters<typeof check>): Promise<ScriptError> {
  const error = await check(...args).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ScriptError);
  return error;
}

describe("a guessed import", () => {
  test.each([
    [`import { create } from "env:documents"`, `import { pdf } from "env:documents";`],
    [`import { describe, createPdf } from "env:documents"`, `import { describe, pdf } from "env:documents";`],
    [`import { parseCsv } from "env:fs"`, `import { csv } from "env:std";`],
    [`import { csv } from "env:fs"`, `import { csv } from "env:std";`],
    [`import { readfile, rm } from "env:fs"`, `import { rm, readFile } from "env:fs";`],
    [`import { readFileSync } from "env:fs"`, `import { readFileSync } from "fs";`],
    [`import { remove } from "env:fs"`, `import { rm } from "env:fs";`],
    [`import { fs } from "env:fs"`, `import fs from "env:fs";`],
    [`import { readXlsx } from "env:spreadsheets"`, `import { read } from "env:spreadsheets";`],
    [`import { read } from "env:xlsx"`, `import { read } from "env:spreadsheets";`],
    [`import { read } from "env:spreadsheet"`, `import { read } from "env:spreadsheets";`],
    [`import * as XLSX from "xlsx"`, `import spreadsheets from "env:spreadsheets";`],
    [`import Papa from "papaparse"`, `import { csv } from "env:std";`],
    [`import { parse } from "csv-parse/sync"`, `import { csv } from "env:std";`],
    [`import { pdf } from "documents"`, `import { pdf } from "env:documents";`],
    [`import { pdf } from "/std/documents/index.js"`, `import { pdf } from "env:documents";`],
    [`import pdf from "env:documents"; pdf.create()`, `import { pdf } from "env:documents";`],
    [`import { join } from "env:path"`, `import { join } from "path";`],
    [`import { ExcelJS } from "exceljs"`, `import ExcelJS from "exceljs";`],
    [`const { raed } = await import("env:spreadsheets")`, `const { read } = await import("env:spreadsheets");`],
    [`export { summ } from "./lib/all.js"`, `export { sum } from "./lib/all.js";`],
    [`import sum from "./lib/sum.js"`, `import { sum } from "./lib/sum.js";`],
    [`import { run } from "./lib/only.js"`, `import run from "./lib/only.js";`],
    [`import { sum } from "./sum.js"`, `import { sum } from "./lib/sum.js";`],
    [`import { sum } from "lib/sum.js"`, `import { sum } from "./lib/sum.js";`],
    [`import { sum } from "./lib"`, `import { sum } from "./lib/sum.js";`],
    [`import { parse } from "env:std"`, `import { csv } from "env:std";`],
    [`import { parse } from "env:spreadsheets"`, `import { read } from "env:spreadsheets";`],
    [`import { rows } from "/inbox/a.json"`, `import rows from "/inbox/a.json";`],
    [`import table from "/inbox/a.csv"`, `import { readFile } from "env:fs";`],
    [`const fs = require("fs")`, `import fs from "fs";`],
    [`const { sum: total } = require("./lib/sum")`, `import { sum as total } from "./lib/sum";`],
    [`const lib = require("./lib/sum")`, `import * as lib from "./lib/sum";`],
    [`const XLSX = require("xlsx")`, `import spreadsheets from "env:spreadsheets";`],
  ])("%s is answered with a line that passes", async (guess, line) => {
    expect((await refusal(guess + MAIN)).message).toContain(line);
    await check(line + MAIN);
  });

  test.each([
    [`import _ from "lodash"`, "Object.groupBy"],
    [`import axios from "axios"`, "no network access"],
    [`import { exec } from "node:child_process"`, "can't start programs"],
    [`await import("left-pad")`, "The modules here: env:fs, env:std"],
    [`import { pdf } from "env:documents"; pdf.make()`, "The nearest is pdf.create"],
    [`import * as all from "env:documents"; const { marge } = all.pdf`, "The nearest is all.pdf.merge"],
    [`import fs from "env:fs"; fs.readText()`, "The nearest is fs.readFile"],
    [`import { csv } from "env:std"; csv.read()`, "The nearest is csv.parse"],
    [`import * as lib from "./lib/all.js"; lib.summ`, "The nearest is lib.sum"],
    [`import { x } from "./lib/other.js"`, "Write that file first"],
    [`import "../../up.js"`, "is not a path in the tree"],
    [`import "./lib/broken.js"`, "/scripts/lib/broken.js:2:5"],
    ["module.exports = { a: 1 }", "export default async function"],
  ])("%s is explained", async (guess, advice) => {
    expect((await refusal(guess + MAIN)).message).toContain(advice);
  });

  test.each(["xlsx", "env:spreadsheets", "env:pdf", "sharp", "axios"])(
    "%s is not sent to a module that is absent",
    async (name) => {
      const { message } = await refusal(`import a from "${name}"`, "/scripts/a.js", TREE, BUILT_IN);
      const advice = message.split("\n").slice(3).join("\n");
      expect(new Set(advice.match(/env:\w+|exceljs|pdfkit/g))).toEqual(new Set(["env:fs", "env:std", "env:assert"]));
    },
  );
});

test.each([
  `import { sum, csv } from "./lib/all"`,
  `import { anything } from "unlisted"; anything.at.all`,
  `import fs from "env:fs"; (function (fs) { fs.readText() })(); fs.readFile.call(); fs.hasOwnProperty("a")`,
  `import fs from "env:fs"; if (fs.readText) fs.readText(); fs.other?.(); typeof fs.third`,
  `import Excel from "exceljs"; Excel.prototype; Excel.extra = 1; Excel.extra`,
  `const require = (name) => name, exports = {}; require("x"); exports.a = 1`,
  `if (typeof module !== "undefined") module.exports = {}`,
  `const name = "nowhere"; await import(name)`,
  `throw new Error("nothing runs")`,
])("%s passes", (text) => check(text + MAIN));

test("imports of types are not checked", async () => {
  const text = `import type { A } from "nowhere"; import { type B, rm } from "env:fs"; import { Row } from "./lib/only";
    export type { C } from "./gone"; export default (row: Row): A | B => rm(row)`;
  await check(text, "/scripts/a.ts");
});

describe("a syntax error", () => {
  test("shows its place", async () => {
    const error = await refusal("const a = 1;\n\tfoo(a b);\n");
    expect(error).toMatchObject({ path: "/scripts/a.js", line: 2, column: 8 });
    expect(error.message.split("\n").slice(0, 3)).toEqual([
      "/scripts/a.js:2:8: SyntaxError: Unexpected token",
      "  2 |  foo(a b);",
      "             ^",
    ]);
  });

  test.each([
    ["a.ts", "\nconst a: Record<string, number> = {}; const a = 2", 2, 45, "already been declared"],
    ["a.ts", "const s = `${1}`;\nconst a: string[] = []; const a = 2", 2, 31, "already been declared"],
    ["a.ts", "let x: = 1", 1, 8, "Unexpected token"],
    [
      "a.ts",
      "\nexport namespace A.B { export const x = 1 }",
      2,
      8,
      /^[^\n]*8: TypeScript namespaces are not supported/,
    ],
    ["a.ts", "const s = `${1}{`; declare global { }\nmodule A { }", 2, 1, "namespaces are not supported"],
    ["a.ts", "@sealed class A {}", 1, 1, "Decorators are not supported"],
    ["a.js", "const a: number = 1", 1, 8, "name it /scripts/a.ts"],
    ["a.js", "export { missing }", 1, 10, "'missing' is not defined"],
    ["a.js", "function f() {\n", 2, 1, "ends too soon"],
  ])("in %s: %j", async (name, text, line, column, advice) => {
    const error = await refusal(text, `/scripts/${name}`);
    expect(error).toMatchObject({ line, column });
    expect(error.message).toMatch(advice);
  });

  test("on a very long line gives a short message", async () => {
    expect((await refusal(`f(${"1,".repeat(3000)} a b ${"1,".repeat(3000)})`)).message.length).toBeLessThan(500);
  });
});

describe("the default export", () => {
  test.each(["export default {}", "const n = 1; export default n", "export default class {}", "export const a = 1"])(
    "%s is refused, except in a library or outside /scripts",
    async (text) => {
      for (const path of ["/scripts/a.js", "/scripts/a.test.ts", "/scripts/lib/a.test.js"]) {
        expect((await refusal(text, path)).message).toContain("export default async function");
      }
      for (const path of ["/scripts/lib/a.js", "/tmp/a.js"]) await check(text, path);
    },
  );

  test.each([
    "export default wrap(() => 1)",
    "let run = null; run = () => 1; export { run as default }",
    `export { default } from "./lib/only.js"`,
  ])("%s may be a function", (text) => check(text));

  test("that was forgotten is named", async () => {
    expect((await refusal("async function main() {}\nmain()")).message).toContain("export default main;");
  });
});

test("two modules that import each other can be written as the message says", async () => {
  const a = `import { b } from "./b.js"; export const a = 1;`;
  const b = `import { a } from "./a.js"; export const b = 1; export * from "./a.js";`;
  expect((await refusal(a, "/scripts/lib/a.js", {})).message).toContain("without its import of this one");
  await check("export const b = 1;", "/scripts/lib/b.js", {});
  await check(a, "/scripts/lib/a.js", { "/scripts/lib/b.js": "export const b = 1;" });
  await check(b, "/scripts/lib/b.js", { "/scripts/lib/a.js": a, "/scripts/lib/b.js": "export const b = 1;" });
});

test.each([
  ["a.js", "\n```js\nexport default () => 1\n```", /^\S+:2:1: .*Markdown fence[\s\S]*without the ``` lines/],
  ["a.js", "const a = 1;\\nexport default () => a;", /real line breaks/],
  ["a.ts", "const a = 1;\\nexport default () => a;", /real line breaks/],
  ["a.ts", "const a = { b: import }", /could not tell at which line/],
])("a slip in %s is named: %j", async (name, text, message) => {
  expect((await refusal(text, `/scripts/${name}`)).message).toMatch(message);
});

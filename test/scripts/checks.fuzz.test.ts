import { expect, test } from "vitest";
import { checkScript } from "../../src/scripts/check.js";
import { ScriptError } from "../../src/scripts/errors.js";
import { OUTLINE } from "../../src/scripts/outline.js";
import { Content } from "../../src/vfs/content.js";
import { fuzzRandom, rounds } from "../support/fuzz.js";
import { GRAPHS } from "./graphs.js";
import { scopeOf } from "./harness.js";
import { OUTLINES } from "./outlines.js";

/** They lead to the advice on modules, exports and members, which no graph does. */
const IMPORTING = [
  `import { readFile, glob as find } from "env:fs"; import * as std from "env:std"; std.csv.parse(await readFile("/a"))`,
  `import documents, { pdf } from "env:documents"; const { create } = pdf; documents.pdf.merge?.(); pdf["create"]()`,
  `import { createPdf, write } from "env:spreadsheets"; import XLSX from "xlsx"; import "lodash/fp"; import "/std/fs"`,
  `const { join } = require("node:path"), excel = require("exceljs"); module.exports = { join }; exports.a = 1`,
  `const { sum } = await import("./lib/sum"); import data from "../inbox/a.json"; import "./lib"; import "/inbox/a.csv"`,
  `export * from "./lib/sum.js"; export * as all from "unlisted"; export { sum as "a b", default as d } from "lib/sum.js"`,
];
const TREE = { "/scripts/lib/sum.js": "export const sum = 1;", "/inbox/a.json": "{}", "/inbox/a.csv": "" };
const ODD = [
  "\0",
  "\u2028",
  "\r",
  "😀",
  "\\u{61}",
  "`${",
  "/**",
  "*/",
  "@param",
  "__proto__",
  '"file:///%"',
  "<T>",
  "#!",
];

type Seed = { name: string; text: string; beside?: Record<string, string> };

const FAMILIES: Seed[][] = [
  Object.values(GRAPHS).flatMap((beside) => Object.entries(beside).map(([name, text]) => ({ name, text, beside }))),
  Object.entries(OUTLINES).map(([name, [text]]) => ({ name, text })),
  IMPORTING.flatMap((text) => ["a.js", "a.ts"].map((name) => ({ name, text: `${text}\nexport default () => {}` }))),
];

const tokensOf = (text: string) => text.match(/\w+|\s+|"[^"\s]*"|./gs) ?? [];
const kindOf = (token: string) => (/^\w/.test(token) ? "word" : /^"./.test(token) ? "string" : "other");

test("a damaged script gives a result or a ScriptError, and one that parses is compiled and outlined", async () => {
  const { pick, below } = fuzzRandom();
  const damaged = (text: string) => {
    const tokens = tokensOf(text);
    for (let left = pick([1, 1, 2, 3]); left > 0; left--) {
      const [at, donors] = [below(tokens.length), tokensOf(pick(pick(FAMILIES)).text)];
      // Most swaps of a word for a word, or a string for a string, still parse, and so reach the later checks.
      const alike = () =>
        tokens.splice(at, 1, pick(donors.filter((each) => kindOf(each) === kindOf(tokens[at]))) ?? "");
      const other = () => tokens.splice(at, below(3), pick(pick([donors, donors, ODD])) ?? "");
      pick([alike, alike, other])();
    }
    return tokens.join("");
  };
  const reached = { passed: 0, unparsed: 0, "refused later": 0 };
  const count = rounds(600, 3000);
  for (let round = 0; round < count; round++) {
    const { name, text: whole, beside = {} } = pick(pick(FAMILIES));
    const [dir, text] = [pick(["/scripts", "/tmp"]), damaged(whole)];
    const files = Object.fromEntries(Object.entries(beside).map(([other, source]) => [`${dir}/${other}`, source]));
    const path = `${dir}/${name.replace(".json", ".js")}`;
    const error = await checkScript(path, Content.copyOf(text), scopeOf({ ...TREE, ...files })).catch(
      (thrown) => thrown,
    );
    if (error !== undefined) expect(error, text).toBeInstanceOf(ScriptError);
    // The first would be our compiled code's fault, and the others a parser's own error passed off as the script's.
    expect(error?.message ?? "", text).not.toMatch(/can't run this|Cannot read propert|is not (a function|iterable)/);
    expect(error?.message.length ?? 0, text).toBeLessThan(2000);
    const parses = !/^\S+ (SyntaxError|TypeScript namespaces)/.test(error?.message ?? "");
    reached[!error ? "passed" : parses ? "refused later" : "unparsed"]++;
    if (!parses) continue;
    // The job itself, since `outlineScript` would hide a failure.
    const outlining = OUTLINE.perform(async (work) => work(), { path, text }, undefined);
    expect((await outlining.catch((thrown) => ({ declaration: `${thrown}` }))).declaration, text).toMatch(/^\/\/ Gen/);
  }
  for (const [how, times] of Object.entries(reached)) expect(times, how).toBeGreaterThan(count / 12);
});

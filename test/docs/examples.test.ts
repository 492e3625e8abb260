import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import ExcelJS from "exceljs";
import * as stdlib from "foundry-workbench/stdlib";
import { expect, test } from "vitest";
import { codeBlocks, runExample } from "../support/examples.js";
import { runProgram } from "../support/project.js";
import { open } from "../support/workbench.js";

const pages = ["README.md", ...readdirSync("docs").map((name) => `docs/${name}`)].filter((path) =>
  path.endsWith(".md"),
);
const textOf = (page) => readFileSync(page, "utf8");
// The tutorial's blocks need each other, so it has a test of its own.
const pagesWith = (language) =>
  pages.filter((page) => page !== "docs/tutorial.md" && codeBlocks(textOf(page), language).length > 0);

const ROWS = [
  ["region", "product", "units", "amount"],
  ["North", "Desk", 2, 1200.5],
  ["South", "Lamp", 5, 275],
  ["North", "Lamp", 1, 55],
];

async function samples() {
  const workbook = new ExcelJS.Workbook();
  workbook.addWorksheet("Sheet1").addRows(ROWS);
  return {
    "q3.xlsx": Buffer.from(await workbook.xlsx.writeBuffer()),
    "sales.csv": Buffer.from(`${ROWS.join("\n")}\n`),
  };
}

test.each(pagesWith("ts"))("the programs in %s run", async (page) => {
  // Foundry can't be installed, so its `defineAgent` is the identity here.
  const files = {
    ...(await samples()),
    "node_modules/glove-foundry/index.js": "exports.defineAgent = (agent) => agent;",
    // The reader's own model, for the AI SDK.
    "model.js": `${textOf("test/support/sdk-model.ts")}\nexport const model = sdkModel([["describe", { path: "/inbox/q3.xlsx" }]]);`,
    "package.json": '{ "type": "module" }',
  };
  for (const { code } of codeBlocks(textOf(page), "ts")) await runProgram(code, files);
});

test.each(pagesWith("js"))("the scripts in %s run", async (page) => {
  const { createMemorySecretStore: _store, secretRef: _ref, MOTION_LIMITS: limits, fetchFiles, ...factories } = stdlib;
  const modules = [
    ...Object.values(factories).map((factory) => factory()),
    ...(fetchFiles ? [fetchFiles({ allowedDomains: [] })] : []),
  ];
  // The figures that an example types are the person's own.
  const { env } = await open({ stdlib: modules, limits, userMessages: () => [textOf(page)] });
  for (const [name, bytes] of Object.entries(await samples())) await env.mount(bytes, `/inbox/${name}`);
  for (const [index, block] of codeBlocks(textOf(page), "js").entries()) await runExample(env, `${index}`, block);
});

test("every link between pages leads somewhere, and the README lists every page", () => {
  const links = (page) =>
    Array.from(
      textOf(page)
        .replace(/`[^`\n]+`/g, "")
        .matchAll(/\]\((?!https?:)([^)#]+)/g),
      ([, target]) => join(dirname(page), target),
    );
  expect(pages.flatMap(links).filter((target) => !existsSync(target))).toEqual([]);
  expect(pages.slice(1).filter((page) => !links("README.md").includes(page))).toEqual([]);
});

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import ExcelJS from "exceljs";
import { expect, test } from "vitest";
import { codeBlocks } from "../support/examples.js";
import { needs } from "../support/programs.js";
import { BIN, ENV, shell } from "./shell.js";

test("the manual's commands turn a workbook into a PDF", async (context) => {
  needs(context, "pdftotext");
  const manual = readFileSync("docs/command-line.md", "utf8");
  const [script, commands] = ["js", "sh"].map((language) => codeBlocks(manual, language)[0].code);
  const { dir } = shell({ "report.js": script });
  const workbook = new ExcelJS.Workbook();
  workbook.addWorksheet("Sales").addRows([["amount"], [1200], [34]]);
  await workbook.xlsx.writeFile(join(dir, "q3.xlsx"));

  const session = `foundry-workbench() { "$0" "$@"; }\n${commands}\npdftotext report.pdf -`;
  expect(
    execFileSync("bash", ["--norc", "-ec", session, BIN], { cwd: dir, env: ENV, encoding: "utf8", stdio: "pipe" }),
  ).toContain("Sales came to 1234.");
});

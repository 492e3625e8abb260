import { execFile } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import ExcelJS from "exceljs";
import JSZip from "jszip";
import { expect, test } from "vitest";
import { codeBlocks } from "../support/examples.js";
import { project } from "../support/project.js";

const page = readFileSync("docs/tutorial.md", "utf8");

test("the tutorial gives an edited workbook, and again once its script is only in the store", async () => {
  const cells = (line) => line.match(/[\w.]+/g).map((cell) => Number(cell) || cell);
  const given = new ExcelJS.Workbook();
  given.addWorksheet("Sheet1").addRows(page.match(/^\| (region|North|South) .*/gm).map(cells));
  const cwd = project({
    "q3.xlsx": Buffer.from(await given.xlsx.writeBuffer()),
    "add-total.js": codeBlocks(page, "js")[0].code,
    "main.mjs": codeBlocks(page, "ts")[0].code,
  });
  const output = join(cwd, "q3-edited.xlsx");
  for (let day = 0; day < 2; day++) {
    expect((await promisify(execFile)(process.execPath, ["main.mjs"], { cwd })).stdout).toMatch(/^presented /m);
    const zip = await JSZip.loadAsync(readFileSync(output));
    expect(await zip.file("xl/worksheets/sheet1.xml").async("string")).toContain("<f>SUM(D2:D4)</f><v>1530.5</v>");
    expect(zip.file(/charts\/chart\d+\.xml$/)).toHaveLength(1);
    for (const path of [output, join(cwd, "add-total.js")]) rmSync(path, { force: true });
  }
});

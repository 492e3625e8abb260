// What a model reads on its way to the commonest jobs.
import ExcelJS from "exceljs";
import { documents, slides, spreadsheets } from "foundry-workbench/stdlib";
import { expect, test } from "vitest";
import { codeBlocks, runExample } from "../support/examples.js";
import { open } from "../support/workbench.js";

const office = () => open({ stdlib: [documents(), spreadsheets(), slides()] });
const follow = async (env, name: string) =>
  runExample(env, name, codeBlocks(await env.fs.readFile(`/skills/${name}.md`), "js")[0]);

test("the first reply to reading a long file of types has the calls, and import lines lead to them", async () => {
  const { ok } = await office();
  const types = (name: string) => ok("read_file", { path: `/std/${name}/index.d.ts` });
  expect(await types("documents")).toMatch(/create\(.*redact\(.*edit\(.*replaceText\(/s);
  expect(await types("spreadsheets")).toMatch(/function read\(.*function edit\(.*function fromCsv\(/s);
  expect(await types("slides")).toMatch(/function create\(.*function edit\(.*op: "chartData"/s);
  const index = await ok("read_file", { path: "/std/README.md" });
  expect(index).toMatch(/ edit,.*"env:spreadsheets"/);
  expect(index).not.toMatch(/Paragraph|PptxGenJS/);
});

test("the recipe for a report takes its figures from the table", async () => {
  const { env, fs, ok } = await office();
  await fs.writeFile("/inbox/sales.csv", "Region,Amount\nNorth,$1200.50\nSouth,275\nNorth,55\nTotal,1530.50\n");
  await follow(env, "pdf-brief");
  expect(await ok("read_file", { path: "/out/brief.pdf", page: 1 })).toMatch(/1,530\.50.*North\s+1,255\.50\s+82\.0%/s);
});

test("the recipe for an edit keeps records whole in a table that starts at C3", async () => {
  const { env, fs } = await office();
  const book = new ExcelJS.Workbook();
  const beside = (...cells) => [null, null, ...cells];
  book.addWorksheet("Sales").addRows([[], [], beside("Region", "Revenue"), beside("North", 90), beside("South", 20)]);
  await fs.writeFile("/inbox/q3.xlsx", Buffer.from(await book.xlsx.writeBuffer()));
  await follow(env, "edit-a-workbook");
  const [sheet] = (await new ExcelJS.Workbook().xlsx.load(Buffer.from(await fs.readBytes("/out/q3.xlsx")))).worksheets;
  const records = [4, 5, 6].map((row) => `${sheet.getCell(row, 3).value} ${sheet.getCell(row, 4).value}`);
  expect(records).toEqual(["South 20", "West 45", "North 90"]);
});

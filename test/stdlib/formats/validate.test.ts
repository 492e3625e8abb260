import { Document, Packer, Paragraph, Table, TableCell, TableRow } from "docx";
import ExcelJS from "exceljs";
import { documents, spreadsheets } from "foundry-workbench/stdlib";
import { expect, test } from "vitest";
import { Package } from "../../../stdlib/formats/opc/package.js";
import { packageFindings } from "../../../stdlib/formats/opc/validate/findings.js";
import { open } from "../../support/workbench.js";
import { unzipped, zipped } from "../../support/zipped.js";

const book = new ExcelJS.Workbook();
const costs = book.addWorksheet("Costs");
costs.addRows([["R&D", 1], ["Rent", 2], ["Total", { formula: "SUM(B1:B2)", result: 3 }], [{ error: "#N/A" }]]);
costs.mergeCells("D1:E2");
costs.mergeCells("D3:E4");
book.addWorksheet("Notes");
const cell = new TableCell({ children: [new Paragraph("In a cell")] });
const body = [
  new Paragraph("Pay Alder in sixty days. {{signature}}"),
  new Table({ rows: [new TableRow({ children: [cell] })] }),
];
const SOUND = {
  xlsx: unzipped(Buffer.from(await book.xlsx.writeBuffer())),
  docx: unzipped(await Packer.toBuffer(new Document({ sections: [{ children: body }] }))),
};
const [SHEET, WORKBOOK, TEXT] = ["xl/worksheets/sheet1.xml", "xl/workbook.xml", "word/document.xml"];

function planted(part, from, to) {
  const parts = part.startsWith("word") ? SOUND.docx : SOUND.xlsx;
  expect(parts[part]).toMatch(from);
  return zipped({ ...parts, [part]: to === null ? null : parts[part].replace(from, to) });
}

test.each(Object.keys(SOUND))("a sound %s has no fault", (format) => {
  expect(packageFindings(Package.open(zipped(SOUND[format]), "/a"))).toEqual([]);
});

test.each([
  ['sharedStrings.xml holds a raw "&"', "xl/sharedStrings.xml", "&amp;", "&"],
  ['holds a raw "&#1;"', TEXT, "Alder", "&#1;"],
  ['holds a raw "&"', TEXT, "Alder", "&nbsp;"],
  ["document.xml is not well formed", TEXT, "Alder", "1 < 2"],
  ["sheet1.xml is not well formed", SHEET, "</sheetData>", ""],
  ["broken tag", SHEET, '<c r="B1"', '<c r="B1" r="B1"'],
  ["broken tag", WORKBOOK, 'name="Notes"', 'name="a<b"'],
  ["outside its root", TEXT, /$/, "more"],
  ["workbook.xml.rels is not well formed", "xl/_rels/workbook.xml.rels", "</Relationships>", ""],
  ['workbook.xml uses the prefix "r"', WORKBOOK, / xmlns:r="[^"]*"/, ""],
  ["no namespace on <worksheet>", SHEET, / xmlns="[^"]*"/, ""],
  ['uses the prefix "w99"', TEXT, 'mc:Ignorable="', "$&w99 "],
  ['uses the relationship "rId99"', WORKBOOK, /r:id="\w+"/, 'r:id="rId99"'],
  ["refers to xl/worksheets/sheet2.xml, which is missing", "xl/worksheets/sheet2.xml", "", null],
  ["sheet1.xml has no content type", "[Content_Types].xml", `/${SHEET}`, "/other.xml"],
  ["two sheets the same id", WORKBOOK, 'sheetId="2"', 'sheetId="1"'],
  ["two sheets the same name", WORKBOOK, 'name="Notes"', 'name="COSTS"'],
  ["two relationships the same id", "xl/_rels/workbook.xml.rels", /<Relationship [^>]*>/, "$&$&"],
  ["two footnotes the same id", "word/footnotes.xml", 'w:id="-1"', 'w:id="0"'],
  ["D1:E2 and E2:E4, which overlap", SHEET, "D3:E4", "E2:E4"],
  ["row 1 out of order", SHEET, /(<row r="1".*?<\/row>)(<row r="2".*?<\/row>)/, "$2$1"],
  ["A1 out of order", SHEET, /(<c r="A1".*?<\/c>)(<c r="B1".*?<\/c>)/, "$2$1"],
  ["B9 out of order, in row 1", SHEET, 'r="B1"', 'r="B9"'],
  ["<sheetData> after <mergeCells>", SHEET, /(<sheetData>.*)(<mergeCells.*<\/mergeCells>)/, "$2$1"],
  ["in B3, which doesn't parse: its brackets", SHEET, "B2)", "B2"],
  ['gives B1 "NaN" as its number', SHEET, /(?<=r="B1"[^>]*><v>)1/, "NaN"],
  ["a shared string that", SHEET, "<v>0</v>", "<v>99</v>"],
  ["a style that", SHEET, '<c r="B1"', '$& s="99"'],
  ["doesn't end with a paragraph", TEXT, /(?<=<w:tc>).*(?=<\/w:tc>)/, ""],
])("the validator says: %s", (words, part, from, to) => {
  expect(packageFindings(Package.open(planted(part, from, to), "/a"))).toEqual([
    {
      kind: "invalid-package",
      where: expect.any(String),
      message: expect.stringContaining(words),
      fix: expect.stringMatching(/\.$/),
    },
  ]);
});

async function desk(files) {
  const bench = await open({ stdlib: [documents(), spreadsheets()], onPresent: () => {} });
  for (const [path, bytes] of Object.entries(files)) await bench.env.mount(bytes, path);
  const run = async (code) => {
    const imports = 'import { docx } from "env:documents"; import { update } from "env:spreadsheets";';
    await bench.fs.writeFile("/scripts/job.js", `${imports} export default async () => { ${code} };`);
    return bench.ok("run_script", { path: "/scripts/job.js" });
  };
  return { ...bench, run };
}

test("present refuses a file that won't open, whoever made it", async () => {
  const { refused } = await desk({
    "/out/a.docx": planted(TEXT, "Alder", "A & B"),
    "/out/a.xlsx": planted(SHEET, "D3:E4", "E2:E4"),
  });
  expect(await refused("present", { path: "/out/a.docx", caption: "a" })).toContain(
    'word/document.xml holds a raw "&"',
  );
  expect(await refused("present", { path: "/out/a.xlsx", caption: "a" })).toContain("Unmerge one.");
});

test("an edit is judged by what it changed, through an edit in place and a copy", async () => {
  const { run, ok, refused } = await desk({ "/inbox/a.xlsx": planted(SHEET, "D3:E4", "E2:E4") });
  await run('await update("/inbox/a.xlsx", { "Costs!B1": 5 })');
  await run('await update("/inbox/a.xlsx", { "Costs!B2": 6 })');
  await ok("cp", { from: "/inbox/a.xlsx", to: "/out/a.xlsx" });
  expect(await ok("present", { path: "/out/a.xlsx", caption: "a" })).toMatch(/^presented [^\n]*\)\nChecked: /);
  await run('await update("/out/a.xlsx", { "Costs!A5": "undefined" })');
  expect(await refused("present", { path: "/out/a.xlsx", caption: "a" })).toContain("it has 1 finding");
});

test("a template's unfilled placeholder is still a finding, and edits of one path take turns", async () => {
  const { run, ok, refused } = await desk({ "/out/a.docx": zipped(SOUND.docx) });
  await run(`await Promise.all([
    docx.replaceText("/out/a.docx", { Alder: "Birch" }), docx.replaceText("/out/../out/a.docx", { sixty: "thirty" })])`);
  expect(await ok("grep", { pattern: "Pay", path: "/out/a.docx" })).toContain("Pay Birch in thirty days");
  expect(await refused("present", { path: "/out/a.docx", caption: "a" })).toContain("{{signature}}");
});

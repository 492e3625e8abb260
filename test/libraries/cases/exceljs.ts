import JSZip from "jszip";
import { expect, test } from "vitest";
import { withLibraries } from "../libraries.js";

const MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

function relationships(...targets: [type: string, target: string][]) {
  const all = targets.map(
    ([type, target], at) => `<Relationship Id="id${at}" Type="${RELATIONSHIPS}/${type}" Target="${target}"/>`,
  );
  return `<Relationships>${all.join("")}</Relationships>`;
}

/** A workbook as no Excel writes it: prefixed XML, its own part names, absolute targets and no cell addresses. */
function unusualWorkbook(cells: string, more: Record<string, string> = {}) {
  const parts = {
    "_rels/.rels": relationships(["officeDocument", "/xl/book.xml"]),
    "xl/_rels/book.xml.rels": relationships(["worksheet", "/xl/data.xml"], ["styles", "look.xml"]),
    "xl/book.xml": `<x:workbook xmlns:x="${MAIN}" xmlns:rel="${RELATIONSHIPS}"><x:workbookPr date1904="true"/>
      <x:sheets><x:sheet name="Data" sheetId="1" rel:id="id0"/></x:sheets></x:workbook>`,
    "xl/look.xml": `<styleSheet xmlns="${MAIN}"><fonts><font><b val="false"/><sz val="9"/></font></fonts>
      <fills><fill><patternFill patternType="none"/></fill></fills><borders><border/></borders>
      <cellXfs><xf numFmtId="0"/><xf numFmtId="14" fontId="0"/></cellXfs></styleSheet>`,
    "xl/data.xml": `<x:worksheet xmlns:x="${MAIN}"><x:sheetData><x:row>${cells}</x:row></x:sheetData></x:worksheet>`,
    ...more,
  };
  const zip = new JSZip();
  for (const [name, text] of Object.entries(parts)) zip.file(name, text);
  return zip.generateAsync({ type: "uint8array" });
}

async function opening(file: Uint8Array | string, body: string) {
  const { fs, runScript } = await withLibraries();
  await fs.writeFile("/inbox/book.xlsx", file);
  return runScript(`
    import ExcelJS, { Workbook } from "exceljs";
    export default async () => {
      const workbook = await new Workbook().xlsx.readFile("/inbox/book.xlsx");
      ${body}
    };`);
}

const CELLS = `<x:c s="1"><x:v>366</x:v></x:c><x:c s="1" t="d"><x:v>2026-03-01T12:00:00</x:v></x:c>
  <x:c t="inlineStr"><x:v>1.0</x:v><x:is><x:t><![CDATA[a<b]]></x:t><x:rPh><x:t>guide</x:t></x:rPh></x:is></x:c>
  <x:c><x:f>1-1</x:f><x:v>0</x:v></x:c>`;
const VALUES = [null, "1905-01-01T00:00:00.000Z", "2026-03-01T12:00:00.000Z", "a<b", { formula: "1-1", result: 0 }];

test("a workbook that other programs wrote is read right, and saved right", async () => {
  const run = await opening(
    await unusualWorkbook(CELLS),
    `const saved = await new Workbook().xlsx.load(await workbook.xlsx.writeBuffer());
    const rows = [workbook, saved].map((each) => each.getWorksheet("Data").getRow(1));
    return [...rows.map((row) => row.values), rows[0].getCell(1).font];`,
  );
  expect(run).toMatchObject({ result: [VALUES, VALUES, { size: 9 }], stderr: "" });
  expect((run.result as object[])[2]).not.toHaveProperty("bold");
});

test("the streaming reader reads it right too", async () => {
  const { result } = await opening(
    await unusualWorkbook(CELLS),
    `for await (const sheet of new ExcelJS.stream.xlsx.WorkbookReader("/inbox/book.xlsx", { styles: "cache" })) {
      for await (const row of sheet) return [sheet.name, row.values];
    }`,
  );
  expect(result).toEqual(["Data", VALUES]);
});

test("saving warns once of the parts that are dropped, and reading alone does not", async () => {
  const file = await unusualWorkbook("", {
    "xl/_rels/book.xml.rels": relationships(["worksheet", "data.xml"], ["vbaProject", "vbaProject.bin"]),
    "xl/_rels/data.xml.rels": relationships(["drawing", "art.xml"], ["pivotTable", "pivot.xml"]),
    "xl/art.xml": '<wsDr xmlns="http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing"/>',
    "xl/_rels/art.xml.rels": relationships(["chart", "chart.xml"]),
  });
  expect(await opening(file, "")).toMatchObject({ ok: true, stderr: "" });
  const { stderr } = await opening(
    file,
    'await workbook.xlsx.writeFile("/out/a.xlsx"); await workbook.xlsx.writeBuffer();',
  );
  expect(stderr.trim().split("\n")).toEqual([
    expect.stringContaining("/inbox/book.xlsx had charts, pivot tables, macros"),
  ]);
});

test("a file that is not a whole workbook is refused with the cause", async () => {
  expect((await opening("a,b\n1,2\n", "")).error).toContain("/inbox/book.xlsx is not a workbook");
  expect((await opening("", "")).error).toContain("it is empty");
  expect((await opening((await unusualWorkbook(CELLS)).subarray(0, 900), "")).error).toContain("is damaged");
});

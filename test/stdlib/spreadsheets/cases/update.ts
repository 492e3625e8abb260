import { expect, test } from "vitest";
import { unzipped } from "../../../support/zipped.js";
import { excel, openDesk, openInExcelJs } from "../desk.js";
import { handmade, sheetOf } from "../handmade.js";

const { fs, call, run, put } = await openDesk();
const partsOf = async (path) => unzipped(await fs.readBytes(path));

test("changes only the cells asked for and those that follow from them", async () => {
  const rows = (a, b) =>
    `<x:row r="1"><x:c r="A1">${a}</x:c><x:c r="B1"><x:f>A1*2</x:f>${b}</x:c><x:c r="C1"><x:f>[1]Other!A1</x:f><x:v>9</x:v></x:c></x:row>`;
  const sheet = (cells) => `<x:worksheet><x:sheetData>${cells}</x:sheetData><x:drawing r:id="r0"/></x:worksheet>`;
  const parts = { "xl/vbaProject.bin": new Uint8Array([1, 2, 3]), "xl/charts/chart1.xml": "<chart/>" };
  const path = await put(
    handmade(sheet(rows("<x:v>1</x:v>", "<x:v>2</x:v>")), { parts, related: [["vbaProject", "vbaProject.bin"]] }),
    "xlsm",
  );
  const { stderr } = await run("update", path, { "Data!A1": 21 }, { output: "/tmp/copy.xlsm" });
  const [before, after] = [await partsOf(path), await partsOf("/tmp/copy.xlsm")];
  expect(stderr).toBe("");
  expect(after["xl/data.xml"]).toBe(before["xl/data.xml"].replace(">1<", ">21<").replace(">2<", ">42<"));
  expect({ ...after, "xl/data.xml": "" }).toEqual({ ...before, "xl/data.xml": "" });
  await expect(call("update", path, {}, { output: "/tmp/copy.xlsx" })).rejects.toThrow("must end in .xlsm");
});

test("keeps a cell's style, gives a date a format, and sets widths", async () => {
  const bytes = excel([[1, 2, 3]], (sheet) => {
    sheet.getRow(1).eachCell((cell) => (cell.style = { font: { bold: true }, numFmt: "0.000" }));
    for (const column of [1, 2, 3]) sheet.getColumn(column).width = 12;
  });
  const path = await put(bytes, "xlsx");
  await call("update", path, { A1: 5, B1: "2024-01-05", C1: null, "'data'!E7": "=A1" }, { widths: { B: 20 } });
  const sheet = (await openInExcelJs(await fs.readBytes(path))).getWorksheet("Data");
  expect(sheet.getCell("A1")).toMatchObject({ value: 5, numFmt: "0.000", font: { bold: true } });
  expect(sheet.getCell("B1")).toMatchObject({
    value: new Date("2024-01-05"),
    numFmt: "yyyy-mm-dd",
    font: { bold: true },
  });
  expect([sheet.getCell("C1").value, sheet.getCell("E7").value]).toEqual([null, "=A1"]);
  expect([1, 2, 3].map((column) => sheet.getColumn(column).width)).toEqual([12, 20, 12]);
});

test("replacing the cell that holds a shared formula spares the others, and drops the calculation chain", async () => {
  const sheet = sheetOf(
    '<row><c><v>1</v></c><c><f t="shared" si="0" ref="B1:B2">A1*2</f><v>2</v></c></row><row><c><v>3</v></c><c><f t="shared" si="0"/><v>6</v></c></row>',
  );
  const path = await put(
    handmade(sheet, { related: [["calcChain", "calcChain.xml"]], parts: { "xl/calcChain.xml": "<calcChain/>" } }),
    "xlsx",
  );
  await call("update", path, { B1: 0 });
  expect((await call("read", path, { formulas: true })).formulas).toEqual({ B2: "A2*2" });
  expect(JSON.stringify(await partsOf(path))).not.toContain("calcChain");
});

test("append extends a table, and the totals that name it", async () => {
  const bytes = excel([], (sheet, book) => {
    sheet.addTable({
      name: "Sales",
      ref: "A1",
      columns: [{ name: "Item" }, { name: "Net cost" }],
      rows: [
        ["a", 1],
        ["b", 2],
      ],
    });
    book.addWorksheet("Sum").getCell("A1").value = { formula: "SUM(Sales[Net cost])", result: 3 };
  });
  const path = await put(bytes, "xlsx");
  await call("append", path, [{ Item: "c", "Net cost": 4 }]);
  expect(await call("readRows", path, { sheet: "Sum" })).toEqual([[7]]);
  expect((await partsOf(path))["xl/tables/table1.xml"]).toContain('ref="A1:B4"');
  await call("update", path, { "Data!B1": "Price" });
  expect((await call("read", path, { sheet: "Sum", formulas: true })).formulas).toEqual({ A1: "SUM(Sales[Price])" });
});

test("refuses what would be hidden or misplaced, and leaves the file as it was", async () => {
  const bytes = await excel([["title"]], (sheet, book) => {
    sheet.mergeCells("A1:C1");
    book.addWorksheet("Other");
  });
  const path = await put(bytes, "xlsx");
  await expect(call("update", path, { "Data!A2": 1, "Data!B1": 1 })).rejects.toThrow("merged cells A1:C1. Write to A1");
  await expect(call("update", path, { A2: 1 })).rejects.toThrow('Write it like "Data!C5"');
  await expect(call("update", path, { "Dta!A2": 1 })).rejects.toThrow('Did you mean "Data"?');
  await expect(call("update", await put("a,b"), { A1: 1 })).rejects.toThrow("only xlsx and xlsm");
  expect(await fs.readBytes(path)).toEqual(bytes);
});
